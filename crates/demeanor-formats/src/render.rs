//! Shows a problem as a compiler does.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use demeanor::{Diagnostic, Place, Severity};

/// A longer line is not shown, since each of its problems would take a pass over all of it.
const LONGEST_LINE: usize = 50_000;

/// A report of one problem in `file`, with a terminal's colour codes if asked. `line` is the text
/// of the line that it is on.
pub fn render(problem: &Diagnostic, file: &str, line: Option<&str>, colour: bool) -> String {
    let level = if problem.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let title = Group::with_title(level.primary_title(&problem.message));
    let label = problem.state.as_ref().map(|state| format!("in `{state}`"));
    let report = match (problem.place, line.filter(|it| it.len() <= LONGEST_LINE)) {
        (Some(place), Some(line)) => {
            let mark = AnnotationKind::Primary.span(bytes_of(place, line)).label(label);
            title.element(
                Snippet::source(line).path(file).line_start(place.line as usize).annotation(mark),
            )
        }
        (Some(place), None) => title.element(
            Origin::path(file).line(place.line as usize).char_column(place.column as usize),
        ),
        (None, _) => title.element(Origin::path(file)),
    };
    // A title, unlike a message, has its control characters replaced, and help may quote names.
    let help = problem
        .help
        .as_ref()
        .map(|help| Level::HELP.message(help.replace(char::is_control, "\u{fffd}")));
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[report.elements(help)])
}

fn bytes_of(place: Place, line: &str) -> Range<usize> {
    let offset =
        |chars: u32| line.char_indices().nth(chars as usize).map_or(line.len(), |(at, _)| at);
    let start = place.column.saturating_sub(1);
    offset(start)..offset(start.saturating_add(place.width.max(1)))
}
