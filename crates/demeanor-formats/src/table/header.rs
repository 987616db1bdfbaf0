//! Finds a table's header, and reads the rows of a list under it.

use std::{collections::BTreeMap, sync::LazyLock};

use demeanor::{Diagnostic, def::Text};

use super::{
    cell,
    rows::Row,
    sheet::{Cell, Sheet},
};
use crate::{document, problems::Problems};

pub(super) const STATE: &str = "state";
const NOTE: &str = "note";

/// A title and remarks above the header may take this many rows.
const DEEPEST: usize = 100;

/// Other names for the keys, in lower case and without spaces.
const SYNONYMS: [(&str, &[&str]); 6] = [
    (
        STATE,
        &[
            "state",
            "states",
            "currentstate",
            "from",
            "source",
            "现态",
            "現態",
            "状态",
            "狀態",
            "当前状态",
            "當前狀態",
        ],
    ),
    ("on", &["event", "input", "trigger", "事件"]),
    ("if", &["guard", "condition", "条件", "條件"]),
    ("do", &["action", "actions", "动作", "動作"]),
    ("to", &["next", "nextstate", "target", "destination", "次态", "次態", "下一状态", "下一狀態"]),
    (
        NOTE,
        &[
            "note",
            "notes",
            "comment",
            "comments",
            "description",
            "#",
            "no.",
            "备注",
            "備註",
            "序号",
            "序號",
        ],
    ),
];

static KEYS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let own = [STATE].into_iter().chain(document::transition_keys()).chain(document::chart_keys());
    own.filter(|key| !["states", "transitions", "$schema"].contains(key)).collect()
});

/// The key that a column's heading stands for.
pub(super) fn key(heading: &str) -> Option<&'static str> {
    let squeezed = |text: &str| {
        text.to_lowercase().replace(|c: char| c.is_whitespace() || "-_:".contains(c), "")
    };
    let word = squeezed(heading);
    let synonym = SYNONYMS.iter().find(|(_, others)| others.contains(&word.as_str()));
    synonym
        .map(|(key, _)| *key)
        .or_else(|| KEYS.iter().copied().find(|key| key.replace('-', "") == word))
}

fn unknown(heading: &Text) -> Diagnostic {
    let synonyms = SYNONYMS.iter().flat_map(|(_, others)| others.iter().copied());
    Diagnostic::unknown("column", heading, KEYS.iter().copied().chain(synonyms)).at(heading.place())
}

pub(super) struct Header {
    pub row: u32,
    pub is_matrix: bool,
    /// Whether one of its headings says that the states are below it.
    pub names_the_states: bool,
    /// How much it looks like a header.
    pub fitness: (bool, usize, usize),
}

impl Header {
    pub fn find(sheet: &Sheet) -> Option<Self> {
        let rows = || sheet.rows.iter().take(DEEPEST);
        let headers = rows().map(|(&row, cells)| {
            let headings = cells.values().filter(|cell| !cell.is_copy).map(|cell| &cell.text);
            Self::of(row, &headings.collect::<Vec<_>>())
        });
        let headers: Vec<Self> = headers.collect();
        if let Some(named) = headers.iter().position(|header| header.names_the_states) {
            // A matrix's corner may be merged down, beside a row that only says "Event".
            let corner = |at: usize| rows().nth(at)?.1.values().next()?.text.place();
            if corner(named) == corner(named + 1)
                && headers[named + 1].fitness.2 > headers[named].fitness.2 - 1
            {
                return headers.into_iter().nth(named + 1).map(|it| Self {
                    is_matrix: true,
                    names_the_states: true,
                    ..it
                });
            }
            return headers.into_iter().nth(named);
        }
        // Where the corner is empty or has other words, a matrix starts with its widest row.
        let width = |cells: &BTreeMap<u32, Cell>| {
            cells.iter().rfind(|(_, cell)| !cell.is_copy).map_or(0, |(&column, _)| column)
        };
        let widest = rows().map(|(_, cells)| width(cells)).max().filter(|&width| width > 1)?;
        headers
            .into_iter()
            .zip(rows())
            .find(|(_, (_, cells))| width(cells) == widest)
            .map(|it| it.0)
    }

