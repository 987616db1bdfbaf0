//! A YAML or JSON file that can be changed with the least change to its text.
//!
//! A draft is a tree that keeps every comment, space and line end beside the entry that it belongs
//! to. Writing it joins those again, so what was not touched comes out as it went in. Values pass
//! in and out as JSON in which each scalar is a string, so that `30.0` stays a float.

mod change;
mod fresh;
mod read;
mod tree;
mod write;

use std::ops::Range;

use demeanor::{Diagnostic, Place};
pub use fresh::line_end;
use serde_json::Value as Json;
pub use tree::Entry;
use tree::{Body, Item};

/// The keys and list positions that lead to a value.
pub type Path = [Json];

/// A file's text, open to changes.
#[derive(Clone)]
pub struct Draft {
    /// The text before and after the top value.
    head: String,
    tail: String,
    root: Item,
    style: fresh::Style,
}

impl Draft {
    /// It is an error if the text is not YAML, or is written in a way that cannot be kept.
    pub fn read(text: &str) -> Result<Self, Diagnostic> {
        // The chart's reader takes some spaces that YAML does not.
        let draft = read::read(text).or_else(|_| {
            read::read(&super::typing::with_plain_spaces(text)?).map(|it| (it.0, true))
        })?;
        match draft {
            (draft, true) => Ok(draft),
            _ => Err(read::unusual(None)),
        }
    }

    /// The changed text, and the draft that it has been read back as, which says what this one does.
    pub fn write(&self) -> Result<(String, Self), Diagnostic> {
        let text = write::write(self);
        match read::read(&text) {
            Ok((again, _)) if again.root.says(&self.root) => Ok((text, again)),
            _ => Err(Diagnostic::new(
                "this change cannot be made without rewriting more of the file",
            )
            .help("make it in the text; an anchor may be in the way")),
        }
    }

    /// How its lines end.
    pub fn line_end(&self) -> &'static str {
        self.style.line_end
    }

    /// All that it says.
    pub fn value(&self) -> Json {
        self.root.value()
    }

    /// The value that is written at a path. What lies inside an alias is not.
    pub fn get(&self, path: &Path) -> Option<Json> {
        self.root.at(path).map(Item::value)
    }

    /// Whether anything is written at a path.
    pub fn has(&self, path: &Path) -> bool {
        self.root.at(path).is_some()
    }

    /// Whether what is written at a path has nothing in it.
    pub fn is_empty(&self, path: &Path) -> bool {
        self.root.at(path).is_some_and(Item::is_empty)
    }

    /// Shows each entry to `visit`, with its path, the place that the
    /// chart's reader gives it, and its bytes in the text that was read.
    pub fn for_each_entry(&self, visit: &mut impl FnMut(&Path, Option<Place>, Range<usize>)) {
        fn walk(
            item: &Item,
            path: &mut Vec<Json>,
            visit: &mut impl FnMut(&Path, Option<Place>, Range<usize>),
        ) {
            let Body::Group(group) = &item.body else { return };
            for (position, entry) in group.entries.iter().enumerate() {
                path.push(entry.name().map_or(position.into(), Json::from));
                visit(path, entry.value.place, entry.bytes.clone());
                walk(&entry.value, path, visit);
                path.pop();
            }
        }
        walk(&self.root, &mut Vec::new(), visit);
    }

    /// The entries of the top value, to be put in another draft.
    pub fn into_entries(self) -> Vec<Entry> {
        let Body::Group(group) = self.root.body else { return Vec::new() };
        group.entries.into_iter().map(|entry| Entry { bytes: 0..0, ..entry }).collect()
    }
}

/// A definition in the shape of a draft's value.
pub fn def_value(def: &demeanor::ChartDef) -> Json {
    tree::value_of(&super::to_node(def))
}
