//! `demeanor check`.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use demeanor::{Chart, Severity};
use demeanor_formats::{FileError, Format, Source, tooling::unchecked_def};
use demeanor_tools::Finding;
use serde_json::{Value as Json, json};

use crate::{
    console::{self, counted},
    input::Reader,
};

/// The findings of one chart that are shown with their lines.
const MOST_SHOWN: usize = 200;

#[derive(clap::Args)]
pub struct Options {
    /// The chart files
    #[arg(required = true, value_name = "CHART")]
    charts: Vec<PathBuf>,
    /// An earlier version of the chart: say what its saves would lose
    #[arg(long, value_name = "OLD")]
    against: Option<PathBuf>,
    /// Print the findings as a JSON array
    #[arg(long)]
    json: bool,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    reader: Reader,
}

/// Returns whether all went well.
pub fn check(options: &Options) -> Result<bool, FileError> {
    let old = options.against.as_ref().map(|path| options.reader.read_quietly(path)?.chart());
    let old = old.transpose()?;
    let (mut objects, mut errors, mut warnings) = (Vec::new(), 0, 0);
    let checked: Vec<_> =
        options.charts.iter().map(|it| findings(it, old.as_deref(), &options.reader)).collect();
    let linked = checked.iter().flat_map(|(source, _)| source.files().into_iter().skip(1));
    let linked: HashSet<PathBuf> = linked.filter_map(|it| it.path()?.canonicalize().ok()).collect();
    for (path, (source, mut findings)) in options.charts.iter().zip(checked) {
        // Such a file is checked as a part of the charts that include it.
        if path.canonicalize().is_ok_and(|it| linked.contains(&it)) && has_no_states(&source) {
            continue;
        }
        errors += findings.iter().filter(|finding| is_error(finding)).count();
        warnings += findings.iter().filter(|finding| !is_error(finding)).count();
        for Finding { problem, .. } in &mut findings {
            // A base may be right by itself, and only its variant at fault.
            if source.file_of(problem.place).name() != source.name() {
                problem.message += &format!(", as part of {}", source.name());
            }
        }
        objects.extend(findings.iter().map(|finding| object(finding, &source)));
        if !options.json && !findings.is_empty() {
            let left_out = findings.split_off(findings.len().min(MOST_SHOWN)).len();
            for Finding { problem, code, .. } in &mut findings {
                problem.message += &format!(" [{code}]");
            }
            console::report(&source.report(findings.iter().map(|it| &it.problem), true));
            if left_out > 0 {
                console::report(&format!("… and {left_out} more, which --json lists"));
            }
        }
    }

    if options.json {
        console::print(&format!("{:#}\n", json!(objects)));
    } else if errors + warnings > 0 {
        console::print(&format!(
            "{} and {}\n",
            counted(errors, "error"),
            counted(warnings, "warning")
        ));
    }
    Ok(errors == 0 && !(options.deny_warnings && warnings > 0))
}

fn findings(path: &Path, old: Option<&Chart>, reader: &Reader) -> (Source, Vec<Finding>) {
    let checked = reader.read_quietly(path).and_then(|input| {
        let mut findings =
            demeanor_tools::check(&input.def).map_err(|error| input.source.refusal(&error))?;
        if let Some(old) = old {
            findings.extend(demeanor_tools::losses(&*input.chart()?, old));
        }
        Ok((input.source, findings))
    });
    checked.unwrap_or_else(|error| {
        (error.contents().clone(), error.diagnostics().iter().cloned().map(Finding::from).collect())
    })
}

fn has_no_states(source: &Source) -> bool {
    let def = Format::of(source.name()).and_then(|format| unchecked_def(source, format));
    def.is_ok_and(|def| def.extends.is_none() && def.root.states.is_empty())
}

fn is_error(finding: &Finding) -> bool {
    finding.problem.severity == Severity::Error
}

fn object(finding: &Finding, source: &Source) -> Json {
    let Finding { code, problem, .. } = finding;
    let cell = problem.place.and_then(|place| source.describe_cell(place));
    json!({
        "severity": if is_error(finding) { "error" } else { "warning" },
        "code": code,
        "state": problem.state,
        "message": cell.map_or(problem.message.clone(), |cell| format!("{cell}: {}", problem.message)),
        "file": source.file_of(problem.place).name(),
        "line": problem.place.map(|place| place.line),
        "column": problem.place.map(|place| place.column),
        "help": problem.help,
    })
}
