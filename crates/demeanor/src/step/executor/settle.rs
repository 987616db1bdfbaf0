//! Takes transitions and events until there are none left (rules 2, 7 and 8).

use std::{
    hint::cold_path,
    iter::once,
    ops::ControlFlow::{Break, Continue},
};

use smallvec::SmallVec;

use super::Executor;
use crate::{
    chart::{Event, Flags, Ix, ROOT, Row},
    step::{
        animation::Animator,
        host::Host,
        waiting::{Goto, Request},
    },
};

impl<H: Host> Executor<'_, H> {
    #[inline(always)]
    pub fn settle(&mut self) {
        if !self.context.agent.rest.is_settled() {
            cold_path();
            self.reborrow().settle_now();
        }
    }

    #[inline(never)]
    pub(super) fn settle_now(mut self) {
        let uses = &self.context.chart.uses;
        while self.is_running() {
            self.context.call.asked_the_game.set(false);
            let has_fired = uses.polling && self.take(None);
            if !(has_fired || self.context.has_events() && self.reborrow().take_next_event()) {
                self.context.agent.rest.settle(self.context.call.asked_the_game.get());
                break;
            }
        }
        if uses.clips && !self.context.agent.is_stopped() {
            Animator { context: self.context.reborrow(), host: self.host }.animate();
        }
        if self.context.agent.is_finished {
            self.context.clear_queues();
            self.context.agent.rest.settle(false);
        }
    }

    /// Returns whether anything was done.
    #[inline(never)]
    fn take_next_event(mut self) -> bool {
        let request = match self.context.next_raised() {
            Some(event) => Some(Request::Event(event)),
            None if self.retry_buffered() => return true,
            None => self.context.next_sent(),
        };
        match request {
            Some(Request::Event(event)) => self.deliver(&event),
            Some(Request::Goto(target, how)) => self.goto(target, how),
            None => return false,
        };
        true
    }

    fn retry_buffered(&mut self) -> bool {
        let taken = (0..self.context.agent.waiting.buffered.len()).find(|&position| {
            let (event, _) = self.context.agent.waiting.buffered[position];
            self.take(Some(&event))
        });
        taken.map(|position| self.context.agent.waiting.remove_buffered(position)).is_some()
    }

    /// Returns whether a transition took the event.
    #[inline(always)]
    pub fn deliver(&mut self, event: &Event) -> bool {
        if self.context.chart.uses.listeners_or_buffers {
            cold_path();
            self.reborrow().deliver_to_all(event)
        } else {
            event.rank != Event::UNHEARD && self.take(Some(event))
        }
    }

    #[inline(never)]
    fn deliver_to_all(mut self, event: &Event) -> bool {
        self.tell_listeners(event);
        let was_taken = self.take(Some(event));
        if let Some(length) = self.context.chart.events[event.id].buffer {
            self.context.buffer(event, length, was_taken);
        }
        was_taken
    }

    fn tell_listeners(&mut self, event: &Event) {
        let chart = self.context.chart;
        self.for_each_active(0, |it, state| {
            for row in chart.table.listeners(state).iter().filter(|row| row.takes(event.rank)) {
                it.fire_if_enabled(row, Some(event));
            }
        });
    }

    /// Returns whether the machine moved.
    pub(super) fn goto(&mut self, target: Ix, how: Goto) -> bool {
        let flags =
            Flags::MAY_HOLD.with(Flags::REENTER, how.reenter).with(Flags::LOCKABLE, !how.force);
        self.fire_if_enabled(&Row { flags, target, ..Row::new(u32::MAX, ROOT, 0) }, None)
    }

    fn fire_if_enabled(&mut self, row: &Row, event: Option<&Event>) -> bool {
        let is_enabled =
            matches!(self.reader().test(row, event, Break), Continue(it) if std::ptr::eq(it, row));
        if is_enabled {
            self.fire_one(row, event);
        }
        is_enabled
    }

    /// Fires the transitions that the event, or no event, enables. Returns whether there were any.
    #[inline(always)]
    fn take(&mut self, event: Option<&Event>) -> bool {
        if self.context.chart.uses.regions {
            cold_path();
            return self.reborrow().take_in_regions(event);
        }
        let (chart, leaf) = (self.context.chart, self.context.agent.leaf);
        debug_assert!(self.view().is_active(leaf) && chart.hierarchy[leaf].is_leaf());
        let Some(row) = self.reader().choose(leaf, event) else { return false };
        self.fire_one(row, event);
        true
    }

    #[inline(never)]
    fn take_in_regions(mut self, event: Option<&Event>) -> bool {
        let table = &self.context.chart.table;
        let choices: SmallVec<[&Row; 16]> = self.reader().choices(event).collect();
        if choices.is_empty() {
            return false;
        }
        let mut chosen = std::mem::take(&mut self.context.call.scratch().chosen);
        self.reader().reconcile(choices.into_iter(), &mut chosen);
        let rows = || chosen.choices().map(|it| (table.first_row(it.transition), it.moves));
        if self.may_fire(rows().map(|(row, _)| row)) {
            let scopes = chosen.scopes().map(|(scope, it)| (scope, table.first_row(it)));
            self.fire::<false>(rows(), scopes, event);
        }
        self.context.call.scratch().chosen = chosen;
        true
    }

    /// Fires a row that has at most one target.
    #[inline(always)]
    fn fire_one(&mut self, row: &Row, event: Option<&Event>) {
        if row.has(Flags::PLAIN) {
            if self.may_fire(once(row)) {
                self.fire::<true>(once((row, true)), once((row.scope, row)), event);
            }
        } else {
            cold_path();
            self.reborrow().fire_one_of_any_kind(row, event);
        }
    }

    #[inline(never)]
    fn fire_one_of_any_kind(mut self, row: &Row, event: Option<&Event>) {
        let scope = self.view().scope(row);
        if self.may_fire(once(row)) {
            self.fire::<false>(
                once((row, scope.is_some())),
                scope.map(|scope| (scope, row)).into_iter(),
                event,
            );
        }
    }
}
