# An enemy that patrols, rushes at the player, and strikes.
name: enemy
params: { dist: 30.0, hp: 100 }
events:
  hit: { data: { damage: 0 } }
clips:
  Attack: { length: 1s, loop: false }
  Die: { length: 0.8s, loop: false }
states:
  alive:
    transitions:
      - { if: hp <= 0, to: dead, force: true }
      - { on: hit, listen: true, do: hp = hp - event.damage }
    states:
      idle:
        clip: Idle
        transitions:
          - { if: dist < 10, to: rush }
          - { after: 2s, to: patrol }
      patrol:
        clip: Walk
        transitions:
          - { if: dist < 10, to: rush }
          - { after: 3s, to: idle }
      rush:
        clip: Run
        enter: shout
        transitions:
          - { if: dist < 2, to: attack }
          - { if: dist > 15, to: idle }
      attack:
        clip: Attack
        fade: 0.1s
        lock: 0.6s
        transitions:
          - { after: 0.28s, do: strike }
          - { if: dist > 3, to: rush }
          - { after: 1s, to: attack, reenter: true }
  dead: { type: final, clip: Die, enter: drop_loot }
