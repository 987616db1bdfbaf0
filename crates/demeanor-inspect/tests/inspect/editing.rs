//! What an edit does to the file, and to the machine that runs it.

use std::fs;

use demeanor::Machine;
use demeanor_inspect::Inspector;
use serde_json::{Value, json};

use crate::page::{Editor, ask, ask_plainly, view};

const GUARD: &str = "\
# A guard.
params: { hp: 3 }
states:
  calm: # Nothing is up.
    initial: walk
    states:
      stand:
      walk:
        transitions:
          - { on: noise, to: search }
  search:
    transitions:
      - { if: 'hp < 2 or not in(search)', to: calm/walk }
      - { on: done.state.calm, if: not in(walk), do: hp = hp - 1 }
";

fn follow(editor: &Editor, machine: &mut Machine) {
    while let Some(chart) = editor.inspector.next_chart() {
        machine.reload(chart, &mut ()).unwrap();
    }
}

#[test]
fn a_rename_mends_each_reference_and_keeps_the_machine_and_its_saves() {
    let editor = Editor::of(GUARD);
    let mut machine = Machine::new(editor.first_chart.clone());
    machine.set("hp", 7).unwrap();
    machine.send("noise", &mut ()).unwrap();
    let save = machine.save();

    editor.edit(json!({ "edit": "move-state", "state": "calm/walk", "to": "calm/patrol" }));
    editor.edit(json!({ "edit": "move-state", "state": "search", "to": "hunt" }));
    let text = editor.edit(json!({ "edit": "rename", "path": ["params", "hp"], "to": "life" }));
    let expected =
        (GUARD.replace("walk", "patrol").replace("search", "hunt").replace("hp", "life"))
            .replace("patrol:\n", "patrol:\n        formerly: walk\n")
            .replace("hunt:\n", "hunt:\n    formerly: search\n")
            .replace("life: 3", "life: { default: 3, formerly: hp }");
    assert_eq!(text, expected);

    follow(&editor, &mut machine);
    assert!(machine.is_in("hunt") && machine.get("life").unwrap() == 7.into());
    let mut loaded = Machine::new(machine.chart().clone());
    loaded.load(&save, &mut ()).unwrap();
    assert!(loaded.is_in("hunt") && loaded.get("life").unwrap() == 7.into());

    assert_eq!([editor.undo(), editor.undo(), editor.undo()][2], GUARD);
    follow(&editor, &mut machine);
    assert!(machine.is_in("search") && machine.get("hp").unwrap() == 7.into());
}

#[test]
fn an_event_stays_declared_when_its_last_transition_goes() {
    let editor = Editor::of(GUARD);
    let path = json!(["states", "calm", "states", "walk", "transitions", 0]);
    let expected = GUARD
        .replace("        transitions:\n          - { on: noise, to: search }\n", "")
        .replace("3 }\n", "3 }\nevents:\n  noise:\n");
    assert_eq!(editor.edit(json!({ "edit": "remove", "path": path })), expected);
}

#[test]
fn copies_lead_to_each_other_and_keep_their_comments() {
    let text = "states:\n  a: # first\n    transitions: [{ on: go, to: b }, { on: end, to: c }]\n  b:\n  c:\n";
    let piece = "a: # first\n  transitions: [{ on: go, to: b }, { on: end, to: c }]\nb:\n";
    let copies =
        "  a-2: # first\n    transitions: [{ on: go, to: b-2 }, { on: end, to: c }]\n  b-2:\n";
    let pasted = Editor::of(text).edit(json!({ "edit": "paste", "into": "", "text": piece }));
    assert_eq!(pasted, format!("{text}{copies}"));
}

#[test]
fn a_variant_overrides_and_removes_and_its_base_stays_as_it_is() {
    let base = "states:\n  a: { lock: 1s, clip: A }\n  b:\n";
    let editor = Editor::of_files(&[("v.yaml", "extends: base.yaml\n"), ("base.yaml", base)]);
    editor.edit(json!({ "edit": "set", "path": ["states", "a", "lock"], "value": "2s" }));
    editor.edit(json!({ "edit": "take-away", "path": ["states", "a", "clip"] }));
    let text = editor.edit(json!({ "edit": "remove-state", "state": "b" }));
    let lines: Vec<_> = text.lines().collect();
    assert!(
        ["remove: [b]", "    clip: null", "    lock: 2s"].iter().all(|it| lines.contains(it)),
        "{text}"
    );

    let rename = json!({ "edit": "move-state", "state": "a", "to": "z" });
    let refusal = editor.refusal(json!({ "do": "edit", "edits": [rename] })).unwrap();
    assert!(refusal.contains("comes from a base chart"));
    assert_eq!(fs::read_to_string(editor.folder.path().join("base.yaml")).unwrap(), base);
}

