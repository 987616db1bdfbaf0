//! Spells what is new in a draft as the rest of its file is spelt.

use serde_json::Value as Json;

use super::tree::{BREAKS, Body, Entry, Group, Item};
use crate::{
    characters::composed,
    document::emit::{LINE, TABLES, quoted, word},
};

/// The first line end in a text, which is the one that new lines get.
pub fn line_end(text: &str) -> &'static str {
    let rest = &text[text.find(BREAKS).unwrap_or(text.len())..];
    ["\r\n", "\r"].into_iter().find(|it| rest.starts_with(it)).unwrap_or("\n")
}

/// A file's habits.
#[derive(Clone, Copy)]
pub(super) struct Style {
    pub line_end: &'static str,
    /// How far a block map, and a block list, is indented.
    steps: [usize; 2],
    pub is_json: bool,
}

impl Style {
    pub fn of(text: &str, root: &Item) -> Self {
        fn step(item: &Item, is_map: bool) -> Option<usize> {
            item.block()?.entries.iter().find_map(|entry| {
                let block =
                    entry.value.block().filter(|it| entry.key.is_some() && it.is_map == is_map);
                block.map(|it| it.step).or_else(|| step(&entry.value, is_map))
            })
        }

        let first_key =
            root.group().filter(|it| it.is_flow).and_then(|it| it.entries.first()?.key.as_ref());
        let of_maps = step(root, true).unwrap_or(2);
        Self {
            line_end: line_end(text),
            steps: [of_maps, step(root, false).unwrap_or(of_maps)],
            is_json: first_key.is_some_and(|(raw, _)| raw.starts_with('"')),
        }
    }

    pub fn group(self, is_map: bool, is_flow: bool) -> Group {
        Group {
            is_map,
            is_flow,
            is_compact: !is_flow,
            step: self.steps[usize::from(!is_map)],
            ..Group::default()
        }
    }

    /// `old` is how the key that it replaces was written.
    pub fn key(self, name: &str, old: &str) -> (String, String) {
        let name = composed(name).into_owned();
        let is_number = !self.is_json && name.parse::<f64>().is_ok_and(f64::is_finite);
        (
            if is_number && !old.starts_with(['"', '\'']) {
                name.clone()
            } else {
                self.text(&name, old)
            },
            name,
        )
    }

    pub fn word(self, text: &str, old: &str) -> Body {
        let text = composed(text);
        let is_literal = text.trim() == text
            && text.parse().is_ok_and(|it: Json| it.is_number() || it.is_boolean());
        let is_bare = is_literal && (self.is_json || !old.starts_with(['"', '\'']));
        Body::Word {
            raw: if is_bare { text.to_string() } else { self.text(&text, old) },
            value: Json::from(&*text),
        }
    }

    /// The word that takes an inherited key away.
    pub fn null() -> Body {
        Body::Word { raw: "null".to_owned(), value: Json::Null }
    }

    fn text(self, text: &str, old: &str) -> String {
        // The signs that the old text had without quotes need none now.
        let plainer = || text.replace(|it| ",`|\"[]{}".contains(it) && old.contains(it), "_");
        match old.chars().next() {
            Some('\'') if !quoted(&text.replace(['"', '\\'], "")).contains('\\') => {
                format!("'{}'", text.replace('\'', "''"))
            }
            Some('"' | '\'') => quoted(text),
            _ if self.is_json => quoted(text),
            Some(first)
                if first != '|'
                    && first != '>'
                    && text.starts_with(char::is_alphanumeric)
                    && word(&plainer()) == plainer() =>
            {
                text.to_owned()
            }
            _ => word(text),
        }
    }

    /// A new entry. In a block, its value is one too if it is a table or would not fit on a line.
    pub fn entry(self, name: Option<&str>, value: &Json, is_in_flow: bool) -> Entry {
        let is_table = |name: &str| TABLES.contains(&name);
        let has_table = value.as_object().is_some_and(|it| it.keys().any(|key| is_table(key)));
        let is_flow = is_in_flow
            || !(name.is_some_and(is_table)
                || has_table
                || value.to_string().chars().count() > LINE);
        let children: Vec<(Option<&str>, &Json)> = match value {
            Json::Array(items) => items.iter().map(|it| (None, it)).collect(),
            Json::Object(pairs) => pairs.iter().map(|(key, it)| (Some(key.as_str()), it)).collect(),
            _ => Vec::new(),
        };
        let body = match value {
            Json::Null if !is_in_flow && name.is_some() => Body::default(),
            Json::Null | Json::Array(_) | Json::Object(_) => {
                let mut group = self.group(!value.is_array(), is_flow || children.is_empty());
                for (position, (name, value)) in children.into_iter().enumerate() {
                    group.insert(position, self.entry(name, value, is_flow));
                }
                Body::Group(group)
            }
            Json::String(text) => self.word(text, ""),
            other => self.word(&other.to_string(), ""),
        };
        let gap = if name.is_some() { ": " } else { "" }.to_owned();
        Entry {
            key: name.map(|it| self.key(it, "")),
            gap,
            value: Item::new(body),
            ..Entry::default()
        }
    }

    /// Turns a flow into a block, with its comments.
    pub fn open(self, group: &mut Group) {
        let (mut entries, close) =
            (std::mem::take(&mut group.entries), self.comments(&group.close));
        entries.iter_mut().for_each(|entry| self.open_entry(entry));
        *group = Group { entries, close, ..self.group(group.is_map, false) };
    }

    pub fn open_entry(self, entry: &mut Entry) {
        let above = std::mem::take(&mut entry.loose)
            + &entry.lead
            + &std::mem::take(&mut entry.before_comma);
        (entry.lead, entry.column) = (self.comments(&above) + self.line_end, 0);
    }

    /// Each on a new line.
    fn comments(self, text: &str) -> String {
        let lines = text.split(BREAKS).map(str::trim).filter(|it| !it.is_empty());
        lines.map(|it| format!("{}{it}", self.line_end)).collect()
    }
}
