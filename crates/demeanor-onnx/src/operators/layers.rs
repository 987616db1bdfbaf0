//! Operators that combine many numbers into each result.

use super::{Call, Operator};
use crate::tensor::{Result, Tensor, common_shape, size};

pub(super) fn find(name: &str) -> Option<Operator> {
    Some(match name {
        "Gemm" => gemm,
        "MatMul" => mat_mul,
        "Conv" => conv,
        "Softmax" => |c| Ok(log_softmax(c)?.map(libm::expf)),
        "LogSoftmax" => log_softmax,
        "LayerNormalization" => layer_normalization,
        "BatchNormalization" => batch_normalization,
        "ReduceMean" => |c| reduce(c, Tensor::mean),
        "ReduceSum" => |c| reduce(c, |x, axes| x.reduce(axes, 0.0, |a, b| a + b)),
        "ReduceProd" => |c| reduce(c, |x, axes| x.reduce(axes, 1.0, |a, b| a * b)),
        "ReduceMax" => |c| reduce(c, |x, axes| x.reduce(axes, f32::NEG_INFINITY, f32::max)),
        "ReduceMin" => |c| reduce(c, |x, axes| x.reduce(axes, f32::INFINITY, f32::min)),
        "ReduceL2" => {
            |c| reduce(c, |x, axes| Ok(x.reduce(axes, 0.0, |a, b| a + b * b)?.map(f32::sqrt)))
        }
        _ => return None,
    })
}

/// Adds the product of two matrices to `out`. `b` has `columns`, or that many rows if it is turned.
fn multiply(a: &[f32], b: &[f32], is_turned: bool, columns: usize, out: &mut [f32]) {
    let inner = b.len() / columns.max(1);
    for (row, out) in a.chunks_exact(inner.max(1)).zip(out.chunks_exact_mut(columns.max(1))) {
        if is_turned {
            out.iter_mut()
                .zip(b.chunks_exact(inner.max(1)))
                .for_each(|(sum, column)| *sum += dot(row, column));
        } else {
            for (&factor, other) in row.iter().zip(b.chunks_exact(columns.max(1))) {
                out.iter_mut().zip(other).for_each(|(sum, it)| *sum += factor * it);
            }
        }
    }
}

/// In eight sums side by side, which any processor can vectorise without changing their order.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest), mut sums) = (a.as_chunks::<8>(), b.as_chunks::<8>(), [0.0; 8]);
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

fn misfit(a: &Tensor, b: &Tensor) -> String {
    format!("the shapes {:?} and {:?} do not fit", a.shape, b.shape)
}

fn gemm(call: &Call) -> Result<Tensor> {
    let (mut a, b, is_turned) = (call.input(0)?, call.input(1)?, call.int("transB", 0) != 0);
    let turned;
    if let (1, &[rows, columns]) = (call.int("transA", 0), &a.shape[..]) {
        turned = Tensor::from_fn(vec![columns, rows], |index| a.at(&[index[1], index[0]]))?;
        a = &turned;
    }
    let (rows, columns) = match (&a.shape[..], &b.shape[..], is_turned) {
        (&[rows, inner], &[other, columns], false) | (&[rows, inner], &[columns, other], true)
            if inner == other =>
        {
            (rows, columns)
        }
        _ => return Err(misfit(a, b)),
    };
    let mut product = Tensor::new(vec![rows, columns], vec![0.0; size(&[rows, columns])?])?;
    multiply(&a.values, &b.values, is_turned, columns, &mut product.values);
    let (alpha, beta) = (call.float("alpha", 1.0), call.float("beta", 1.0));
    match call.optional(2) {
        Some(bias) => product.zip(bias, |x, bias| alpha * x + beta * bias),
        None => Ok(product.map(|x| alpha * x)),
    }
}

fn mat_mul(call: &Call) -> Result<Tensor> {
    let (a, b) = (call.input(0)?, call.input(1)?);
    // A vector is one row on the left, and one column on the right.
    let (a_stack, rows, inner) = match &a.shape[..] {
        [stack @ .., rows, inner] => (stack, Some(*rows), *inner),
        vector => (&[][..], None, *vector.first().ok_or_else(|| misfit(a, b))?),
    };
    let (b_stack, columns) = match &b.shape[..] {
        [stack @ .., other, columns] if *other == inner => (stack, Some(*columns)),
        [other] if *other == inner => (&[][..], None),
        _ => return Err(misfit(a, b)),
    };
    let stack = common_shape(a_stack, b_stack)?;
    let shape: Vec<usize> = stack.iter().copied().chain(rows).chain(columns).collect();
    let (rows, columns, mut values) =
        (rows.unwrap_or(1), columns.unwrap_or(1), vec![0.0; size(&shape)?]);
    // Which of its matrices an operand gives to each of the result's.
    let numbers = |own: &[usize]| {
        let numbers = Tensor::list(0..size(own)? as i64).reshaped(own.to_vec())?;
        Tensor::from_fn(stack.clone(), |index| numbers.at(index)).map(|it| it.ints())
    };
    let pairs = numbers(a_stack)?.into_iter().zip(numbers(b_stack)?);
    for ((left, right), out) in pairs.zip(values.chunks_exact_mut((rows * columns).max(1))) {
        let left = &a.values[left as usize * rows * inner..][..rows * inner];
        multiply(
            left,
            &b.values[right as usize * inner * columns..][..inner * columns],
            false,
            columns,
            out,
        );
    }
    Tensor::new(shape, values)
}

