//! From a file to a [`Source`], and from that to a chart.

use std::{fs::File, io::Read, path::Path, sync::Arc};

use demeanor::{Chart, ChartDef, Diagnostic};

use crate::{
    FileError, Format, Source,
    decode::{Decoded, decode},
    document, scxml, table, unity,
};

/// The size past which a file is refused.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// What to tell a reader where it would otherwise decide by itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The encoding of text without a byte order mark, such as `gbk` or `big5`.
    pub encoding: Option<String>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
}

impl Source {
    /// Reads a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::open_with(path, &ReadOptions::default())
    }

    /// Reads a file, with options.
    pub fn open_with(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, FileError> {
        let path = path.as_ref();
        let source = Self::decode_with(path.display().to_string(), &read_bytes(path)?, options)?;
        Ok(Self { path: Some(path.to_owned()), ..source })
    }

    /// Takes a file's bytes: a workbook, or text in UTF-8, UTF-16 or an encoding that is guessed.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self, FileError> {
        Self::decode_with(name.into(), bytes, &ReadOptions::default())
    }

    fn decode_with(name: String, bytes: &[u8], options: &ReadOptions) -> Result<Self, FileError> {
        check_size(&name, bytes.len())?;
        let refuse = |problem| FileError::about(&name, problem);
        unity::refuse_binary(bytes).map_err(refuse)?;
        if let Some(workbook) = table::read_workbook(bytes, options.sheet.as_deref()) {
            let (sheet, warnings) = workbook.map_err(refuse)?;
            return Ok(Self { sheet: Arc::new(sheet.into()), warnings, ..Self::new(name, "") });
        } else if options.sheet.is_some() {
            return Err(refuse(Diagnostic::new("only a workbook has sheets to choose from")));
        }
        let Decoded { text, outcome } =
            decode(bytes, options.encoding.as_deref(), table::has_chinese_header);
        let source = Self::new(name, &text);
        let warning = outcome.map_err(|problem| source.error([problem]))?;
        Ok(Self { warnings: warning.into_iter().collect(), ..source })
    }

    /// Reads it as a chart, without compiling it.
    pub fn def(&self, format: Format) -> Result<ChartDef, FileError> {
        check_size(self.name(), self.text().len())?;
        let def = match format {
            _ if let Some(sheet) = self.sheet.get() => table::read(sheet),
            Format::Yaml | Format::Json => document::read(self.text()),
            Format::Scxml => scxml::read(self.text()),
            Format::Csv | Format::Xlsx => {
                table::read(self.sheet.get_or_init(|| table::read_csv(self.text())))
            }
            Format::Unity => {
                unity::read(self.text(), self.path.as_deref()).map_err(|problem| vec![problem])
            }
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

/// Reads no more than the limit allows, whatever the file claims its size to be.
fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    let read = File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| {
        FileError::about(path, Diagnostic::new(format!("cannot read the file: {error}")))
    })?;
    check_size(&path.display().to_string(), bytes.len()).map(|()| bytes)
}

fn check_size(name: &str, bytes: usize) -> Result<(), FileError> {
    if bytes <= MAX_FILE_BYTES {
        return Ok(());
    }
    let problem = Diagnostic::new(format!(
        "the file is larger than the limit of {} MiB",
        MAX_FILE_BYTES >> 20
    ));
    Err(FileError::about(name, problem))
}