    fn of(row: u32, headings: &[&Text]) -> Self {
        let keys: Vec<&str> = headings.iter().filter_map(|heading| key(heading)).collect();
        let core = headings
            .iter()
            .filter(|it| matches!(key(it), Some("on" | "if" | "do" | "to" | "after")));
        // An event may be called `next` or `lock`, so one such heading makes no list.
        let could_be_event = |it: &Text| {
            ["next", "on", "guard", "trigger", "target", "action"].contains(&&*it.to_lowercase())
        };
        let is_list = keys.len() == headings.len()
            || core.map(|it| if could_be_event(it) { 1 } else { 2 }).sum::<u32>() >= 2;
        let corner =
            headings.first().map(|text| text.split(['\\', '/', '↓']).next().unwrap_or(text));
        let has_states = keys.contains(&STATE) || corner.and_then(key) == Some(STATE);
        let names_the_states = has_states && headings.len() > 1;
        let fitness = (names_the_states, keys.len(), headings.len());
        Self { row, is_matrix: !is_list, names_the_states, fitness }
    }

    /// The rows below it that have anything to say.
    pub fn body<'a>(&self, sheet: &'a Sheet) -> impl Iterator<Item = BTreeMap<u32, &'a Text>> {
        let headings = &sheet.rows[&self.row];
        sheet.rows.range(self.row + 1..).map(|(_, cells)| cells).filter_map(move |cells| {
            let repeats = |(column, cell): (&u32, &Cell)| {
                headings.get(column).is_some_and(|it| it.text == cell.text)
            };
            let is_remark = cells.values().next()?.text.starts_with("# ");
            let is_banner = cells.len() > 2
                && cells.values().all(|it| {
                    it.text.place() == cells.values().next().and_then(|first| first.text.place())
                });
            let says_something =
                !(cells.len() > 1 && cells.iter().all(repeats) || is_remark || is_banner);
            says_something
                .then(|| cells.iter().map(|(&column, cell)| (column, &cell.text)).collect())
        })
    }

    pub fn rows(
        &self,
        sheet: &Sheet,
        problems: &mut Problems,
        warnings: &mut Vec<Diagnostic>,
    ) -> Vec<Row> {
        let mut columns: BTreeMap<u32, &str> = BTreeMap::new();
        let has_on = sheet.rows[&self.row].values().any(|heading| key(&heading.text) == Some("on"));
        for (&column, heading) in sheet.rows[&self.row].iter().filter(|(_, cell)| !cell.is_copy) {
            // `events` declares them only in a table that has another column for `on`.
            let key =
                key(&heading.text).map(|key| if key == "events" && !has_on { "on" } else { key });
            match key {
                None => problems.push(unknown(&heading.text)),
                Some(NOTE) => warnings.push(
                    Diagnostic::new(format!(
                        "the column `{}` is not part of the chart",
                        heading.text
                    ))
                    .at(heading.text.place()),
                ),
                Some(key) if columns.values().any(|&other| other == key) => problems.push(
                    Diagnostic::new(format!("two columns stand for `{key}`"))
                        .at(heading.text.place()),
                ),
                Some(_) => {}
            }
            columns.insert(column, key.unwrap_or(NOTE));
        }
        if !columns.values().any(|&key| key == STATE) {
            let first = sheet.rows[&self.row].values().next().and_then(|cell| cell.text.place());
            problems.push(Diagnostic::new("the table has no `state` column").at(first));
            return Vec::new();
        }
        let read = |cells: BTreeMap<u32, &Text>| {
            let mut row = Row::default();
            let mut last = None;
            for (column, text) in cells.into_iter().filter(|(_, text)| !cell::is_blank(text)) {
                let is_copy = last.replace(text.place()) == Some(text.place());
                match columns.get(&column) {
                    Some(&NOTE) => {}
                    _ if let Some(problem) = sheet.unreadable_cell(text) => problems.push(problem),
                    Some(&STATE) => row.state = Some(text.clone()),
                    Some(key) => row.cells.push((key, text.clone())),
                    None if is_copy => {}
                    None => problems.push(
                        Diagnostic::new("this cell has no heading above it").at(text.place()).help(
                            "name its column; in a `.csv` file, put text with a comma in quotes",
                        ),
                    ),
                }
            }
            row
        };
        self.body(sheet).map(read).collect()
    }
}
