//! Writes nodes as JSON, and as YAML laid out as a person would: a transition on each line.

use serde_json::Value;

use super::{Content, Node};
use crate::characters::ascii_for;

pub(super) const LINE: usize = 100;

/// The keys that have a line for each entry.
pub(super) const TABLES: [&str; 3] = ["states", "templates", "transitions"];

pub(super) fn json(node: &Node) -> Value {
    match &node.content {
        Content::Scalar { text, is_bare: true } => {
            text.parse().unwrap_or_else(|_| Value::from(&**text))
        }
        Content::Scalar { text, .. } => Value::from(&**text),
        Content::List(items) => items.iter().map(json).collect(),
        Content::Map(pairs) => {
            pairs.iter().map(|(key, value)| (key.to_string(), json(value))).collect()
        }
    }
}

pub(super) fn yaml(node: &Node) -> String {
    let mut out = String::new();
    block(node, 0, &mut out);
    if out.is_empty() { "{}\n".to_owned() } else { out }
}

fn block(node: &Node, indent: usize, out: &mut String) {
    let margin = " ".repeat(indent);
    match &node.content {
        Content::Map(pairs) => {
            for (key, value) in pairs.iter() {
                let key = word(key);
                // YAML looks only so far for the colon of a key that is not announced.
                let lead = if key.len() > 1000 {
                    format!("? {key}\n{margin}:")
                } else {
                    format!("{key}:")
                };
                let is_table = TABLES.contains(&key.as_str());
                item(&margin, &lead, value, is_table, out);
            }
        }
        Content::List(items) => {
            items.iter().for_each(|value| item(&margin, "-", value, false, out))
        }
        Content::Scalar { .. } => {}
    }
}

fn item(margin: &str, lead: &str, value: &Node, is_table: bool, out: &mut String) {
    let is_outline = is_table || has_table(value);
    match flow(value, LINE) {
        line if is_empty_or_scalar(value)
            || !is_outline && margin.len() + lead.len() + line.len() < LINE =>
        {
            out.push_str(&format!("{margin}{lead} {line}\n"));
        }
        _ if lead == "-" => {
            let start = out.len() + margin.len();
            block(value, margin.len() + 2, out);
            out.replace_range(start..=start, "-");
        }
        _ => {
            out.push_str(&format!("{margin}{lead}\n"));
            block(value, margin.len() + 2, out);
        }
    }
}

fn has_table(node: &Node) -> bool {
    matches!(&node.content, Content::Map(pairs) if pairs.iter().any(|(key, _)| ["states", "transitions"].contains(&key.as_str())))
}

fn is_empty_or_scalar(node: &Node) -> bool {
    match &node.content {
        Content::Scalar { .. } => true,
        Content::List(items) => items.is_empty(),
        Content::Map(pairs) => pairs.is_empty(),
    }
}

pub(crate) fn write_inline(node: &Node) -> String {
    flow(node, usize::MAX)
}

/// Lists are cut off after `most` items, for a caller that wants no line that long.
fn flow(node: &Node, most: usize) -> String {
    let join =
        |items: &mut dyn Iterator<Item = String>| items.take(most).collect::<Vec<_>>().join(", ");
    match &node.content {
        Content::Scalar { text, is_bare: true } => text.to_string(),
        Content::Scalar { text, .. } => word(text),
        Content::List(items) => {
            format!("[{}]", join(&mut items.iter().map(|item| flow(item, most))))
        }
        Content::Map(pairs) if pairs.is_empty() => "{}".to_owned(),
        Content::Map(pairs) => {
            format!(
                "{{ {} }}",
                join(&mut pairs.iter().map(|(key, value)| format!(
                    "{}: {}",
                    word(key),
                    flow(value, most)
                )))
            )
        }
    }
}

/// Text, in quotes unless YAML 1.2 can only read it as that text.
pub(super) fn word(text: &str) -> String {
    let is_safe =
        |c: char| c.is_alphanumeric() && ascii_for(c).is_none() || " _-./()<>=+*%$!&'".contains(c);
    let is_other_type = ["true", "false", "null"].contains(&text.to_lowercase().as_str())
        || text.parse::<f64>().is_ok()
        || text.starts_with("0x")
        || text.starts_with("0o");
    let starts_well = text.starts_with(|c: char| c.is_alphanumeric() || "_($/".contains(c));
    if starts_well && text.chars().all(is_safe) && !text.ends_with([' ', '-']) && !is_other_type {
        return text.to_owned();
    }
    quoted(text)
}

pub(crate) fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escape(&escaped, is_unprintable))
}

/// JSON text that a YAML reader takes too. JSON itself escapes only what lies below the space.
pub(crate) fn printable(json: &str) -> String {
    escape(json, |c| c > ' ' && is_unprintable(c))
}

fn is_unprintable(c: char) -> bool {
    let is_unseen = ascii_for(c).is_some_and(|ascii| ascii.trim().is_empty());
    c.is_control() || is_unseen || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c)
}

fn escape(text: &str, needs_it: impl Fn(char) -> bool) -> String {
    text.chars().fold(String::new(), |mut out, c| {
        if needs_it(c) {
            out += &format!("\\u{:04x}", c as u32)
        } else {
            out.push(c)
        }
        out
    })
}
