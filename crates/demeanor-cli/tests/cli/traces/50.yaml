params: { x: 0.0, y: 1.0, n: 0, flag: false }
events: { hit: { data: { damage: 1 } }, press: { buffer: 150ms } }
clips: { Walk: { length: 1.1s }, Run: { length: 0.7s }, Hit: { length: 0.4s, loop: false } }
initial: s2
states:
  s1:
    enter: step
    transitions:
      - { if: (n * (y - n)) > -1, cooldown: 0.7s, to: s1, fade: 0.3s }
      - { on: b, to: s1, force: true }
      - { after: 0.1s, before: 2s, to: s2, reenter: true }
  s2:
    transitions:
      - on: failed
        if: in(s3)
        cooldown: 0.7s
        pick: random
        among:
          - { to: s1, weight: n, if: (not sees()) }
          - { to: s1, weight: x, if: flag }
          - { to: s1, weight: (n % n), if: flag }
        do: { if: sees(), then: yes, else: no }
      - { if: (not sees()), to: s1 }
      - on: hit
        next-frame: true
        pick: random
        among:
          - { to: s3, weight: (n * 2), if: flag }
          - { to: s2, weight: 0.5, if: (not sees()) }
          - { to: s2, weight: abs(x), if: (not sees()) }
  s3: { lock: sees() }
