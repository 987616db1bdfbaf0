//! Changing an `Fsm` while it runs.

use demeanor::{Cx, Fsm, Subject, from};

use crate::{
    classic::{Enemy, Logged, Mode, Signal, builder, started},
    support::chart,
};

#[test]
fn added_states_and_transitions_work_and_the_current_state_keeps_its_time() {
    let (mut brain, mut enemy) = started(builder());
    brain.tick(1.5, &mut enemy).unwrap();
    brain.add_state(Mode::RushIn, Logged("rush"), &mut enemy).unwrap();
    brain
        .add_transition(
            from(Mode::Idle).after(2.0).when(|enemy: &Enemy| enemy.dist == 0.0).to(Mode::RushIn),
            &mut enemy,
        )
        .unwrap();
    brain.tick(0.5, &mut enemy).unwrap();
    assert_eq!(enemy.take_log(), "update idle 1.5 1.5, exit idle, enter rush, update rush 0.5 0");
}

#[test]
fn removing_the_current_state_exits_it_and_drops_its_object() {
    let (mut brain, mut enemy) = started(builder());
    brain.remove_state(Mode::Idle, &mut enemy).unwrap();
    brain.add_state(Mode::Idle, (), &mut enemy).unwrap();
    brain.goto(Mode::Idle, &mut enemy).unwrap();
    assert_eq!(enemy.take_log(), "exit idle, enter patrol, exit patrol");
}

#[test]
fn a_mistaken_edit_is_an_error_that_changes_nothing() {
    let alarm = || from(Mode::Idle).on(Signal::Alarm);
    let (mut brain, mut enemy) = started(builder().transition(alarm().to(Mode::Patrol)));
    let enemy = &mut enemy;
    let outcomes = [
        (brain.add_state(Mode::Patrol, Logged("twin"), enemy), "defined twice"),
        (brain.remove_state(Mode::RushIn, enemy), "unknown state `rush_in`"),
        (brain.remove_state(Mode::Patrol, enemy), "something still leads to it (in `idle`)"),
        (brain.add_transition(from(Mode::RushIn).to(Mode::Idle), enemy), "unknown state `rush_in`"),
        (brain.add_transition(from(Mode::Idle).to(Mode::RushIn), enemy), "unknown state `rush_in`"),
        (brain.add_transition(alarm().to(Mode::Idle), enemy), "already has this transition"),
        (brain.add_transition(from(Mode::Idle).to(Mode::Idle).reenter(), enemy), "endless loop"),
        (
            brain.remove_transition(from(Mode::Idle).on(Signal::Calm), enemy),
            "no such transition; it has `on alarm, to patrol`",
        ),
        (
            brain.reload(chart("states: { new: { enter: unbound } }"), enemy).map(drop),
            "has no code",
        ),
    ];
    for (outcome, complaint) in outcomes {
        let error = outcome.unwrap_err().to_string();
        assert!(error.contains(complaint), "{error}");
    }
    brain.send(Signal::Alarm, enemy).unwrap();
    assert_eq!(enemy.take_log(), "exit idle, enter patrol");
}

#[test]
fn a_state_and_the_transitions_into_it_go_in_one_edit() {
    let (mut brain, mut enemy) =
        started(builder().transition(from(Mode::Idle).on(Signal::Alarm).to(Mode::Patrol)));
    brain
        .edit(&mut enemy, |edit| {
            edit.remove_state(Mode::Patrol).remove_transition(from(Mode::Idle).to(Mode::Patrol))
        })
        .unwrap();
    assert_eq!(brain.send(Signal::Alarm, &mut enemy), Ok(false));
}

#[test]
fn a_reload_that_brings_a_state_back_finds_its_object() {
    let (mut brain, mut enemy) = started(builder());
    brain.reload(chart("states: { other: }"), &mut enemy).unwrap();
    brain.reload(chart("states: { group: { states: { patrol: } } }"), &mut enemy).unwrap();
    assert_eq!(enemy.take_log(), "exit idle, enter patrol");
}

