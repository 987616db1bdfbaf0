//! Rule 10: a changed chart.

use demeanor::{ErrorKind, Value};

use crate::support::{Rig, chart};

#[test]
fn parameters_are_kept_by_name_and_an_int_may_become_a_float() {
    let mut rig = Rig::new("params: { a: 1, b: 1, gone: 1 }\nstates: { s: }");
    rig.set("a", 5);
    rig.set("b", 5);
    rig.reload("params: { new: true, b: 2.0, a: 2 }\nstates: { s: }");
    assert_eq!(
        ["a", "b", "new"].map(|name| rig.get(name)),
        [Value::Int(5), Value::Float(5.0), Value::Bool(true)]
    );
}

#[test]
fn a_state_that_became_parallel_is_kept_and_enters_its_other_regions() {
    let mut rig = Rig::new("states: { p: { exit: old, states: { a: , b: } } }");
    assert_eq!(
        rig.reload("states: { p: { type: parallel, exit: new, states: { a: , b: } } }"),
        "+b"
    );
}

#[test]
fn new_regions_and_children_are_entered_by_default_and_the_rest_keep_their_time() {
    let mut rig = Rig::new("{ type: parallel, states: { a: } }");
    rig.tick(2.0);
    assert_eq!(
        rig.reload("{ type: parallel, states: { z: , a: { states: { x: , y: } } } }"),
        "+z +x"
    );
    assert_eq!(["a", "z"].map(|state| rig.machine.time_in(state).unwrap().as_secs()), [2, 0]);
}

#[test]
fn a_root_that_stops_being_parallel_keeps_its_first_region() {
    assert_eq!(
        Rig::new("{ type: parallel, states: { a: , b: } }").reload("states: { b: , a: }"),
        "-b"
    );
}

#[test]
fn cooldowns_and_spent_marks_follow_the_transition_and_not_its_place() {
    let mut rig = Rig::new(
        "
params: { n: 0 }
transitions:
  - { after: 1s, do: first }
  - { after: 3s, do: first }
  - { on: e, if: n == 0, cooldown: 5s, do: zap }
  - { on: e, if: n == 1, cooldown: 5s, do: zap }",
    );
    assert_eq!([rig.send("e"), rig.tick(2.0)], ["zap", "first"]);
    let log = rig.reload(
        "
params: { n: 0 }
transitions:
  - { on: e, if: n == 1, cooldown: 5s, do: zap }
  - { on: e, if: n <= 0, cooldown: 9s, do: zap }
  - { after: 1s, do: added }
  - { after: 3s, do: first }
  - { after: 1000ms, do: first }",
    );
    assert_eq!([log, rig.send("e"), rig.tick(3.0), rig.send("e")], ["added", "", "first", "zap"]);
}

#[test]
fn history_keeps_what_survives() {
    let yaml = |inner| {
        format!(
            "states: {{ out: , p: {{ states: {{ h: {{ type: deep-history }}, a: , b: {{ states: {{ {inner} }} }} }} }} }}"
        )
    };
    let mut rig = Rig::new(&yaml("x: , y: "));
    rig.goto("y");
    rig.goto("out");
    for (inner, log) in [("w: , y: ", "-out +p +b +y"), ("w: , x: ", "-out +p +b +w")] {
        let mut rig = rig.clone();
        rig.reload(&yaml(inner));
        assert_eq!(rig.goto("h"), log);
    }
}

#[test]
fn waiting_events_and_those_raised_by_removed_states_arrive_in_the_new_chart() {
    let mut rig = Rig::new(
        "{ events: { b: { buffer: 1s } }, enter: { send: late, after: 1s }, states: { old: { exit: raise bye } } }",
    );
    rig.send("b");
    let new = "{ events: { b: { buffer: 1s } }, states: { new: }, transitions: [{ on: late, do: late }, { on: b, do: b }, { on: bye, do: bye }] }";
    assert_eq!([rig.reload(new), rig.tick(1.0)], ["-old +new bye b", "late"]);
}

#[test]
fn a_change_that_loops_leaves_all_as_it_was() {
    let mut rig = Rig::new("states: { old: }");
    let looping =
        chart("states: { a: { transitions: [{ to: b }] }, b: { transitions: [{ to: a }] } }");
    assert_eq!(
        rig.machine.reload(looping, &mut rig.game).unwrap_err().kind(),
        ErrorKind::EndlessLoop
    );
    assert_eq!((rig.tick(1.0), rig.leaves()), ("".into(), "old".into()));
}

#[test]
fn a_finished_machine_stays_finished_while_its_final_state_survives() {
    let mut rig = Rig::new("states: { end: { type: final } }");
    assert_eq!(rig.reload("states: { a: , end: { type: final } }"), "");
    assert!(rig.machine.is_finished());
    assert_eq!(rig.reload("states: { a: }"), "-end +a");
    assert!(!rig.machine.is_finished());
}

#[test]
fn a_retimed_marker_does_not_fire_twice_unless_it_moved_into_the_future() {
    let yaml = |after, every| {
        format!("transitions: [{{ after: {after}, do: strike }}, {{ every: {every}, do: step }}]")
    };
    let mut rig = Rig::new(&yaml("0.28s", "1s"));
    assert_eq!(rig.tick(2.5), "strike step step");
    assert_eq!([rig.reload(&yaml("0.3s", "2s")), rig.tick(1.5)], ["", "step"]);
    assert_eq!([rig.reload(&yaml("5s", "2s")), rig.tick(1.0)], ["", "strike"]);
}

#[test]
fn an_added_next_frame_transition_is_open_if_its_source_has_been_through_a_tick() {
    let new = "states: { a: { transitions: [{ next-frame: true, to: b }] }, b: }";
    let mut rig = Rig::new("states: { a: }");
    assert_eq!(rig.clone().reload(new), "");
    rig.tick(1.0);
    assert_eq!(rig.reload(new), "-a +b");
}
