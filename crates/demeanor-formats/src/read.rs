//! From a file to a [`Source`], and from that to a chart.

use std::{fmt::Display, fs::File, io::Read, path::Path, sync::Arc};

use demeanor::{Chart, ChartDef, Diagnostic, StateDef};

use crate::{FileError, Format, Source, decode::decode, document, link, scxml, table, unity};

/// The size past which a chart file is refused.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// The size past which a save is refused, or one line of a script.
pub const MAX_SAVE_BYTES: usize = 256 << 20;

const UNREADABLE: &str = "cannot read the file: ";

/// What to tell a reader where it would otherwise decide by itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The encoding of text without a byte order mark, such as `gbk` or `big5`. The default is UTF-8.
    pub encoding: Option<String>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
}

impl Source {
    /// Reads a file, which may be as large as a save.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::open_within(path.as_ref(), MAX_SAVE_BYTES, &ReadOptions::default())
    }

    /// Reads a chart's file, with options.
    pub fn open_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, FileError> {
        Self::open_within(path.as_ref(), MAX_FILE_BYTES, options)
    }

    fn open_within(path: &Path, limit: usize, options: &ReadOptions) -> Result<Self, FileError> {
        let (name, bytes) = (path.display().to_string(), read_bytes(path, limit)?);
        let source = Self::decode_within(name, &bytes, limit, options)?;
        Ok(Self { path: Some(path.to_owned()), ..source })
    }

    /// Takes a file's bytes: a workbook, text with a byte order mark, or UTF-8.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self, FileError> {
        Self::decode_with(name, bytes, &ReadOptions::default())
    }

    /// Takes a file's bytes, with options.
    pub fn decode_with(
        name: impl Into<String>,
        bytes: &[u8],
        options: &ReadOptions,
    ) -> Result<Self, FileError> {
        Self::decode_within(name.into(), bytes, MAX_FILE_BYTES, options)
    }

    fn decode_within(
        name: String,
        bytes: &[u8],
        limit: usize,
        options: &ReadOptions,
    ) -> Result<Self, FileError> {
        check_size(&name, bytes.len(), limit)?;
        let refuse = |problem| FileError::about(&name, problem);
        unity::refuse_binary(bytes).map_err(refuse)?;
        if let Some(workbook) = table::read_workbook(bytes, options.sheet.as_deref()) {
            let (sheet, warnings) = workbook.map_err(refuse)?;
            let (sheet, encoding) = (Arc::new(sheet.into()), options.encoding.clone());
            return Ok(Self { sheet, warnings, encoding, ..Self::new(name, "") });
        } else if options.sheet.is_some() {
            return Err(refuse(Diagnostic::new("only a workbook has sheets to choose from")));
        }
        let (text, problem) = decode(bytes, options.encoding.as_deref());
        let source = Self { encoding: options.encoding.clone(), ..Self::new(name, &text) };
        match problem {
            Some(problem) => Err(source.error([problem])),
            None => Ok(source),
        }
    }

    /// Reads it as a chart, without compiling it. If it came from disk, so do the files that it
    /// extends or includes.
    pub fn def(&self, format: Format) -> Result<ChartDef, FileError> {
        self.linked_def(format, &mut |file| match &file.path {
            Some(path) => read_linked(path),
            None => Err("this chart was given as text, so the game has to supply the file".into()),
        })
    }

    /// Like [`def`](Self::def), for a chart in an archive or an asset system. `open` gets the name
    /// of each file that it extends or includes, such as `ai/guard.yaml` for the `guard.yaml` in
    /// `ai/archer.yaml`.
    ///
    /// ```
    /// use demeanor_formats::{Format, Source};
    ///
    /// let archer = Source::new("ai/archer.yaml", "{ extends: guard.yaml, consts: { reach: 15 } }");
    /// let def = archer.def_with(Format::Yaml, |name| match name {
    ///     "ai/guard.yaml" => Ok(b"{ consts: { reach: 2 }, states: { idle: {} } }".to_vec()),
    ///     _ => Err("it is not in the archive"),
    /// })?;
    /// let chart = demeanor::Chart::new(def).map_err(|error| archer.refusal(&error))?;
    /// # Ok::<(), demeanor_formats::FileError>(())
    /// ```
    pub fn def_with<E: Display>(
        &self,
        format: Format,
        mut open: impl FnMut(&str) -> Result<Vec<u8>, E>,
    ) -> Result<ChartDef, FileError> {
        self.linked_def(format, &mut |file| open(file.name()).map_err(|error| error.to_string()))
    }

    fn linked_def(&self, format: Format, open: link::Open) -> Result<ChartDef, FileError> {
        check_size(self.name(), self.text().len(), MAX_FILE_BYTES)?;
        let def = link::read(self, format, open)?;
        // A file that was cut off would otherwise end every state in a reload.
        if def.root.states.is_empty() && def.root.templates.is_empty() && !has_behaviour(&def.root)
        {
            let problem = Diagnostic::new("the chart has no states").at(def.root.name.place());
            let help = "check that the file is whole, or add a state, as in `states: { idle: {} }`";
            return Err(self.error([problem.help(help)]));
        }
        Ok(def)
    }

    pub(crate) fn parse(&self, format: Format) -> Result<ChartDef, FileError> {
        let def = match format {
            _ if let Some(sheet) = self.sheet.get() => table::read(sheet),
            Format::Yaml | Format::Json => document::read(self.text()),
            Format::Scxml => scxml::read(self.text()),
            Format::Csv | Format::Xlsx => {
                table::read(self.sheet.get_or_init(|| table::read_csv(self.text())))
            }
            Format::Unity => Ok(unity::read(self)?),
            Format::Markdown => {
                let problem = Diagnostic::new("Markdown is written, and not read");
                Err(vec![problem.help("keep the table as `.csv` or `.xlsx`")])
            }
        };
        let mut def = def.map_err(|problems| self.error(problems))?;
        let warnings = self.warnings.iter().cloned().chain(std::mem::take(&mut def.warnings));
        def.warnings = warnings.map(Diagnostic::warning).collect();
        Ok(def)
    }

    /// Reads it as a chart, and compiles it.
    pub fn chart(&self, format: Format) -> Result<Arc<Chart>, FileError> {
        Chart::new(self.def(format)?).map_err(|error| self.refusal(&error))
    }
}

