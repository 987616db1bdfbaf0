//! Finds each place in a file that may name something.

use std::ops::Range;

use demeanor::tooling::{Meaning, mentions, mentions_in_action};
use demeanor_formats::tooling::Draft;
use serde_json::Value as Json;

use super::{Editing, paths::child};

/// What a value or a key is, as its place tells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    /// The `to` or the `push` of a transition.
    Target,
    Source,
    /// A state in `initial` or `remove`.
    Inner,
    Event,
    Expression,
    Action,
    Param,
    Field,
    Clip,
    Template,
}

pub(super) struct Use {
    pub path: Vec<Json>,
    /// Whether it is the key at that path, and not the value.
    pub is_key: bool,
    pub role: Role,
    pub text: String,
    pub context: Context,
}

#[derive(Clone, Default)]
pub(super) struct Context {
    /// The state that it stands in, which is the root for a template.
    pub state: String,
    pub is_in_template: bool,
    pub is_history: bool,
    /// The `from` of its transition.
    pub sources: Vec<String>,
    /// The events whose fields it may name.
    pub events: Vec<String>,
}

fn role_of(key: &str, outer: Option<Role>) -> Option<Role> {
    Some(match key {
        "to" if outer == Some(Role::Inner) => Role::Inner,
        "to" | "push" => Role::Target,
        "from" => Role::Source,
        "initial" | "remove" => Role::Inner,
        "on" | "send" | "clear" => Role::Event,
        "do" | "enter" | "exit" | "suspend" | "resume" | "then" | "else" | "task" => Role::Action,
        "inputs" => Role::Param,
        "clip" | "points" => Role::Clip,
        "name" if outer == Some(Role::Clip) => Role::Clip,
        "use" => Role::Template,
        "if" | "for" | "after" | "before" | "every" | "cooldown" | "lock" | "fade" | "weight"
        | "blend" | "speed" | "ensure" | "wait" | "repeat" | "retry" | "timeout" | "min"
        | "max" | "default" | "buffer" | "priority" | "length" | "rate" | "animator" | "data"
        | "consts" | "cooldowns" | "params" => Role::Expression,
        _ => return None,
    })
}

/// The texts in a value that is one or a list.
pub(super) fn texts(value: &Json) -> Vec<String> {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Json::as_str).map(str::to_owned).collect()
}

impl Editing<'_> {
    /// What an alias repeats is found at its anchor.
    pub(super) fn uses(&self) -> Vec<Use> {
        let mut uses = uses_in(&self.draft.value(), &self.templates);
        uses.retain(|it| self.draft.has(&it.path));
        uses
    }

    pub(super) fn rewrite(&mut self, it: &Use, text: &str) {
        match it.is_key {
            _ if text == it.text => {}
            true => self.draft.rename(&it.path, text),
            false => self.draft.set(&it.path, &text.into()),
        }
    }
}

pub(super) fn uses_in(file: &Json, templates: &Json) -> Vec<Use> {
    let mut finder = Finder { templates, found: Vec::new(), depth: 0 };
    finder.value(file, &mut Vec::new(), None, &Context::default());
    finder.found
}

struct Finder<'a> {
    templates: &'a Json,
    found: Vec<Use>,
    /// How many templates an argument has been followed through.
    depth: usize,
}

