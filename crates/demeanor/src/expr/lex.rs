//! Splits an expression into tokens, one at a time.

use std::ops::Range;

use super::Mistake;
use crate::error::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(&'a str),
    Word(&'a str),
    /// A name in backticks, which is never a keyword.
    Quoted(&'a str),
    /// What stands in single or double quotes.
    Text(&'a str),
    Symbol(&'static str),
    End,
}

const SYMBOLS: [&str; 18] = [
    "&&", "||", "<=", ">=", "==", "!=", "<", ">", "!", "+", "-", "*", "/", "%", "(", ")", ",", ".",
];

/// The token that starts at or after the byte `from`, and where it is.
pub(super) fn token(text: &str, from: usize) -> Result<(Token<'_>, Range<usize>), Mistake> {
    let rest = text[from..].trim_start();
    let start = text.len() - rest.len();
    let Some(first) = rest.chars().next() else {
        return Ok((Token::End, start..start));
    };
    let (token, length) = if rest.strip_prefix('.').unwrap_or(rest).starts_with(is_digit) {
        let length = number_length(rest);
        if is_share(&rest[length..]) {
            let problem = Diagnostic::new("a share of a clip cannot be part of an expression");
            let help = "write the share alone, as in `after: 80%`, or a number, as in `clip.progress > 0.8`";
            return Err(Box::new((start..start + length + 1, problem.help(help))));
        }
        (Token::Number(&rest[..length]), length)
    } else if let Some((name, after)) = leading_name(rest) {
        let token = if first == '`' { Token::Quoted(name) } else { Token::Word(name) };
        (token, rest.len() - after.len())
    } else if let Some((inside, _)) =
        rest.strip_prefix(['\'', '"']).and_then(|it| it.split_once(first))
    {
        (Token::Text(inside), inside.len() + 2)
    } else if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol)) {
        (Token::Symbol(symbol), symbol.len())
    } else {
        return Err(Box::new((start..start + first.len_utf8(), stray(first))));
    };
    Ok((token, start..start + length))
}

/// Splits off the name that `text` starts with: a word, or any text in backticks.
pub(crate) fn leading_name(text: &str) -> Option<(&str, &str)> {
    if let Some(inside) = text.strip_prefix('`') {
        return inside.split_once('`');
    }
    let length = text.find(|c| !is_in_word(c)).unwrap_or(text.len());
    (length > 0 && !text.starts_with(is_digit)).then(|| text.split_at(length))
}

/// Splits off the state or the tag that follows `in(`: text in quotes, or all up to the closing bracket.
pub(super) fn raw_name(text: &str) -> Option<(&str, &str)> {
    if let Some(quote @ ('`' | '"' | '\'')) = text.chars().next() {
        return text[1..].split_once(quote);
    }
    let mut open = 0;
    let end = text.find(|c| {
        open += i32::from(c == '(') - i32::from(c == ')');
        open < 0
    })?;
    Some((text[..end].trim_end(), &text[end..]))
}

/// The operator of an assignment, if `text` starts with one.
pub(crate) fn leading_assignment(text: &str) -> Option<&'static str> {
    ["=", "+=", "-=", "*=", "/="].into_iter().find(|operator| text.starts_with(operator))
}

/// Splits an action or a task into a name and its bracketed arguments, if it is written like a
/// call. The name may be any text.
pub(crate) fn split_call(text: &str) -> Option<(&str, &str)> {
    let (name, arguments) = text.split_at(text.find('(')?);
    let is_open = arguments.matches('(').count() > arguments.matches(')').count();
    (name.trim_end().ends_with(is_in_word) && (arguments.ends_with(')') || is_open))
        .then_some((name, arguments))
}

/// A name as an expression has to write it.
pub(crate) fn quoted(name: &str) -> String {
    let is_keyword = ["and", "or", "not", "true", "false"].contains(&name);
    if leading_name(name) == Some((name, "")) && !is_keyword {
        name.to_owned()
    } else {
        format!("`{name}`")
    }
}

/// Whether what follows a number makes it a share, as in `80% + 1s`, and no remainder, as in `80%n`.
fn is_share(after_number: &str) -> bool {
    after_number.strip_prefix('%').map(str::trim_start).is_some_and(|rest| {
        rest.is_empty()
            || rest.starts_with(['+', '*', '/', ')', ',', '<', '>', '='])
            || rest.starts_with("- ")
    })
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

// Marks that scripts such as Thai and Hindi need are not alphanumeric, so all that is not ASCII
// counts, except for the punctuation that an input method slips in.
fn is_in_word(c: char) -> bool {
    let is_punctuation = c.is_whitespace() || "×÷−≠≤≥‘’“”（），＜＞＝！＋－＊／％".contains(c);
    c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii() && !is_punctuation
}

/// Takes trailing letters too, so that `2x` is reported as one bad number.
fn number_length(text: &str) -> usize {
    let mut previous = ' ';
    text.find(|c: char| {
        let is_exponent_sign = matches!((previous, c), ('e' | 'E', '+' | '-'));
        previous = c;
        !(c.is_ascii_alphanumeric() || c == '.' || is_exponent_sign)
    })
    .unwrap_or(text.len())
}

fn stray(found: char) -> Diagnostic {
    Diagnostic::new(format!("unexpected `{found}` in an expression")).help(match found {
        '=' => "compare with `==`",
        '&' => "write `and` or `&&`",
        '|' => "write `or` or `||`",
        '^' => "write `pow(a, b)`",
        '`' => "close the name with a second backtick",
        '$' => "`$arguments` are filled in only inside a template",
        '"' | '\'' => "close the text with a second quote; inside `{ }` or `[ ]`, put all of it in other quotes",
        _ => "the operators are `+ - * / %`, `< <= > >= == !=`, `and`, `or` and `not`, in ASCII",
    })
}
