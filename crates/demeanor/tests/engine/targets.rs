//! Rule 5, and how a name finds its state.

use demeanor::Goto;

use crate::support::{Rig, refusal};

const NESTED: &str = "
states:
  p:
    transitions:
      - { on: down, to: b }
      - { on: self, to: p }
      - { on: external, to: b, type: external }
      - { on: internal, to: a, type: internal }
    states:
      a:
        transitions: [{ on: up, to: p }, { on: again, to: a, reenter: true }]
      b:";

#[test]
fn a_transition_changes_the_least_it_can() {
    for (event, log) in [("down", "-a +b"), ("self", ""), ("up", "-a -p +p +a"), ("again", "-a +a")]
    {
        assert_eq!(Rig::new(NESTED).send(event), log, "{event}");
    }
}

#[test]
fn typed_transitions_exit_and_enter_as_scxml_does() {
    assert_eq!(Rig::new(NESTED).send("external"), "-a -p +p +b");
    assert_eq!(Rig::new(NESTED).send("internal"), "-a +a");
}

#[test]
fn goto_leaves_an_active_state_alone_unless_asked_to_restart() {
    let mut rig = Rig::new(NESTED);
    assert_eq!(rig.goto("b"), "-a +b");
    assert!(!rig.machine.goto("p", &mut ()).unwrap());
    assert_eq!(
        rig.call(|machine, game| machine.goto_with("p", Goto::default().reenter(), game)),
        "-b -p +p +a"
    );
}

#[test]
fn several_targets_change_only_the_regions_that_differ() {
    let mut rig = Rig::new(
        "
type: parallel
initial: [l2]
transitions: [{ on: e, to: [r2, l2] }]
states:
  l: { states: { l1: , l2: } }
  r: { states: { r1: , r2: } }",
    );
    assert_eq!(rig.start_log, "+l +l2 +r +r1");
    assert_eq!(rig.send("e"), "-r1 +r2");
}

#[test]
fn a_sibling_wins_then_a_child_then_the_path_from_the_top() {
    let yaml = "
states:
  a:
    states:
      start:
        transitions: [{ on: x, to: x }, { on: y, to: y }, { on: z, to: z }, { on: top, to: /x }, { on: deep, to: b/z }]
        states: { first: , x: , y: }
      x:
  b: { states: { z: } }
  x:
  y:
  z:";
    for (event, path) in
        [("x", "a/x"), ("y", "a/start/y"), ("z", "z"), ("top", "x"), ("deep", "b/z")]
    {
        let mut rig = Rig::new(yaml);
        rig.send(event);
        assert_eq!(rig.machine.current().unwrap().path(), path);
    }
}

#[test]
fn an_ambiguous_name_lists_its_matches() {
    let problems = refusal(
        "states: { s: { transitions: [{ to: x }] }, a: { states: { x: } }, b: { states: { x: } } }",
    );
    assert!(problems.contains("`x` could mean `a/x`, `b/x`"), "{problems}");
}

#[test]
fn names_may_be_any_text() {
    let mut rig = Rig::new(
        "
params: { 距离: 9.0, is near: false }
states:
  on:
    transitions: [{ if: '距离 < 5 and not `is near` and in(on)', to: 追 击 (1) }]
  追 击 (1):
    transitions: [{ if: in(追 击 (1)), to: 1 }]
  1:",
    );
    assert_eq!(rig.set("距离", 1), "-on +追 击 (1) -追 击 (1) +1");
}

#[test]
fn an_initial_action_runs_only_on_a_default_entry() {
    let yaml =
        "states: { s: , p: { enter: own, initial: { to: b, do: default }, states: { a: , b: } } }";
    assert_eq!(Rig::new(yaml).goto("p"), "-s +p own default +b");
    assert_eq!(Rig::new(yaml).goto("b"), "-s +p own +b");
}
