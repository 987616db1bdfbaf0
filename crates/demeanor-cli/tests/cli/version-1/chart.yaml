version: 1
type: parallel
params: { gold: 0, speed: 1.5, brave: false }
events:
  press: { buffer: 2s, data: { power: 0 } }
states:
  body:
    transitions: [{ on: zap, cooldown: 5s, do: zap }]
    states:
      explore:
        transitions: [{ on: pause, to: paused }]
        states:
          walk: { clip: Walk, transitions: [{ on: ambush, to: fight }] }
          fight: { clip: { blend: speed, points: { 0: Guard, 1: Swing } } }
          last: { type: deep-history }
      paused:
        clip: Sit
        fade: 4s
        animator: { Resting: true }
        tree: { sequence: [{ wait: 1.5s }, { do: nod }] }
        enter: [gold += 10, { send: wake, after: 3s, id: alarm }]
        transitions:
          - { after: 0.5s, do: yawn }
          - { after: 2s..2.5s, do: stretch }
          - { on: press, after: 1.5s, do: gold += event.power }
          - { on: wake, to: last }
