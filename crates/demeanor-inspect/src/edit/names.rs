//! Renames what a chart declares.

use demeanor::{Diagnostic, tooling::Meaning};
use demeanor_formats::tooling::{Path, def_value};
use serde_json::{Value as Json, json};

use super::{
    Editing, Result, join,
    uses::{Role, Use, texts},
};

/// What follows `family` in the name of that event, or of one such as `hit.fire` that belongs to it.
fn in_family<'a>(family: &str, event: &'a str) -> Option<&'a str> {
    event.strip_prefix(family).filter(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl Editing<'_> {
    /// `path` leads to the declaration. An event may have none yet.
    pub(super) fn rename(&mut self, path: &Path, to: &str) -> Result {
        let steps: Vec<&str> = path.iter().filter_map(Json::as_str).collect();
        let (table, name) = match steps[..] {
            [table, name] | [_, _, table @ "data", name] => (table, name),
            _ => return Err(Diagnostic::new("only what the chart declares can be renamed")),
        };
        let is_taken = self.draft.has(&join(&path[..path.len() - 1], to))
            || table == "events" && self.chart.events().any(|it| it.name() == to);
        if to.trim().is_empty() || is_taken {
            return Err(
                Diagnostic::new(format!("the name `{to}` is not free")).help("choose another")
            );
        } else if !self.draft.has(path) && table != "events" || self.is_overridden(path) {
            return Err(Diagnostic::new(format!("`{name}` comes from another file"))
                .help("rename it there"));
        }
        let renamed = |it: &Use| match (table, it.role) {
            ("clips", Role::Clip) | ("templates", Role::Template) if it.text == name => {
                to.to_owned()
            }
            // This key takes the name as it is, and not as an expression.
            ("cooldowns", _)
                if it.text == name && it.path.last().is_some_and(|key| key == "cooldown") =>
            {
                to.to_owned()
            }
            _ => it.with_names(|meaning, old| match (table, meaning) {
                ("params" | "consts", Meaning::Value) => (old == name).then(|| to.to_owned()),
                ("events", Meaning::Event) => Some(format!("{to}{}", in_family(name, old)?)),
                ("data", Meaning::Field) => {
                    let has_field =
                        it.context.events.iter().any(|event| in_family(steps[1], event).is_some());
                    (has_field && old == name).then(|| to.to_owned())
                }
                _ => None,
            }),
        };
        // A key is renamed after what stands under it.
        let mut uses = self.uses();
        uses.sort_by_key(|it| it.is_key);
        uses.iter().for_each(|it| self.rewrite(it, &renamed(it)));

        let declared = self.draft.get(&path[..1]).filter(|_| table == "events").unwrap_or_default();
        for event in
            declared.as_object().into_iter().flat_map(|it| it.keys()).filter(|it| *it != name)
        {
            in_family(name, event).into_iter().for_each(|rest| {
                self.rename_declaration(&join(&path[..1], &**event), &format!("{to}{rest}"))
            });
        }
        self.rename_declaration(path, to);
        Ok(())
    }

    /// Whether another file declares it too, and would go on with its own under the old name.
    fn is_overridden(&self, path: &Path) -> bool {
        let has_others = ["extends", "include"].iter().any(|&key| self.draft.has(&[key.into()]));
        let def = has_others.then(|| self.def_without(path)).flatten().map(|it| def_value(&it));
        def.is_some_and(|def| {
            path.iter().filter_map(Json::as_str).try_fold(&def, |it, key| it.get(key)).is_some()
        })
    }

    fn rename_declaration(&mut self, path: &Path, to: &str) {
        let [.., table, name] = path else { return };
        if table == "params" || table == "data" || table == "events" {
            if let Some(default) = self.draft.get(path).filter(Json::is_string) {
                self.draft.set(path, &json!({ "default": default }));
            } else if self.draft.get(path).is_none_or(|it| it.is_null()) {
                self.draft.set(path, &json!({ "formerly": name }));
            }
            self.note_former_name(path, name.as_str(), &[to]);
        }
        self.draft.rename(path, to);
    }

    /// Lets saves and the game find something under its old name. `present` are its new ones, which it may have had before.
    pub(super) fn note_former_name(&mut self, path: &Path, former: Option<&str>, present: &[&str]) {
        let path = join(path, "formerly");
        let old = texts(&self.draft.get(&path).unwrap_or_default());
        let mut names: Vec<&str> =
            old.iter().map(String::as_str).filter(|it| !present.contains(it)).collect();
        names.extend(former.filter(|it| !names.contains(it)));
        match names[..] {
            [] => drop(self.draft.remove(&path)),
            [name] => self.draft.set(&path, &name.into()),
            _ => self.draft.set(&path, &names.into()),
        }
    }

    /// For a key that takes one name or a list.
    pub(super) fn add_to_list(&mut self, path: &Path, name: &str) {
        let mut names = texts(&self.draft.get(path).unwrap_or_default());
        names.push(name.to_owned());
        self.draft.set(path, &names.into());
    }
}
