//! Tells how the tests went, to a person or to a program.

use anstyle::{AnsiColor, Style};
use demeanor::Severity;
use serde_json::json;

use super::{Outcome, coverage::Gap};
use crate::{
    console::{self, counted, harmless},
    run::Report,
};

fn verdict(has_passed: bool) -> String {
    let (colour, word) =
        if has_passed { (AnsiColor::Green, "ok") } else { (AnsiColor::Red, "FAILED") };
    let style = Style::new().fg_color(Some(colour.into()));
    format!("{style}{word}{style:#}")
}

pub fn line(outcome: &Outcome) -> String {
    let names: Vec<String> =
        outcome.script.iter().chain(&outcome.chart).map(|it| it.display().to_string()).collect();
    format!("test {} ... {}\n", harmless(&names.join(" on ")), verdict(outcome.has_passed))
}

pub fn print(outcomes: &[Outcome], gaps: &[Gap], has_passed: bool) {
    console::print("\n");
    let mut reports: Vec<&str> =
        outcomes.iter().flat_map(|it| &it.reports).map(|it| it.text.as_str()).collect();
    // A chart that does not load fails each of its scripts in the same way.
    reports.dedup();
    reports.into_iter().for_each(console::report);
    for Gap { chart, file, place, state, transition } in gaps {
        let user = if chart == file { String::new() } else { format!(", as part of {chart}") };
        let line = place.map_or(String::new(), |place| format!(":{}", place.line));
        let what = match transition {
            None => format!("never entered: {state}"),
            Some(words) if state.is_empty() => format!("never taken: from any state, {words}"),
            Some(words) => format!("never taken: from {state}, {words}"),
        };
        console::print(&(harmless(&format!("{file}{line}{user}: {what}")) + "\n"));
    }
    let (passed, transitions) =
        (passed(outcomes), gaps.iter().filter(|it| it.transition.is_some()).count());
    let uncovered = match gaps.len() {
        // A chart that did not load has no gaps.
        0 if passed < outcomes.len() => String::new(),
        0 => "; all is covered".to_owned(),
        all => format!(
            "; {} and {} not covered",
            counted(all - transitions, "state"),
            counted(transitions, "transition")
        ),
    };
    if outcomes.is_empty() {
        console::report("warning: no script was found; put `enemy.script` beside `enemy.yaml`");
    }
    let (space, failed) = (if gaps.is_empty() { "" } else { "\n" }, outcomes.len() - passed);
    console::print(&format!(
        "{space}{}: {passed} passed, {failed} failed{uncovered}\n",
        verdict(has_passed)
    ));
}

fn passed(outcomes: &[Outcome]) -> usize {
    outcomes.iter().filter(|it| it.has_passed).count()
}

pub fn json(outcomes: &[Outcome], gaps: &[Gap], has_passed: bool) -> String {
    let problem = |Report { file, problem, .. }: &Report| {
        json!({
            "severity": if problem.severity == Severity::Error { "error" } else { "warning" },
            "message": problem.message,
            "file": file,
            "line": problem.place.map(|place| place.line),
            "help": problem.help,
        })
    };
    let test = |it: &Outcome| {
        json!({
            "chart": it.chart.as_ref().map(|path| path.to_string_lossy()),
            "script": it.script.as_ref().map(|path| path.to_string_lossy()),
            "passed": it.has_passed,
            "problems": Vec::from_iter(it.reports.iter().map(problem)),
        })
    };
    let gap = |it: &Gap| {
        json!({
            "kind": if it.transition.is_some() { "transition" } else { "state" },
            "state": it.state,
            "transition": it.transition,
            "chart": it.chart,
            "file": it.file,
            "line": it.place.map(|place| place.line),
        })
    };
    let object = json!({
        "ok": has_passed,
        "passed": passed(outcomes),
        "failed": outcomes.len() - passed(outcomes),
        "tests": Vec::from_iter(outcomes.iter().map(test)),
        "uncovered": Vec::from_iter(gaps.iter().map(gap)),
    });
    format!("{object:#}\n")
}
