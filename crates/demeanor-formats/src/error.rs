use std::{fmt, path::Path};

use demeanor::{Diagnostic, limits};

use crate::Source;

/// Problems in a file. It prints as a compiler's errors do, with the lines concerned.
#[derive(Clone)]
pub struct FileError {
    source: Box<Source>,
    diagnostics: Vec<Diagnostic>,
}

impl FileError {
    fn new(source: Source, problems: impl IntoIterator<Item = Diagnostic>) -> Self {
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
        self.source.report(&self.diagnostics, colour)
    }
}

impl Source {
    /// An error that shows the engine's in this file.
    pub fn refusal(&self, error: &demeanor::Error) -> FileError {
        self.error(error.diagnostics().iter().cloned())
    }

    /// An error that shows these problems in this file.
    pub fn error(&self, problems: impl IntoIterator<Item = Diagnostic>) -> FileError {
        FileError::new(self.clone(), problems)
    }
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
