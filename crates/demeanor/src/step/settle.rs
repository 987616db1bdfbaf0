//! The calls that the game makes, and the settling around them (rules 1, 2, 7 and 8).

use super::{Goto, Host, Run, leaves, queues::Request};
use crate::{
    chart::{Event, Ix, ROOT, Route, Targets, Transition},
    error::{Diagnostic, Error, ErrorKind, Result, listing},
    limits,
};

/// How many of the last steps before a limit are watched, to name the states concerned.
pub(super) const WATCHED: usize = 1000;

impl Run<'_> {
    /// Settles, acts and settles.
    #[inline(always)]
    pub fn call<H: Host, T: Default>(
        &mut self,
        host: &mut H,
        act: impl FnOnce(&mut Self, &mut H) -> T,
    ) -> Result<T> {
        self.begin(host);
        self.settle(host);
        let outcome = if self.is_running() { act(self, host) } else { T::default() };
        self.settle(host);
        self.end().map(|()| outcome)
    }

    #[inline(always)]
    pub(super) fn begin(&mut self, host: &mut impl Host) {
        self.work.fired = 0;
        if !std::mem::replace(&mut self.status.is_whole, false) {
            self.forget_the_last_call();
            self.enter_what_is_missing(host);
        }
    }

    #[inline(always)]
    pub(super) fn end(&mut self) -> Result<()> {
        self.status.is_whole = true;
        match self.work.error.take() {
            None => Ok(()),
            Some(error) => Err(self.recover_from(error)),
        }
    }

    #[inline(always)]
    pub(super) fn is_running(&self) -> bool {
        !(self.status.is_finished | self.work.is_halted)
    }

    #[inline(always)]
    pub(super) fn settle(&mut self, host: &mut impl Host) {
        if !self.status.is_settled {
            self.settle_now(host);
        }
    }

    fn settle_now(&mut self, host: &mut impl Host) {
        while self.is_running() {
            self.work.asked_the_game.set(false);
            if self.chart.uses.polling && self.take(None, host) {
                continue;
            } else if let Some(event) = self.work.raised.pop_front() {
                self.deliver_queued(&event, host);
            } else if !self.waiting.buffered.is_empty() && self.retry_buffered(host) {
                continue;
            } else {
                match self.next_sent() {
                    Some(Request::Event(event)) => self.deliver_queued(&event, host),
                    Some(Request::Goto(target, how)) => _ = self.goto(target, how, host),
                    // The game's answers can change at any time, and nothing else can.
                    None => return self.status.is_settled = !self.work.asked_the_game.get(),
                }
            }
        }
        if self.status.is_finished {
            self.clear_queues();
            self.status.is_settled = true;
        }
    }

    /// Returns whether a transition took the event.
    #[inline(always)]
    pub fn deliver(&mut self, event: &Event, host: &mut impl Host) -> bool {
        if self.chart.uses.listeners {
            self.tell_listeners(event, host);
        }
        let was_taken = self.take(Some(event), host);
        if let Some(length) = self.chart.events[event.id].buffer {
            self.buffer(event, length, was_taken);
        }
        was_taken
    }

    #[inline(never)]
    fn deliver_queued(&mut self, event: &Event, host: &mut impl Host) {
        self.deliver(event, host);
    }

    #[inline(never)]
    fn tell_listeners(&mut self, event: &Event, host: &mut impl Host) {
        let rank = self.chart.events[event.id].rank;
        self.for_each_active(|run, state| {
            for candidate in
                run.state(state).listeners.iter().filter(|candidate| candidate.takes(rank))
            {
                let listener = &run.chart.transitions[candidate.transition as usize];
                if run.judge(listener, Some(event), host).is_enabled() {
                    run.fire_one(listener, Some(event), host);
                }
            }
        });
    }

    #[inline(never)]
    fn retry_buffered(&mut self, host: &mut impl Host) -> bool {
        let taken = (0..self.waiting.buffered.len()).find(|&position| {
            let (event, _) = self.waiting.buffered[position];
            self.take(Some(&event), host)
        });
        taken.map(|position| self.waiting.buffered.remove(position)).is_some()
    }

    /// Returns whether the machine moved.
    pub fn goto(&mut self, target: Ix, how: Goto, host: &mut impl Host) -> bool {
        let route =
            Route { targets: Targets::One(target), reenter: how.reenter, ..Route::default() };
        let transition = Transition {
            source: ROOT,
            force: how.force,
            can_hold: true,
            route,
            ..Transition::default()
        };
        let moves = self.judge(&transition, None, host).is_enabled();
        if moves {
            self.fire_one(&transition, None, host);
        }
        moves
    }

    /// Whether another transition may fire at this instant. If not, the call ends with an error.
    #[inline(always)]
    pub(super) fn may_fire(&mut self, source: Ix) -> bool {
        self.work.fired < limits::TRANSITIONS_PER_INSTANT - WATCHED || self.watch(source)
    }

    #[cold]
    fn watch(&mut self, source: Ix) -> bool {
        let limit = limits::TRANSITIONS_PER_INSTANT;
        if self.work.fired == limit - WATCHED {
            self.work.suspects.clear();
        }
        self.work.suspects.push(source);
        if self.work.fired >= limit {
            let help = "look for guards that are true together, or an event that raises itself";
            self.halt_loop(&format!("{limit} transitions at one instant"), help);
        }
        self.is_running()
    }

    pub(super) fn halt_loop(&mut self, what: &str, help: &str) {
        let mut suspects = std::mem::take(&mut self.work.suspects);
        suspects.extend(
            leaves(self.chart, self.slots).take(usize::from(suspects.iter().all(|&s| s == ROOT))),
        );
        suspects.retain(|&state| state != ROOT);
        suspects.sort_unstable();
        suspects.dedup();
        let problem = Diagnostic::new(format!("endless loop in {}: {what}", self.paths(suspects)));
        self.halt(problem.help(help).into_error(ErrorKind::EndlessLoop));
    }

    pub(super) fn active_leaves(&self) -> String {
        self.paths(leaves(self.chart, self.slots).collect())
    }

    fn paths(&self, states: Vec<Ix>) -> String {
        let paths: Vec<String> =
            states.into_iter().map(|state| self.chart.tree.path(state)).collect();
        if paths.is_empty() { "the root".to_owned() } else { listing(&paths) }
    }

    pub(super) fn halt(&mut self, error: Error) {
        if !std::mem::replace(&mut self.work.is_halted, true) {
            self.work.error = Some(error);
        }
    }

    #[cold]
    fn recover_from(&mut self, error: Error) -> Error {
        if std::mem::take(&mut self.work.is_halted) {
            self.clear_queues();
            self.status.is_settled = false;
            self.status.quiet_until = 0;
        }
        error
    }

    /// Drops what a call left behind when a hook panicked.
    #[cold]
    fn forget_the_last_call(&mut self) {
        self.work.raised.clear();
        self.work.sent.clear();
        (self.work.error, self.work.is_halted, self.work.dt) = (None, false, 0);
    }
}
