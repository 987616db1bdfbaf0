//! Joins a draft's parts. Blocks are indented here, so an entry can move to any depth as it is.

use super::{
    Draft,
    tree::{BREAKS, Body, Entry, Group, Item},
};

pub(super) fn write(draft: &Draft) -> String {
    let mut writer =
        Writer { out: draft.head.clone(), line_end: draft.style.line_end, is_in_comment: false };
    match draft.root.block() {
        Some(group) => writer.block(group, writer.column(), true),
        None => writer.inline(&draft.root, 0),
    }
    writer.out + &draft.tail
}

struct Writer {
    out: String,
    line_end: &'static str,
    /// Whether the line has to end before anything else can follow in a flow.
    is_in_comment: bool,
}

impl Writer {
    fn column(&self) -> usize {
        self.out.chars().rev().take_while(|it| !BREAKS.contains(it) && *it != '\u{feff}').count()
    }

    /// Adds text that was read in a block at the column `from`, and now stands in one at `to`.
    fn shifted(&mut self, text: &str, from: usize, to: usize) {
        for (number, line) in text.split_inclusive(BREAKS).enumerate() {
            let indent = line.len() - line.trim_start_matches(' ').len();
            if number > 0 && !line[indent..].starts_with(BREAKS) {
                self.out.extend(std::iter::repeat_n(' ', (indent + to).saturating_sub(from)));
                self.out += &line[indent..];
            } else {
                self.out += line;
            }
        }
    }

    fn block(&mut self, group: &Group, column: usize, is_compact: bool) {
        for (position, entry) in group.entries.iter().enumerate() {
            let above = format!("{}{}", entry.loose, entry.lead);
            if position > 0 || !is_compact || above.contains('#') {
                self.out.truncate(if position == 0 && is_compact {
                    self.out.trim_end_matches(' ').len()
                } else {
                    self.out.len()
                });
                let above = if self.column() == 0 { above.trim_start() } else { &above };
                self.shifted(above, entry.column, column);
                self.out += if entry.lead.ends_with(BREAKS) { "" } else { self.line_end };
                self.out.extend(std::iter::repeat_n(' ', column));
            }
            self.out += entry.key.as_ref().map_or("-", |(raw, _)| raw);
            match entry.value.block() {
                Some(inner)
                    if inner.is_compact && entry.key.is_none() && !inner.entries.is_empty() =>
                {
                    self.out += if entry.gap.is_empty() { " " } else { &entry.gap };
                    self.block(inner, self.column(), true);
                    self.out += &entry.remark;
                }
                Some(inner) => {
                    self.gap(entry, column, false, true);
                    self.out += &entry.remark;
                    let least = usize::from(inner.is_map || entry.key.is_none());
                    self.block(inner, column + inner.step.max(least), false);
                }
                None => {
                    self.gap(entry, column, entry.value.raw() != Some(""), true);
                    self.inline(&entry.value, column);
                    self.out += &entry.remark;
                }
            }
        }
        self.shifted(&group.close, group.entries.first().map_or(column, |it| it.column), column);
    }

    /// What stands between a key or a dash and its value.
    fn gap(&mut self, entry: &Entry, column: usize, has_value: bool, is_in_block: bool) {
        if entry.key.is_some() && entry.gap.is_empty() && (has_value || is_in_block) {
            self.out.push(':');
        }
        self.shifted(
            if has_value { &entry.gap } else { entry.gap.trim_end() },
            entry.column,
            column,
        );
        // JSON needs no space after a key in quotes.
        let may_touch = !is_in_block
            && (entry.key.is_none()
                || self.out.ends_with("\":")
                || !entry.gap.is_empty() && entry.value.group().is_some());
        if has_value && !may_touch && !self.out.ends_with(char::is_whitespace) {
            self.out.push(' ');
        }
    }

    fn inline(&mut self, item: &Item, column: usize) {
        let group = match &item.body {
            Body::Word { raw, .. } => return self.shifted(raw, item.column, column),
            Body::Group(group) => group,
        };
        self.out.push(if group.is_map { '{' } else { '[' });
        for (position, entry) in group.entries.iter().enumerate() {
            self.space(&entry.lead, entry.column, column);
            self.out += entry.key.as_ref().map_or("", |(raw, _)| raw);
            self.gap(entry, column, entry.value.raw() != Some(""), false);
            self.inline(&entry.value, column);
            if position + 1 < group.entries.len() || group.has_last_comma {
                self.shifted(&entry.before_comma, entry.column, column);
                self.out.push(',');
            }
            self.out += &entry.remark;
            self.is_in_comment = entry.remark.contains('#');
        }
        self.space(&group.close, item.column, column);
        self.out.push(if group.is_map { '}' } else { ']' });
    }

    /// The spaces and comments before an entry of a flow, or before its closing bracket.
    fn space(&mut self, text: &str, from: usize, column: usize) {
        if std::mem::take(&mut self.is_in_comment) && !text.starts_with(BREAKS) {
            self.out += self.line_end;
            self.out.extend(std::iter::repeat_n(' ', column + 1));
        }
        self.shifted(text, from, column);
    }
}
