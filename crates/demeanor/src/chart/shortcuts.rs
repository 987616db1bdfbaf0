//! The classic transition table: what the active leaf alone decides, in a chart without regions.
//!
//! It only saves time. A machine that ignored it would do just the same.

use super::{Candidate, Chart, Entry, Ix, Kind, Planner, State, Step, Transition};
use crate::{expr::Bounds, time::Nanos};

/// A chart that needs more cells than this has no table, so that its size stays linear.
const MOST_CELLS: usize = 4096;

#[derive(Default)]
pub(crate) struct Shortcuts {
    /// A row for each event, with a cell for each state.
    cells: Vec<Shortcut>,
    /// For each state, or for none.
    pub leaves: Vec<Leaf>,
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

/// What a leaf and its ancestors do without an event.
pub(crate) struct Leaf {
    /// The eventless transitions, the forced ones first.
    pub polls: Box<[Poll]>,
    /// The slot and the time after its entry of every moment, unless some are not fixed.
    pub moments: Option<Box<[(Ix, Nanos)]>>,
}

/// What an eventless transition needs at the least.
pub(crate) struct Poll {
    pub bounds: Bounds,
    pub source_slot: Ix,
    pub opens: Nanos,
    /// What it does, if it needs no more than that.
    pub direct: Option<Direct>,
}

/// A transition with nothing to do but exit and enter.
pub(crate) struct Direct {
    /// The exits and the entries, unless it merely goes from one leaf to a sibling leaf.
    pub steps: Option<Box<[Box<[Step]>; 2]>>,
    /// The active leaf afterwards, and its slot.
    pub leaf: Ix,
    pub slot: Ix,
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
    fn wanted_by(chart: &Chart) -> Self {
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
        let inherited =
            |leaf| lineage(chart, leaf).map(|state| state.transitions.len()).sum::<usize>();
        if chart.uses.regions
            || events * states > MOST_CELLS
            || (0..states as Ix).map(inherited).sum::<usize>() > MOST_CELLS
        {
            return Self { wanted, ..Self::default() };
        }
        let cells =
            (0..events as u32).flat_map(|event| (0..states as Ix).map(move |leaf| (event, leaf)));
        let cells =
            cells.map(|(event, leaf)| on_event(chart, event, leaf).unwrap_or(Shortcut::None));
        Self {
            cells: cells.collect(),
            leaves: (0..states as Ix).map(|leaf| without_event(chart, leaf)).collect(),
            wanted,
        }
    }

    #[inline(always)]
    pub fn get(&self, event: u32, leaf: Ix) -> Option<&Shortcut> {
        self.cells.get(event as usize * self.leaves.len() + usize::from(leaf))
    }
}

fn lineage(chart: &Chart, leaf: Ix) -> impl Iterator<Item = &State> {
    chart.tree.lineage(leaf).map(|state| &chart.states[usize::from(state)])
}

fn transition<'a>(chart: &'a Chart, candidate: &Candidate) -> &'a Transition {
    &chart.transitions[candidate.transition as usize]
}

fn on_event(chart: &Chart, event: u32, leaf: Ix) -> Option<Shortcut> {
    let kind = &chart.events[event];
    let takes = |candidate: &&Candidate| candidate.takes(kind.rank);
    let has_listener =
        lineage(chart, leaf).flat_map(|state| &state.listeners).any(|listener| takes(&listener));
    if chart.tree[leaf].kind == Kind::Final || kind.buffer.is_some() || has_listener {
        return None;
    }
    let candidates = lineage(chart, leaf).flat_map(|state| &state.on_event.list).filter(takes);
    match candidates.min_by_key(|candidate| !transition(chart, candidate).force) {
        None => Some(Shortcut::Ignore),
        Some(first) if first.bounds != Bounds::ALWAYS || first.opens > 0 => None,
        Some(first) => direct(chart, first, leaf).map(Shortcut::Take),
    }
}

fn without_event(chart: &Chart, leaf: Ix) -> Leaf {
    let mut candidates: Vec<&Candidate> =
        lineage(chart, leaf).flat_map(|state| &state.eventless.list).collect();
    candidates.sort_by_key(|candidate| !transition(chart, candidate).force);
    let poll = |candidate: &Candidate| Poll {
        bounds: candidate.bounds,
        source_slot: chart.tree[transition(chart, candidate).source].slot,
        opens: candidate.opens,
        direct: direct(chart, candidate, leaf),
    };
    let moments = lineage(chart, leaf)
        .flat_map(|state| state.moments.iter().map(|&after| (state.entering.slot, after)));
    let are_fixed = !lineage(chart, leaf).any(|state| state.has_moving_moments);
    Leaf {
        polls: candidates.into_iter().map(poll).collect(),
        moments: are_fixed.then(|| moments.collect()),
    }
}

fn direct(chart: &Chart, candidate: &Candidate, leaf: Ix) -> Option<Direct> {
    let Chart { tree, states, .. } = chart;
    let transition = transition(chart, candidate);
    let is_simple =
        tree[leaf].is_leaf() && candidate.is_fully_tested && transition.actions.is_empty();
    let target = *transition.route.targets.first().filter(|_| is_simple)?;
    let is_active = |state| state == leaf || tree.contains(state, leaf);
    let scope =
        transition.route.scope.or_else(|| transition.least_change(tree, target, is_active))?;
    let simple = |step: Step| (!step.has_work).then_some(step);

    let exited = lineage(chart, leaf).take_while(|state| state.exiting.slot >= scope.start);
    let exits = exited.map(|state| {
        simple(state.exiting).filter(|_| state.lock.is_none() && state.memory.is_none())
    });
    let mut plan = Vec::new();
    Planner { tree, states, memory: None, limit: usize::MAX, entries: &mut plan }
        .plan(scope, &[target])?;
    let entries = plan
        .into_iter()
        .map(|entry| if let Entry::State(step) = entry { simple(step) } else { None });
    let (exits, entries): (Box<[Step]>, Box<[Step]>) =
        (exits.collect::<Option<_>>()?, entries.collect::<Option<_>>()?);
    let Step { state, slot, .. } = *entries.last()?;
    Some(Direct {
        steps: (exits.len() + entries.len() > 2).then(|| Box::new([exits, entries])),
        leaf: state,
        slot,
        source: transition.source,
        target,
        is_settled: !chart.uses.polling,
    })
}
