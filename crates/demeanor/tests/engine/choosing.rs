//! Rules 4 and 6: priorities, locks, conflicts and holds.

use demeanor::Goto;

use crate::support::Rig;

#[test]
fn the_inner_transition_wins_unless_the_outer_is_forced() {
    let mut rig = Rig::new(
        "
transitions: [{ on: a, to: outer }, { on: b, to: outer, force: true }, { on: c, to: outer, force: true }]
states:
  start:
    transitions: [{ on: [a, b, c], to: inner }, { on: c, to: forced, force: true }]
  inner:
  outer:
  forced:",
    );
    assert_eq!(rig.clone().send("a"), "-start +inner");
    assert_eq!(rig.clone().send("b"), "-start +outer");
    assert_eq!(rig.send("c"), "-start +forced");
}

#[test]
fn a_lock_blocks_only_what_would_exit_its_state() {
    let mut rig = Rig::new(
        "
params: { busy: true }
states:
  work:
    lock: busy
    transitions: [{ on: e, to: rest }, { on: e, to: b, do: instead }]
    states: { a: , b: }
  rest:",
    );
    assert_eq!(rig.send("e"), "-a instead +b");
    assert!(!rig.machine.goto("rest", &mut ()).unwrap());
    assert!(rig.clone().machine.goto_with("rest", Goto::default().force(), &mut ()).unwrap());
    assert_eq!(rig.set("busy", false), "", "a refused goto is not retried");
    assert_eq!(rig.send("e"), "-b -work +rest");
}

const REGIONS: &str = "
states:
  p:
    type: parallel
    transitions: [{ on: outer, to: x }, { on: shared, do: once }]
    states:
      l:
        states:
          l1:
            transitions:
              - { on: both, to: l2, do: left }
              - { on: [leave, force], to: x }
              - { on: cross, to: r2, do: left }
          l2:
      r:
        states:
          r1:
            transitions:
              - { on: [both, outer], to: r2, do: right }
              - { on: leave, to: y }
              - { on: force, to: r2, force: true }
              - { on: cross, to: l2, do: right }
          r2:
  x:
  y:";

#[test]
fn regions_fire_together_with_all_exits_before_all_entries() {
    assert_eq!(Rig::new(REGIONS).send("both"), "-r1 -l1 left right +l2 +r2");
}

#[test]
fn transitions_fire_even_if_each_exits_the_others_source() {
    assert_eq!(Rig::new(REGIONS).send("cross"), "-r1 -l1 left right +l2 +r2");
}

#[test]
fn a_conflict_goes_to_the_forced_then_the_inner_then_the_earlier() {
    assert_eq!(Rig::new(REGIONS).send("force"), "-r1 +r2");
    assert_eq!(Rig::new(REGIONS).send("outer"), "-r1 right +r2");
    assert_eq!(Rig::new(REGIONS).send("leave"), "-r1 -r -l1 -l -p +x");
}

#[test]
fn a_transition_that_two_leaves_choose_fires_once() {
    assert_eq!(Rig::new(REGIONS).send("shared"), "once");
}

#[test]
fn a_hold_passes_over_timers_without_spending_them_but_not_over_actions_or_outer_lists() {
    let mut rig = Rig::new(
        "
params: { scared: true, quit: false }
transitions: [{ if: quit, to: gone }]
states:
  mind:
    transitions:
      - { if: scared, to: flee, do: never }
      - { after: 1s, to: roam }
      - { after: 2s, do: pant }
    states: { flee: , roam: }
  gone:",
    );
    assert_eq!(rig.tick(3.0), "pant");
    assert_eq!(rig.clone().set("quit", true), "-flee -mind +gone");
    assert_eq!(rig.set("scared", false), "-flee +roam");
}

#[test]
fn a_forced_hold_keeps_the_dead_dead() {
    let mut rig = Rig::new(
        "
params: { hp: 0 }
transitions: [{ if: hp <= 0, to: dead, force: true }, { to: idle }]
states: { idle: , dead: }",
    );
    assert_eq!(rig.start_log, "+idle -idle +dead");
    assert_eq!(rig.set("hp", 5), "-dead +idle");
}

#[test]
fn an_event_that_is_already_there_still_runs_its_actions() {
    assert_eq!(
        Rig::new("{ transitions: [{ on: e, to: a, do: ping }], states: { a: } }").send("e"),
        "ping"
    );
}

#[test]
fn a_game_guard_is_asked_again_in_every_call() {
    let mut rig = Rig::new("states: { idle: { transitions: [{ if: sees(), to: rush }] }, rush: }");
    assert_eq!(rig.tick(1.0), "");
    rig.game.true_guards.insert("sees".into());
    assert_eq!(rig.tick(0.0), "-idle +rush");
}
