//! Time: ticks, and the moments inside them at which things open and close (rule 3).

use super::{Agent, Cause, Cx, Host, Run, active, settle::WATCHED};
use crate::{
    chart::{Duration, Event, Ix, Length, Lock, ROOT, Timing, UNSET},
    error::{Diagnostic, ErrorKind, Result},
    limits, random,
    time::{self, NEVER, Nanos, SECOND, Seconds},
    value::Value,
};

/// What a state's frame mark holds once it has updated, and once that tick has ended.
const UPDATED: Nanos = 0;
pub(super) const PAST_FIRST_FRAME: Nanos = 1;

/// The length of a tick that starts at `now`.
#[inline]
pub(crate) fn tick_length(now: Nanos, dt: impl Seconds) -> Result<Nanos> {
    dt.duration().map(time::nanos).filter(|&dt| now.saturating_add(dt) < NEVER).ok_or_else(|| {
        let message = "a tick is negative, not a number, or takes the clock past 292 years";
        Diagnostic::new(message).into_error(ErrorKind::InvalidValue)
    })
}

impl Run<'_> {
    #[inline]
    pub fn tick<H: Host>(&mut self, dt: Nanos, host: &mut H) -> Result<()> {
        let end = self.agent.status.now + dt;
        self.begin(host);
        self.work.dt = dt;
        self.settle(host);
        if self.agent.status.quiet_until <= end {
            self.visit_moments(end, host);
        }
        self.move_clock(end);
        if self.is_running() {
            if self.chart.uses.trees {
                self.update_with_trees(host);
            } else {
                self.update(host, H::update);
            }
            self.advance_frame_marks(UNSET, UPDATED);
            self.settle(host);
            self.advance_frame_marks(UPDATED, PAST_FIRST_FRAME);
        }
        self.work.dt = 0;
        self.end()
    }

    pub fn fixed_update<H: Host>(&mut self, dt: Nanos, host: &mut H) -> Result<()> {
        let outcome = self.call(host, |run, host| {
            run.work.dt = dt;
            run.update(host, H::fixed_update);
        });
        self.work.dt = 0;
        outcome
    }

    #[inline]
    pub(super) fn update<H: Host>(&mut self, host: &mut H, hook: impl Fn(&mut H, &mut Cx)) {
        self.for_each_active(|run, state| {
            if state != ROOT {
                hook(host, &mut run.cx(state, Cause::NONE));
            }
        });
    }

    fn update_with_trees(&mut self, host: &mut impl Host) {
        self.for_each_active(|run, state| {
            if state != ROOT {
                host.update(&mut run.cx(state, Cause::NONE));
            }
            if let Some(owner) = run.owner(state) {
                run.tick_tree(owner, host);
            }
        });
    }

    #[inline]
    fn advance_frame_marks(&mut self, from: Nanos, to: Nanos) {
        if !self.chart.uses.next_frame {
            return;
        }
        self.for_each_active(|run, state| {
            if let Some(mark) =
                run.state(state).frame_mark.filter(|&mark| run.agent.cells[mark as usize] == from)
            {
                run.agent.cells[mark as usize] = to;
                run.agent.status.is_settled &= to != PAST_FIRST_FRAME;
            }
        });
    }

    #[inline]
    fn visit_moments(&mut self, end: Nanos, host: &mut impl Host) {
        let limit = limits::MOMENTS_PER_TICK;
        for count in 0.. {
            let moment = if self.is_running() { self.next_moment() } else { NEVER };
            self.agent.status.quiet_until = moment;
            if moment > end {
                return;
            }
            if count >= limit - WATCHED {
                self.watch_timers(count);
            }
            self.move_clock(moment);
            if !self.agent.waiting.buffered.is_empty() {
                self.agent.waiting.buffered.retain(|&(_, last_moment)| moment <= last_moment);
            }
            self.agent.status.is_settled = false;
            self.settle(host);
        }
    }

    #[cold]
    fn watch_timers(&mut self, count: usize) {
        let limit = limits::MOMENTS_PER_TICK;
        if count == limit - WATCHED {
            self.work.suspects.clear();
        }
        let timed = active(self.chart, &self.agent.slots)
            .filter(|&state| !self.chart.states[usize::from(state)].timed.is_empty());
        self.work.suspects.extend(timed);
        if count == limit {
            let help = "look for a very short `after` or `every`, or make the tick shorter";
            self.halt_loop("a million timers fell due in one tick", help);
        }
    }

    #[inline]
    fn move_clock(&mut self, moment: Nanos) {
        if moment > self.agent.status.now {
            (self.agent.status.now, self.work.fired) = (moment, 0);
        }
    }

    /// Whether ticks can pass an agent by until its `quiet_until`, which this works out, or until
    /// one of its guards changes.
    #[inline]
    pub fn can_sleep(&mut self, was_ticked: bool) -> bool {
        if self.agent.status.is_finished {
            self.agent.status.quiet_until = NEVER;
            return true;
        }
        if self.agent.status.quiet_until <= self.agent.status.now {
            self.agent.status.quiet_until = self.next_moment();
        }
        let is_early = |mark| self.agent.cells[mark as usize] != PAST_FIRST_FRAME;
        let awaits_frame = || {
            active(self.chart, &self.agent.slots)
                .any(|state| self.state(state).frame_mark.is_some_and(is_early))
        };
        self.agent.status.is_settled
            && self.agent.waiting.buffered.is_empty()
            && !(self.chart.uses.next_frame && awaits_frame())
            && !(self.chart.uses.trees && self.has_eager_tree(was_ticked))
    }

    /// The first moment after now at which anything opens, closes or falls due.
    #[inline(always)]
    fn next_moment(&self) -> Nanos {
        let Agent { status, cells, .. } = &*self.agent;
        let leaf = self.chart.shortcuts.leaves.get(usize::from(status.leaf));
        let Some(moments) =
            leaf.and_then(|leaf| leaf.moments.as_deref()).filter(|_| self.agent.waiting.len() == 0)
        else {
            return self.search_next_moment();
        };
        let mut next = NEVER;
        for &(slot, after) in moments {
            let moment = cells[usize::from(slot)].saturating_add(after);
            if moment > status.now && moment < next {
                next = moment;
            }
        }
        next
    }

    fn search_next_moment(&self) -> Nanos {
        let now = self.agent.status.now;
        let mut next = self.agent.waiting.delayed.front().map_or(NEVER, |delayed| delayed.due);
        let mut consider =
            |moment: Nanos| next = next.min(if moment > now { moment } else { NEVER });
        for (_, last_moment) in &self.agent.waiting.buffered {
            consider(last_moment.saturating_add(1));
        }
        for state in active(self.chart, &self.agent.slots) {
            let table = self.state(state);
            let entered = self.entered(state);
            if let Some(after) = table.moments.iter().find(|&&after| after > now - entered) {
                consider(entered.saturating_add(*after));
            }
            if table.has_moving_moments {
                consider(self.next_moving_moment(state));
            }
        }
        next
    }

    fn next_moving_moment(&self, state: Ix) -> Nanos {
        let lock = if let Some(Lock::For(length)) = self.state(state).lock {
            self.after_entry(state, length)
        } else {
            NEVER
        };
        let ahead = |moment: Nanos| if moment > self.agent.status.now { moment } else { NEVER };
        self.chart.timed(state).fold(
            ahead(lock).min(self.next_tree_moment(state)),
            |next, (_, timing)| {
                next.min(ahead(self.opens(state, timing)))
                    .min(ahead(self.closes(state, timing)))
                    .min(ahead(self.cooled(timing)))
            },
        )
    }

    #[inline]
    pub(super) fn is_open(&self, source: Ix, timing: &Timing) -> bool {
        (self.opens(source, timing)..self.closes(source, timing)).contains(&self.agent.status.now)
            && !self.awaits_next_frame(source, timing)
    }

    #[inline]
    pub(super) fn awaits_next_frame(&self, source: Ix, timing: &Timing) -> bool {
        let is_early = |mark| self.agent.cells[mark as usize] != PAST_FIRST_FRAME;
        timing.next_frame && self.state(source).frame_mark.is_some_and(is_early)
    }

    #[inline]
    pub(super) fn opens(&self, source: Ix, timing: &Timing) -> Nanos {
        match timing.fired.map_or(UNSET, |cell| self.agent.cells[cell as usize]) {
            UNSET => timing
                .after
                .or(timing.every)
                .map_or(UNSET, |length| self.after_entry(source, length)),
            fired => timing.every.map_or(NEVER, |period| fired.saturating_add(self.length(period))),
        }
    }

    #[inline]
    pub(super) fn closes(&self, source: Ix, timing: &Timing) -> Nanos {
        timing.before.map_or(NEVER, |length| self.after_entry(source, length))
    }

    /// When a transition's cooldown is over.
    #[inline]
    pub(super) fn cooled(&self, timing: &Timing) -> Nanos {
        timing.cooldown.as_ref().map_or(UNSET, |&(_, cell)| self.agent.cells[cell as usize])
    }

    #[inline]
    pub(super) fn mark_as_fired(&mut self, timing: &Timing) {
        if let Some(cell) = timing.fired {
            self.agent.cells[cell as usize] = self.agent.status.now;
        }
    }

    /// Evaluates the cooldown and the next period of a transition whose actions have just run.
    pub(super) fn start_waits(&mut self, source: Ix, timing: &Timing, host: &impl Host) {
        if let Some((length, cell)) = &timing.cooldown {
            let length = self.measure(length, None, host);
            self.agent.cells[*cell as usize] = self.agent.status.now.saturating_add(length);
        }
        if let Some(Length::Drawn(cell)) = timing.every.filter(|_| self.is_active(source)) {
            self.agent.cells[cell as usize] = UNSET;
            self.draw_durations(source, host);
        }
    }

    #[inline]
    pub(super) fn after_entry(&self, state: Ix, length: Length) -> Nanos {
        self.entered(state).saturating_add(self.length(length))
    }

    #[inline]
    pub(super) fn length(&self, length: Length) -> Nanos {
        match length {
            Length::Fixed(length) => length,
            Length::Drawn(cell) => self.agent.cells[cell as usize],
        }
    }

    /// Evaluates those of a state's durations that have no value yet.
    pub(super) fn draw_durations(&mut self, state: Ix, host: &impl Host) {
        for drawn in &self.state(state).drawn {
            if self.agent.cells[drawn.cell as usize] == UNSET {
                self.agent.cells[drawn.cell as usize] = self.measure(&drawn.duration, None, host);
            }
        }
    }

    pub(super) fn measure(
        &mut self,
        duration: &Duration,
        event: Option<&Event>,
        host: &impl Host,
    ) -> Nanos {
        match duration {
            Duration::Between(ends) => {
                let (low, high) =
                    (self.measure(&ends[0], event, host), self.measure(&ends[1], event, host));
                random::between(low, high, self.draw())
            }
            _ => self.longest(duration, event, host),
        }
    }

    /// The most that a duration could come to now. It draws no random number.
    pub(super) fn longest(
        &self,
        duration: &Duration,
        event: Option<&Event>,
        host: &impl Host,
    ) -> Nanos {
        match duration {
            Duration::Fixed(length) => *length,
            Duration::Seconds(expr, ty) => {
                match Value::from_bits(self.evaluate(expr, event, host), *ty) {
                    Value::Float(seconds) => time::from_f32(seconds),
                    whole => Nanos::from(whole.as_int().unwrap_or(0).max(0)) * SECOND,
                }
            }
            Duration::Share(share, state) => self.measure_share(*share, *state, host).unwrap_or(0),
            Duration::Between(ends) => {
                self.longest(&ends[0], event, host).max(self.longest(&ends[1], event, host))
            }
        }
    }

    /// The random numbers that were used so far.
    pub(super) fn draws(&self) -> u64 {
        self.chart.layout.draws.map_or(0, |cell| self.agent.cells[cell as usize].max(0) as u64)
    }

    pub(super) fn draw(&mut self) -> u64 {
        let count = self.draws();
        if let Some(cell) = self.chart.layout.draws {
            self.agent.cells[cell as usize] = count.saturating_add(1) as Nanos;
        }
        random::number(self.agent.status.seed, count)
    }
}
