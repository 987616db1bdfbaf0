//! Adds copies of states or of transitions, with their comments.

use std::collections::HashMap;

use demeanor::{
    Diagnostic,
    tooling::{Meaning, StatePaths},
};
use demeanor_formats::tooling::{Draft, Entry};
use serde_json::Value as Json;

use super::{Editing, Result, join, keys_of, paths::child, states::children_of, uses::Use};

/// The paths of the states in a table, each below `parent`.
fn paths_in(table: &Json, parent: &str) -> Vec<String> {
    let states =
        table.as_object().into_iter().flatten().map(|(name, keys)| (child(parent, name), keys));
    states
        .flat_map(|(path, keys)| [paths_in(&keys["states"], &path), vec![path]].concat())
        .collect()
}

impl Editing<'_> {
    pub(super) fn paste(&mut self, into: &str, text: &str) -> Result {
        let piece = Draft::read(&text.replace("\r\n", "\n").replace('\n', self.draft.line_end()))?;
        let (value, mut entries) = (piece.value(), piece.into_entries());
        // JSON is what the page copies when it has no text for something.
        if serde_json::from_str::<Json>(text).is_ok() {
            let list = if value.is_array() {
                join(&keys_of(into), "transitions")
            } else {
                children_of(into)
            };
            for (at, entry) in entries.iter_mut().enumerate() {
                *entry = self.draft.entry(
                    &list,
                    entry.name(),
                    entry.name().map_or(&value[at], |it| &value[it]),
                );
            }
        }
        if entries.is_empty() {
            return Err(Diagnostic::new("the clipboard has neither states nor transitions"));
        } else if value.is_array() {
            let list = join(&keys_of(into), "transitions");
            entries.into_iter().for_each(|entry| self.draft.insert(&list, usize::MAX, entry));
            return Ok(());
        }
        self.paste_states(into, &value, entries);
        Ok(())
    }

    /// A reference from one copy to another goes to that copy.
    fn paste_states(&mut self, into: &str, table: &Json, entries: Vec<Entry>) {
        let mut names: Vec<(String, String)> = Vec::new();
        for name in entries.iter().filter_map(Entry::name) {
            let is_free = |new: &String| {
                !self.states.contains(&child(into, new))
                    && (new == name || table.get(new).is_none())
            };
            let mut choices =
                [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
            names.extend(choices.find(is_free).map(|new| (name.to_owned(), new)));
        }
        let pasted = |path: &str| {
            let (top, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
            names
                .iter()
                .find(|(old, _)| old == top)
                .map_or(String::new(), |(_, new)| child(into, new) + rest)
        };
        let (inner, outer) = (paths_in(table, ""), StatePaths::new(self.states.clone()));
        let states = self.states.iter().cloned().chain(inner.iter().map(|it| pasted(it))).collect();
        self.shift_states(states, &str::to_owned);
        for (entry, (_, name)) in entries.into_iter().zip(&names) {
            let entry = self.draft.renamed(entry, name);
            self.draft.insert(&children_of(into), usize::MAX, entry);
        }
        // A save's state can be only one of them.
        inner
            .iter()
            .for_each(|it| drop(self.draft.remove(&join(&keys_of(&pasted(it)), "formerly"))));

        let (piece, all) = (StatePaths::new(inner.clone()), StatePaths::new(self.states.clone()));
        let origins: HashMap<String, &String> = inner.iter().map(|it| (pasted(it), it)).collect();
        for it in self.uses() {
            let Some(origin) = origins.get(&it.context.state) else { continue };
            let target = |it: &Use, reference: &str| {
                let copy = it.resolve(&piece, origin, reference).map(|path| pasted(&path));
                copy.or_else(|| it.target(&all, reference))
                    .or_else(|| outer.resolve(into, reference))
            };
            let text = it.with_names(|meaning, reference| {
                let target = target(&it, reference).filter(|_| meaning == Meaning::State)?;
                (it.target(&all, reference).as_ref() != Some(&target))
                    .then(|| it.spell(&all, &it.viewpoints(&all), &target))
            });
            self.rewrite(&it, &text);
        }
    }
}
