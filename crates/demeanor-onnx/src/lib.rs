//! Neural policies for Demeanor's picks, from ONNX files.
//!
//! ```no_run
//! // A chart with `pick: { model: duelist.onnx, inputs: [...] }`
//! let chart = demeanor_onnx::load("duelist.yaml")?;
//! # Ok::<(), demeanor_formats::FileError>(())
//! ```

mod network;

use std::{path::Path, sync::Arc};

use demeanor::{Chart, Diagnostic};
use demeanor_formats::{FileError, Format, Source};
pub use network::Network;

/// Loads a chart file with the models that it names. Their paths are relative to the chart.
pub fn load(path: impl AsRef<Path>) -> Result<Arc<Chart>, FileError> {
    let path = path.as_ref();
    let source = Source::open(path)?;
    let refuse = |error: demeanor::Error| source.error(error.diagnostics().iter().cloned());
    let mut def = source.def(Format::of(path)?)?;
    for model in def.models().map_err(refuse)? {
        let network = Network::open(path.with_file_name("").join(model.as_str())).map_err(
            |problem: Diagnostic| {
                let mut problem = problem.at(model.place());
                problem.message = format!("cannot use the model `{model}`: {}", problem.message);
                source.error([problem])
            },
        )?;
        def.policies.insert(model.as_str(), Arc::new(network));
    }
    Chart::new(def).map_err(refuse)
}
