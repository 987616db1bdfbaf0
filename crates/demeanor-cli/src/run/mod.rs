//! `demeanor run`.

mod cue;
mod game;
mod json;
mod numbers;
mod prompt;
mod requests;
mod session;
mod timeline;
mod why;

use std::{
    fs::File,
    io::{self, BufRead, BufReader, IsTerminal, Read},
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use demeanor::{Diagnostic, Machine};
use demeanor_formats::{FileError, MAX_FILE_BYTES, MAX_SAVE_BYTES, Source, render};
use session::{Failure, Session};
use timeline::Timeline;

use crate::{
    console,
    input::Reader,
    overwrite::Overwrite,
    script::{self, Command, Request},
};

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
    /// The seed of the machine's random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The frame rate of `wait`
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    fps: u32,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    reader: Reader,
}

const STANDARD_INPUT: &str = "<stdin>";

/// Returns whether all went well.
pub fn run(options: &Options) -> Result<bool, FileError> {
    let machine = Machine::with_seed(options.reader.read(&options.chart)?.chart()?, options.seed);
    let file = options.script.as_deref().filter(|path| *path != "-");
    // A recording can be of any length, so it is read as it runs.
    let is_long = |path: &Path| path.metadata().is_ok_and(|it| it.len() > MAX_FILE_BYTES as u64);
    let source = file.filter(|path| !is_long(path)).map(Source::open).transpose()?;
    let is_terminal = options.script.is_none() && io::stdin().is_terminal();
    let mut runner = Runner {
        session: Session::new(
            machine,
            options.fps,
            file.and_then(Path::parent).map(Path::to_owned).unwrap_or_default(),
            options.overwrite,
        ),
        timeline: (!options.json).then(Timeline::default),
        file: file.map_or(STANDARD_INPUT.to_owned(), |path| path.display().to_string()),
        is_prompt: options.script.is_none(),
        echoes: !is_terminal,
        has_failed: false,
    };
    runner.start(&options.chart);
    let outcome = match (source, file) {
        (Some(source), _) => {
            let mut lines = source.text().lines().zip(1..);
            _ = lines.try_for_each(|(line, number)| runner.line(line, number));
            Ok(())
        }
        (None, Some(path)) => File::open(path).and_then(|it| runner.follow(BufReader::new(it))),
        (None, None) if is_terminal => prompt::converse(&mut runner).map_err(io::Error::other),
        (None, None) => runner.follow(io::stdin().lock()),
    };
    outcome.map_err(|error| {
        FileError::about(&runner.file, Diagnostic::new(format!("cannot read the script: {error}")))
    })?;
    Ok(is_terminal || !runner.has_failed)
}

struct Runner {
    session: Session,
    /// `None` for JSON.
    timeline: Option<Timeline>,
    file: String,
    /// A prompt goes on after a line that makes no sense.
    is_prompt: bool,
    /// Whether the timeline shows the commands, which a terminal does by itself.
    echoes: bool,
    has_failed: bool,
}

impl Runner {
    fn start(&mut self, chart: &Path) {
        if let Some(timeline) = &mut self.timeline {
            timeline.note_params(&self.session.machine);
        }
        let outcome = self.session.machine.start(&mut self.session.game);
        self.show_outcome();
        for problem in outcome.as_ref().err().into_iter().flat_map(|error| error.diagnostics()) {
            self.has_failed = true;
            console::report(&FileError::about(chart, problem.clone()).render(true));
        }
    }

    /// Answers each line as it comes, so that another program can drive the machine.
    fn follow(&mut self, mut input: impl BufRead) -> io::Result<()> {
        let mut bytes = Vec::new();
        for number in 1..u32::MAX {
            bytes.clear();
            if input.by_ref().take(MAX_SAVE_BYTES as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
                break;
            }
            let line = str::from_utf8(&bytes).ok().filter(|_| bytes.len() <= MAX_SAVE_BYTES);
            let line = line.ok_or_else(|| {
                io::Error::other(format!("line {number} is too long, or is not UTF-8"))
            })?;
            if self.line(line.trim_start_matches('\u{feff}').trim_end(), number).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn line(&mut self, line: &str, number: u32) -> ControlFlow<()> {
        let outcome = match line.trim() {
            "quit" | "exit" if self.is_prompt => return ControlFlow::Break(()),
            "help" if self.is_prompt => {
                console::report(&script::help());
                Ok(())
            }
            _ => self.execute(line, number),
        };
        let report =
            |problem: &Diagnostic| console::report(&render(problem, &self.file, Some(line), true));
        self.session.warnings.drain(..).for_each(|problem| report(&problem.warning()));
        match &outcome {
            Ok(()) => {}
            Err(Failure::Script(problem) | Failure::Run(problem)) => report(problem),
            Err(Failure::File(error)) => console::report(&error.render(true)),
        }
        self.has_failed |= outcome.is_err();
        let stops = matches!(outcome, Err(Failure::Script(_))) && !self.is_prompt;
        if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn execute(&mut self, line: &str, number: u32) -> Result<(), Failure> {
        let (text, comment) = line.split_at(script::comment(line).start);
        let echoes = self.echoes && self.timeline.is_some();
        let Some((name, command)) = script::parse(line, number).map_err(Failure::Script)? else {
            if echoes && !comment.is_empty() {
                console::print(&Timeline::comment(comment));
            }
            return Ok(());
        };
        if echoes && !name.starts_with("expect") {
            console::print(&Timeline::command(
                self.session.machine.time(),
                text.split(" {").next().unwrap_or(text).trim(),
            ));
        }
        let is_set = matches!(command, Command::Now(Request::Set(..)) | Command::Reset(_));
        let outcome = self.session.execute(&name, command);
        if let Some(timeline) = self.timeline.as_mut().filter(|_| is_set) {
            timeline.note_params(&self.session.machine);
        }
        if !matches!(outcome, Err(Failure::Script(_))) {
            self.show_outcome();
        }
        outcome
    }

    fn show_outcome(&mut self) {
        let (log, remarks) = (self.session.take_log(), std::mem::take(&mut self.session.remarks));
        console::print(&match &mut self.timeline {
            Some(timeline) => timeline.outcome(&self.session.machine, &log, &remarks),
            None => json::line(&self.session.machine, &log, self.session.why.take()),
        });
    }
}
