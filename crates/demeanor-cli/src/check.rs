//! `demeanor check`.

use std::path::{Path, PathBuf};

use demeanor::{Chart, Severity};
use demeanor_formats::{FileError, Source};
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
    for path in &options.charts {
        let (source, mut findings) = findings(path, old.as_deref(), &options.reader);
        errors += findings.iter().filter(|finding| is_error(finding)).count();
        warnings += findings.iter().filter(|finding| !is_error(finding)).count();
        objects.extend(findings.iter().map(|finding| object(finding, &source)));
        if !options.json && !findings.is_empty() {
            let left_out = findings.split_off(findings.len().min(MOST_SHOWN)).len();
            findings.iter_mut().for_each(|it| it.problem.message += &format!(" [{}]", it.code));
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
        "file": source.name(),
        "line": problem.place.map(|place| place.line),
        "column": problem.place.map(|place| place.column),
        "help": problem.help,
    })
}
