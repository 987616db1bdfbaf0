//! The calls that the game makes, and the settling around them (rules 1, 2, 7 and 8).

use super::{Cause, Goto, Host, Run, Runs, leaves, queues::Request};
use crate::{
    chart::{Event, Ix, ROOT, Route, Shortcut, Targets, Transition},
    error::{Diagnostic, Error, ErrorKind, Result, listing},
    limits,
    time::Nanos,
    value::Value,
};

/// How many of the last steps before a limit are watched, to name the states concerned.
pub(super) const WATCHED: usize = 1000;

/// What the game can ask of an agent.
#[derive(Clone, Copy)]
pub(crate) enum Call<'a> {
    Settle,
    Tick(Nanos),
    FixedUpdate(Nanos),
    Send(&'a Event),
    Goto(Ix, Goto),
    /// Whether it succeeded.
    FinishTask(Runs, bool),
    Stop,
}

impl Run<'_> {
    /// Returns whether an event was taken, or a `goto` moved.
    #[inline(always)]
    pub fn perform_call(&mut self, call: Call, host: &mut impl Host) -> Result<bool> {
        match call {
            Call::Settle => self.call(host, |_, _| true),
            Call::Tick(dt) => self.tick(dt, host).map(|()| true),
            Call::FixedUpdate(dt) => self.fixed_update(dt, host).map(|()| true),
            Call::FinishTask(runs, succeeded) => Ok(self.finish_task(runs, succeeded)),
            Call::Stop => self.stop(host).map(|()| true),
            Call::Send(event) => self.send(event.id, Some(event), host),
            Call::Goto(target, how) => self.call(host, |run, host| run.goto(target, how, host)),
        }
    }

    /// Returns whether a transition took the event.
    #[inline(always)]
    pub fn send(&mut self, event: u32, data: Option<&Event>, host: &mut impl Host) -> Result<bool> {
        let (chart, status) = (self.chart, self.agent.status);
        let is_at_rest = status.is_settled && status.is_whole;
        if !self.agent.wanted.may_hold(event) && is_at_rest {
            return Ok(false);
        }
        match chart.shortcuts.get(event, status.leaf).filter(|_| is_at_rest) {
            Some(Shortcut::Ignore) => Ok(false),
            Some(Shortcut::Take(direct)) => {
                self.agent.status.is_whole = false;
                self.fire_direct(
                    direct,
                    data.or_else(|| Some(&chart.events.kinds.get(event as usize)?.blank)),
                    host,
                );
                if !self.agent.status.is_settled {
                    self.reborrow().settle_after_shortcut(host)?;
                }
                self.agent.status.is_whole = true;
                Ok(true)
            }
            _ => {
                let mut was_taken = false;
                self.reborrow().send_the_long_way(event, data, host, &mut was_taken)?;
                Ok(was_taken)
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn settle_after_shortcut(mut self, host: &mut impl Host) -> Result<()> {
        self.work.fired = 1;
        self.settle(host);
        self.end()
    }

    #[inline(never)]
    fn send_the_long_way(
        mut self,
        event: u32,
        data: Option<&Event>,
        host: &mut impl Host,
        was_taken: &mut bool,
    ) -> Result<()> {
        let event = data.unwrap_or(&self.chart.events[event].blank);
        self.call(host, |run, host| *was_taken = run.deliver(event, host))
    }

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
        if !std::mem::replace(&mut self.agent.status.is_whole, false) {
            self.forget_the_last_call();
            self.enter_what_is_missing(host);
        }
    }

    #[inline(always)]
    pub fn end(&mut self) -> Result<()> {
        self.agent.status.is_whole = true;
        if self.work.error.is_none() && *self.work.unanswered.get_mut() == 0 {
            return Ok(());
        }
        self.recover()
    }

    #[inline(always)]
    pub(super) fn is_running(&self) -> bool {
        !(self.agent.status.is_finished | self.work.is_halted)
    }

    #[inline(always)]
    pub(super) fn settle(&mut self, host: &mut impl Host) {
        if !self.agent.status.is_settled {
            self.settle_now(host);
        }
    }

    fn settle_now(&mut self, host: &mut impl Host) {
        while self.is_running() {
            self.work.asked_the_game.set(false);
            if self.chart.uses.polling && self.poll(host) {
                continue;
            }
            if !(self.has_events() && self.take_next_event(host)) {
                // The game's answers can change at any time, and nothing else can.
                self.agent.status.is_settled = !self.work.asked_the_game.get();
                break;
            }
        }
        if self.chart.uses.clips && !self.agent.is_stopped() {
            self.animate(host);
        }
        if self.agent.status.is_finished {
            self.clear_queues();
            self.agent.status.is_settled = true;
        }
    }

    /// Returns whether anything was done.
    #[inline(never)]
    fn take_next_event(&mut self, host: &mut impl Host) -> bool {
        if let Some(event) = self.work.raised.pop_front() {
            self.deliver(&event, host);
        } else if !self.retry_buffered(host) {
            match self.next_sent() {
                Some(Request::Event(event)) => self.deliver(&event, host),
                Some(Request::Goto(target, how)) => self.goto(target, how, host),
                None => return false,
            };
        }
        true
    }

    /// Returns whether a transition took the event.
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

    fn retry_buffered(&mut self, host: &mut impl Host) -> bool {
        let taken = (0..self.agent.waiting.buffered.len()).find(|&position| {
            let (event, _) = self.agent.waiting.buffered[position];
            self.take(Some(&event), host)
        });
        taken.map(|position| self.agent.waiting.buffered.remove(position)).is_some()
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
            leaves(self.chart, &self.agent.slots)
                .take(usize::from(suspects.iter().all(|&s| s == ROOT))),
        );
        suspects.retain(|&state| state != ROOT);
        suspects.sort_unstable();
        suspects.dedup();
        let problem =
            Diagnostic::new(format!("endless loop in {}: {what}", self.paths(suspects.clone())));
        self.halt(problem.help(help).into_error(ErrorKind::EndlessLoop));
        self.work.suspects = suspects;
    }

    /// Starts in these states with these values, and delivers an event. Returns the number of
    /// transitions taken, and the states of an endless loop.
    pub fn try_out(
        &mut self,
        targets: &[Ix],
        params: &[(u32, Value)],
        event: Option<Event>,
        host: &mut impl Host,
    ) -> (usize, Vec<Ix>) {
        self.plan_and_enter(self.chart.tree.including(ROOT), targets, Cause::NONE, host);
        self.agent.status.is_whole = true;
        params.iter().for_each(|(param, value)| self.assign(*param, value.bits()));
        let outcome = self.call(host, |run, host| event.map(|event| run.deliver(&event, host)));
        let suspects = match outcome.map_err(|error| error.kind()) {
            Err(ErrorKind::EndlessLoop) => std::mem::take(&mut self.work.suspects),
            Err(_) => leaves(self.chart, &self.agent.slots).collect(),
            Ok(_) => Vec::new(),
        };
        (self.work.fired, suspects)
    }

    pub(super) fn active_leaves(&self) -> String {
        self.paths(leaves(self.chart, &self.agent.slots).collect())
    }

    fn paths(&self, states: Vec<Ix>) -> String {
        let paths: Vec<String> =
            states.into_iter().map(|state| self.chart.tree.path(state)).collect();
        if paths.is_empty() { "the root".to_owned() } else { listing(&paths) }
    }

    pub(super) fn halt(&mut self, error: Error) {
        if !std::mem::replace(&mut self.work.is_halted, true) {
            self.work.error = Some(error);
            self.work.halted_at = self.agent.status.now;
        }
    }

    /// Ends a call that went wrong.
    #[cold]
    fn recover(&mut self) -> Result<()> {
        if std::mem::take(&mut self.work.is_halted) {
            // The rest of a tick has passed since, with nothing delivered in it.
            let now = std::mem::replace(&mut self.agent.status.now, self.work.halted_at);
            self.drop_this_instant();
            if self.work.error.as_ref().is_some_and(|it| it.kind() == ErrorKind::QueueFull) {
                self.drop_the_flood();
            }
            self.agent.waiting.buffered.retain(|&(_, last_moment)| now <= last_moment);
            self.agent.waiting.delayed.iter_mut().for_each(|it| it.due = it.due.max(now));
            let status = &mut self.agent.status;
            (status.now, status.is_settled, status.quiet_until) = (now, false, 0);
        }
        let guard = std::mem::take(self.work.unanswered.get_mut()).checked_sub(1);
        let unanswered = || Some(unanswered(self.chart.guards.get(guard?)));
        self.work.error.take().or_else(unanswered).map_or(Ok(()), Err)
    }

    /// Drops what a call left behind when a hook panicked.
    #[cold]
    pub(super) fn forget_the_last_call(&mut self) {
        self.work.raised.clear();
        self.work.sent.clear();
        (self.work.error, self.work.is_halted, self.work.dt) = (None, false, 0);
        *self.work.unanswered.get_mut() = 0;
    }
}

fn unanswered(guard: &str) -> Error {
    Diagnostic::new(format!("nothing answers the game guard `{guard}()`"))
        .help(format!("`{guard}` has no code and no answer, so give it one of them"))
        .into_error(ErrorKind::UnknownName)
}
