use std::{fmt, ops::Range, path::Path};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use demeanor::{Diagnostic, Place, limits};

use crate::Source;

/// Problems in a file. It prints as a compiler's errors do, with the lines concerned.
#[derive(Clone)]
pub struct FileError {
    source: Box<Source>,
    diagnostics: Vec<Diagnostic>,
}

/// How much a problem matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// Probably a mistake.
    Warning,
    /// Certainly a mistake.
    Error,
}

impl FileError {
    pub(crate) fn new(source: Source, problems: impl IntoIterator<Item = Diagnostic>) -> Self {
        let mut diagnostics: Vec<Diagnostic> = problems.into_iter().collect();
        diagnostics.sort_by_key(|problem| problem.place);
        diagnostics.dedup();
        diagnostics.truncate(limits::DIAGNOSTICS);
        Self { source: Box::new(source), diagnostics }
    }

    /// A problem with a file as a whole.
    pub fn about(path: impl AsRef<Path>, problem: Diagnostic) -> Self {
        Source::new(path.as_ref().display().to_string(), "").error([problem])
    }

    /// The file's name.
    pub fn file(&self) -> &str {
        self.source.name()
    }

    /// The file, as far as it could be read.
    pub fn contents(&self) -> &Source {
        &self.source
    }

    /// Each problem, in file order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The report, with a terminal's colour codes if asked.
    pub fn render(&self, colour: bool) -> String {
        self.source
            .report(self.diagnostics.iter().map(|problem| (Severity::Error, problem)), colour)
    }
}

impl Source {
    /// A report of problems in this file, each with its line or the name of its cell.
    pub fn report<'a>(
        &self,
        problems: impl IntoIterator<Item = (Severity, &'a Diagnostic)>,
        colour: bool,
    ) -> String {
        let lines: Vec<&str> = self.text().split('\n').collect();
        let reports = problems.into_iter().map(|(severity, problem)| {
            let mut problem = problem.clone();
            let cell = problem.place.and_then(|place| self.describe_cell(place));
            let line =
                problem.place.and_then(|place| lines.get((place.line as usize).checked_sub(1)?));
            cell.iter().for_each(|cell| problem.message.insert_str(0, &format!("{cell}: ")));
            severity.render(&problem, self.name(), line.copied().filter(|_| cell.is_none()), colour)
        });
        reports.collect::<Vec<_>>().join("\n\n")
    }

    /// Where a place is in a spreadsheet's words, if this is a table.
    pub fn describe_cell(&self, place: Place) -> Option<String> {
        Some(self.sheet.get()?.describe(place))
    }
}

impl Severity {
    /// A report of one problem in `file`. `line` is the text of the line that it is on.
    pub fn render(
        self,
        problem: &Diagnostic,
        file: &str,
        line: Option<&str>,
        colour: bool,
    ) -> String {
        let level = if self == Self::Error { Level::ERROR } else { Level::WARNING };
        let title = Group::with_title(level.primary_title(&problem.message));
        let label = problem.state.as_ref().map(|state| format!("in `{state}`"));
        let report = match (problem.place, line) {
            (Some(place), Some(line)) => {
                let mark = AnnotationKind::Primary.span(bytes_of(place, line)).label(label);
                title.element(
                    Snippet::source(line)
                        .path(file)
                        .line_start(place.line as usize)
                        .annotation(mark),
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
}

fn bytes_of(place: Place, line: &str) -> Range<usize> {
    let offset =
        |chars: u32| line.char_indices().nth(chars as usize).map_or(line.len(), |(at, _)| at);
    let start = place.column.saturating_sub(1);
    offset(start)..offset(start.saturating_add(place.width.max(1)))
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

// `unwrap` and `?` in `main` print with `Debug`, so it has to be readable too.
impl fmt::Debug for FileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for FileError {}

/// Collects problems, so that several are reported at once.
#[derive(Default)]
pub(crate) struct Problems(Vec<Diagnostic>);

impl Problems {
    pub fn push(&mut self, problem: Diagnostic) {
        if !self.is_full() {
            self.0.push(problem);
        }
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= limits::DIAGNOSTICS
    }

    /// Fails with all that was collected, or else gives `value`.
    pub fn or<T>(self, value: T) -> Result<T, Vec<Diagnostic>> {
        if self.0.is_empty() { Ok(value) } else { Err(self.0) }
    }
}