#[test]
fn what_would_not_load_is_not_written() {
    let editor = Editor::of(GUARD);
    let lock = json!({ "edit": "set", "path": ["states", "search", "lock"], "value": "hpp > 1" });
    let refusal = editor.refusal(json!({ "do": "edit", "edits": [lock] }));
    assert!(refusal.unwrap().contains("`hpp`"));
    assert!(editor.refusal(json!({ "do": "type", "text": "states: [" })).is_some());
    assert_eq!(
        editor.obey(json!({ "do": "type", "text": "states: { a: }", "isTrial": true })),
        GUARD
    );
}

#[test]
fn typing_keeps_the_line_ends_and_the_byte_order_mark() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let (editor, typed) =
        (Editor::of(&saved(GUARD)), GUARD.replace("stand:", "stand:\n      sit:"));
    assert_eq!(editor.obey(json!({ "do": "type", "text": typed })), saved(&typed));
}

#[test]
fn a_change_from_elsewhere_is_taken_up_and_never_overwritten() {
    let editor = Editor::of(GUARD);
    let add = json!({ "edit": "add-state", "state": "flee" });
    let theirs = editor.edit(add.clone()) + "  theirs:\n";
    let revision = view(&editor.inspector)["file"]["revision"].take();
    fs::write(&editor.path, &theirs).unwrap();
    for mut request in [json!({ "do": "undo" }), json!({ "do": "type", "text": GUARD })] {
        request["revision"] = revision.clone();
        assert!(editor.refusal(request).unwrap().contains("changed elsewhere"));
    }
    assert_eq!(editor.undo(), theirs);
    let latest = std::iter::from_fn(|| editor.inspector.next_chart()).last().unwrap();
    assert!(latest.state("theirs").is_ok());
}

#[test]
fn positions_lie_beside_the_chart_and_go_with_an_undo() {
    let editor = Editor::of(GUARD);
    assert_eq!(
        editor.obey(json!({ "do": "edit", "edits": [], "positions": { "calm": [1, 2] } })),
        GUARD
    );
    assert_eq!(editor.files(), ["chart.yaml", "chart.yaml.layout"]);
    editor.undo();
    assert_eq!(editor.files(), ["chart.yaml"]);
}

#[test]
fn a_stored_layout_opens_and_is_written_alike() {
    let stored = include_str!("version-1/chart.yaml.layout");
    let editor = Editor::of_files(&[("chart.yaml", GUARD), ("chart.yaml.layout", stored)]);
    let file: Value = ask(&editor.inspector, "GET /api/file", "").parse().unwrap();
    let positions = file["positions"].clone();
    assert_eq!(positions, json!({ "calm": [-40, 20], "calm/walk": [16, 48], "search": [300, 20] }));
    editor.obey(json!({ "do": "edit", "edits": [], "positions": {} }));
    editor.obey(json!({ "do": "edit", "edits": [], "positions": positions }));
    assert_eq!(fs::read_to_string(editor.path.with_added_extension("layout")).unwrap(), stored);
}

#[test]
fn a_table_is_only_looked_at_until_it_is_saved_as_yaml() {
    let table = "from,on,to\nshut,push,open\n";
    let editor = Editor::of_files(&[("door.csv", table)]);
    let add = json!({ "do": "edit", "edits": [{ "edit": "add-state", "state": "ajar" }] });
    assert!(editor.refusal(add.clone()).unwrap().contains("only YAML and JSON"));
    editor.obey(json!({ "do": "save-as-yaml" }));
    assert_eq!(editor.obey(add), table);
    assert!(fs::read_to_string(editor.path.with_extension("yaml")).unwrap().contains("ajar"));
}

#[test]
fn a_game_that_has_not_opted_in_writes_nothing() {
    let inspector = Inspector::on_port(0).unwrap();
    let request = format!("POST /{}/api/file", inspector.url().split('/').nth(3).unwrap());
    for deed in ["undo", "save-test", "save-as-yaml"] {
        let body = json!({ "revision": 0, "do": deed, "frame": 0 }).to_string();
        assert!(ask_plainly(&inspector, &request, &body).contains(" 403 "));
    }
}

#[test]
fn a_constant_that_overrides_another_keeps_its_name() {
    let base = "consts: { reach: 2 }\nstates: { a: { lock: reach > 1 } }";
    let editor = Editor::of_files(&[
        ("v.yaml", "extends: base.yaml\nconsts: { reach: 15 }\n"),
        ("base.yaml", base),
    ]);
    let rename = json!({ "edit": "rename", "path": ["consts", "reach"], "to": "range" });
    assert!(
        editor
            .refusal(json!({ "do": "edit", "edits": [rename] }))
            .unwrap()
            .contains("another file")
    );
}

#[test]
fn what_is_pasted_follows_the_files_line_ends_and_style() {
    let editor = Editor::of("states:\r\n  a:\r\n");
    editor.edit(json!({ "edit": "paste", "into": "", "text": "b:\n  lock: 1\n" }));
    let text = editor.edit(json!({ "edit": "paste", "into": "", "text": r#"{"c":{"transitions":[{"on":"x","to":"a"}]}}"# }));
    let expected =
        "states:\n  a:\n  b:\n    lock: 1\n  c:\n    transitions:\n      - { on: x, to: a }\n";
    assert_eq!(text, expected.replace('\n', "\r\n"));
}
