//! Carries out a script's commands on a machine.

use std::{path::PathBuf, sync::Arc, time::Duration};

use demeanor::{
    Adjustment, Chart, Diagnostic, ErrorKind, Explanation, Goto, Machine, Named, Save, StateId,
    TaskStatus, Value, def::Text, tooling::Literal,
};
use demeanor_formats::{FileError, Format, Source};

use super::{
    cue::Cue,
    expect::{clip_difference, log_difference},
    game::{Game, LogEntry, Visits},
    requests::fields,
};
use crate::{
    input::Reader,
    overwrite::{Overwrite, must_be},
    script::{Command, Contents, Request, placed},
};

/// Nineteen days at 60 frames a second.
const MOST_FRAMES: u128 = 100_000_000;

/// How scripts are run.
#[derive(clap::Args)]
pub struct Settings {
    /// The seed of the machine's random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The frame rate of `wait`; by default the chart's, or 60
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    fps: Option<u32>,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    pub reader: Reader,
}

pub struct Session {
    pub machine: Machine,
    pub game: Game,
    /// What is worth saying about the last command, though it is not in the log.
    pub remarks: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    /// The answer, if the last command was `why`.
    pub why: Option<Vec<Explanation>>,
    slot: Option<Save>,
    /// What was logged since the last `expect-log`.
    unchecked: Vec<String>,
    fps: Option<u32>,
    /// What the script's paths are relative to.
    folder: PathBuf,
    /// The file of the first chart. A chart in a recording has its models beside that.
    chart_file: PathBuf,
    overwrite: Overwrite,
    reader: Reader,
    /// The charts that reloads have replaced.
    earlier_charts: Vec<Arc<Chart>>,
}

pub enum Failure {
    /// The line makes no sense, so neither would the lines after it.
    Script(Diagnostic),
    /// The line was carried out, and it did not go as it should.
    Run(Diagnostic),
    File(FileError),
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::File(error)
    }
}

impl Session {
    pub fn new(
        chart: Arc<Chart>,
        chart_file: PathBuf,
        folder: PathBuf,
        settings: &Settings,
    ) -> Self {
        let (remarks, warnings, why, slot, unchecked, earlier_charts) = Default::default();
        let (machine, reader) =
            (Machine::with_seed(chart, settings.seed), settings.reader.without_sheet());
        let Settings { fps, overwrite, .. } = *settings;
        Self {
            machine,
            game: Game::default(),
            remarks,
            warnings,
            why,
            slot,
            unchecked,
            fps,
            folder,
            chart_file,
            overwrite,
            reader,
            earlier_charts,
        }
    }

    /// Each chart that has run, with what was reached in it.
    pub fn into_visits(self) -> Vec<(Arc<Chart>, Visits)> {
        let charts = self.earlier_charts.into_iter().chain([self.machine.chart().clone()]);
        charts.zip(self.game.earlier_visits.into_iter().chain([self.game.visits])).collect()
    }

    /// What was logged since this was last called.
    pub fn take_log(&mut self) -> Vec<LogEntry> {
        self.unchecked.extend(
            self.game.log.iter().filter(|entry| entry.is_official()).map(LogEntry::to_string),
        );
        std::mem::take(&mut self.game.log)
    }

    /// `name` is the line's first word.
    pub fn execute(&mut self, name: &Text, command: Command) -> Result<(), Failure> {
        let is_call = !matches!(
            command,
            Command::During(..)
                | Command::Reset(_)
                | Command::Now(Request::Set(..) | Request::Task(..))
        );
        let outcome = self.carry_out(name, command);
        let missed = self.game.cues.first().filter(|_| is_call).map(|cue| {
            let line = cue.subject.place().map_or(0, |place| place.line);
            Diagnostic::new(format!("the hook that line {line} waits for did not run"))
                .at(name.place())
        });
        self.game.cues.retain(|_| !is_call);
        let problem =
            self.game.problems.drain(..).next().map(|problem| problem.at(name.place())).or(missed);
        outcome.and(problem.map_or(Ok(()), |problem| Err(Failure::Run(problem))))
    }

