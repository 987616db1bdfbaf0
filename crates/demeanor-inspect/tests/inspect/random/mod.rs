//! A random edit of a random file gives the intended chart, and leaves all else alone.

mod file;
mod model;

use demeanor::{Chart, tooling::Outline};
use demeanor_formats::{Format, Source};
use fastrand::Rng;
use file::Line;
use model::Model;
use serde_json::json;

use crate::page::Editor;

/// Each state with its lock, and each transition with its target and the state in its guard.
fn meaning(chart: &Chart) -> Vec<String> {
    let outline = Outline::of(chart);
    let mut lines = Vec::new();
    for (number, state) in outline.states.iter().enumerate() {
        let path = outline.path(number);
        lines.push(format!("{path} {:?}", state.def.lock.as_deref()));
        for link in &outline.links[state.links.clone()] {
            let target = outline.path(link.ways[0].targets[0]);
            let guard = link.def.guard.as_deref();
            lines.push(format!("- {} {guard:?} {target}", link.def.on[0].as_str()));
        }
    }
    lines
}

/// An entry of JSON gets a comma when another comes after it, and a last line gets an end.
fn without_end(line: &str) -> &str {
    line.trim_end_matches([',', '\r', '\n'])
}

fn check(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let mut model = Model::random(rng);
    let file::File { name, text, mut lines, line_end } = file::write(&model, rng);
    let editor = Editor::of_files(&[(name, &text)]);
    assert_eq!(meaning(&editor.first_chart), model.meaning(), "seed {seed}:\n{text}");

    let mut texts = vec![text];
    let mut comments: Vec<Line> = lines.iter().filter(|it| it.comment.is_some()).cloned().collect();
    for _ in 0..6 {
        let unchanged = model.clone();
        let (edit, touched) = model.change(rng);
        let before = texts.last().unwrap();
        let refusal = editor.refusal(json!({ "do": "edit", "edits": [edit] }));
        let after = editor.text();
        let case = format!("seed {seed}: {edit} makes of\n{before}\nthis:\n{after}");
        if let Some(refusal) = refusal {
            // Old saves still know another state by that name.
            assert!(
                refusal.starts_with("a save could not tell") && after == *before,
                "{refusal}, {case}"
            );
            model = unchanged;
            continue;
        }

        let chart = Source::new(name, &after).chart(Format::of(&editor.path).unwrap()).unwrap();
        assert_eq!(meaning(&chart), model.meaning(), "{case}");
        assert!(editor.first_chart.events().all(|it| chart.event(it.name()).is_ok()), "{case}");
        assert_eq!(after.matches('\n').count(), after.matches(line_end).count(), "{case}");

        lines.retain(|line| !line.owners.iter().any(|it| touched.contains(it)));
        let mut rest = after.split_inclusive('\n').map(without_end);
        for line in &lines {
            assert!(
                rest.any(|it| it == without_end(&line.text)),
                "{:?} is lost, {case}",
                line.text
            );
        }
        comments.retain(|line| line.owners.iter().all(|&it| model.has(it)));
        for comment in comments.iter().flat_map(|it| &it.comment) {
            assert_eq!(after.matches(comment).count(), 1, "{comment:?} is lost, {case}");
        }
        texts.extend((after != *before).then_some(after));
    }
    for text in texts.iter().rev().skip(1) {
        assert_eq!(&editor.undo(), text, "seed {seed}");
    }
    assert_eq!(editor.obey(json!({ "do": "redo" })), texts[1], "seed {seed}");
}

#[test]
fn an_edit_changes_what_it_should_and_no_more() {
    let count = std::env::var("DEMEANOR_SEEDS").map_or(100, |it| it.parse().unwrap());
    (0..count).for_each(check);
}
