//! The results of the edits that code has made to a chart, which a save needs to find again.
//!
//! Only what an edit leaves behind counts, so it does not matter which closures it used, in which
//! order it was made, or whether a later file has taken it on.

use std::{collections::BTreeMap, fmt, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Chart, Identity, Ix, Moves};
use crate::def::joined;

/// Something that an edit can add or remove. States go by their paths.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) enum Part {
    State(String),
    Param(String),
    /// There is one for each of a transition's events.
    Transition {
        source: String,
        identity: Identity,
        to: Vec<String>,
    },
}

/// How many of each part a chart has.
pub(crate) type Parts = BTreeMap<Part, u32>;

/// How many of each edited part a chart had before its first edit, and has now.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edits(BTreeMap<Part, (u32, u32)>);

/// One edit in a save.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Edit {
    pub part: Part,
    pub is_added: bool,
    /// How many such parts the edit left.
    pub count: u32,
}

impl Chart {
    /// Its edits, for a machine that is made on it. Most charts have none.
    pub(crate) fn first_edits(&self) -> Option<Arc<Edits>> {
        (!self.edits.0.is_empty()).then(|| Arc::clone(&self.edits))
    }

    pub(crate) fn parts(&self) -> Parts {
        let path = |state: Ix| self.hierarchy.path(state);
        let states = self.hierarchy.all().map(|state| Part::State(path(state)));
        let params = self.params.names.iter().map(|name| Part::Param(name.to_owned()));
        let transitions = (0..self.written).flat_map(|index| {
            let (transition, def) = (&self.transitions[index as usize], self.transition_def(index));
            let options = transition.pick.iter().flat_map(|pick| &pick.options);
            let routes =
                options.map(|option| self.transition(self.outcome(option))).chain([transition]);
            let mut to: Vec<String> =
                routes.flat_map(|it| it.route.targets.iter().copied().map(path)).collect();
            to.sort_unstable();
            let identity = Identity::of(def);
            let mut triggers: Vec<String> = def.on.iter().map(|it| format!("on {it}")).collect();
            triggers.extend(def.on.is_empty().then(|| identity.trigger.clone()));
            triggers.into_iter().map(move |trigger| Part::Transition {
                source: path(transition.source),
                identity: Identity { trigger, ..identity.clone() },
                to: to.clone(),
            })
        });
        let mut parts = Parts::new();
        states.chain(params).chain(transitions).for_each(|it| *parts.entry(it).or_default() += 1);
        parts
    }

    /// The edits that it lacks, of those that were made to an earlier chart.
    pub(crate) fn lacking<'a>(&self, edits: &'a [Edit], moves: &Moves) -> Vec<&'a Edit> {
        let parts = if edits.is_empty() { Parts::new() } else { self.parts() };
        let is_made = |edit: &Edit| {
            // A state that has the name of a removed one, and lies elsewhere, is another state.
            let find = |path: &str| match edit.is_added {
                true => moves.follow(path),
                false => self.hierarchy.at_path(path),
            };
            let part = edit.part.renamed(self, |path| Some(self.hierarchy.path(find(path)?)));
            let count = part.and_then(|part| parts.get(&part).copied()).unwrap_or(0);
            if edit.is_added { count >= edit.count } else { count <= edit.count }
        };
        edits.iter().filter(|edit| !is_made(edit)).collect()
    }
}

impl Part {
    fn renamed(&self, chart: &Chart, follow: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let params = &chart.params.names;
        Some(match self {
            Self::State(path) => Self::State(follow(path)?),
            Self::Param(name) => Self::Param(params.get(params.now_or_formerly(name)?).to_owned()),
            Self::Transition { source, identity, to } => {
                let mut to: Vec<String> = to.iter().map(|it| follow(it)).collect::<Option<_>>()?;
                to.sort_unstable();
                Self::Transition { source: follow(source)?, identity: identity.renamed(chart), to }
            }
        })
    }
}

impl Edits {
    /// Adds the edit that turned `before` into `after`.
    pub fn add(&mut self, before: &Parts, after: &Parts) {
        for part in before.keys().chain(after.keys()) {
            let [old, new] = [before, after].map(|parts| parts.get(part).copied().unwrap_or(0));
            if old != new {
                self.0.entry(part.clone()).or_insert((old, new)).1 = new;
            }
        }
    }

    /// Those that came after `first`, which a machine had when it was made.
    pub fn since(&self, first: Option<&Self>) -> Vec<Edit> {
        let edit = |(part, &(before, count)): (&Part, &(u32, u32))| {
            let before = first.and_then(|first| first.0.get(part)).map_or(before, |&(_, it)| it);
            (before != count).then(|| Edit { part: part.clone(), is_added: count > before, count })
        };
        self.0.iter().filter_map(edit).collect()
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.is_added { "added " } else { "removed " })?;
        match &self.part {
            Part::State(path) => write!(f, "the state `{path}`"),
            Part::Param(name) => write!(f, "the parameter `{name}`"),
            Part::Transition { source, identity, to } => {
                let source = if source.is_empty() { "any state" } else { source };
                let arrow = if to.is_empty() { "" } else { " → " };
                let keys = [&identity.trigger, &identity.conditions];
                let keys: String =
                    keys.iter().filter(|it| !it.is_empty()).map(|it| format!(", {it}")).collect();
                write!(f, "the transition `{source}{arrow}{}{keys}`", joined(to))
            }
        }
    }
}
