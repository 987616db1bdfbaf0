params: { x: 0.0, y: 1.0, n: 0, flag: false }
events: { hit: { data: { damage: 1 } }, press: { buffer: 150ms } }
clips: { Walk: { length: 1.1s }, Run: { length: 0.7s }, Hit: { length: 0.4s, loop: false } }
initial: s2
states:
  s1: { exit: bark, tree: { repeat: forever, child: { if: y <= 0.5 } } }
  s2:
    enter: n = (n + 1) % 7
    transitions:
      - after: 0.1s..0.9s
        pick: best
        among:
          - { to: s3, weight: abs(2), if: x != 0.5 }
          - { to: s4, weight: "min(-1, x)", if: x < 0.5 }
          - { to: s7, weight: n, if: y == 0.5 }
  s3:
    states:
      s4:
        transitions:
          - { if: n == y, cooldown: 0.7s, to: s7 }
      s5:
        exit: { cancel: later }
        transitions:
          - { on: [a, press], to: s1, do: step, reenter: true, force: true }
          - { if: n <= 0.5, to: s3, do: { if: y < -1, then: yes, else: no } }
          - { on: done, before: 2s, to: s5, fade: 0.3s }
      s6:
        enter: n = (n + 1) % 7
        exit: { if: n == y, then: yes, else: no }
        tree: { task: walk }
        transitions:
          - { on: failed, to: s7, do: { cancel: later } }
          - { if: in(s2), after: 0.1s, next-frame: true, to: s5, do: n = (n + 1) % 7 }
          - { on: a, before: 2s, to: s5, do: step }
  s7: { lock: 0.5 < 0.5, enter: step, exit: flag = not flag }
