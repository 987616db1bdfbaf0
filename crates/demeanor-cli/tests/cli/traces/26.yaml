params: { x: 0.0, y: 1.0, n: 0, flag: false }
events: { hit: { data: { damage: 1 } }, press: { buffer: 150ms } }
clips: { Walk: { length: 1.1s }, Run: { length: 0.7s }, Hit: { length: 0.4s, loop: false } }
transitions:
  - { if: n < y, to: s11 }
  - { on: hit.fire, to: s14, reenter: true }
  - if: (not (sees() and x > 0))
    cooldown: 0.7s
    to: s20
    do: { if: in(s22), then: yes, else: no }
states:
  s1:
    exit: "x = clamp((0.5 * y), n, 3)"
    states:
      s2:
        transitions:
          - { if: sees(), next-frame: true, cooldown: 0.7s, to: s24 }
          - { if: (flag or x <= -1), to: s8 }
      s3:
        type: parallel
        transitions:
          - { every: 0.1s..0.9s, to: s3, fade: 0.3s }
          - { every: 1s }
          - { if: y > 0.5, cooldown: 0.7s, to: s11 }
        states:
          s4:
            type: parallel
            enter: n = (n + 1) % 7
            transitions:
              - { after: 0.1s, to: s15 }
              - { if: (y == -1 and y > 2), cooldown: 0.7s, to: s2 }
            states:
              s5:
                tree:
                  invert: { cooldown: 0.2s..0.6s, child: { timeout: 0.3s, child: { if: sees() } } }
                transitions:
                  - { on: [a, press], to: s18, do: raise b, type: external }
                  - { if: 0.5 == 0.5, cooldown: 0.7s, to: s16, do: n = (n + 1) % 7 }
              s6:
                transitions:
                  - { on: a, to: s2, fade: 0.3s, type: external }
              s7:
                exit: bark
                transitions:
                  - { after: 0.5s, to: s2, do: { if: x <= 2, then: yes, else: no } }
                  - { on: done }
              s8: { type: history, initial: { to: [s5, s7], do: fallback } }
          s9:
            lock: 0.05 + abs(n % 4) * 0.25
            transitions:
              - { on: failed }
          s10:
            tree:
              parallel:
                - cooldown: 0.2s..0.6s
                  child: { sequence: [{ if: (y > x or sees()) }, { if: (in(s3) and in(s1)) }] }
                - { task: aim }
            transitions:
              - every: 130ms
                next-frame: true
                pick: random
                among:
                  - { to: s16, weight: "max(n, x)", if: flag }
                  - { to: s23, weight: "pow(n, -1)", if: x == n }
                  - { to: s5, weight: (y * -1), if: sees() }
              - { if: y >= 2, cooldown: 0.7s, to: s13, force: true }
              - { on: a, fade: 0.3s, force: true }
            states:
              s11:
                tree: { if: n != 0 }
                transitions:
                  - { on: hit, listen: true, do: n = n + event.damage, fade: 0.3s }
              s12: {}
              s13:
                transitions:
                  - { if: (x + (2 * x)) <= x, to: s10 }
                  - { every: 130ms }
              s14:
                type: final
                transitions:
                  - { after: 0.1s..0.9s, to: s19, reenter: true }
              s15: { type: history, initial: { to: s11, do: fallback } }
          s16:
            transitions:
              - { on: press, if: flag, to: s21, force: true }
              - { on: b, to: s21 }
              - { on: hit, listen: true, do: n = n + event.damage }
          s17: { type: history }
      s18:
        type: final
        enter: { send: hit, data: { damage: n % 3 }, after: 0.2s..0.4s }
        transitions:
          - { if: ((not y == -1) or x == x), cooldown: 0.7s, to: s24 }
          - { on: done, if: "-1 != -1", to: s4, force: true }
          - { on: done, type: external }
      s19: {}
      s20: { type: deep-history, initial: { to: s2, do: fallback } }
  s21:
    tree:
      cooldown: 0.2s..0.6s
      child:
        reactive-sequence:
          - { selector: [{ if: (sees() or in(s13)) }] }
          - { sequence: [{ do: bark }, { task: walk }, { wait: 130ms }] }
          - { reactive-sequence: [{ if: x > 2 }, { task: aim }] }
    transitions:
      - { if: flag, to: s15, do: x = 0.5 }
    states:
      s22:
        lock: (flag or x <= 0.5)
        transitions:
          - { if: 0.5 > 0.5, to: s13 }
          - { if: x <= 0, cooldown: 0.7s, to: s10 }
          - { on: b, before: 2s, to: s20, fade: 0.3s, reenter: true }
      s23:
        lock: 0.05 + abs(n % 4) * 0.25
        transitions:
          - { on: hit, to: s21, fade: 0.3s, type: external }
      s24: { type: history }
