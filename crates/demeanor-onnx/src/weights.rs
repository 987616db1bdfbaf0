//! The tensors that a model stores, in its own file or in files beside it.

use std::{collections::HashMap, path::Component};

use half::f16;
use rten_onnx::onnx::{DataType, GraphProto, TensorProto};

use crate::tensor::{Result, Tensor};

/// The contents of the files beside a model, by the names that it has for them.
pub(crate) type Files = HashMap<String, Vec<u8>>;

fn external<'a>(tensor: &'a TensorProto, key: &str) -> Option<&'a str> {
    tensor.external_data.iter().find(|it| it.key.as_deref() == Some(key))?.value.as_deref()
}

/// Each once. None leads out of the model's folder.
pub(crate) fn file_names(graph: &GraphProto) -> Result<Vec<String>> {
    let constants =
        graph.node.iter().flat_map(|node| &node.attribute).filter_map(|it| it.t.as_ref());
    let names = graph.initializer.iter().chain(constants).filter_map(|it| external(it, "location"));
    let mut names: Vec<String> = names.map(str::to_owned).collect();
    names.sort_unstable();
    names.dedup();
    let is_inside = |name: &str| {
        std::path::Path::new(name)
            .components()
            .all(|it| matches!(it, Component::Normal(_) | Component::CurDir))
            && !name.contains([':', '\\'])
    };
    match names.iter().find(|name| !is_inside(name)) {
        Some(name) => Err(format!("its weights in `{name}` are not in its own folder")),
        None => Ok(names),
    }
}

pub(crate) fn read(tensor: &TensorProto, files: &Files) -> Result<Tensor> {
    let ty = tensor.data_type.unwrap_or(DataType::FLOAT);
    let values = match (external(tensor, "location"), &tensor.raw_data) {
        (Some(name), _) => {
            let file =
                files.get(name).ok_or_else(|| format!("its weights are in the file `{name}`"))?;
            let number = |key| external(tensor, key).map(|it| it.parse().unwrap_or(usize::MAX));
            let rest = file.get(number("offset").unwrap_or(0)..);
            let bytes = rest.and_then(|rest| rest.get(..number("length").unwrap_or(rest.len())));
            from_bytes(bytes.ok_or_else(|| format!("`{name}` is cut short"))?, ty)?
        }
        (None, Some(bytes)) => from_bytes(&bytes.borrow(), ty)?,
        _ if ty == DataType::FLOAT16 => {
            tensor.int32_data.iter().map(|&it| f16::from_bits(it as u16).to_f32()).collect()
        }
        _ => {
            let ints = tensor
                .int32_data
                .iter()
                .map(|&it| it as f32)
                .chain(tensor.int64_data.iter().map(|&it| it as f32));
            ints.chain(tensor.double_data.iter().map(|&it| it as f32))
                .chain(tensor.float_data.iter().copied())
                .collect()
        }
    };
    let shape = tensor.dims.iter().map(|&it| usize::try_from(it).unwrap_or(usize::MAX));
    Ok(Tensor::new(shape.collect(), values)?.whole_if(is_whole(ty)))
}

pub(crate) fn is_whole(ty: DataType) -> bool {
    ![DataType::FLOAT, DataType::FLOAT16, DataType::DOUBLE].contains(&ty)
}

fn from_bytes(bytes: &[u8], ty: DataType) -> Result<Vec<f32>> {
    fn each<const N: usize>(bytes: &[u8], number: impl Fn([u8; N]) -> f32) -> Vec<f32> {
        bytes.as_chunks().0.iter().map(|&it| number(it)).collect()
    }
    Ok(match ty {
        DataType::FLOAT => each(bytes, f32::from_le_bytes),
        DataType::FLOAT16 => each(bytes, |it| f16::from_le_bytes(it).to_f32()),
        DataType::DOUBLE => each(bytes, |it| f64::from_le_bytes(it) as f32),
        DataType::INT64 => each(bytes, |it| i64::from_le_bytes(it) as f32),
        DataType::INT32 => each(bytes, |it| i32::from_le_bytes(it) as f32),
        DataType::INT8 => each(bytes, |it| i8::from_le_bytes(it).into()),
        DataType::UINT8 | DataType::BOOL => each(bytes, |[byte]| byte.into()),
        _ => return Err(format!("it has numbers of the type {}", ty.name().unwrap_or("?"))),
    })
}
