//! The commonest guards, as one subtraction and one comparison.

use super::{Expr, Math, Op, Operand};
use crate::value::Bits;

/// A guard that is true for one run of a parameter's values, such as `dist < 10` or `grounded`.
/// Testing it needs no branch and no knowledge of the type, for one agent or for many.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub param: u32,
    /// The bits to flip in a negative value, so that floats sort as ints do.
    pub flip: Bits,
    /// The run is `first..=first + span`, and may wrap round.
    pub first: Bits,
    pub span: Bits,
}

impl Bounds {
    pub const ALWAYS: Self = Self { param: 0, flip: 0, first: 0, span: Bits::MAX };

    pub fn of(guard: &Expr) -> Option<Self> {
        let Operand::Param(param) = guard.first else { return None };
        let (op, constant) = match guard.steps[..] {
            [] => (Op::Int(Math::Equal), 1),
            [(Op::Not, _)] => (Op::Int(Math::Equal), 0),
            [(op, Operand::Constant(constant))] => (op, constant),
            _ => return None,
        };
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
    pub fn holds(self, params: &[Bits]) -> bool {
        let value = params.get(self.param as usize).copied().unwrap_or(0);
        sortable(value, self.flip).wrapping_sub(self.first) <= self.span
    }
}

const FLOAT_FLIP: Bits = Bits::MAX >> 1;

#[inline(always)]
fn sortable(bits: Bits, flip: Bits) -> Bits {
    bits ^ ((bits as i32 >> 31) as Bits & flip)
}
