//! Writes a model in one of the many ways in which people would.

use fastrand::Rng;

use super::model::{Id, Model, PARAM, ROOT};

pub struct File {
    pub name: &'static str,
    pub text: String,
    pub lines: Vec<Line>,
    pub line_end: &'static str,
}

#[derive(Clone)]
pub struct Line {
    pub text: String,
    /// What is written on it.
    pub owners: Vec<Id>,
    pub comment: Option<String>,
}

/// A value under its key, or in a list.
struct Entry {
    key: Option<String>,
    owner: Id,
    value: Value,
}

enum Value {
    Word(String),
    Map(Vec<Entry>),
    List(Vec<Entry>),
}

fn entry(key: &str, owner: Id, value: Value) -> Entry {
    Entry { key: Some(key.to_owned()), owner, value }
}

fn keys(model: &Model, id: Id) -> Vec<Entry> {
    let links = model.state(id).links.iter().map(|link| {
        let target = match model.has_namesake(link.target) {
            true => format!("/{}", model.path(link.target)),
            false => model.state(link.target).name.clone(),
        };
        let keys = [
            ("on", Some(format!("e{}", link.id))),
            ("if", model.guard(link)),
            ("to", Some(target)),
        ];
        let keys =
            keys.into_iter().filter_map(|(key, it)| Some(entry(key, link.id, Value::Word(it?))));
        Entry { key: None, owner: link.id, value: Value::Map(keys.collect()) }
    });
    let links: Vec<_> = links.collect();
    let children =
        model.children(id).map(|it| entry(&it.name, it.id, Value::Map(keys(model, it.id))));
    let children: Vec<_> = children.collect();
    let keys = [
        model.state(id).lock.clone().map(|it| entry("lock", id, Value::Word(it))),
        (!links.is_empty()).then(|| entry("transitions", id, Value::List(links))),
        (!children.is_empty()).then(|| entry("states", id, Value::Map(children))),
    ];
    keys.into_iter().flatten().collect()
}

struct Writer<'a> {
    rng: &'a mut Rng,
    is_json: bool,
    indent: usize,
    lines: Vec<Line>,
}

pub fn write(model: &Model, rng: &mut Rng) -> File {
    let params = Value::Map(vec![entry(&model.param, PARAM, Value::Word("3".into()))]);
    let root: Vec<_> =
        [entry("params", PARAM, params)].into_iter().chain(keys(model, ROOT)).collect();
    let (is_json, indent) = (rng.u8(..5) == 0, 2 * rng.usize(1..3));
    let line_end = if rng.u8(..3) == 0 { "\r\n" } else { "\n" };
    let mut writer = Writer { rng, is_json, indent, lines: Vec::new() };
    match is_json {
        true => writer.json(&Entry { key: None, owner: ROOT, value: Value::Map(root) }, 0, ""),
        false => root.iter().for_each(|it| writer.yaml(it, "")),
    }
    let Writer { lines, .. } = writer;
    let text = lines.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(line_end);
    let text = text + if rng.u8(..5) == 0 { "" } else { line_end };
    File { name: if is_json { "chart.json" } else { "chart.yaml" }, text, lines, line_end }
}

impl Writer<'_> {
    fn word(&mut self, text: &str) -> String {
        match self.rng.u8(..8) {
            _ if text == "3" => text.to_owned(),
            way if way == 0 || self.is_json => format!("\"{text}\""),
            way if way == 1 || text.contains(':') => format!("'{}'", text.replace('\'', "''")),
            _ => text.to_owned(),
        }
    }

    fn key(&mut self, entry: &Entry) -> String {
        entry.key.as_ref().map_or(String::new(), |key| self.word(key) + ": ")
    }

    fn flow(&mut self, entry: &Entry, owners: &mut Vec<Id>) -> String {
        owners.push(entry.owner);
        let (entries, open, close) = match &entry.value {
            Value::Word(text) => return self.word(text),
            Value::Map(entries) if entries.is_empty() || self.rng.bool() => (entries, "{", "}"),
            Value::Map(entries) => (entries, "{ ", " }"),
            Value::List(entries) => (entries, "[", "]"),
        };
        let entries = entries.iter().map(|it| self.key(it) + &self.flow(it, owners));
        format!("{open}{}{close}", entries.collect::<Vec<_>>().join(", "))
    }

    fn add(&mut self, text: String, owners: Vec<Id>, has_comment: bool) {
        let comment = has_comment.then(|| format!("# 注 {}.", self.lines.len()));
        let gap = if text.trim().is_empty() || !has_comment { "" } else { " " };
        let text = format!("{text}{gap}{}", comment.as_deref().unwrap_or_default());
        self.lines.push(Line { text, owners, comment });
    }

    /// `lead` is what stands before it on its line.
    fn yaml(&mut self, entry: &Entry, lead: &str) {
        // A key such as `lock` takes its comments along when it goes, and the model does not number it.
        let is_lasting =
            entry.key.as_deref().is_none_or(|it| !["lock", "transitions", "states"].contains(&it));
        if is_lasting && !lead.contains('-') && self.rng.u8(..5) == 0 {
            self.add(lead.to_owned(), vec![entry.owner], true);
        }
        let (mut owners, has_comment) = (vec![entry.owner], is_lasting && self.rng.u8(..4) == 0);
        let head =
            format!("{lead}{}", if entry.key.is_some() { self.key(entry) } else { "- ".into() });
        match &entry.value {
            Value::Map(keys) if entry.key.is_none() && self.rng.bool() => {
                let leads =
                    [head.clone()].into_iter().chain(std::iter::repeat(head.replace('-', " ")));
                keys.iter().zip(leads).for_each(|(it, lead)| self.yaml(it, &lead));
            }
            Value::Map(entries) | Value::List(entries)
                if entry.key.is_some() && self.rng.u8(..5) > 0 =>
            {
                self.add(head.trim_end().to_owned(), owners, has_comment);
                let is_flush = matches!(entry.value, Value::List(_)) && self.rng.u8(..3) == 0;
                let lead = " ".repeat(lead.len() + if is_flush { 0 } else { self.indent });
                entries.iter().for_each(|it| self.yaml(it, &lead));
            }
            _ => {
                let text = head + &self.flow(entry, &mut owners);
                self.add(text, owners, has_comment);
            }
        }
    }

    fn json(&mut self, entry: &Entry, depth: usize, comma: &str) {
        let (lead, mut owners) = (" ".repeat(depth * self.indent), vec![entry.owner]);
        let head = lead.clone() + &self.key(entry);
        match &entry.value {
            Value::Map(entries) | Value::List(entries)
                if !entries.is_empty() && (depth == 0 || self.rng.u8(..4) > 0) =>
            {
                let (open, close) =
                    if matches!(entry.value, Value::Map(_)) { ('{', '}') } else { ('[', ']') };
                self.add(format!("{head}{open}"), owners.clone(), false);
                for (at, inner) in entries.iter().enumerate() {
                    self.json(inner, depth + 1, if at + 1 < entries.len() { "," } else { "" });
                }
                self.add(format!("{lead}{close}{comma}"), owners, false);
            }
            _ => {
                let text = head + &self.flow(entry, &mut owners) + comma;
                self.add(text, owners, false);
            }
        }
    }
}
