//! Values and times at the ends of what a game could pass.

use std::time::Duration;

use demeanor::{Crowd, ErrorKind, Machine, Value};

use crate::support::{Rig, chart};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

const CLOCK: &str = "
params: { ticks: 0 }
clips: { Tick: { length: 0.7s }, Tock: { length: 0.3s } }
states:
  tick: { clip: Tick, enter: ticks += 1, transitions: [{ after: 1800s, to: tock }] }
  tock: { clip: Tock, transitions: [{ after: 1800s, to: tick }] }";

#[test]
fn not_a_number_fails_each_comparison_and_breaks_neither_timers_nor_clips_nor_saves() {
    let yaml = "
params: { x: 1.0 }
clips: { A: { length: 1s }, B: { length: 2s } }
states:
  wait: { transitions: [{ if: x < 0 or x >= 2 or x == 0, to: wrong }, { on: go, to: move }] }
  move:
    clip: { blend: x, points: { 0: A, 1: B }, speed: x }
    lock: x
    transitions: [{ after: x, pick: best, among: [{ to: wrong, weight: x }, { to: end }] }]
  end: { clip: { blend: x, points: { 0: A, 1: B }, speed: x }, fade: x }
  wrong:";
    let mut rig = Rig::new(yaml);
    assert_eq!(
        [rig.set("x", f32::NAN), rig.send("go"), rig.tick(0.5)],
        ["", "-wait +move -move +end", ""]
    );
    let heaviest = rig.machine.clips().map(|it| (it.clip.name(), it.weight, it.time)).next();
    assert_eq!(heaviest, Some(("A", 1.0, 0.0)));

    let (text, mut later) =
        (serde_json::to_string(&rig.machine.save()).unwrap(), Machine::new(chart(yaml)));
    later.load(&serde_json::from_str(&text).unwrap(), &mut ()).unwrap();
    assert_eq!(later.checksum(), rig.machine.checksum());

    let mut crowd = Crowd::new(chart(yaml));
    (0..70).for_each(|_| _ = crowd.spawn());
    crowd.column_mut("x").unwrap().fill(-f32::NAN);
    crowd.broadcast("go").unwrap();
    assert_eq!(crowd.count_in("end"), Ok(70));
}

#[test]
fn a_zero_tick_settles_and_a_negative_or_endless_one_is_refused() {
    let mut rig = Rig::new(
        "{ params: { go: false }, states: { a: { transitions: [{ if: go, to: b }] }, b: } }",
    );
    assert_eq!(rig.set("go", true), "-a +b");
    for dt in [-0.001, f64::NAN, f64::INFINITY, 1e10] {
        assert_eq!(rig.machine.tick(dt, &mut ()).unwrap_err().kind(), ErrorKind::InvalidValue);
    }
    assert_eq!(rig.machine.time(), Duration::ZERO);
}

#[test]
fn a_tick_of_a_day_loses_no_timer() {
    let mut rig = Rig::new("{ params: { n: 0 }, transitions: [{ every: 1s, do: n += 1 }] }");
    rig.machine.tick(DAY, &mut ()).unwrap();
    assert_eq!(rig.get("n"), Value::Int(86_400));
}

#[test]
fn after_a_year_timers_fades_and_clips_are_as_exact_as_at_the_start() {
    let (mut machine, mut crowd) = (Machine::new(chart(CLOCK)), Crowd::new(chart(CLOCK)));
    let agent = crowd.spawn();
    for dt in std::iter::repeat_n(DAY, 365).chain([Duration::from_millis(50)]) {
        machine.tick(dt, &mut ()).and(crowd.tick(dt)).unwrap();
    }
    for machine in [machine, crowd.machine(agent).unwrap()] {
        let clips: Vec<_> =
            machine.clips().map(|it| (it.clip.name(), it.weight, it.time)).collect();
        assert_eq!(clips, [("Tick", 0.25, 0.05), ("Tock", 0.75, 0.05)]);
        assert_eq!(machine.get("ticks"), Ok(Value::Int(365 * 24 + 1)));
    }
}
