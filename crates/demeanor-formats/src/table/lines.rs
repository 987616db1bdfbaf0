//! Tells a table's own lines from the titles, remarks and footers around them.

use std::collections::{BTreeMap, HashSet};

use demeanor::{Diagnostic, def::Text};

use super::{
    header::Header,
    heading::{self, NOTE, STATE},
    names::Names,
    sheet::{Cell, Cells, Sheet, own_texts},
    vocabulary::{BLANK, is_caption, is_decorated, is_footer, starts_a_remark},
};
use crate::{characters::is_in_word, problems::Problems};

/// A row's cells that say something, by column.
pub(super) type Line<'a> = BTreeMap<u32, &'a Text>;

/// The lines under the header that belong to the table.
pub(super) fn below<'a>(
    sheet: &'a Sheet,
    header: &Header,
    problems: &mut Problems,
) -> Vec<Line<'a>> {
    let headings = &sheet.rows[&header.row];
    let columns_of = |key| {
        let columns = headings.iter().filter(move |(_, it)| heading::key(&it.text) == Some(key));
        columns.map(|(&column, _)| column).collect::<HashSet<u32>>()
    };
    let (states, notes) = (columns_of(STATE), columns_of(NOTE));
    let rows = || sheet.rows.range(header.row + 1..);
    let others = rows().flat_map(|(_, cells)| own_texts(cells).skip(1));
    let mentioned: HashSet<&str> =
        others.chain(own_texts(headings)).flat_map(|it| it.split('/')).collect();
    let names: HashSet<&str> =
        rows().filter_map(|(_, cells)| own_texts(cells).next()).map(Text::as_str).collect();

    let is_aside = |cells: &Cells| {
        let Some((column, Cell { text, .. })) = cells.first_key_value() else { return true };
        let is_alone = own_texts(cells).count() == 1;
        let is_outside =
            states.contains(column) || !header.is_list || !headings.contains_key(column);
        let is_mere_sum = own_texts(cells)
            .skip(1)
            .all(|it| it.parse::<f64>().is_ok() && !names.contains(it.as_str()));
        let is_unknown = !mentioned.contains(text.as_str());
        let is_labelled = text.ends_with([':', '：']);
        text.starts_with("# ")
            || starts_a_remark(text) && is_unknown && (is_outside || is_alone)
            || is_footer(text)
                && is_unknown
                && (is_outside || notes.contains(column))
                && (is_mere_sum || is_labelled)
            || is_decorated(text) && is_unknown && is_outside && is_alone
    };
    let (mut lines, mut caption) = (Vec::new(), None);
    for (&row, cells) in rows().filter(|(_, cells)| !is_ornament(cells, headings)) {
        let texts: Vec<&Text> = own_texts(cells).collect();
        if is_aside(cells) {
            caption =
                texts.first().copied().filter(|it| texts.len() == 1 && is_caption(it)).or(caption);
            continue;
        }
        let leads_nowhere =
            texts.len() > 1 && !texts[1..].iter().any(|it| names.contains(it.as_str()));
        if let Some(caption) = caption.take().filter(|_| leads_nowhere) {
            let problem =
                Diagnostic::new(format!("this row could belong to `{caption}` or to the table"));
            problems.push(problem.at(texts[0].place()).help("start each row of a remark with `#`"));
            break;
        }
        let other = Header::of(row, cells);
        let first = own_texts(cells).next().filter(|it| !mentioned.contains(it.as_str()));
        if let Some(first) = first.filter(|_| other.names_the_states && other.fitness.2 == 3) {
            let problem = Diagnostic::new("a second table starts here").at(first.place());
            problems.push(problem.help("a sheet holds one table; join the two, or move this one"));
            break;
        }
        let filled = cells.iter().filter(|(_, cell)| !BLANK.contains(&cell.text.as_str()));
        lines.push(filled.map(|(&column, cell)| (column, &cell.text)).collect());
    }
    lines
}

/// The header once more, a rule such as Markdown's, or a banner that is merged across the table.
fn is_ornament(cells: &Cells, headings: &Cells) -> bool {
    let repeats =
        |(column, cell): (&u32, &Cell)| headings.get(column).is_some_and(|it| it.text == cell.text);
    let is_rule = |text: &Text| text.len() > 2 && text.chars().all(|c| "-=:+_ ".contains(c));
    let first_place = cells.values().next().and_then(|first| first.text.place());
    cells.len() > 1 && cells.iter().all(repeats)
        || own_texts(cells).all(is_rule) && own_texts(cells).count() == cells.len()
        || cells.len() > 2 && cells.values().all(|it| it.text.place() == first_place)
}

/// What stands above the header is passed over, so it must not be part of the chart.
pub(super) fn check_title(sheet: &Sheet, header: &Header, names: &Names, problems: &mut Problems) {
    for cells in sheet.rows.range(..header.row).map(|it| it.1) {
        let texts: Vec<&Text> = own_texts(cells).collect();
        let is_state = |text: &&&Text| text.starts_with(is_in_word) && names.has_row(text);
        let named = match texts[..] {
            [] | [_] => None,
            [first, ..] if starts_a_remark(first) => None,
            [_, value]
                if names.first_state.as_str() == value.as_str() || value.parse::<f64>().is_ok() =>
            {
                None
            }
            _ => texts.iter().find(is_state),
        };
        if let Some(state) = named {
            let problem = Diagnostic::new(format!(
                "`{state}` is a state, but this row stands above the header"
            ));
            let help = "move it below the header, where the first state is the initial one, or start it with `#`";
            problems.push(problem.at(state.place()).help(help));
        }
    }
}