    fn carry_out(&mut self, name: &Text, command: Command) -> Result<(), Failure> {
        let failed = |message: String| Failure::Run(Diagnostic::new(message).at(name.place()));
        if let Command::During(hook, subject, run, request) = command {
            self.game.cues.push(Cue { hook, subject, skip: run - 1, request });
            return Ok(());
        }
        match &command {
            Command::Now(Request::Set(param, value)) => self.set(param, value),
            Command::Now(Request::Send(event, data)) => self.send(event, data),
            Command::Now(Request::Offer(event, data)) => self
                .machine
                .offer_with(event.as_str(), &fields(data), &mut self.game)
                .map(drop)
                .map_err(about(event)),
            Command::Reset(param) => self.machine.reset(param.as_str()).map_err(about(param)),
            Command::Now(Request::Goto(state, how)) => self.goto(state, *how, Machine::goto_with),
            Command::Now(Request::Push(state, how)) => self.goto(state, *how, Machine::push_with),
            Command::Now(Request::Pop(how)) => {
                let has_moved = self.machine.pop_with(*how, &mut self.game).map_err(about(name))?;
                self.remarks.extend((!has_moved).then(|| "not moved".to_owned()));
                Ok(())
            }
            Command::Now(Request::Task(task, status)) => {
                self.game.set_task(self.machine.chart(), task, *status).map_err(Failure::Script)
            }
            Command::Finish(task, status) => self
                .machine
                .finish_task(task.as_str(), *status == TaskStatus::Success)
                .map(drop)
                .map_err(about(task)),
            Command::FinishRun(run, status) => self
                .machine
                .finish_task(*run, *status == TaskStatus::Success)
                .map(drop)
                .map_err(about(name)),
            Command::Now(Request::Raise(_)) | Command::During(..) => Ok(()),
            Command::Tick(dt) => {
                self.machine.tick(self.duration(dt)?, &mut self.game).map_err(about(name))
            }
            Command::Wait(length) => self.wait(name, self.duration(length)?),
            Command::FixedUpdate(dt) => {
                self.machine.fixed_update(self.duration(dt)?, &mut self.game).map_err(about(name))
            }
            Command::Settle => self.machine.start(&mut self.game).map_err(about(name)),
            Command::Stop => self.machine.stop(&mut self.game).map_err(about(name)),
            Command::Restart => {
                let stopped = self.machine.restart(&mut self.game);
                stopped.and(self.machine.start(&mut self.game)).map_err(about(name))
            }
            Command::Save(None) => {
                self.slot = Some(self.machine.save());
                Ok(())
            }
            Command::Save(Some(path)) => self.save(path),
            Command::Load { contents, keeps_edits } => {
                self.load(name, contents.as_ref(), *keeps_edits)
            }
            Command::Reload(contents) => self.reload(name, contents),
            Command::Why(subject, data) => self.why(subject, data),
            Command::Expect(states) => states.iter().try_for_each(|state| self.expect(state)),
            Command::ExpectIf(guard) => {
                match self.machine.evaluate(guard, &self.game).map_err(about(guard))? {
                    Value::Bool(true) => Ok(()),
                    Value::Bool(false) => {
                        Err(failed(format!("expected `{guard}` to hold{}", self.values_in(guard))))
                    }
                    other => Err(Failure::Script(
                        Diagnostic::new(format!("expected a bool, found {other}"))
                            .at(guard.place()),
                    )),
                }
            }
            Command::ExpectLog(expected) => {
                log_difference(expected, &std::mem::take(&mut self.unchecked))
                    .map(failed)
                    .map_or(Ok(()), Err)
            }
            Command::ExpectClip(clip) => {
                let names = || self.machine.chart().clips().map(Named::name);
                if !names().any(|name| name == clip.name.as_str()) {
                    return Err(Failure::Script(
                        Diagnostic::unknown("clip", &clip.name, names()).at(clip.name.place()),
                    ));
                }
                clip_difference(&self.machine, clip).map(failed).map_or(Ok(()), Err)
            }
        }
    }

