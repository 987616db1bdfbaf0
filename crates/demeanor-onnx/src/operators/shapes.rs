//! Operators that move numbers and compute none.

use super::{Call, Operator};
use crate::tensor::{Result, Tensor, common_shape, position, size};

pub(super) fn find(name: &str) -> Option<Operator> {
    Some(match name {
        "Constant" => {
            |c| Ok(c.attributes.values.values().next().ok_or("the value is missing")?.0.clone())
        }
        "ConstantOfShape" => |c| {
            let filled = Tensor::from_fn(lengths(c.input(0)?), |_| c.float("value", 0.0))?;
            Ok(filled.whole_if(c.attribute("value").is_some_and(|it| it.is_whole)))
        },
        "Expand" => |c| {
            let x = c.input(0)?;
            Ok(Tensor::from_fn(common_shape(&x.shape, &lengths(c.input(1)?))?, |index| {
                x.at(index)
            })?
            .whole_if(x.is_whole))
        },
        "Shape" => |c| {
            let shape = &c.input(0)?.shape;
            let axes = stretch(c.int("start", 0), c.int("end", i64::MAX), 1, shape.len());
            Ok(Tensor::list(axes.into_iter().map(|axis| shape[axis] as i64)))
        },
        "Flatten" => |c| {
            let x = c.input(0)?;
            let (outer, inner) =
                x.shape.split_at(stretch(0, c.int("axis", 1), 1, x.shape.len()).len());
            x.reshaped(vec![size(outer)?, size(inner)?])
        },
        "Reshape" => reshape,
        "Squeeze" => squeeze,
        "Unsqueeze" => unsqueeze,
        "Transpose" => transpose,
        "Concat" => concat,
        "Gather" => gather,
        "Slice" => slice,
        "Split" => split,
        _ => return None,
    })
}

fn lengths(shape: &Tensor) -> Vec<usize> {
    shape.values.iter().map(|&it| it as usize).collect()
}

/// The positions of a Python slice.
fn stretch(start: i64, end: i64, step: i64, length: usize) -> Vec<usize> {
    let (length, back) = (length as i64, i64::from(step < 0));
    let [start, end] =
        [start, end].map(|at| if at < 0 { at + length } else { at }.clamp(-back, length - back));
    let all = std::iter::successors(Some(start), |at| at.checked_add(step).filter(|_| step != 0));
    all.take_while(|&at| if step < 0 { at > end } else { at < end }).map(|at| at as usize).collect()
}

fn reshape(call: &Call) -> Result<Tensor> {
    let (x, asked) = (call.input(0)?, call.ints("shape", 1));
    let length = |(axis, &length): (usize, &i64)| match length {
        0 if call.int("allowzero", 0) == 0 => x.shape.get(axis).copied().unwrap_or(0),
        _ => usize::try_from(length).unwrap_or(1),
    };
    let mut shape: Vec<usize> = asked.iter().enumerate().map(length).collect();
    if let Some(open) = asked.iter().position(|&it| it < 0) {
        shape[open] = x.values.len() / size(&shape)?.max(1);
    }
    x.reshaped(shape)
}

fn squeeze(call: &Call) -> Result<Tensor> {
    let x = call.input(0)?;
    let axes =
        call.ints("axes", 1).into_iter().map(|axis| x.axis(axis)).collect::<Result<Vec<_>>>()?;
    let stays =
        |&axis: &usize| if axes.is_empty() { x.shape[axis] != 1 } else { !axes.contains(&axis) };
    x.reshaped((0..x.shape.len()).filter(stays).map(|axis| x.shape[axis]).collect())
}

fn unsqueeze(call: &Call) -> Result<Tensor> {
    let (x, axes) = (call.input(0)?, call.ints("axes", 1));
    let (rank, mut own) = (x.shape.len() + axes.len(), x.shape.iter().copied());
    let axes =
        axes.into_iter().take(8).map(|axis| position(axis, rank)).collect::<Result<Vec<_>>>()?;
    x.reshaped(
        (0..rank)
            .filter_map(|axis| if axes.contains(&axis) { Some(1) } else { own.next() })
            .collect(),
    )
}

fn transpose(call: &Call) -> Result<Tensor> {
    let x = call.input(0)?;
    let order = call.attribute("perm").map_or_else(|| (0..x.shape.len()).rev().collect(), lengths);
    if order.len() != x.shape.len() || !(0..order.len()).all(|axis| order.contains(&axis)) {
        return Err(format!("{order:?} is no order of the axes"));
    }
    let mut from = order.clone();
    let turned = Tensor::from_fn(order.iter().map(|&axis| x.shape[axis]).collect(), |index| {
        order.iter().zip(index).for_each(|(&axis, &at)| from[axis] = at);
        x.at(&from)
    });
    Ok(turned?.whole_if(x.is_whole))
}

fn concat(call: &Call) -> Result<Tensor> {
    let parts =
        (0..call.inputs.len()).map(|input| call.input(input)).collect::<Result<Vec<_>>>()?;
    let (mut shape, axis) =
        (call.input(0)?.shape.clone(), call.input(0)?.axis(call.int("axis", 0))?);
    shape[axis] = parts.iter().filter_map(|part| part.shape.get(axis)).sum();
    let (outer, mut values) = (size(&shape[..axis])?, Vec::with_capacity(size(&shape)?));
    for (row, part) in (0..outer).flat_map(|row| parts.iter().map(move |part| (row, part))) {
        let width = part.values.len() / outer;
        values.extend(&part.values[row * width..][..width]);
    }
    Ok(Tensor::new(shape, values)?.whole_if(parts[0].is_whole))
}

fn gather(call: &Call) -> Result<Tensor> {
    let (x, indices) = (call.input(0)?, call.input(1)?);
    let axis = x.axis(call.int("axis", 0))?;
    let positions = indices
        .ints()
        .into_iter()
        .map(|at| position(at, x.shape[axis]))
        .collect::<Result<Vec<_>>>()?;
    x.select(axis, &positions)?
        .reshaped([&x.shape[..axis], &indices.shape, &x.shape[axis + 1..]].concat())
}

fn slice(call: &Call) -> Result<Tensor> {
    let (axes, steps) = (call.ints("axes", 3), call.ints("steps", 4));
    let bounds = call.ints("starts", 1).into_iter().zip(call.ints("ends", 2)).take(8);
    bounds.enumerate().try_fold(call.input(0)?.clone(), |x, (at, (start, end))| {
        let axis = x.axis(axes.get(at).copied().unwrap_or(at as i64))?;
        x.select(axis, &stretch(start, end, steps.get(at).copied().unwrap_or(1), x.shape[axis]))
    })
}

fn split(call: &Call) -> Result<Tensor> {
    let x = call.input(0)?;
    let axis = x.axis(call.int("axis", 0))?;
    let even = || vec![x.shape[axis].div_ceil(call.outputs); call.outputs];
    let widths = call.setting("split", 1).map_or_else(even, lengths);
    let end_of = |count: usize| {
        widths.iter().take(count).fold(0, |sum, &it| x.shape[axis].min(it.saturating_add(sum)))
    };
    x.select(axis, &(end_of(call.output)..end_of(call.output + 1)).collect::<Vec<_>>())
}