/// A root alone can be a chart, such as one that is all a behaviour tree.
fn has_behaviour(root: &StateDef) -> bool {
    root.tree.is_some()
        || root.enter.is_some()
        || root.clip.is_some()
        || !root.transitions.is_empty()
}

/// Reads as much of a chart as a diagram needs. What keeps an SCXML file from running is a warning.
pub fn sketch(source: &Source, format: Format) -> Result<ChartDef, FileError> {
    match source.chart(format) {
        Err(error) if format == Format::Scxml => {
            let mut def = scxml::sketch(source.text()).map_err(|_| error.clone())?;
            def.warnings = error.diagnostics().iter().cloned().map(Diagnostic::warning).collect();
            Ok(def)
        }
        _ => source.def(format),
    }
}

/// Reads a chart whose bytes are at hand, with the files that lie beside its name on disk.
pub fn def_beside(source: &Source, format: Format) -> Result<ChartDef, FileError> {
    source.def_with(format, |name| read_linked(name.as_ref()))
}

/// Takes the bytes that a chart's file has, or is about to have.
pub fn source_at(path: &Path, bytes: &[u8], options: &ReadOptions) -> Result<Source, FileError> {
    let source = Source::decode_with(path.display().to_string(), bytes, options)?;
    Ok(Source { path: Some(path.to_owned()), ..source })
}

fn read_linked(path: &Path) -> Result<Vec<u8>, String> {
    let reason = |error: FileError| error.diagnostics()[0].message.replace(UNREADABLE, "");
    read_bytes(path, MAX_FILE_BYTES).map_err(reason)
}

/// Reads what a program has built, such as an edit or the chart in a recording. It may be of any
/// size, and have no states.
pub fn unchecked_def(source: &Source, format: Format) -> Result<ChartDef, FileError> {
    source.parse(format)
}

/// Reads no more than the limit allows, whatever the file claims its size to be.
pub fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>, FileError> {
    let name = path.display().to_string();
    let claimed = path.metadata().map_or(0, |file| file.len());
    check_size(&name, claimed.try_into().unwrap_or(usize::MAX), limit)?;
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| FileError::about(path, Diagnostic::new(format!("{UNREADABLE}{error}"))))?;
    check_size(&name, bytes.len(), limit).map(|()| bytes)
}

pub(crate) fn check_size(name: &str, bytes: usize, limit: usize) -> Result<(), FileError> {
    if bytes <= limit {
        return Ok(());
    }
    let problem =
        Diagnostic::new(format!("the file is larger than the limit of {} MiB", limit >> 20));
    Err(FileError::about(name, problem))
}
