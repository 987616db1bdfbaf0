use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use demeanor::{Diagnostic, Place};

use crate::{characters::composed, render::render, table::Sheet};

/// A file's contents, and the name that errors call it by.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) text: Arc<str>,
    /// Where it was read from, so that files beside it can be found.
    pub(crate) path: Option<PathBuf>,
    /// Its cells, once it has been read as a table.
    pub(crate) sheet: Arc<OnceLock<Sheet>>,
    pub(crate) warnings: Vec<Diagnostic>,
    /// The encoding that was asked for, which is also that of the files that it names.
    pub(crate) encoding: Option<String>,
    /// The files that it extends or includes, once it has been read as a chart.
    pub(crate) linked: Arc<Mutex<Vec<Source>>>,
    /// The files that its clips came from, once it has been read as an Animator controller.
    pub(crate) clip_files: Arc<Mutex<Vec<PathBuf>>>,
}

impl Source {
    /// Text that is at hand, as from `include_str!`. Any line ends and a byte order mark are fine.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        // DOS tools end a file with Ctrl-Z.
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
        let text = composed(text).replace("\r\n", "\n").replace('\r', "\n").into();
        let (path, sheet, warnings, encoding, linked, clip_files) = Default::default();
        Self { name: name.into(), text, path, sheet, warnings, encoding, linked, clip_files }
    }

    /// The name that errors call it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, with `\n` line ends and composed accents. A workbook has none.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where it was read from, if that was the disk.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Itself, and then each file that it extended or included when it was last read as a chart,
    /// even if that failed. [`Place::file`] counts them.
    pub fn files(&self) -> Vec<Self> {
        [self.clone()].into_iter().chain(self.linked().iter().cloned()).collect()
    }

    /// The files on disk to watch: its [`files`](Self::files), and an Animator controller's clips.
    pub fn paths(&self) -> Vec<PathBuf> {
        let with_clips =
            |file: Self| file.path.clone().into_iter().chain(file.clip_files().clone());
        self.files().into_iter().flat_map(with_clips).collect()
    }

    /// The one of its [`files`](Self::files) that a place is in.
    #[doc(hidden)]
    pub fn file_of(&self, place: Option<Place>) -> Self {
        let position = place.and_then(|place| usize::from(place.file).checked_sub(1));
        position.and_then(|it| self.linked().get(it).cloned()).unwrap_or_else(|| self.clone())
    }

    pub(crate) fn linked(&self) -> MutexGuard<'_, Vec<Self>> {
        self.linked.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn clip_files(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        self.clip_files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A report of problems in its files, each with its line or the name of its cell.
    pub fn report<'a>(
        &self,
        problems: impl IntoIterator<Item = &'a Diagnostic>,
        colour: bool,
    ) -> String {
        let files = self.files();
        let lines: Vec<Vec<&str>> =
            files.iter().map(|it| it.text().split('\n').collect()).collect();
        let reports = problems.into_iter().map(|problem| {
            let number =
                problem.place.map(|it| usize::from(it.file)).filter(|&it| it < files.len());
            let (file, lines) = (&files[number.unwrap_or(0)], &lines[number.unwrap_or(0)]);
            let mut problem = problem.clone();
            let cell = problem.place.and_then(|place| self.describe_cell(place));
            let line =
                problem.place.and_then(|place| lines.get((place.line as usize).checked_sub(1)?));
            cell.iter().for_each(|cell| problem.message.insert_str(0, &format!("{cell}: ")));
            render(&problem, file.name(), line.copied().filter(|_| cell.is_none()), colour)
        });
        reports.collect::<Vec<_>>().join("\n\n")
    }

    /// Where a place is in a spreadsheet's words, if this is a table.
    pub fn describe_cell(&self, place: Place) -> Option<String> {
        Some(self.file_of(Some(place)).sheet.get()?.describe(place))
    }
}
