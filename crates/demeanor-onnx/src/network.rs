use std::{collections::HashSet, fmt, fs::File, io::Read, path::Path};

use demeanor::{Diagnostic, Policy};
use rten_onnx::onnx::{GraphProto, ModelProto, ValueInfoProto};

use crate::{
    graph::{self, Graph},
    tensor::Tensor,
    weights::{self, Files},
};

/// The size past which a model is refused, with the files beside it.
const MAX_BYTES: u64 = 256 << 20;

/// The agents that are scored in one run, so that the run's memory is bounded.
const BATCH: usize = 256;

const EXPECTED: &str = "export one float input of shape [batch, inputs] and one float output of shape [batch, options]";

/// An ONNX network with one input of shape `[batch, inputs]` and one output of shape
/// `[batch, options]`. One that was exported for a single row, or without a batch axis, works too,
/// but is run one agent at a time.
pub struct Network {
    graph: Graph,
    inputs: usize,
    options: usize,
    batching: Batching,
}

#[derive(Clone, Copy, PartialEq)]
enum Batching {
    AnyRows,
    OneRow,
    NoAxis,
}

impl Network {
    /// Reads an ONNX file, and the files beside it that hold its weights.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let (path, mut room) = (path.as_ref(), MAX_BYTES);
        let bytes =
            read(path, &mut room).map_err(|it| it.help("its path is relative to the chart"))?;
        let beside = Self::weight_files(&bytes)?.into_iter().map(|name| {
            let contents = read(&path.with_file_name(&name), &mut room).map_err(|problem| {
                let problem =
                    Diagnostic::new(format!("its weights in `{name}`: {}", problem.message));
                problem.help("keep that file beside the model")
            })?;
            Ok((name, contents))
        });
        Self::with_weights(&bytes, beside.collect::<Result<Vec<_>, Diagnostic>>()?)
    }

    /// Loads a network and runs it once, so that a wrong shape or an unsupported operator is an
    /// error here and not in the game.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, Diagnostic> {
        Self::with_weights(&bytes, [])
    }

    /// The files that hold a model's weights, relative to its folder. PyTorch writes one by default.
    pub fn weight_files(bytes: &[u8]) -> Result<Vec<String>, Diagnostic> {
        weights::file_names(&parse(bytes)?.0).map_err(Diagnostic::new)
    }

    /// Like [`from_bytes`](Self::from_bytes), with the name and the contents of each of the
    /// [`weight_files`](Self::weight_files).
    pub fn with_weights(
        bytes: &[u8],
        files: impl IntoIterator<Item = (String, Vec<u8>)>,
    ) -> Result<Self, Diagnostic> {
        let (model, version) = parse(bytes)?;
        graph::check_operators(&model)?;
        // Older models list their weights among the inputs.
        let stored: HashSet<_> = model.initializer.iter().map(|it| &it.name).collect();
        let inputs: Vec<_> = model.input.iter().filter(|it| !stored.contains(&it.name)).collect();
        let ([input], [output]) = (&inputs[..], &model.output[..]) else {
            let (inputs, outputs) = (inputs.len(), model.output.len());
            return Err(Diagnostic::new(format!("it has {inputs} inputs and {outputs} outputs"))
                .help(EXPECTED));
        };
        let names = [input, output].map(|it| it.name.as_deref().unwrap_or_default());
        let graph = Graph::new(&model, version, names, &Files::from_iter(files))
            .map_err(Diagnostic::new)?;
        let (batching, inputs) = match shape(input)[..] {
            [None, Some(inputs)] => (Batching::AnyRows, inputs),
            [Some(1), Some(inputs)] => (Batching::OneRow, inputs),
            [Some(inputs)] => (Batching::NoAxis, inputs),
            ref shape => {
                let lengths: Vec<String> = shape
                    .iter()
                    .map(|it| it.map_or("any".to_owned(), |it| it.to_string()))
                    .collect();
                return Err(Diagnostic::new(format!(
                    "its input has the shape [{}]",
                    lengths.join(", ")
                ))
                .help(EXPECTED));
            }
        };
        if !(1..=demeanor::limits::PICK_WIDTH).contains(&inputs) {
            return Err(Diagnostic::new(format!("its input has the shape of {inputs} values"))
                .help(EXPECTED));
        }
        let mut network = Self { graph, inputs, options: 0, batching };
        let trial = |network: &Self, rows: usize| {
            network.run(&vec![0.0; rows * inputs]).map(|scores| scores.len())
        };
        network.options =
            trial(&network, 1).map_err(|reason| Diagnostic::new(reason).help(EXPECTED))?;
        if batching == Batching::AnyRows && trial(&network, 2) != Ok(2 * network.options) {
            network.batching = Batching::OneRow;
        }
        Ok(network)
    }

    fn run(&self, inputs: &[f32]) -> Result<Vec<f32>, String> {
        let shape = [inputs.len() / self.inputs, self.inputs];
        let shape = &shape[usize::from(self.batching == Batching::NoAxis)..];
        let scores = self.graph.run(Tensor::new(shape.to_vec(), inputs.to_vec())?)?;
        match scores.shape.len() == shape.len() && !scores.is_whole {
            true => Ok(scores.values),
            false => Err(format!("its output has the wrong shape or type: {:?}", scores.shape)),
        }
    }
}

fn read(path: &Path, room: &mut u64) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(*room + 1).read_to_end(&mut bytes));
    let length = read.map_err(|error| Diagnostic::new(error.to_string()))?;
    let too_large = || Diagnostic::new(format!("it is larger than {} MiB", MAX_BYTES >> 20));
    *room = room.checked_sub(length as u64).ok_or_else(too_large)?;
    Ok(bytes)
}

/// The graph, and the version of its standard operators.
fn parse(bytes: &[u8]) -> Result<(GraphProto, i64), Diagnostic> {
    let refuse = |reason: String| {
        Diagnostic::new(format!("it is not an ONNX file: {reason}")).help("export it again")
    };
    let model = ModelProto::parse_buf(bytes).map_err(|error| refuse(error.to_string()))?;
    let standard = model
        .opset_import
        .iter()
        .find(|it| ["", graph::STANDARD].contains(&it.domain.as_deref().unwrap_or_default()));
    let version = standard.and_then(|it| it.version).unwrap_or(i64::MAX);
    Ok((model.graph.ok_or_else(|| refuse("it has no graph".into()))?, version))
}

/// The length of each axis, where that is fixed.
fn shape(value: &ValueInfoProto) -> Vec<Option<usize>> {
    let shape = value.r#type.as_ref().and_then(|it| it.tensor_type.as_ref()?.shape.as_ref());
    let axes = shape.into_iter().flat_map(|it| &it.dim);
    axes.map(|it| usize::try_from(it.dim_value?).ok().filter(|&length| length > 0)).collect()
}

impl Policy for Network {
    fn shape(&self) -> (usize, usize) {
        (self.inputs, self.options)
    }

    /// Should the network fail on some inputs, they get no scores, and so no option is picked.
    fn score(&self, inputs: &[f32], scores: &mut [f32]) {
        let rows = if self.batching == Batching::AnyRows { BATCH } else { 1 };
        for (inputs, scores) in
            inputs.chunks(rows * self.inputs).zip(scores.chunks_mut(rows * self.options.max(1)))
        {
            match self.run(inputs) {
                Ok(found) if found.len() == scores.len() => scores.copy_from_slice(&found),
                _ => scores.fill(f32::NAN),
            }
        }
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Network")
            .field("inputs", &self.inputs)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}
