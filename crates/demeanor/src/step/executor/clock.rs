//! Ticks, and the moments inside them at which things open and close (rule 3).

use std::hint::cold_path;

use super::{Executor, WATCHED};
use crate::{
    chart::{Chart, ROOT, Step, UNSET},
    error::{Diagnostic, Error, ErrorKind, Result},
    limits,
    step::{
        agent::Agent,
        animation::marks,
        behaviour::{TreeRun, TreeView},
        cx::{Cause, Cx},
        host::Host,
        rates,
        timers::{PAST_FIRST_FRAME, UPDATED},
    },
    time::{self, NEVER, Nanos, Seconds},
};

/// The length of a tick that starts at `now`.
#[inline(always)]
pub(crate) fn tick_length(chart: &Chart, now: Nanos, dt: impl Seconds) -> Result<Nanos> {
    #[cold]
    fn invalid() -> Error {
        let message = "a tick is negative, not a number, or takes the clock past 292 years";
        Diagnostic::new(message).into_error(ErrorKind::InvalidValue)
    }
    let mut dt = dt.nanoseconds().ok_or_else(invalid)?;
    if let Some(frame) = chart.frame {
        cold_path();
        dt = time::snap_tick(dt, frame);
    }
    if (dt as u64) < (NEVER - now) as u64 { Ok(dt) } else { Err(invalid()) }
}

impl Agent {
    /// Moves the clock if that is all that a tick would do beside `update` hooks. Returns whether it did.
    #[inline(always)]
    pub fn sleep_through(&mut self, chart: &Chart, dt: Nanos) -> bool {
        let (uses, end) = (&chart.uses, self.now + dt);
        let is_at_rest = self.is_whole && self.rest.is_settled() && end < self.rest.until();
        let can_sleep = is_at_rest && !(uses.clock | uses.trees | uses.next_frame);
        if can_sleep {
            self.now = end;
        }
        can_sleep
    }
}

impl<H: Host> Executor<'_, H> {
    #[inline(always)]
    pub(super) fn tick(&mut self, dt: Nanos) -> Result<()> {
        let end = self.context.agent.now + dt;
        self.begin();
        self.context.call.dt = dt;
        self.settle();
        if self.context.agent.rest.until() <= end {
            cold_path();
            self.reborrow().visit_moments(end);
        }
        self.move_clock(end);
        self.end_tick()
    }

    /// The rest of a tick, for a crowd that has moved the agent's clock and applied its rates.
    pub(super) fn finish_tick(&mut self, dt: Nanos) -> Result<()> {
        self.begin();
        self.context.call.dt = dt;
        self.end_tick()
    }

    #[inline(always)]
    fn end_tick(&mut self) -> Result<()> {
        let uses = &self.context.chart.uses;
        if self.is_running() {
            if uses.trees {
                cold_path();
                self.reborrow().update_with_trees()
            } else {
                self.update(H::update)
            }
            if uses.next_frame {
                cold_path();
                self.reborrow().advance_frame_marks(UNSET, UPDATED);
            }
            self.settle();
            if uses.next_frame {
                cold_path();
                self.reborrow().advance_frame_marks(UPDATED, PAST_FIRST_FRAME);
            }
        }
        self.context.call.dt = 0;
        self.end()
    }

    pub(super) fn fixed_update(&mut self, dt: Nanos) -> Result<()> {
        let outcome = self.settled(|it| {
            it.context.call.dt = dt;
            it.update(H::fixed_update);
        });
        self.context.call.dt = 0;
        outcome
    }

    /// Whether ticks can pass an agent by until the end of its rest, which this works out, or
    /// until one of its guards changes.
    #[inline(always)]
    pub fn can_sleep(&mut self, was_ticked: bool) -> bool {
        if self.context.agent.is_finished {
            self.context.agent.rest.set_next_moment(NEVER);
            return true;
        }
        if self.context.agent.rest.until() <= self.context.agent.now {
            self.find_next_moment();
        }
        let (view, uses) = (self.view(), &self.context.chart.uses);
        view.agent.rest.is_settled_but_for_the_game()
            && view.agent.waiting.buffered.is_empty()
            && !(uses.clock && view.steps().any(|step| step.has(Step::READS_THE_CLOCK)))
            && !(uses.next_frame && view.active().any(|state| view.is_in_first_frame(state)))
            && !(uses.trees && TreeView::all(view).any(|tree| tree.is_eager(was_ticked)))
    }

    #[inline(always)]
    fn update(&mut self, hook: impl Fn(&mut H, &mut Cx)) {
        // The root, in the first slot, has no hooks.
        self.for_each_active(
            1,
            #[inline(always)]
            |it, state| hook(it.host, &mut it.context.cx(state, &Cause::NONE)),
        );
    }

    #[inline(never)]
    fn update_with_trees(mut self) {
        self.for_each_active(0, |it, state| {
            if state != ROOT {
                it.host.update(&mut it.context.cx(state, &Cause::NONE));
            }
            if let Some(mut tree) = TreeRun::of(state, it.context.reborrow(), it.host) {
                tree.tick();
            }
        });
    }

    #[inline(never)]
    fn advance_frame_marks(mut self, from: i64, to: i64) {
        self.for_each_active(0, |it, state| {
            let agent = &mut *it.context.agent;
            if let Some(mark) =
                it.context.chart.resolved(state).frame_mark.filter(|&mark| agent[mark] == from)
            {
                agent[mark] = to;
                if to == PAST_FIRST_FRAME {
                    agent.rest.disturb();
                }
            }
        });
    }

    /// Settles at each moment up to `end`, so that the length of a tick makes no difference.
    #[inline(never)]
    fn visit_moments(mut self, end: Nanos) {
        for count in 0.. {
            if !self.is_running() {
                return self.context.agent.rest.set_next_moment(NEVER);
            }
            let moment = self.find_next_moment();
            if moment > end {
                return;
            }
            if count >= limits::MOMENTS_PER_TICK - WATCHED {
                self.reborrow().watch_timers(count);
            }
            let before = self.context.agent.now;
            self.move_clock(moment);
            if self.context.chart.uses.marks {
                marks::pass(self.context.reborrow(), before);
            }
            self.context.agent.waiting.retain_buffered(|_, last_moment| moment <= last_moment);
            self.reborrow().settle_now();
        }
    }

    #[inline(always)]
    fn find_next_moment(&mut self) -> Nanos {
        let view = self.view();
        let moment = view
            .next_moment(|state| TreeView::of(state, view).map_or(NEVER, TreeView::next_moment));
        self.context.agent.rest.set_next_moment(moment);
        moment
    }

    #[inline(always)]
    fn move_clock(&mut self, moment: Nanos) {
        if moment > self.context.agent.now {
            if self.context.chart.uses.clock {
                cold_path();
                let stretch = moment - self.context.agent.now;
                rates::pass_time(self.context.reborrow(), self.host, stretch);
            }
            (self.context.agent.now, self.context.call.fired) = (moment, 0);
        }
    }
}
