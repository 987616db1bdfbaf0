params: { x: 0.0, y: 1.0, n: 0, flag: false }
events: { hit: { data: { damage: 1 } }, press: { buffer: 150ms } }
clips: { Walk: { length: 1.1s }, Run: { length: 0.7s }, Hit: { length: 0.4s, loop: false } }
tree: { invert: { sequence: [{ cooldown: 0.2s..0.6s, child: { if: "pow(y, n) != x" } }] } }
transitions:
  - { on: [a, press], if: sees(), before: 2s, to: s16, do: { cancel: later }, fade: 0.3s }
  - { on: [a, press], to: s22, reenter: true }
  - { on: hit, listen: true, if: (sees() or (n != -1 or flag)), do: n = n + event.damage }
states:
  s1:
    lock: 130ms
    transitions:
      - { on: b, to: s12, type: internal }
      - on: hit
        listen: true
        before: 2s
        cooldown: 0.7s
        do: n = n + event.damage
        type: internal
    states:
      s2:
        type: parallel
        transitions:
          - { on: [a, press], to: s15, do: bark, reenter: true }
          - { on: press, if: n < 0, next-frame: true, to: s12 }
          - { if: n <= y, after: 0.5s, before: 2s, to: [s16, s12, s11] }
        states:
          s3:
            transitions:
              - { if: (not n < 0.5), every: 0.5s }
              - { if: "-1 <= y", cooldown: 0.7s, to: s24, fade: 0.3s }
          s4:
            lock: sees()
            tree: { if: "-1 < x" }
            transitions:
              - { after: 0.25s, cooldown: 0.7s, to: s19, do: bark }
              - { on: a, to: s16, force: true }
          s5:
            exit: raise b
            tree: { invert: { sequence: [{ reactive-sequence: [{ if: n == -1 }] }] } }
      s6:
        exit: raise b
        tree: { retry: 3, child: { if: n >= -1 } }
        transitions:
          - { on: hit, listen: true, do: n = n + event.damage }
          - { on: failed, type: external }
          - { if: in(s1), after: 0.5s, to: s4, do: step }
      s7: { type: deep-history }
  s8:
    initial: s21
    transitions:
      - { after: 0.5s, cooldown: 0.7s, to: s15 }
    states:
      s9:
        type: parallel
        transitions:
          - { if: y < -1, cooldown: 0.7s, to: s13 }
          - on: hit
            if: ((in(s13) or sees()) or (0.5 < -1 or in(s21)))
            next-frame: true
            to: s1
            do: { send: hit, data: { damage: n % 3 }, after: 0.2s..0.4s }
            type: external
          - on: "*"
            cooldown: 0.7s
            pick: best
            among:
              - { to: s21, weight: 0.5, if: x < 2 }
              - { to: s4, weight: (2 + 2), if: x <= 0.5 }
              - { to: s22, weight: "min(x, n)", if: sees() }
        states:
          s10:
            type: parallel
            exit: { send: hit, data: { damage: n % 3 }, after: 0.2s..0.4s }
            tree: { task: walk }
            states:
              s11: {}
              s12: {}
              s13: { lock: 0.25s }
              s14: { type: history }
          s15:
            exit: { cancel: later }
            tree:
              reactive-selector:
                - { repeat: 2, child: { sequence: [{ if: abs(n) >= x }] } }
                - { if: "clamp(n, -1, 3) < 0.5" }
            transitions:
              - { on: hit.fire, if: "max(pow(n, x), (y % 0.5)) != 0.5", to: s25 }
              - { on: failed, if: "(pow(n, y) == 2 or x == -1)", to: s24 }
              - { every: 0.25s, to: s1, reenter: true }
          s16: { enter: { if: "pow(x, y) == 2", then: yes, else: no } }
          s17: { type: history, initial: { to: [s15, s16], do: fallback } }
      s18: {}
      s19:
        transitions:
          - { if: (x != 2 and (not sees())), after: 0.5s }
          - after: 1s
            before: 2s
            to: s24
            do: { send: a, after: 0.3s, id: later }
            reenter: true
      s20:
        initial: s22
        exit: bark
        states:
          s21: { lock: (in(s6) and flag), enter: step, tree: { if: y <= 0 } }
          s22:
            enter: bark
            exit: n = (n + 1) % 7
            transitions:
              - { if: ((sees() or y >= 0.5) or in(s23)), to: s9 }
      s23: { type: history, initial: { to: s20, do: fallback } }
  s24:
    enter: flag = not flag
    exit: { send: a, after: 0.3s, id: later }
    transitions:
      - { if: y >= -1, to: s6 }
  s25:
    transitions:
      - { on: press, to: s1 }
