//! ECMAScript has 64-bit numbers and `undefined`, and a chart has neither. This evaluates a
//! document's expressions both ways, once each and in order, to see whether that shows.

use std::collections::HashMap;

use demeanor::Type;

use super::{syntax::Syntax, types::Types};

/// A value in ECMAScript, and in a chart. A bool is 0 or 1, and `undefined` is `NaN`.
#[derive(Clone, Copy)]
struct Both {
    exact: f64,
    own: f64,
    is_int: bool,
}

pub(super) struct Trial<'a, 't> {
    types: &'t Types<'a>,
    values: HashMap<&'a str, Both>,
    /// Whether an int was compared with a number that no int reaches.
    has_overreached: bool,
}

impl<'a, 't> Trial<'a, 't> {
    pub fn new(types: &'t Types<'a>, undefined: &[&'a str]) -> Self {
        let value = |name| Both { exact: f64::NAN, ..Both::of(0.0, types.of_variable(name)) };
        Self {
            types,
            values: undefined.iter().map(|&name| (name, value(name))).collect(),
            has_overreached: false,
        }
    }

    /// Carries out an assignment or tests a condition, and returns whether both ways agree.
    pub fn agrees(&mut self, target: Option<&'a str>, syntax: &Syntax) -> bool {
        let Both { exact, own, .. } = self.evaluate(syntax);
        let Some(target) = target else {
            return is_true(exact) == is_true(own) && !self.has_overreached;
        };
        let stored = Both { exact, ..Both::of(own, self.types.of_variable(target)) };
        self.values.insert(target, stored);
        // A fraction's last digits, or a huge number's, matter only where a comparison sees them.
        let is_rounded = !stored.is_int && (stored.own - exact).abs() <= exact.abs() * 1e-5;
        stored.own == exact || is_rounded || stored.own.is_nan() && exact.is_nan()
    }

    fn evaluate(&mut self, syntax: &Syntax) -> Both {
        match syntax {
            Syntax::Number(_, value) => Both::of(*value, self.types.of(syntax)),
            Syntax::Bool(value) => Both::of(f64::from(*value), Type::Bool),
            Syntax::In(_) => Both::of(1.0, Type::Bool),
            Syntax::Variable(name) => {
                self.values.get(name).copied().unwrap_or(Both::of(0.0, self.types.of(syntax)))
            }
            Syntax::Unary(sign, inner) => {
                let value = self.evaluate(inner);
                value.apply(if *sign == "-" { "negate" } else { sign }, value)
            }
            Syntax::Chain(first, rest) => {
                rest.iter().fold(self.evaluate(first), |left, (operator, right)| {
                    let right = self.evaluate(right);
                    let is_far = |int: Both, other: Both| {
                        int.is_int && other.exact.abs() > f64::from(i32::MAX)
                    };
                    self.has_overreached |= operator.contains(['<', '>', '='])
                        && (is_far(left, right) || is_far(right, left));
                    left.apply(operator, right)
                })
            }
            Syntax::Call(name, arguments) => {
                let mut first = self.evaluate(&arguments[0]);
                first.is_int &= *name != "pow" || self.types.of(syntax) == Type::Int;
                let start = if *name == "abs" { first.apply(name, first) } else { first };
                arguments[1..]
                    .iter()
                    .fold(start, |left, right| left.apply(name, self.evaluate(right)))
            }
        }
    }
}

impl Both {
    fn of(value: f64, ty: Type) -> Self {
        let own = if ty == Type::Float { f64::from(value as f32) } else { f64::from(value as i32) };
        Self { exact: value, own, is_int: ty != Type::Float }
    }

    fn apply(self, operator: &str, other: Self) -> Self {
        let ty =
            if self.is_int && other.is_int && operator != "/" { Type::Int } else { Type::Float };
        let [left, right] = [self, other].map(|it| Self::of(it.own, ty).own);
        Self {
            exact: compute(operator, self.exact, other.exact),
            ..Self::of(compute(operator, left, right), ty)
        }
    }
}

fn is_true(value: f64) -> bool {
    value.abs() > 0.0
}

fn compute(operator: &str, a: f64, b: f64) -> f64 {
    match operator {
        "||" => (is_true(a) || is_true(b)).into(),
        "&&" => (is_true(a) && is_true(b)).into(),
        "!" => (!is_true(a)).into(),
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        "<" => (a < b).into(),
        "<=" => (a <= b).into(),
        ">" => (a > b).into(),
        ">=" => (a >= b).into(),
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "%" => a % b,
        "min" | "max" if a.is_nan() || b.is_nan() => f64::NAN,
        "min" => a.min(b),
        "max" => a.max(b),
        "pow" => a.powf(b),
        "abs" => a.abs(),
        _ => -a,
    }
}
