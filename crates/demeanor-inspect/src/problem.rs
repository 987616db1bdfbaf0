//! A mistake or a finding, as the page shows it.

use demeanor::{Diagnostic, Severity};
use demeanor_formats::FileError;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    pub is_error: bool,
    pub message: String,
    pub help: Option<String>,
    pub state: Option<String>,
    /// The position of the transition that it is about, in that state's list.
    pub position: Option<usize>,
    /// If it is in one that the chart extends or includes.
    pub file: Option<String>,
    pub line: Option<u32>,
    pub column: u32,
    pub width: u32,
}

impl Problem {
    /// `files` are those that the chart extends or includes.
    pub(crate) fn of(problem: Diagnostic, files: &[String]) -> Self {
        let Diagnostic { severity, message, help, state, place, file, .. } = problem;
        Self {
            file: file.or_else(|| files.get(usize::from(place?.file).checked_sub(1)?).cloned()),
            is_error: severity == Severity::Error,
            message,
            help,
            state,
            position: None,
            line: place.map(|place| place.line),
            column: place.map_or(1, |place| place.column),
            width: place.map_or(0, |place| place.width),
        }
    }

    /// `own` is the name of the chart's file.
    pub(crate) fn all_in(error: &FileError, own: &str) -> Vec<Self> {
        let other = Some(error.file()).filter(|&it| it != own);
        let problems = error.diagnostics().iter().map(|it| Self::of(it.clone(), &[]));
        problems
            .map(|it| Self { file: it.file.clone().or(other.map(str::to_owned)), ..it })
            .collect()
    }
}
