//! Values cross the boundary as doubles.

use demeanor::{Type, Value};

use crate::{
    DmStatus, DmType,
    boundary::{Failure, Result},
};

/// A number as a value of a type, if it is one.
pub(crate) fn typed(name: &str, number: f64, ty: Type) -> Result<Value> {
    match ty {
        Type::Bool if number == 0.0 || number == 1.0 => Ok(Value::Bool(number == 1.0)),
        Type::Int if f64::from(number as i32) == number => Ok(Value::Int(number as i32)),
        Type::Float => Ok(number.into()),
        _ => Err(Failure(
            DmStatus::InvalidValue,
            format!("`{name}` is of type {ty}, and cannot take {number}"),
        )),
    }
}

pub(crate) fn number(value: Value) -> f64 {
    match value {
        Value::Bool(value) => u8::from(value).into(),
        Value::Int(value) => value.into(),
        _ => value.as_float().unwrap_or(f32::NAN).into(),
    }
}

pub(crate) fn type_of(value: Value) -> DmType {
    match value {
        Value::Bool(_) => DmType::Bool,
        Value::Int(_) => DmType::Int,
        _ => DmType::Float,
    }
}
