//! Keeps a reference with its state while a chart changes.
//!
//! A whole path has a `/` before each name, so the root's is empty.

use std::collections::{HashMap, HashSet};

use super::{Chart, Ix, ROOT, Tree};
use crate::def::{StateDef, Text, TransitionDef};

/// Where the states of one version of a chart are in the next.
pub(super) struct Moves<'a> {
    earlier: &'a Tree,
    next: &'a Tree,
    /// The states that no earlier path leads to, by each name that they have or had.
    arrivals: HashMap<&'a str, Vec<Ix>>,
}

impl<'a> Moves<'a> {
    pub fn new(earlier: &'a Tree, next: &'a Tree) -> Self {
        let states = |tree: &Tree| ROOT..tree.nodes.len() as Ix;
        let stayed: HashSet<Ix> =
            states(earlier).filter_map(|state| next.at_path(&earlier.path(state))).collect();
        let names = states(next).map(|state| (next.names.get(state), state));
        let old_names = next.renamed.iter().map(|((_, name), &state)| (name.as_str(), state));
        let mut arrivals: HashMap<&str, Vec<Ix>> = HashMap::new();
        for (name, state) in names.chain(old_names).filter(|(_, state)| !stayed.contains(state)) {
            arrivals.entry(name).or_default().push(state);
        }
        Self { earlier, next, arrivals }
    }

    /// A path that leads to no state, such as that of an added one, follows its parent.
    pub fn follow(&self, path: &str) -> String {
        let (mut old, mut new) = (String::new(), String::new());
        for name in path.split('/').skip(1) {
            (old, new) = (format!("{old}/{name}"), format!("{new}/{name}"));
            let moved = || match self.arrivals.get(name)?[..] {
                [only] => state_at(self.earlier, &old).map(|_| only),
                _ => None,
            };
            if let Some(state) = state_at(self.next, &new).or_else(moved) {
                new = path_in(self.next, state);
            }
        }
        new
    }
}

/// Pins those targets of `earlier`'s transitions that have gained or lost a namesake in `root`.
pub(super) fn keep_targets(root: &mut StateDef, earlier: &Chart) {
    let tree = &earlier.tree;
    let mut counts: HashMap<String, usize> = HashMap::new();
    root.all().for_each(|state| *counts.entry(state.name.to_string()).or_default() += 1);
    let is_unsettled = |target: &str| {
        let name = last_name(target);
        counts.get(name).is_some_and(|&count| count != tree.names.all(name).len())
    };
    visit_states(String::new(), root, |path, state| {
        let Some(source) = state_at(tree, path) else { return };
        for transition in &mut state.transitions {
            if transition.destinations().into_iter().any(|target| is_unsettled(target))
                && earlier.state_def(source).transitions.contains(transition)
            {
                pin(transition, path, tree);
            }
        }
    });
}

/// Writes each target as the whole path that it means in `tree`.
pub(super) fn pin(transition: &mut TransitionDef, source: &str, tree: &Tree) {
    rewrite_targets(transition, |target| {
        Some(path_in(tree, tree.resolve(state_at(tree, source)?, target).ok()?))
    });
}

pub(super) fn rewrite_targets(
    transition: &mut TransitionDef,
    rewrite: impl Fn(&str) -> Option<String>,
) {
    let options = transition.among.iter_mut().flat_map(|option| &mut option.to);
    for target in transition.to.iter_mut().chain(options) {
        if let Some(path) = rewrite(target) {
            *target = Text::new(path, target.place());
        }
    }
}

/// Gives a state, which is at `path`, and each inside it.
pub(super) fn visit_states(
    path: String,
    top: &mut StateDef,
    mut visit: impl FnMut(&str, &mut StateDef),
) {
    let mut open = vec![(path, top)];
    while let Some((path, state)) = open.pop() {
        visit(&path, state);
        open.extend(state.states.iter_mut().map(|it| (format!("{path}/{}", it.name), it)));
    }
}

pub(super) fn state_at(tree: &Tree, path: &str) -> Option<Ix> {
    tree.at_path(path.strip_prefix('/').unwrap_or(path))
}

pub(super) fn path_in(tree: &Tree, state: Ix) -> String {
    format!("/{}", tree.path(state))
}

pub(super) fn last_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
