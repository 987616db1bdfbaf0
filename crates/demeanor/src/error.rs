use std::fmt;

use crate::limits;

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, as one or more [`Diagnostic`]s.
#[derive(Clone, PartialEq)]
pub struct Error(std::sync::Arc<(ErrorKind, Vec<Diagnostic>)>);

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A chart, an edit or an expression is not valid.
    InvalidChart,
    /// A name or an id does not belong to this chart, or nothing answers one of its game guards.
    UnknownName,
    /// A value has the wrong type, or a time is negative or not a number.
    InvalidValue,
    /// A save is corrupt or is from another chart, or a snapshot is. The machine is as it was.
    InvalidSave,
    /// The machine did not come to rest. The events of that instant were dropped, and it can be used again.
    EndlessLoop,
    /// Too many events were waiting. The commonest were dropped, and the machine can be used again.
    QueueFull,
}

impl Error {
    /// An error made of these problems. Only the first [`limits::DIAGNOSTICS`] are kept.
    pub fn new(kind: ErrorKind, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        Self((kind, diagnostics.into_iter().take(limits::DIAGNOSTICS).collect()).into())
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    /// Each problem, with its place and a likely fix where they are known.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.1
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lines: Vec<String> = self.diagnostics().iter().map(Diagnostic::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

// `unwrap` and `?` in `main` print with `Debug`, so it has to be readable too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// A stretch of one line in a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "embed", derive(serde::Serialize, serde::Deserialize))]
pub struct Place {
    /// 0 for the chart's own file. Those that it extends or includes count from 1.
    pub file: u16,
    /// The line, from 1.
    pub line: u32,
    /// The first character, from 1.
    pub column: u32,
    /// The number of characters.
    pub width: u32,
}

impl Place {
    /// A place in the chart's own file.
    pub fn new(line: u32, column: u32, width: u32) -> Self {
        Self { file: 0, line, column, width }
    }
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

/// One problem.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// A likely fix.
    pub help: Option<String>,
    /// Where it is in the source file.
    pub place: Option<Place>,
    /// The name of that file, if it is one that the chart extends or includes.
    pub file: Option<String>,
    /// The path of the state that it is in.
    pub state: Option<String>,
}

impl Diagnostic {
    /// An error with no place and no advice yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            help: None,
            place: None,
            file: None,
            state: None,
        }
    }

    /// Makes it a warning.
    pub fn warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    /// Says where the problem is.
    pub fn at(self, place: impl Into<Option<Place>>) -> Self {
        Self { place: place.into(), ..self }
    }

    /// Suggests a fix.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Reports that there is no `what` called `name`, and suggests the nearest of the `known`
    /// names, or lists them when none is near.
    ///
    /// ```
    /// let problem = demeanor::Diagnostic::unknown("state", "idel", ["idle", "rush"]);
    /// assert_eq!(problem.help.unwrap(), "did you mean `idle`?");
    /// ```
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().filter(|name| !name.is_empty()).collect();
        let help = match nearest(name, &known) {
            Some(near) => Some(format!("did you mean `{near}`?")),
            None => (!known.is_empty()).then(|| format!("expected one of {}", listing(&known))),
        };
        Self { help, ..Self::new(format!("unknown {what} `{}`", shortened(name))) }
    }

    pub(crate) fn into_error(self, kind: ErrorKind) -> Error {
        Error::new(kind, [self])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.file.iter().try_for_each(|file| write!(f, "{file}:"))?;
        if let Some(place) = self.place {
            write!(f, "{}:{}: ", place.line, place.column)?;
        }
        f.write_str(&self.message)?;
        if let Some(state) = &self.state {
            write!(f, " (in `{state}`)")?;
        }
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

impl std::error::Error for Diagnostic {}

/// Collects problems, so that several are reported at once.
#[derive(Clone, Default)]
pub(crate) struct Problems {
    found: Vec<Diagnostic>,
    /// Counts repeats too, since each cost a search for a suggestion.
    count: usize,
}

impl Problems {
    pub fn push(&mut self, problem: Diagnostic) {
        // A mistake in a template would otherwise be reported for each state that uses it.
        let repeats = |seen: &Diagnostic| {
            problem.place.is_some()
                && seen.place == problem.place
                && seen.message == problem.message
        };
        if !self.is_full() && !self.found.iter().any(repeats) {
            self.found.push(problem);
        }
        self.count += 1;
    }

    /// Keeps the problem, if there is one, and returns the value otherwise.
    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|problem| self.push(problem)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.found.len() >= limits::DIAGNOSTICS || self.count >= 4 * limits::DIAGNOSTICS
    }

    /// Fails with all that was collected, in file order.
    pub fn check(&mut self, kind: ErrorKind) -> Result<()> {
        if self.found.is_empty() {
            return Ok(());
        }
        self.found.sort_by_key(|problem| problem.place);
        Err(Error::new(kind, self.found.drain(..)))
    }
}

const LONGEST_SHOWN: usize = 80;

/// The known name that `name` is likeliest to be a misspelling of.
pub fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let length = name.chars().count();
    // One letter that is changed leaves nothing of a name such as `开`.
    let allowed = (length / 3).max(1).min(length.saturating_sub(1));
    let name = name.to_lowercase();
    known
        .iter()
        .filter(|other| {
            length <= LONGEST_SHOWN && other.chars().count().abs_diff(length) <= allowed
        })
        .map(|other| (strsim::osa_distance(&name, &other.to_lowercase()), *other))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, other)| other)
}

fn shortened(name: &str) -> String {
    match name.char_indices().nth(LONGEST_SHOWN) {
        Some((cut, _)) => format!("{}…", &name[..cut]),
        None => name.to_owned(),
    }
}

/// Names in backticks, cut off where a list would stop being useful.
pub(crate) fn listing(names: &[impl AsRef<str>]) -> String {
    const MOST: usize = 20;
    let shown = names.iter().take(MOST).map(|name| format!("`{}`", shortened(name.as_ref())));
    let more = (names.len() > MOST).then(|| format!("and {} more", names.len() - MOST));
    shown.chain(more).collect::<Vec<_>>().join(", ")
}
