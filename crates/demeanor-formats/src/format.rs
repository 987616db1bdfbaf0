use std::path::Path;

use demeanor::{ChartDef, Diagnostic};

use crate::{FileError, Source, document, scxml};

/// A way to write a chart down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// YAML 1.2.
    Yaml,
    /// JSON, in the same shape as YAML.
    Json,
    /// W3C SCXML without scripts or strings. It is read, and not written.
    Scxml,
}

const EXTENSIONS: [(&str, Format); 5] = [
    ("yaml", Format::Yaml),
    ("yml", Format::Yaml),
    ("json", Format::Json),
    ("scxml", Format::Scxml),
    ("xml", Format::Scxml),
];

impl Format {
    /// The format that a file's extension stands for, in any letter case.
    pub fn of(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let found = EXTENSIONS.iter().find(|(known, _)| *known == extension);
        found.map(|(_, format)| *format).ok_or_else(|| {
            let known = EXTENSIONS.map(|(known, _)| known);
            FileError::about(path, Diagnostic::unknown("chart extension", &extension, known))
        })
    }

    pub(crate) fn read(self, source: &Source) -> Result<ChartDef, Vec<Diagnostic>> {
        match self {
            Self::Yaml | Self::Json => document::read(source.text()),
            Self::Scxml => scxml::read(source.text()),
        }
    }

    /// The contents of a file that holds this chart.
    pub fn write(self, def: &ChartDef) -> Result<Vec<u8>, Diagnostic> {
        match self {
            Self::Yaml => Ok(document::to_yaml(def).into_bytes()),
            Self::Json => Ok(document::to_json(def).into_bytes()),
            Self::Scxml => {
                Err(Diagnostic::new("SCXML is read, and not written")
                    .help("write `.yaml` or `.json`"))
            }
        }
    }
}
