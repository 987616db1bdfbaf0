//! Resolves an expression's names and checks its types.

use super::{
    Expr, Input, Mistake, Op, Operand,
    op::Math,
    parse::{Node, Operator, Syntax, parse},
};
use crate::{
    error::Diagnostic,
    value::{Type, Value},
};

/// The names that an expression may use.
pub(crate) trait Scope {
    fn param(&mut self, name: &str) -> Result<(u32, Type), Diagnostic>;
    fn field(&mut self, name: &str) -> Result<(u32, Type), Diagnostic>;
    fn state(&mut self, reference: &str) -> Result<u16, Diagnostic>;
    fn guard(&mut self, name: &str) -> Result<u32, Diagnostic>;
}

#[derive(Clone, Debug)]
pub(crate) struct Typed {
    pub expr: Expr,
    pub ty: Type,
}

pub(crate) fn compile(text: &str, scope: &mut dyn Scope) -> Result<Typed, Mistake> {
    check(&parse(text)?, scope)
}

const FUNCTIONS: [&str; 5] = ["min", "max", "abs", "clamp", "pow"];

fn check(syntax: &Syntax, scope: &mut dyn Scope) -> Result<Typed, Mistake> {
    let here = |problem| Box::new((syntax.span.clone(), problem));
    let input = |input, ty| Typed::of(Operand::Input(input), ty);
    Ok(match &syntax.node {
        Node::Literal(value) => Typed::of(Operand::Constant(value.bits()), value.ty()),
        Node::Param(name) => {
            let (index, ty) = scope.param(name).map_err(here)?;
            Typed::of(Operand::Param(index), ty)
        }
        Node::Field(name) => {
            let (field, ty) = scope.field(name).map_err(here)?;
            input(Input::Field(field), ty)
        }
        Node::In(state) => input(Input::Active(scope.state(state).map_err(here)?), Type::Bool),
        Node::Call(name, arguments) if arguments.is_empty() && !FUNCTIONS.contains(name) => {
            Typed::game_guard(scope.guard(name).map_err(here)?)
        }
        Node::Call(name, arguments) => {
            let numbers = arguments.iter().map(|argument| number(argument, scope));
            call(name, numbers.collect::<Result<_, _>>()?).map_err(here)?
        }
        Node::Not(inner) => condition(inner, scope)?.then(Op::Not),
        Node::Negate(inner) => number(inner, scope)?.unary(Math::Negate),
        Node::Chain(first, rest) => chain(first, rest, scope)?,
    })
}

fn chain(
    first: &Syntax,
    rest: &[(Operator, Syntax)],
    scope: &mut dyn Scope,
) -> Result<Typed, Mistake> {
    let (mut left, operand): (Typed, fn(&Syntax, &mut dyn Scope) -> _) = match rest[0].0 {
        Operator::And | Operator::Or => (condition(first, scope)?, condition),
        Operator::Math(Math::Equal | Math::Unequal) => match check(first, scope)? {
            left if left.ty == Type::Bool => (left, condition),
            left => (left, number),
        },
        Operator::Math(_) => (number(first, scope)?, number),
    };
    for (operator, right) in rest {
        let right = operand(right, scope)?;
        left = match *operator {
            Operator::And => left.join(Op::And, right),
            Operator::Or => left.join(Op::Or, right),
            Operator::Math(math) => left.binary(math, right),
        };
    }
    Ok(left)
}

fn call(name: &str, arguments: Vec<Typed>) -> Result<Typed, Diagnostic> {
    let (steps, usage): (&[Math], _) = match name {
        "min" => (&[Math::Min], "min(a, b)"),
        "max" => (&[Math::Max], "max(a, b)"),
        "abs" => (&[], "abs(x)"),
        "clamp" => (&[Math::Max, Math::Min], "clamp(x, low, high)"),
        "pow" => (&[Math::Pow], "pow(base, exponent)"),
        _ => return Err(Diagnostic::unknown("function", name, FUNCTIONS)),
    };
    let takes_more = matches!(name, "min" | "max") && arguments.len() > 2;
    let fits = arguments.len() == steps.len() + 1 || takes_more;
    let mut arguments = arguments.into_iter();
    let Some(first) = arguments.next().filter(|_| fits) else {
        let problem = Diagnostic::new(format!("wrong number of arguments to `{name}`"));
        return Err(problem.help(format!("write `{usage}`")));
    };
    if name == "abs" {
        return Ok(first.unary(Math::Abs));
    }
    Ok(steps
        .iter()
        .cycle()
        .zip(arguments)
        .fold(first, |left, (&math, right)| left.binary(math, right)))
}

fn condition(syntax: &Syntax, scope: &mut dyn Scope) -> Result<Typed, Mistake> {
    Ok(check(syntax, scope)?.into_condition().map_err(|problem| (syntax.span.clone(), problem))?)
}

fn number(syntax: &Syntax, scope: &mut dyn Scope) -> Result<Typed, Mistake> {
    Ok(check(syntax, scope)?.into_number().map_err(|problem| (syntax.span.clone(), problem))?)
}

impl Typed {
    fn of(first: Operand, ty: Type) -> Self {
        Self { expr: Expr { first, steps: Vec::new() }, ty }
    }

    pub fn game_guard(guard: u32) -> Self {
        Self::of(Operand::Input(Input::Guard(guard)), Type::Bool)
    }

    pub fn into_condition(self) -> Result<Self, Diagnostic> {
        if self.ty == Type::Bool {
            return Ok(self);
        }
        let problem = Diagnostic::new(format!("expected a bool, found {}", self.ty.noun()));
        Err(problem.help("compare it with something, as in `x > 0`"))
    }

    pub fn into_number(self) -> Result<Self, Diagnostic> {
        match self.ty {
            Type::Bool => Err(Diagnostic::new("expected a number, found a bool")),
            _ => Ok(self),
        }
    }

    /// Widens an int, and leaves anything else as it is.
    pub fn into_float(self) -> Self {
        match self.constant_int() {
            Some(value) => {
                Self::of(Operand::Constant(Value::Float(value as f32).bits()), Type::Float)
            }
            None if self.ty == Type::Int => Self { ty: Type::Float, ..self.then(Op::ToFloat) },
            None => self,
        }
    }

    fn constant_int(&self) -> Option<i32> {
        match (&self.expr.first, self.expr.steps.is_empty(), self.ty) {
            (Operand::Constant(bits), true, Type::Int) => Some(*bits as i32),
            _ => None,
        }
    }

    fn then(mut self, op: Op) -> Self {
        self.expr.steps.push((op, Operand::Constant(0)));
        self
    }

    fn join(mut self, op: Op, right: Self) -> Self {
        let Typed { expr, .. } = right;
        let operand =
            if expr.steps.is_empty() { expr.first } else { Operand::Nested(Box::new(expr)) };
        self.expr.steps.push((op, operand));
        self
    }

    fn unary(self, math: Math) -> Self {
        let op = if self.ty == Type::Float { Op::Float(math) } else { Op::Int(math) };
        self.then(op)
    }

    fn binary(self, math: Math, right: Self) -> Self {
        let gives_fraction = math == Math::Divide
            || math == Math::Pow && right.constant_int().is_some_and(|exponent| exponent < 0);
        let result = if gives_fraction || self.ty == Type::Float || right.ty == Type::Float {
            self.into_float().join(Op::Float(math), right.into_float())
        } else {
            self.join(Op::Int(math), right)
        };
        if math.compares() { Self { ty: Type::Bool, ..result } } else { result }
    }
}
