//! What states and transitions do, with every name resolved.

use std::{ops::Range, sync::Arc};

use super::{BehaviourTree, Entry, Identity, Ix, Look, Pick, Scope, Step, Tree};
use crate::{
    expr::{Bounds, Expr},
    time::Nanos,
    value::Type,
};

/// The position of one of an agent's 64-bit cells, which hold its times and marks.
pub(crate) type Cell = u32;

/// What a cell holds before it is written, and again once its state has been exited.
pub(crate) const UNSET: Nanos = Nanos::MIN;

/// How much storage one agent needs.
#[derive(Clone, Copy, Default)]
pub(crate) struct Layout {
    /// The slots that hold the active states. As many cells hold the times they were entered.
    pub slots: usize,
    /// The slots, and after them the copies that history keeps.
    pub slots_and_history: usize,
    /// The cells after those of the slots that say when a cooldown is over.
    pub cooldowns: usize,
    pub cells: usize,
    /// Counts the random numbers that were used, in a chart that uses any.
    pub draws: Option<Cell>,
    /// Counts the runs of tasks, in a chart that has any.
    pub runs: Option<Cell>,
}

/// The features that occur in a chart, so that it does not pay for the others.
#[derive(Clone, Copy, Default)]
pub(crate) struct Uses {
    pub regions: bool,
    pub history: bool,
    pub locks: bool,
    pub listeners: bool,
    pub next_frame: bool,
    pub finals: bool,
    pub trees: bool,
    pub clips: bool,
    /// Eventless transitions, buffers or blends, by which one change can bring on another.
    pub polling: bool,
}

#[derive(Default)]
pub(crate) struct State {
    /// Its position among its parent's children.
    pub position: Ix,
    pub entering: Step,
    pub exiting: Step,
    /// The transitions that compete, each list in priority order.
    pub eventless: Candidates,
    pub on_event: Candidates,
    pub listeners: Vec<Candidate>,
    /// All of its transitions.
    pub transitions: Range<u32>,
    pub enter: Vec<Action>,
    pub exit: Vec<Action>,
    pub initial: Initial,
    pub lock: Option<Lock>,
    pub tree: Option<Box<BehaviourTree>>,
    pub look: Option<Box<Look>>,
    /// The event that it raises on completing.
    pub done: Option<u32>,
    /// Where its inner slots are copied on exit, if it has a history node.
    pub memory: Option<usize>,
    /// The cells that live as long as it is active.
    pub cells: Range<Cell>,
    /// The durations that are evaluated on entry.
    pub drawn: Vec<Drawn>,
    /// Its `next-frame` transitions are open once this cell says so.
    pub frame_mark: Option<Cell>,
    /// The transitions that open or close as time passes.
    pub timed: Vec<u32>,
    /// The fixed times after its entry at which something opens or closes, in order.
    pub moments: Vec<Nanos>,
    /// Whether there are other such times, which have to be worked out from the cells.
    pub has_moving_moments: bool,
}

#[derive(Default)]
pub(crate) struct Candidates {
    pub list: Vec<Candidate>,
    /// The nearest ancestor whose list is not empty, or `NONE`.
    pub outer: Ix,
    /// Whether this list or an ancestor's has a forced transition.
    pub has_forced: bool,
}

/// A transition, with the ranks of the events that it takes and what rules it out quickest.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub first: u32,
    pub count: u32,
    pub transition: u32,
    pub bounds: Bounds,
    /// It is closed for at least this long after its source's entry.
    pub opens: Nanos,
    /// Whether these tests are its whole guard and timing.
    pub is_fully_tested: bool,
    /// Whether, beyond that, it can neither hold nor meet a lock.
    pub is_decisive: bool,
}

impl Candidate {
    #[inline]
    pub fn takes(&self, rank: u32) -> bool {
        rank.wrapping_sub(self.first) < self.count
    }
}

