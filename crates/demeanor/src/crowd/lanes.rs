//! Evaluates an expression for 64 agents at once.
//!
//! Everything here is inlined into a function that is compiled once for each set of vector
//! instructions. Arithmetic is the same [`Op::apply`] that a single machine uses, in a loop that
//! the compiler vectorizes.

use fearless_simd::{Simd, f32x16, i32x16, i64x8, prelude::*, u16x32, u32x16};

use super::{
    columns::{Column, Columns},
    page::ones,
    watch::States,
};
use crate::{
    chart::{Chart, Ix},
    expr::{Expr, Input, Math, Op, Operand},
    time::{NEVER, Nanos},
    value::Bits,
};

pub(super) const LANES: usize = 64;

pub(super) type Lanes = [Bits; LANES];

/// An expression as a flat list, since a recursive function cannot be inlined.
pub(super) struct Program {
    steps: Vec<Step>,
    /// The columns that it reads. The one past the last stands for the states.
    pub columns: Vec<usize>,
    pub registers: usize,
}

#[derive(Clone, Copy)]
enum Step {
    Load(usize, Source),
    /// Changes a register, with the next as the right side.
    Apply(usize, Op),
}

#[derive(Clone, Copy)]
enum Source {
    Constant(Bits),
    Column(usize),
    Active(States),
}

impl Program {
    pub fn of(expr: &Expr, chart: &Chart) -> Self {
        let mut program = Self { steps: Vec::new(), columns: Vec::new(), registers: 0 };
        program.add(expr, 0, chart);
        program.columns.sort_unstable();
        program.columns.dedup();
        program
    }

    fn add(&mut self, expr: &Expr, register: usize, chart: &Chart) {
        self.add_operand(&expr.first, register, chart);
        for (op, operand) in &expr.steps {
            self.add_operand(operand, register + 1, chart);
            self.steps.push(Step::Apply(register, *op));
        }
    }

    fn add_operand(&mut self, operand: &Operand, register: usize, chart: &Chart) {
        let source = match operand {
            Operand::Nested(expr) => return self.add(expr, register, chart),
            Operand::Constant(bits) => Source::Constant(*bits),
            Operand::Param(param) => Source::Column(*param as usize),
            Operand::Input(Input::Guard(guard)) => Source::Column(Columns::of_guard(chart, *guard)),
            Operand::Input(Input::Active(state)) => {
                Source::Active(States::only(&chart.tree, *state))
            }
            // Only eventless guards are watched, and they read no fields.
            Operand::Input(Input::Field(_)) => Source::Constant(0),
        };
        match source {
            Source::Constant(_) => {}
            Source::Column(column) => self.columns.push(column),
            Source::Active(_) => self.columns.push(Columns::count(chart)),
        }
        self.registers = self.registers.max(register + 1);
        self.steps.push(Step::Load(register, source));
    }

