//! The classic transition table, for the events whose outcome the active leaf alone decides.
//!
//! It only saves time: a machine that ignored it would do just the same.

use super::{Candidate, Chart, Entry, Ix, Kind, Planner, Step, Transition};

/// A chart with more states times events than this has no table, so that size stays linear.
const MOST_CELLS: usize = 4096;

#[derive(Default)]
pub(crate) struct Shortcuts {
    states: usize,
    /// A row for each event, with a cell for each state.
    cells: Vec<Shortcut>,
    pub wanted: EventFilter,
}

// A tag of its own is quicker to read than one that is packed into a field.
#[repr(u8)]
pub(crate) enum Shortcut {
    /// It depends on more than the leaf, or there is more to do than to exit and enter.
    None,
    Ignore,
    Take(Direct),
}

pub(crate) struct Direct {
    /// The exits and the entries, unless it merely goes from one leaf to a sibling leaf.
    pub steps: Option<Box<[Box<[Step]>; 2]>>,
    /// The slot of the leaf afterwards.
    pub slot: Ix,
    /// The active leaf afterwards.
    pub leaf: Ix,
    pub source: Ix,
    pub target: Ix,
    /// Whether nothing can follow from it.
    pub is_settled: bool,
}

/// A set of events that may hold too many, but answers in one instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct EventFilter(u64);

impl EventFilter {
    /// The events that can have any effect.
    pub fn wanted_by(chart: &Chart) -> Self {
        let wanted =
            chart.events.kinds.iter().filter(|kind| kind.is_heard || kind.buffer.is_some());
        Self(wanted.fold(0, |bits, kind| bits | 1_u64.wrapping_shl(kind.blank.id)))
    }

    #[inline(always)]
    pub fn may_hold(self, event: u32) -> bool {
        self.0 & 1_u64.wrapping_shl(event) != 0
    }
}

impl Shortcuts {
    pub fn of(chart: &Chart) -> Self {
        let (events, states) = (chart.events.kinds.len(), chart.states.len());
        let wanted = EventFilter::wanted_by(chart);
        if chart.uses.regions || events * states > MOST_CELLS {
            return Self { wanted, ..Self::default() };
        }
        let cells =
            (0..events as u32).flat_map(|event| (0..states as Ix).map(move |leaf| (event, leaf)));
        let cells = cells
            .map(|(event, leaf)| shortcut(chart, event, leaf).unwrap_or(Shortcut::None))
            .collect();
        Self { states, cells, wanted }
    }

    #[inline(always)]
    pub fn get(&self, event: u32, leaf: Ix) -> Option<&Shortcut> {
        self.cells.get(event as usize * self.states + usize::from(leaf))
    }
}

fn shortcut(chart: &Chart, event: u32, leaf: Ix) -> Option<Shortcut> {
    let kind = &chart.events[event];
    let lineage = || chart.tree.lineage(leaf).map(|state| &chart.states[usize::from(state)]);
    let takes = |candidate: &&Candidate| candidate.takes(kind.rank);
    let has_listener =
        lineage().flat_map(|state| &state.listeners).any(|listener| takes(&listener));
    if !chart.tree[leaf].is_leaf()
        || chart.tree[leaf].kind == Kind::Final
        || kind.buffer.is_some()
        || has_listener
    {
        return None;
    }
    let candidates = lineage().flat_map(|state| &state.on_event.list).filter(takes);
    let candidates = candidates.map(|candidate| &chart.transitions[candidate.transition as usize]);
    match candidates.min_by_key(|transition| !transition.force) {
        None => Some(Shortcut::Ignore),
        Some(first) => direct(chart, first, leaf).map(Shortcut::Take),
    }
}

fn direct(chart: &Chart, transition: &Transition, leaf: Ix) -> Option<Direct> {
    let Chart { tree, states, .. } = chart;
    let target = *transition
        .route
        .targets
        .first()
        .filter(|_| transition.is_plain && transition.actions.is_empty())?;
    let is_active = |state| state == leaf || tree.contains(state, leaf);
    let scope =
        transition.route.scope.or_else(|| transition.least_change(tree, target, is_active))?;
    let simple = |step: Step| (!step.has_work).then_some(step);

    let exited = tree.lineage(leaf).take_while(|&state| tree[state].slot >= scope.start);
    let exits = exited.map(|state| {
        let state = &states[usize::from(state)];
        simple(state.exiting).filter(|_| state.lock.is_none() && state.memory.is_none())
    });
    let mut plan = Vec::new();
    Planner { tree, states, memory: None, limit: usize::MAX, entries: &mut plan }
        .plan(scope, &[target])?;
    let entries = plan
        .into_iter()
        .map(|entry| if let Entry::State(step) = entry { simple(step) } else { None });
    let entries: Box<[Step]> = entries.collect::<Option<_>>()?;
    let exits: Box<[Step]> = exits.collect::<Option<_>>()?;
    let Step { state, slot, .. } = *entries.last()?;
    Some(Direct {
        steps: (exits.len() + entries.len() > 2).then(|| Box::new([exits, entries])),
        slot,
        leaf: state,

        source: transition.source,
        target,
        is_settled: !chart.uses.polling,
    })
}
