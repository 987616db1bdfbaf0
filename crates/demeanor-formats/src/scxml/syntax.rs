//! Parses the part of ECMAScript that a chart can say, and names whatever is outside it.

use demeanor::limits;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token<'a> {
    Number(&'a str),
    /// A name, with any `.members`.
    Word(&'a str),
    String(&'a str),
    Symbol(&'a str),
}

pub(super) enum Syntax<'a> {
    Number(&'a str, f64),
    Bool(bool),
    Variable(&'a str),
    In(&'a str),
    /// `!` or `-`.
    Unary(&'a str, Box<Self>),
    /// Operators of one level of precedence, which apply from the left. Only brackets cost stack.
    Chain(Box<Self>, Vec<(&'a str, Self)>),
    /// `min`, `max`, `abs` or `pow`.
    Call(&'a str, Vec<Self>),
}

/// The binary operators, loosest first.
pub(super) const LEVELS: [&[&str]; 6] = [
    &["||"],
    &["&&"],
    &["==", "!=", "===", "!=="],
    &["<", "<=", ">", ">="],
    &["+", "-"],
    &["*", "/", "%"],
];

const LONG_SYMBOLS: [&str; 14] =
    ["===", "!==", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "**", "<<", ">>", "=>"];

/// The error names the feature that is not supported.
pub(super) fn parse(text: &str) -> Result<Syntax<'_>, String> {
    let tokens = tokens(text.trim().trim_end_matches(';'));
    let mut parser = Parser { rest: &tokens, depth: 0 };
    let syntax = parser.chain(0)?;
    parser.rest.first().map_or(Ok(syntax), |&token| Err(stray(token)))
}

pub(super) fn assigns(text: &str) -> bool {
    tokens(text).iter().any(|token| matches!(token, Token::Symbol("=" | "++" | "--")))
}

fn tokens(mut text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let word = || {
            text.find(|c: char| !(c.is_alphanumeric() || "_$.".contains(c))).unwrap_or(text.len())
        };
        let (token, length) = match first {
            '\'' | '"' => {
                let length = text[1..].find(first).unwrap_or(text.len() - 1);
                (Token::String(&text[1..=length]), (length + 2).min(text.len()))
            }
            '0'..='9' | '.' => {
                let has_signed_exponent =
                    text[..word()].ends_with(['e', 'E']) && text[word()..].starts_with(['+', '-']);
                let digits = |from: usize| {
                    from + text[from..]
                        .find(|c: char| !c.is_ascii_digit())
                        .unwrap_or(text.len() - from)
                };
                let length = if has_signed_exponent { digits(word() + 1) } else { word() };
                (Token::Number(&text[..length]), length)
            }
            _ if word() > 0 => (Token::Word(&text[..word()]), word()),
            _ => {
                let long = LONG_SYMBOLS.iter().find(|symbol| text.starts_with(**symbol));
                let length = long.map_or(first.len_utf8(), |symbol| symbol.len());
                (Token::Symbol(&text[..length]), length)
            }
        };
        tokens.push(token);
        text = text[length..].trim_start();
    }
    tokens
}

struct Parser<'t, 'a> {
    rest: &'t [Token<'a>],
    depth: usize,
}

impl<'a> Parser<'_, 'a> {
    fn take(&mut self, symbols: &[&str]) -> Option<&'a str> {
        let [Token::Symbol(symbol), rest @ ..] = self.rest else { return None };
        symbols.contains(symbol).then(|| {
            self.rest = rest;
            *symbol
        })
    }

    fn close(&mut self) -> Result<(), String> {
        let unclosed =
            |rest: &[Token]| rest.first().map_or("an unclosed bracket".to_owned(), |&it| stray(it));
        self.take(&[")"]).map(drop).ok_or_else(|| unclosed(self.rest))
    }

    fn chain(&mut self, level: usize) -> Result<Syntax<'a>, String> {
        let Some(operators) = LEVELS.get(level) else { return self.nested() };
        let (first, mut rest) = (self.chain(level + 1)?, Vec::new());
        while let Some(operator) = self.take(operators) {
            // Both sides have one type, so strict equality is the same as loose.
            rest.push((&operator[..operator.len().min(2)], self.chain(level + 1)?));
        }
        Ok(if rest.is_empty() { first } else { Syntax::Chain(Box::new(first), rest) })
    }

    fn nested(&mut self) -> Result<Syntax<'a>, String> {
        if self.depth == limits::EXPRESSION_DEPTH {
            return Err(format!("an expression of more than {} levels", self.depth));
        }
        self.depth += 1;
        let operand = self.operand();
        self.depth -= 1;
        operand
    }

    fn operand(&mut self) -> Result<Syntax<'a>, String> {
        use Token::{Number, Symbol, Word};
        let (&token, rest) = self.rest.split_first().ok_or("an expression that breaks off")?;
        self.rest = rest;
        Ok(match (token, rest) {
            (Symbol(sign @ ("!" | "-")), _) => Syntax::Unary(sign, Box::new(self.nested()?)),
            (Symbol("("), _) => self.chain(0).and_then(|inner| self.close().map(|()| inner))?,
            (Number(text), _) => number(text)?,
            (Word("In"), [Symbol("("), Token::String(id) | Word(id), Symbol(")"), rest @ ..]) => {
                self.rest = rest;
                Syntax::In(id)
            }
            (Word("In"), [Symbol("("), ..]) => return Err("`In()` of anything but an id".into()),
            (
                Word(name @ ("Math.min" | "Math.max" | "Math.abs" | "Math.pow")),
                [Symbol("("), ..],
            ) => {
                let mut arguments = Vec::new();
                while self.take(if arguments.is_empty() { &["("] } else { &[","] }).is_some() {
                    arguments.push(self.chain(0)?);
                }
                self.close()?;
                Syntax::Call(&name["Math.".len()..], arguments)
            }
            (Word(word), _) => variable(word, matches!(rest, [Symbol("("), ..]))?,
            _ => return Err(stray(token)),
        })
    }
}

fn number(text: &str) -> Result<Syntax<'_>, String> {
    let is_octal = matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let value = text.parse().ok().filter(|_| !is_octal);
    value.map(|value| Syntax::Number(text, value)).ok_or_else(|| format!("the number `{text}`"))
}

