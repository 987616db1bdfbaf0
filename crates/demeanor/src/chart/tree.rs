//! How a chart's states are nested, and how a reference finds one.

use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
};

use serde::{Deserialize, Serialize};

use super::Names;
use crate::{
    error::{Diagnostic, listing},
    limits,
};

/// A state's number. States are numbered in file order, so a subtree is a range.
pub(crate) type Ix = u16;

pub(crate) const ROOT: Ix = 0;
pub(crate) const NONE: Ix = Ix::MAX;

/// The order of the variants is part of the save format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[doc(hidden)]
pub enum Kind {
    Ordinary,
    Parallel,
    Final,
    History,
    DeepHistory,
}

/// A state's position.
///
/// A machine keeps its active states in *slots*. Each state has a fixed slot, followed by the
/// slots of what is inside it. Children that exclude each other share theirs, and regions get one
/// stretch each. So the slots list the active states in file order, and "all that is active
/// inside this state" is a range of them. A history node is never active; it has its parent's slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub kind: Kind,
    pub parent: Ix,
    /// One past the last state inside it.
    pub end: Ix,
    pub slot: Ix,
    /// One past the last slot inside it.
    pub slots_end: Ix,
}

/// What a transition exits and enters anew: all inside `top`, and `top` too if `start` is its slot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scope {
    pub top: Ix,
    pub start: Ix,
    pub end: Ix,
}

#[derive(Default)]
pub(crate) struct Tree {
    pub nodes: Vec<Node>,
    pub names: Names,
    /// Each state, by its parent and the first state that has its name.
    children: HashMap<(Ix, u32), Ix>,
    /// Each state, by its parent and a name that it had in an earlier chart.
    renamed: HashMap<(Ix, String), Ix>,
    /// Each state, by a whole path that it had in an earlier chart.
    moved: HashMap<String, Ix>,
    /// The states that had each name in an earlier chart.
    once_called: HashMap<String, Vec<Ix>>,
}

impl Node {
    pub fn is_history(&self) -> bool {
        matches!(self.kind, Kind::History | Kind::DeepHistory)
    }

    #[inline]
    pub fn is_leaf(&self) -> bool {
        self.slots_end == self.slot + 1
    }

    #[inline]
    pub fn inner_slots(&self) -> Range<usize> {
        usize::from(self.slot) + 1..usize::from(self.slots_end)
    }
}

impl Scope {
    #[inline]
    pub fn slots(self) -> Range<usize> {
        self.start.into()..self.end.into()
    }
}

impl std::ops::Index<Ix> for Tree {
    type Output = Node;

    #[inline]
    fn index(&self, state: Ix) -> &Node {
        &self.nodes[usize::from(state)]
    }
}

impl Tree {
    /// Adds the next state in file order. Returns `false` if a sibling has its name.
    pub fn push(&mut self, name: &str, node: Node) -> bool {
        let state = self.nodes.len() as Ix;
        self.nodes.push(node);
        if state == ROOT {
            self.names.push_unlisted("");
            return true;
        }
        self.names.push(name);
        self.children.insert((node.parent, self.names.all(name)[0]), state).is_none()
    }

    /// Adds a state's earlier name or path. Returns `false` if that means another state.
    pub fn add_former(&mut self, state: Ix, former: &str) -> bool {
        let parent = self[state].parent;
        if former.contains('/') {
            let path = former.trim_start_matches('/');
            return self.descend(ROOT, path.split('/')).is_none()
                && self.moved.insert(path.to_owned(), state).is_none();
        }
        self.once_called.entry(former.to_owned()).or_default().push(state);
        self.child_at(parent, former).is_none()
            && self.renamed.insert((parent, former.to_owned()), state).is_none()
    }

