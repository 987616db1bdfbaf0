use std::{fs::File, io::Read, path::Path, sync::Arc};

use demeanor::{Chart, ChartDef, Diagnostic, Place};
use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::{FileError, Format};

/// The size past which a file is refused.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// A file's text, and the name that errors call it by.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: Arc<str>,
}

impl Source {
    /// Text that is at hand, as from `include_str!`. Any line ends and a byte order mark are fine.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self { name: name.into(), text: text.into() }
    }

    /// Reads a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        Self::decode(path.display().to_string(), &read_bytes(path)?)
    }

    /// Decodes UTF-8 or UTF-16, with or without a byte order mark.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self, FileError> {
        let name = name.into();
        check_size(&name, bytes.len())?;
        let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
            [1..=255, 0, ..] => (UTF_16LE, 0),
            [0, 1..=255, ..] => (UTF_16BE, 0),
            _ => (UTF_8, 0),
        });
        let mut text = String::with_capacity(bytes.len() * 3 + 16);
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let (outcome, _) =
            decoder.decode_to_string_without_replacement(&bytes[mark..], &mut text, true);
        let source = Self::new(name, &text);
        if outcome == DecoderResult::InputEmpty {
            return Ok(source);
        }
        let problem = Diagnostic::new(format!("this is not {} text", encoding.name()));
        Err(source.error([problem.at(source.end()).help("save the file as UTF-8")]))
    }

    /// The name that errors call it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, with `\n` line ends.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Reads the text as a chart, without compiling it.
    pub fn def(&self, format: Format) -> Result<ChartDef, FileError> {
        check_size(&self.name, self.text.len())?;
        format.read(self).map_err(|problems| self.error(problems))
    }

    /// Reads the text as a chart, and compiles it.
    pub fn chart(&self, format: Format) -> Result<Arc<Chart>, FileError> {
        Chart::new(self.def(format)?)
            .map_err(|error| self.error(error.diagnostics().iter().cloned()))
    }

    /// An error that shows these problems in this text.
    pub fn error(&self, problems: impl IntoIterator<Item = Diagnostic>) -> FileError {
        FileError::new(self.clone(), problems)
    }

    fn end(&self) -> Place {
        let last_line = self.text.rsplit('\n').next().unwrap_or_default();
        let line = self.text.matches('\n').count() as u32 + 1;
        Place { line, column: last_line.chars().count() as u32 + 1, width: 1 }
    }
}

/// Reads no more than the limit allows, whatever the file claims its size to be.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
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
