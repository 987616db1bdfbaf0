# An elevator for floors 0 to 3. It keeps its direction while any request lies ahead.
name: elevator
params:
  floor: 0
  # A call from a landing and a button in the car both ask for a stop.
  want0: false
  want1: false
  want2: false
  want3: false
  rising: true
events:
  call: { data: { floor: 0 } }
  button: { data: { floor: 0 } }
templates:
  moving:
    enter: rising = $rising
    transitions:
      - { every: 2s, do: [floor = floor + $step, raise landing] }
      - on: landing
        if: &wanted-here >-
          floor == 0 and want0 or floor == 1 and want1 or
          floor == 2 and want2 or floor == 3 and want3
        to: open
transitions:
  - on: [call, button]
    listen: true
    do:
      - want0 = want0 or event.floor == 0
      - want1 = want1 or event.floor == 1
      - want2 = want2 or event.floor == 2
      - want3 = want3 or event.floor == 3
states:
  stopped:
    states:
      closed:
        transitions:
          - { if: *wanted-here, to: open }
          - if: >-
              (floor < 1 and want1 or floor < 2 and want2 or floor < 3 and want3) and
              (rising or not (floor > 0 and want0 or floor > 1 and want1))
            to: going-up
          - { if: want0 or want1 or want2, to: going-down }
      open:
        enter:
          - open_doors
          - want0 = want0 and floor != 0
          - want1 = want1 and floor != 1
          - want2 = want2 and floor != 2
          - want3 = want3 and floor != 3
        exit: close_doors
        transitions:
          - { if: *wanted-here, to: open, reenter: true }
          - { after: 3s, to: closed }
  going-up: { use: moving, with: { rising: true, step: 1 } }
  going-down: { use: moving, with: { rising: false, step: -1 } }
