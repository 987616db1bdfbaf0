//! The names that closures on transitions are given, since a chart knows code only by name.

const START: &str = "closure_";
const LINE: &str = "_at_line_";

/// The name of a machine's `number`th closure.
pub(crate) fn name(number: usize, line: u32) -> String {
    format!("{START}{number}{LINE}{line}")
}

pub(crate) fn is_made_up(name: &str) -> bool {
    name.starts_with(START) && name.contains(LINE)
}

/// Leaves out the closures' numbers and lines, which an unrelated change to the game would move.
pub(crate) fn without_numbers(text: &str) -> String {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut pieces = text.split(START);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        let rest = piece.trim_start_matches(is_digit);
        let rest = rest.strip_prefix(LINE).map_or(rest, |line| line.trim_start_matches(is_digit));
        text + START + rest
    })
}