#[test]
fn an_object_stays_with_its_state_when_another_of_that_name_is_added() {
    let (mut brain, mut enemy) = started(builder().substate(Mode::Idle, "look", Logged("inner")));
    brain.add_state("look", Logged("outer"), &mut enemy).unwrap();
    brain.goto("/look", &mut enemy).unwrap();
    assert_eq!(enemy.take_log(), "exit inner, exit idle, enter outer");
}

#[test]
fn removing_a_transition_spares_those_that_differ_from_the_pattern() {
    let timer = |seconds: f64| from(Mode::Idle).after(seconds).to(Mode::Patrol);
    let (mut brain, mut enemy) = started(
        builder()
            .transition(from(Mode::Idle).on(Signal::Alarm).to(Mode::Patrol))
            .transition(timer(2.0)),
    );
    assert!(brain.remove_transition(timer(99.0), &mut enemy).is_err());
    brain.remove_transition(timer(2.0), &mut enemy).unwrap();
    brain.tick(5.0, &mut enemy).unwrap();
    assert_eq!(brain.send(Signal::Alarm, &mut enemy), Ok(true));
}

#[test]
fn a_reload_keeps_what_code_added_to_the_file_and_reports_what_is_gone() {
    let mut enemy = Enemy::default();
    let mut brain = Fsm::builder()
        .chart(chart("{ params: { hp: 1 }, states: { patrol: , idle: } }"))
        .bind(Mode::Patrol, Logged("patrol"))
        .transition(from(Mode::Idle).on(Signal::Alarm).when(|_: &Enemy| true).to(Mode::RushIn))
        .state(Mode::RushIn, Logged("rush"))
        .start(&mut enemy)
        .unwrap();
    let adjustments = brain.reload(chart("states: { idle: }"), &mut enemy).unwrap();
    let told: Vec<_> =
        adjustments.iter().map(|it| (it.is_dropped, it.subject, &*it.name)).collect();
    let expected = [
        (true, Subject::State, "patrol"),
        (true, Subject::Param, "hp"),
        (false, Subject::State, "idle"),
        (true, Subject::Code, "patrol"),
    ];
    assert_eq!(told, expected);
    brain.send(Signal::Alarm, &mut enemy).unwrap();
    assert_eq!(enemy.take_log(), "enter patrol, exit patrol, enter rush");
}

#[test]
fn adding_a_state_that_the_file_has_further_in_suggests_binding() {
    let file = chart("states: { alive: { states: { patrol: } } }");
    let error =
        Fsm::builder().chart(file).state(Mode::Patrol, Logged("patrol")).build().unwrap_err();
    assert_eq!(
        error.to_string(),
        "the chart already has a state `patrol`; attach code to it with `bind`"
    );
}

#[test]
fn a_saved_cooldown_survives_a_patch_that_adds_a_closure_before_its_own() {
    let count = |count: &mut u32, _: &mut Cx| *count += 1;
    let start = || Fsm::builder().state("idle", ());
    let (mut shots, shoot) = (0, || from("idle").on("shoot").cooldown(5.0));
    let mut old = start().transition(shoot().then(count)).build().unwrap();
    old.send("shoot", &mut shots).unwrap();

    let patched = start().transition(from("idle").on("wave").then(count));
    let mut new = patched.transition(shoot().then(count)).build().unwrap();
    assert_eq!(new.load(&old.save(), &mut shots), Ok(Vec::new()));
    assert_eq!((new.send("shoot", &mut shots), shots), (Ok(false), 1));
}

#[test]
fn code_that_a_reload_left_unused_outlasts_an_edit() {
    let (mut brain, mut enemy) = started(builder());
    brain.reload(chart("states: { other: }"), &mut enemy).unwrap();
    brain.add_state("extra", (), &mut enemy).unwrap();
    brain.reload(chart("states: { patrol: }"), &mut enemy).unwrap();
    assert_eq!(enemy.take_log(), "exit idle, enter patrol");
}
