//! `demeanor test`.

use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
};

use serde_json::{Value, json};

use crate::{REPOSITORY, demeanor, folder};

const DOOR: &str = "states:
  shut:
    transitions:
      - { on: push, to: open }
      - { on: kick, to: broken }
      - { on: knock, listen: true, do: echo }
  open: { transitions: [{ after: 1s, to: shut }] }
  broken:
";

#[test]
fn the_examples_and_the_scenarios_pass_their_scripts() {
    for (path, least) in [("charts", 10), ("crates/demeanor-cli/tests/cli/scenarios", 23)] {
        let report: Value =
            demeanor(Path::new(REPOSITORY), &["test", path, "--json"]).out.parse().unwrap();
        assert!(report["ok"] == true && report["passed"].as_u64() >= Some(least), "{report:#}");
    }
}

#[test]
fn coverage_adds_up_over_a_charts_scripts() {
    let folder = folder(&[
        ("door.yaml", DOOR),
        ("door.script", "send push\nwait 1s\nexpect shut"),
        ("other.json", "[]"),
    ]);
    let output = demeanor(folder.path(), &["test"]);
    let expected = "test door.script on door.yaml ... ok

door.yaml:5: never taken: from shut, on kick, to broken
door.yaml:6: never taken: from shut, on knock, listen, do echo
door.yaml:8: never entered: broken

ok: 1 passed, 0 failed; 1 state and 2 transitions not covered
";
    assert_eq!((output.status, output.out.as_str()), (0, expected));
    assert_eq!(demeanor(folder.path(), &["test", "--deny-uncovered"]).status, 1);

    fs::write(folder.path().join("door.rough.script"), "send knock\nreload door.yaml\nsend kick")
        .unwrap();
    for path in [".", "door.yaml"] {
        let output = demeanor(folder.path(), &["test", path, "--deny-uncovered"]);
        assert!(
            output.status == 0 && output.out.ends_with("2 passed, 0 failed; all is covered\n"),
            "{}",
            output.out
        );
    }
}

#[test]
fn a_failed_script_a_broken_chart_and_a_script_alone_each_fail() {
    let folder = folder(&[("broken.yaml", "stats:"), ("broken.script", ""), ("lone.script", "")]);
    fs::create_dir(folder.path().join("deep")).unwrap();
    fs::write(folder.path().join("deep/door.yaml"), DOOR).unwrap();
    fs::write(folder.path().join("deep/door.script"), "\nexpect open").unwrap();
    let output = demeanor(folder.path(), &["test", "--json"]);
    let report: Value = output.out.parse().unwrap();
    let place = |it: &Value| json!([it["problems"][0]["file"], it["problems"][0]["line"]]);
    let places: Value = report["tests"].as_array().unwrap().iter().map(place).collect();
    assert_eq!(places, json!([["broken.yaml", 1], ["deep/door.script", 2], ["lone.script", null]]));
    assert_eq!((output.status, &report["failed"]), (1, &json!(3)));
    assert_eq!(demeanor(folder.path(), &["test", "missing"]).status, 1);
}

#[test]
fn a_closed_pipe_hides_no_failure() {
    let folder = folder(&[
        ("door.yaml", DOOR),
        ("door.script", "send push\nexpect shut"),
        ("bad.yaml", "stats:"),
    ]);
    for arguments in
        [&["run", "door.yaml", "--script", "door.script"][..], &["check", "bad.yaml"], &["test"]]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_demeanor"));
        let status = command
            .current_dir(folder.path())
            .args(arguments)
            .stdout(writer)
            .stderr(Stdio::null())
            .status();
        assert_eq!(status.unwrap().code(), Some(1), "{arguments:?}");
    }
}

#[test]
fn a_newcomers_slips_are_named() {
    let stove = "params: { heat: 0 }\nstates: { on: { states: { boiling: { transitions: [{ after: 2s, to: off }] } } }, off: }";
    let fast = "extends: stove.yaml\nstates: { boiling: , on: { states: { boiling: { transitions: [{ after: 1s, to: off }] } } } }";
    let files = [
        ("stove.yaml", stove),
        ("fast.yaml", fast),
        ("stove.script", "expect heat > 1"),
        ("bad.yaml", "["),
    ];
    let folder = crate::folder(&files);
    let said = |arguments: &[&str]| {
        Some(crate::demeanor(folder.path(), arguments)).map(|it| it.out + &it.err).unwrap()
    };
    let findings = said(&["check", "fast.yaml"]);
    assert!(
        findings.contains("as part of fast.yaml") && findings.contains("the base's `on/boiling`"),
        "{findings}"
    );
    assert!(said(&["check", "fast.yaml", "--json"]).contains("as part of fast.yaml"));
    assert!(said(&["test", "stove.yaml"]).contains("write `expect-if heat"));
    assert!(said(&["test", "fast.yaml"]).contains("no script was found"));
    assert!(!said(&["test", "bad.yaml"]).contains("covered"));
}
