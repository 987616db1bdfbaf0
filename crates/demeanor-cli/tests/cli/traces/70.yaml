params: { x: 0.0, y: 1.0, n: 0, flag: false }
events: { hit: { data: { damage: 1 } }, press: { buffer: 150ms } }
clips: { Walk: { length: 1.1s }, Run: { length: 0.7s }, Hit: { length: 0.4s, loop: false } }
initial: s9
enter: "x = max((x + x), 0.5)"
states:
  s1:
    transitions:
      - { every: 0.05 + abs(n % 4) * 0.25, to: s6, reenter: true }
      - { on: b, to: s5, fade: 0.3s }
    states:
      s2:
        tree:
          repeat: 2
          child:
            repeat: 2
            child:
              sequence:
                - { do: { send: hit, data: { damage: n % 3 }, after: 0.2s..0.4s } }
                - { wait: 0.05 + abs(n % 4) * 0.25 }
        states:
          s3:
            transitions:
              - { on: press, to: s2, do: { send: a, after: 0.3s, id: later } }
              - on: b
                pick: best
                among:
                  - { to: s2, weight: x, if: sees() }
                  - { to: s10, weight: "pow(0.5, x)", if: flag }
                  - { to: s4, weight: "-(n)", if: sees() }
                type: internal
          s4:
            transitions:
              - { on: "*", to: s2, fade: 0.3s, force: true, type: external }
              - { on: press, next-frame: true, to: s9 }
              - { on: hit, if: in(s10), force: true }
          s5:
            transitions:
              - { on: press, next-frame: true, cooldown: 0.7s }
              - on: [a, press]
                if: x == x
                to: s8
                do: { send: a, after: 0.3s, id: later }
                fade: 0.3s
          s6: { type: deep-history }
      s7:
        type: final
        transitions:
          - { on: a, to: s1 }
          - { if: x == -1, every: 0.25s, cooldown: 0.7s, to: s3, reenter: true }
          - { if: x == -1, cooldown: 0.7s, to: s10 }
      s8:
        type: final
        exit: step
        transitions:
          - { on: press }
  s9:
    enter: { send: hit, data: { damage: n % 3 }, after: 0.2s..0.4s }
    tree:
      reactive-sequence:
        - reactive-selector:
            - { reactive-sequence: [{ if: (sees() or x <= 0.5) }, { wait: 0.5s }, { if: sees() }] }
            - { if: "min(n, 0.5) < y" }
            - { selector: [{ if: in(s9) }, { task: aim }, { do: { cancel: later } }] }
        - { task: walk }
        - { timeout: 0.3s, child: { reactive-selector: [{ task: aim }] } }
    transitions:
      - { on: [a, press], to: s7 }
      - { on: hit.fire, cooldown: 0.7s, to: s8 }
      - { on: "*", to: s6 }
  s10: { type: history, initial: { to: s1, do: fallback } }
