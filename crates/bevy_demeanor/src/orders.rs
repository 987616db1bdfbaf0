//! What an [`Agent`](crate::Agent) and a [`Member`](crate::Member) can both be asked to do.

use bevy_log::warn;
use demeanor::{Arg, EventId, Goto, Name, NameOf, StateId, limits::WAITING_EVENTS, tooling::Order};

use crate::{Agent, Member};

const NO_DATA: &[(&str, bool)] = &[];

/// They are not a trait's, so that a game needs no import for them.
macro_rules! orders {
    ($($owner:ident),*) => {$(
        impl $owner {
            /// Sends an event. One that the chart does not know is a mistake.
            pub fn send(&mut self, event: impl NameOf<EventId>) {
                self.send_with(event, NO_DATA);
            }

            /// Sends an event with data, such as `&[("damage", 20)]`.
            pub fn send_with<'v>(
                &mut self,
                event: impl NameOf<EventId>,
                data: &[(impl Name, impl Into<Arg<'v>> + Copy)],
            ) {
                self.order(Order::send(event, data, false));
            }

            /// Sends an event, if the chart knows it.
            pub fn offer(&mut self, event: impl NameOf<EventId>) {
                self.offer_with(event, NO_DATA);
            }

            /// Like [`offer`](Self::offer), for an event with data.
            pub fn offer_with<'v>(
                &mut self,
                event: impl NameOf<EventId>,
                data: &[(impl Name, impl Into<Arg<'v>> + Copy)],
            ) {
                self.order(Order::send(event, data, true));
            }

            /// Changes state, unless it is active already or a lock is in the way.
            pub fn goto(&mut self, state: impl NameOf<StateId>) {
                self.goto_with(state, Goto::default());
            }

            /// Changes state, with options.
            pub fn goto_with(&mut self, state: impl NameOf<StateId>, how: Goto) {
                self.order(Order::goto(state.spelling().to_owned(), how));
            }

            /// Changes state, and suspends what [`goto`](Self::goto) would exit.
            pub fn push(&mut self, state: impl NameOf<StateId>) {
                self.push_with(state, Goto::default());
            }

            /// Like [`push`](Self::push), with options.
            pub fn push_with(&mut self, state: impl NameOf<StateId>, how: Goto) {
                self.order(Order::push(state.spelling().to_owned(), how));
            }

            /// Exits what was pushed last, and resumes what that suspended.
            pub fn pop(&mut self) {
                self.pop_with(Goto::default());
            }

            /// Like [`pop`](Self::pop), with options.
            pub fn pop_with(&mut self, how: Goto) {
                self.order(Order::pop(how));
            }

            /// Exits every state and aborts every task, as [`Machine::stop`](demeanor::Machine::stop) does.
            pub fn stop(&mut self) {
                self.order(Order::Stop);
            }

            /// Stops it and starts it as new, for a pool, as [`Machine::restart`](demeanor::Machine::restart) does.
            pub fn restart(&mut self) {
                self.order(Order::Restart);
            }
        }
    )*};
}

orders!(Agent, Member);

/// Adds an order to those that wait, which are given from the last to the first.
///
/// A system that writes a value in each frame of a long load leaves only the last. So this returns the
/// order only if it has not taken an earlier one's place, and there is room for it.
pub(crate) fn merge<'a>(
    order: Order,
    count: usize,
    latest: impl Iterator<Item = &'a mut Order>,
) -> Option<Order> {
    let mut writes = latest.take_while(|it| written_by(it).is_some());
    match writes.find(|earlier| written_by(earlier) == written_by(&order)) {
        Some(earlier) => *earlier = order,
        None if count < WAITING_EVENTS => return Some(order),
        None => warn!("an agent drops an input, since {WAITING_EVENTS} are waiting"),
    }
    None
}

/// The parameter or the guard that an order writes.
fn written_by(order: &Order) -> Option<(bool, &str)> {
    match order {
        Order::Set { param, .. } => Some((false, param)),
        Order::Answer { guard, .. } => Some((true, guard)),
        _ => None,
    }
}
