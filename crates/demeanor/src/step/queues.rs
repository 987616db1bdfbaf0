//! Where events wait.

use std::{
    collections::VecDeque,
    sync::atomic::{AtomicBool, Ordering},
};

use super::{Ask, Batch, Goto, Run, regions::Chosen};
use crate::{
    chart::{Entry, Event, Ix},
    error::{Diagnostic, Error, ErrorKind},
    limits,
    time::Nanos,
};

/// The events that an agent keeps between calls.
#[derive(Debug, Default)]
pub(crate) struct Waiting {
    /// Oldest first, each with the last moment at which it may be taken.
    pub buffered: Vec<(Event, Nanos)>,
    /// Soonest first.
    pub delayed: VecDeque<Delayed>,
}

clone_reusing!(Waiting { buffered, delayed });

#[derive(Clone, Copy, Debug)]
pub(crate) struct Delayed {
    pub request: Request,
    pub due: Nanos,
    pub id: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Request {
    Event(Event),
    Goto(Ix, Goto),
}

/// What is needed only during a call. It keeps its capacity, and agents can share it.
#[derive(Default)]
pub(crate) struct Work {
    pub(super) raised: VecDeque<Event>,
    pub(super) sent: VecDeque<Request>,
    pub(super) entries: Vec<Entry>,
    pub(super) chosen: Chosen,
    /// For each model, in a crowd.
    pub batches: Vec<Batch>,
    /// The length of the tick or fixed update that is under way.
    pub(super) dt: Nanos,
    /// The transitions taken at this instant.
    pub(super) fired: usize,
    /// The states that were busy as a limit came near.
    pub(super) suspects: Vec<Ix>,
    pub(super) asked_the_game: Flag,
    /// Whether the caller notices by itself when the game's answers change.
    pub(super) watches_guards: bool,
    /// Whether a parameter was changed, for the caller to clear.
    pub has_assigned: bool,
    /// What the hook at hand has asked for, while a call is being recorded.
    pub asks: Option<Vec<Ask>>,
    /// What the call will return.
    pub(super) error: Option<Error>,
    /// Whether the error ends the call at once.
    pub(super) is_halted: bool,
}

/// A bool that a shared reference can set, and that leaves its owner `Sync`.
#[derive(Default)]
pub(super) struct Flag(AtomicBool);

impl Flag {
    #[inline]
    pub fn set(&self, value: bool) {
        self.0.store(value, Ordering::Relaxed);
    }

    #[inline]
    pub fn get(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Work {
    pub fn with_watched_guards() -> Self {
        Self { watches_guards: true, ..Self::default() }
    }

    /// The error of a call that was not ended in the usual way.
    pub fn take_error(&mut self) -> Option<Error> {
        self.is_halted = false;
        self.error.take()
    }
}

impl Waiting {
    #[inline]
    pub fn len(&self) -> usize {
        self.buffered.len() + self.delayed.len()
    }
}

impl Run<'_> {
    pub(super) fn raise(&mut self, event: Event) {
        if self.admit() {
            self.work.raised.push_back(event);
        }
    }

    pub(super) fn request(&mut self, request: Request) {
        if self.admit() {
            self.work.sent.push_back(request);
        }
    }

    pub(super) fn delay(&mut self, delayed: Delayed) {
        if self.admit() {
            let position =
                self.agent.waiting.delayed.partition_point(|other| other.due <= delayed.due);
            self.agent.waiting.delayed.insert(position, delayed);
        }
    }

    /// A newer event replaces one of the same name, and waits in its turn if nothing took it.
    pub(super) fn buffer(&mut self, event: &Event, length: Nanos, was_taken: bool) {
        self.agent.waiting.buffered.retain(|(older, _)| older.id != event.id);
        if !was_taken && self.admit() {
            self.agent
                .waiting
                .buffered
                .push((*event, self.agent.status.now.saturating_add(length)));
        }
    }

    /// Delayed events that fall due were sent before anything else that waits at this instant.
    pub(super) fn next_sent(&mut self) -> Option<Request> {
        let due =
            self.agent.waiting.delayed.pop_front_if(|delayed| delayed.due <= self.agent.status.now);
        due.map(|delayed| delayed.request).or_else(|| self.work.sent.pop_front())
    }

    #[inline(always)]
    pub(super) fn has_events(&self) -> bool {
        self.agent.waiting.len() | self.work.raised.len() | self.work.sent.len() != 0
    }

    /// Keeps what was raised and sent for the next call, since only `Waiting` outlives this one.
    pub(super) fn put_off_queues(&mut self) {
        let requests =
            self.work.raised.drain(..).map(Request::Event).chain(self.work.sent.drain(..));
        for request in requests.rev() {
            self.agent.waiting.delayed.push_front(Delayed {
                request,
                due: self.agent.status.now,
                id: None,
            });
        }
    }

    pub(super) fn clear_queues(&mut self) {
        self.work.raised.clear();
        self.work.sent.clear();
        self.agent.waiting.buffered.clear();
        self.agent.waiting.delayed.clear();
    }

    /// Whether one more event may wait.
    fn admit(&mut self) -> bool {
        self.agent.status.is_settled = false;
        self.agent.status.quiet_until = 0;
        let limit = limits::WAITING_EVENTS;
        let has_room =
            self.agent.waiting.len() + self.work.raised.len() + self.work.sent.len() < limit;
        if !has_room && !self.work.is_halted {
            let message =
                format!("more than {limit} events are waiting in {}", self.active_leaves());
            let problem =
                Diagnostic::new(message).help("look for an event that raises or sends itself");
            self.halt(problem.into_error(ErrorKind::QueueFull));
        }
        has_room
    }
}
