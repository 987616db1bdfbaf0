//! A matrix: states down one side, and either events or next states along the other.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use demeanor::{Diagnostic, def::Text};

use super::{
    header::Header,
    heading::{self, NOTE, STATE},
    lines::Line,
    numbers::as_symbol,
    row::Row,
    sheet::Sheet,
    syntax,
    vocabulary::{self, NOTHING, STAY},
};
use crate::{
    characters::{ascii_for, narrow, narrow_word},
    problems::Problems,
};

#[derive(Clone, Copy, PartialEq)]
enum Across {
    Events,
    Targets,
    /// With the events down.
    Sources,
}

/// A cell, with the labels of its row and its column.
struct Crossing<'a> {
    down: &'a Text,
    across: &'a Text,
    text: Text,
}

struct Matrix<'a> {
    corner: Option<&'a Text>,
    down: Vec<&'a Text>,
    across: Vec<&'a Text>,
    crossings: Vec<Crossing<'a>>,
}

pub(super) fn rows(
    sheet: &Sheet,
    header: &Header,
    body: &[Line],
    problems: &mut Problems,
) -> Vec<Row> {
    let matrix = Matrix::of(sheet, header, body, problems);
    match matrix.layout(header) {
        Ok(across) => matrix.rows(across, problems),
        Err(doubt) => {
            problems.push(doubt);
            Vec::new()
        }
    }
}

/// Each path, and each name in it.
fn names_in<'a>(paths: &[&'a Text]) -> HashSet<&'a str> {
    paths.iter().flat_map(|path| path.split('/').chain([path.as_str()])).map(str::trim).collect()
}

impl<'a> Matrix<'a> {
    fn of(sheet: &'a Sheet, header: &Header, body: &'a [Line], problems: &mut Problems) -> Self {
        let first_column =
            body.iter().filter_map(|line| line.keys().next().copied()).min().unwrap_or(1);
        let headings = &sheet.rows[&header.row];
        let down: Vec<&Text> =
            body.iter().filter_map(|line| line.get(&first_column).copied()).collect();
        let states = names_in(&down);
        let is_note = |column: &u32, heading: &Text| {
            let mut cells = body.iter().filter_map(|line| line.get(column));
            heading::key(heading) == Some(NOTE)
                && heading.len() > 2
                && !states.contains(heading.as_str())
                && !cells.any(|it| states.contains(head(it)))
        };
        let mut across = BTreeMap::new();
        for (column, heading) in headings.range(first_column + 1..).map(|(at, it)| (at, &it.text)) {
            let is_note = is_note(column, heading);
            if is_note {
                let warning =
                    Diagnostic::new(format!("the column `{heading}` is not part of the chart"));
                problems.warn(warning.at(heading.place()));
            }
            across.insert(column, Some(heading).filter(|_| !is_note));
        }

        let (mut crossings, mut label) = (Vec::new(), None);
        for line in body {
            label = line.get(&first_column).copied().or(label);
            for (column, &text) in
                line.iter().filter(|(column, _)| across.get(column) != Some(&None))
            {
                let at = |message: &str| Diagnostic::new(message).at(text.place());
                match (label, across.get(column)) {
                    _ if let Some(problem) = sheet.unreadable_cell(text) => problems.push(problem),
                    _ if *column == first_column => {}
                    _ if NOTHING.have(text) && !states.contains(text.as_str()) => {}
                    (None, _) => {
                        problems.push(at("this row has no state, and none stands above it"))
                    }
                    (Some(down), Some(&Some(across))) => {
                        let text = if states.contains(text.as_str()) {
                            text.clone()
                        } else {
                            with_narrow_signs(text)
                        };
                        crossings.push(Crossing { down, across, text });
                    }
                    _ => problems.push(at("this cell has no heading above it")),
                }
            }
        }
        let across: Vec<&Text> = across.into_values().flatten().collect();
        across
            .iter()
            .filter_map(|it| sheet.unreadable_cell(it))
            .for_each(|problem| problems.push(problem));
        Self { corner: headings.get(&first_column).map(|it| &it.text), down, across, crossings }
    }

