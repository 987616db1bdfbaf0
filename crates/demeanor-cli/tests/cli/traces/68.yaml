params: { x: 0.0, y: 1.0, n: 0, flag: false }
events: { hit: { data: { damage: 1 } }, press: { buffer: 150ms } }
clips: { Walk: { length: 1.1s }, Run: { length: 0.7s }, Hit: { length: 0.4s, loop: false } }
type: parallel
initial: [s13, s1]
transitions:
  - { after: 0.25s, do: step, fade: 0.3s, reenter: true }
  - { on: done, if: (flag or (-1 * -1) > x), cooldown: 0.7s, to: s2, do: bark }
states:
  s1:
    type: parallel
    exit: step
    states:
      s2:
        transitions:
          - { on: [a, press], to: [s9, s11, s13], do: bark }
          - { every: 130ms, cooldown: 0.7s, to: s8, reenter: true }
        states:
          s3:
            initial: s6
            enter: { cancel: later }
            exit: step
            tree: { task: aim }
            transitions:
              - { on: hit, listen: true, if: y > 2, do: n = n + event.damage, fade: 0.3s }
            states:
              s4:
                transitions:
                  - after: 0.1s
                    pick: random
                    among:
                      - { to: s2, weight: (0.5 % n), if: y != 0 }
                      - { to: s13, weight: n, if: sees() }
                      - { to: s2, weight: n, if: y == 0.5 }
              s5: { type: final }
              s6:
                tree:
                  selector:
                    - { invert: { parallel: [{ task: aim }, { if: x == 0.5 }] } }
                    - { task: walk }
                    - { if: (y < 0 and 0.5 < 0.5) }
                transitions:
                  - on: b
                    pick: random
                    among:
                      - { to: s8, weight: (0.5 / y), if: sees() }
                      - { to: s8, weight: "max(y, 0.5)", if: in(s10) }
                      - { to: s6, weight: y, if: flag }
                    do: { cancel: later }
                  - { after: 0.1s, to: [s13, s10, s11] }
              s7:
                enter: { if: sees(), then: yes, else: no }
                exit: { send: hit, data: { damage: n % 3 }, after: 0.2s..0.4s }
                tree: { retry: 3, child: { task: aim } }
                transitions:
                  - { on: done, cooldown: 0.7s, do: flag = not flag }
              s8: { type: deep-history }
          s9:
            enter: { send: hit, data: { damage: n % 3 }, after: 0.2s..0.4s }
            transitions:
              - { on: a, if: "max((n % 0.5), 0.5) > 0.5", cooldown: 0.7s, to: s9 }
      s10:
        transitions:
          - { on: [a, press], if: "pow(2, n) >= 2", to: s10 }
          - { on: hit, listen: true, if: flag, do: n = n + event.damage }
          - { on: hit, listen: true, cooldown: 0.7s, do: n = n + event.damage, reenter: true }
      s11:
        transitions:
          - { on: hit, listen: true, do: n = n + event.damage }
      s12: { type: history, initial: { to: [s2, s10], do: fallback } }
  s13:
    lock: "max(n, -1) > x"
    exit: raise b
    transitions:
      - { on: hit, listen: true, if: n <= 0, do: n = n + event.damage, fade: 0.3s, reenter: true }
      - { every: 0.05 + abs(n % 4) * 0.25, to: s11, force: true }
