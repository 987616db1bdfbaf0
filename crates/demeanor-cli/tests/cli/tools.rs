//! `check`, `convert` and `draw`.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::{REPOSITORY, demeanor, folder};

const WARNS: &str = "params: { spare: 1 }\nstates: { a: }";
const LOOPS: &str = "state,if,to\na,x < 10,b\nb,x > 8,a";

fn examples() -> Vec<String> {
    let files = fs::read_dir(Path::new(REPOSITORY).join("charts"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let charts = files.filter(|path| path.extension().unwrap() == "yaml");
    charts.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned()).collect()
}

#[test]
fn the_examples_are_clean_and_their_pictures_in_the_manual_are_current() {
    let out = folder(&[]);
    for name in examples() {
        let (chart, picture) = (
            format!("{REPOSITORY}/charts/{name}.yaml"),
            format!("{REPOSITORY}/docs/images/{name}.svg"),
        );
        let checked = demeanor(out.path(), &["check", "--deny-warnings", &chart]);
        assert_eq!((checked.status, checked.out + &checked.err), (0, String::new()));
        demeanor(out.path(), &["draw", &chart, "-o", "new.svg"]);
        let is_current =
            fs::read(out.path().join("new.svg")).unwrap() == fs::read(picture).unwrap();
        assert!(is_current, "run `cargo run -- draw charts/{name}.yaml -o docs/images/{name}.svg`");
    }
}

#[test]
fn each_example_passes_its_script_in_every_format() {
    let out = folder(&[]);
    fs::copy(format!("{REPOSITORY}/charts/duelist.onnx"), out.path().join("duelist.onnx")).unwrap();
    for (name, format) in
        examples().iter().flat_map(|name| ["yaml", "json", "csv", "xlsx"].map(|it| (name, it)))
    {
        let (stem, copy) = (format!("{REPOSITORY}/charts/{name}"), format!("copy.{format}"));
        assert_eq!(
            demeanor(out.path(), &["convert", &format!("{stem}.yaml"), "-o", &copy]).status,
            0
        );
        let run = demeanor(out.path(), &["run", &copy, "--script", &format!("{stem}.script")]);
        assert_eq!((run.status, run.err.as_str()), (0, ""), "{name}.{format}");
    }
}

#[test]
fn check_fails_on_errors_and_on_warnings_only_if_asked() {
    let files =
        folder(&[("warns.yaml", WARNS), ("loops.csv", LOOPS), ("broken.yaml", "stats: {}")]);
    let status = |arguments: &[&str]| demeanor(files.path(), arguments).status;
    assert_eq!(
        [
            status(&["check", "warns.yaml"]),
            status(&["check", "warns.yaml", "--deny-warnings"]),
            status(&["check"])
        ],
        [0, 1, 2]
    );

    let output = demeanor(
        files.path(),
        &["check", "--json", "broken.yaml", "missing.yaml", "loops.csv", "warns.yaml"],
    );
    let findings: Vec<Value> = serde_json::from_str(&output.out).unwrap();
    let codes: Vec<_> = findings.iter().map(|it| it["code"].as_str().unwrap()).collect();
    assert_eq!(
        (output.status, &codes[..]),
        (1, &["invalid-chart", "invalid-chart", "endless-loop", "unused-param"][..])
    );
    let expected = json!({
        "severity": "error", "code": "endless-loop", "state": "a", "file": "loops.csv", "line": 2, "column": 2,
        "message": "row 2, column B: endless loop through `a` and `b` with x = 9", "help": findings[2]["help"],
    });
    assert_eq!(findings[2], expected);
    assert!(demeanor(files.path(), &["check", "warns.yaml"]).err.contains("warns.yaml:1:11"));
}

#[test]
fn nothing_is_written_from_a_bad_chart_over_the_input_or_in_an_unknown_format() {
    let files = folder(&[
        ("good.yaml", WARNS),
        ("bad.yaml", "initial: x"),
        ("old.svg", "old"),
        ("old.json", "old"),
    ]);
    let status = |arguments: [&str; 3]| {
        demeanor(files.path(), &[arguments[0], arguments[1], "-o", arguments[2]]).status
    };
    assert_eq!(
        [status(["draw", "bad.yaml", "old.svg"]), status(["convert", "bad.yaml", "old.json"])],
        [1, 1]
    );
    assert_eq!(
        [
            status(["convert", "good.yaml", "./good.yaml"]),
            status(["draw", "good.yaml", "no/where.svg"])
        ],
        [1, 1]
    );
    assert_eq!(
        [status(["convert", "good.yaml", "new.svg"]), status(["draw", "good.yaml", "new.png"])],
        [2, 2]
    );
    let contents = ["old.svg", "old.json", "good.yaml"]
        .map(|name| fs::read_to_string(files.path().join(name)).unwrap());
    assert_eq!(contents, ["old", "old", WARNS]);
}

#[test]
fn completions_know_the_commands_and_the_chart_in_the_help_runs() {
    let empty = folder(&[]);
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(demeanor(empty.path(), &["completions", shell]).out.contains("deny-warnings"));
    }
    let help = demeanor(empty.path(), &["--help"]).out;
    let chart = help.lines().find(|line| line.contains("states:")).unwrap();
    let folder = folder(&[("chart.yaml", chart), ("stdin", "tick 1s\nexpect rush")]);
    assert_eq!(demeanor(folder.path(), &["run", "chart.yaml", "--script", "-"]).status, 0);
}
