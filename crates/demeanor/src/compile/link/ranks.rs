//! Sorts the events, so that what a transition waits for is a few ranges of numbers.

use std::ops::Range;

use crate::chart::{Chart, Event, Events, Pattern};

pub(super) struct Ranks {
    /// For each rank, how many ranks the family has that starts there.
    family_sizes: Vec<u32>,
}

/// Gives each event its rank, and notes whether anything waits for it.
pub(super) fn rank_events(chart: &mut Chart) -> Ranks {
    let ranks = Ranks { family_sizes: sort(&mut chart.events) };
    // For each rank, the end of the longest range of heard events that starts there or before.
    let mut heard_until = vec![0; ranks.family_sizes.len()];
    for &pattern in chart.transitions.iter().flat_map(|transition| &transition.on) {
        let Range { start, end } = ranks.of(pattern, &chart.events);
        heard_until[start as usize] = end.max(heard_until[start as usize]);
    }
    for rank in 1..heard_until.len() {
        heard_until[rank] = heard_until[rank].max(heard_until[rank - 1]);
    }
    for kind in &mut chart.events.kinds {
        kind.is_heard = kind.blank.rank < heard_until[kind.blank.rank as usize];
        if !kind.is_heard {
            kind.blank.rank = Event::UNHEARD;
        }
        if !kind.is_known() {
            chart.events.names.hide(kind.blank.id);
        }
    }
    ranks
}

impl Ranks {
    fn of(&self, pattern: Pattern, events: &Events) -> Range<u32> {
        let first = events[pattern.event()].blank.rank;
        first
            ..first
                + if let Pattern::Family(_) = pattern {
                    self.family_sizes[first as usize]
                } else {
                    1
                }
    }

    /// The ranges do not overlap, so that `on: [hit, hit.fire]` runs a listener once.
    pub fn of_all(&self, patterns: &[Pattern], events: &Events) -> Vec<Range<u32>> {
        let mut ranges: Vec<_> = patterns.iter().map(|&pattern| self.of(pattern, events)).collect();
        ranges.sort_by_key(|range| (range.start, u32::MAX - range.end));
        ranges.dedup_by(|later, earlier| earlier.contains(&later.start));
        ranges
    }
}

/// Makes `hit` and all of `hit.*` neighbours, and returns the size of each family.
fn sort(events: &mut Events) -> Vec<u32> {
    let Events { names, kinds, .. } = events;
    let mut sorted: Vec<u32> = (1..kinds.len() as u32).collect();
    let is_owned = |id: u32| kinds[id as usize].owner.is_some();
    sorted.sort_by(|&a, &b| {
        names.get(a).split('.').cmp(names.get(b).split('.')).then(is_owned(a).cmp(&is_owned(b)))
    });
    let mut sizes = vec![kinds.len() as u32];
    for (position, &id) in sorted.iter().enumerate() {
        kinds[id as usize].blank.rank = position as u32 + 1;
        let in_family = |&other: &u32| {
            let rest = names.get(other).strip_prefix(names.get(id));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        sizes.push(sorted[position..].partition_point(in_family) as u32);
    }
    sizes
}
