//! Finds the states of an earlier chart in this one (rule 10).

use std::{cell::Cell, collections::HashSet};

use super::{Hierarchy, Ix, last_name};

pub(crate) struct Moves<'a> {
    pub hierarchy: &'a Hierarchy,
    /// The states that an earlier one of this name is known to be, so that its namesakes are not.
    taken: HashSet<(String, Ix)>,
}

impl<'a> Moves<'a> {
    /// `namesakes` are the paths of the earlier states that shared a name.
    pub fn new(tree: &'a Hierarchy, namesakes: &[String]) -> Self {
        let mut moves = Self { hierarchy: tree, taken: HashSet::new() };
        // The second round finds those whose parents have moved.
        for _ in 0..2 {
            let known = namesakes.iter().filter_map(|path| {
                let is_guess = Cell::new(false);
                let state = tree.trace(path, |start| {
                    is_guess.set(start == path);
                    moves.guess(start)
                });
                Some((last_name(path).to_owned(), state.filter(|_| !is_guess.get())?))
            });
            moves.taken = known.collect();
        }
        moves
    }

    pub fn between(earlier: &Hierarchy, tree: &'a Hierarchy) -> Self {
        Self::new(tree, &earlier.namesakes(earlier.all()))
    }

    /// The state that had this path. The root's is empty.
    pub fn follow(&self, path: &str) -> Option<Ix> {
        self.hierarchy.trace(path, |start| self.guess(start))
    }

    /// The one new state that had the name of a state which is gone, or else the one that has it.
    fn guess(&self, path: &str) -> Option<Ix> {
        let name = last_name(path);
        let only = |states: &mut dyn Iterator<Item = Ix>| {
            let mut new = states.filter(|&state| !self.taken.contains(&(name.to_owned(), state)));
            new.next().filter(|_| new.next().is_none())
        };
        only(&mut self.hierarchy.once_called(name))
            .or_else(|| only(&mut self.hierarchy.names.all(name).iter().map(|&state| state as Ix)))
    }
}
