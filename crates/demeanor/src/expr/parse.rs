//! Parses an expression without looking its names up.

use std::ops::Range;

use super::{
    Mistake,
    lex::{self, Token},
    op::Math,
};
use crate::{
    error::Diagnostic,
    limits,
    time::{self, Nanos},
    value::{self, Value},
};

pub(super) struct Syntax<'a> {
    pub span: Range<usize>,
    pub node: Node<'a>,
}

pub(super) enum Node<'a> {
    Literal(Value),
    Length(Nanos),
    /// So many frames.
    Frames(Box<Syntax<'a>>),
    Text(&'a str),
    /// A parameter, a constant or a named value.
    Name(&'a str),
    Field(&'a str),
    In(&'a str),
    Was(&'a str),
    Tag(&'a str),
    /// Without a state, that of the expression's own.
    Time(Option<&'a str>),
    /// `clip.progress`
    Progress,
    Call(&'a str, Vec<Syntax<'a>>),
    Not(Box<Syntax<'a>>),
    Negate(Box<Syntax<'a>>),
    /// Operators of one precedence, applied from the left.
    Chain(Box<Syntax<'a>>, Vec<(Operator, Syntax<'a>)>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operator {
    Or,
    And,
    Math(Math),
}

const COMPARISON: u8 = 2;

fn operator(token: Token) -> Option<(u8, Operator)> {
    let (precedence, math) = match token {
        Token::Word("or") | Token::Symbol("||") => return Some((0, Operator::Or)),
        Token::Word("and") | Token::Symbol("&&") => return Some((1, Operator::And)),
        Token::Symbol("<") => (COMPARISON, Math::Less),
        Token::Symbol("<=") => (COMPARISON, Math::AtMost),
        Token::Symbol(">") => (COMPARISON, Math::Greater),
        Token::Symbol(">=") => (COMPARISON, Math::AtLeast),
        Token::Symbol("==") => (COMPARISON, Math::Equal),
        Token::Symbol("!=") => (COMPARISON, Math::Unequal),
        Token::Symbol("+") => (3, Math::Add),
        Token::Symbol("-") => (3, Math::Subtract),
        Token::Symbol("*") => (4, Math::Multiply),
        Token::Symbol("/") => (4, Math::Divide),
        Token::Symbol("%") => (4, Math::Remainder),
        _ => return None,
    };
    Some((precedence, Operator::Math(math)))
}

pub(super) fn parse(text: &str) -> Result<Syntax<'_>, Mistake> {
    parse_whole(text, "an operator", |parser| parser.binary(0))
}

/// Parses a list in brackets.
pub(super) fn parse_arguments(text: &str) -> Result<Vec<Syntax<'_>>, Mistake> {
    parse_whole(text, "nothing more", Parser::arguments)
}

fn parse_whole<'a, T>(
    text: &'a str,
    may_follow: &str,
    parse: impl FnOnce(&mut Parser<'a>) -> Result<T, Mistake>,
) -> Result<T, Mistake> {
    let (token, span) = lex::token(text, 0)?;
    let mut parser = Parser { text, token, span, consumed: 0, depth: 0 };
    let syntax = parse(&mut parser)?;
    match parser.token {
        Token::End => Ok(syntax),
        _ => Err(parser.expected(may_follow)),
    }
}

/// The parts that all have to be true for a guard to hold.
pub(crate) fn conjuncts(text: &str) -> Vec<&str> {
    fn split<'a>(syntax: &Syntax, text: &'a str) -> Vec<&'a str> {
        match &syntax.node {
            Node::Chain(first, rest) if rest[0].0 == Operator::And => std::iter::once(&**first)
                .chain(rest.iter().map(|(_, part)| part))
                .flat_map(|part| split(part, text))
                .collect(),
            _ => vec![&text[syntax.span.clone()]],
        }
    }
    parse(text).map_or_else(|_| vec![text], |syntax| split(&syntax, text))
}

struct Parser<'a> {
    text: &'a str,
    token: Token<'a>,
    span: Range<usize>,
    /// Where the token before this one ended.
    consumed: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    /// Parses operators of precedence `weakest` and above.
    fn binary(&mut self, weakest: u8) -> Result<Syntax<'a>, Mistake> {
        let mut left = self.unary()?;
        while let Some((precedence, _)) = operator(self.token).filter(|(p, _)| *p >= weakest) {
            let mut rest = Vec::new();
            while let Some((_, operator)) = operator(self.token).filter(|(p, _)| *p == precedence) {
                if precedence == COMPARISON && !rest.is_empty() {
                    let problem = Diagnostic::new("comparisons cannot be chained");
                    return Err(self.here(problem.help("write `a < b and b < c`")));
                }
                self.advance()?;
                rest.push((operator, self.binary(precedence + 1)?));
            }
            let span = left.span.start..self.consumed;
            left = Syntax { span, node: Node::Chain(Box::new(left), rest) };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Syntax<'a>, Mistake> {
        let (token, span) = (self.token, self.span.clone());
        let is_prefix = matches!(token, Token::Symbol("-" | "+" | "!" | "("));
        if operator(token).is_some() && !is_prefix {
            return Err(self.expected("a value"));
        }
        let node = match token {
            Token::Symbol(_) | Token::End if !is_prefix => return Err(self.expected("a value")),
            _ => self.advance().and_then(|()| self.after(token, span.clone()))?,
        };
        Ok(Syntax { span: span.start..self.consumed, node })
    }

    /// The value that starts with `token`, which has just been consumed.
    fn after(&mut self, token: Token<'a>, span: Range<usize>) -> Result<Node<'a>, Mistake> {
        Ok(match (token, self.token) {
            (Token::Number(digits), _) => number(digits, &span)?,
            (Token::Text(text), _) => Node::Text(text),
            // Read as one literal, since the smallest int has no positive twin.
            (Token::Symbol("-"), Token::Number(digits))
                if value::parse(&format!("-{digits}")).is_ok() =>
            {
                self.advance()?;
                number(&format!("-{digits}"), &span)?
            }
            (Token::Symbol("-"), _) => Node::Negate(Box::new(self.nested(Self::unary)?)),
            (Token::Symbol("+"), _) => self.nested(Self::unary)?.node,
            (Token::Symbol("!"), _) => Node::Not(Box::new(self.nested(Self::unary)?)),
            (Token::Word("not"), _) => Node::Not(Box::new(self.nested(|p| p.binary(COMPARISON))?)),
            (Token::Word("true" | "True" | "TRUE"), _) => Node::Literal(Value::Bool(true)),
            (Token::Word("false" | "False" | "FALSE"), _) => Node::Literal(Value::Bool(false)),
            (Token::Word("in"), Token::Symbol("(")) => Node::In(self.raw_name("in")?),
            // Without an argument, these are guards that the game answers.
            (Token::Word("was"), _) if self.has_argument() => Node::Was(self.raw_name("was")?),
            (Token::Word("tag"), _) if self.has_argument() => Node::Tag(self.raw_name("tag")?),
            (Token::Word("time"), _) if self.has_argument() => {
                Node::Time(Some(self.raw_name("time")?))
            }
            (Token::Word("state"), Token::Symbol(".")) => {
                self.only_field(span, "time").map(|()| Node::Time(None))?
            }
            (Token::Word("clip"), Token::Symbol(".")) => {
                self.only_field(span, "progress").map(|()| Node::Progress)?
            }
            (Token::Word("event"), Token::Symbol(".")) => Node::Field(self.field()?),
            (Token::Word(name) | Token::Quoted(name), Token::Symbol("(")) => {
                Node::Call(name, self.arguments()?)
            }
            (Token::Word(name) | Token::Quoted(name), _) => Node::Name(name),
            _ => {
                let inner = self.nested(|parser| parser.binary(0))?;
                self.require(")")?;
                match self.token == Token::Word("f") && self.span.start == self.consumed {
                    true => self.advance().map(|()| Node::Frames(Box::new(inner)))?,
                    false => inner.node,
                }
            }
        })
    }

    fn has_argument(&self) -> bool {
        self.token == Token::Symbol("(")
            && !self.text[self.span.end..].trim_start().starts_with(')')
    }

    fn field(&mut self) -> Result<&'a str, Mistake> {
        self.advance()?;
        match self.token {
            Token::Word(name) | Token::Quoted(name) => self.advance().map(|()| name),
            _ => Err(self.expected("a field's name")),
        }
    }

    /// Reads the one field that the word in `span` has.
    fn only_field(&mut self, span: Range<usize>, known: &str) -> Result<(), Mistake> {
        let (field, whole) = (self.field()?, span.start..self.consumed);
        if field == known {
            return Ok(());
        }
        let what = format!("field of `{}`:", &self.text[span]);
        Err(Box::new((whole, Diagnostic::unknown(&what, field, [known]))))
    }

    fn arguments(&mut self) -> Result<Vec<Syntax<'a>>, Mistake> {
        self.advance()?;
        let mut arguments = Vec::new();
        while self.token != Token::Symbol(")") {
            if !arguments.is_empty() {
                self.require(",").map_err(|_| self.expected("`,` or `)`"))?;
            }
            arguments.push(self.nested(|parser| parser.binary(0))?);
        }
        self.advance()?;
        Ok(arguments)
    }

    /// The name of a state or a tag may hold anything, so it is read raw: in quotes, or to the matching bracket.
    fn raw_name(&mut self, function: &str) -> Result<&'a str, Mistake> {
        let split = super::lex::raw_name(self.text[self.span.end..].trim_start());
        let (name, after) =
            split.ok_or_else(|| self.unclosed(&format!("`{function}(` is not closed")))?;
        self.span.end = self.text.len() - after.len();
        self.advance()?;
        self.require(")")?;
        Ok(name)
    }

    fn nested(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<Syntax<'a>, Mistake>,
    ) -> Result<Syntax<'a>, Mistake> {
        let limit = limits::EXPRESSION_DEPTH;
        if self.depth == limit {
            let problem =
                Diagnostic::new(format!("an expression is nested more than {limit} levels deep"));
            return Err(self.here(problem.help("keep a part of it in a parameter")));
        }
        self.depth += 1;
        let syntax = parse(self);
        self.depth -= 1;
        syntax
    }

    fn advance(&mut self) -> Result<(), Mistake> {
        self.consumed = self.span.end;
        (self.token, self.span) = lex::token(self.text, self.consumed)?;
        Ok(())
    }

    fn require(&mut self, symbol: &'static str) -> Result<(), Mistake> {
        if self.token != Token::Symbol(symbol) {
            return Err(self.expected(&format!("`{symbol}`")));
        }
        self.advance()
    }

    fn expected(&self, what: &str) -> Mistake {
        match &self.text[self.span.clone()] {
            "" => self.unclosed(&format!("the expression ends where {what} is expected")),
            found => self.here(Diagnostic::new(format!("expected {what}, found `{found}`"))),
        }
    }

    fn unclosed(&self, message: &str) -> Mistake {
        let help = "complete it; inside `{ }` or `[ ]`, an expression with a comma needs quotes";
        Box::new((0..self.text.len(), Diagnostic::new(message).help(help)))
    }

    fn here(&self, problem: Diagnostic) -> Mistake {
        Box::new((self.span.clone(), problem))
    }
}

/// A number, a duration or a count of frames.
fn number<'a>(text: &str, span: &Range<usize>) -> Result<Node<'a>, Mistake> {
    let frames = text
        .strip_suffix('f')
        .filter(|_| !text.starts_with("0x"))
        .and_then(|it| value::parse(it).ok());
    let node = match (frames, time::literal(text).filter(|_| text.ends_with('s'))) {
        (Some(count), _) => {
            Ok(Node::Frames(Box::new(Syntax { span: span.clone(), node: Node::Literal(count) })))
        }
        (_, Some(length)) => length.map(Node::Length),
        _ => value::parse(text).map(Node::Literal),
    };
    node.map_err(|problem| Box::new((span.clone(), problem)))
}
