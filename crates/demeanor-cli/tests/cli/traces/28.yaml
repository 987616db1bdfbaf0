params: { x: 0.0, y: 1.0, n: 0, flag: false }
events: { hit: { data: { damage: 1 } }, press: { buffer: 150ms } }
clips: { Walk: { length: 1.1s }, Run: { length: 0.7s }, Hit: { length: 0.4s, loop: false } }
type: parallel
initial: [s8, s1]
exit: { send: a, after: 0.3s, id: later }
tree:
  sequence:
    - { retry: 3, child: { invert: { wait: 0.05 + abs(n % 4) * 0.25 } } }
    - selector:
        - { if: "clamp(n, -1, 3) != n" }
        - { invert: { if: (not (not sees())) } }
        - { reactive-selector: [{ task: walk }] }
    - { if: in(s4) }
states:
  s1:
    transitions:
      - { if: "max((y + 0.5), (n + x)) < n", to: s7 }
      - { if: flag, to: s4, do: { send: hit, data: { damage: n % 3 }, after: 0.2s..0.4s } }
  s2:
    lock: 0.1s
    enter: { send: a, after: 0.3s, id: later }
    states:
      s3:
        lock: 0.5s
        tree:
          retry: 3
          child: { retry: 3, child: { timeout: 0.3s, child: { if: (not sees()) } } }
        transitions:
          - if: (not sees())
            pick: best
            among:
              - { to: s8, weight: -1, if: in(s4) }
              - { to: s10, weight: "pow(n, 2)", if: in(s5) }
              - { to: s10, weight: "clamp(-1, n, 3)", if: sees() }
          - { on: failed, before: 2s, do: step }
          - after: 0.25s
            pick: random
            among:
              - { to: s1, weight: (y - x), if: sees() }
              - { to: s8, weight: x, if: n == n }
              - { to: s9, weight: (-1 % x), if: (not sees()) }
            do: n = (n + 1) % 7
      s4:
        transitions:
          - on: hit.fire
            pick: best
            among:
              - { to: s6, weight: "max(-1, 0.5)", if: flag }
              - { to: s3, weight: "-(2)", if: (not sees()) }
              - { to: s7, weight: (n % x), if: in(s4) }
          - { on: failed, to: s10, do: { send: hit, data: { damage: n % 3 }, after: 0.2s..0.4s } }
      s5: {}
      s6:
        states:
          s7:
            lock: 0.5s
            transitions:
              - { on: a, to: s8 }
              - { if: (not ((not sees()) and (not sees()))), cooldown: 0.7s, to: s1 }
          s8:
            tree:
              reactive-selector:
                - parallel:
                    - { repeat: 2, child: { wait: 130ms } }
                    - { invert: { if: (not sees()) } }
                - reactive-selector:
                    - { cooldown: 0.2s..0.6s, child: { if: sees() } }
                    - { reactive-sequence: [{ if: (n != 0.5 and x >= n) }, { wait: 0.5s }] }
                - reactive-sequence:
                    - { reactive-selector: [{ task: aim }] }
                    - { reactive-sequence: [{ task: walk }] }
                    - { reactive-selector: [{ wait: 0.25s }, { if: (not sees()) }] }
            transitions:
              - on: failed
                pick: best
                among:
                  - { to: s4, weight: x, if: sees() }
                  - { to: s3, weight: y, if: "-1 > x" }
                  - { to: s10, weight: "-(x)", if: (not sees()) }
                do: { send: a, after: 0.3s, id: later }
                fade: 0.3s
                reenter: true
              - { if: (-1 % n) <= 0.5, next-frame: true, cooldown: 0.7s, to: [s4, s1] }
              - { on: hit, listen: true, next-frame: true, do: n = n + event.damage }
      s9: { type: deep-history, initial: { to: s3, do: fallback } }
  s10: { type: deep-history }
