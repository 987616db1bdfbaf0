//! Where events wait.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::atomic::{AtomicBool, AtomicU32, Ordering},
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
    /// One more than a game guard that was asked in this call and had no answer, or 0.
    pub(super) unanswered: AtomicU32,
    /// Whether the caller notices by itself when the game's answers change.
    pub(super) watches_guards: bool,
    /// Whether a parameter was written, for the caller to clear.
    pub has_assigned: bool,
    /// What the hook at hand has asked for, while a call is being recorded.
    pub asks: Option<Vec<Ask>>,
    /// What the call will return.
    pub(super) error: Option<Error>,
    /// Whether the error ends the call at once.
    pub(super) is_halted: bool,
    pub(super) halted_at: Nanos,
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

    /// Drops what belongs to this instant, at which the machine did not come to rest.
    pub(super) fn drop_this_instant(&mut self) {
        let (events, now) = (&self.chart.events, self.agent.status.now);
        self.work.raised.clear();
        self.work.sent.clear();
        let came_earlier = |(event, last_moment): &(Event, Nanos)| {
            *last_moment < now.saturating_add(events[event.id].buffer.unwrap_or(0))
        };
        self.agent.waiting.buffered.retain(came_earlier);
    }

    /// Drops the commonest delayed events, name by name, until half of the queue is free.
    pub(super) fn drop_the_flood(&mut self) {
        let delayed = &mut self.agent.waiting.delayed;
        let id = |delayed: &Delayed| match delayed.request {
            Request::Event(event) => Some(event.id),
            Request::Goto(..) => None,
        };
        let mut counts: BTreeMap<Option<u32>, usize> = BTreeMap::new();
        delayed.iter().for_each(|it| *counts.entry(id(it)).or_default() += 1);
        while delayed.len() > limits::WAITING_EVENTS / 2
            && let Some((&commonest, _)) = counts.iter().max_by_key(|(_, count)| **count)
        {
            counts.remove(&commonest);
            delayed.retain(|it| id(it) != commonest);
        }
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
