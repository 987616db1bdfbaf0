//! Questions about how a chart's states are nested.

use demeanor::tooling::{Kind, Outline};

pub(crate) const ROOT: usize = 0;

pub(crate) trait Nesting {
    /// The state itself, then its ancestors up to the root.
    fn lineage(&self, state: usize) -> impl Iterator<Item = usize>;

    /// Those that can be active.
    fn children(&self, parent: usize) -> impl Iterator<Item = usize>;

    /// Whether `inner` is `outer` or inside it.
    fn covers(&self, outer: usize, inner: usize) -> bool;

    fn is_parallel(&self, state: usize) -> bool;

    fn is_history(&self, state: usize) -> bool;

    /// What is entered next when a state is entered by default.
    fn defaults(&self, state: usize) -> Vec<usize>;

    fn is_leaf(&self, state: usize) -> bool {
        self.children(state).next().is_none()
    }

    fn common_ancestor(&self, a: usize, b: usize) -> usize {
        self.lineage(a).find(|&outer| self.covers(outer, b)).unwrap_or(ROOT)
    }

    /// Whether two states are never active together.
    fn excludes(&self, a: usize, b: usize) -> bool {
        let common = self.common_ancestor(a, b);
        common != a && common != b && !self.is_parallel(common)
    }
}

impl Nesting for Outline<'_> {
    fn lineage(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |&state| self.states[state].parent)
    }

    fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        let within = move |child: usize| (child < self.states[parent].end).then_some(child);
        let all =
            std::iter::successors(within(parent + 1), move |&child| within(self.states[child].end));
        all.filter(|&child| !self.is_history(child))
    }

    fn covers(&self, outer: usize, inner: usize) -> bool {
        (outer..self.states[outer].end).contains(&inner)
    }

    fn is_parallel(&self, state: usize) -> bool {
        self.states[state].kind == Kind::Parallel
    }

    fn is_history(&self, state: usize) -> bool {
        matches!(self.states[state].kind, Kind::History | Kind::DeepHistory)
    }

    fn defaults(&self, state: usize) -> Vec<usize> {
        let (named, parent) = (&self.states[state].initial, self.states[state].parent);
        match parent.filter(|_| self.is_history(state) && named.is_empty()) {
            Some(parent) if self.states[parent].initial.contains(&state) => {
                self.children(parent).take(1).collect()
            }
            Some(parent) => self.defaults(parent),
            None if !named.is_empty() => named.clone(),
            None => self
                .children(state)
                .take(if self.is_parallel(state) { usize::MAX } else { 1 })
                .collect(),
        }
    }
}