impl Finder<'_> {
    fn value(&mut self, value: &Json, path: &mut Vec<Json>, role: Option<Role>, context: &Context) {
        match (value, role) {
            (Json::String(text), Some(role)) => self.add(path, false, role, text, context),
            (Json::Array(items), _) => {
                for (position, item) in items.iter().enumerate() {
                    path.push(position.into());
                    self.value(item, path, role, context);
                    path.pop();
                }
            }
            (Json::Object(_), _) if Draft::has_names(path) => {
                self.names(value, path, role, context)
            }
            (Json::Object(_), _) => self.keys(value, path, role, context),
            _ => {}
        }
    }

    fn add(&mut self, path: &[Json], is_key: bool, role: Role, text: &str, context: &Context) {
        self.found.push(Use {
            path: path.to_vec(),
            is_key,
            role,
            text: text.to_owned(),
            context: context.clone(),
        });
    }

    fn keys(&mut self, record: &Json, path: &mut Vec<Json>, role: Option<Role>, context: &Context) {
        let mut context = context.clone();
        context.sources.extend(texts(&record["from"]));
        context.events.extend(texts(&record["on"]));
        context.is_history |= record["type"].as_str().is_some_and(|it| it.ends_with("history"));
        for (key, value) in record.as_object().into_iter().flatten() {
            path.push(key.as_str().into());
            self.value(value, path, role_of(key, role), &context);
            for (name, value) in value.as_object().into_iter().flatten() {
                path.push(name.as_str().into());
                match key.as_str() {
                    "rate" => self.add(path, true, Role::Param, name, &context),
                    "data" if record["send"].is_string() => {
                        let context = Context { events: texts(&record["send"]), ..context.clone() };
                        self.add(path, true, Role::Field, name, &context);
                    }
                    "with" | "defaults" => {
                        let used = texts(&record["use"]);
                        let used = used
                            .iter()
                            .map(|it| &self.templates[it])
                            .chain([record].into_iter().filter(|_| key == "defaults"));
                        let role = used
                            .filter_map(|template| self.role_of_argument(template, name))
                            .next();
                        self.value(value, path, role, &context);
                    }
                    _ => {}
                }
                path.pop();
            }
            path.pop();
        }
    }

    fn names(&mut self, table: &Json, path: &mut Vec<Json>, role: Option<Role>, context: &Context) {
        let key = path[path.len() - 1].clone();
        for (name, value) in table.as_object().into_iter().flatten() {
            let mut context = context.clone();
            context.is_in_template |= key == "templates";
            if key == "states" && !context.is_in_template {
                context.state = child(&context.state, name);
            }
            path.push(name.as_str().into());
            self.value(value, path, role, &context);
            path.pop();
        }
    }

    /// An argument is whatever its template takes it for.
    fn role_of_argument(&self, template: &Json, name: &str) -> Option<Role> {
        let mut finder =
            Finder { templates: self.templates, found: Vec::new(), depth: self.depth + 1 };
        let mut template = template.as_object().filter(|_| self.depth < 3)?.clone();
        template.remove("defaults");
        finder.value(&template.into(), &mut Vec::new(), None, &Context::default());
        let spellings = [format!("${name}"), format!("${{{name}}}")];
        let is_in = |text: &str, spelling: &String| {
            text.split(spelling).skip(1).any(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        let found = finder
            .found
            .into_iter()
            .find(|it| spellings.iter().any(|spelling| is_in(&it.text, spelling)))?;
        match found.role {
            role if spellings.contains(&found.text) => Some(role),
            Role::Expression | Role::Action => Some(Role::Expression),
            _ => None,
        }
    }
}

impl Use {
    /// Its text with other names for those in it that `rename` has one for.
    pub fn with_names(&self, rename: impl Fn(Meaning, &str) -> Option<String>) -> String {
        let whole = |meaning| rename(meaning, &self.text).unwrap_or_else(|| self.text.clone());
        let found = match self.role {
            Role::Expression => mentions(&self.text),
            Role::Action => mentions_in_action(&self.text),
            Role::Target | Role::Source | Role::Inner => return whole(Meaning::State),
            Role::Event => return whole(Meaning::Event),
            Role::Param => return whole(Meaning::Value),
            Role::Field => return whole(Meaning::Field),
            Role::Clip | Role::Template => Vec::new(),
        };
        let changes = found
            .into_iter()
            .filter_map(|it| Some((it.bytes, it.meaning.spell(&rename(it.meaning, it.name)?))));
        let changes: Vec<(Range<usize>, String)> = changes.collect();
        changes.into_iter().rev().fold(self.text.clone(), |mut text, (bytes, name)| {
            text.replace_range(bytes, &name);
            text
        })
    }
}
