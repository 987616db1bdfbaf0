//! What the page needs to know of the file, whenever that changes.

use std::{collections::BTreeMap, ops::Range};

use demeanor::{Diagnostic, Place, tooling::Outline};
use demeanor_formats::{
    Format,
    tooling::{Draft, def_value},
};
use serde_json::{Value as Json, json};

use super::ChartFile;
use crate::problem::Problem;

impl ChartFile {
    pub fn describe(&self) -> Json {
        let (source, def) = (&self.loaded.source, self.loaded.chart.def());
        // The text that loaded last serves the forms, and the one on disk the text's pane.
        let text = self
            .text()
            .map(|it| it.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"));
        let (draft, offsets) =
            (self.draft(), page_offsets(&String::from_utf8_lossy(&self.loaded.bytes)));
        let (mut spans, mut paths) = (Vec::new(), BTreeMap::new());
        let mut note = |path: &[Json], place: Option<Place>, bytes: Range<usize>| {
            let [.., table, _] = path else { return };
            if ["states", "templates", "transitions"].iter().any(|it| table == it)
                && !Draft::has_names(&path[..path.len() - 2])
            {
                paths.insert(place, path.to_vec());
                let span = offsets
                    .get(bytes.start)
                    .zip(offsets.get(bytes.end))
                    .filter(|_| self.errors.is_empty());
                spans
                    .extend(span.map(|(from, to)| json!({ "path": path, "from": from, "to": to })));
            }
        };
        draft.iter().for_each(|draft| draft.for_each_entry(&mut note));

        let outline = Outline::of(&self.loaded.chart);
        let origin = |place: Option<Place>| json!({ "file": place.map_or(0, |it| it.file), "line": place.map(|it| it.line) });
        let states = outline.states.iter().enumerate().map(|(number, state)| {
            let transitions = state.def.transitions.iter().map(|it| {
                let path = it.start.place().and_then(|place| paths.get(&Some(place)));
                json!({ "path": path, "origin": origin(it.start.place()) })
            });
            json!({ "path": outline.path(number), "origin": origin(state.def.name.place()), "transitions": transitions.collect::<Vec<_>>() })
        });
        let positions = self.contents.positions();
        let problem = |it: &Diagnostic| Problem::of(it.clone(), &[]);
        let mut file = json!({
            "revision": self.revision,
            "name": self.opening.path.file_name().map(|it| it.to_string_lossy()),
            "text": text.as_deref().unwrap_or(source.text()),
            "canType": text.is_ok(),
            "canConvert": !matches!(Format::of(&self.opening.path), Ok(Format::Yaml | Format::Json)),
            "refusal": draft.as_ref().err().map(problem),
            "others": source.files()[1..].iter().map(|it| json!({ "name": it.name(), "text": it.text() })).collect::<Vec<_>>(),
            "layoutProblem": positions.as_ref().err().map(problem),
            "positions": positions.unwrap_or_default(),
            "canUndo": !self.undo.is_empty(),
            "canRedo": !self.redo.is_empty(),
        });
        // `json!` would copy these.
        file["own"] = draft.map_or_else(|_| def_value(def), Draft::value);
        file["whole"] = def_value(def);
        (file["states"], file["spans"]) = (states.collect(), spans.into());
        file
    }
}

/// For each byte of a text and for its end, its position in the page's text. That is in UTF-16, with
/// `\n` for each line end and no byte order mark.
fn page_offsets(text: &str) -> Vec<usize> {
    let (mut offsets, mut offset) = (Vec::with_capacity(text.len() + 1), 0);
    for (at, letter) in text.char_indices() {
        offsets.extend(std::iter::repeat_n(offset, letter.len_utf8()));
        let is_dropped = text[at..].starts_with("\r\n") || letter == '\u{feff}' && offset == 0;
        offset += if is_dropped { 0 } else { letter.len_utf16() };
    }
    offsets.push(offset);
    offsets
}
