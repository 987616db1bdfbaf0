params: { x: 0.0, y: 1.0, n: 0, flag: false }
events: { hit: { data: { damage: 1 } }, press: { buffer: 150ms } }
clips: { Walk: { length: 1.1s }, Run: { length: 0.7s }, Hit: { length: 0.4s, loop: false } }
initial: s4
clip: Idle
states:
  s1:
    transitions:
      - { if: sees(), to: s2 }
  s2:
    clip: { blend: n, points: { "0": Idle, "1": Walk, "3": Run } }
    transitions:
      - { if: (in(s2) and (n / -1) <= x), to: s1 }
      - { on: "*", to: s2 }
  s3:
    clip: Run
    transitions:
      - { after: 0.1s, to: s1, do: raise b }
      - { on: hit, listen: true, do: n = n + event.damage }
  s4: { type: history, initial: { to: s1, do: fallback } }
