//! The transitions that parallel regions have chosen, and that will fire together.

use std::ops::Range;

use crate::chart::Scope;

#[derive(Default)]
pub(crate) struct Chosen {
    /// In the order of the leaves that chose them. An outranked one leaves a gap.
    choices: Vec<Option<Choice>>,
    /// What they exit, in file order and without overlap, each with its position in `choices`.
    scopes: Vec<(Scope, usize)>,
    /// For each slot, whether a leaf has already chosen a transition of its state.
    sources: Vec<bool>,
}

#[derive(Clone, Copy)]
pub(crate) struct Choice {
    pub transition: u32,
    /// Whether it exits anything.
    pub moves: bool,
}

impl Chosen {
    pub(super) fn clear(&mut self, slots: usize) {
        self.choices.clear();
        self.scopes.clear();
        self.sources.clear();
        self.sources.resize(slots, false);
    }

    /// Returns whether this is the first choice from the state in a slot.
    pub(super) fn claim_source(&mut self, slot: usize) -> bool {
        !std::mem::replace(&mut self.sources[slot], true)
    }

    /// Adds a transition, and drops those that exit any of the same states.
    pub(super) fn add(&mut self, transition: u32, scopes: impl Iterator<Item = Scope>) {
        let mut moves = false;
        for scope in scopes {
            let overlapping = self.overlapping(scope);
            let position = overlapping.start;
            self.scopes.drain(overlapping).for_each(|(_, owner)| self.choices[owner] = None);
            self.scopes.insert(position, (scope, self.choices.len()));
            moves = true;
        }
        self.choices.push(Some(Choice { transition, moves }));
        debug_assert!(self.scopes.is_sorted_by(|(a, _), (b, _)| a.end <= b.start));
    }

    pub fn choices(&self) -> impl Iterator<Item = Choice> + Clone {
        self.choices.iter().flatten().copied()
    }

    /// What they exit, in file order, each with its transition.
    pub(super) fn scopes(&self) -> impl DoubleEndedIterator<Item = (Scope, u32)> + Clone {
        self.scopes
            .iter()
            .filter_map(|&(scope, owner)| Some((scope, self.choices[owner]?.transition)))
    }

    /// The transitions that exit something in this scope.
    pub fn rivals(&self, scope: Scope) -> impl Iterator<Item = u32> {
        self.scopes[self.overlapping(scope)]
            .iter()
            .filter_map(|&(_, owner)| Some(self.choices[owner]?.transition))
    }

    fn overlapping(&self, scope: Scope) -> Range<usize> {
        let start = self.scopes.partition_point(|(other, _)| other.end <= scope.start);
        start..self.scopes.partition_point(|(other, _)| other.start < scope.end)
    }
}
