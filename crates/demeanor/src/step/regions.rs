//! Settles the conflicts between the transitions that parallel regions choose (rule 4).

use std::ops::Range;

use super::{Host, Run};
use crate::chart::{Event, NONE, Scope};

/// The transitions that will fire together.
#[derive(Default)]
pub(super) struct Chosen {
    /// In the order of the leaves that chose them, each with whether it exits anything, and `None`
    /// once outranked.
    transitions: Vec<Option<(u32, bool)>>,
    /// What they exit, in file order and without overlap, each with its position in `transitions`.
    scopes: Vec<(Scope, usize)>,
    /// For each slot, whether a leaf has already chosen a transition of its state.
    sources: Vec<bool>,
}

impl Chosen {
    fn overlapping(&self, scope: Scope) -> Range<usize> {
        let start = self.scopes.partition_point(|(other, _)| other.end <= scope.start);
        start..self.scopes.partition_point(|(other, _)| other.start < scope.end)
    }
}

impl Run<'_> {
    #[inline(never)]
    pub(super) fn take_in_regions(&mut self, event: Option<&Event>, host: &mut impl Host) -> bool {
        let chart = self.chart;
        let mut chosen: Option<Chosen> = None;
        for slot in 0..chart.layout.slots {
            let state = self.agent.slots[slot];
            if state != NONE
                && chart.tree[state].is_leaf()
                && let Some(transition) = self.choose(state, event, host)
            {
                let chosen = chosen.get_or_insert_with(|| self.start_choosing());
                self.admit_choice(chosen, transition);
            }
        }
        let Some(chosen) = chosen else { return false };
        let transition = |index: u32| &chart.transitions[index as usize];
        let owned = |&(scope, owner): &(Scope, usize)| {
            Some((scope, transition(chosen.transitions[owner]?.0)))
        };
        let transitions =
            chosen.transitions.iter().flatten().map(|&(index, moves)| (transition(index), moves));
        self.fire(transitions, chosen.scopes.iter().filter_map(owned), event, host);
        self.work.chosen = chosen;
        true
    }

    fn start_choosing(&mut self) -> Chosen {
        let mut chosen = std::mem::take(&mut self.work.chosen);
        chosen.transitions.clear();
        chosen.scopes.clear();
        chosen.sources.clear();
        chosen.sources.resize(self.chart.layout.slots, false);
        chosen
    }

    fn admit_choice(&self, chosen: &mut Chosen, index: u32) {
        let tree = &self.chart.tree;
        let new = &self.chart.transitions[index as usize];
        let source_slot = usize::from(tree[new.source].slot);
        if chosen.sources[source_slot] {
            return;
        }
        let rivals = self.scopes(new).flat_map(|scope| &chosen.scopes[chosen.overlapping(scope)]);
        let mut rivals = rivals.filter_map(|&(_, owner)| chosen.transitions[owner]);
        let wins = rivals.all(|(rival, _)| {
            let rival = &self.chart.transitions[rival as usize];
            if new.force == rival.force {
                tree.contains(rival.source, new.source)
            } else {
                new.force
            }
        });
        drop(rivals);
        chosen.sources[source_slot] = true;
        if !wins {
            return;
        }
        for scope in self.scopes(new) {
            let overlapping = chosen.overlapping(scope);
            let position = overlapping.start;
            for (_, owner) in chosen.scopes.drain(overlapping) {
                chosen.transitions[owner] = None;
            }
            chosen.scopes.insert(position, (scope, chosen.transitions.len()));
        }
        chosen.transitions.push(Some((index, self.scopes(new).next().is_some())));
    }
}
