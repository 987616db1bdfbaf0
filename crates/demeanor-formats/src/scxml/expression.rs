//! Translates the ECMAScript that means the same in a chart, and names whatever does not.

use demeanor::{Diagnostic, def::Text};

use super::Reader;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(&'a str),
    /// A name, with any `.members`.
    Word(&'a str),
    String(&'a str),
    Symbol(&'a str),
    Space,
}

const SYMBOLS: [&str; 14] =
    ["===", "!==", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "**", "<<", ">>", "=>"];
const SHARED_SYMBOLS: [&str; 17] =
    ["==", "!=", "<=", ">=", "&&", "||", "<", ">", "!", "+", "-", "*", "/", "%", "(", ")", ","];

pub(super) fn tokens(mut text: &str) -> Vec<Token<'_>> {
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
            _ if first.is_whitespace() => (Token::Space, first.len_utf8()),
            _ if word() > 0 => (Token::Word(&text[..word()]), word()),
            _ => {
                let length = SYMBOLS
                    .iter()
                    .find(|symbol| text.starts_with(**symbol))
                    .map_or(first.len_utf8(), |symbol| symbol.len());
                (Token::Symbol(&text[..length]), length)
            }
        };
        tokens.push(token);
        text = &text[length..];
    }
    tokens
}

pub(super) fn assigns(text: &str) -> bool {
    tokens(text).iter().any(|token| matches!(token, Token::Symbol("=" | "++" | "--")))
}

impl Reader<'_> {
    pub(super) fn expression(&mut self, text: &Text) -> Text {
        let translated = translate(text.trim().trim_end_matches(';')).unwrap_or_else(|feature| {
            let problem = Diagnostic::new(format!("{feature} is not supported")).at(text.place());
            self.problems.push(problem.help("expressions take numbers, bools, arithmetic, comparisons, `In('id')` and `Math.min`, `max`, `abs` and `pow`"));
            "0".to_owned()
        });
        Text::new(translated, text.place())
    }
}

/// The error names the feature.
fn translate(text: &str) -> Result<String, String> {
    let tokens = tokens(text);
    let mut out = String::new();
    let mut rest = &tokens[..];
    while let [token, tail @ ..] = rest {
        let mut ahead =
            tail.iter().copied().enumerate().filter(|(_, token)| *token != Token::Space);
        let is_call = matches!(ahead.next(), Some((_, Token::Symbol("("))));
        rest = tail;
        match *token {
            Token::Word("In") if is_call => {
                let (Some((_, Token::String(id))), Some((end, Token::Symbol(")")))) =
                    (ahead.next(), ahead.next())
                else {
                    return Err("`In()` of anything but a literal id".into());
                };
                out.push_str(&format!("in(`{id}`)"));
                rest = &tail[end + 1..];
            }
            Token::Word(word) => out.push_str(&self::word(word, is_call)?),
            Token::Number(number) => out.push_str(&self::number(number)),
            Token::String(_) => return Err("a string".into()),
            Token::Symbol(strict @ ("===" | "!==")) => out.push_str(&strict[..2]),
            Token::Symbol(symbol) if SHARED_SYMBOLS.contains(&symbol) => out.push_str(symbol),
            Token::Symbol("[" | "{") => return Err("an object or an array".into()),
            Token::Symbol(symbol) => return Err(format!("the operator `{symbol}`")),
            Token::Space => out.push(' '),
        }
    }
    Ok(out)
}

fn word(word: &str, is_call: bool) -> Result<String, String> {
    let is_system = ["_event", "_sessionid", "_name", "_ioprocessors", "_x"]
        .contains(&word.split('.').next().unwrap_or(word));
    match word {
        "Math.pow" | "Math.min" | "Math.max" | "Math.abs" if is_call => {
            Ok(word["Math.".len()..].to_owned())
        }
        "true" | "false" => Ok(word.to_owned()),
        "function" | "typeof" | "undefined" | "null" | "new" | "in" | "instanceof" | "var"
        | "return" | "NaN" | "Infinity" => Err(format!("`{word}`")),
        _ if is_system => Err(format!("the system variable `{word}`")),
        _ if is_call => Err(format!("the function `{word}`")),
        _ if word.contains('.') => Err(format!("the object member `{word}`")),
        _ if word.contains('$')
            || ["and", "or", "not"].contains(&word)
            || word.to_lowercase().parse::<bool>().is_ok() =>
        {
            Ok(format!("`{word}`"))
        }
        _ => Ok(word.to_owned()),
    }
}

/// ECMAScript has no ints, so a whole number that is too large for one is a float.
pub(super) fn number(text: &str) -> String {
    let is_too_large =
        text.bytes().all(|byte| byte.is_ascii_digit()) && text.parse::<i32>().is_err();
    if is_too_large { format!("{text}.0") } else { text.to_owned() }
}
