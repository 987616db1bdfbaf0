# A boss that casts its skill once, at 70% health, and then stays enraged.
name: boss
params: { hp: 1000, max_hp: 1000 }
events:
  hit: { data: { damage: 0 } }
  heal: { data: { amount: 0 } }
transitions:
  - { if: hp <= 0, to: dead, force: true }
  - { on: hit, listen: true, do: hp = hp - event.damage }
  - { on: heal, listen: true, do: "hp = min(hp + event.amount, max_hp)" }
states:
  calm:
    transitions:
      - { if: hp / max_hp <= 0.7, to: cast }
      - { every: 2s, do: swipe }
  cast:
    enter: roar
    lock: 1.5s
    transitions:
      - { after: 1s, do: meteor }
      - { after: 1.5s, to: enraged }
  enraged:
    transitions: [{ every: 1s, do: swipe }]
  dead: { type: final }
