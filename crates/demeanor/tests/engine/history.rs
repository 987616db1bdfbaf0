//! History nodes and final states.

use crate::support::Rig;

const GAME: &str = "
states:
  menu:
  game:
    transitions: [{ on: back, to: deep }, { on: rewind, to: deep, reenter: true }]
    states:
      shallow: { type: history, initial: { to: fight, do: fallback } }
      deep: { type: deep-history }
      walk:
      fight: { states: { swing: , block: } }";

#[test]
fn history_that_was_never_recorded_takes_its_fallback_or_the_default() {
    assert_eq!(Rig::new(GAME).goto("shallow"), "-menu +game fallback +fight +swing");
    assert_eq!(Rig::new(GAME).goto("deep"), "-menu +game +walk");
}

#[test]
fn shallow_history_remembers_one_level_and_deep_history_all() {
    let mut rig = Rig::new(GAME);
    rig.goto("block");
    rig.goto("menu");
    assert_eq!(rig.clone().goto("shallow"), "-menu +game +fight +swing");
    assert_eq!(rig.goto("deep"), "-menu +game +fight +block");
}

#[test]
fn a_history_node_counts_as_active_while_its_parent_is() {
    let mut rig = Rig::new(GAME);
    for state in ["block", "menu", "walk"] {
        rig.goto(state);
    }
    assert_eq!(rig.send("back"), "");
    assert_eq!(rig.send("rewind"), "-walk +fight +block");
    assert!(!rig.machine.is_in("deep"));
}

#[test]
fn a_state_may_start_at_its_own_history() {
    let mut rig =
        Rig::new("states: { p: { initial: h, states: { h: { type: history }, a: , b: } }, out: }");
    assert_eq!(rig.start_log, "+p +a");
    rig.goto("b");
    rig.goto("out");
    assert_eq!(rig.goto("p"), "-out +p +b");
}

#[test]
fn done_is_a_states_own_completion_even_if_another_has_its_name() {
    let mut rig = Rig::new(
        "
type: parallel
templates:
  arm:
    states:
      swing:
        transitions: [{ on: done, to: rest }]
        states:
          going: { transitions: [{ on: $event, to: over }] }
          over: { type: final }
      rest:
transitions: [{ on: done.state.swing, listen: true, do: heard }]
states:
  left: { use: arm, with: { event: l } }
  right: { use: arm, with: { event: r } }",
    );
    assert_eq!(rig.send("r"), "-going +over heard -over -swing +rest");
    assert_eq!(rig.leaves(), "going rest");
}

#[test]
fn a_finished_machine_runs_no_exits_and_ignores_all_input() {
    let mut rig = Rig::new(
        "
type: parallel
transitions: [{ on: again, to: a1 }, { every: 1s, do: beat }]
states:
  a: { states: { a1: , a2: { type: final, exit: never } } }
  b:
    type: parallel
    states:
      c: { states: { c1: , c2: { type: final, enter: raise again } } }",
    );
    rig.goto("a2");
    assert!(!rig.machine.is_finished());
    assert_eq!(rig.goto("c2"), "-c1 +c2");
    assert!(rig.machine.is_finished());
    assert_eq!([rig.send("again"), rig.goto("a1"), rig.tick(5.0)], ["", "", ""]);
}