    /// The targets are where the states are named, since events are often named like states.
    fn layout(&self, header: &Header) -> Result<Across, Diagnostic> {
        let is_named_below = |it: &&Text| self.crossings.iter().any(|cell| cell.text == **it);
        if let Some(corner) =
            self.corner.filter(|_| !header.names_the_states).filter(is_named_below)
        {
            return Err(Diagnostic::new("the table has no header")
                .at(corner.place())
                .help(heading::HOW_TO_HEAD));
        }
        let (down, across) = (names_in(&self.down), names_in(&self.across));
        let share = |names: &mut dyn Iterator<Item = &str>, states: &HashSet<&str>| {
            let (all, known) = names.fold((0, 0), |(all, known), it| {
                (all + 1, known + usize::from(states.contains(it)))
            });
            known as f32 / all.max(1) as f32
        };
        let heads = || {
            self.crossings
                .iter()
                .map(|it| head(&it.text))
                .filter(|it| !it.is_empty() && !STAY.have(it))
        };
        let above = share(&mut self.across.iter().map(|it| it.as_str()), &down);
        let (inside, transposed) = (share(&mut heads(), &down), share(&mut heads(), &across));
        let corner = self.corner.map(|it| heading::corner_keys(it)).unwrap_or_default();
        let layout = match corner[..] {
            [Some(STATE), Some("on")] => Across::Events,
            [Some(STATE), Some("to")] => Across::Targets,
            _ if transposed > inside.max(above) && corner != [Some(STATE)] => Across::Sources,
            _ if above > inside && (above > 0.5 || header.names_the_states) => Across::Targets,
            _ if above == 1.0
                && self.crossings.iter().any(|it| head(&it.text) != it.across.as_str()) =>
            {
                let problem = Diagnostic::new("the headings could be events or next states");
                let help = "write the corner as `state \\ event` or as `from \\ to`";
                return Err(problem.at(self.across[0].place()).help(help));
            }
            _ => Across::Events,
        };
        match layout {
            Across::Events if corner.len() < 2 => self.check_columns(header, &down)?,
            Across::Targets => self.check_ticks()?,
            _ => {}
        }
        Ok(layout)
    }

    /// Under an event stand states. A column without any shows another kind of table, unless it
    /// all leads to one state that has no row.
    fn check_columns(&self, header: &Header, states: &HashSet<&str>) -> Result<(), Diagnostic> {
        let mut columns: BTreeMap<_, (&Text, HashSet<&str>)> = BTreeMap::new();
        for Crossing { across, text, .. } in &self.crossings {
            columns.entry(across.place()).or_insert((across, HashSet::new())).1.insert(head(text));
        }
        let places: BTreeSet<_> = self.down.iter().map(|it| it.place()).collect();
        let repeats_a_state =
            self.down.iter().map(|it| it.as_str()).collect::<HashSet<_>>().len() < places.len();
        let is_suspect = repeats_a_state
            || !header.names_the_states && self.corner.is_some()
            || self
                .across
                .iter()
                .any(|it| matches!(heading::key(it), Some("to" | "on" | "do" | "if")));
        let names_no_state = |(heading, heads): &&(&Text, HashSet<&str>)| {
            let is_state = |it: &&str| states.contains(it) || it.is_empty() || STAY.have(it);
            let is_odd =
                heading::key(heading).is_some() || heads.iter().all(|it| it.parse::<f64>().is_ok());
            !heads.iter().any(is_state) && (heads.len() > 1 || is_suspect || is_odd)
        };
        let Some((heading, _)) = columns.values().find(names_no_state) else { return Ok(()) };
        let problem = Diagnostic::new(format!(
            "`{heading}` is not a known column, and as an event it leads to no state that has a row"
        ));
        let help = "head a list with `state`, `on`, `if`, `do` and `to`; in a matrix, give each state a row";
        Err(problem.at(heading.place()).help(help))
    }

    fn check_ticks(&self) -> Result<(), Diagnostic> {
        let are_ticks = self.crossings.iter().all(|it| vocabulary::flag(&it.text).is_some());
        let Some(Crossing { text, .. }) = self.crossings.first().filter(|_| are_ticks) else {
            return Ok(());
        };
        let problem =
            Diagnostic::new(format!("`{text}` says that there is a transition, but not when"));
        Err(problem
            .at(text.place())
            .help("write its event, a `[guard]` or a timer such as `after 2s`"))
    }

