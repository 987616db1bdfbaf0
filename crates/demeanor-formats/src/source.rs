use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use demeanor::{Diagnostic, Place};

use crate::{characters::composed, render::render, table::Sheet};

/// A file's contents, and the name that errors call it by.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) text: Arc<str>,
    /// Where it was read from, so that files beside it can be found.
    pub(crate) path: Option<PathBuf>,
    /// Its cells, once it has been read as a table.
    pub(crate) sheet: Arc<OnceLock<Sheet>>,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Source {
    /// Text that is at hand, as from `include_str!`. Any line ends and a byte order mark are fine.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        // DOS tools end a file with Ctrl-Z.
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
        let text = composed(text).replace("\r\n", "\n").replace('\r', "\n").into();
        Self { name: name.into(), text, path: None, sheet: Arc::default(), warnings: Vec::new() }
    }

    /// The name that errors call it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, with `\n` line ends and composed accents. A workbook has none.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// A report of problems in this file, each with its line or the name of its cell.
    pub fn report<'a>(
        &self,
        problems: impl IntoIterator<Item = &'a Diagnostic>,
        colour: bool,
    ) -> String {
        let lines: Vec<&str> = self.text().split('\n').collect();
        let reports = problems.into_iter().map(|problem| {
            let mut problem = problem.clone();
            let cell = problem.place.and_then(|place| self.describe_cell(place));
            let line =
                problem.place.and_then(|place| lines.get((place.line as usize).checked_sub(1)?));
            cell.iter().for_each(|cell| problem.message.insert_str(0, &format!("{cell}: ")));
            render(&problem, self.name(), line.copied().filter(|_| cell.is_none()), colour)
        });
        reports.collect::<Vec<_>>().join("\n\n")
    }

    /// Where a place is in a spreadsheet's words, if this is a table.
    pub fn describe_cell(&self, place: Place) -> Option<String> {
        Some(self.sheet.get()?.describe(place))
    }
}
