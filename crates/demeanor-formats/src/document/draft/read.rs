//! Cuts a text into a draft's parts.
//!
//! The parser says where each scalar and bracket is, and the chart's reader what each one means.
//! Only spaces, comments and punctuation are scanned here.

use demeanor::{Diagnostic, Place};
use granit_parser::{Event, Parser, ScalarStyle, Span, StrInput, StructureStyle, options};

use super::{
    Draft,
    fresh::Style,
    tree::{BREAKS, Body, Entry, Group, Item, value_of},
    write::write,
};
use crate::{
    Source,
    document::{Node, parse},
    problems::Problems,
};

type Result<T> = std::result::Result<T, Diagnostic>;

pub(super) fn unusual(place: Option<Place>) -> Diagnostic {
    Diagnostic::new("the file is written in a form of YAML that only its text can change")
        .at(place)
        .help("write each key without `?`, and each pair in a list inside `{ }`")
}

/// The draft, and whether it writes the very same text.
pub(super) fn read(whole: &str) -> Result<(Draft, bool)> {
    let mut problems = Problems::default();
    let node = parse::parse(Source::new("", whole).text(), parse::Author::Person, &mut problems);
    let node = problems.or(node).map_err(|mut all| all.remove(0))?.ok_or_else(|| unusual(None))?;

    let text = whole.trim_start_matches('\u{feff}');
    let events =
        Parser::new_from_str_with_options(text, options! { simple_key_max_lookahead: 1 << 16 });
    let mut reader = Reader { text, events, at: 0, offset: whole.len() - text.len() };
    let (event, span) = reader.next()?;
    reader.at = start(span);
    let head = whole[..reader.offset + reader.at].to_owned();
    let (_, root) = reader.value(event, span, &node, 0)?;
    let style = Style::of(text, &root);
    let draft = Draft { head, tail: text[reader.at..].to_owned(), root, style };
    let is_exact = write(&draft) == whole;
    Ok((draft, is_exact))
}

struct Reader<'a> {
    text: &'a str,
    events: Parser<'a, StrInput<'a>>,
    /// All before this byte has been taken.
    at: usize,
    /// The length of the byte order mark.
    offset: usize,
}

fn start(span: Span) -> usize {
    span.start.byte_offset().unwrap_or_default()
}

fn end(span: Span) -> usize {
    span.end.byte_offset().unwrap_or_default()
}

/// The length of the spaces and comments that a text starts with.
fn blank_length(text: &str) -> usize {
    let mut rest = text.trim_start();
    while rest.starts_with('#') {
        rest = rest[rest.find(BREAKS).unwrap_or(rest.len())..].trim_start();
    }
    text.len() - rest.len()
}

