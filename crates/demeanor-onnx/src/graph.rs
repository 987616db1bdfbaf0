//! A model's operators, in the order in which they run.

use std::{borrow::Cow, collections::HashMap};

use demeanor::Diagnostic;
use rten_onnx::onnx::{AttributeProto, GraphProto, NodeProto};

use crate::{
    operators::{self, Attributes, Call, Operator},
    tensor::{Result, Tensor},
    weights::{self, Files},
};

/// Every tensor has a number: the weights first, then the input, then each step's results.
pub(crate) struct Graph {
    weights: Vec<Tensor>,
    steps: Vec<Step>,
    output: usize,
}

struct Step {
    name: String,
    operator: Operator,
    attributes: Attributes,
    /// `None` for one that is left out.
    inputs: Vec<Option<usize>>,
    outputs: usize,
}

/// Refuses a model for the first of its operators that cannot run.
pub(crate) fn check_operators(graph: &GraphProto) -> std::result::Result<(), Diagnostic> {
    let samples = |node: &&NodeProto| {
        name(node).starts_with("Random") || ["Multinomial", "Bernoulli"].contains(&name(node))
    };
    let unsupported = || graph.node.iter().filter(|node| operator(node).is_none());
    let Some(node) = unsupported().find(samples).or_else(|| unsupported().next()) else {
        return Ok(());
    };
    let problem = Diagnostic::new(format!(
        "the operator `{}` of the domain `{}` is not supported",
        name(node),
        domain(node)
    ));
    Err(problem.help(match samples(&node) {
        true => {
            "it samples inside the graph, which a save could not repeat; export the scores instead"
        }
        false => "export the network without it, or implement `Policy` with another runtime",
    }))
}

fn name(node: &NodeProto) -> &str {
    node.op_type.as_deref().unwrap_or_default()
}

fn domain(node: &NodeProto) -> &str {
    node.domain.as_deref().filter(|it| !it.is_empty()).unwrap_or(STANDARD)
}

pub(crate) const STANDARD: &str = "ai.onnx";

fn operator(node: &NodeProto) -> Option<Operator> {
    operators::find(name(node)).filter(|_| domain(node) == STANDARD)
}

impl Graph {
    pub fn new(
        graph: &GraphProto,
        version: i64,
        [input, output]: [&str; 2],
        files: &Files,
    ) -> Result<Self> {
        let weights = graph
            .initializer
            .iter()
            .map(|it| weights::read(it, files))
            .collect::<Result<Vec<_>>>()?;
        let names = graph.initializer.iter().map(|it| it.name.as_deref().unwrap_or_default());
        let mut numbers: HashMap<&str, usize> = names.chain([input]).zip(0..).collect();
        let number = |numbers: &HashMap<&str, usize>, name: &str| {
            numbers.get(name).copied().ok_or_else(|| format!("nothing computes `{name}`"))
        };
        let (mut steps, mut count) = (Vec::new(), weights.len() + 1);
        for node in &graph.node {
            let inputs = node
                .input
                .iter()
                .map(|it| (!it.is_empty()).then(|| number(&numbers, it)).transpose());
            let values = node
                .attribute
                .iter()
                .map(|it| Ok((it.name.clone().unwrap_or_default(), value(it, files)?)));
            steps.push(Step {
                name: name(node).to_owned(),
                operator: operator(node).ok_or("an operator is not supported")?,
                attributes: Attributes { values: values.collect::<Result<_>>()?, version },
                inputs: inputs.collect::<Result<_>>()?,
                outputs: node.output.len(),
            });
            numbers.extend(node.output.iter().map(String::as_str).zip(count..));
            count += node.output.len();
        }
        Ok(Self { weights, steps, output: number(&numbers, output)? })
    }

    pub fn run(&self, input: Tensor) -> Result<Tensor> {
        let mut tensors: Vec<Cow<Tensor>> = self.weights.iter().map(Cow::Borrowed).collect();
        tensors.push(Cow::Owned(input));
        let mut room = MOST_COMPUTED;
        for Step { name, operator, attributes, inputs, outputs } in &self.steps {
            for output in 0..*outputs {
                let call =
                    Call { tensors: &tensors, inputs, attributes, output, outputs: *outputs };
                let result = operator(&call).map_err(|reason| format!("in `{name}`, {reason}"))?;
                room =
                    room.checked_sub(result.values.len()).ok_or("it computes more than 1 GiB")?;
                tensors.push(Cow::Owned(result));
            }
        }
        Ok(tensors.swap_remove(self.output).into_owned())
    }
}

/// The numbers that one run may compute.
const MOST_COMPUTED: usize = 256 << 20;

/// An attribute as numbers, and its text.
fn value(attribute: &AttributeProto, files: &Files) -> Result<(Tensor, String)> {
    let tensor = match attribute {
        AttributeProto { t: Some(tensor), .. } => weights::read(tensor, files)?,
        AttributeProto { floats, .. } if !floats.is_empty() => {
            Tensor::new(vec![floats.len()], floats.clone())?
        }
        AttributeProto { i: Some(int), .. } => Tensor::list([*int]).reshaped(Vec::new())?,
        AttributeProto { f: Some(float), .. } => Tensor::new(Vec::new(), vec![*float])?,
        AttributeProto { ints, .. } => Tensor::list(ints.iter().copied()),
    };
    Ok((tensor, attribute.s.clone().unwrap_or_default()))
}
