//! Operators that work on each number alone.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use rten_onnx::onnx::DataType;

use super::{Call, Operator};
use crate::{
    tensor::{Result, Tensor, common_shape},
    weights,
};

#[rustfmt::skip]
pub(super) fn find(name: &str) -> Option<Operator> {
    Some(match name {
        "Identity" | "Dropout" => |c| each(c, |x| x),
        "Abs" => |c| each(c, f32::abs),
        "Neg" => |c| each(c, |x| -x),
        "Sign" => |c| each(c, |x| f32::from(x > 0.0) - f32::from(x < 0.0)),
        "Floor" => |c| each(c, f32::floor),
        "Ceil" => |c| each(c, f32::ceil),
        "Round" => |c| each(c, f32::round_ties_even),
        "Reciprocal" => |c| each(c, f32::recip),
        "Sqrt" => |c| each(c, f32::sqrt),
        "Exp" => |c| each(c, libm::expf),
        "Log" => |c| each(c, libm::logf),
        "Sin" => |c| each(c, libm::sinf),
        "Cos" => |c| each(c, libm::cosf),
        "Erf" => |c| each(c, libm::erff),
        "Tanh" => |c| each(c, libm::tanhf),
        "Not" => |c| each(c, |x| f32::from(x == 0.0)),
        "Relu" => |c| each(c, |x| if x < 0.0 { 0.0 } else { x }),
        "Sigmoid" => |c| each(c, |x| 1.0 / (1.0 + libm::expf(-x))),
        "Softplus" => |c| each(c, softplus),
        "Softsign" => |c| each(c, |x| x / (1.0 + x.abs())),
        "Mish" => |c| each(c, |x| x * libm::tanhf(softplus(x))),
        "HardSwish" => |c| each(c, |x| x * (x / 6.0 + 0.5).clamp(0.0, 1.0)),
        "HardSigmoid" => |c| with(c, [("alpha", 0.2), ("beta", 0.5)], |x, [a, b]| (a * x + b).clamp(0.0, 1.0)),
        "LeakyRelu" => |c| with(c, [("alpha", 0.01)], |x, [a]| if x < 0.0 { a * x } else { x }),
        "Elu" => |c| with(c, [("alpha", 1.0)], |x, [a]| elu(x, a)),
        "Selu" => |c| with(c, [("alpha", 1.673_263_2), ("gamma", 1.050_701)], |x, [a, g]| g * elu(x, a)),
        "Gelu" => gelu,
        "Clip" => clip,
        "Cast" => cast,
        "Add" | "Sum" => |c| fold(c, |a, b| a + b),
        "Sub" => |c| fold(c, |a, b| a - b),
        "Mul" | "And" => |c| fold(c, |a, b| a * b),
        "Div" => |c| fold(c, |a, b| a / b).map(|it| if it.is_whole { it.map(f32::trunc) } else { it }),
        "Pow" => |c| fold(c, libm::powf),
        "Min" => |c| fold(c, |a, b| if b < a || b.is_nan() { b } else { a }),
        "Max" | "Or" => |c| fold(c, |a, b| if b > a || b.is_nan() { b } else { a }),
        "PRelu" => |c| fold(c, |x, slope| if x < 0.0 { slope * x } else { x }),
        "Equal" => |c| fold(c, |a, b| f32::from(a == b)),
        "Less" => |c| fold(c, |a, b| f32::from(a < b)),
        "LessOrEqual" => |c| fold(c, |a, b| f32::from(a <= b)),
        "Greater" => |c| fold(c, |a, b| f32::from(a > b)),
        "GreaterOrEqual" => |c| fold(c, |a, b| f32::from(a >= b)),
        "Where" => choose,
        _ => return None,
    })
}

fn each(call: &Call, change: impl Fn(f32) -> f32) -> Result<Tensor> {
    Ok(call.input(0)?.map(change))
}

/// With attributes, each of which has a name and a default.
fn with<const N: usize>(
    call: &Call,
    attributes: [(&str, f32); N],
    change: impl Fn(f32, [f32; N]) -> f32,
) -> Result<Tensor> {
    let values = attributes.map(|(name, default)| call.float(name, default));
    each(call, |x| change(x, values))
}

fn fold(call: &Call, combine: impl Fn(f32, f32) -> f32) -> Result<Tensor> {
    (1..call.inputs.len())
        .try_fold(call.input(0)?.clone(), |left, right| left.zip(call.input(right)?, &combine))
}

fn softplus(x: f32) -> f32 {
    x.max(0.0) + libm::log1pf(libm::expf(-x.abs()))
}

fn elu(x: f32, alpha: f32) -> f32 {
    if x < 0.0 { alpha * libm::expm1f(x) } else { x }
}

fn gelu(call: &Call) -> Result<Tensor> {
    let is_approximate = call.text("approximate") == "tanh";
    each(call, |x| match is_approximate {
        true => {
            0.5 * x
                * (1.0 + libm::tanhf(FRAC_2_SQRT_PI * FRAC_1_SQRT_2 * (x + 0.044_715 * x * x * x)))
        }
        false => 0.5 * x * (1.0 + libm::erff(x * FRAC_1_SQRT_2)),
    })
}

fn clip(call: &Call) -> Result<Tensor> {
    let bound = |name, input| call.setting(name, input).and_then(|it| it.values.first().copied());
    let (low, high) = (bound("min", 1).unwrap_or(f32::MIN), bound("max", 2).unwrap_or(f32::MAX));
    each(call, |x| if x.is_nan() { x } else { x.max(low).min(high) })
}

fn cast(call: &Call) -> Result<Tensor> {
    let ty = DataType(call.int("to", 0) as i32);
    let cast = match ty {
        DataType::BOOL => each(call, |x| f32::from(x != 0.0)),
        _ if weights::is_whole(ty) => each(call, f32::trunc),
        _ => each(call, |x| x),
    };
    Ok(cast?.whole_if(weights::is_whole(ty)))
}

fn choose(call: &Call) -> Result<Tensor> {
    let (mask, yes, no) = (call.input(0)?, call.input(1)?, call.input(2)?);
    let shape = common_shape(&mask.shape, &common_shape(&yes.shape, &no.shape)?)?;
    let chosen =
        Tensor::from_fn(shape, |index| if mask.at(index) == 0.0 { no } else { yes }.at(index));
    Ok(chosen?.whole_if(yes.is_whole))
}
