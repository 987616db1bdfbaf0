params: { x: 0.0, y: 1.0, n: 0, flag: false }
events: { hit: { data: { damage: 1 } }, press: { buffer: 150ms } }
clips: { Walk: { length: 1.1s }, Run: { length: 0.7s }, Hit: { length: 0.4s, loop: false } }
initial: s1
transitions:
  - { after: 0.05 + abs(n % 4) * 0.25, before: 2s, to: s3 }
  - { on: "*", to: s3 }
  - { every: 0.1s, to: s1, do: { if: y >= -1, then: yes, else: no } }
states:
  s1:
    transitions:
      - { on: "*", if: n <= -1, do: raise b }
      - { if: x != n, every: 0.05 + abs(n % 4) * 0.25, to: s4 }
  s2:
    transitions:
      - { on: hit, do: bark }
      - { if: x < 2, to: s3 }
      - { on: hit, to: s4 }
  s3:
    transitions:
      - { if: "(y != 0.5 and max(n, x) >= x)", every: 0.1s..0.9s, to: s3 }
      - { if: (y >= -1 and y == 0.5), next-frame: true, to: s1, do: bark }
      - { if: n <= 0.5, after: 130ms, to: s3 }
  s4: {}
