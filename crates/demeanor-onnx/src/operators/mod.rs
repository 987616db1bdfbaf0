//! The ONNX operators that small feed-forward networks use. Each adds up in a fixed order and takes
//! its functions from `libm`, so that its result does not depend on the processor.

mod elementwise;
mod layers;
mod shapes;

use std::{borrow::Cow, collections::HashMap};

use crate::tensor::{Result, Tensor};

/// Computes one of a step's outputs.
pub(crate) type Operator = fn(&Call) -> Result<Tensor>;

pub(crate) fn find(name: &str) -> Option<Operator> {
    elementwise::find(name).or_else(|| layers::find(name)).or_else(|| shapes::find(name))
}

pub(crate) struct Attributes {
    /// Each as numbers, and as text.
    pub values: HashMap<String, (Tensor, String)>,
    /// The version of the model's operator set.
    pub version: i64,
}

pub(crate) struct Call<'a> {
    pub tensors: &'a [Cow<'a, Tensor>],
    pub inputs: &'a [Option<usize>],
    pub attributes: &'a Attributes,
    /// Which of the outputs is asked for.
    pub output: usize,
    pub outputs: usize,
}

impl Call<'_> {
    fn optional(&self, input: usize) -> Option<&Tensor> {
        Some(&self.tensors[(*self.inputs.get(input)?)?])
    }

    fn input(&self, input: usize) -> Result<&Tensor> {
        self.optional(input).ok_or_else(|| format!("input {input} is missing"))
    }

    fn attribute(&self, name: &str) -> Option<&Tensor> {
        self.attributes.values.get(name).map(|it| &it.0)
    }

    fn text(&self, name: &str) -> &str {
        self.attributes.values.get(name).map_or("", |it| &it.1)
    }

    fn float(&self, name: &str, default: f32) -> f32 {
        self.attribute(name).and_then(|it| it.values.first().copied()).unwrap_or(default)
    }

    fn int(&self, name: &str, default: i64) -> i64 {
        self.float(name, default as f32) as i64
    }

    /// What older operator sets give as an attribute, and newer ones as an input.
    fn setting(&self, name: &str, input: usize) -> Option<&Tensor> {
        self.optional(input).or_else(|| self.attribute(name))
    }

    fn ints(&self, name: &str, input: usize) -> Vec<i64> {
        self.setting(name, input).map(Tensor::ints).unwrap_or_default()
    }
}