    /// The states that had this name in an earlier chart.
    pub fn once_called(&self, name: &str) -> &[Ix] {
        self.once_called.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn inside(&self, top: Ix) -> Scope {
        Scope { top, start: self[top].slot + 1, end: self[top].slots_end }
    }

    pub fn including(&self, top: Ix) -> Scope {
        Scope { top, start: self[top].slot, end: self[top].slots_end }
    }

    /// Whether `inner` is strictly inside `outer`.
    #[inline]
    pub fn contains(&self, outer: Ix, inner: Ix) -> bool {
        outer < inner && inner < self[outer].end
    }

    /// The state itself, then its ancestors up to the root.
    pub fn lineage(&self, state: Ix) -> impl Iterator<Item = Ix> {
        std::iter::successors(Some(state), |&state| Some(self[state].parent).filter(|&p| p != NONE))
    }

    /// The innermost state that is, or contains, each of the two.
    pub fn common_ancestor(&self, a: Ix, b: Ix) -> Ix {
        self.lineage(a).find(|&outer| outer == b || self.contains(outer, b)).unwrap_or(ROOT)
    }

    /// The children, with the history nodes.
    pub fn all_children(&self, parent: Ix) -> impl Iterator<Item = Ix> {
        let within = move |child: Ix| (child < self[parent].end).then_some(child);
        std::iter::successors(within(parent + 1), move |&child| within(self[child].end))
    }

    /// The children that can be active.
    pub fn children(&self, parent: Ix) -> impl Iterator<Item = Ix> {
        self.all_children(parent).filter(|&child| !self[child].is_history())
    }

    pub fn path(&self, state: Ix) -> String {
        let mut names: Vec<&str> = self.lineage(state).map(|state| self.names.get(state)).collect();
        names.pop();
        names.reverse();
        names.join("/")
    }

    /// The state that has this path, or had it in an earlier chart. The root's is empty.
    pub fn at_path(&self, path: &str) -> Option<Ix> {
        self.trace(path, |_| None)
    }

    /// Like [`at_path`](Self::at_path), but asks `guess` for each start of the path that leads nowhere.
    pub fn trace(&self, path: &str, guess: impl Fn(&str) -> Option<Ix>) -> Option<Ix> {
        let (mut state, mut end) = (Some(ROOT), 0);
        for name in path.split_terminator('/').take(limits::STATE_DEPTH + 1) {
            let start = &path[..end + name.len()];
            end = start.len() + 1;
            let child = |parent: Ix| {
                let renamed = || self.renamed.get(&(parent, name.to_owned())).copied();
                self.child_at(parent, name).or_else(renamed)
            };
            state =
                self.moved.get(start).copied().or_else(|| child(state?)).or_else(|| guess(start));
        }
        state
    }

    /// The paths of the states that share a name with one of these.
    pub fn namesakes(&self, states: impl IntoIterator<Item = Ix>) -> Vec<String> {
        let names: BTreeSet<&str> = states.into_iter().map(|state| self.names.get(state)).collect();
        let shared = names.into_iter().map(|name| self.names.all(name)).filter(|all| all.len() > 1);
        shared.flatten().map(|&state| self.path(state as Ix)).collect()
    }

    /// Every state, from the root.
    pub fn all(&self) -> Range<Ix> {
        ROOT..self.nodes.len() as Ix
    }

    /// The state that `reference` means when `source` uses it.
    pub fn resolve(&self, source: Ix, reference: &str) -> Result<Ix, Diagnostic> {
        let nearby =
            [self[source].parent, source].into_iter().find_map(|p| self.child_at(p, reference));
        let from_top =
            || self.descend(ROOT, reference.strip_prefix('/').unwrap_or(reference).split('/'));
        nearby.or_else(from_top).map_or_else(|| self.only(reference, self.matching(reference)), Ok)
    }

    /// The state inside `outer` that `reference` means.
    pub fn resolve_inside(&self, outer: Ix, reference: &str) -> Result<Ix, Diagnostic> {
        let below = || self.descend(outer, reference.split('/'));
        if let Some(state) = self.child_at(outer, reference).or_else(below) {
            return Ok(state);
        }
        let (inside, outside): (Vec<Ix>, Vec<Ix>) = self
            .matching_within(outer, reference)
            .into_iter()
            .partition(|&s| self.contains(outer, s));
        if inside.is_empty() && !(outside.is_empty() && self.matching(reference).is_empty()) {
            let message = format!("`{reference}` is not inside `{}`", self.path(outer));
            return Err(Diagnostic::new(message).help("name one of its own states"));
        }
        self.only(reference, inside)
    }

    /// Every state whose path ends with `reference`.
    pub fn matching(&self, reference: &str) -> Vec<Ix> {
        self.matching_within(ROOT, reference)
    }

    /// The matches inside `outer`, and perhaps some more.
    fn matching_within(&self, outer: Ix, reference: &str) -> Vec<Ix> {
        // Templates repeat names thousands of times, so the search starts from the rarest.
        let names: Vec<&str> = reference.split('/').collect();
        let rarest =
            (0..names.len()).min_by_key(|&at| self.names.all(names[at]).len()).unwrap_or(0);
        let mut starts = self.names.all(names[rarest]);
        if rarest == names.len() - 1 {
            let position = |state: Ix| starts.partition_point(|&start| start < state.into());
            starts = &starts[position(outer)..position(self[outer].end)];
        }
        let rest = || names[rarest + 1..].iter().copied();
        let found = starts.iter().filter_map(|&start| self.descend(start as Ix, rest()));
        let mut found: Vec<Ix> =
            found.filter(|&state| self.path_ends_with(state, reference)).collect();
        found.extend(
            reference.strip_prefix('/').and_then(|path| self.descend(ROOT, path.split('/'))),
        );
        found
    }

    pub fn path_ends_with(&self, state: Ix, reference: &str) -> bool {
        let mut names = self.lineage(state).map(|state| self.names.get(state));
        reference.rsplit('/').all(|name| names.next() == Some(name))
    }

    pub fn child_at(&self, parent: Ix, reference: &str) -> Option<Ix> {
        self.descend(parent, reference.rsplit('/').take(1))
            .filter(|&s| self.path_ends_with(s, reference))
    }

    fn descend<'a>(&self, from: Ix, mut names: impl Iterator<Item = &'a str>) -> Option<Ix> {
        names.try_fold(from, |parent, name| {
            self.children.get(&(parent, self.names.first(name)?)).copied()
        })
    }

    fn only(&self, reference: &str, found: Vec<Ix>) -> Result<Ix, Diagnostic> {
        let paths =
            |states: &[Ix]| states.iter().map(|&state| self.path(state)).collect::<Vec<_>>();
        match found[..] {
            [state] => Ok(state),
            [] if reference.contains('/') => {
                let all: Vec<Ix> = (1..self.nodes.len() as Ix).collect();
                Err(Diagnostic::unknown("state", reference, paths(&all).iter().map(String::as_str)))
            }
            [] => Err(Diagnostic::unknown("state", reference, self.names.iter())),
            _ => Err(Diagnostic::new(format!(
                "`{reference}` could mean {}",
                listing(&paths(&found))
            ))
            .help("write more of the path")),
        }
    }
}
