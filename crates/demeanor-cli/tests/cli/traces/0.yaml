params: { x: 0.0, y: 1.0, n: 0, flag: false }
events: { hit: { data: { damage: 1 } }, press: { buffer: 150ms } }
clips: { Walk: { length: 1.1s }, Run: { length: 0.7s }, Hit: { length: 0.4s, loop: false } }
type: parallel
exit: { if: (not (not sees())), then: yes, else: no }
transitions:
  - on: done
    pick: random
    among:
      - { to: s15, weight: x, if: n == n }
      - { to: s16, weight: "max(n, y)", if: sees() }
      - { to: s1, weight: n, if: in(s12) }
    type: external
states:
  s1: { clip: Walk, animator: { Busy: true, Index: n }, enter: flag = not flag }
  s2:
    initial: s18
    clip: { name: Walk, speed: y }
    exit: raise b
    transitions:
      - { on: failed, type: internal }
      - { on: hit.fire, if: (not sees()), do: x = (y * 0.5) }
    states:
      s3:
        clip: { name: Walk, speed: y }
        exit: { send: a, after: 0.3s, id: later }
        tree:
          parallel:
            - { cooldown: 0.2s..0.6s, child: { parallel: [{ wait: 0.1s..0.9s }, { do: step }] } }
            - { if: (not sees()) }
            - reactive-selector:
                - { reactive-selector: [{ task: walk }, { task: walk }] }
                - { invert: { if: (n <= x and sees()) } }
        states:
          s4:
            type: parallel
            initial: [s5, s6]
            transitions:
              - { on: press, next-frame: true, to: s1 }
              - { on: done, to: [s19, s1], force: true }
              - { if: flag, before: 2s, to: s3 }
            states:
              s5:
                clip: { name: Hit, speed: -1.5 }
                lock: "min(n, -1) == 2"
                transitions:
                  - { on: [a, press], before: 2s, to: s18, do: bark }
              s6:
                lock: 0.1s
                tree: { reactive-selector: [{ selector: [{ task: walk }] }] }
                transitions:
                  - { on: press, if: sees(), to: [s19, s20] }
              s7:
                clip: Run
                enter: "x = (-1 + pow(2, x))"
                transitions:
                  - { on: hit, listen: true, do: n = n + event.damage }
                  - { if: sees(), after: 0.1s, cooldown: 0.7s, to: [s20, s1], reenter: true }
                  - { on: b, reenter: true }
          s8:
            clip: { name: Walk, speed: y }
            transitions:
              - { if: ((flag and in(s3)) or sees()), cooldown: 0.7s, to: [s19, s20] }
              - { if: (not sees()), to: s14, do: bark }
              - if: ((2 + n) % x) <= y
                pick: random
                among:
                  - { to: s5, weight: (n * -1), if: x <= y }
                  - { to: s19, weight: 2, if: sees() }
                  - { to: s18, weight: (2 + x), if: (not sees()) }
            states:
              s9: {}
              s10:
                type: final
                transitions:
                  - { if: (in(s4) and sees()), before: 2s, to: s10 }
                  - { every: 0.05 + abs(n % 4) * 0.25, to: s2 }
              s11:
                clip: Walk
                fade: 0.1s
                exit: { send: a, after: 0.3s, id: later }
                transitions:
                  - every: 0.1s
                    cooldown: 0.7s
                    to: s1
                    do: { send: hit, data: { damage: n % 3 }, after: 0.2s..0.4s }
                    reenter: true
                  - if: flag
                    pick: best
                    among:
                      - { to: s6, weight: 2, if: (not sees()) }
                      - { to: s9, weight: abs(x), if: sees() }
                      - { to: s9, weight: 0.5, if: x < x }
                    do: n = (n + 1) % 7
                  - { if: (not sees()), cooldown: 0.7s, to: s17, do: bark }
              s12:
                clip: Walk
                lock: sees()
                tree: { parallel: [{ reactive-selector: [{ task: walk }] }, { task: walk }] }
              s13: { type: history, initial: { to: s12, do: fallback } }
          s14:
            type: parallel
            layer: arms
            clip: { name: Walk, speed: y }
            states:
              s15:
                enter: bark
                transitions:
                  - { on: [a, press], if: in(s12), before: 2s, to: [s20, s1], force: true }
                  - { if: sees(), to: s20, do: { if: in(s15), then: yes, else: no } }
              s16: { clip: Run, fade: 0.1s..0.9s, animator: { Busy: true, Index: n } }
              s17: { type: deep-history }
      s18:
        enter: raise b
        tree: { reactive-selector: [{ task: aim }] }
        transitions:
          - after: 0.5s
            pick: random
            among:
              - { to: s9, weight: "max(-1, n)", if: "-1 < 0.5" }
              - { to: s8, weight: (y + 2), if: (not sees()) }
              - { to: s8, weight: (2 + x), if: (not sees()) }
      s19: { type: history }
  s20: { enter: { if: flag, then: yes, else: no } }
