//! Reads the charts that the command is given.

use std::{path::Path, sync::Arc};

use demeanor::{Chart, ChartDef};
use demeanor_formats::{FileError, Format, ReadOptions, Source};

use crate::console;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Reading")]
pub struct Reader {
    /// The encoding of a file that is not Unicode, such as gbk or big5, in place of a guess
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
}

impl Reader {
    /// Shows the reader's warnings too.
    pub fn read(&self, path: &Path) -> Result<Input, FileError> {
        let input = self.read_quietly(path)?;
        if !input.def.warnings.is_empty() {
            console::report(&input.source.report(&input.def.warnings, true));
        }
        Ok(input)
    }

    pub fn read_quietly(&self, path: &Path) -> Result<Input, FileError> {
        let mut options = ReadOptions::default();
        (options.encoding, options.sheet) = (self.encoding.clone(), self.sheet.clone());
        let source = Source::open_with(path, &options)?;
        let mut def = source.def(Format::of(path)?)?;
        demeanor_onnx::add_models(&mut def, path).map_err(|error| source.refusal(&error))?;
        Ok(Input { source, def })
    }
}

impl Input {
    pub fn chart(&self) -> Result<Arc<Chart>, FileError> {
        Chart::new(self.def.clone()).map_err(|error| self.source.refusal(&error))
    }
}
