//! Changes a draft.

use std::mem::take;

use serde_json::Value as Json;

use super::{
    Draft, Path,
    fresh::Style,
    tree::{BREAKS, Body, Entry, Group, Item},
};
use crate::document::{chart_keys, transition_keys};

/// The keys under which stand names of the chart's own, in place of further keys.
const BY_NAME: [&str; 13] = [
    "states",
    "templates",
    "params",
    "events",
    "clips",
    "consts",
    "cooldowns",
    "data",
    "rate",
    "animator",
    "with",
    "defaults",
    "points",
];

impl Draft {
    /// Whether the keys of the map at a path are names, such as those of states.
    pub fn has_names(path: &Path) -> bool {
        path.iter().fold(false, |is_name, step| {
            !is_name && step.as_str().is_some_and(|it| BY_NAME.contains(&it))
        })
    }

    /// Makes the value at a path say this, and keeps all in it that says so already. What leads
    /// there is added if it is missing.
    pub fn set(&mut self, path: &Path, value: &Json) {
        let Some((last, outer)) = path.split_last() else { return };
        let style = self.style;
        let group = self.group_at(outer, last.is_string());
        match group.position(last) {
            Some(position) => {
                let mut spare = Vec::new();
                commented_items(&group.entries[position].value, &mut spare);
                let is_in_flow = group.is_flow;
                Assignment { style, spare }.assign(
                    &mut group.entries[position],
                    value,
                    &mut path.to_vec(),
                    is_in_flow,
                );
            }
            None => group.add(style.entry(last.as_str(), value, group.is_flow), outer),
        }
    }

    /// Writes `null` at a path, which takes away what is inherited.
    pub fn take_away(&mut self, path: &Path) {
        self.set(path, &"null".into());
        self.entry_at(path).into_iter().for_each(|entry| entry.value.body = Style::null());
    }

    /// Takes an entry out, with its comments.
    pub fn remove(&mut self, path: &Path) -> Option<Entry> {
        let (last, outer) = path.split_last()?;
        self.entry_at(path)?;
        let group = self.group_at(outer, last.is_string());
        Some(group.remove(group.position(last)?))
    }

    /// An entry for [`insert`](Self::insert).
    pub fn entry(&mut self, path: &Path, name: Option<&str>, value: &Json) -> Entry {
        let style = self.style;
        style.entry(name, value, self.group_at(path, name.is_some()).is_flow)
    }

    /// Puts an entry in the map or list at a path, or last if the position is past its end.
    pub fn insert(&mut self, path: &Path, position: usize, mut entry: Entry) {
        let style = self.style;
        let group = self.group_at(path, entry.key.is_some());
        let opens = group.is_flow && !style.is_json && entry.needs_block();
        if opens {
            style.open(group);
        } else if group.is_flow {
            entry = style.for_flow(entry);
        }
        if !group.is_flow && !entry.lead.ends_with(BREAKS) {
            style.open_entry(&mut entry);
        }
        group.insert(position, entry);
        // A block cannot stand in a flow, so those around it become blocks too.
        for depth in (0..path.len()).rev().filter(|_| opens) {
            let outer = self.group_at(&path[..depth], path[depth].is_string());
            outer.is_flow.then(|| style.open(outer));
        }
    }

    /// Gives an entry another key, where it stands.
    pub fn rename(&mut self, path: &Path, name: &str) {
        let style = self.style;
        for key in self.entry_at(path).into_iter().flat_map(|entry| &mut entry.key) {
            *key = style.key(name, &key.0);
        }
    }

    /// Gives an entry that has been taken out another key.
    pub fn renamed(&self, mut entry: Entry, name: &str) -> Entry {
        entry.key =
            entry.key.map(|old| if old.1 == name { old } else { self.style.key(name, &old.0) });
        entry
    }

    fn entry_at(&mut self, path: &Path) -> Option<&mut Entry> {
        let (last, outer) = path.split_last()?;
        // Only a path that leads somewhere may spell an alias out.
        self.root
            .at(path)
            .map(drop)
            .or_else(|| path.iter().try_fold(&self.value(), step_into).map(drop))?;
        let group = self.group_at(outer, last.is_string());
        group.position(last).map(|position| &mut group.entries[position])
    }

