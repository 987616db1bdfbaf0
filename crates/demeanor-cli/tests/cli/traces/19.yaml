params: { x: 0.0, y: 1.0, n: 0, flag: false }
events: { hit: { data: { damage: 1 } }, press: { buffer: 150ms } }
clips: { Walk: { length: 1.1s }, Run: { length: 0.7s }, Hit: { length: 0.4s, loop: false } }
transitions:
  - { on: failed, to: s17, do: { if: sees(), then: yes, else: no } }
  - { on: done, if: "clamp((-1 % n), max(x, 2), 3) >= y", next-frame: true, to: s6 }
  - on: "*"
    pick: random
    among:
      - { to: s12, weight: n, if: flag }
      - { to: s1, weight: 2, if: in(s6) }
      - { to: s18, weight: n, if: flag }
    do: raise b
    reenter: true
states:
  s1:
    exit: { send: hit, data: { damage: n % 3 }, after: 0.2s..0.4s }
    tree: { invert: { selector: [{ task: walk }, { task: walk }] } }
    transitions:
      - { on: hit, if: (-(y) / n) != 2, before: 2s }
      - { on: failed, to: s15, do: bark }
    states:
      s2: {}
      s3:
        transitions:
          - if: "((2 % -1) > n and clamp(y, -1, 3) < 2)"
            to: s5
            do: { if: n == -1, then: yes, else: no }
      s4: { type: deep-history, initial: { to: s2, do: fallback } }
  s5:
    transitions:
      - { if: (not x < x), to: s14, force: true }
      - { if: "(y >= -1 or clamp(-1, y, 3) < 0.5)", to: s12 }
      - { if: ((in(s2) or x <= 2) or n != -1), cooldown: 0.7s, to: s5, force: true }
    states:
      s6:
        exit: n = (n + 1) % 7
        tree: { task: walk }
        states:
          s7:
            transitions:
              - { on: hit }
              - { on: [a, press], reenter: true }
              - { on: hit, do: { send: hit, data: { damage: n % 3 }, after: 0.2s..0.4s } }
            states:
              s8:
                lock: 0.1s
                transitions:
                  - { on: hit, next-frame: true, do: { send: a, after: 0.3s, id: later } }
              s9:
                enter: bark
                tree:
                  selector:
                    - reactive-selector:
                        - { parallel: [{ task: walk }, { if: n > y }, { do: flag = not flag }] }
                        - sequence:
                            - { do: { send: a, after: 0.3s, id: later } }
                            - { if: x < 0.5 }
                            - { do: n = (n + 1) % 7 }
                    - { task: aim }
                    - { reactive-sequence: [{ repeat: forever, child: { if: in(s10) } }] }
                transitions:
                  - { after: 0.25s, to: s7 }
                  - { after: 130ms, to: s17, fade: 0.3s }
          s10:
            transitions:
              - { after: 0.5s, to: s12, do: step, reenter: true }
              - after: 0.25s
                pick: random
                among:
                  - { to: s12, weight: x, if: flag }
                  - { to: s18, weight: (-1 - -1), if: in(s16) }
                  - { to: s17, weight: x, if: n <= 2 }
                fade: 0.3s
              - { if: 0.5 <= x, cooldown: 0.7s, to: s12, do: bark }
          s11:
            exit: { if: flag, then: yes, else: no }
            transitions:
              - on: done
                before: 2s
                pick: random
                among:
                  - { to: s14, weight: "max(x, -1)", if: flag }
                  - { to: s4, weight: "-(n)", if: in(s1) }
                  - { to: s18, weight: (n - x), if: 0.5 <= 2 }
          s12:
            type: final
            lock: 0.25s
            transitions:
              - { if: (n + -(n)) < y, cooldown: 0.7s, to: s18, do: step, fade: 0.3s }
          s13: { type: history, initial: { to: s12, do: fallback } }
      s14:
        exit: step
        transitions:
          - { on: hit, listen: true, before: 2s, do: n = n + event.damage, type: internal }
          - { on: "*", if: flag, to: s15, do: x = n, reenter: true }
      s15:
        exit: bark
        transitions:
          - { on: hit, listen: true, if: (not (not x != n)), do: n = n + event.damage, force: true }
  s16:
    transitions:
      - { on: hit, to: s4 }
      - after: 0.05 + abs(n % 4) * 0.25
        cooldown: 0.7s
        pick: best
        among:
          - { to: s8, weight: x, if: flag }
          - { to: s12, weight: (2 + 2), if: x != y }
          - { to: s7, weight: (n / n), if: sees() }
      - { if: n < 0.5, next-frame: true, cooldown: 0.7s, to: s1 }
  s17: {}
  s18: { type: history }
