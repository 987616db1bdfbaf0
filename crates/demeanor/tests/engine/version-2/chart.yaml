name: brawler
fps: 60
consts: { reach: 2.0 }
params:
  stamina: { type: float, default: 10, min: 0, max: 10 }
  stance: { one-of: [low, high] }
  x: 0.3
  y: 0.6
events:
  punch: { buffer: 8f, data: { power: 1.5 } }
  taunt: { buffer: 2s, keep: all }
clips:
  Idle: { length: 1s }
  Ahead: { length: 0.8s }
  Side: { length: 0.6s }
  Jab: { length: 30f, loop: false }
transitions:
  - { on: stun, push: stunned, force: true }
states:
  move:
    tags: [free]
    rate: { stamina: -1 }
    clip: { blend: [x, y], points: [{ at: [0, 0], clip: Idle }, { at: [0, 1], clip: Ahead }, { at: [1, 0], clip: Side }] }
    suspend: drop('guard')
    resume: stance = high
    transitions:
      - { at: [25%, 75%], do: "footstep(pow(x, 1.5), stance)" }
      - { on: punch, if: has('fist'), to: jab, cooldown: 1s }
      - { if: stamina < 9, for: 0.5s, to: think }
  jab:
    lock: 50%
    clip: { name: Jab, speed: 1 + x }
    transitions:
      - { after: 14f, do: strike(reach) }
      - { on: taunt, do: laugh }
      - { after: 100%, to: move, fade: 0.2s }
  think:
    tree:
      sequence:
        - random: [{ do: look(1) }, { do: look(2) }]
        - race: [{ wait: 0.4s }, { task: listen(reach) }]
        - { ensure: stamina > 0, child: { wait: 0.5s } }
    transitions: [{ on: done, to: move }]
  stunned:
    transitions: [{ after: 1s, pop: true }]
