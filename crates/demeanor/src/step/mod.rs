//! The rules of what a machine does, written once for all who run a chart.

mod actions;
mod agent;
mod animate;
mod animation_record;
mod carry;
mod choose;
mod clock;
mod cx;
mod fire;
mod host;
mod lifecycle;
mod mixer;
mod pick;
mod playing;
mod progress;
mod queues;
mod record;
mod regions;
mod restore;
mod settle;
mod task;
mod tree;
mod tree_progress;
mod why;

pub(crate) use agent::Agent;
pub(crate) use carry::{Placement, pair_timers};
pub(crate) use clock::tick_length;
pub(crate) use cx::Ask;
pub use cx::{Cx, Goto};
pub(crate) use host::{Absent, Lookout};
pub use host::{Host, TaskStatus};
pub(crate) use pick::Batch;
pub use playing::Playing;
pub(crate) use playing::{animator_values, clips};
pub use progress::{NodeStatus, Progress};
pub(crate) use queues::{Waiting, Work};
pub(crate) use settle::Call;
pub(crate) use task::Runs;
pub use task::{TaskRef, TaskRun};

use std::{cell::Cell, sync::atomic::Ordering};

use crate::{
    chart::{Chart, Duration, Event, Ix, Kind, Lookup, NONE, ROOT, State, StateId, Tree},
    expr::{Expr, Input},
    time::Nanos,
    value::Bits,
};

/// One call on an agent.
pub(crate) struct Run<'a> {
    pub chart: &'a Chart,
    pub agent: &'a mut Agent,
    pub work: &'a mut Work,
}

/// Why hooks and actions are running.
#[derive(Clone, Copy)]
pub(crate) struct Cause<'a> {
    /// The transition's source, or `NONE` outside a transition.
    pub source: Ix,
    pub targets: &'a [Ix],
    pub event: Option<&'a Event>,
    pub fade: Option<&'a Duration>,
    /// Whether the transition exits anything.
    pub moves: bool,
    /// The run of the task that the hook is about.
    pub run: Option<TaskRun>,
}

impl Cause<'_> {
    pub const NONE: Self =
        Self { source: NONE, targets: &[], event: None, fade: None, moves: false, run: None };
}

#[inline]
pub(crate) fn is_active(tree: &Tree, slots: &[Ix], state: Ix) -> bool {
    slots[usize::from(tree[state].slot)] == state
}

/// Whether a state has reached a final child, or each of its regions has.
#[inline]
fn is_complete(tree: &Tree, slots: &[Ix], state: Ix) -> bool {
    if tree[state].kind == Kind::Parallel {
        // Regions are entered in order, so the last is the likeliest to be unfinished.
        let last = tree.lineage(tree[state].end - 1).find(|&inner| tree[inner].parent == state);
        let mut regions =
            last.filter(|&last| !tree[last].is_history()).into_iter().chain(tree.children(state));
        return !tree[state].is_leaf() && regions.all(|region| is_complete(tree, slots, region));
    }
    let child = slots[tree[state].inner_slots()].first();
    child.is_some_and(|&child| child != NONE && tree[child].kind == Kind::Final)
}

/// A name that several states share is true if any of them is active.
#[inline]
pub(crate) fn is_in(chart: &Chart, slots: &[Ix], state: impl Lookup<StateId>) -> bool {
    match state.known_index(chart) {
        Ok(Some(state)) => is_active(&chart.tree, slots, state as Ix),
        Ok(None) => active(chart, slots)
            .skip(1)
            .any(|active| chart.tree.path_ends_with(active, state.text())),
        Err(_) => false,
    }
}

/// The active states in file order, from the root.
#[inline]
pub(crate) fn active<'a>(
    chart: &Chart,
    slots: &'a [Ix],
) -> impl DoubleEndedIterator<Item = Ix> + use<'a> {
    slots[..chart.layout.slots].iter().copied().filter(|&state| state != NONE)
}

pub(crate) fn leaves<'a>(chart: &'a Chart, slots: &'a [Ix]) -> impl Iterator<Item = Ix> {
    active(chart, slots).filter(|&state| state != ROOT && chart.tree[state].is_leaf())
}

impl<'a> Run<'a> {
    #[inline(always)]
    fn state(&self, state: Ix) -> &'a State {
        &self.chart.states[usize::from(state)]
    }

    #[inline]
    fn is_active(&self, state: Ix) -> bool {
        is_active(&self.chart.tree, &self.agent.slots, state)
    }

    #[inline]
    fn entered(&self, state: Ix) -> Nanos {
        self.agent.cells[usize::from(self.chart.tree[state].slot)]
    }

    /// `None` if it asks a game guard that nothing answers, which the call then reports.
    #[inline]
    pub fn try_evaluate(
        &self,
        expr: &Expr,
        event: Option<&Event>,
        host: &impl Host,
    ) -> Option<Bits> {
        let is_known = Cell::new(true);
        let bits = expr.evaluate(&self.agent.params, &|input| match input {
            Input::Field(field) => event.map_or(0, |event| self.chart.events.read(event, field)),
            Input::Active(state) => self.is_active(state).into(),
            Input::Guard(guard) => {
                self.work.asked_the_game.set(!self.work.watches_guards);
                let answer = self.agent.answer(self.chart.named(guard), host);
                if answer.is_none() {
                    is_known.set(false);
                    self.work.unanswered.store(guard + 1, Ordering::Relaxed);
                }
                (answer == Some(true)).into()
            }
        });
        is_known.get().then_some(bits)
    }

    /// A condition that cannot be answered does not hold, whatever `not` stands in it.
    #[inline]
    fn evaluate(&self, expr: &Expr, event: Option<&Event>, host: &impl Host) -> Bits {
        self.try_evaluate(expr, event, host).unwrap_or(0)
    }

    /// Calls `visit` for each active state in file order, from the root.
    #[inline]
    fn for_each_active(&mut self, mut visit: impl FnMut(&mut Self, Ix)) {
        for slot in 0..self.chart.layout.slots {
            if self.agent.slots[slot] != NONE {
                visit(self, self.agent.slots[slot]);
            }
        }
    }

    #[inline(always)]
    fn cx<'b>(&'b mut self, state: Ix, cause: Cause<'b>) -> Cx<'b> {
        Cx::new(self.reborrow(), state, cause)
    }

    /// A copy for a call that is not inlined, so that the original can stay in registers.
    #[inline(always)]
    fn reborrow(&mut self) -> Run<'_> {
        self.agent.run(self.chart, self.work)
    }
}
