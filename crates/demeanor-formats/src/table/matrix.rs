//! A matrix: states down, and either events or next states across.

use std::collections::HashSet;

use demeanor::{Diagnostic, def::Text};

use super::{
    cell::{self, is_blank},
    header::Header,
    rows::Row,
    sheet::Sheet,
};
use crate::problems::Problems;

pub(super) fn rows(sheet: &Sheet, header: &Header, problems: &mut Problems) -> Vec<Row> {
    let body: Vec<_> = header.body(sheet).collect();
    let first_column =
        body.iter().filter_map(|cells| cells.keys().next().copied()).min().unwrap_or(1);
    let headings = &sheet.rows[&header.row];
    let paths = body.iter().filter_map(|cells| cells.get(&first_column));
    let states: HashSet<&str> =
        paths.flat_map(|path| path.split('/').chain([path.as_str()])).collect();

    // Events are often named like states, so the side that names more of them holds the targets.
    let share_of_states = |names: Vec<&str>| {
        names.iter().filter(|name| states.contains(*name)).count() as f32
            / names.len().max(1) as f32
    };
    let inner = body
        .iter()
        .flat_map(|cells| cells.range(first_column + 1..))
        .filter(|(_, it)| !is_blank(it));
    let inside =
        inner.map(|(_, text)| text.split(['[', '/', ';', '\n']).next().unwrap_or(text).trim());
    let across = headings.range(first_column + 1..).map(|(_, cell)| cell.text.as_str());
    let has_targets_across = share_of_states(across.collect()) > share_of_states(inside.collect());

    let mut rows = Vec::new();
    for cells in &body {
        rows.push(Row {
            state: cells.get(&first_column).map(|&text| text.clone()),
            cells: Vec::new(),
        });
        for (column, text) in cells.range(first_column + 1..).filter(|(_, text)| !is_blank(text)) {
            let Some(heading) = headings.get(column).map(|cell| cell.text.clone()) else {
                problems
                    .push(Diagnostic::new("this cell has no heading above it").at(text.place()));
                continue;
            };
            sheet.unreadable_cell(text).into_iter().for_each(|problem| problems.push(problem));
            for entry in entries(text) {
                let Some(Entry { head, guard, actions }) =
                    Entry::of(entry, !has_targets_across, &states)
                else {
                    let problem =
                        Diagnostic::new(format!("cannot read `{entry}`")).at(text.place());
                    problems.push(problem.help("write `name [guard] / action`"));
                    continue;
                };
                let part = |words: &str| Text::new(words.trim(), text.place());
                let (trigger, target) = if has_targets_across {
                    (part(head), heading.clone())
                } else {
                    (heading.clone(), part(head))
                };
                let cells =
                    [("on", trigger), ("if", part(guard)), ("do", part(actions)), ("to", target)];
                rows.push(Row {
                    state: None,
                    cells: cells.into_iter().filter(|(_, it)| !it.is_empty()).collect(),
                });
            }
        }
    }
    rows
}

/// A cell holds several transitions on several lines, or between semicolons.
fn entries(text: &str) -> Vec<&str> {
    let of_line = |line| {
        // After a `/`, semicolons may just as well part the actions.
        let parts = cell::split(line, |c| c == ';');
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
