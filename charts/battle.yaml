# One soldier of a battle. The game keeps `dist`, the distance to its foe, and moves it at `speed`.
name: soldier
params: { dist: 100.0, hp: 100, speed: 0.0 }
clips:
  Die: { loop: false }
templates:
  advance:
    clip: $clip
    enter: speed = $speed
    exit: speed = 0
    transitions: [{ if: dist < $within, to: $next }]
states:
  alive:
    clip: Idle
    transitions:
      - { if: hp <= 0, to: dead, force: true }
      - { on: victory, to: celebrate }
    states:
      muster:
        transitions: [{ after: 0.2s..1s, to: march }]
      march: { use: advance, with: { clip: Walk, speed: 2, within: 25, next: charge } }
      charge: { use: advance, with: { clip: Run, speed: 6, within: 1.5, next: fight } }
      fight:
        clip: Fight
        transitions:
          - { if: dist > 3, to: charge }
          - { every: 0.6s..1s, do: strike }
      celebrate:
        clip: Cheer
        transitions: [{ after: 2s..4s, to: stand }]
      stand:
  dead: { type: final, clip: Die }
