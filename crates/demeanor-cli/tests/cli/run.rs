use std::{fs, path::Path};

use serde_json::json;

use crate::{Output, REPOSITORY, demeanor, folder};

const CHART: &str = "
params: { dist: 0.1, hp: 100 }
events: { hit: { data: { damage: 0 } } }
transitions: [{ on: hit, do: hp -= event.damage }]
states:
  idle:
    transitions: [{ if: sees(), to: 'on guard, #1' }, { if: dist > 5, to: dizzy }]
  'on guard, #1':
    transitions: [{ after: 0.5s, do: strike }]
  dizzy:
    transitions: [{ to: idle }]";

fn run(script: &str, options: &[&str]) -> Output {
    let folder = folder(&[("chart.yaml", CHART), ("stdin", script)]);
    demeanor(folder.path(), &[&["run", "chart.yaml"], options].concat())
}

fn run_json(script: &str) -> Output {
    run(script, &["--script", "-", "--json"])
}

/// Random charts with recorded calls and hooks. What they give was taken from another executor.
#[test]
fn each_stored_trace_gives_the_same_output_and_save() {
    let stored = Path::new(REPOSITORY).join("crates/demeanor-cli/tests/cli/traces");
    let paths = fs::read_dir(stored).unwrap().map(|entry| entry.unwrap().path());
    let charts: Vec<_> = paths.filter(|path| path.extension().unwrap() == "yaml").collect();
    assert_eq!(charts.len(), 15);
    for chart in charts {
        let read = |extension| fs::read_to_string(chart.with_extension(extension)).unwrap();
        let files = folder(&[("stdin", &(read("script") + "save end.json"))]);
        let output =
            demeanor(files.path(), &["run", chart.to_str().unwrap(), "--script", "-", "--json"]);
        let expected: Vec<serde_json::Value> =
            read("jsonl").lines().map(|it| it.parse().unwrap()).collect();
        let mut objects = output.objects();
        objects.iter_mut().for_each(|it| {
            assert_eq!(it.as_object_mut().unwrap().remove("suspended"), Some(json!([])))
        });
        assert_eq!((output.status, &objects[..expected.len()]), (0, &expected[..]), "{chart:?}");
        let save = fs::read_to_string(files.path().join("end.json")).unwrap();
        assert!(save.lines().eq(read("save.json").lines()), "{chart:?}");
    }
}

