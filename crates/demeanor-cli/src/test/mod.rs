//! `demeanor test`.

mod coverage;
mod find;
mod report;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use coverage::{Coverage, Gap};
use demeanor::{Chart, Diagnostic};
use demeanor_formats::FileError;

use crate::{
    console,
    run::{Output, Report, Runner, Session, Settings},
};

#[derive(clap::Args)]
pub struct Options {
    /// Charts, scripts, or folders with them. `enemy.script` and `enemy.NAME.script` test `enemy`
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
    /// Fail if a state was never entered, or a transition never taken
    #[arg(long)]
    deny_uncovered: bool,
    #[command(flatten)]
    settings: Settings,
}

/// How one script went on one chart.
struct Outcome {
    /// A script may lack its chart, and a chart that does not load its script.
    chart: Option<PathBuf>,
    script: Option<PathBuf>,
    has_passed: bool,
    reports: Vec<Report>,
}

impl Outcome {
    fn failure(chart: Option<&Path>, script: Option<&Path>, error: &FileError) -> Self {
        let [chart, script] = [chart, script].map(|it| it.map(Path::to_owned));
        Self { chart, script, has_passed: false, reports: Report::all_of(error).collect() }
    }
}

/// Returns whether all went well.
pub fn test(options: &Options) -> Result<bool, FileError> {
    let found = find::find(&options.paths)?;
    let (mut outcomes, mut gaps): (Vec<Outcome>, Vec<Gap>) = Default::default();
    let mut finish = |outcome: Outcome| {
        if !options.json {
            console::print(&report::line(&outcome));
        }
        outcomes.push(outcome);
    };
    for (path, suite) in &found.suites {
        let loaded = options
            .settings
            .reader
            .read_quietly(path)
            .and_then(|input| Ok((input.chart()?, input.source)));
        match (loaded, &suite.scripts[..]) {
            (Ok((chart, source)), scripts) => {
                let mut coverage = Coverage::default();
                scripts
                    .iter()
                    .for_each(|script| finish(run(path, &chart, script, options, &mut coverage)));
                gaps.extend(coverage.gaps(&chart, &source));
            }
            // A folder has files of many kinds that end in `.yaml` or `.json`.
            (Err(_), []) if !suite.was_named => {}
            (Err(error), []) => finish(Outcome::failure(Some(path), None, &error)),
            (Err(error), scripts) => {
                scripts.iter().for_each(|it| finish(Outcome::failure(Some(path), Some(it), &error)))
            }
        }
    }
    for script in &found.orphans {
        let problem = Diagnostic::new("this script has no chart beside it");
        let problem = problem.help(
            "name it after its chart: `enemy.script` or `enemy.NAME.script` for `enemy.yaml`",
        );
        finish(Outcome::failure(None, Some(script), &FileError::about(script, problem)));
    }
    if outcomes.is_empty() && gaps.is_empty() {
        let problem = Diagnostic::new("there is no chart with a script here");
        return Err(FileError::about(
            &options.paths[0],
            problem.help("put `enemy.script` beside `enemy.yaml`"),
        ));
    }
    let has_passed =
        outcomes.iter().all(|it| it.has_passed) && (gaps.is_empty() || !options.deny_uncovered);
    match options.json {
        true => console::print(&report::json(&outcomes, &gaps, has_passed)),
        false => report::print(&outcomes, &gaps, has_passed),
    }
    Ok(has_passed)
}

fn run(
    path: &Path,
    chart: &Arc<Chart>,
    script: &Path,
    options: &Options,
    coverage: &mut Coverage,
) -> Outcome {
    let mut runner = Runner {
        session: Session::new(
            chart.clone(),
            path.to_owned(),
            script.with_file_name(""),
            &options.settings,
        ),
        output: Output::Kept(Vec::new()),
        file: script.display().to_string(),
        is_prompt: false,
        has_failed: false,
    };
    runner.start(path);
    let ran = Runner::open(script)
        .and_then(|source| runner.run_file(script, source).map_err(|it| runner.unreadable(&it)));
    ran.unwrap_or_else(|error| runner.fail(&error));
    runner.session.into_visits().iter().for_each(|(chart, visits)| coverage.add(chart, visits));
    let reports = if let Output::Kept(reports) = runner.output { reports } else { Vec::new() };
    Outcome {
        chart: Some(path.to_owned()),
        script: Some(script.to_owned()),
        has_passed: !runner.has_failed,
        reports,
    }
}
