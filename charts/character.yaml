# Nine states on the keys 1 to 9. Stand and both jumps play once and return to stand-wait.
name: character
templates:
  once:
    transitions: [{ after: $length, to: stand-wait }]
transitions:
  - { on: key1, to: stand }
  - { on: key2, to: stand-wait }
  - { on: key3, to: walk }
  - { on: key4, to: small-jump }
  - { on: key5, to: run }
  - { on: key6, to: big-jump }
  - { on: key7, to: crouch }
  - { on: key8, to: take }
  - { on: key9, to: work }
states:
  stand: { use: once, with: { length: 0.25s } }
  stand-wait:
  walk:
  small-jump: { use: once, with: { length: 0.6s } }
  run:
  big-jump: { use: once, with: { length: 0.75s } }
  crouch:
  take:
  work:
