//! Adds, moves and removes states, and moves transitions.

use demeanor::{Diagnostic, StateDef, tooling::StatePaths};
use demeanor_formats::tooling::{Draft, Path};
use serde_json::Value as Json;

use super::{
    Editing, Result, join, keys_of,
    paths::{below, name_of, parent_of},
    references::Shift,
    uses::{Role, Use},
};

pub(super) fn children_of(state: &str) -> Vec<Json> {
    join(&keys_of(state), "states")
}

impl Editing<'_> {
    pub(super) fn add_state(&mut self, state: &str, position: Option<usize>) -> Result {
        self.check_room_for(state)?;
        self.shift_states([&self.states[..], &[state.to_owned()]].concat(), &str::to_owned);
        let siblings = children_of(parent_of(state));
        let entry = self.draft.entry(&siblings, Some(name_of(state)), &Json::Null);
        self.draft.insert(&siblings, position.unwrap_or(usize::MAX), entry);
        Ok(())
    }

    pub(super) fn move_state(&mut self, state: &str, to: &str, position: Option<usize>) -> Result {
        self.check_known(state)?;
        if self.is_inherited(state) {
            let problem =
                Diagnostic::new(format!("`{state}` comes from a base chart or a template"));
            return Err(problem.help("rename it or move it there"));
        } else if state != to {
            self.check_room_for(to)?;
            if below(state, to).is_some() {
                return Err(Diagnostic::new(format!("`{state}` cannot go inside itself")));
            }
            let moved = |path: &str| {
                below(state, path).map_or(path.to_owned(), |rest| format!("{to}{rest}"))
            };
            // It cannot stay the initial state of a parent that it leaves.
            self.remove_uses(|it, target| {
                let outer = if it.context.is_history {
                    parent_of(&it.context.state)
                } else {
                    &it.context.state
                };
                it.role == Role::Inner
                    && !outer.is_empty()
                    && below(&moved(outer), &moved(target)).is_none()
            });
            let has_namesake = |path: &str| {
                self.states.iter().any(|it| it != state && name_of(it) == name_of(path))
            };
            let former = match parent_of(state) == parent_of(to) {
                true => Some(name_of(state).to_owned()),
                // A save finds a state that has only moved, if its name is enough.
                false => (name_of(state) != name_of(to) || has_namesake(state))
                    .then(|| format!("/{state}")),
            };
            self.shift_states(self.states.iter().map(|it| moved(it)).collect(), &moved);
            self.note_former_name(
                &keys_of(state),
                former.as_deref(),
                &[name_of(to), to, &format!("/{to}")],
            );
        }
        if parent_of(state) == parent_of(to) && position.is_none() {
            self.draft.rename(&keys_of(state), name_of(to));
        } else if let Some(entry) = self.draft.remove(&keys_of(state)) {
            let entry = self.draft.renamed(entry, name_of(to));
            self.draft.insert(&children_of(parent_of(to)), position.unwrap_or(usize::MAX), entry);
            self.prune(&children_of(parent_of(state)));
        }
        Ok(())
    }

    /// What leads to it goes too, as with `remove` in a variant.
    pub(super) fn remove_state(&mut self, state: &str) -> Result {
        self.check_known(state)?;
        let is_inherited = self.is_inherited(state);
        self.remove_uses(|_, target| below(state, target).is_some());
        self.remove(&keys_of(state));
        if is_inherited {
            self.add_to_list(&join(&keys_of(parent_of(state)), "remove"), name_of(state));
        }
        self.states.retain(|it| below(state, it).is_none());
        Ok(())
    }

    pub(super) fn move_transition(&mut self, path: &Path, to: &str, position: usize) -> Result {
        (!to.is_empty()).then(|| self.check_known(to)).transpose()?;
        let paths = StatePaths::new(self.states.clone());
        let shift = Shift {
            before: &paths,
            after: &paths,
            state: &str::to_owned,
            viewpoint: &|_| to.to_owned(),
        };
        for it in self.uses().iter().filter(|it| it.path.starts_with(path)) {
            if it.role == Role::Source || it.context.sources.is_empty() {
                self.rewrite(it, &shift.text(it));
            }
        }
        let entry = self
            .draft
            .remove(path)
            .ok_or_else(|| Diagnostic::new("that transition is not in the file"))?;
        self.draft.insert(&join(&keys_of(to), "transitions"), position, entry);
        self.prune(&path[..path.len() - 1]);
        Ok(())
    }

    /// Takes out the references to some states, each with what cannot do without it.
    fn remove_uses(&mut self, is_gone: impl Fn(&Use, &str) -> bool) {
        let paths = StatePaths::new(self.states.clone());
        let mut uses = self.uses();
        uses.retain(|it| matches!(it.role, Role::Target | Role::Source | Role::Inner));
        uses.retain(|it| it.target(&paths, &it.text).is_some_and(|target| is_gone(it, &target)));
        let mut removed: Option<&Path> = None;
        // From the end, so that no position in a list shifts.
        for it in uses.iter().rev() {
            if removed.is_some_and(|path| it.path.starts_with(path)) {
                continue;
            }
            let Some(key) = it.path.iter().rposition(Json::is_string) else { continue };
            let has_others = |list: &Path| {
                self.draft.get(list).is_some_and(|it| it.as_array().is_some_and(|it| it.len() > 1))
            };
            let length = match (it.path[key].as_str().unwrap_or_default(), it.role) {
                // An argument's state is for a person to replace.
                _ if Draft::has_names(&it.path[..key]) => continue,
                ("from" | "remove" | "initial", _) | (_, Role::Inner)
                    if has_others(&it.path[..=key]) =>
                {
                    it.path.len()
                }
                ("remove" | "initial", _) => key + 1,
                // The last option of a pick takes its transition along.
                _ if key > 1
                    && it.path[key - 2] == "among"
                    && it.path[key - 1].is_number()
                    && !has_others(&it.path[..key - 1]) =>
                {
                    key - 2
                }
                _ => key,
            };
            self.remove(removed.insert(&it.path[..length]));
        }
    }

    /// Whether a base chart or a template has it.
    fn is_inherited(&self, state: &str) -> bool {
        let keys = keys_of(state);
        let uses_template = |length: usize| self.draft.has(&join(&keys[..length], "use"));
        if !self.draft.has(&["extends".into()]) && !(0..keys.len()).step_by(2).any(uses_template) {
            return false;
        }
        let def = self.def_without(&keys).and_then(|def| def.expanded().ok());
        let inside = |outer: &StateDef, name| {
            outer.states.iter().find(|it| it.name.as_str() == name).cloned()
        };
        def.and_then(|def| state.split('/').try_fold(def.root, |outer, name| inside(&outer, name)))
            .is_some()
    }

    fn check_known(&self, state: &str) -> Result {
        match self.states.iter().any(|it| it == state) {
            true => Ok(()),
            false => {
                Err(Diagnostic::unknown("state", state, self.states.iter().map(String::as_str)))
            }
        }
    }

    fn check_room_for(&self, state: &str) -> Result {
        if name_of(state).trim().is_empty() || state.starts_with('/') {
            return Err(Diagnostic::new("a state needs a name"));
        } else if self.states.iter().any(|it| it == state) {
            return Err(Diagnostic::new(format!("there is a state `{state}` already"))
                .help("choose another name"));
        }
        Some(parent_of(state)).filter(|it| !it.is_empty()).map_or(Ok(()), |it| self.check_known(it))
    }
}
