//! Files as people type them. Each stands for a kind that is easy to misread.

use std::{fs, path::PathBuf};

use serde_json::Value;

use crate::{Output, REPOSITORY, demeanor, folder};

fn input(name: &str) -> PathBuf {
    PathBuf::from(REPOSITORY).join("crates/demeanor-cli/tests/cli/inputs").join(name)
}

fn run(name: &str, script: &str, options: &[&str]) -> Output {
    let path = input(name);
    let arguments = [&["run", path.to_str().unwrap(), "--script", "-"], options].concat();
    demeanor(folder(&[("stdin", script)]).path(), &arguments)
}

fn findings(name: &str) -> Vec<Value> {
    let output = demeanor(&input(""), &["check", name, "--json"]);
    serde_json::from_str(&output.out).unwrap()
}

#[test]
fn each_gets_the_right_reading() {
    let timer = "wait 1.9s\nexpect idle\nwait 1.1s\nexpect rush";
    for (name, script) in [
        ("timer-capital.csv", timer),
        ("timer-bare.csv", timer),
        ("timer-wide-brackets.csv", timer),
        ("headings.csv", "send go\nexpect run\nsend stop\nexpect idle"),
        ("title-with-label.csv", "expect idle\nsend go\nexpect rush"),
        ("remark.csv", "expect idle"),
        ("guard-none.csv", "send hit\nexpect rush"),
        (
            "guard-book-bracket.csv",
            "set 距离 10\nsend hit\nexpect idle\nset 距离 9\nsend hit\nexpect rush",
        ),
        ("call-beside-action.csv", "send go\nexpect-if x == 5"),
        ("formula-empty.xlsx", "wait 3s\nexpect rush"),
        ("hidden-sheet.xlsx", "expect idle"),
        ("merge-to-bottom.xlsx", "send e\nexpect b"),
        ("editor-note-in-transition.scxml", "send push\nexpect open"),
        ("number-as-guard.scxml", "expect pass"),
        ("negative-power.scxml", "expect pass"),
        ("event-with-nbsp.yaml", "send hit\nexpect rush"),
        ("external.yaml", "send go\nexpect-if not in(think)"),
    ] {
        let output = run(name, script, &[]);
        assert_eq!(output.status, 0, "{name}: {}", output.err);
    }
    assert_eq!(
        run("declared-gbk.scxml", "send hit\nexpect 关闭", &["--encoding", "gbk"]).status,
        0
    );

    for (name, shown) in [("literal-percent.xlsx", " 80%"), ("unit-in-format.xlsx", " 2500ms")] {
        let out = folder(&[]);
        demeanor(out.path(), &["convert", input(name).to_str().unwrap(), "-o", "chart.yaml"]);
        assert!(fs::read_to_string(out.path().join("chart.yaml")).unwrap().contains(shown));
    }
}

#[test]
fn or_an_error_that_names_the_cause() {
    for (name, line, cause) in [
        ("matrix-enter-exit.csv", 1, "`enter` could be a key, or an event"),
        ("chances-as-events.csv", 2, "`0.7` is a number, and no event"),
        ("lookalike-row.csv", 2, "`idle.` looks like the `idle`"),
        ("misspelt-param.csv", 2, "did you mean `dist`?"),
        ("placeholder-duration.csv", 2, "column B: `TBD` is a placeholder"),
        ("thousands-point.csv", 2, "`1.500` could mark thousands"),
        ("formula-error.xlsx", 2, "column C: this cell holds the error #N/A"),
        ("formula-uncached.xlsx", 2, "open the workbook in a spreadsheet, and save it"),
        ("declared-gbk.scxml", 3, "--encoding GBK"),
        ("events-with-comma.yaml", 4, "with `,` in it"),
        ("events-with-wide-comma.yaml", 4, "with `，` in it"),
        ("wide-colon.yaml", 3, "`：`"),
        ("merge-key.yaml", 7, "`templates`"),
        ("cut-off.yaml", 1, "no states"),
    ] {
        let first = findings(name).remove(0);
        let words = format!("{} {}", first["message"], first["help"]);
        assert!(
            first["severity"] == "error" && first["line"] == line && words.contains(cause),
            "{name}: {first}"
        );
    }
}

#[test]
fn the_checker_finds_what_loads_and_is_wrong() {
    let codes = |name| {
        findings(name)
            .iter()
            .map(|it| format!("{} {}", it["line"], it["code"].as_str().unwrap()))
            .collect::<Vec<_>>()
    };
    assert_eq!(codes("misspelt-event.yaml"), ["4 likely-typo"]);
    assert!(codes("shadowed-any-state.yaml").contains(&"5 shadowed-transition".to_owned()));
    assert_eq!(codes("matrix-finding-row.csv"), [""; 0]);

    let matrix = folder(&[("m.csv", "state,a,b\nx,y,\ny,x [1 > 2],x")]);
    let found: Value = demeanor(matrix.path(), &["check", "m.csv", "--json"]).out.parse().unwrap();
    assert!(found[0]["message"].as_str().unwrap().starts_with("row 3, column B"), "{found}");
}

#[test]
fn a_readers_warnings_are_findings() {
    let folder = folder(&[("t.csv", "state,on,to,Owner\na,go,b,art\nb,back,a,")]);
    let found: Value = demeanor(folder.path(), &["check", "t.csv", "--json"]).out.parse().unwrap();
    assert_eq!(found[0]["code"], "reading");
    let output = demeanor(folder.path(), &["check", "t.csv", "--deny-warnings"]);
    assert_eq!(
        (output.status, output.out.as_str(), output.err.matches("Owner").count()),
        (1, "0 errors and 1 warning\n", 1)
    );
}

#[test]
fn the_root_can_allow_a_readers_warnings() {
    let folder =
        folder(&[("t.csv", "state,on,to,allow,Owner\n*,,,reading,\na,go,b,,art\nb,back,a,,")]);
    assert_eq!(demeanor(folder.path(), &["check", "t.csv", "--deny-warnings"]).status, 0);
}

#[test]
fn scxml_that_cannot_run_is_drawn_with_a_warning() {
    let chart = r#"<scxml><state id="a"><invoke/><onentry><script>go()</script></onentry>
        <transition cond="name == 'x'" target="b"><assign location="n" expr="[]"/></transition></state><state id="b"/></scxml>"#;
    let folder = folder(&[("c.scxml", chart)]);
    let output = demeanor(folder.path(), &["draw", "c.scxml", "-o", "c.dot"]);
    assert!(output.status == 0 && output.err.contains("warning: `<invoke>`"), "{}", output.err);
    assert!(fs::read_to_string(folder.path().join("c.dot")).unwrap().contains("name == 'x'"));
}
