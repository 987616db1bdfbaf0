//! Two branches, three deep. Each event makes three exits and three entries.

use statig::prelude::*;

use crate::{
    events::{self, Event, entrant},
    race::{Checksum, Entrant},
};

const CHART: &str = "
events: { noise: }
states:
  a: { states: { a1: { states: { a2: { transitions: [{ on: next, to: b2 }] } } } } }
  b: { states: { b1: { states: { b2: { transitions: [{ on: next, to: a2 }] } } } } }";

pub fn entrants() -> Vec<Entrant> {
    let inputs = events::inputs(100);
    let statig =
        || Branches.uninitialized_state_machine().init_with_context(&mut Checksum::default());
    vec![
        events::demeanor(CHART, &inputs),
        entrant("statig", inputs.clone(), statig, |machine, event, sum| {
            machine.handle_with_context(&event, sum)
        }),
        entrant("match", inputs, || Plain::A2, Plain::handle),
    ]
}

struct Branches;

#[rustfmt::skip]
#[state_machine(initial = "State::a2()")]
impl Branches {
    #[superstate(entry_action = "enter_a", exit_action = "exit_a")]
    fn a() -> Outcome<State> { Super }
    #[superstate(superstate = "a", entry_action = "enter_a1", exit_action = "exit_a1")]
    fn a1() -> Outcome<State> { Super }
    #[state(superstate = "a1", entry_action = "enter_a2", exit_action = "exit_a2")]
    fn a2(event: &Event, context: &mut Checksum) -> Outcome<State> {
        // statig learns the context's type from a state that takes it.
        let _ = context;
        match event { Event::Next => Transition(State::b2()), Event::Noise => Super }
    }
    #[superstate(entry_action = "enter_b", exit_action = "exit_b")]
    fn b() -> Outcome<State> { Super }
    #[superstate(superstate = "b", entry_action = "enter_b1", exit_action = "exit_b1")]
    fn b1() -> Outcome<State> { Super }
    #[state(superstate = "b1", entry_action = "enter_b2", exit_action = "exit_b2")]
    fn b2(event: &Event) -> Outcome<State> {
        match event { Event::Next => Transition(State::a2()), Event::Noise => Super }
    }
    #[action] fn enter_a(context: &mut Checksum) { context.entered(1) }
    #[action] fn enter_a1(context: &mut Checksum) { context.entered(2) }
    #[action] fn enter_a2(context: &mut Checksum) { context.entered(3) }
    #[action] fn enter_b(context: &mut Checksum) { context.entered(4) }
    #[action] fn enter_b1(context: &mut Checksum) { context.entered(5) }
    #[action] fn enter_b2(context: &mut Checksum) { context.entered(6) }
    #[action] fn exit_a(context: &mut Checksum) { context.exited(1) }
    #[action] fn exit_a1(context: &mut Checksum) { context.exited(2) }
    #[action] fn exit_a2(context: &mut Checksum) { context.exited(3) }
    #[action] fn exit_b(context: &mut Checksum) { context.exited(4) }
    #[action] fn exit_b1(context: &mut Checksum) { context.exited(5) }
    #[action] fn exit_b2(context: &mut Checksum) { context.exited(6) }
}

#[derive(Clone, Copy)]
enum Plain {
    A2,
    B2,
}

impl Plain {
    fn handle(&mut self, event: Event, checksum: &mut Checksum) {
        let (exits, entries, next) = match (*self, event) {
            (Self::A2, Event::Next) => ([3, 2, 1], [4, 5, 6], Self::B2),
            (Self::B2, Event::Next) => ([6, 5, 4], [1, 2, 3], Self::A2),
            (_, Event::Noise) => return,
        };
        exits.into_iter().for_each(|state| checksum.exited(state));
        entries.into_iter().for_each(|state| checksum.entered(state));
        *self = next;
    }
}
