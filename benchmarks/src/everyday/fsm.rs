//! The classic machine, in each of the ways that the manual shows.

use std::sync::Arc;

use demeanor::{Chart, Cx, Fsm, FsmTemplate, State, StateDef, from, from_any};

use super::{Body, Brain, Mode};
use crate::race;

impl Brain for Fsm<Body> {
    #[inline]
    fn think(&mut self, body: &mut Body, dt: f32) {
        self.tick(dt, body).expect("it has no endless loop");
    }
}

#[derive(Clone)]
struct Numbered<const MODE: u64> {
    weight: u64,
}

impl<const MODE: u64> State<Body> for Numbered<MODE> {
    fn enter(&mut self, body: &mut Body, _: &mut Cx) {
        body.enter(self.weight);
    }

    fn update(&mut self, body: &mut Body, _: &mut Cx) {
        if MODE != Mode::Dead as u64 {
            body.update(self.weight);
        }
    }

    fn check(&mut self, body: &Body, cx: &mut Cx) {
        match MODE {
            5 => {}
            _ if body.hp <= 0 => cx.goto(Mode::Dead),
            1 | 2 if body.dist < 10.0 => cx.goto(Mode::Rush),
            1 if cx.time_in_state() >= 2.0 => cx.goto(Mode::Patrol),
            2 if cx.time_in_state() >= 3.0 => cx.goto(Mode::Idle),
            3 if body.dist < 2.0 => cx.goto(Mode::Attack),
            3 if body.dist > 15.0 => cx.goto(Mode::Idle),
            4 if cx.time_in_state() >= 1.0 => cx.goto(Mode::Rush),
            _ => {}
        }
    }
}

/// State objects that call `goto`.
pub fn with_objects(body: &mut Body) -> Fsm<Body> {
    Fsm::builder()
        .state(Mode::Idle, Numbered::<1> { weight: 1 })
        .state(Mode::Patrol, Numbered::<2> { weight: 2 })
        .state(Mode::Rush, Numbered::<3> { weight: 3 })
        .state(Mode::Attack, Numbered::<4> { weight: 4 })
        .state(Mode::Dead, Numbered::<5> { weight: 5 })
        .start(body)
        .expect("it is valid")
}

macro_rules! with_hooks {
    ($builder:expr) => {
        $builder
            .on_enter(Mode::Idle, |body: &mut Body, _| body.enter(1))
            .on_enter(Mode::Patrol, |body, _| body.enter(2))
            .on_enter(Mode::Rush, |body, _| body.enter(3))
            .on_enter(Mode::Attack, |body, _| body.enter(4))
            .on_enter(Mode::Dead, |body, _| body.enter(5))
            .on_update(Mode::Idle, |body, _| body.update(1))
            .on_update(Mode::Patrol, |body, _| body.update(2))
            .on_update(Mode::Rush, |body, _| body.update(3))
            .on_update(Mode::Attack, |body, _| body.update(4))
    };
}

macro_rules! with_closures {
    ($builder:expr) => {
        with_hooks!(
            $builder
                .state(Mode::Idle, ())
                .state(Mode::Patrol, ())
                .state(Mode::Rush, ())
                .state(Mode::Attack, ())
                .state(StateDef::new(Mode::Dead).final_state(), ())
        )
        .transition(from_any().when(|it: &Body| it.hp <= 0).to(Mode::Dead).force())
        .transition(from(Mode::Idle).when(|it: &Body| it.dist < 10.0).to(Mode::Rush))
        .transition(from(Mode::Idle).after(2.0).to(Mode::Patrol))
        .transition(from(Mode::Patrol).when(|it: &Body| it.dist < 10.0).to(Mode::Rush))
        .transition(from(Mode::Patrol).after(3.0).to(Mode::Idle))
        .transition(from(Mode::Rush).when(|it: &Body| it.dist < 2.0).to(Mode::Attack))
        .transition(from(Mode::Rush).when(|it: &Body| it.dist > 15.0).to(Mode::Idle))
        .transition(from(Mode::Attack).after(1.0).to(Mode::Rush))
    };
}

/// Closures and timers, built for each enemy as in the README.
pub fn with_closures(body: &mut Body) -> Fsm<Body> {
    with_closures!(Fsm::builder()).start(body).expect("it is valid")
}

/// The same, where no two enemies have the same chart.
pub fn each_different() -> impl FnMut(&mut Body) -> Fsm<Body> {
    let mut count = 0;
    move |body| {
        count += 1;
        with_closures!(Fsm::builder().param("number", count)).start(body).expect("it is valid")
    }
}

/// The same, described once.
pub fn from_a_template() -> impl FnMut(&mut Body) -> Fsm<Body> {
    let template = with_closures!(FsmTemplate::builder()).build().expect("it is valid");
    move |body| template.start(body).expect("it has no endless loop")
}

/// One chart, with closures that are bound by name.
pub fn on_one_chart() -> impl FnMut(&mut Body) -> Fsm<Body> {
    let chart: Arc<Chart> = race::chart(
        "
transitions: [{ if: is_dead(), to: dead, force: true }]
states:
  idle: { transitions: [{ if: is_near(), to: rush }, { after: 2s, to: patrol }] }
  patrol: { transitions: [{ if: is_near(), to: rush }, { after: 3s, to: idle }] }
  rush: { transitions: [{ if: is_in_reach(), to: attack }, { if: is_far(), to: idle }] }
  attack: { transitions: [{ after: 1s, to: rush }] }
  dead: { type: final }",
    );
    move |body| {
        with_hooks!(Fsm::builder().chart(Arc::clone(&chart)))
            .guard("is_dead", |it| it.hp <= 0)
            .guard("is_near", |it| it.dist < 10.0)
            .guard("is_in_reach", |it| it.dist < 2.0)
            .guard("is_far", |it| it.dist > 15.0)
            .start(body)
            .expect("it is valid")
    }
}
