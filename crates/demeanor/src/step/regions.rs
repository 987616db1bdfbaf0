//! Settles the conflicts between the transitions that parallel regions choose (rule 4).

use std::ops::Range;

use super::{Host, Run, active};
use crate::chart::{Event, Scope};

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
    pub fn contains(&self, transition: u32) -> bool {
        self.transitions.iter().flatten().any(|&(index, _)| index == transition)
    }

    /// A chosen transition that exits something in this scope.
    pub fn owner_of(&self, scope: Scope) -> Option<u32> {
        self.scopes[self.overlapping(scope)]
            .iter()
            .find_map(|&(_, owner)| Some(self.transitions[owner]?.0))
    }

    fn overlapping(&self, scope: Scope) -> Range<usize> {
        let start = self.scopes.partition_point(|(other, _)| other.end <= scope.start);
        start..self.scopes.partition_point(|(other, _)| other.start < scope.end)
    }
}

impl Run<'_> {
    #[inline(never)]
    pub(super) fn take_in_regions(&mut self, event: Option<&Event>, host: &mut impl Host) -> bool {
        let chart = self.chart;
        let mut chosen = std::mem::take(&mut self.work.chosen);
        if !self.choose_in_regions(&mut chosen, event, host) {
            self.work.chosen = chosen;
            return false;
        }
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

    /// Returns whether any leaf chose a transition.
    #[inline]
    pub(super) fn choose_in_regions(
        &self,
        chosen: &mut Chosen,
        event: Option<&Event>,
        host: &impl Host,
    ) -> bool {
        chosen.transitions.clear();
        for leaf in
            active(self.chart, &self.agent.slots).filter(|&state| self.chart.tree[state].is_leaf())
        {
            let Some(transition) = self.choose(leaf, event, host) else { continue };
            if chosen.transitions.is_empty() {
                chosen.scopes.clear();
                chosen.sources.clear();
                chosen.sources.resize(self.chart.layout.slots, false);
            }
            self.admit_choice(chosen, transition);
        }
        !chosen.transitions.is_empty()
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