#[test]
fn a_script_pushes_pops_and_uses_names_and_calls() {
    let chart = "
        params: { weapon: { one-of: [sword, bow] } }
        states:
          a: { transitions: [{ if: \"has('red key', 2)\", do: \"say('a, #b', weapon)\", push: b }] }
          b: { states: { deep: } }
          c:";
    let script = "set weapon bow\nset has('red key', 2) true # fine\nsettle\npush c\nduring resume b set weapon sword\npop\n\
        expect-log enter a, suspend a, do say('a, #b',bow), enter b, enter b/deep, suspend b/deep, suspend b, \
        enter c, exit c, resume b, resume b/deep";
    let files = folder(&[("chart.yaml", chart), ("stdin", script)]);
    let output = demeanor(files.path(), &["run", "chart.yaml", "--script", "-", "--json"]);
    assert_eq!((output.status, output.err.as_str()), (0, ""));
    let shown = |at: usize| {
        json!([output.objects()[at]["suspended"], output.objects()[at]["params"]["weapon"]])
    };
    assert_eq!([shown(4), shown(6)], [json!([["a", "b/deep"], "bow"]), json!([["a"], "sword"])]);
}

#[test]
fn check_names_the_file_of_a_finding_and_passes_over_a_file_that_is_only_included() {
    let files = folder(&[
        ("own.yaml", "{ extends: base.yaml, include: moves.yaml }"),
        (
            "base.yaml",
            "states:\n  a: { transitions: [{ if: 1 > reach, to: b }] }\n  b: { type: final }",
        ),
        ("moves.yaml", "consts: { reach: 2 }"),
    ]);
    let output = demeanor(files.path(), &["check", "own.yaml", "moves.yaml", "--json"]);
    let findings: serde_json::Value = output.out.parse().unwrap();
    assert_eq!(
        (output.status, &findings[0]["file"], &findings[0]["line"]),
        (0, &json!("base.yaml"), &json!(2))
    );
}

#[test]
fn json_has_an_object_for_the_start_and_for_each_command() {
    let output = run_json(
        "\u{feff}# a comment\r\n\r\nset sees true\r\nsend hit damage=7 # ouch\r\nwait 0.5s\r\n\
         expect \"on guard, #1\"\r\nexpect-if hp == 93 and in('on guard, #1') # fine\r\n\
         expect-log enter idle, exit idle, enter \"on guard, #1\", do strike",
    );
    assert_eq!((output.status, output.err.as_str(), output.objects().len()), (0, "", 7));
    let expected = json!({
        "time": 0.5, "active": ["on guard, #1"], "suspended": [], "log": ["do strike"],
        "params": { "dist": 0.1, "hp": 93 }, "finished": false, "clips": [],
    });
    assert_eq!(output.objects()[3], expected);
}

#[test]
fn the_timeline_shows_commands_changes_actions_and_values() {
    let expected = "   0.000s    → idle

# Spotted.
   0.000s  > set sees true
   0.000s  > tick 2s
   0.000s    idle → on guard, #1
   0.500s    do strike
   2.000s  > send hit damage=5
   2.000s    hp: 100 → 95
";
    assert_eq!(
        run(
            "# Spotted.\nset sees true\ntick 2s\nsend hit damage=5\nexpect-if hp == 95",
            &["--script", "-"]
        )
        .out,
        expected
    );
}

#[test]
fn wait_adds_up_exactly_at_any_frame_rate() {
    for fps in ["7", "60", "144"] {
        let output = run("wait 1.001s\nwait 0", &["--script", "-", "--json", "--fps", fps]);
        assert_eq!(output.objects()[2]["time"], 1.001);
    }
}

#[test]
fn a_failed_line_says_what_was_found_and_the_script_goes_on() {
    let cases = [
        ("expect dizzy", "the machine is in `idle`"),
        ("expect-if hp < 5", "`hp` is 100"),
        ("expect-log", "found `enter idle`"),
        ("reload missing.yaml", "cannot read"),
        ("set dist 9\ntick 1s\nset dist 0", "endless loop in `idle`, `dizzy`"),
    ];
    for (script, complaint) in cases {
        let output = run_json(&format!("{script}\nsend hit damage=1"));
        assert!(output.status == 1 && output.err.contains(complaint), "{}", output.err);
        assert_eq!(output.objects().pop().unwrap()["params"]["hp"], 99);
    }
}

#[test]
fn a_line_that_makes_no_sense_stops_the_script_at_its_column() {
    let cases = [
        ("tcik 1s", "2:1", "did you mean `tick`?"),
        ("tick -1s", "2:6", "negative"),
        ("set dsit 1", "2:5", "did you mean `dist`?"),
        ("set hp 0.5", "2:5", "cannot take a float"),
        ("set hp", "2:1", "set NAME VALUE"),
        ("set sees 1", "2:5", "is a bool"),
        ("goto idel", "2:6", "did you mean `idle`?"),
        ("goto idle now", "2:11", "unexpected `now`"),
        ("goto \"idle", "2:6", "not closed"),
        ("send hit damge=1", "2:6", "did you mean `damage`?"),
        ("expect-if hp", "2:11", "expected a bool"),
    ];
    for (line, place, complaint) in cases {
        let output = run_json(&format!("\n{line}\ntick 1s"));
        assert_eq!((output.status, output.objects().len()), (1, 1), "{line}");
        assert!(
            output.err.contains(&format!("<stdin>:{place}")) && output.err.contains(complaint),
            "{}",
            output.err
        );
    }
}

#[test]
fn sending_an_unknown_event_is_an_error_and_offering_it_is_not() {
    let output = run_json("offer hti\nsend hit.fire\nsend hti");
    assert_eq!((output.status, output.objects().len()), (1, 3));
    assert!(output.err.contains("did you mean `hit`?"), "{}", output.err);
}

#[test]
fn a_script_can_stop_and_restart() {
    let output = run_json(
        "set hp 1\nstop\nrestart\nexpect-log enter idle, exit idle, enter idle\nexpect-if hp == 100",
    );
    assert_eq!((output.status, output.err.as_str()), (0, ""));
}

#[test]
fn the_prompt_goes_on_after_a_mistake() {
    let output = run("bogus\nhelp\ntick 1s\nquit\ntick 1s", &["--json"]);
    assert!(
        output.err.contains("unknown command") && output.err.contains("expect-log"),
        "{}",
        output.err
    );
    assert_eq!(output.objects().len(), 2);
}

#[test]
fn a_bad_chart_gives_status_1_and_wrong_usage_2() {
    let folder = folder(&[("bad.yaml", "states:\n  a: { initial: x }")]);
    let output = demeanor(folder.path(), &["run", "bad.yaml", "--json"]);
    assert!(
        output.status == 1 && output.out.is_empty() && output.err.contains("bad.yaml:2:17"),
        "{}",
        output.err
    );
    assert_eq!(demeanor(folder.path(), &["run", "missing.yaml"]).status, 1);
    assert_eq!(demeanor(folder.path(), &["run", "bad.yaml", "--fps", "0"]).status, 2);
    assert_eq!(demeanor(folder.path(), &[]).status, 2);
}

#[test]
fn a_wait_of_more_frames_than_the_limit_is_refused() {
    let folder = folder(&[("chart.yaml", "states: { a: }"), ("stdin", "wait 1e9s")]);
    let output = demeanor(folder.path(), &["run", "chart.yaml", "--script", "-"]);
    assert_eq!(output.status, 1);
    assert!(output.err.contains("use `tick`, or a lower `--fps`"), "{}", output.err);
}
