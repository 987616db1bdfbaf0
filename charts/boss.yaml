# A boss that casts its skill once, at 70% health, and then stays enraged.
name: boss
params: { hp: 1000, max_hp: 1000, dist: 2.0 }
events:
  hit: { data: { damage: 0 } }
  heal: { data: { amount: 0 } }
clips:
  Cast: { loop: false }
  Claw: { loop: false }
  Stomp: { loop: false }
  Leap: { loop: false }
  Die: { loop: false }
templates:
  attack:
    clip: $clip
    lock: $length
    transitions:
      - { after: 0.4s, do: $blow }
      - { after: $length, to: hunt }
transitions:
  - { if: hp <= 0, to: dead, force: true }
  - { on: hit, listen: true, do: hp = hp - event.damage }
  - { on: heal, listen: true, do: "hp = min(hp + event.amount, max_hp)" }
states:
  calm:
    clip: Idle
    transitions:
      - { if: hp / max_hp <= 0.7, to: cast }
      - { every: 2s, do: swipe }
  cast:
    clip: Cast
    enter: roar
    lock: 1.5s
    transitions:
      - { after: 1s, do: meteor }
      - { after: 1.5s, to: enraged }
  enraged:
    states:
      hunt:
        clip: Run
        # Chases until the player is near, then takes a breath.
        tree:
          reactive-selector:
            - sequence: [{ if: dist < 3 }, { wait: 0.5s }]
            - { timeout: 4s, child: { task: chase } }
        transitions:
          - { on: failed, to: leap }
          - on: done
            pick: random
            among:
              - { to: claw, weight: 3 }
              - { to: stomp, weight: (max_hp - hp) / 200 }
      claw: { use: attack, with: { clip: Claw, length: 0.8s, blow: swipe } }
      stomp: { use: attack, with: { clip: Stomp, length: 1.2s, blow: shockwave } }
      leap: { use: attack, with: { clip: Leap, length: 1s, blow: crash } }
  dead: { type: final, clip: Die }