    fn duration(&self, text: &Text) -> Result<Duration, Failure> {
        self.machine.chart().duration(text).map_err(about(text))
    }

    fn set(&mut self, name: &Text, value: &Literal) -> Result<(), Failure> {
        let outcome = match self.game.set_answer(self.machine.chart(), name, value) {
            // The script answers from now on, in place of an answer that a save brought.
            Ok(true) => self.machine.answer(name.trim_end_matches("()"), false),
            Ok(false) => self.machine.set(name.as_str(), value.as_arg()),
            Err(problem) => return Err(Failure::Script(problem)),
        };
        outcome.map_err(about(name))
    }

    fn goto(
        &mut self,
        name: &Text,
        how: Goto,
        go: fn(&mut Machine, StateId, Goto, &mut Game) -> demeanor::Result<bool>,
    ) -> Result<(), Failure> {
        let state = self.machine.chart().state(name.as_str()).map_err(about(name))?.id();
        if !go(&mut self.machine, state, how, &mut self.game).map_err(about(name))? {
            self.remarks.push(
                if self.machine.is_in(state) { "already there" } else { "not moved" }.to_owned(),
            );
        }
        Ok(())
    }

    fn save(&self, path: &Text) -> Result<(), Failure> {
        let path = self.folder.join(path.as_str());
        let text =
            demeanor_formats::tooling::save_text(&path.to_string_lossy(), &self.machine.save())?;
        let is_save = || Source::open(&path).and_then(|old| old.read_save()).is_ok();
        Ok(self.overwrite.write(&path, text.as_bytes(), || must_be("a save", is_save()))?)
    }

    fn reload(&mut self, name: &Text, contents: &Contents) -> Result<(), Failure> {
        let chart = match contents {
            Contents::File(path) => self.reader.read(&self.folder.join(path.as_str()))?.chart()?,
            Contents::Inline(json) => {
                let source = Source::new("<inline>", json);
                let mut def = demeanor_formats::tooling::unchecked_def(&source, Format::Json)?;
                demeanor_onnx::add_models(&mut def, &self.chart_file)
                    .and_then(|()| Chart::new(def))
                    .map_err(|error| source.refusal(&error))?
            }
        };
        let old = self.machine.chart().clone();
        let outcome = self.machine.reload(chart, &mut self.game);
        self.earlier_charts.resize(self.game.earlier_visits.len(), old);
        let adjustments = outcome.map_err(about(name))?;
        self.warn_of(&adjustments, name);
        Ok(())
    }

    fn warn_of(&mut self, adjustments: &[Adjustment], name: &Text) {
        let warning = |change: &Adjustment| Diagnostic::new(change.to_string()).at(name.place());
        self.warnings.extend(adjustments.iter().map(warning));
    }

    fn load(
        &mut self,
        name: &Text,
        contents: Option<&Contents>,
        keeps_edits: bool,
    ) -> Result<(), Failure> {
        let save = match contents {
            Some(Contents::File(path)) => {
                Source::open(self.folder.join(path.as_str()))?.read_save()?
            }
            Some(Contents::Inline(json)) => Source::new("<inline>", json).read_save()?,
            None => self.slot.clone().ok_or_else(|| {
                Failure::Run(
                    Diagnostic::new("nothing has been saved")
                        .at(name.place())
                        .help("`save` first, or name a file"),
                )
            })?,
        };
        let save = if keeps_edits { save } else { save.without_edits() };
        let adjustments = self.machine.load(&save, &mut self.game).map_err(about(name))?;
        self.warn_of(&adjustments, name);
        let leaves: Vec<String> = self.machine.leaves().map(Named::path).collect();
        self.remarks.extend((!leaves.is_empty()).then(|| format!("in {}", leaves.join(" + "))));
        Ok(())
    }