    /// The map or the list at a path. Whatever is there is made into one.
    fn group_at(&mut self, path: &Path, is_map: bool) -> &mut Group {
        let style = self.style;
        let kinds = || path.iter().map(Json::is_string).chain([is_map]);
        let mut group = self.root.make_group(style, kinds().next() == Some(true), false);
        for ((depth, step), is_map) in path.iter().enumerate().zip(kinds().skip(1)) {
            if group.position(step).is_none() {
                let entry = Entry {
                    value: Item::default(),
                    ..style.entry(step.as_str(), &Json::Null, false)
                };
                group.add(entry, &path[..depth]);
            }
            let (position, is_flow) =
                (group.position(step).unwrap_or(group.entries.len() - 1), group.is_flow);
            group = group.entries[position].value.make_group(style, is_map, is_flow);
        }
        group
    }
}

fn step_into<'a>(value: &'a Json, step: &Json) -> Option<&'a Json> {
    step.as_str().map_or_else(|| value.get(step.as_u64()? as usize), |key| value.get(key))
}

impl Item {
    /// An alias is spelt out, and one value that stands for a list of one is put in a list.
    fn make_group(&mut self, style: Style, is_map: bool, is_in_flow: bool) -> &mut Group {
        if self.raw().is_some_and(|raw| raw.starts_with('*')) {
            *self = style.entry(None, &self.value(), is_in_flow).value;
        }
        let is_fit = self.group().is_some_and(|it| {
            it.is_map == is_map
                && (is_in_flow
                    || style.is_json
                    || !it.entries.is_empty()
                    || !it.close.trim().is_empty())
        });
        if !is_fit {
            let old = take(self);
            let is_wrapped = !is_map && !old.is_empty();
            let old = Entry { value: old, ..Entry::default() };
            let mut group = style
                .group(is_map, is_in_flow || style.is_json || is_wrapped && !old.needs_block());
            is_wrapped.then(|| group.insert(0, old));
            self.body = Body::Group(group);
        }
        let Body::Group(group) = &mut self.body else { unreachable!("it has been made one") };
        group
    }
}

impl Entry {
    fn needs_block(&self) -> bool {
        let is_unsafe = |raw: &str| {
            raw.starts_with(['|', '>'])
                || !raw.starts_with(['"', '\'']) && raw.contains([',', '[', ']', '{', '}'])
        };
        self.value.block().is_some_and(|it| !it.entries.is_empty())
            || self.value.raw().is_some_and(is_unsafe)
            || self.has_comment() && self.lead.ends_with(BREAKS)
    }
}

impl Style {
    fn for_flow(self, mut entry: Entry) -> Entry {
        entry.gap = entry.gap.trim_start().to_owned();
        // What is pasted into JSON has to become JSON.
        let is_blank = entry.value.is_empty() && entry.value.group().is_none_or(|it| !it.is_flow);
        match self.is_json && entry.bytes.is_empty() {
            true => self.entry(entry.name(), &entry.value.value(), true),
            false if is_blank => {
                let Entry { gap, value, .. } = self.entry(entry.name(), &Json::Null, true);
                Entry { gap, value, ..entry }
            }
            false => entry,
        }
    }
}

impl Group {
    /// Adds a name last, and a key where the manual has it. `path` leads to the group.
    fn add(&mut self, entry: Entry, path: &Path) {
        let is_transition = path.iter().rev().nth(1).is_some_and(|it| it == "transitions")
            && !path[path.len() - 1].is_string();
        let order = if is_transition { transition_keys() } else { chart_keys() };
        let rank = |entry: &Entry| order.iter().position(|&it| Some(it) == entry.name());
        let position = rank(&entry).filter(|_| !Draft::has_names(path)).map(|own| {
            self.entries
                .iter()
                .rposition(|it| rank(it).is_none_or(|other| other < own))
                .map_or(0, |it| it + 1)
        });
        self.insert(position.unwrap_or(usize::MAX), entry);
    }

    /// The entry is spaced as its neighbours are.
    pub(super) fn insert(&mut self, position: usize, mut entry: Entry) {
        let position = position.min(self.entries.len());
        let neighbour = self.entries.get(position.max(1)).or(self.entries.last());
        if self.is_flow {
            let space = neighbour.map_or("", |it| last_space(&it.lead));
            if !entry.lead.contains('#') {
                entry.column = neighbour.map_or(entry.column, |it| it.column);
                entry.lead =
                    if space.is_empty() && self.entries.len() < 2 { " " } else { space }.to_owned();
            }
            match self.entries.first_mut().filter(|_| position == 0) {
                Some(first) if first.lead.contains('#') || entry.lead.contains('#') => {}
                Some(first) => std::mem::swap(&mut first.lead, &mut entry.lead),
                None if position == 0 && !entry.lead.contains('#') => {
                    entry.lead = if self.is_map { " " } else { "" }.to_owned();
                    self.close = if self.close.is_empty() {
                        entry.lead.clone()
                    } else {
                        take(&mut self.close)
                    };
                }
                None => {}
            }
        } else {
            let blank_lines = neighbour
                .map(|it| &it.loose)
                .filter(|it| !it.contains('#') && self.entries.len() > 1);
            entry.loose = blank_lines.cloned().unwrap_or_default();
            if let Some(first) = self.entries.first_mut().filter(|_| position == 0) {
                std::mem::swap(&mut first.loose, &mut entry.loose);
            }
        }
        self.entries.insert(position, entry);
    }

