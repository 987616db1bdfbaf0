//! What the text of one cell means.

use demeanor::{Diagnostic, def::Text};

use crate::{
    document::{self, Content, Node},
    problems::Problems,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Name,
    /// A word of the format's own, in any letter case.
    Keyword,
    Flag,
    Guard,
    Duration,
    Names,
    Actions,
    /// `name: value` pairs, whose braces may be left out.
    Pairs,
}

impl Shape {
    pub fn of(key: &str) -> Self {
        match key {
            "type" | "pick" => Self::Keyword,
            "listen" | "next-frame" | "reenter" | "force" => Self::Flag,
            "if" => Self::Guard,
            "after" | "before" | "every" | "cooldown" | "lock" | "fade" => Self::Duration,
            "on" | "to" | "initial" | "formerly" | "allow" => Self::Names,
            "do" | "enter" | "exit" => Self::Actions,
            "params" | "events" | "clips" | "templates" | "animator" | "with" | "tree" => {
                Self::Pairs
            }
            _ => Self::Name,
        }
    }
}

/// Whether a cell only says that it is empty.
pub(super) fn is_blank(text: &str) -> bool {
    ["-", "--", "–", "—", "——", "－", "/", "n/a", "N/A", "无", "無"].contains(&text)
}

pub(super) fn read(
    shape: Shape,
    text: &Text,
    has_decimal_commas: bool,
    problems: &mut Problems,
) -> Node {
    let scalar = |words: &str| Node {
        place: text.place(),
        content: Content::Scalar { text: words.into(), is_bare: false },
    };
    let mut numbers = |words: &str| {
        with_decimal_points(words, has_decimal_commas).unwrap_or_else(|problem| {
            problems.push(problem.at(text.place()));
            words.to_owned()
        })
    };
    let list = |words: &str| match split(words, |c| ",;\n，；、".contains(c))[..] {
        [only] => scalar(only),
        ref items => Node {
            place: text.place(),
            content: Content::List(items.iter().copied().map(scalar).collect()),
        },
    };
    match shape {
        _ if text.starts_with(['[', '{', '"']) => {
            document::read_inline(text, text.place(), problems)
        }
        Shape::Pairs => {
            let pairs = split(&numbers(text), |c| c == '\n' || c == ';').join(", ");
            document::read_inline(&format!("{{ {pairs} }}"), text.place(), problems)
        }
        Shape::Name => scalar(text),
        Shape::Keyword => scalar(&text.to_lowercase()),
        Shape::Flag => {
            scalar(flag(text).map_or(text, |is_set| if is_set { "true" } else { "false" }))
        }
        Shape::Guard
            if ["else", "otherwise", "always", "否则", "否則"].contains(&&*text.to_lowercase()) =>
        {
            scalar("true")
        }
        Shape::Duration if let Some((low, high)) = dashed_range(text) => {
            let problem =
                Diagnostic::new(format!("`{text}` would be a subtraction")).at(text.place());
            problems.push(problem.help(format!("write a range as `{low}..{high}`")));
            scalar("0")
        }
        Shape::Guard | Shape::Duration => scalar(&numbers(&in_ascii(text))),
        Shape::Names => list(text),
        Shape::Actions => list(&numbers(&in_ascii(text))),
    }
}

fn dashed_range(text: &str) -> Option<(&str, &str)> {
    let (low, high) =
        text.split_once(['-', '–', '~', '～']).map(|(low, high)| (low.trim(), high.trim()))?;
    [low, high]
        .iter()
        .all(|end| demeanor::parse_duration(&end.replace(',', ".")).is_ok())
        .then_some((low, high))
}

/// Replaces the wide digits and signs that a Chinese keyboard gives.
fn in_ascii(text: &str) -> String {
    let narrow = |letter: char| match letter {
        '！'..='～' if !letter.is_alphabetic() => {
            char::from_u32(u32::from(letter) - 0xfee0).unwrap_or(letter)
        }
        _ => letter,
    };
    text.chars()
        .map(narrow)
        .collect::<String>()
        .replace('≤', "<=")
        .replace('≥', ">=")
        .replace('≠', "!=")
}

/// A bool as people tick it, or as a spreadsheet translates it.
pub(super) fn flag(text: &str) -> Option<bool> {
    let word = text.to_lowercase();
    let yes = ["true", "yes", "y", "x", "1", "✓", "✔", "√", "是", "wahr", "vrai", "verdadero"];
    let no = ["false", "no", "n", "0", "否", "falsch", "faux", "falso"];
    [(true, &yes[..]), (false, &no)]
        .into_iter()
        .find(|(_, words)| words.contains(&&*word))
        .map(|it| it.0)
}

/// The parts between separators that stand outside brackets and backticks, unless they are empty.
pub(super) fn split(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let (mut depth, mut is_quoted) = (0_usize, false);
    let parts = text.split(|c| {
        match c {
            '`' => is_quoted = !is_quoted,
            '(' | '[' | '{' if !is_quoted => depth += 1,
            ')' | ']' | '}' if !is_quoted => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && !is_quoted && is_separator(c)
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// A comma between digits is a decimal one, except in a call that parts its arguments that way.
fn with_decimal_points(text: &str, are_commas_sure: bool) -> Result<String, Diagnostic> {
    let letters: Vec<char> = text.chars().collect();
    let is_in_word = |c: &char| c.is_alphanumeric() || "_.".contains(*c);
    let parts_plainly = text.contains(", ") || text.contains(';');
    let first_range = letters.windows(2).position(|pair| pair == ['.', '.']);
    // For each open bracket, whether it is a call's.
    let mut brackets: Vec<bool> = Vec::new();
    let mut out = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let in_call = brackets.last() == Some(&true);
        let word = || letters[..at].iter().rev().take_while(|c| is_in_word(c));
        match letter {
            '(' => brackets.push(word().next().is_some()),
            ')' => _ = brackets.pop(),
            ';' if in_call => {
                out.push(',');
                continue;
            }
            ',' if !in_call || parts_plainly => {
                let whole =
                    word().take_while(|c| **c != '.' || first_range.is_none_or(|dots| dots >= at));
                let whole: Vec<char> = whole.copied().collect();
                let decimals = letters[at + 1..].iter().take_while(|c| c.is_ascii_digit()).count();
                if decimals > 0 && !whole.is_empty() && whole.iter().all(char::is_ascii_digit) {
                    if decimals == 3 && whole.len() <= 3 && whole != ['0'] && !are_commas_sure {
                        let problem = Diagnostic::new(format!(
                            "the comma in `{text}` could mark thousands or decimals"
                        ));
                        return Err(problem.help("write a decimal point, or no comma"));
                    }
                    out.push('.');
                    continue;
                }
            }
            _ => {}
        }
        out.push(letter);
    }
    Ok(out)
}
