//! Gives ECMAScript's variables a chart's types, and writes its expressions in a chart's words.

use std::collections::HashMap;

use demeanor::Type;

use super::syntax::{LEVELS, Syntax};

/// An expression of the document, with the variable that it is assigned to.
pub(super) type Assignment<'a, 's> = (&'a str, &'s Syntax<'a>);

#[derive(Default)]
pub(super) struct Types<'a> {
    variables: HashMap<&'a str, Type>,
    /// Whether whole numbers are floats too, which reach further than ints and can be `NaN`.
    has_no_ints: bool,
}

impl<'a> Types<'a> {
    /// A variable is an int unless something that is assigned to it is a bool or may be a fraction.
    pub fn infer(assignments: &[Assignment<'a, '_>], has_no_ints: bool) -> Self {
        let mut types = Self { has_no_ints, ..Self::default() };
        let (mut found, mut flows_into) = (Vec::new(), HashMap::<&str, Vec<&str>>::new());
        for &(target, value) in assignments {
            match types.of(value) {
                ty if ty != types.whole() => found.push((target, ty)),
                _ => value.for_each_variable(&mut |source| {
                    flows_into.entry(source).or_default().push(target)
                }),
            }
        }
        while let Some((variable, ty)) = found.pop() {
            types.variables.entry(variable).or_insert(ty);
            found.extend(
                flows_into.remove(variable).into_iter().flatten().map(|target| (target, ty)),
            );
        }
        types
    }

    fn whole(&self) -> Type {
        if self.has_no_ints { Type::Float } else { Type::Int }
    }

    pub fn of_variable(&self, name: &str) -> Type {
        self.variables.get(name).copied().unwrap_or(self.whole())
    }

    pub fn of(&self, syntax: &Syntax) -> Type {
        let widest = |operands: &mut dyn Iterator<Item = &Syntax>| {
            operands.map(|it| self.of(it)).find(|&ty| ty == Type::Float).unwrap_or(Type::Int)
        };
        match syntax {
            Syntax::Number(text, _) if text.parse::<i32>().is_ok() => self.whole(),
            Syntax::Number(..) => Type::Float,
            Syntax::Variable(name) => self.of_variable(name),
            Syntax::Bool(_) | Syntax::In(_) | Syntax::Unary("!", _) => Type::Bool,
            Syntax::Unary(_, inner) => self.of(inner),
            Syntax::Chain(_, rest) if level(rest[0].0) < ARITHMETIC => Type::Bool,
            Syntax::Chain(_, rest) if rest.iter().any(|it| it.0 == "/") => Type::Float,
            Syntax::Chain(first, rest) => {
                widest(&mut rest.iter().map(|it| &it.1).chain([&**first]))
            }
            // Any other exponent may be negative.
            Syntax::Call("pow", arguments) if !matches!(arguments[..], [_, Syntax::Number(..)]) => {
                Type::Float
            }
            Syntax::Call(_, arguments) => widest(&mut arguments.iter()),
        }
    }

    /// The expression where only its truth counts. Zero and `NaN` are false.
    pub fn condition(&self, syntax: &Syntax) -> String {
        match (syntax, self.of(syntax)) {
            (Syntax::Chain(first, rest), _) if level(rest[0].0) < COMPARISON => {
                chain(first, rest, |it| self.condition(it))
            }
            (_, Type::Bool) => self.value(syntax),
            (_, Type::Int) => format!("{} != 0", self.value(syntax)),
            _ => format!("abs({}) > 0", self.value(syntax)),
        }
    }

    pub fn value(&self, syntax: &Syntax) -> String {
        let is_single = |it: &Syntax| !matches!(it, Syntax::Chain(..) | Syntax::Unary(..));
        match syntax {
            Syntax::Number(text, _)
                if self.of(syntax) == Type::Float && !text.contains(['.', 'e', 'E']) =>
            {
                format!("{text}.0")
            }
            Syntax::Number(text, _) => (*text).to_owned(),
            Syntax::Bool(value) => value.to_string(),
            Syntax::Variable(name) => variable(name),
            Syntax::In(id) => format!("in(`{id}`)"),
            Syntax::Unary("!", inner) if is_single(inner) && self.of(inner) == Type::Bool => {
                format!("!{}", self.value(inner))
            }
            Syntax::Unary("!", inner) => format!("!({})", self.condition(inner)),
            Syntax::Unary(sign, inner) if is_single(inner) => {
                format!("{sign}{}", self.value(inner))
            }
            Syntax::Unary(sign, inner) => format!("{sign}({})", self.value(inner)),
            Syntax::Chain(first, rest) => chain(first, rest, |it| self.value(it)),
            Syntax::Call(name, arguments) => {
                let mut texts: Vec<String> = arguments.iter().map(|it| self.value(it)).collect();
                if self.of(syntax) == Type::Float
                    && arguments.iter().all(|it| self.of(it) == Type::Int)
                {
                    texts[0] = format!("1.0 * ({})", texts[0]);
                }
                format!("{name}({})", texts.join(", "))
            }
        }
    }
}

const COMPARISON: usize = 2;
const ARITHMETIC: usize = 4;

fn level(operator: &str) -> usize {
    LEVELS.iter().position(|operators| operators.contains(&operator)).unwrap_or_default()
}

fn chain(first: &Syntax, rest: &[(&str, Syntax)], write: impl Fn(&Syntax) -> String) -> String {
    let own = level(rest[0].0);
    // A chart has one level for all comparisons.
    let needs_brackets = |operand: &Syntax| match operand {
        Syntax::Chain(_, inner) => {
            level(inner[0].0) <= own || own >= COMPARISON && level(inner[0].0) < ARITHMETIC
        }
        Syntax::Unary("!", _) => own >= COMPARISON,
        _ => false,
    };
    let operand =
        |it: &Syntax| if needs_brackets(it) { format!("({})", write(it)) } else { write(it) };
    let parts: Vec<String> =
        rest.iter().map(|(operator, it)| format!(" {operator} {}", operand(it))).collect();
    // Nor does it chain them.
    match own {
        COMPARISON => "(".repeat(parts.len() - 1) + &operand(first) + &parts.join(")"),
        _ => operand(first) + &parts.concat(),
    }
}

pub(super) fn variable(name: &str) -> String {
    let is_keyword = ["and", "or", "not", "true", "false"].contains(&name.to_lowercase().as_str());
    if is_keyword || name.contains('$') { format!("`{name}`") } else { name.to_owned() }
}
