//! Four states in a ring. Three events in four move on, and the rest are ignored.

use statig::prelude::*;

use crate::{
    events::{self, Event, entrant},
    race::{Checksum, Entrant},
};

const CHART: &str = "
events: { noise: }
states:
  a: { transitions: [{ on: next, to: b }] }
  b: { transitions: [{ on: next, to: c }] }
  c: { transitions: [{ on: next, to: d }] }
  d: { transitions: [{ on: next, to: a }] }";

pub fn entrants() -> Vec<Entrant> {
    let inputs = events::inputs(75);
    let statig = || Ring.uninitialized_state_machine().init_with_context(&mut Checksum::default());
    vec![
        events::demeanor(CHART, &inputs),
        entrant("statig", inputs.clone(), statig, |ring, event, sum| {
            ring.handle_with_context(&event, sum)
        }),
        entrant("match", inputs.clone(), || Plain::A, Plain::handle),
        entrant("boxed", inputs, Boxed::new, Boxed::handle),
    ]
}

struct Ring;

#[rustfmt::skip]
#[state_machine(initial = "State::a()")]
impl Ring {
    #[state(entry_action = "enter_a", exit_action = "exit_a")]
    fn a(event: &Event, context: &mut Checksum) -> Outcome<State> {
        // statig learns the context's type from a state that takes it.
        let _ = context;
        match event { Event::Next => Transition(State::b()), Event::Noise => Handled }
    }
    #[state(entry_action = "enter_b", exit_action = "exit_b")]
    fn b(event: &Event) -> Outcome<State> {
        match event { Event::Next => Transition(State::c()), Event::Noise => Handled }
    }
    #[state(entry_action = "enter_c", exit_action = "exit_c")]
    fn c(event: &Event) -> Outcome<State> {
        match event { Event::Next => Transition(State::d()), Event::Noise => Handled }
    }
    #[state(entry_action = "enter_d", exit_action = "exit_d")]
    fn d(event: &Event) -> Outcome<State> {
        match event { Event::Next => Transition(State::a()), Event::Noise => Handled }
    }
    #[action] fn enter_a(context: &mut Checksum) { context.entered(1) }
    #[action] fn enter_b(context: &mut Checksum) { context.entered(2) }
    #[action] fn enter_c(context: &mut Checksum) { context.entered(3) }
    #[action] fn enter_d(context: &mut Checksum) { context.entered(4) }
    #[action] fn exit_a(context: &mut Checksum) { context.exited(1) }
    #[action] fn exit_b(context: &mut Checksum) { context.exited(2) }
    #[action] fn exit_c(context: &mut Checksum) { context.exited(3) }
    #[action] fn exit_d(context: &mut Checksum) { context.exited(4) }
}

#[derive(Clone, Copy)]
enum Plain {
    A = 1,
    B,
    C,
    D,
}

impl Plain {
    fn handle(&mut self, event: Event, checksum: &mut Checksum) {
        let next = match (*self, event) {
            (Self::A, Event::Next) => Self::B,
            (Self::B, Event::Next) => Self::C,
            (Self::C, Event::Next) => Self::D,
            (Self::D, Event::Next) => Self::A,
            (_, Event::Noise) => return,
        };
        checksum.exited(*self as usize);
        *self = next;
        checksum.entered(next as usize);
    }
}

/// The classic: an object for each state, behind a manager.
struct Boxed {
    states: Vec<Box<dyn ClassicState>>,
    current: usize,
}

trait ClassicState {
    fn enter(&mut self, checksum: &mut Checksum);
    fn exit(&mut self, checksum: &mut Checksum);
    fn handle(&mut self, event: Event) -> Option<usize>;
}

struct Numbered<const N: usize>;

impl<const N: usize> ClassicState for Numbered<N> {
    fn enter(&mut self, checksum: &mut Checksum) {
        checksum.entered(N);
    }

    fn exit(&mut self, checksum: &mut Checksum) {
        checksum.exited(N);
    }

    fn handle(&mut self, event: Event) -> Option<usize> {
        (event == Event::Next).then_some(N % 4)
    }
}

impl Boxed {
    fn new() -> Self {
        Self {
            states: vec![
                Box::new(Numbered::<1>),
                Box::new(Numbered::<2>),
                Box::new(Numbered::<3>),
                Box::new(Numbered::<4>),
            ],
            current: 0,
        }
    }

    fn handle(&mut self, event: Event, checksum: &mut Checksum) {
        if let Some(next) = self.states[self.current].handle(event) {
            self.states[self.current].exit(checksum);
            self.current = next;
            self.states[next].enter(checksum);
        }
    }
}
