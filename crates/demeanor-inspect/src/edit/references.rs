//! Keeps each reference with its state, in as few words as tell it from the others.

use demeanor::tooling::{Meaning, StatePaths};
use demeanor_formats::tooling::Path;

use super::{
    Editing,
    paths::{child, name_of, parent_of},
    uses::{Role, Use},
};

impl Use {
    /// The states from which its references are looked up, if it stands in `state`.
    pub fn viewpoints(&self, paths: &StatePaths) -> Vec<String> {
        let state = &self.context.state;
        match self.role {
            Role::Inner if self.context.is_history => vec![parent_of(state).to_owned()],
            Role::Inner | Role::Source => vec![state.clone()],
            _ if self.context.sources.is_empty() => vec![state.clone()],
            _ => self.context.sources.iter().filter_map(|it| source(paths, state, it)).collect(),
        }
    }

    pub fn resolve(&self, paths: &StatePaths, viewpoint: &str, reference: &str) -> Option<String> {
        match self.role {
            // A template means one state only if no other has that name.
            _ if self.context.is_in_template => {
                paths.only(reference).filter(|_| self.role != Role::Inner)
            }
            Role::Inner => paths.resolve_inside(viewpoint, reference),
            Role::Source => source(paths, viewpoint, reference),
            _ => paths.resolve(viewpoint, reference),
        }
    }

    /// The one state that a reference in it means.
    pub fn target(&self, paths: &StatePaths, reference: &str) -> Option<String> {
        let mut targets: Vec<_> =
            self.viewpoints(paths).iter().map(|it| self.resolve(paths, it, reference)).collect();
        targets.dedup();
        targets.pop().filter(|_| targets.is_empty())?
    }

    /// The shortest end of a path that means that state from each viewpoint.
    pub fn spell(&self, paths: &StatePaths, viewpoints: &[String], target: &str) -> String {
        let ends =
            target.rmatch_indices('/').map(|(slash, _)| &target[slash + 1..]).chain([target]);
        let mut fitting = ends.filter(|end| self.means(paths, viewpoints, end, target));
        fitting.next().map_or_else(|| format!("/{target}"), str::to_owned)
    }

    fn means(
        &self,
        paths: &StatePaths,
        viewpoints: &[String],
        reference: &str,
        target: &str,
    ) -> bool {
        viewpoints.iter().all(|it| self.resolve(paths, it, reference).as_deref() == Some(target))
    }
}

/// In `from`, a child comes before a sibling.
fn source(paths: &StatePaths, holder: &str, reference: &str) -> Option<String> {
    let child = child(holder, reference);
    if paths.contains(&child) { Some(child) } else { paths.resolve(holder, reference) }
}

/// How the states change.
pub(super) struct Shift<'a> {
    pub before: &'a StatePaths,
    pub after: &'a StatePaths,
    /// Where a state goes, and where what stands in it is seen from afterwards.
    pub state: &'a dyn Fn(&str) -> String,
    pub viewpoint: &'a dyn Fn(&str) -> String,
}

impl Shift<'_> {
    /// The text of a use, once the states have changed.
    pub fn text(&self, it: &Use) -> String {
        it.with_names(|meaning, reference| match meaning {
            Meaning::State => {
                let target = (self.state)(&it.target(self.before, reference)?);
                let viewpoints: Vec<String> =
                    it.viewpoints(self.before).iter().map(|it| (self.viewpoint)(it)).collect();
                // Whoever wrote a longer path than was needed has it as long afterwards.
                let whole = format!("/{target}");
                let slash = whole.rmatch_indices('/').nth(reference.matches('/').count());
                let as_long = slash.map_or(&*whole, |(at, _)| &whole[at + 1..]);
                let mut kept = [reference, as_long].into_iter();
                let kept = kept.find(|text| it.means(self.after, &viewpoints, text, &target));
                Some(kept.map_or_else(|| it.spell(self.after, &viewpoints, &target), str::to_owned))
            }
            // The events that a state raises have its name.
            Meaning::Event => {
                let (start, name) = reference
                    .split_once(".state.")
                    .filter(|it| ["done", "failed"].contains(&it.0))?;
                let state = self.before.resolve(&it.context.state, name)?;
                Some(format!("{start}.state.{}", name_of(&(self.state)(&state))))
            }
            Meaning::Value | Meaning::Field => None,
        })
    }
}

impl Editing<'_> {
    /// Prepares the file's references for a change of its states. `moved` gives a state's new path.
    pub(super) fn shift_states(&mut self, states: Vec<String>, moved: &dyn Fn(&str) -> String) {
        let (before, after) =
            (StatePaths::new(self.states.clone()), StatePaths::new(states.clone()));
        let shift = Shift { before: &before, after: &after, state: moved, viewpoint: moved };
        self.uses().iter().for_each(|it| self.rewrite(it, &shift.text(it)));
        self.states = states;
    }

    /// The page names a state by its whole path, which a person would not.
    pub(super) fn shorten_references(&mut self, path: &Path) {
        let is_long = |it: &Use| it.path.starts_with(path) && it.text.starts_with('/');
        let paths = StatePaths::new(self.states.clone());
        for it in self.uses().into_iter().filter(is_long) {
            let short = it.with_names(|meaning, reference| {
                let target = reference
                    .strip_prefix('/')
                    .filter(|it| meaning == Meaning::State && paths.contains(it))?;
                Some(it.spell(&paths, &it.viewpoints(&paths), target))
            });
            self.rewrite(&it, &short);
        }
    }
}
