//! Lists, for each state, what an event, a poll and the clock have to look at.

use crate::{
    chart::{
        Candidate, Candidates, Chart, Events, Ix, Length, Lock, NONE, State, Timing, Transition,
    },
    expr::Bounds,
};

/// What one transition waits for. With no patterns it is eventless.
pub(super) struct Trigger {
    pub patterns: Vec<Pattern>,
    pub listen: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Pattern {
    /// An event and all whose names continue it after a dot.
    Family(u32),
    Exactly(u32),
}

impl Pattern {
    pub fn event(self) -> u32 {
        let (Self::Family(event) | Self::Exactly(event)) = self;
        event
    }
}

pub(super) fn candidates(chart: &mut Chart, triggers: &[Trigger]) {
    let family_sizes = rank(&mut chart.events);
    // For each rank, the end of the longest range of heard events that starts there.
    let mut heard_until = vec![0; family_sizes.len()];
    for (transition, trigger) in (0..).zip(triggers) {
        let table = &chart.transitions[transition as usize];
        let candidate = candidate(transition, table, chart.uses.locks);
        let state = &mut chart.states[usize::from(table.source)];
        let list = if trigger.listen { &mut state.listeners } else { &mut state.on_event.list };
        if trigger.patterns.is_empty() {
            state.eventless.list.push(candidate);
        }
        let mut ranges: Vec<Candidate> = trigger
            .patterns
            .iter()
            .map(|&pattern| {
                let first = chart.events[pattern.event()].rank;
                let count =
                    if let Pattern::Family(_) = pattern { family_sizes[first as usize] } else { 1 };
                Candidate { first, count, ..candidate }
            })
            .collect();
        // `on: [hit, hit.fire]` must not run a listener twice.
        ranges.sort_by_key(|range| (range.first, u32::MAX - range.count));
        ranges.dedup_by(|later, earlier| earlier.takes(later.first));
        for range in &ranges {
            let until = &mut heard_until[range.first as usize];
            *until = (range.first + range.count).max(*until);
        }
        list.extend(ranges);
    }
    for rank in 1..heard_until.len() {
        heard_until[rank] = heard_until[rank].max(heard_until[rank - 1]);
    }
    for kind in &mut chart.events.kinds {
        kind.is_heard = kind.rank < heard_until[kind.rank as usize];
        if !kind.is_known() {
            chart.events.names.forget_key(kind.blank.id);
        }
    }
    link_outward(chart, |state| &mut state.eventless);
    link_outward(chart, |state| &mut state.on_event);
}

/// An eventless transition has the one rank 0.
fn candidate(index: u32, transition: &Transition, has_locks: bool) -> Candidate {
    let bounds = transition.guard.as_ref().map_or(Some(Bounds::ALWAYS), Bounds::of);
    let (opens, is_simple) = match transition.timing.as_deref() {
        None => (0, true),
        Some(Timing {
            after: Some(Length::Fixed(after)),
            before,
            fired,
            cooldown,
            next_frame,
            ..
        }) => (*after, before.is_none() && fired.is_none() && cooldown.is_none() && !next_frame),
        Some(_) => (0, false),
    };
    let may_hold = transition.can_hold && transition.route.scope.is_none();
    let is_fully_tested = bounds.is_some() && is_simple && transition.pick.is_none();
    let is_decisive = is_fully_tested && !may_hold && !has_locks;
    Candidate {
        first: 0,
        count: 1,
        transition: index,
        bounds: bounds.unwrap_or(Bounds::ALWAYS),
        opens,
        is_fully_tested,
        is_decisive,
    }
}

pub(super) fn moments(chart: &mut Chart) {
    for state in &mut chart.states {
        let timings = state
            .timed
            .iter()
            .filter_map(|&index| chart.transitions[index as usize].timing.as_deref());
        state.has_moving_moments = state.tree.is_some()
            || !state.drawn.is_empty()
            || timings.clone().any(|timing| timing.every.is_some() || timing.cooldown.is_some());
        let lock = if let Some(Lock::For(length)) = state.lock { Some(length) } else { None };
        let lengths =
            timings.flat_map(|timing| [timing.after, timing.before]).chain([lock]).flatten();
        state.moments = lengths
            .filter_map(
                |length| if let Length::Fixed(length) = length { Some(length) } else { None },
            )
            .collect();
        state.moments.sort_unstable();
    }
}

/// Sorts the events so that each family is a range of ranks, and returns each range's size.
fn rank(events: &mut Events) -> Vec<u32> {
    let Events { names, kinds, .. } = events;
    let mut sorted: Vec<u32> = (1..kinds.len() as u32).collect();
    let is_owned = |id: u32| kinds[id as usize].owner.is_some();
    sorted.sort_by(|&a, &b| {
        names.get(a).split('.').cmp(names.get(b).split('.')).then(is_owned(a).cmp(&is_owned(b)))
    });
    let mut sizes = vec![kinds.len() as u32];
    for (position, &id) in sorted.iter().enumerate() {
        kinds[id as usize].rank = position as u32 + 1;
        let in_family = |&other: &u32| {
            let rest = names.get(other).strip_prefix(names.get(id));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        sizes.push(sorted[position..].partition_point(in_family) as u32);
    }
    sizes
}

fn link_outward(chart: &mut Chart, candidates: fn(&mut State) -> &mut Candidates) {
    for state in 0..chart.states.len() {
        let (mut outer, mut has_forced) = (NONE, false);
        let parent: Ix = chart.tree.nodes[state].parent;
        if parent != NONE {
            let above = candidates(&mut chart.states[usize::from(parent)]);
            outer = if above.list.is_empty() { above.outer } else { parent };
            has_forced = above.has_forced;
        }
        let own = candidates(&mut chart.states[state]);
        own.outer = outer;
        own.has_forced =
            has_forced || own.list.iter().any(|c| chart.transitions[c.transition as usize].force);
    }
}
