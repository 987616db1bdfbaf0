//! `demeanor run`.

mod cue;
mod expect;
mod game;
mod json;
mod numbers;
mod prompt;
mod requests;
mod runner;
mod session;
mod timeline;
mod why;

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use demeanor_formats::FileError;
pub use game::Visits;
pub use runner::{Output, Report, Runner};
pub use session::{Session, Settings};
use timeline::Timeline;

#[derive(clap::Args)]
pub struct Options {
    /// The chart file
    chart: PathBuf,
    /// A script to run, or `-` for standard input; without one, a prompt opens
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Print a JSON object for the start, and one for each command
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: Settings,
}

/// Returns whether all went well.
pub fn run(Options { chart: path, script, json, settings }: &Options) -> Result<bool, FileError> {
    let chart = settings.reader.read(path)?.chart()?;
    let file = script.as_deref().filter(|path| *path != "-");
    let source = file.map(Runner::open).transpose()?.flatten();
    let is_terminal = script.is_none() && io::stdin().is_terminal();
    let mut runner = Runner {
        session: Session::new(
            chart,
            path.clone(),
            file.and_then(Path::parent).map(Path::to_owned).unwrap_or_default(),
            settings,
        ),
        output: match json {
            true => Output::Json,
            false => Output::Timeline { timeline: Timeline::default(), echoes: !is_terminal },
        },
        file: file.map_or("<stdin>".to_owned(), |path| path.display().to_string()),
        is_prompt: script.is_none(),
        has_failed: false,
    };
    runner.start(path);
    let outcome = match file {
        Some(path) => runner.run_file(path, source),
        None if is_terminal => prompt::converse(&mut runner).map_err(io::Error::other),
        None => runner.follow(io::stdin().lock()),
    };
    outcome.map_err(|error| runner.unreadable(&error))?;
    Ok(is_terminal || !runner.has_failed)
}