impl<'a> Reader<'a> {
    /// The next start or end of a value.
    fn next(&mut self) -> Result<(Event<'a>, Span)> {
        let is_wanted = |event: &Event| {
            event.is_node() || matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. })
        };
        let mut events = self.events.by_ref().map_while(|it| it.ok());
        events.find(|(event, _)| is_wanted(event)).ok_or_else(|| unusual(None))
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take_to(&mut self, end: usize) -> String {
        let start = self.at;
        self.at = end.max(start);
        self.text[start..self.at].to_owned()
    }

    fn take_blank(&mut self) -> String {
        self.take_to(self.at + blank_length(self.rest()))
    }

    /// Takes a sign with the spaces before it, if it comes next.
    fn take_sign(&mut self, sign: char) -> Option<String> {
        let blank = blank_length(self.rest());
        self.rest()[blank..].starts_with(sign).then(|| self.take_to(self.at + blank + 1))
    }

    fn line_end(&self) -> usize {
        self.at + self.rest().find(BREAKS).unwrap_or(self.rest().len())
    }

    fn column(&self) -> usize {
        self.text[..self.at].chars().rev().take_while(|it| !BREAKS.contains(it)).count()
    }

    /// What stands before a value, and the value. `column` is that of the block around it.
    fn value(
        &mut self,
        event: Event,
        span: Span,
        node: &Node,
        column: usize,
    ) -> Result<(String, Item)> {
        let word = |raw| Body::Word { raw, value: value_of(node) };
        let (gap, body) = match event {
            Event::Scalar { style: ScalarStyle::Plain { implicit: true, .. }, .. } => {
                (String::new(), word(String::new()))
            }
            Event::Scalar {
                style: ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. },
                ..
            } => {
                // The span has neither the `|` nor a sure end.
                let gap = self.take_to(self.at + self.rest().find(['|', '>']).unwrap_or(0));
                (gap, word(self.take_to(self.text[..end(span)].trim_end().len())))
            }
            Event::Scalar { .. } | Event::Alias { .. } => {
                (self.take_to(start(span)), word(self.take_to(end(span))))
            }
            Event::MappingStart { style, .. } | Event::SequenceStart { style, .. } => {
                let is_map = matches!(event, Event::MappingStart { .. });
                let mut group =
                    Group { is_map, is_flow: style == StructureStyle::Flow, ..Group::default() };
                group.is_compact = !group.is_flow && start(span) <= self.line_end();
                let gap = match group.is_flow {
                    true => self.take_to(start(span)),
                    false if group.is_compact => self.take_blank(),
                    false => self.take_to(self.line_end()),
                };
                self.entries(&mut group, node, column)?;
                (gap, Body::Group(group))
            }
            _ => return Err(unusual(node.place)),
        };
        Ok((gap, Item { body, place: node.place, column }))
    }

    fn entries(&mut self, group: &mut Group, node: &Node, outer: usize) -> Result<()> {
        let unusual = || unusual(node.place);
        let (open, close) = if group.is_map { ('{', '}') } else { ('[', ']') };
        if group.is_flow {
            self.take_sign(open).ok_or_else(unusual)?;
        }
        let pairs = node.pairs().iter().map(|(key, value)| (Some(key.as_str()), value));
        let items = node.items().iter().filter(|_| !group.is_map).map(|item| (None, item));
        for (name, node) in pairs.chain(items).collect::<Vec<_>>() {
            let mut entry = Entry { lead: self.take_blank(), column: outer, ..Entry::default() };
            if !group.is_flow {
                entry.column = self.column();
                group.step = entry.column.saturating_sub(outer);
                (entry.loose, entry.lead) = split_lead(&entry.lead, entry.column);
            }
            self.entry(&mut entry, name, node, group)?;
            group.entries.push(entry);
        }
        if self.next()?.0.is_node() {
            return Err(unusual());
        } else if group.is_flow {
            group.close = self.take_blank();
            self.take_sign(close).ok_or_else(unusual)?;
        }
        Ok(())
    }

    fn entry(
        &mut self,
        entry: &mut Entry,
        name: Option<&str>,
        node: &Node,
        group: &mut Group,
    ) -> Result<()> {
        let first = self.at;
        if let Some(name) = name {
            let (_, span) = self.next()?;
            entry.key = Some((self.take_to(end(span)), name.to_owned()));
            entry.gap = self.take_sign(':').unwrap_or_default();
        } else if !group.is_flow {
            self.take_sign('-').ok_or_else(|| unusual(node.place))?;
        }
        let (event, span) = self.next()?;
        let (gap, value) = self.value(event, span, node, entry.column)?;
        entry.bytes = self.offset + first..self.offset + self.at;
        (entry.gap, entry.value) = (std::mem::take(&mut entry.gap) + &gap, value);

        if group.is_flow {
            let comma = self.take_sign(',');
            group.has_last_comma = comma.is_some();
            entry.before_comma = comma.unwrap_or_default();
            entry.before_comma.pop();
        }
        match entry.value.block() {
            // The comment after a key goes with it, whatever its value becomes.
            Some(block) if !block.is_compact => {
                let code = entry.gap.split('#').next().unwrap_or_default().trim_end();
                entry.remark = entry.gap.split_off(code.len());
            }
            Some(_) => {}
            None if !group.is_flow
                || self.rest().trim_start_matches([' ', '\t']).starts_with('#') =>
            {
                entry.remark = self.take_to(self.line_end());
            }
            None => {}
        }
        Ok(())
    }
}

/// Splits what stands above an entry in a block. Its own comments are those that touch it, and are
/// not indented further, as those at the end of the entry before it are.
fn split_lead(blank: &str, column: usize) -> (String, String) {
    let blank = &blank[..blank.rfind(BREAKS).map_or(0, |it| it + 1)];
    let mut own = without_line_end(blank).len();
    while let Some(line_start) = blank[..own].rfind(BREAKS).map(|it| it + 1) {
        if blank[line_start..own].find('#').is_none_or(|indent| indent > column) {
            break;
        }
        own = without_line_end(&blank[..line_start]).len();
    }
    (blank[..own].to_owned(), blank[own..].to_owned())
}

fn without_line_end(text: &str) -> &str {
    text.strip_suffix("\r\n").or(text.strip_suffix(BREAKS)).unwrap_or(text)
}