fn variable(word: &str, is_call: bool) -> Result<Syntax<'_>, String> {
    let is_system = ["_event", "_sessionid", "_name", "_ioprocessors", "_x"]
        .contains(&word.split('.').next().unwrap_or(word));
    match word {
        "true" | "false" => Ok(Syntax::Bool(word == "true")),
        "function" | "typeof" | "undefined" | "null" | "new" | "in" | "instanceof" | "var"
        | "return" | "NaN" | "Infinity" => Err(format!("`{word}`")),
        _ if is_system => Err(format!("the system variable `{word}`")),
        _ if is_call => Err(format!("the function `{word}`")),
        _ if word.contains('.') => Err(format!("the object member `{word}`")),
        _ => Ok(Syntax::Variable(word)),
    }
}

fn stray(token: Token) -> String {
    match token {
        Token::String(_) => "a string".into(),
        Token::Symbol("[" | "{") => "an object or an array".into(),
        Token::Symbol(symbol) => format!("the operator `{symbol}`"),
        Token::Word(word) | Token::Number(word) => format!("`{word}` after a value"),
    }
}

impl<'a> Syntax<'a> {
    pub fn for_each_variable(&self, visit: &mut impl FnMut(&'a str)) {
        match self {
            Self::Variable(name) => visit(name),
            Self::Unary(_, inner) => inner.for_each_variable(visit),
            Self::Call(_, arguments) => arguments.iter().for_each(|it| it.for_each_variable(visit)),
            Self::Chain(first, rest) => {
                first.for_each_variable(visit);
                rest.iter().for_each(|(_, it)| it.for_each_variable(visit));
            }
            Self::Number(..) | Self::Bool(_) | Self::In(_) => {}
        }
    }
}
