//! A draft changes the least text that it can.

use demeanor_formats::tooling::Draft;
use serde_json::{Value as Json, json};

fn changed(text: &str, change: impl FnOnce(&mut Draft)) -> String {
    let mut draft = Draft::read(text).unwrap();
    change(&mut draft);
    draft.write().unwrap().0
}

fn path(steps: &str) -> Vec<Json> {
    steps.split('/').map(|step| step.parse().unwrap_or_else(|_| step.into())).collect()
}

fn set(text: &str, steps: &str, value: Json) -> String {
    changed(text, |draft| draft.set(&path(steps), &value))
}

fn moved(text: &str, from: &str, to: &str, position: usize) -> String {
    changed(text, |draft| {
        let entry = draft.remove(&path(from)).unwrap();
        draft.insert(&path(to), position, entry);
    })
}

#[test]
fn a_value_keeps_its_quotes_and_its_comment() {
    let text = "a: 'x' # one\nb: \"y\"\nc: min(a, b)\nd: |\n  long\n  text\ne: 30.0\n";
    assert_eq!(set(text, "a", json!("it's")), text.replace("'x'", "'it''s'"));
    assert_eq!(set(text, "b", json!("5")), text.replace('y', "5"));
    assert_eq!(set(text, "c", json!("min(a, 2)")), text.replace("b)", "2)"));
    assert_eq!(set(text, "d", json!("short")), text.replace("|\n  long\n  text", "short"));
    assert_eq!(set(text, "e", json!("8.0")), text.replace("30.0", "8.0"));
    assert_eq!(set(text, "e", json!("a: b # c")), text.replace("30.0", "\"a: b # c\""));
}

#[test]
fn what_is_new_follows_the_files_habits() {
    let text = "states:\r\n    待机:  # 休息\r\n    跑:\r\n        transitions:\r\n        - { to: 待机 }\r\n";
    let new = set(text, "states/待机/transitions/0", json!({ "on": "走", "to": "跑" }));
    assert_eq!(
        new,
        text.replace("休息", "休息\r\n        transitions:\r\n        - { on: 走, to: 跑 }")
    );
    assert_eq!(
        set(text, "states/跑/transitions/0/on", json!("停")),
        text.replace("{ to", "{ on: 停, to")
    );
    assert_eq!(set(text, "params/hp", json!("3")), format!("params:\r\n    hp: 3\r\n{text}"));

    let text = "{\n  \"states\": {\n    \"a\": {}\n  }\n}\n";
    assert_eq!(
        set(text, "states/b/lock", json!("1")),
        text.replace("{}", "{},\n    \"b\": { \"lock\": 1 }")
    );
}

#[test]
fn a_comment_goes_with_its_entry_and_a_heading_stays() {
    let text =
        "states:\n  # Calm\n\n  # Waits.\n  a: # short\n    lock: 1\n  b:\n    states:\n      c:\n";
    let expected = "states:\n  # Calm\n\n  b:\n    states:\n      c:\n      # Waits.\n      a: # short\n        lock: 1\n";
    assert_eq!(moved(text, "states/a", "states/b/states", 9), expected);
}

#[test]
fn a_flow_opens_only_for_what_cannot_stand_in_one() {
    let text = "a: { x: [1] }\nb:\n  - 2\n  - 3 # three\n";
    assert_eq!(moved(text, "b/0", "a/x", 0), "a: { x: [2, 1] }\nb:\n  - 3 # three\n");
    assert_eq!(moved(text, "b/1", "a/x", 1), "a:\n  x:\n    - 1\n    - 3 # three\nb:\n  - 2\n");
}

#[test]
fn an_alias_is_spelt_out_when_it_is_changed_and_an_anchor_is_not_lost() {
    let text = "a: &same { x: 1 }\nb: *same\n";
    assert_eq!(set(text, "b/y", json!("2")), "a: &same { x: 1 }\nb: { x: 1, y: 2 }\n");
    assert_eq!(set(text, "a/x", json!("2")), "a: &same { x: 2 }\nb: *same\n");
    let mut draft = Draft::read(text).unwrap();
    draft.remove(&path("a"));
    assert!(draft.write().is_err());
}

#[test]
fn every_chart_in_the_repository_comes_out_as_it_went_in() {
    for file in std::fs::read_dir("../../charts").unwrap().map(|it| it.unwrap().path()) {
        if file.extension().is_some_and(|it| it == "yaml") {
            let text = std::fs::read_to_string(file).unwrap();
            for text in [text.replace('\n', "\r\n"), format!("\u{feff}---\n{text}...\n"), text] {
                assert_eq!(changed(&text, |_| {}), text);
            }
        }
    }
}
