params: { x: 0.0, y: 1.0, n: 0, flag: false }
events: { hit: { data: { damage: 1 } }, press: { buffer: 150ms } }
clips: { Walk: { length: 1.1s }, Run: { length: 0.7s }, Hit: { length: 0.4s, loop: false } }
initial: [s12, s10, s14]
transitions:
  - on: failed
    if: flag
    before: 2s
    pick: best
    among:
      - { to: s8, weight: n, if: flag }
      - { to: s25, weight: 2, if: sees() }
      - { to: s30, weight: 0.5, if: sees() }
    do: { if: "-(x) > 0.5", then: yes, else: no }
states:
  s1:
    clip: { blend: x, points: { "0": Walk, "2": Run } }
    exit: bark
    transitions:
      - if: n >= 0.5
        pick: best
        among:
          - { to: s17, weight: (x % y), if: 0.5 == x }
          - { to: s25, weight: (y / 2), if: sees() }
          - { to: s15, weight: "min(x, 0.5)", if: x <= y }
        fade: 0.3s
    states:
      s2:
        exit: { if: (not in(s12)), then: yes, else: no }
        transitions:
          - if: n <= 0.5
            after: 130ms
            pick: random
            among:
              - { to: s15, weight: x, if: in(s19) }
              - { to: s17, weight: y, if: y > 0 }
              - { to: s4, weight: "clamp(y, 0.5, 3)", if: "-1 >= y" }
            fade: 0.3s
          - after: 0.25s
            pick: best
            among:
              - { to: s30, weight: "min(2, n)", if: y < 2 }
              - { to: s8, weight: n, if: n <= x }
              - { to: s32, weight: abs(2), if: y != 0 }
            do: { send: hit, data: { damage: n % 3 }, after: 0.2s..0.4s }
            reenter: true
            type: external
      s3:
        type: parallel
        initial: [s7, s5, s6]
        states:
          s4:
            type: parallel
            clip: { blend: x, points: { "0": Walk, "2": Run } }
            tree: { selector: [{ task: walk }] }
            states:
              s5: { clip: Hit }
              s6:
                clip: { name: Walk, speed: y }
                transitions:
                  - { on: hit, if: in(s27), to: s19 }
          s7: {}
          s8:
            type: parallel
            initial: [s11, s12]
            clip: Run
            tree:
              reactive-selector:
                - { task: aim }
                - { selector: [{ reactive-selector: [{ if: flag }] }] }
            transitions:
              - { on: hit, listen: true, do: n = n + event.damage }
              - { on: [a, press], to: s1 }
            states:
              s9:
                lock: 0.25s
                exit: x = (x + -1)
                transitions:
                  - { on: a, reenter: true, force: true }
              s10:
                clip: { name: Walk, speed: y }
                transitions:
                  - { on: "*", before: 2s, to: s19, reenter: true }
                  - on: press
                    before: 2s
                    pick: random
                    among:
                      - { to: s25, weight: "pow(y, x)", if: in(s14) }
                      - { to: s18, weight: abs(n), if: y <= 2 }
                      - { to: s33, weight: "clamp(y, n, 3)", if: in(s11) }
                    force: true
                  - { if: n >= 2, every: 0.05 + abs(n % 4) * 0.25, to: s22 }
              s11: { clip: Hit, enter: { if: x != 2, then: yes, else: no } }
              s12: { fade: 1s }
              s13: { type: history, initial: { to: [s9, s10], do: fallback } }
          s14:
            clip: Hit
            exit: bark
            tree: { retry: 3, child: { reactive-selector: [{ if: "clamp(2, n, 3) < 0.5" }] } }
            transitions:
              - { on: done, do: bark, fade: 0.3s }
            states:
              s15: {}
              s16:
                type: final
                clip: Walk
                fade: 0.25s
                exit: { send: a, after: 0.3s, id: later }
                tree: { if: flag }
                transitions:
                  - { if: y != 0.5, to: s19 }
                  - { after: 0.05 + abs(n % 4) * 0.25, before: 2s, to: s3 }
                  - { on: done, to: s24, fade: 0.3s }
              s17:
                type: final
                fade: 0.5s
                animator: { Busy: true, Index: n }
                transitions:
                  - if: ((2 <= x and 0.5 == 2) or flag)
                    cooldown: 0.7s
                    pick: random
                    among:
                      - { to: s30, weight: (x / 0.5), if: sees() }
                      - { to: s11, weight: 0.5, if: "-1 <= n" }
                      - { to: s20, weight: (y / y), if: x != 0.5 }
                  - { after: 1s, to: s11, do: bark }
                  - { on: failed, to: s30 }
              s18:
                type: final
                lock: abs(n) <= 0.5
                exit: step
                transitions:
                  - on: [a, press]
                    pick: best
                    among:
                      - { to: s29, weight: x, if: y >= 2 }
                      - { to: s28, weight: y, if: x >= 2 }
                      - { to: s24, weight: y, if: sees() }
      s19:
        tree:
          selector:
            - { repeat: forever, child: { invert: { task: aim } } }
            - { if: x != 2 }
            - { task: walk }
      s20:
        initial: s21
        clip: { blend: x, points: { "0": Walk, "2": Run } }
        tree: { if: y < 0.5 }
        transitions:
          - { every: 1s, cooldown: 0.7s }
          - { if: (not (not x <= x)), after: 0.5s, to: s26 }
        states:
          s21:
            layer: arms
            clip: { blend: n, points: { "0": Idle, "1": Walk, "3": Run } }
            fade: 0.05 + abs(n % 4) * 0.25
            transitions:
              - { after: 0.1s..0.9s }
          s22:
            lock: 1s
            tree: { if: sees() }
            transitions:
              - { on: b }
              - { after: 1s, to: s22 }
              - on: failed
                if: (flag and (x >= 0.5 or in(s19)))
                to: [s31, s30]
                do: x = abs(-(y))
            states:
              s23:
                clip: { name: Hit, speed: -1.5 }
                transitions:
                  - { every: 0.1s, reenter: true }
                  - { if: y <= x, to: s16 }
              s24: { layer: arms, clip: { blend: n, points: { "0": Idle, "1": Walk, "3": Run } } }
              s25:
                enter: bark
                transitions:
                  - { after: 1s, to: s22, reenter: true }
                  - { on: b, if: n != -1, to: s28, do: bark }
              s26: { clip: Hit }
      s27: { type: history }
  s28:
    clip: Hit
    fade: 0.1s..0.9s
    animator: { Busy: true, Index: n }
    tree:
      sequence:
        - { reactive-selector: [{ selector: [{ do: step }, { if: sees() }, { if: y == 0.5 }] }] }
        - { reactive-selector: [{ invert: { if: x >= 0.5 } }] }
    transitions:
      - { if: x == 0.5, cooldown: 0.7s, to: s1 }
  s29:
    type: parallel
    clip: Run
    lock: "pow(x, y) == 2"
    transitions:
      - { if: (not in(s26)), cooldown: 0.7s, to: s19 }
      - { on: a, if: in(s19), do: { send: a, after: 0.3s, id: later } }
      - { on: hit, to: s11, type: internal }
    states:
      s30:
        clip: { name: Walk, speed: y }
        fade: 0.05 + abs(n % 4) * 0.25
        animator: { Busy: true, Index: n }
        enter: { send: a, after: 0.3s, id: later }
        exit: flag = not flag
        transitions:
          - { on: failed, do: bark }
          - on: hit.fire
            pick: random
            among:
              - { to: s17, weight: x, if: x <= 0 }
              - { to: s24, weight: n, if: x >= x }
              - { to: s17, weight: (y / n), if: x != 2 }
      s31: { clip: { name: Walk, speed: y } }
      s32:
        enter: step
        transitions:
          - { on: hit, listen: true, do: n = n + event.damage, type: external }
          - { on: hit, listen: true, if: (not y > 0), cooldown: 0.7s, do: n = n + event.damage }
  s33: { type: history }