    fn remove(&mut self, position: usize) -> Entry {
        let mut entry = self.entries.remove(position);
        let (loose, is_empty) = (take(&mut entry.loose), self.entries.is_empty());
        match self.entries.get_mut(position) {
            Some(next) if self.is_flow && position == 0 && !next.lead.contains('#') => {
                next.lead = last_space(&entry.lead).to_owned();
            }
            Some(next) if loose.contains('#') || position == 0 => {
                next.loose = loose + if next.loose.contains('#') { &next.loose } else { "" };
            }
            None if loose.contains('#') => self.close.insert_str(0, loose.trim_end()),
            None if is_empty && !self.close.contains('#') => {
                (self.close, self.has_last_comma) = (String::new(), false)
            }
            _ => {}
        }
        entry
    }
}

/// What follows the comments before an entry of a flow.
fn last_space(lead: &str) -> &str {
    let after = lead.rfind('#').map_or(lead, |comment| &lead[comment..]);
    &after[after.find(BREAKS).unwrap_or(0)..]
}

/// Makes a value say something else.
struct Assignment {
    style: Style,
    /// The old value's items that have comments, in case one turns up in another list.
    spare: Vec<Entry>,
}

fn commented_items(item: &Item, found: &mut Vec<Entry>) {
    for entry in item.block().into_iter().flat_map(|group| &group.entries) {
        found.extend((entry.key.is_none() && entry.has_comment()).then(|| entry.clone()));
        commented_items(&entry.value, found);
    }
}

impl Assignment {
    fn assign(&mut self, entry: &mut Entry, value: &Json, path: &mut Vec<Json>, is_in_flow: bool) {
        if entry.value.value() == *value {
            return;
        }
        match (&mut entry.value.body, value) {
            (Body::Word { raw, .. }, Json::String(text)) => {
                entry.value.body = self.style.word(text, raw)
            }
            (Body::Group(group), Json::Object(pairs))
                if group.is_map && !group.entries.is_empty() =>
            {
                self.map(group, pairs, path)
            }
            (Body::Group(group), Json::Array(items))
                if !group.is_map && !group.entries.is_empty() =>
            {
                self.list(group, items, path)
            }

            _ => entry.value = self.style.entry(entry.name(), value, is_in_flow).value,
        }
    }

    fn map(
        &mut self,
        group: &mut Group,
        pairs: &serde_json::Map<String, Json>,
        path: &mut Vec<Json>,
    ) {
        let is_gone = |entry: &Entry| entry.name().is_some_and(|name| !pairs.contains_key(name));
        while let Some(position) = group.entries.iter().rposition(is_gone) {
            group.remove(position);
        }
        for (key, value) in pairs {
            let step = Json::from(key.as_str());
            let Some(position) = group.position(&step) else {
                group.add(self.style.entry(Some(key), value, group.is_flow), path);
                continue;
            };
            path.push(step);
            self.assign(&mut group.entries[position], value, path, group.is_flow);
            path.pop();
        }
    }

    /// An item that is still there moves, one that is not makes room for the next, and any other is changed.
    fn list(&mut self, group: &mut Group, items: &[Json], path: &mut Vec<Json>) {
        let mut old: Vec<Json> = group.entries.iter().map(|it| it.value.value()).collect();
        for (position, item) in items.iter().enumerate() {
            let is_needed_later =
                old.get(position).is_none_or(|it| items[position + 1..].contains(it));
            let spare =
                self.spare.iter().position(|it| !group.is_flow && it.value.value() == *item);
            let entry = match old[position..].iter().position(|it| it == item) {
                Some(0) => continue,
                Some(later) => {
                    old.remove(position + later);
                    group.remove(position + later)
                }
                None if let Some(spare) = spare => self.spare.remove(spare),
                None if is_needed_later => self.style.entry(None, item, group.is_flow),
                None => {
                    path.push(position.into());
                    self.assign(&mut group.entries[position], item, path, group.is_flow);
                    path.pop();
                    continue;
                }
            };
            group.insert(position, entry);
            old.insert(position, Json::Null);
        }
        (items.len()..group.entries.len()).rev().for_each(|position| drop(group.remove(position)));
    }
}