    fn rows(&self, layout: Across, problems: &mut Problems) -> Vec<Row> {
        let sources = if layout == Across::Sources { &self.across } else { &self.down };
        let states = names_in(sources);
        let mut rows: Vec<Row> = sources
            .iter()
            .map(|&state| Row { state: Some(state.clone()), cells: Vec::new() })
            .collect();
        for Crossing { down, across, text } in &self.crossings {
            // All stands at the cell, which is where a finding about the transition belongs.
            let part = |words: &str| Text::new(words.trim(), text.place());
            for entry in entries(text) {
                let Some(Entry { head, guard, actions }) =
                    Entry::of(entry, layout != Across::Targets, &states)
                else {
                    let problem =
                        Diagnostic::new(format!("cannot read `{entry}`")).at(text.place());
                    problems.push(problem.help("write `name [guard] / action`"));
                    continue;
                };
                let target = |own: &Text| {
                    part(
                        if STAY.have(head) && !states.contains(head) && !vocabulary::ROOT.have(own)
                        {
                            own
                        } else {
                            head
                        },
                    )
                };
                let (source, trigger, target) = match layout {
                    Across::Events => (down, as_symbol(&part(across)), target(down)),
                    Across::Targets => (down, part(head), part(across)),
                    Across::Sources => (across, as_symbol(&part(down)), target(across)),
                };
                let cells =
                    [("on", trigger), ("if", part(guard)), ("do", part(actions)), ("to", target)];
                let cells = cells.into_iter().filter(|(_, it)| !it.is_empty()).collect();
                rows.push(Row { state: Some((*source).clone()), cells });
            }
        }
        rows
    }
}

/// With the signs that part an entry in ASCII.
fn with_narrow_signs(text: &Text) -> Text {
    let sign = |letter| ascii_for(letter).filter(|ascii| ["[", "]", "/", ";"].contains(&&**ascii));
    Text::new(narrow(&narrow_word(text), sign), text.place())
}

/// What a cell starts with.
fn head(text: &str) -> &str {
    let after_guard =
        text.strip_prefix('[').and_then(|rest| rest.split_once(']')).map_or(text, |it| it.1);
    after_guard.split(['[', '/', ';', '\n']).next().unwrap_or(text).trim()
}

/// A cell holds several transitions on several lines, or between semicolons.
fn entries(text: &str) -> Vec<&str> {
    let of_line = |line| {
        // After a `/`, semicolons may just as well part the actions.
        let parts = syntax::split(line, |c| c == ';');
        let are_entries = parts.iter().skip(1).all(|part| part.contains(['[', '/']))
            || !parts.first().is_some_and(|it| it.contains('/'));
        if are_entries { parts } else { vec![str::trim(line)] }
    };
    text.lines().flat_map(of_line).collect()
}

/// `head [guard] / actions`, where each part may be missing.
struct Entry<'a> {
    head: &'a str,
    guard: &'a str,
    actions: &'a str,
}

impl<'a> Entry<'a> {
    fn of(text: &'a str, is_target: bool, states: &HashSet<&str>) -> Option<Self> {
        if is_target && states.contains(text) {
            return Some(Self { head: text, guard: "", actions: "" });
        }
        // In a target, a `/` before a state's name is part of a path.
        let starts_actions = |&(at, mark): &(usize, &str)| {
            let next = text[at + 1..].split(['/', '[']).next().unwrap_or_default();
            mark == "[" || !is_target || at == 0 || !states.contains(next.trim_end())
        };
        let (head, rest) = text.split_at(
            text.match_indices(['/', '[']).find(starts_actions).map_or(text.len(), |it| it.0),
        );
        let (guard, rest) =
            rest.strip_prefix('[').map_or(Some(("", rest)), |rest| rest.split_once(']'))?;
        match rest.trim().strip_prefix('/') {
            Some(actions) => Some(Self { head, guard, actions }),
            None if rest.trim().is_empty() => Some(Self { head, guard, actions: "" }),
            // The guard may come first, but only one.
            None if head.trim().is_empty() && !rest.contains('[') => {
                Self::of(rest.trim(), is_target, states).map(|it| Self { guard, ..it })
            }
            None => None,
        }
    }
}
