//! The positions that someone has dragged things to. They lie beside the chart, so that its file has none.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use demeanor::Diagnostic;
use serde_json::json;

use super::{Contents, Opening};

/// By the page's name for each thing.
pub(super) type Positions = BTreeMap<String, [i32; 2]>;

impl Opening {
    /// No command takes a file that ends so for a chart.
    pub(super) fn layout_path(&self) -> PathBuf {
        self.path.with_added_extension("layout")
    }
}

impl Contents {
    /// None mean that the layout is automatic.
    pub(super) fn positions(&self) -> Result<Positions, Diagnostic> {
        let Some(bytes) = &self.layout else { return Ok(Positions::new()) };
        serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)).map_err(
            |error| {
                Diagnostic::new(format!("the layout file beside the chart is damaged: {error}"))
                    .help("mend it, or delete it")
            },
        )
    }
}

/// A line for each, so that two people's changes merge.
pub(super) fn write(positions: &Positions) -> Option<Arc<[u8]>> {
    let lines: Vec<String> =
        positions.iter().map(|(key, [x, y])| format!("  {}: [{x}, {y}]", json!(key))).collect();
    (!lines.is_empty()).then(|| format!("{{\n{}\n}}\n", lines.join(",\n")).as_bytes().into())
}