    fn why(&mut self, subject: &Text, data: &[(Text, Literal)]) -> Result<(), Failure> {
        let (machine, name) = (&self.machine, subject.as_str());
        let is_event = machine.chart().events().any(|event| event.name() == name)
            && machine.chart().state(name).is_err();
        let answer = if is_event || !data.is_empty() {
            machine.why_event_with(name, &fields(data), &self.game)
        } else {
            self.remarks.extend(machine.is_in(name).then(|| format!("{name} is active")));
            self.remarks.extend(machine.is_suspended(name).then(|| format!("{name} is suspended")));
            machine.why(name, &self.game)
        };
        let answer = self.why.insert(answer.map_err(about(subject))?);
        self.remarks.extend(answer.iter().map(Explanation::to_string));
        self.remarks.extend(answer.is_empty().then(|| format!("no transition leads to {name}")));
        Ok(())
    }

    fn send(&mut self, event: &Text, data: &[(Text, Literal)]) -> Result<(), Failure> {
        let chart = self.machine.chart();
        if chart.event(event.as_str()).is_ok_and(|event| !event.is_awaited()) {
            let warning = Diagnostic::new(format!("no transition waits for the event `{event}`"));
            self.warnings.push(warning.at(event.place()));
        }
        self.machine
            .send_with(event.as_str(), &fields(data), &mut self.game)
            .map(drop)
            .map_err(about(event))
    }

    fn wait(&mut self, name: &Text, length: Duration) -> Result<(), Failure> {
        let (own, fps) =
            (self.machine.chart().frame().filter(|_| self.fps.is_none()), self.fps.unwrap_or(60));
        // Without a frame of the chart's, each ends on the nanosecond after its exact time, so that no error adds up.
        let end_of = |frame: u128| {
            own.map_or((frame * 1_000_000_000).div_ceil(fps.into()), |it| frame * it.as_nanos())
        };
        if length.as_nanos() > end_of(MOST_FRAMES) {
            let problem = Diagnostic::new(format!("a `wait` takes at most {MOST_FRAMES} frames"));
            return Err(Failure::Script(
                problem.at(name.place()).help("use `tick`, or a lower `--fps`"),
            ));
        }
        let (mut waited, mut frame) = (Duration::ZERO, 0);
        while waited < length {
            frame += 1;
            let end = Duration::from_nanos_u128(end_of(frame)).min(length);
            self.machine.tick(end - waited, &mut self.game).map_err(about(name))?;
            waited = end;
        }
        Ok(())
    }

    fn expect(&self, name: &Text) -> Result<(), Failure> {
        if self.machine.is_in(name.as_str()) {
            return Ok(());
        }
        let chart = self.machine.chart();
        if chart.state(name.as_str()).is_err() && chart.param(name.as_str()).is_ok() {
            let problem =
                Diagnostic::new(format!("`{name}` is a parameter, and `expect` takes states"));
            return Err(Failure::Script(
                problem.at(name.place()).help(format!("write `expect-if {name} …`")),
            ));
        }
        chart.state(name.as_str()).map_err(about(name))?;
        let active: Vec<String> =
            self.machine.leaves().map(|leaf| format!("`{}`", leaf.path())).collect();
        let message =
            format!("expected `{name}` to be active, but the machine is in {}", active.join(", "));
        Err(Failure::Run(Diagnostic::new(message).at(name.place())))
    }

    fn values_in(&self, expression: &str) -> String {
        let words: Vec<&str> =
            expression.split(|c: char| !(c.is_alphanumeric() || c == '_')).collect();
        let params = self.machine.chart().params().filter(|param| words.contains(&param.name()));
        let values: Vec<String> = params
            .filter_map(|param| {
                Some(format!("`{param}` is {}", param.spell(self.machine.get(param).ok()?)))
            })
            .collect();
        if values.is_empty() { String::new() } else { format!(", but {}", values.join(" and ")) }
    }
}

fn about(word: &Text) -> impl Fn(demeanor::Error) -> Failure {
    move |error| match error.kind() {
        ErrorKind::EndlessLoop | ErrorKind::QueueFull | ErrorKind::InvalidSave => {
            Failure::Run(placed(&error, word))
        }
        _ => Failure::Script(placed(&error, word)),
    }
}
