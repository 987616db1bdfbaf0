//! The parts of a draft.

use std::ops::Range;

use demeanor::Place;
use serde_json::Value as Json;

use super::Path;
use crate::document::{Content, Node};

pub(super) const BREAKS: [char; 2] = ['\r', '\n'];

#[derive(Clone, Default)]
pub(super) struct Item {
    pub body: Body,
    pub place: Option<Place>,
    /// The column of the block that it was read in. In another, its lines are shifted.
    pub column: usize,
}

#[derive(Clone)]
pub(super) enum Body {
    /// A scalar or an alias, as it is written and as it is read.
    Word {
        raw: String,
        value: Json,
    },
    Group(Group),
}

#[derive(Clone, Default)]
pub(super) struct Group {
    pub is_map: bool,
    pub is_flow: bool,
    /// In a list, a block that starts on the line of its dash.
    pub is_compact: bool,
    /// How much further in a block stands than the one around it.
    pub step: usize,
    pub entries: Vec<Entry>,
    pub has_last_comma: bool,
    /// What stands before the closing bracket, or the comments that removed entries have left.
    pub close: String,
}

/// A key with its value, or an item of a list, with its comments.
#[derive(Clone, Default)]
pub struct Entry {
    /// Blank lines, and comments that stand apart. They stay where they are when the entry moves.
    pub(super) loose: String,
    /// The comments right above it. In a block this ends with a line end, and has no indentation after that.
    pub(super) lead: String,
    /// As it is written and as it is read.
    pub(super) key: Option<(String, String)>,
    /// From the key or the dash to the value.
    pub(super) gap: String,
    pub(super) value: Item,
    pub(super) before_comma: String,
    /// The rest of its line.
    pub(super) remark: String,
    pub(super) column: usize,
    /// Where it was read. It is empty if that was not in this file.
    pub(super) bytes: Range<usize>,
}

impl Default for Body {
    fn default() -> Self {
        Self::Word { raw: String::new(), value: Json::Null }
    }
}

impl Item {
    pub fn new(body: Body) -> Self {
        Self { body, ..Self::default() }
    }

    pub fn group(&self) -> Option<&Group> {
        if let Body::Group(group) = &self.body { Some(group) } else { None }
    }

    pub fn block(&self) -> Option<&Group> {
        self.group().filter(|it| !it.is_flow)
    }

    pub fn raw(&self) -> Option<&str> {
        if let Body::Word { raw, .. } = &self.body { Some(raw) } else { None }
    }

    pub fn at(&self, path: &Path) -> Option<&Self> {
        path.iter().try_fold(self, |item, step| {
            let group = item.group()?;
            Some(&group.entries[group.position(step)?].value)
        })
    }

    pub fn value(&self) -> Json {
        match &self.body {
            Body::Word { value, .. } => value.clone(),
            Body::Group(Group { is_map: false, entries, .. }) => {
                entries.iter().map(|it| it.value.value()).collect()
            }
            Body::Group(group) => group
                .entries
                .iter()
                .map(|it| (it.name().unwrap_or_default(), it.value.value()))
                .collect(),
        }
    }

    /// Nothing, `{}` and `[]` all say the same.
    pub fn is_empty(&self) -> bool {
        match &self.body {
            Body::Word { value, .. } => value.is_null(),
            Body::Group(group) => group.entries.is_empty(),
        }
    }

    /// An alias says whatever its anchor has come to say.
    pub fn says(&self, other: &Self) -> bool {
        match (&self.body, &other.body) {
            (Body::Word { raw, value }, Body::Word { raw: other_raw, value: other }) => {
                value == other || raw.starts_with('*') && raw == other_raw
            }
            (Body::Group(own), Body::Group(other)) => {
                let is_same =
                    |(a, b): (&Entry, &Entry)| a.name() == b.name() && a.value.says(&b.value);
                own.entries.len() == other.entries.len()
                    && own.entries.iter().zip(&other.entries).all(is_same)
            }
            _ => self.is_empty() && other.is_empty(),
        }
    }
}

impl Group {
    pub fn position(&self, step: &Json) -> Option<usize> {
        match step.as_str() {
            Some(key) => self.entries.iter().position(|it| it.name() == Some(key)),
            None => {
                step.as_u64()?.try_into().ok().filter(|&it| it < self.entries.len() && !self.is_map)
            }
        }
    }
}

impl Entry {
    /// Its key, unless it is in a list.
    pub fn name(&self) -> Option<&str> {
        self.key.as_ref().map(|(_, name)| name.as_str())
    }

    pub(super) fn has_comment(&self) -> bool {
        [&self.loose, &self.lead, &self.gap, &self.remark].iter().any(|it| it.contains('#'))
    }
}

pub(super) fn value_of(node: &Node) -> Json {
    match &node.content {
        _ if node.is_null() => Json::Null,
        Content::Scalar { text, .. } => Json::from(&**text),
        Content::List(items) => items.iter().map(value_of).collect(),
        Content::Map(pairs) => {
            pairs.iter().map(|(key, value)| (key.as_str(), value_of(value))).collect()
        }
    }
}
