//! What an editor does to a chart's file. Each edit also mends what it would break elsewhere in it.

mod names;
mod paste;
mod paths;
mod references;
mod states;
mod uses;

use demeanor::{Chart, ChartDef, Diagnostic};
use demeanor_formats::tooling::{Draft, Path};
use serde::Deserialize;
use serde_json::Value as Json;

type Result<T = ()> = std::result::Result<T, Diagnostic>;

/// A `path` leads through the file's keys. A state goes by its own path, and the root's is empty.
#[derive(Debug, Deserialize)]
#[serde(tag = "edit", rename_all = "kebab-case")]
pub(crate) enum Edit {
    Set {
        path: Vec<Json>,
        value: Json,
    },
    Remove {
        path: Vec<Json>,
    },
    /// Writes `null` over what is inherited.
    TakeAway {
        path: Vec<Json>,
    },
    /// Adds an item to the list at `path`.
    Insert {
        path: Vec<Json>,
        position: usize,
        value: Json,
    },
    /// Puts a transition elsewhere in its list, or in that of another state.
    MoveTransition {
        path: Vec<Json>,
        to: String,
        position: usize,
    },
    AddState {
        state: String,
        position: Option<usize>,
    },
    /// Renames a state, nests it elsewhere, or puts it elsewhere among its siblings.
    MoveState {
        state: String,
        to: String,
        position: Option<usize>,
    },
    RemoveState {
        state: String,
    },
    /// Renames a parameter, a constant, an event, a field, a cooldown, a clip or a template.
    Rename {
        path: Vec<Json>,
        to: String,
    },
    /// Adds copies of the states or the transitions in a piece of a file.
    Paste {
        into: String,
        text: String,
    },
}

/// A file while it is changed.
pub(crate) struct Editing<'a> {
    draft: Draft,
    /// The paths of all states but the root, inherited ones too.
    states: Vec<String>,
    /// The chart before the first edit.
    chart: &'a Chart,
    /// Its templates, with those of its other files.
    templates: Json,
    /// Reads a text in place of the file, with the files that it names.
    read: &'a dyn Fn(&str) -> Option<ChartDef>,
}

/// Where a state's keys are in a file.
fn keys_of(state: &str) -> Vec<Json> {
    state.split_terminator('/').flat_map(|name| ["states".into(), name.into()]).collect()
}

fn join(path: &Path, step: impl Into<Json>) -> Vec<Json> {
    path.iter().cloned().chain([step.into()]).collect()
}

impl<'a> Editing<'a> {
    /// `chart` was compiled from `def`, which was read from the same text as `draft`.
    pub fn start(
        draft: Draft,
        def: &ChartDef,
        chart: &'a Chart,
        read: &'a dyn Fn(&str) -> Option<ChartDef>,
    ) -> Self {
        let mut only_templates = ChartDef::default();
        only_templates.templates.clone_from(&def.templates);
        let templates = demeanor_formats::tooling::def_value(&only_templates)["templates"].take();
        let states = chart.states().map(|state| state.path()).collect();
        Self { draft, states, chart, templates, read }
    }

    pub fn apply(&mut self, edit: &Edit) -> Result {
        match edit {
            Edit::Set { path, value } => {
                self.draft.set(path, value);
                path.last()
                    .is_some_and(|it| it != "transitions")
                    .then(|| self.shorten_references(path));
            }
            Edit::Remove { path } => self.remove(path),
            Edit::TakeAway { path } => self.draft.take_away(path),
            Edit::Insert { path, position, value } => {
                let position = self
                    .draft
                    .get(path)
                    .and_then(|it| Some(it.as_array()?.len()))
                    .unwrap_or(0)
                    .min(*position);
                let entry = self.draft.entry(path, None, value);
                self.draft.insert(path, position, entry);
                self.shorten_references(&join(path, position));
            }
            Edit::MoveTransition { path, to, position } => {
                self.move_transition(path, to, *position)?
            }
            Edit::AddState { state, position } => self.add_state(state, *position)?,
            Edit::MoveState { state, to, position } => self.move_state(state, to, *position)?,
            Edit::RemoveState { state } => self.remove_state(state)?,
            Edit::Rename { path, to } => self.rename(path, to)?,
            Edit::Paste { into, text } => self.paste(into, text)?,
        }
        Ok(())
    }

    pub fn write(&self) -> Result<(String, Draft)> {
        self.draft.write()
    }

    /// Declares the events that `changed` has lost with their last transition, since a game may
    /// still send them. Returns whether there were any.
    pub fn keep_events(&mut self, changed: &Chart, is_wanted: impl Fn(&str) -> bool) -> bool {
        let is_declared =
            |name: &str| self.chart.def().events.iter().any(|it| it.name.as_str() == name);
        let is_own =
            |name: &str| name.starts_with("done.state.") || name.starts_with("failed.state.");
        let names = self.chart.events().map(|event| event.name());
        let lost = names.filter(|it| {
            changed.event(*it).is_err() && !is_own(it) && !is_declared(it) && is_wanted(it)
        });
        let lost: Vec<&str> = lost.collect();
        lost.iter().for_each(|&name| self.draft.set(&["events".into(), name.into()], &Json::Null));
        !lost.is_empty()
    }

    /// What the file would say, with those that it names, if it lacked an entry.
    fn def_without(&self, path: &Path) -> Option<ChartDef> {
        let mut without = self.draft.clone();
        without.remove(path);
        (self.read)(&without.write().ok()?.0)
    }

    /// A list or a table goes with its last entry.
    fn remove(&mut self, path: &Path) {
        self.draft.remove(path);
        self.prune(&path[..path.len().saturating_sub(1)]);
    }

    fn prune(&mut self, path: &Path) {
        let Some((key, outer)) = path.split_last() else { return };
        if self.draft.is_empty(path) && key.is_string() && !Draft::has_names(outer) {
            self.remove(path);
        }
    }
}
