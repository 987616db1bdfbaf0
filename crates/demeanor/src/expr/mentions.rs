//! Finds the names in an expression or an action, for a tool that renames them.
//!
//! It needs only tokens, so it also works on a template's text, which does not parse.

use std::ops::Range;

use super::{
    lex::{Token, leading_assignment, leading_name, raw_name, split_call, token},
    quoted,
};

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    /// A parameter, a constant, a cooldown or a named value.
    Value,
    /// A field of the event.
    Field,
    State,
    Event,
}

pub struct Mention<'a> {
    pub meaning: Meaning,
    pub name: &'a str,
    /// With its quotes.
    pub bytes: Range<usize>,
}

impl Meaning {
    /// A name as it has to be written in an expression or an action.
    pub fn spell(self, name: &str) -> String {
        match self {
            Self::Value | Self::Field => quoted(name),
            Self::State if raw_name(&format!("{name})")) != Some((name, ")")) => {
                format!("`{name}`")
            }
            Self::State | Self::Event => name.to_owned(),
        }
    }
}

/// In an expression, a duration or a range of two.
pub fn mentions(text: &str) -> Vec<Mention<'_>> {
    match text.find("..").filter(|&dots| !text[..dots].contains(['`', '\'', '"'])) {
        Some(dots) => mentions_from(&text[..dots], 0)
            .into_iter()
            .chain(mentions_from(text, dots + 2))
            .collect(),
        None => mentions_from(text, 0),
    }
}

/// In a line of action, or a task.
pub fn mentions_in_action(line: &str) -> Vec<Mention<'_>> {
    match leading_name(line) {
        Some((_, rest)) if leading_assignment(rest.trim_start()).is_some() => {
            mentions_from(line, 0)
        }
        Some(("raise", rest)) if rest.starts_with(' ') => {
            let name = rest.trim_start();
            vec![Mention {
                meaning: Meaning::Event,
                name,
                bytes: line.len() - name.len()..line.len(),
            }]
        }
        _ => split_call(line).map_or(Vec::new(), |(name, _)| mentions_from(line, name.len())),
    }
}

fn mentions_from(text: &str, mut at: usize) -> Vec<Mention<'_>> {
    let mut found = Vec::new();
    loop {
        let (word, name, bytes) = match token(text, at) {
            Ok((Token::End, _)) => return found,
            Ok((Token::Word(name), bytes)) => (name, name, bytes),
            Ok((Token::Quoted(name), bytes)) => ("", name, bytes),
            other => {
                at = other.map_or_else(|mistake| mistake.0.end, |(_, bytes)| bytes.end);
                continue;
            }
        };
        at = bytes.end;
        let (before, after) = (&text[..bytes.start], text[at..].trim_start());
        let inside = after.strip_prefix('(').map(str::trim_start);
        if let Some(inside) = inside.filter(|_| ["in", "was", "time", "tag"].contains(&word)) {
            let Some((name, rest)) = raw_name(inside) else { return found };
            let start = text.len() - inside.len();
            at = text[..text.len() - rest.len()].trim_end().len().max(start);
            found.extend((word != "tag").then_some(Mention {
                meaning: Meaning::State,
                name,
                bytes: start..at,
            }));
        } else if before.trim_end().ends_with("event.") {
            found.push(Mention { meaning: Meaning::Field, name, bytes });
        } else {
            // As in `state.time`, `$range`, `${range}` and `(stun)f`.
            let is_part = before.ends_with(['$', '{', ')'])
                || before.ends_with('.') && !before.ends_with("..");
            let is_keyword = quoted(word) != word && !word.is_empty();
            if !(is_part || is_keyword || after.starts_with(['(', '.'])) {
                found.push(Mention { meaning: Meaning::Value, name, bytes });
            }
        }
    }
}
