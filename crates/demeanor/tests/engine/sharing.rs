//! Machines that share a description share nothing that changes.

use std::sync::Arc;

use demeanor::{Cx, Fsm, FsmTemplate, Machine, State, from};

use crate::support::chart;

#[derive(Default)]
struct Enemy {
    dist: f32,
    shouts: u32,
}

#[derive(Clone)]
struct Rush {
    steps: u32,
}

impl State<Enemy> for Rush {
    fn update(&mut self, _: &mut Enemy, _: &mut Cx) {
        self.steps += 1;
    }
}

fn grunt() -> FsmTemplate<Enemy> {
    let shout = |enemy: &mut Enemy, _: &mut Cx| enemy.shouts += 1;
    FsmTemplate::builder()
        .state("idle", ())
        .state("rush", Rush { steps: 10 })
        .on_exit("idle", |enemy: &mut Enemy, _| enemy.shouts += 10)
        .transition(from("idle").when(|it: &Enemy| it.dist < 10.0).then(shout).to("rush"))
        .build()
        .unwrap()
}

#[test]
fn each_machine_of_a_template_has_fresh_objects() {
    let (template, mut enemy) = (grunt(), Enemy::default());
    let mut first = template.start(&mut enemy).unwrap();
    first.tick(0.1, &mut enemy).unwrap();
    let second = template.spawn();
    let steps = [&first, &second].map(|it| it.object::<Rush>("rush").unwrap().steps);
    assert_eq!((steps, enemy.shouts), ([11, 10], 11));
    assert_ne!(first.machine().seed(), second.machine().seed());
    assert_eq!(template.spawn_with_seed(7).machine().seed(), 7);
}

#[test]
fn an_edit_changes_one_machine_of_a_template() {
    let (template, mut enemy) = (grunt(), Enemy { dist: 30.0, shouts: 0 });
    let [mut coward, mut other] = [(); 2].map(|()| template.start(&mut enemy).unwrap());
    let flee = from("rush").when(|it: &Enemy| it.dist < 2.0).to("flee");
    coward.edit(&mut enemy, |edit| edit.state("flee", Rush { steps: 0 }).transition(flee)).unwrap();
    enemy.dist = 1.0;
    for brain in [&mut coward, &mut other] {
        brain.tick(0.1, &mut enemy).unwrap();
    }
    assert!(coward.is_in("flee") && other.is_in("rush") && enemy.shouts == 22);
    assert_eq!(coward.object::<Rush>("flee").unwrap().steps, 1);
    assert!(template.chart().state("flee").is_err());
}

#[test]
fn a_templates_mistakes_are_found_once() {
    let error =
        FsmTemplate::<Enemy>::builder().state("idle", ()).on_enter("idel", |_, _| ()).build();
    assert!(error.unwrap_err().to_string().contains("did you mean `idle`?"));
}

fn wary(sight: f32, patience: f32) -> Fsm<Enemy> {
    Fsm::builder()
        .state("idle", ())
        .state("rush", ())
        .state("sleep", ())
        .transition(from("idle").when(move |it: &Enemy| it.dist < sight).to("rush"))
        .transition(from("idle").after(patience).to("sleep"))
        .build()
        .unwrap()
}

#[test]
fn machines_that_are_built_alike_share_a_chart_and_keep_their_own_closures() {
    let mut brains = [wary(5.0, 2.0), wary(20.0, 2.0), wary(5.0, 0.5)];
    let shares =
        |other: usize| Arc::ptr_eq(brains[0].machine().chart(), brains[other].machine().chart());
    assert!(shares(1) && !shares(2));
    brains.iter_mut().for_each(|it| it.tick(1.0, &mut Enemy { dist: 10.0, shouts: 0 }).unwrap());
    assert_eq!(
        brains.each_ref().map(|it| it.machine().current().unwrap().name()),
        ["idle", "rush", "sleep"]
    );
}

#[test]
fn a_chart_goes_with_its_last_machine() {
    let shared = chart("states: { idle: }");
    drop(Fsm::<()>::builder().chart(shared.clone()).build().unwrap());
    let own = Arc::downgrade(wary(1.0, 1.0).machine().chart());
    assert_eq!((Arc::strong_count(&shared), own.strong_count()), (1, 0));
}

#[test]
fn a_hook_can_run_another_machine_while_its_own_has_events_waiting() {
    let relay = "states: { a: { transitions: [{ on: go, to: b, do: raise on }] }, b: { transitions: [{ on: on, to: c }] }, c: }";
    let mut inner = Machine::new(chart(relay));
    let mut outer = Fsm::<Machine>::builder()
        .chart(chart(relay))
        .on_enter("b", |inner, _| assert_eq!(inner.send("go", &mut ()), Ok(true)))
        .build()
        .unwrap();
    outer.send("go", &mut inner).unwrap();
    assert!(outer.is_in("c") && inner.is_in("c"));
}
