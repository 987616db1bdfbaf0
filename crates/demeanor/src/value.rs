use std::{fmt, str::FromStr};

use crate::error::{Diagnostic, Error, ErrorKind};

/// A value without its type, as machines store it. The chart knows the type.
pub(crate) type Bits = u32;

/// The type of a parameter, an event's field or an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// True or false.
    Bool,
    /// A 32-bit integer whose arithmetic saturates.
    Int,
    /// A 32-bit float.
    Float,
}

/// The value of a parameter, an event's field or an expression.
///
/// ```
/// use demeanor::Value;
///
/// assert_eq!("30.0".parse(), Ok(Value::Float(30.0)));
/// assert_eq!(Value::from(3).as_float(), Some(3.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i32),
    /// Any other number.
    Float(f32),
}

impl Value {
    /// The value's type.
    pub fn ty(self) -> Type {
        match self {
            Self::Bool(_) => Type::Bool,
            Self::Int(_) => Type::Int,
            Self::Float(_) => Type::Float,
        }
    }

    /// The value, if it is a bool.
    pub fn as_bool(self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(value) } else { None }
    }

    /// The value, if it is an int.
    pub fn as_int(self) -> Option<i32> {
        if let Self::Int(value) = self { Some(value) } else { None }
    }

    /// The value, if it is a float or an int.
    pub fn as_float(self) -> Option<f32> {
        match self {
            Self::Bool(_) => None,
            Self::Int(value) => Some(value as f32),
            Self::Float(value) => Some(value),
        }
    }

    #[inline]
    pub(crate) fn bits(self) -> Bits {
        match self {
            Self::Bool(value) => value.into(),
            Self::Int(value) => value as Bits,
            // Processors disagree on the bits of not-a-number, so only one form is ever stored.
            Self::Float(value) if value.is_nan() => 0x7fc0_0000,
            Self::Float(value) => value.to_bits(),
        }
    }

    #[inline]
    pub(crate) fn from_bits(bits: Bits, ty: Type) -> Self {
        match ty {
            Type::Bool => Self::Bool(bits != 0),
            Type::Int => Self::Int(bits as i32),
            Type::Float => Self::Float(f32::from_bits(bits)),
        }
    }

    /// The bits to store in a variable of type `ty`. Only an int is converted, to a float.
    #[inline]
    pub(crate) fn bits_as(self, ty: Type) -> Option<Bits> {
        match (self, ty) {
            (Self::Int(value), Type::Float) => Some((value as f32).to_bits()),
            _ => (self.ty() == ty).then(|| self.bits()),
        }
    }

    pub(crate) fn bits_for(self, name: &str, ty: Type) -> Result<Bits, Diagnostic> {
        self.bits_as(ty).ok_or_else(|| mismatch(name, ty, self.ty()))
    }
}

#[cold]
pub(crate) fn mismatch(name: &str, expected: Type, found: Type) -> Diagnostic {
    let problem = Diagnostic::new(format!(
        "`{name}` is {} and cannot take {}",
        expected.noun(),
        found.noun()
    ));
    match (expected, found) {
        (Type::Int, Type::Float) => {
            problem.help(format!("to make `{name}` a float, write its default with a point: `0.0`"))
        }
        (Type::Bool, _) => problem.help("use `true` or `false`"),
        _ => problem,
    }
}

impl Type {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Bool => "a bool",
            Self::Int => "an int",
            Self::Float => "a float",
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Float => "float",
        })
    }
}

/// Prints a float with its point, so that the text reads back as the same type.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
        }
    }
}

impl FromStr for Value {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse(text).map_err(|problem| problem.into_error(ErrorKind::InvalidValue))
    }
}

/// Reads the scalars of YAML 1.2, and Rust's own `inf` and `NaN`.
pub(crate) fn parse(text: &str) -> Result<Value, Diagnostic> {
    let lower = text.trim().to_ascii_lowercase();
    if let Ok(value) = lower.parse() {
        return Ok(Value::Bool(value));
    }
    let (digits, radix) = [("0x", 16), ("0o", 8)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((lower.strip_prefix(prefix)?, radix)))
        .unwrap_or((&lower, 10));
    let unsigned = digits.strip_prefix(['-', '+']).unwrap_or(digits);
    if !unsigned.is_empty() && unsigned.chars().all(|c| c.is_digit(radix)) {
        return i32::from_str_radix(digits, radix).map(Value::Int).map_err(|_| {
            Diagnostic::new(format!("`{text}` does not fit a 32-bit int"))
                .help("write it with a point to make it a float")
        });
    }
    match lower.replace(".inf", "inf").replace(".nan", "nan").parse::<f32>() {
        Ok(value) if value.is_infinite() && !lower.contains("inf") => {
            Err(Diagnostic::new(format!("`{text}` does not fit a 32-bit float")))
        }
        Ok(value) => Ok(Value::Float(value)),
        Err(_) => Err(Diagnostic::new(format!("`{text}` is not a value"))
            .help("write `true`, `false`, an int such as `3` or a float such as `0.5`")),
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<i32> for Value {
    #[inline]
    fn from(value: i32) -> Self {
        Self::Int(value)
    }
}

impl From<f32> for Value {
    #[inline]
    fn from(value: f32) -> Self {
        Self::Float(value)
    }
}

impl From<f64> for Value {
    #[inline]
    fn from(value: f64) -> Self {
        Self::Float(value as f32)
    }
}
