params: { x: 0.0, y: 1.0, n: 0, flag: false }
events: { hit: { data: { damage: 1 } }, press: { buffer: 150ms } }
clips: { Walk: { length: 1.1s }, Run: { length: 0.7s }, Hit: { length: 0.4s, loop: false } }
transitions:
  - { if: in(/s0), to: /s0, do: { send: hit, data: { damage: n % 3 }, after: 0.2s..0.4s } }
  - { if: in(/s3), to: /s0, do: { send: hit, data: { damage: n % 3 }, after: 0.2s..0.4s } }
states:
  s0:
    tree: { repeat: forever, child: { reactive-selector: [{ sequence: [{ task: aim }] }] } }
    transitions:
      - { after: 0.05 + abs(n % 4) * 0.25, to: /s1 }
  s1:
    transitions:
      - { on: a }
      - { if: sees(), to: /s0 }
  s2:
    tree:
      invert:
        parallel:
          - { reactive-selector: [{ do: { if: (not (not sees())), then: yes, else: no } }] }
          - reactive-selector:
              - { wait: 0.05 + abs(n % 4) * 0.25 }
              - { task: walk }
              - { if: (not sees()) }
          - { if: (not sees()) }
    transitions:
      - { if: (not sees()), after: 1s, to: /s3 }
      - { on: done, to: /s2 }
  s3:
    transitions:
      - { if: sees(), every: 1s, to: /s2, do: step }
      - { on: a, to: /s2 }
