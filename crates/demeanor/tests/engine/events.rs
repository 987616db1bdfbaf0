//! Rules 1, 2 and 7: the order of settling, event data and buffers.

use demeanor::{ErrorKind, Value};

use crate::support::{Rig, chart};

#[test]
fn eventless_comes_before_raised_before_buffered_before_sent() {
    let mut rig = Rig::new(
        "
params: { ready: false }
events: { early: { buffer: 1s } }
states:
  a: { transitions: [{ on: go, to: b }] }
  b:
    enter: [{ send: s }, raise r, ready = true]
    transitions:
      - { on: s, do: sent }
      - { on: early, do: buffered }
      - { on: r, do: raised }
      - { if: ready, do: [eventless, ready = false] }",
    );
    rig.send("early");
    assert_eq!(rig.send("go"), "-a +b eventless raised buffered sent");
}

#[test]
fn a_name_matches_itself_and_what_continues_it_after_a_dot() {
    let mut rig = Rig::new(
        "transitions: [{ on: hit.ice, do: ice }, { on: hit, do: hit }, { on: '*', do: any }]",
    );
    let logs =
        ["hit", "hit.fire.big", "hit.ice.big", "hitch", "hit-man"].map(|event| rig.send(event));
    assert_eq!(logs, ["hit", "hit", "ice", "any", "any"]);
}

#[test]
fn a_listener_runs_once_however_many_of_its_patterns_match() {
    assert_eq!(
        Rig::new("transitions: [{ on: [hit.fire, hit, '*'], listen: true, do: ouch }]")
            .send("hit.fire"),
        "ouch"
    );
}

const DAMAGE: &str = "
params: { total: 0.0 }
events:
  hit.fire: { data: { heat: 2.0, damage: 5 } }
  hit: { data: { damage: 1 } }
  fall: { data: { height: 0.0, damage: 3 } }
transitions:
  - { on: hit.fire, do: total += event.damage * event.heat }
  - { on: [hit, fall], do: total += event.damage }
  - { on: trip, do: { send: fall, after: 1s, data: { damage: 100 } } }";

#[test]
fn fields_have_defaults_and_are_inherited() {
    for (event, total) in [("hit", 1.0), ("hit.ice", 1.0), ("hit.fire", 10.0), ("fall", 3.0)] {
        let mut rig = Rig::new(DAMAGE);
        rig.send(event);
        assert_eq!(rig.get("total"), Value::Float(total), "{event}");
    }
}

#[test]
fn data_comes_from_the_game_or_from_a_send_action() {
    let mut rig = Rig::new(DAMAGE);
    rig.machine.send_with("hit.fire", &[("heat", 3)], &mut ()).unwrap();
    rig.send("trip");
    rig.tick(1.0);
    assert_eq!(rig.get("total"), Value::Float(115.0));
}

#[test]
fn a_wrong_field_or_type_is_an_error_that_delivers_nothing() {
    let mut rig = Rig::new(DAMAGE);
    let error = rig.machine.send_with("hit", &[("damge", 3)], &mut ()).unwrap_err();
    assert!(error.to_string().contains("did you mean `damage`?"), "{error}");
    assert_eq!(
        rig.machine.send_with("hit", &[("damage", 0.5)], &mut ()).unwrap_err().kind(),
        ErrorKind::InvalidValue
    );
    assert_eq!(rig.get("total"), Value::Float(0.0));
}

const BUFFER: &str = "
params: { open: false, got: 0 }
events: { press: { buffer: 150ms, data: { n: 0 } } }
transitions: [{ on: press, if: open, do: [take, got = event.n] }]";

#[test]
fn a_buffer_includes_its_last_nanosecond() {
    for (wait, log) in [(0.15, "take"), (0.150000001, "")] {
        let mut rig = Rig::new(BUFFER);
        rig.send("press");
        rig.tick(wait);
        assert_eq!(rig.set("open", true), log);
    }
}

#[test]
fn a_newer_event_replaces_a_buffered_one() {
    let mut rig = Rig::new(BUFFER);
    for n in [1, 2] {
        rig.machine.send_with("press", &[("n", n)], &mut ()).unwrap();
        rig.tick(0.1);
    }
    assert_eq!(rig.set("open", true), "take");
    assert_eq!(rig.get("got"), Value::Int(2));
}

#[test]
fn delayed_events_come_in_order_unless_cancelled() {
    let mut rig = Rig::new(
        "
enter: [{ send: c, after: 2s }, { send: a, after: 1s }, { send: b, after: 1s }, { send: d, after: 3s, id: x }]
transitions: [{ on: a, do: a }, { on: b, do: b }, { on: c, do: [c, { cancel: x }] }, { on: d, do: d }]",
    );
    assert_eq!(rig.tick(10.0), "a b c");
}

#[test]
fn a_parameter_counts_from_the_next_call_and_before_its_event() {
    let mut rig = Rig::new(
        "{ params: { go: false }, states: { a: { transitions: [{ if: go, to: b }] }, b: { transitions: [{ on: e, to: c }] }, c: } }",
    );
    rig.machine.set("go", true).unwrap();
    assert_eq!(rig.leaves(), "a");
    assert_eq!(rig.send("e"), "-a +b -b +c");
}

#[test]
fn an_id_works_only_in_a_chart_that_has_its_name() {
    let mut rig = Rig::new(DAMAGE);
    let other = chart("events: { heal: }\nstates: { a: }");
    let (own, foreign) =
        (rig.machine.chart().event("hit").unwrap().id(), other.event("heal").unwrap().id());
    assert!(rig.machine.send(own, &mut ()).unwrap());
    assert_eq!(rig.machine.send(foreign, &mut ()).unwrap_err().kind(), ErrorKind::UnknownName);
}
