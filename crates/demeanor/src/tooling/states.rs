//! Resolves references among states that are known only by their paths.

use std::collections::HashMap;

use crate::chart::{Ix, NONE, Paths, ROOT};

/// A path has no leading `/`, and the root's is empty.
pub struct StatePaths {
    paths: Paths,
    /// Each state's number, and one past that of the last state inside it.
    numbers: HashMap<String, (Ix, Ix)>,
}

impl StatePaths {
    /// The paths of all states but the root, in any order. One whose parent is missing is left out.
    pub fn new(mut all: Vec<String>) -> Self {
        all.sort_by(|a, b| a.split('/').cmp(b.split('/')));
        let (mut paths, mut numbers) =
            (Paths::default(), HashMap::from([(String::new(), (ROOT, 1))]));
        paths.add("", NONE);
        for path in all.into_iter().take(crate::limits::STATES) {
            let (parent, name) = path.rsplit_once('/').unwrap_or(("", &path));
            let Some(&(parent, _)) = numbers.get(parent).filter(|_| !numbers.contains_key(&path))
            else {
                continue;
            };
            paths.add(name, parent);
            let state = numbers.len() as Ix;
            for outer in path.match_indices('/').map(|(slash, _)| &path[..slash]).chain([""]) {
                numbers.get_mut(outer).into_iter().for_each(|(_, end)| *end = state + 1);
            }
            numbers.insert(path, (state, state + 1));
        }
        Self { paths, numbers }
    }

    pub fn contains(&self, path: &str) -> bool {
        self.numbers.contains_key(path)
    }

    /// The state that a transition or an expression of `source` means.
    pub fn resolve(&self, source: &str, reference: &str) -> Option<String> {
        let state = self.paths.resolve(self.numbers.get(source)?.0, reference).ok()?;
        Some(self.paths.path(state))
    }

    /// The state whose path ends so, if there is only one.
    pub fn only(&self, reference: &str) -> Option<String> {
        let state = self.paths.only(reference, self.paths.matching(reference)).ok()?;
        Some(self.paths.path(state))
    }

    /// The state that the `initial` or the `remove` of `outer` means.
    pub fn resolve_inside(&self, outer: &str, reference: &str) -> Option<String> {
        let &(outer, end) = self.numbers.get(outer)?;
        Some(self.paths.path(self.paths.resolve_inside(outer, end, reference).ok()?))
    }
}
