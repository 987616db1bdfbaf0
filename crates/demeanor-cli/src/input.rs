//! Reads the charts that the command is given.

use std::{collections::HashSet, path::Path, sync::Arc};

use demeanor::{Chart, ChartDef, ClipDef, Diagnostic, def::Text};
use demeanor_formats::{FileError, Format, ReadOptions, Source};

use crate::console;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Reading")]
pub struct Reader {
    /// The encoding of a file that is not UTF-8, such as gbk, big5 or windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The sheet of a workbook, in place of the first that has a state table
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

/// A chart that has been read, with its models.
pub struct Input {
    pub source: Source,
    pub def: ChartDef,
    /// Its clips as the file has them, if the command has assumed lengths for some.
    written_clips: Option<Vec<ClipDef>>,
}

type Read = fn(&Source, Format) -> Result<ChartDef, FileError>;

impl Reader {
    /// Shows the reader's warnings too.
    pub fn read(&self, path: &Path) -> Result<Input, FileError> {
        self.read_quietly(path).inspect(Input::warn)
    }

    pub fn open(&self, path: &Path) -> Result<Source, FileError> {
        Source::open_with(path, &self.options())
    }

    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        (options.encoding, options.sheet) = (self.encoding.clone(), self.sheet.clone());
        options
    }

    /// For the other files that a script or its chart brings in.
    pub fn without_sheet(&self) -> Self {
        Self { sheet: None, ..self.clone() }
    }

    /// Reads as much as a diagram needs, and shows the warnings.
    pub fn sketch(&self, path: &Path) -> Result<Input, FileError> {
        self.read_with(path, demeanor_formats::tooling::sketch).inspect(Input::warn)
    }

    pub fn read_quietly(&self, path: &Path) -> Result<Input, FileError> {
        self.read_with(path, Source::def)
    }

    fn read_with(&self, path: &Path, read: Read) -> Result<Input, FileError> {
        Input::read(self.open(path)?, path, read)
    }
}

impl Input {
    pub fn def_of(source: &Source, path: &Path) -> Result<ChartDef, FileError> {
        Ok(Self::read(source.clone(), path, Source::def)?.def)
    }

    fn read(source: Source, path: &Path, read: Read) -> Result<Self, FileError> {
        let mut def = read(&source, Format::of(path)?)?;
        demeanor_onnx::add_models(&mut def, path).map_err(|error| source.refusal(&error))?;
        let written_clips = assume_lengths(&mut def);
        Ok(Self { source, def, written_clips })
    }

    /// Without what the command has assumed.
    pub fn written(&self) -> ChartDef {
        let mut def = self.def.clone();
        def.clips = self.written_clips.clone().unwrap_or(def.clips);
        def
    }

    fn warn(&self) {
        if !self.def.warnings.is_empty() {
            console::report(&self.source.report(&self.def.warnings, true));
        }
    }

    pub fn chart(&self) -> Result<Arc<Chart>, FileError> {
        Chart::new(self.def.clone()).map_err(|error| self.source.refusal(&error))
    }
}

/// The game supplies the lengths that a controller's files do not, and the command stands in for
/// it. Returns the clips as they were, if any lacked one.
fn assume_lengths(def: &mut ChartDef) -> Option<Vec<ClipDef>> {
    const SHOWN: usize = 6;
    def.root.all().find(|state| state.animator_state.is_some())?;
    let (written, mut assumed) = (def.clips.clone(), Vec::new());
    let known: HashSet<&str> =
        written.iter().filter(|it| it.length.is_some()).map(|it| &*it.name).collect();
    let assume = |name: &Text| {
        (!known.contains(name.as_str())).then(|| assumed.push(format!("`{name}`"))).map(|()| 1.0)
    };
    def.fill_clip_lengths(assume).ok()?;
    let more = assumed.split_off(assumed.len().min(SHOWN)).len();
    assumed.extend((more > 0).then(|| format!("{more} more")));
    let message = format!("the command assumes a length of 1s for {}", assumed.join(", "));
    let help = "give each a `length` under `clips`; a game supplies them from its assets";
    (!assumed.is_empty()).then(|| {
        def.warnings.push(Diagnostic::new(message).help(help).warning());
        written
    })
}
