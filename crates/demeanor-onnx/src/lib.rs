//! Neural policies for Demeanor's picks, from ONNX files.
//!
//! The crate evaluates a network itself: on the caller's thread, and to the same bits on every
//! processor and in every batch, as rollback needs. General runtimes promise neither.
//!
//! ```no_run
//! // A chart with `pick: { model: duelist.onnx, inputs: [...] }`
//! let chart = demeanor_onnx::load("duelist.yaml")?;
//! # Ok::<(), demeanor_formats::FileError>(())
//! ```

mod graph;
mod network;
mod operators;
mod tensor;
mod weights;

use std::{path::Path, sync::Arc};

use demeanor::{Chart, ChartDef, Error, ErrorKind};
pub use demeanor_formats::FileError;
use demeanor_formats::{Format, Source};
pub use network::Network;

/// Loads a chart file with the models that it names. Their paths are relative to the chart.
pub fn load(path: impl AsRef<Path>) -> Result<Arc<Chart>, FileError> {
    let source = Source::open_with(&path, &Default::default())?;
    let mut def = source.def(Format::of(&path)?)?;
    add_models(&mut def, path)
        .and_then(|()| Chart::new(def))
        .map_err(|error| source.refusal(&error))
}

/// Supplies the models that a chart names, from beside the file at `path`.
pub fn add_models(def: &mut ChartDef, path: impl AsRef<Path>) -> demeanor::Result<()> {
    for model in def.models()? {
        let network = Network::open(path.as_ref().with_file_name("").join(model.as_str()));
        let network = network.map_err(|mut problem| {
            problem.message = format!("cannot use the model `{model}`: {}", problem.message);
            Error::new(ErrorKind::InvalidChart, [problem.at(model.place())])
        })?;
        def.policies.insert(model.as_str(), Arc::new(network));
    }
    Ok(())
}