fn conv(call: &Call) -> Result<Tensor> {
    let (x, kernel, groups) =
        (call.input(0)?, call.input(1)?, call.int("group", 1).max(1) as usize);
    let ([batch, channels, lengths @ ..], [maps, depth, window @ ..]) =
        (&x.shape[..], &kernel.shape[..])
    else {
        return Err(misfit(x, kernel));
    };
    if lengths.len() != window.len()
        || *channels != depth.saturating_mul(groups)
        || maps % groups != 0
    {
        return Err(misfit(x, kernel));
    } else if call.text("auto_pad").starts_with("SAME") {
        return Err("`auto_pad` is not supported".into());
    }
    let setting = |name, at: usize, least: usize| {
        call.attribute(name)
            .and_then(|it| it.values.get(at))
            .map_or(least, |&it| usize::from(it as u16).max(least))
    };
    let axes: Vec<[usize; 3]> = (0..lengths.len())
        .map(|at| [setting("strides", at, 1), setting("dilations", at, 1), setting("pads", at, 0)])
        .collect();
    let mut shape = vec![*batch, *maps];
    for (at, [stride, dilation, before]) in axes.iter().enumerate() {
        let padded = lengths[at] + before + setting("pads", at + axes.len(), 0);
        let room = padded
            .checked_sub(window[at].saturating_sub(1) * dilation + 1)
            .ok_or_else(|| misfit(x, kernel))?;
        shape.push(room / stride + 1);
    }
    let mut taps = Vec::new();
    Tensor::from_fn(kernel.shape[1..].to_vec(), |index| {
        taps.push(index.to_vec());
        0.0
    })?;
    Tensor::from_fn(shape, |index| {
        let (map, group) = (index[1], index[1] / (maps / groups));
        let read = |tap: &Vec<usize>| {
            let mut offset = index[0] * channels + group * depth + tap[0];
            for (at, [stride, dilation, before]) in axes.iter().enumerate() {
                let position =
                    (index[at + 2] * stride + tap[at + 1] * dilation).checked_sub(*before);
                offset = offset * lengths[at] + position.filter(|&it| it < lengths[at])?;
            }
            Some(x.values[offset])
        };
        let products = taps
            .iter()
            .zip(&kernel.values[map * taps.len()..])
            .filter_map(|(tap, weight)| Some(read(tap)? * weight));
        products.sum::<f32>()
            + call.optional(2).and_then(|bias| bias.values.get(map)).unwrap_or(&0.0)
    })
}

fn log_softmax(call: &Call) -> Result<Tensor> {
    let x = call.input(0)?;
    let axes: Vec<usize> = match call.attributes.version {
        ..13 => (x.axis(call.int("axis", 1))?..x.shape.len()).collect(),
        _ => vec![x.axis(call.int("axis", -1))?],
    };
    let shifted = x.zip(&x.reduce(&axes, f32::NEG_INFINITY, f32::max)?, |x, most| x - most)?;
    shifted.zip(&shifted.reduce(&axes, 0.0, |sum, x| sum + libm::expf(x))?, |x, sum| {
        x - libm::logf(sum)
    })
}

/// Scales centred numbers to a variance of 1, and then by a layer's own weights.
fn normalize(
    call: &Call,
    centred: &Tensor,
    variance: &Tensor,
    scale: &Tensor,
    bias: Option<&Tensor>,
) -> Result<Tensor> {
    let epsilon = call.float("epsilon", 1e-5);
    let scaled = centred
        .zip(variance, |x, variance| x / (variance + epsilon).sqrt())?
        .zip(scale, |x, scale| x * scale)?;
    bias.map_or(Ok(scaled.clone()), |bias| scaled.zip(bias, |x, bias| x + bias))
}

fn layer_normalization(call: &Call) -> Result<Tensor> {
    let x = call.input(0)?;
    let axes: Vec<usize> = (x.axis(call.int("axis", -1))?..x.shape.len()).collect();
    let centred = x.zip(&x.mean(&axes)?, |x, mean| x - mean)?;
    normalize(
        call,
        &centred,
        &centred.map(|x| x * x).mean(&axes)?,
        call.input(1)?,
        call.optional(2),
    )
}

fn batch_normalization(call: &Call) -> Result<Tensor> {
    let x = call.input(0)?;
    let by_channel = |input| {
        let values = call.input(input)?;
        values.reshaped(
            [values.values.len()].into_iter().chain(x.shape.iter().skip(2).map(|_| 1)).collect(),
        )
    };
    let centred = x.zip(&by_channel(3)?, |x, mean| x - mean)?;
    normalize(call, &centred, &by_channel(4)?, &by_channel(1)?, Some(&by_channel(2)?))
}

fn reduce(call: &Call, fold: impl Fn(&Tensor, &[usize]) -> Result<Tensor>) -> Result<Tensor> {
    let x = call.input(0)?;
    let mut axes =
        call.ints("axes", 1).into_iter().map(|axis| x.axis(axis)).collect::<Result<Vec<_>>>()?;
    if axes.is_empty() && call.int("noop_with_empty_axes", 0) == 0 {
        axes.extend(0..x.shape.len());
    }
    let (reduced, keeps_all) = (fold(x, &axes)?, call.int("keepdims", 1) != 0);
    let kept = (0..x.shape.len()).filter(|axis| keeps_all || !axes.contains(axis));
    reduced.reshaped(kept.map(|axis| reduced.shape[axis]).collect())
}
