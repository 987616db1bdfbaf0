params: { x: 0.0, y: 1.0, n: 0, flag: false }
events: { hit: { data: { damage: 1 } }, press: { buffer: 150ms } }
clips: { Walk: { length: 1.1s }, Run: { length: 0.7s }, Hit: { length: 0.4s, loop: false } }
tree:
  invert:
    reactive-selector:
      - { reactive-sequence: [{ task: walk }, { task: walk }] }
      - { task: aim }
      - { parallel: [{ if: flag }, { if: (x <= 0 and in(s3)) }, { if: (y >= 2 or in(s9)) }] }
transitions:
  - { on: press, if: (0.5 >= x or in(s3)), next-frame: true, to: s4 }
  - { if: 0.5 <= -1, to: s8, do: bark }
states:
  s1:
    enter: step
    tree: { repeat: 2, child: { invert: { invert: { if: (sees() and sees()) } } } }
  s2:
    transitions:
      - { on: hit, to: s6, fade: 0.3s, type: internal }
      - { every: 0.05 + abs(n % 4) * 0.25, to: s12 }
    states:
      s3:
        enter: { cancel: later }
        transitions:
          - { on: "*", if: x == 2, to: s12 }
          - { after: 0.05 + abs(n % 4) * 0.25, to: s12 }
        states:
          s4:
            transitions:
              - { if: y != 0.5, to: s12, do: { send: a, after: 0.3s, id: later } }
          s5:
            transitions:
              - { on: [a, press], if: (not sees()), cooldown: 0.7s }
              - { on: b, to: s5, reenter: true }
              - on: [a, press]
                if: sees()
                pick: random
                among:
                  - { to: s8, weight: x, if: x < 0.5 }
                  - { to: s3, weight: "min(x, x)", if: sees() }
                  - { to: s13, weight: x, if: in(s8) }
      s6: { type: final, exit: step }
      s7:
        transitions:
          - { if: x > 0.5, to: s14, do: flag = not flag }
          - { on: hit, listen: true, cooldown: 0.7s, do: n = n + event.damage }
        states:
          s8:
            transitions:
              - { on: b, to: s1, force: true }
              - { on: hit, listen: true, do: n = n + event.damage }
          s9: { type: final }
          s10: { type: history }
      s11:
        initial: s12
        enter: n = (n + 1) % 7
        transitions:
          - { after: 0.1s, before: 2s, to: s9 }
        states:
          s12:
            enter: step
            tree: { task: aim }
            transitions:
              - { after: 0.5s, to: s12, do: step }
              - { on: "*", to: s12, fade: 0.3s, reenter: true }
              - on: hit.fire
                if: (not (in(s1) and y != y))
                pick: random
                among:
                  - { to: s13, weight: n, if: y != 0.5 }
                  - { to: s12, weight: 2, if: x != x }
                  - { to: s14, weight: 2, if: x == 0.5 }
          s13:
            transitions:
              - { after: 130ms, do: x = x, reenter: true, force: true }
              - { on: hit, listen: true, if: n > 0, do: n = n + event.damage }
              - { on: b, if: x > 0.5 }
          s14:
            transitions:
              - { if: x < 0.5, to: s1 }
