//! Lays a chart out in rows and columns.

use demeanor::{ChartDef, Diagnostic, def::Text};

use super::{
    cell::{self, Shape},
    header::STATE,
    rows::{ROOT, means_root},
    sheet::trimmed,
    trigger,
};
use crate::{
    document::{self, Content, Node},
    problems::Problems,
};

type Cells = Vec<(String, String)>;

/// The columns that every table has.
const USUAL: [&str; 5] = [STATE, "on", "if", "do", "to"];

/// The header, and then each row.
pub(crate) fn grid(def: &ChartDef) -> Result<Vec<Vec<String>>, Diagnostic> {
    let expanded = def.clone().expanded().map_err(|error| error.diagnostics()[0].clone())?;
    let mut rows = Vec::new();
    add_state(None, &document::to_node(&expanded), &mut rows);

    let mut header: Vec<&str> = USUAL.into();
    for key in document::transition_keys()
        .into_iter()
        .chain(document::state_keys())
        .chain(document::chart_keys())
    {
        if !header.contains(&key) && rows.iter().flatten().any(|(other, _)| other == key) {
            header.push(key);
        }
    }
    let cell = |row: &Cells, key: &str| {
        row.iter().find(|(other, _)| other == key).map(|(_, text)| text.clone())
    };
    let rows = rows
        .iter()
        .map(|row| header.iter().map(|key| cell(row, key).unwrap_or_default()).collect());
    Ok(std::iter::once(header.iter().map(|&key| key.to_owned()).collect()).chain(rows).collect())
}

fn add_state(path: Option<&str>, state: &Node, rows: &mut Vec<Cells>) {
    let (mut own, mut declarations) = (Cells::new(), Vec::new());
    for (key, value) in
        state.pairs().iter().filter(|(key, _)| !["states", "transitions"].contains(&key.as_str()))
    {
        match key.as_str() {
            // One in each row, where they are easy to find and to add to.
            "params" | "events" | "clips" => {
                declarations.extend(value.pairs().iter().enumerate().map(|(row, pair)| {
                    (
                        row,
                        key.to_string(),
                        spelt(key, &Node::new(Content::Map([pair.clone()].into()))),
                    )
                }))
            }
            _ => own.push((key.to_string(), spelt(key, value))),
        }
    }
    let mut block: Vec<Cells> = vec![own];
    for (row, key, text) in declarations {
        block.resize(block.len().max(row + 1), Cells::new());
        block[row].push((key, text));
    }
    for (position, transition) in
        state.get("transitions").map_or(&[][..], Node::items).iter().enumerate()
    {
        let mut cells: Cells =
            transition.pairs().iter().map(|(key, it)| (key.to_string(), spelt(key, it))).collect();
        if !cells.iter().any(|(key, _)| key != "fade") {
            cells.push(("if".to_owned(), "true".to_owned()));
        }
        let has = |cells: &Cells, key: &str| cells.iter().any(|(other, _)| other == key);
        let clashes = has(&block[0], "fade") || has(&block[0], "type") && has(&cells, "type");
        if position == 0 && block.len() == 1 && !clashes {
            block[0].extend(cells)
        } else {
            block.push(cells)
        }
    }
    if path.is_some() || !block[0].is_empty() {
        let name = path.map_or(ROOT.to_owned(), spelt_path);
        rows.extend(
            block
                .into_iter()
                .map(|cells| [(STATE.to_owned(), name.clone())].into_iter().chain(cells).collect()),
        );
    }
    for (name, child) in state.get("states").map_or(&[][..], Node::pairs) {
        add_state(
            Some(&path.map_or(name.to_string(), |path| format!("{path}/{name}"))),
            child,
            rows,
        );
    }
}

fn is_plain(text: &str) -> bool {
    !text.is_empty()
        && trimmed(text) == text
        && !cell::is_blank(text)
        && !text.contains(char::is_control)
}

fn spelt_path(path: &str) -> String {
    let is_special = means_root(path) || path.starts_with(['"', '#']) || !is_plain(path);
    if is_special || path.split('/').any(|name| name.trim() != name) {
        document::quoted(path)
    } else {
        path.to_owned()
    }
}

/// As people would write it if that reads back the same, and otherwise as YAML.
fn spelt(key: &str, value: &Node) -> String {
    let (shape, yaml) = (Shape::of(key), document::write_inline(value));
    let plain = match &value.content {
        Content::Map(_) => {
            yaml.strip_prefix("{ ").and_then(|rest| rest.strip_suffix(" }")).map(str::to_owned)
        }
        _ => value
            .items()
            .iter()
            .map(Node::text)
            .collect::<Option<Vec<_>>>()
            .map(|items| items.join("; ")),
    };
    let reads_back = |plain: &String| {
        let mut problems = Problems::default();
        let node = cell::read(shape, &Text::new(plain, None), false, &mut problems);
        let is_event = || matches!(trigger::keys(&Text::new(plain, None))[..], [("on", _)]);
        is_plain(plain)
            && (key != "on" || is_event())
            && node.says(value)
            && problems.or(()).is_ok()
    };
    plain.filter(reads_back).unwrap_or_else(|| value.text().map_or(yaml, document::quoted))
}
