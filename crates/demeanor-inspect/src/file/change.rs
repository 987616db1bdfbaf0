//! What the page may do to the files. No request has a file's name in it.

use std::{
    cell::OnceCell,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use demeanor::Diagnostic;
use demeanor_formats::{
    FileError, Format, ReadOptions,
    tooling::{Draft, line_end, source_at},
    write_atomically,
};
use serde::Deserialize;

use super::{
    ChartFile, Contents, Loaded, Opening,
    layout::{self, Positions},
};
use crate::{
    edit::{Edit, Editing},
    history,
    problem::Problem,
};

/// What is typed without a longer pause is undone together.
const PAUSE: Duration = Duration::from_secs(2);
const MOST_UNDO_BYTES: usize = 256 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Request {
    /// That of the file which the page has seen.
    revision: u64,
    /// Whether only to say what is wrong with it.
    #[serde(default)]
    is_trial: bool,
    #[serde(flatten)]
    deed: Deed,
}

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
enum Deed {
    Edit {
        edits: Vec<Edit>,
        positions: Option<Positions>,
    },
    /// The whole text, with `\n` line ends.
    Type {
        text: String,
    },
    Undo,
    Redo,
    SaveTest {
        frame: u64,
    },
    SaveAsYaml,
}

enum Refusal {
    Request(Diagnostic),
    File(FileError),
}

impl From<Diagnostic> for Refusal {
    fn from(problem: Diagnostic) -> Self {
        Self::Request(problem)
    }
}

impl From<FileError> for Refusal {
    fn from(error: FileError) -> Self {
        Self::File(error)
    }
}

type Result<T = ()> = std::result::Result<T, Refusal>;

impl ChartFile {
    /// Returns the name of the new file, if it has written one.
    pub fn obey(&mut self, request: Request) -> std::result::Result<Option<String>, Vec<Problem>> {
        let written = self.try_to_obey(request).map_err(|refusal| match refusal {
            Refusal::Request(problem) => vec![Problem::of(problem, &[])],
            Refusal::File(error) => self.opening.problems(&error),
        })?;
        Ok(written.and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned())))
    }

    fn try_to_obey(
        &mut self,
        Request { revision, is_trial, deed }: Request,
    ) -> Result<Option<PathBuf>> {
        if !self.opening.may_write {
            return Err(Diagnostic::new("this inspector writes no files")
                .help("run `demeanor edit`")
                .into());
        }
        self.check_unchanged(revision)?;
        let (mut contents, mut others) = (self.contents.clone(), Vec::new());
        let is_typing = matches!(deed, Deed::Type { .. });
        let loaded = match deed {
            Deed::Edit { edits, positions } => {
                if let Some(positions) = positions {
                    contents.positions()?;
                    contents.layout = layout::write(&positions);
                }
                (!edits.is_empty())
                    .then(|| self.edit(&edits, &mut contents, &mut others))
                    .transpose()?
            }
            Deed::Type { text } => {
                contents.chart = with_line_ends(self.text()?, &text).as_bytes().into();
                Some(self.opening.load(&contents.chart, &mut others)?)
            }
            _ if is_trial => return Ok(None),
            Deed::Undo | Deed::Redo => {
                return self.go_back(matches!(deed, Deed::Undo)).map(|()| None);
            }
            Deed::SaveTest { frame } => return self.save_test(frame).map(Some),
            Deed::SaveAsYaml => return self.save_as_yaml().map(Some),
        };
        if is_trial || contents == self.contents {
            return Ok(None);
        }
        // Reading a large chart takes long enough for another program to save it.
        self.check_unchanged(revision)?;
        let old = self.write(contents)?;
        let goes_on = std::mem::replace(&mut self.typed, is_typing.then(Instant::now))
            .is_some_and(|it| it.elapsed() < PAUSE);
        self.undo.extend((!(is_typing && goes_on)).then_some(old));
        self.undo.drain(
            ..self.undo.len().saturating_sub(MOST_UNDO_BYTES / self.contents.chart.len().max(1)),
        );
        self.redo.clear();
        match loaded {
            Some(loaded) => {
                self.others = others;
                self.take_on(Ok(loaded));
            }
            None => self.revise(),
        }
        Ok(None)
    }

    fn check_unchanged(&mut self, revision: u64) -> Result {
        self.take_up(false);
        let problem = Diagnostic::new("the file has been changed elsewhere")
            .help("look at it, and try again");
        if revision == self.revision { Ok(()) } else { Err(problem.into()) }
    }

    /// The file's text, if the page can change that.
    pub(super) fn text(&self) -> std::result::Result<&str, Diagnostic> {
        if !matches!(Format::of(&self.opening.path), Ok(Format::Yaml | Format::Json)) {
            return Err(Diagnostic::new("only YAML and JSON can be edited").help("save it as YAML"));
        }
        let text = str::from_utf8(&self.contents.chart)
            .ok()
            .filter(|_| self.opening.options.encoding.is_none());
        text.ok_or_else(|| {
            Diagnostic::new("only UTF-8 can be edited")
                .help("save it as UTF-8, and open it without `--encoding`")
        })
    }

    /// That of the text which loaded last.
    pub(super) fn draft(&self) -> std::result::Result<&Draft, Diagnostic> {
        self.text()?;
        let read = || Draft::read(&String::from_utf8_lossy(&self.loaded.bytes));
        self.loaded.draft.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    fn edit(
        &self,
        edits: &[Edit],
        contents: &mut Contents,
        others: &mut Vec<PathBuf>,
    ) -> Result<Loaded> {
        if !self.errors.is_empty() {
            return Err(Diagnostic::new("the file has a mistake")
                .help("mend that in its text first")
                .into());
        }
        let Opening { path, options, .. } = &self.opening;
        let read =
            |text: &str| source_at(path, text.as_bytes(), options).ok()?.def(Format::Yaml).ok();
        let mut editing =
            Editing::start(self.draft()?.clone(), &self.loaded.def, &self.loaded.chart, &read);
        edits.iter().try_for_each(|edit| editing.apply(edit))?;
        let mut load = |editing: &Editing| -> Result<Loaded> {
            let (text, draft) = editing.write()?;
            contents.chart = text.as_bytes().into();
            Ok(Loaded {
                draft: OnceCell::from(Ok(draft)),
                ..self.opening.load(&contents.chart, others)?
            })
        };
        let loaded = load(&editing)?;
        // An event that was only typed in on the page, and then typed over, was a slip.
        let removes =
            edits.iter().any(|it| matches!(it, Edit::Remove { .. } | Edit::RemoveState { .. }));
        match editing
            .keep_events(&loaded.chart, |event| removes || self.first_events.contains(event))
        {
            true => load(&editing),
            false => Ok(loaded),
        }
    }

    fn go_back(&mut self, is_undo: bool) -> Result {
        let Some(contents) = if is_undo { &self.undo } else { &self.redo }.last().cloned() else {
            return Ok(());
        };
        let old = self.write(contents)?;
        let (from, to) = if is_undo {
            (&mut self.undo, &mut self.redo)
        } else {
            (&mut self.redo, &mut self.undo)
        };
        from.pop();
        to.push(old);
        self.typed = None;
        let loaded = self.opening.load(&self.contents.chart, &mut self.others);
        self.take_on(loaded);
        Ok(())
    }

    /// Returns what the files had before.
    fn write(&mut self, contents: Contents) -> Result<Contents> {
        let (old, layout) = (self.contents.clone(), self.opening.layout_path());
        if contents.layout != old.layout && layout.is_symlink() {
            return Err(FileError::about(
                layout,
                Diagnostic::new("the layout file is a link to another file"),
            )
            .into());
        }
        if contents.chart != old.chart {
            write_atomically(&self.opening.path, &contents.chart)?;
        }
        match &contents.layout {
            same if *same == old.layout => {}
            Some(bytes) => write_atomically(&layout, bytes)?,
            None => fs::remove_file(&layout)
                .map_err(|error| FileError::about(&layout, Diagnostic::new(error.to_string())))?,
        }
        self.contents = contents;
        Ok(old)
    }

    /// A test should run the file, so it starts where the file's chart took over.
    fn save_test(&mut self, frame: u64) -> Result<PathBuf> {
        let frames: Vec<_> = self
            .session
            .lock()
            .history
            .frames
            .iter()
            .take_while(|it| it.id <= frame)
            .cloned()
            .collect();
        let last = frames
            .last()
            .filter(|it| it.census.is_none() && self.same_as(it.machine.chart()).is_some());
        let problem =
            Diagnostic::new("this moment is not from one machine that runs the file as it is now");
        let chart = last.ok_or_else(|| problem.help("go back to now"))?.machine.chart();
        let first = frames
            .iter()
            .rposition(|it| !Arc::ptr_eq(it.machine.chart(), chart))
            .map_or(0, |it| it + 1);

        let stem = self.opening.path.file_stem().unwrap_or_default().to_string_lossy();
        let named = |number| {
            self.opening
                .path
                .with_file_name(format!("{}.run-{number}.script", stem.trim_end_matches(".chart")))
        };
        let path = (1..u32::MAX).map(named).find(|it| is_free(it)).unwrap_or_default();
        write_atomically(&path, history::test(&frames[first..]))?;
        Ok(path)
    }

    /// The page then edits the new file.
    fn save_as_yaml(&mut self) -> Result<PathBuf> {
        let path = self.opening.path.with_extension("yaml");
        if !is_free(&path) {
            return Err(Diagnostic::new(format!("`{}` is there already", path.display()))
                .help("edit that, or move it away")
                .into());
        }
        demeanor_formats::write(&path, &self.loaded.source.def(Format::of(&self.opening.path)?)?)?;
        self.opening =
            Opening { path: path.clone(), options: ReadOptions::default(), ..self.opening };
        self.take_up(true);
        Ok(path)
    }
}

fn is_free(path: &Path) -> bool {
    path.symlink_metadata().is_err()
}

/// `new` with the byte order mark of `old`, and with its bytes in the first and the last lines that are the same.
fn with_line_ends(old: &str, new: &str) -> String {
    let (mark, old) = old.split_at(old.len() - old.trim_start_matches('\u{feff}').len());
    let line_end = line_end(old);
    let old: Vec<&str> = old.split_inclusive(if line_end == "\r" { '\r' } else { '\n' }).collect();
    let new: Vec<&str> = new.split_inclusive('\n').collect();
    let is_same =
        |(old, new): &(&&str, &&str)| old.replace("\r\n", "\n").replace('\r', "\n") == **new;
    let first = old.iter().zip(&new).take_while(is_same).count();
    let last = old[first..].iter().rev().zip(new[first..].iter().rev()).take_while(is_same).count();
    let changed = new[first..new.len() - last].concat().replace('\n', line_end);
    [mark, &old[..first].concat(), &changed, &old[old.len() - last..].concat()].concat()
}
