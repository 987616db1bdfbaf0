# A player whose movement and arms act at the same time.
name: player
type: parallel
params: { speed: 0.0, grounded: true }
events:
  jump: { buffer: 100ms }
  attack: { buffer: 200ms }
states:
  movement:
    states:
      ground:
        transitions:
          - { on: jump, to: jump }
          - { on: dash, to: dash, cooldown: 1s }
        states:
          idle:
            transitions: [{ if: speed > 0.1, to: move }]
          move:
            transitions: [{ if: speed <= 0.1, to: idle }]
      dash:
        enter: whoosh
        transitions: [{ after: 0.2s, to: ground }]
      jump:
        enter: leap
        # `grounded` is still true until physics has lifted the player.
        transitions: [{ if: grounded, next-frame: true, to: ground }]
  arms:
    states:
      ready:
        transitions:
          - { on: attack, to: attack }
          - { on: skill, to: skill }
      attack:
        transitions: [{ on: done, to: ready }]
        states:
          slash:
            transitions:
              - { after: 0.15s, do: hit_light }
              - { on: attack, after: 0.3s, to: thrust }
              - { after: 0.6s, to: over }
          thrust:
            transitions:
              - { after: 0.2s, do: hit_heavy }
              - { after: 0.7s, to: over }
          over: { type: final }
      skill:
        transitions:
          - { after: 0.28s, do: land_skill }
          - { after: 1s, to: ready }
