//! Ends a call that would never come to rest, and names the states concerned.

use super::{Executor, WATCHED};
use crate::{
    chart::{Ix, ROOT, Row},
    error::{Diagnostic, ErrorKind},
    limits,
    step::host::Host,
};

impl<H: Host> Executor<'_, H> {
    /// Whether more transitions may fire at this instant. If not, the call ends with an error.
    #[inline(always)]
    pub(super) fn may_fire<'r>(&mut self, mut rows: impl Iterator<Item = &'r Row>) -> bool {
        (self.context.call.fired as usize) < limits::TRANSITIONS_PER_INSTANT - WATCHED
            || rows.all(
                #[inline(always)]
                |row| self.reborrow().watch_transition(row.source),
            )
    }

    #[cold]
    fn watch_transition(mut self, source: Ix) -> bool {
        let (fired, limit) = (self.context.call.fired as usize, limits::TRANSITIONS_PER_INSTANT);
        self.suspect([source], fired == limit - WATCHED);
        if fired >= limit {
            let help = "look for guards that are true together, or an event that raises itself";
            self.halt(&format!("{limit} transitions at one instant"), help);
        }
        self.is_running()
    }

    /// `count` moments have been visited in this tick, which is many.
    #[cold]
    pub(super) fn watch_timers(mut self, count: usize) {
        let (chart, limit) = (self.context.chart, limits::MOMENTS_PER_TICK);
        let timed: Vec<Ix> =
            self.view().active().filter(|&state| !chart.resolved(state).timed.is_empty()).collect();
        self.suspect(timed, count == limit - WATCHED);
        if count == limit {
            let help = "look for a very short `after` or `every`, or make the tick shorter";
            self.halt("a million timers fell due in one tick", help);
        }
    }

    fn suspect(&mut self, states: impl IntoIterator<Item = Ix>, is_first: bool) {
        let suspects = &mut self.context.call.scratch().suspects;
        if is_first {
            suspects.clear();
        }
        suspects.extend(states);
    }

    fn halt(&mut self, what: &str, help: &str) {
        let mut suspects = std::mem::take(&mut self.context.call.scratch().suspects);
        suspects.retain(|&state| state != ROOT);
        if suspects.is_empty() {
            suspects.extend(self.view().leaves().next());
        }
        suspects.sort_unstable();
        suspects.dedup();
        self.context.halt(|view| {
            let problem = Diagnostic::new(format!(
                "endless loop in {}: {what}",
                view.listing(suspects.iter().copied())
            ));
            problem.help(help).into_error(ErrorKind::EndlessLoop)
        });
        self.context.call.scratch().suspects = suspects;
    }
}