#[derive(Default)]
pub(crate) struct Initial {
    /// In file order. With none, the first child is entered.
    pub targets: Vec<Ix>,
    pub actions: Vec<Action>,
}

pub(crate) enum Lock {
    For(Length),
    While(Expr),
}

#[derive(Default)]
pub(crate) struct Transition {
    pub source: Ix,
    pub first_event: Option<u32>,
    pub force: bool,
    /// Whether it holds, rather than fires, when its targets are already active.
    pub can_hold: bool,
    pub guard: Option<Expr>,
    /// Shared with the options of a pick, as the fade is.
    pub timing: Option<Arc<Timing>>,
    pub fade: Option<Arc<Duration>>,
    pub pick: Option<Box<Pick>>,
    /// The transition whose pick has this one as an option.
    pub option_of: Option<u32>,
    pub uses_a_draw: bool,
    pub route: Route,
    pub actions: Vec<Action>,
}

impl Transition {
    /// The least that has to change for `target` to be active (rule 5).
    #[inline]
    pub fn least_change(
        &self,
        tree: &Tree,
        target: Ix,
        is_active: impl Fn(Ix) -> bool,
    ) -> Option<Scope> {
        let innermost = tree.lineage(target).find(|&state| is_active(state))?;
        let reenter = self.route.reenter;
        if innermost == target {
            (reenter || tree.contains(target, self.source)).then(|| tree.including(target))
        } else {
            let counts_as_active = tree[target].is_history() && tree[target].parent == innermost;
            (reenter || !counts_as_active).then(|| tree.inside(innermost))
        }
    }
}

/// Where a transition leads.
#[derive(Default)]
pub(crate) struct Route {
    pub targets: Targets,
    pub reenter: bool,
    /// What it exits, where that does not depend on what is active.
    pub scope: Option<Scope>,
    /// What it enters, where that is fixed too. Otherwise empty.
    pub entries: Vec<Entry>,
}

/// In file order. A single target is stored in place, so that `goto` allocates nothing.
pub(crate) enum Targets {
    One(Ix),
    Many(Vec<Ix>),
}

impl Default for Targets {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl std::ops::Deref for Targets {
    type Target = [Ix];

    #[inline]
    fn deref(&self) -> &[Ix] {
        match self {
            Self::One(target) => std::slice::from_ref(target),
            Self::Many(targets) => targets,
        }
    }
}

#[derive(Default)]
pub(crate) struct Timing {
    pub after: Option<Length>,
    pub before: Option<Length>,
    pub every: Option<Length>,
    /// When it last fired since its source was entered, if it could fire again.
    pub fired: Option<Cell>,
    /// The length, and the cell that says when it is over.
    pub cooldown: Option<(Duration, Cell)>,
    pub next_frame: bool,
    pub identity: Identity,
}

#[derive(Clone, Copy)]
pub(crate) enum Length {
    Fixed(Nanos),
    /// Evaluated on entry and kept in this cell. A period is evaluated again each time it starts.
    Drawn(Cell),
}

pub(crate) struct Drawn {
    pub cell: Cell,
    pub duration: Duration,
    /// What it is recognised by in a changed chart.
    pub label: String,
}

pub(crate) enum Duration {
    Fixed(Nanos),
    Seconds(Expr, Type),
    Between(Box<[Duration; 2]>),
    /// Of this state's motion.
    Share(f64, Ix),
}

pub(crate) enum Action {
    Game(u32),
    Assign { param: u32, value: Expr },
    Raise(u32),
    Send(Box<Send>),
    Cancel(u32),
    If(Box<Branch>),
}

pub(crate) struct Send {
    pub event: u32,
    /// The positions of the fields to set, and their values.
    pub data: Vec<(usize, Type, Expr)>,
    pub after: Option<Duration>,
    pub id: Option<u32>,
}

pub(crate) struct Branch {
    pub guard: Expr,
    pub then: Vec<Action>,
    pub otherwise: Vec<Action>,
}
