//! Expressions: text is parsed to [`Syntax`], then type-checked into an [`Expr`].

mod bounds;
mod check;
mod lex;
mod mentions;
mod op;
mod parse;
mod roles;
mod typed;

use std::ops::Range;

pub(crate) use bounds::{Bounds, sortable};
pub(crate) use check::{Scope, compile, compile_arguments};
pub(crate) use lex::{leading_assignment, leading_name, quoted, split_call};
pub use mentions::{Meaning, Mention, mentions, mentions_in_action};
pub use op::{Math, Op};
pub(crate) use parse::conjuncts;
pub(crate) use roles::{Role, is_condition, params};
pub(crate) use typed::Typed;

use crate::{error::Diagnostic, value::Bits};

/// A checked expression: a first value, and steps that each change it.
///
/// A chain such as `a + b + c` is flat, so only brackets cost stack.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expr {
    pub first: Operand,
    pub steps: Vec<(Op, Operand)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Constant(Bits),
    Param(u32),
    Input(Input),
    Nested(Box<Expr>),
}

/// What an expression reads beside parameters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Field(u32),
    Active(u16),
    Guard(u32),
    Tag(u32),
    /// The seconds that a state has been active.
    Time(u16),
    /// Whether the step that entered the first state left the second.
    Was(u16, u16),
    /// The share that a state's clip has reached.
    Progress(u16),
}

/// A problem, and the bytes of the expression that it is about.
pub(crate) type Mistake = Box<(Range<usize>, Diagnostic)>;

impl Expr {
    #[inline]
    pub fn evaluate(&self, params: &impl Fn(u32) -> Bits, read: &impl Fn(Input) -> Bits) -> Bits {
        let mut value = self.first.evaluate(params, read);
        for (op, operand) in &self.steps {
            if !op.is_decided_by(value) {
                value = op.apply(value, operand.evaluate(params, read));
            }
        }
        value
    }

    /// Its value, if it reads nothing.
    pub fn constant(&self) -> Option<Bits> {
        let mut reads = false;
        self.for_each_read(&mut |_| reads = true);
        (!reads).then(|| self.evaluate(&|_| 0, &|_| 0))
    }

    /// Whether it reads any such input.
    pub fn reads(&self, is_wanted: impl Fn(Input) -> bool) -> bool {
        let mut reads = false;
        self.for_each_read(&mut |read| reads |= read.is_err_and(&is_wanted));
        reads
    }

    /// Whether its value can change with no more than time passing.
    pub fn reads_the_clock(&self) -> bool {
        self.reads(|input| matches!(input, Input::Time(_) | Input::Progress(_)))
    }

    /// Visits each parameter that it reads, with the bounds if it only compares that with a constant.
    pub(crate) fn for_each_param(&self, visit: &mut impl FnMut(u32, Option<Bounds>)) {
        let operands = self.steps.iter().map(|(_, operand)| operand);
        for (position, operand) in std::iter::once(&self.first).chain(operands).enumerate() {
            match (operand, self.steps.first()) {
                (&Operand::Param(param), Some(&(op, Operand::Constant(constant))))
                    if position == 0 =>
                {
                    visit(param, Bounds::of_comparison(param, op, constant))
                }
                (&Operand::Param(param), _) => visit(param, None),
                (Operand::Nested(inner), _) => inner.for_each_param(visit),
                _ => {}
            }
        }
    }

    /// Visits each parameter (`Ok`) and each other input (`Err`) that it reads.
    pub fn for_each_read(&self, visit: &mut impl FnMut(Result<u32, Input>)) {
        for operand in
            std::iter::once(&self.first).chain(self.steps.iter().map(|(_, operand)| operand))
        {
            match operand {
                Operand::Constant(_) => {}
                Operand::Param(param) => visit(Ok(*param)),
                Operand::Input(input) => visit(Err(*input)),
                Operand::Nested(inner) => inner.for_each_read(visit),
            }
        }
    }
}

impl Operand {
    #[inline(always)]
    fn evaluate(&self, params: &impl Fn(u32) -> Bits, read: &impl Fn(Input) -> Bits) -> Bits {
        match self {
            Self::Constant(value) => *value,
            Self::Param(index) => params(*index),
            Self::Input(input) => read(*input),
            Self::Nested(expr) => expr.evaluate(params, read),
        }
    }
}
