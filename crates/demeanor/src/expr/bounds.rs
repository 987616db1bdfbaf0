//! The commonest guards, as one subtraction and one comparison.

use super::{Expr, Math, Op, Operand};
use crate::value::{Bits, Type};

/// A guard that is true for one run of a parameter's values, such as `dist < 10` or `grounded`.
/// Testing it needs no branch and no knowledge of the type, for one agent or for many.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bounds {
    pub param: u32,
    /// The bits to flip in a negative value, so that floats sort as ints do.
    pub flip: Bits,
    /// The run is `first..=first + span`, and may wrap round.
    pub first: Bits,
    pub span: Bits,
}

impl Bounds {
    /// The bounds that are just the same as a guard, if there are any.
    pub fn of(guard: &Expr) -> Option<Self> {
        let Operand::Param(param) = guard.first else { return None };
        match guard.steps[..] {
            [] => Self::of_comparison(param, Op::Int(Math::Equal), 1),
            [(Op::Not, _)] => Self::of_comparison(param, Op::Int(Math::Equal), 0),
            [(op, Operand::Constant(constant))] => Self::of_comparison(param, op, constant),
            _ => None,
        }
    }

    pub fn flip_for(ty: Type) -> Bits {
        if ty == Type::Float { FLOAT_FLIP } else { 0 }
    }

    pub(super) fn of_comparison(param: u32, op: Op, constant: Bits) -> Option<Self> {
        let float = |value: f32| i64::from(sortable(value.to_bits(), FLOAT_FLIP) as i32);
        // The least and the greatest number, and the run of those that equal the constant.
        let (math, flip, [least, low, high, greatest]) = match (op, f32::from_bits(constant)) {
            (Op::Int(math), _) => {
                (math, 0, [i32::MIN, constant as i32, constant as i32, i32::MAX].map(i64::from))
            }
            (Op::Float(math), 0.0) => {
                (math, FLOAT_FLIP, [f32::NEG_INFINITY, -0.0, 0.0, f32::INFINITY].map(float))
            }
            (Op::Float(math), value) if !value.is_nan() => {
                (math, FLOAT_FLIP, [f32::NEG_INFINITY, value, value, f32::INFINITY].map(float))
            }
            _ => return None,
        };
        let (first, last) = match math {
            Math::Less => (least, low - 1),
            Math::AtMost => (least, high),
            Math::Greater => (high + 1, greatest),
            Math::AtLeast => (low, greatest),
            Math::Equal => (low, high),
            Math::Unequal => (high + 1, low - 1 + (1 << Bits::BITS)),
            _ => return None,
        };
        Some(Self { param, flip, first: first as Bits, span: (last - first).try_into().ok()? })
    }

    #[inline(always)]
    pub fn contain(self, value: Bits) -> bool {
        sortable(value, self.flip).wrapping_sub(self.first) <= self.span
    }
}

const FLOAT_FLIP: Bits = Bits::MAX >> 1;

/// Bits that compare, as an `i32`, as their values do.
#[inline(always)]
pub(crate) fn sortable(bits: Bits, flip: Bits) -> Bits {
    bits ^ ((bits as i32 >> 31) as Bits & flip)
}
