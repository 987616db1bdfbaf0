//! Carries what code has changed in a chart over to that chart's next version.
//!
//! The changes are found by comparing, so one that was undone leaves no trace, and one that the
//! next version has made too is no clash.

use std::sync::Arc;

use super::{Chart, ROOT};
use crate::{
    def::{ChartDef, Editor, StateDef, Text, TransitionDef},
    error::{Diagnostic, Problems},
};

/// `next`, with all in which `changed` differs from `base`.
pub(super) fn rebase(
    changed: &ChartDef,
    base: &Chart,
    next: &Chart,
    problems: &mut Problems,
) -> Editor {
    let (before, mut def) = (base.def(), next.def().clone());
    declare(&mut def.params, &before.params, &changed.params, |it| &it.name);
    declare(&mut def.events, &before.events, &changed.events, |it| &it.name);
    declare(&mut def.clips, &before.clips, &changed.clips, |it| &it.name);
    for (model, policy) in &changed.policies.0 {
        if !before.policies.0.get(model).is_some_and(|earlier| Arc::ptr_eq(earlier, policy)) {
            def.policies.insert(model, Arc::clone(policy));
        }
    }
    let mut rebase = Rebase { base, next, editor: Editor::new(def), problems };
    rebase.state("", &before.root, &changed.root);
    rebase.editor
}

/// Adds the declarations that were appended to `before`, unless the list has their names.
fn declare<T: Clone>(list: &mut Vec<T>, before: &[T], after: &[T], name: fn(&T) -> &Text) {
    for added in after.iter().skip(before.len()) {
        if list.iter().all(|other| name(other) != name(added)) {
            list.push(added.clone());
        }
    }
}

struct Rebase<'a> {
    base: &'a Chart,
    next: &'a Chart,
    editor: Editor,
    problems: &'a mut Problems,
}

impl Rebase<'_> {
    /// Paths have a `/` before each name, so the root's is empty.
    fn state(&mut self, path: &str, before: &StateDef, after: &StateDef) {
        let inner = |child: &StateDef| format!("{path}/{}", child.name);
        let children = Difference::of(&before.states, &after.states, |a, b| a.name == b.name);
        for child in children.removed {
            if let Some(found) = self.find(&inner(child)) {
                self.problems.keep(self.editor.remove_state(&found));
            }
        }
        for (before, after) in children.kept.into_iter().filter(|(before, after)| before != after) {
            self.state(&inner(after), before, after);
        }
        for child in children.added {
            if self.find(&inner(child)).is_some() {
                self.state(&inner(child), &StateDef::default(), child);
            } else if let Some(parent) = self.find(path) {
                let parent = Some(parent.as_str()).filter(|parent| !parent.is_empty());
                self.problems.keep(self.editor.add_state(parent, child.clone()));
            } else {
                self.refuse(path);
            }
        }

        let transitions = Difference::of(&before.transitions, &after.transitions, PartialEq::eq);
        match self.find(path).and_then(|found| self.editor.state_mut(&found)) {
            Some(state) => {
                change_keys(state, before, after);
                transitions.apply(&mut state.transitions);
            }
            None if !transitions.added.is_empty() => self.refuse(path),
            None => {}
        }
    }

    /// The path that a state has now, even if it was renamed or moved.
    fn find(&self, path: &str) -> Option<String> {
        let Some((_, name)) = path.rsplit_once('/') else { return Some(String::new()) };
        let tree = &self.next.tree;
        let is_new = |state: &_| self.base.tree.at_path(&tree.path(*state)).is_none();
        let moved = || tree.resolve(ROOT, name).ok().filter(is_new);
        let found = format!("/{}", tree.path(tree.at_path(&path[1..]).or_else(moved)?));
        self.editor.has_state(&found).then_some(found)
    }

    fn refuse(&mut self, path: &str) {
        let message = format!("the game has added to `{}`, which the new chart lacks", &path[1..]);
        self.problems.push(Diagnostic::new(message).help("keep it, or remove the addition first"));
    }
}

/// How a list was changed by removing from it and appending to it, which is all that edits do.
struct Difference<'a, T> {
    removed: Vec<&'a T>,
    kept: Vec<(&'a T, &'a T)>,
    added: &'a [T],
}

impl<'a, T> Difference<'a, T> {
    fn of(before: &'a [T], after: &'a [T], is_same: impl Fn(&T, &T) -> bool) -> Self {
        let (mut removed, mut kept) = (Vec::new(), Vec::new());
        for old in before {
            match after.get(kept.len()).filter(|new| is_same(old, new)) {
                Some(new) => kept.push((old, new)),
                None => removed.push(old),
            }
        }
        Self { added: &after[kept.len()..], removed, kept }
    }
}

impl Difference<'_, TransitionDef> {
    fn apply(&self, list: &mut Vec<TransitionDef>) {
        let is_alike = |a: &TransitionDef, b: &TransitionDef| (&a.on, &a.to) == (&b.on, &b.to);
        for &removed in &self.removed {
            // It stays removed when a designer tunes it, unless it could be taken for another.
            let has_twin = self.kept.iter().any(|(kept, _)| is_alike(kept, removed));
            list.retain(|it| if has_twin { it != removed } else { !is_alike(it, removed) });
        }
        for added in self.added {
            if !list.contains(added) {
                list.push(added.clone());
            }
        }
    }
}

fn change_keys(state: &mut StateDef, before: &StateDef, after: &StateDef) {
    macro_rules! change {
        ($($key:ident)*) => {
            let StateDef { $($key,)* name: _, transitions: _, states: _ } = after;
            $(if *$key != before.$key {
                state.$key.clone_from($key);
            })*
        };
    }
    change!(formerly allow kind template arguments initial lock enter exit clip fade layer animator tree);
}
