# A villager who does whatever is most pressing. Its needs grow by themselves.
name: villager
params: { hunger: 0.0, fatigue: 0.0, food: 3 }
transitions:
  - { every: 1s, do: [hunger += 0.02, fatigue += 0.01] }
  # What it is doing gets a bonus, so that it does not dither between two close scores.
  - pick: best
    among:
      - { to: work, weight: 0.5 }
      - { to: eat, weight: hunger, if: food > 0 and not in(eat) }
      - { to: eat, weight: hunger + 0.4, if: food > 0 and in(eat) }
      - { to: sleep, weight: fatigue, if: not in(sleep) }
      - { to: sleep, weight: fatigue + 0.45, if: in(sleep) }
states:
  work:
    clip: Work
    transitions: [{ every: 10s, do: food += 1 }]
  eat:
    clip: Eat
    transitions: [{ every: 2s, do: [hunger -= 0.3, food -= 1] }]
  sleep:
    clip: Sleep
    fade: 1s
    transitions: [{ every: 1s, do: fatigue -= 0.06 }]
