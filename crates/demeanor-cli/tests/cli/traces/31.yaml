params: { x: 0.0, y: 1.0, n: 0, flag: false }
events: { hit: { data: { damage: 1 } }, press: { buffer: 150ms } }
clips: { Walk: { length: 1.1s }, Run: { length: 0.7s }, Hit: { length: 0.4s, loop: false } }
transitions:
  - { on: hit, listen: true, cooldown: 0.7s, do: n = n + event.damage }
  - { on: hit, listen: true, if: flag, do: n = n + event.damage }
states:
  s1:
    transitions:
      - { after: 0.25s, to: s23, do: step, fade: 0.3s, reenter: true }
      - { if: in(s3), to: s22 }
      - { on: "*", to: s22, reenter: true }
    states:
      s2:
        transitions:
          - { on: a, to: s9, do: step }
          - { after: 0.25s, do: bark }
          - { after: 1s, to: s17, reenter: true }
      s3:
        transitions:
          - { on: b, to: s3, fade: 0.3s }
      s4:
        type: parallel
        transitions:
          - { on: hit, listen: true, next-frame: true, do: n = n + event.damage }
          - { on: [a, press], before: 2s, to: s17, do: raise b }
        states:
          s5:
            initial: s6
            transitions:
              - { on: a, reenter: true }
            states:
              s6:
                transitions:
                  - after: 0.25s
                    pick: random
                    among:
                      - { to: s9, weight: (0.5 / 2), if: flag }
                      - { to: s18, weight: x, if: x >= n }
                      - { to: s20, weight: (x + x), if: x <= 0.5 }
                    do: n = (n + 1) % 7
                  - { if: (n >= x and y > 0.5), to: s21, do: x = n }
              s7: { type: final }
              s8:
                enter: n = (n + 1) % 7
                transitions:
                  - if: (n == 0.5 and (-1 * x) < n)
                    pick: best
                    among:
                      - { to: s4, weight: (y / x), if: n != -1 }
                      - { to: s6, weight: x, if: in(s10) }
                      - { to: s19, weight: x, if: in(s1) }
          s9:
            transitions:
              - { after: 0.1s, to: s1, do: bark }
              - { every: 1s, to: s20, fade: 0.3s, reenter: true }
              - { on: failed, to: s7 }
          s10:
            tree: { if: "min(-1, 2) < y" }
            transitions:
              - { on: [a, press], to: s21 }
              - { on: done, to: s3, force: true }
              - { if: (not n != y), before: 2s, cooldown: 0.7s, to: s23 }
  s11:
    enter: flag = not flag
    transitions:
      - { on: press, to: s23 }
      - { on: b, to: s9, reenter: true, type: internal }
      - { on: done, next-frame: true, do: { if: (not x >= 2), then: yes, else: no }, fade: 0.3s }
  s12:
    initial: s21
    tree:
      parallel:
        - { cooldown: 0.2s..0.6s, child: { selector: [{ task: aim }, { if: (in(s8) or x >= 0) }] } }
        - { invert: { sequence: [{ if: (0.5 < -1 and n <= x) }, { wait: 0.1s }, { task: walk }] } }
        - selector:
            - { repeat: 2, child: { if: n < y } }
            - { repeat: forever, child: { if: n == 0.5 } }
            - { invert: { if: "min(x, x) < x" } }
    transitions:
      - on: [a, press]
        if: (not (n * -1) != 2)
        before: 2s
        to: s2
        do: n = (n + 1) % 7
        reenter: true
      - if: 0.5 != x
        after: 130ms
        next-frame: true
        cooldown: 0.7s
        to: s3
        reenter: true
        force: true
      - if: (0.5 / -1) > x
        before: 2s
        pick: random
        among:
          - { to: s18, weight: 2, if: flag }
          - { to: s20, weight: y, if: n < n }
          - { to: s3, weight: 2, if: x != -1 }
        fade: 0.3s
    states:
      s13:
        lock: 130ms
        enter: { send: a, after: 0.3s, id: later }
        transitions:
          - { after: 0.25s, to: s22, do: n = (n + 1) % 7 }
          - { after: 0.1s, before: 2s, to: s15, do: raise b, force: true }
      s14:
        transitions:
          - { on: "*", to: s22 }
          - { on: hit.fire, to: s5, force: true }
        states:
          s15: { enter: flag = not flag }
          s16:
            type: final
            transitions:
              - { on: "*", to: s18, do: bark }
              - { if: (not flag), after: 0.5s, to: s2, reenter: true }
          s17:
            enter: { cancel: later }
            transitions:
              - { on: done, to: s23, do: { send: a, after: 0.3s, id: later }, reenter: true }
            states:
              s18: {}
              s19: {}
      s20:
        type: final
        transitions:
          - { on: b, to: s20, type: external }
      s21: { tree: { repeat: 2, child: { parallel: [{ repeat: 2, child: { if: in(s17) } }] } } }
  s22:
    transitions:
      - if: sees()
        pick: random
        among:
          - { to: s16, weight: n, if: sees() }
          - { to: s9, weight: 0.5, if: n < 0.5 }
          - { to: s14, weight: n, if: y > 0 }
      - { on: hit, listen: true, do: n = n + event.damage }
  s23: { type: deep-history, initial: { to: s14, do: fallback } }