    pub fn reads_states(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Load(_, Source::Active(_))))
    }

    /// Passes each of the page's `blocks` to `found`, with the agents for which the guard is true.
    /// `first` is the position of the page's first block in the columns.
    #[inline(always)]
    pub fn run<'a, S: Simd>(
        &self,
        simd: S,
        (columns, first, blocks): (&[Column], usize, u64),
        slots: impl Fn(usize) -> &'a [[Ix; LANES]],
        registers: &mut [Lanes],
        mut found: impl FnMut(usize, u64),
    ) {
        // Most guards compare a parameter with a constant, which needs no registers.
        if let [
            Step::Load(_, Source::Column(column)),
            Step::Load(_, Source::Constant(bits)),
            Step::Apply(_, op),
        ] = self.steps[..]
        {
            macro_rules! compare {
                ($vector:ident, $values:expr, $constant:expr, $math:expr) => {
                    compare!($vector, $values, $constant, $math;
                        Less simd_lt, AtMost simd_le, Greater simd_gt, AtLeast simd_ge, Equal simd_eq)
                };
                ($vector:ident, $values:expr, $constant:expr, $math:expr; $($name:ident $test:ident),*) => {
                    match $math {
                        $(Math::$name => {
                            let (values, constant) = (&$values[first..], $vector::splat(simd, $constant));
                            for block in ones(blocks) {
                                found(block, gather(&values[block], #[inline(always)] |part: &[_; 16]| {
                                    $vector::from_slice(simd, part).$test(constant).to_bitmask()
                                }));
                            }
                            return;
                        })*
                        _ => {}
                    }
                };
            }
            match (&columns[column], op) {
                (Column::Float(values), Op::Float(math)) => {
                    compare!(f32x16, values, f32::from_bits(bits), math)
                }
                (Column::Int(values), Op::Int(math)) => compare!(i32x16, values, bits as i32, math),
                _ => {}
            }
        }
        for block in ones(blocks) {
            for step in &self.steps {
                match *step {
                    Step::Load(register, Source::Constant(bits)) => {
                        registers[register] = [bits; LANES]
                    }
                    Step::Load(register, Source::Column(column)) => {
                        columns[column].load(first + block, &mut registers[register])
                    }
                    Step::Load(register, Source::Active(states)) => {
                        let active = states.active_in(simd, slots(block));
                        for (lane, value) in registers[register].iter_mut().enumerate() {
                            *value = (active >> lane & 1) as Bits;
                        }
                    }
                    Step::Apply(register, op) => {
                        let (left, right) = registers.split_at_mut(register + 1);
                        apply(op, &mut left[register], &right[0]);
                    }
                }
            }
            let is_false = gather(
                &registers[0],
                #[inline(always)]
                |part: &[Bits; 16]| u32x16::from_slice(simd, part).simd_eq(0).to_bitmask(),
            );
            found(block, !is_false);
        }
    }
}

#[inline(always)]
fn apply(op: Op, left: &mut Lanes, right: &Lanes) {
    // Each operator gets a loop of its own, in which it is a constant.
    macro_rules! each {
        ($($plain:ident),*; $($math:ident),*) => {
            match op {
                $(Op::$plain => each!(Op::$plain),)*
                $(Op::Int(Math::$math) => each!(Op::Int(Math::$math)),)*
                $(Op::Float(Math::$math) => each!(Op::Float(Math::$math)),)*
            }
        };
        ($op:expr) => {
            for lane in 0..LANES {
                left[lane] = $op.apply(left[lane], right[lane]);
            }
        };
    }
    each!(And, Or, Not, ToFloat; Less, AtMost, Greater, AtLeast, Equal, Unequal,
        Add, Subtract, Multiply, Divide, Remainder, Min, Max, Pow, Negate, Abs);
}

/// Joins the masks that `test` gives for each `N` values.
#[inline(always)]
fn gather<T, const N: usize>(values: &[T; LANES], mut test: impl FnMut(&[T; N]) -> u64) -> u64 {
    let mut mask = 0;
    for (position, part) in values.as_chunks().0.iter().enumerate() {
        mask |= test(part) << (position * N);
    }
    mask
}

/// The lanes whose state is in `first..first + count`.
#[inline(always)]
pub(super) fn within<S: Simd>(simd: S, states: &[Ix; LANES], first: Ix, count: Ix) -> u64 {
    gather(
        states,
        #[inline(always)]
        |part: &[Ix; 32]| (u16x32::from_slice(simd, part) - first).simd_lt(count).to_bitmask(),
    )
}

/// The lanes that are due by `end`, and the earliest time among the others.
#[inline(always)]
pub(super) fn due_by<S: Simd>(simd: S, times: &[Nanos; LANES], end: Nanos) -> (u64, Nanos) {
    let never = i64x8::splat(simd, NEVER);
    let mut earliest = never;
    let due = gather(
        times,
        #[inline(always)]
        |part: &[Nanos; 8]| {
            let times = i64x8::from_slice(simd, part);
            let is_due = times.simd_le(end);
            earliest = earliest.min(is_due.select(never, times));
            is_due.to_bitmask()
        },
    );
    (due, earliest.as_slice().iter().fold(NEVER, |earliest, &time| earliest.min(time)))
}
