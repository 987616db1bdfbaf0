# A duelist whose moves are picked by a small neural network, which tools/train_duelist.py trained.
name: duelist
params: { hp: 10, foe_hp: 12, stamina: 6, foe_winds_up: false }
states:
  duel:
    transitions:
      - { if: foe_hp <= 0, to: won }
      - { if: hp <= 0, to: lost }
      - on: turn
        reenter: true
        pick: { model: duelist.onnx, inputs: [hp, foe_hp, stamina, foe_winds_up] }
        among:
          - { to: strike, if: stamina >= 2 }
          - { to: block }
          - { to: rest }
    states:
      block:
      strike: { enter: [stamina -= 2, foe_hp -= 2] }
      rest: { enter: "stamina = min(stamina + 3, 6)" }
  won: { type: final }
  lost: { type: final }
