use std::{fmt, fs::File, io::Read, path::Path};

use demeanor::{Diagnostic, Policy};
use rten::{Dimension, Model, ValueView};

/// The size past which a model is refused.
const MAX_BYTES: u64 = 256 << 20;

const EXPECTED: &str = "export one float input of shape [batch, inputs] and one float output of shape [batch, options]";

/// An ONNX network with one input of shape `[batch, inputs]` and one output of shape
/// `[batch, options]`. One that was exported for a single row, or without a batch axis, works too,
/// but is run one agent at a time.
pub struct Network {
    model: Model,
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
    /// Reads an ONNX file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let mut bytes = Vec::new();
        let read =
            File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
        match read {
            Err(error) => {
                Err(Diagnostic::new(error.to_string()).help("its path is relative to the chart"))
            }
            Ok(length) if length as u64 > MAX_BYTES => {
                Err(Diagnostic::new(format!("it is larger than {} MiB", MAX_BYTES >> 20)))
            }
            Ok(_) => Self::from_bytes(bytes),
        }
    }

    /// Loads a network and runs it once, so that a wrong shape or an unsupported operator is an
    /// error here and not in the game.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, Diagnostic> {
        let model = Model::load(bytes).map_err(|error| {
            let reason = error.to_string();
            let help = match reason.contains("Random") || reason.contains("Multinomial") {
                true => "it samples inside the graph, which a save could not repeat; export the scores instead",
                false => "export it as ONNX, with standard operators only",
            };
            Diagnostic::new(reason).help(help)
        })?;
        let (&[_], &[_]) = (model.input_ids(), model.output_ids()) else {
            let (inputs, outputs) = (model.input_ids().len(), model.output_ids().len());
            return Err(Diagnostic::new(format!("it has {inputs} inputs and {outputs} outputs"))
                .help(EXPECTED));
        };
        let (batching, inputs) = match model.input_shape(0).as_deref() {
            Some([Dimension::Symbolic(_), Dimension::Fixed(inputs)]) => {
                (Batching::AnyRows, *inputs)
            }
            Some([Dimension::Fixed(1), Dimension::Fixed(inputs)]) => (Batching::OneRow, *inputs),
            Some([Dimension::Fixed(inputs)]) => (Batching::NoAxis, *inputs),
            shape => {
                return Err(Diagnostic::new(format!(
                    "its input has the shape {:?}",
                    shape.unwrap_or_default()
                ))
                .help(EXPECTED));
            }
        };
        if !(1..=demeanor::limits::PICK_WIDTH).contains(&inputs) {
            return Err(Diagnostic::new(format!("its input has the shape of {inputs} values"))
                .help(EXPECTED));
        }
        let mut network = Self { model, inputs, options: 0, batching };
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
        let input = ValueView::from_shape(shape, inputs).map_err(|error| error.to_string())?;
        let output = self.model.run_one(input.into(), None).map_err(|error| error.to_string())?;
        let scores = match self.batching {
            Batching::NoAxis => output.into_shape_vec::<f32, 1>().map(|(_, scores)| scores),
            _ => output.into_shape_vec::<f32, 2>().map(|(_, scores)| scores),
        };
        scores.map_err(|error| format!("its output has the wrong shape or type: {error}"))
    }
}

impl Policy for Network {
    fn shape(&self) -> (usize, usize) {
        (self.inputs, self.options)
    }

    /// Should the network fail on some inputs, they get no scores, and so no option is picked.
    fn score(&self, inputs: &[f32], scores: &mut [f32]) {
        let rows = if self.batching == Batching::AnyRows {
            (inputs.len() / self.inputs).max(1)
        } else {
            1
        };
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
