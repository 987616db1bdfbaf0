params: { x: 0.0, y: 1.0, n: 0, flag: false }
events: { hit: { data: { damage: 1 } }, press: { buffer: 150ms } }
clips: { Walk: { length: 1.1s }, Run: { length: 0.7s }, Hit: { length: 0.4s, loop: false } }
type: parallel
initial: [s7, s13]
enter: { send: a, after: 0.3s, id: later }
tree:
  reactive-selector:
    - { if: flag }
    - { repeat: forever, child: { retry: 3, child: { task: walk } } }
    - { task: aim }
transitions:
  - { every: 0.1s..0.9s, to: s16 }
  - { on: hit.fire, to: s13 }
  - { on: hit, listen: true, do: n = n + event.damage }
states:
  s1:
    initial: s4
    lock: x >= 2
    enter: step
    states:
      s2:
        exit: x = (x / abs(2))
        tree:
          reactive-sequence:
            - { repeat: forever, child: { selector: [{ task: walk }, { task: walk }] } }
            - { retry: 3, child: { invert: { wait: 0.25s } } }
        transitions:
          - { if: (y != -1 or in(s21)), every: 0.05 + abs(n % 4) * 0.25, to: s3, fade: 0.3s }
      s3: { exit: step }
      s4:
        transitions:
          - { if: n > 0, to: s21, fade: 0.3s, force: true }
          - { if: "-(x) > n", to: s5, force: true }
          - { on: hit.fire, to: s6, fade: 0.3s }
      s5:
        exit: { send: hit, data: { damage: n % 3 }, after: 0.2s..0.4s }
        transitions:
          - { on: b, to: s19, force: true }
          - { if: 0.5 >= x, next-frame: true, to: s21 }
          - { after: 0.05 + abs(n % 4) * 0.25, fade: 0.3s }
  s6: { exit: bark }
  s7:
    transitions:
      - { on: a, do: bark }
      - { on: [a, press], do: bark }
  s8:
    exit: n = (n + 1) % 7
    states:
      s9:
        transitions:
          - on: hit.fire
            pick: best
            among:
              - { to: s16, weight: "clamp(0.5, y, 3)", if: x <= 0.5 }
              - { to: s5, weight: y, if: n == n }
              - { to: s10, weight: n, if: in(s19) }
          - { if: sees(), cooldown: 0.7s, to: s8, do: step }
        states:
          s10: {}
          s11:
            enter: n = (n + 1) % 7
            transitions:
              - { if: in(s18), to: [s8, s6], do: n = (n + 1) % 7 }
          s12:
            lock: 0.5s
            transitions:
              - after: 0.05 + abs(n % 4) * 0.25
                to: [s6, s2]
                do: n = (n + 1) % 7
                type: internal
              - { on: press, to: s8 }
          s13: { type: deep-history }
      s14:
        initial: s22
        enter: n = (n + 1) % 7
        tree: { task: aim }
        transitions:
          - { if: (not (2 < x and x == 2)), cooldown: 0.7s, to: s13, do: flag = not flag }
          - { after: 0.5s, reenter: true, force: true }
          - { on: hit.fire, to: s2, do: n = (n + 1) % 7, reenter: true }
        states:
          s15:
            transitions:
              - { if: x < 2, to: [s7, s6] }
            states:
              s16: { enter: step }
              s17: {}
              s18:
                transitions:
                  - { after: 130ms, next-frame: true, to: s24, reenter: true, force: true }
              s19:
                lock: (x + x) < y
                exit: bark
                transitions:
                  - { on: b, if: y != 2, to: [s1, s7], fade: 0.3s, force: true }
                  - { after: 0.1s..0.9s, to: [s6, s24] }
          s20: {}
          s21:
            exit: raise b
            tree:
              repeat: forever
              child: { selector: [{ repeat: forever, child: { do: step } }] }
          s22: { exit: bark }
      s23:
        enter: { send: a, after: 0.3s, id: later }
        tree:
          repeat: 2
          child:
            reactive-sequence:
              - { timeout: 0.3s, child: { task: aim } }
              - reactive-selector:
                  - { if: in(s1) }
                  - { wait: 0.1s..0.9s }
                  - { do: { if: "clamp(2, x, 3) >= 2", then: yes, else: no } }
      s24:
        transitions:
          - { on: press, cooldown: 0.7s, to: s24 }
          - { on: b, if: (abs(0.5) / 0.5) > x }
          - { on: hit, to: s7 }
