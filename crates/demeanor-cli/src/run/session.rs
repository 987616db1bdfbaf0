//! Carries out a script's commands on a machine.

use std::{path::PathBuf, time::Duration};

use demeanor::{Diagnostic, ErrorKind, Machine, Named, Value, def::Text};
use demeanor_formats::FileError;

use super::game::{Game, LogEntry};
use crate::script::{Command, placed};

pub struct Session {
    pub machine: Machine,
    pub game: Game,
    /// What is worth saying about the last command, though it is not in the log.
    pub remarks: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    /// What was logged since the last `expect-log`.
    unchecked: Vec<String>,
    fps: u32,
    /// What the script's paths are relative to.
    folder: PathBuf,
}

pub enum Failure {
    /// The line makes no sense, so neither would the lines after it.
    Script(Diagnostic),
    /// The line was carried out, and it did not go as it should.
    Run(Diagnostic),
    File(FileError),
}

impl Session {
    pub fn new(machine: Machine, fps: u32, folder: PathBuf) -> Self {
        let (remarks, warnings, unchecked) = Default::default();
        Self { machine, game: Game::default(), remarks, warnings, unchecked, fps, folder }
    }

    /// What was logged since this was last called.
    pub fn take_log(&mut self) -> Vec<LogEntry> {
        self.unchecked.extend(self.game.log.iter().map(LogEntry::to_string));
        std::mem::take(&mut self.game.log)
    }

    /// `name` is the line's first word.
    pub fn execute(&mut self, name: &Text, command: &Command) -> Result<(), Failure> {
        let failed = |message: String| Failure::Run(Diagnostic::new(message).at(name.place()));
        match command {
            Command::Set(param, value) => self.set(param, *value),
            Command::Send(event, data) => self.send(event, data),
            Command::Goto(state, how) => {
                let moved = self
                    .machine
                    .goto_with(state.as_str(), *how, &mut self.game)
                    .map_err(about(state))?;
                let is_there = self.machine.is_in(state.as_str());
                let reason = if is_there {
                    "already there"
                } else if self.machine.is_finished() {
                    "finished"
                } else {
                    "not moved"
                };
                self.remarks.extend((!moved).then(|| reason.to_owned()));
                Ok(())
            }
            Command::Tick(dt) => self.machine.tick(*dt, &mut self.game).map_err(about(name)),
            Command::Wait(length) => self.wait(*length).map_err(about(name)),
            Command::Reload(path) => {
                let chart = demeanor_formats::load(self.folder.join(path.as_str()))
                    .map_err(Failure::File)?;
                self.machine.reload(chart, &mut self.game).map_err(about(path))
            }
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
            Command::ExpectLog(expected) => match std::mem::take(&mut self.unchecked) {
                logged if logged == *expected => Ok(()),
                logged => Err(failed(log_difference(expected, &logged))),
            },
        }
    }

    fn set(&mut self, name: &Text, value: Value) -> Result<(), Failure> {
        let chart = self.machine.chart();
        let is_param = chart.param(name.as_str()).is_ok();
        let guard = chart.guard(name.strip_suffix("()").unwrap_or(name));
        let problem = match (guard, value) {
            _ if is_param => return self.machine.set(name.as_str(), value).map_err(about(name)),
            (Ok(guard), Value::Bool(answer)) => {
                self.game.answers.insert(guard.name().to_owned(), answer);
                return Ok(());
            }
            (Ok(_), _) => Diagnostic::new(format!("the game guard `{name}` is a bool"))
                .help("use `true` or `false`"),
            (Err(_), _) => {
                let known = chart.params().map(Named::name).chain(chart.guards().map(Named::name));
                Diagnostic::unknown("parameter or game guard", name, known)
            }
        };
        Err(Failure::Script(problem.at(name.place())))
    }

    fn send(&mut self, event: &Text, data: &[(Text, Value)]) -> Result<(), Failure> {
        let chart = self.machine.chart();
        if !chart.event(event.as_str()).is_ok_and(Named::is_awaited) {
            let mut warning = Diagnostic::unknown("event", event, chart.events().map(Named::name));
            warning.message = format!("no transition waits for the event `{event}`");
            self.warnings.push(warning.at(event.place()));
        }
        let data: Vec<(&str, Value)> =
            data.iter().map(|(field, value)| (field.as_str(), *value)).collect();
        self.machine
            .send_with(event.as_str(), &data, &mut self.game)
            .map(drop)
            .map_err(about(event))
    }

    /// Each frame ends on the nanosecond after its exact time, so that no error adds up.
    fn wait(&mut self, length: Duration) -> demeanor::Result<()> {
        let mut waited = Duration::ZERO;
        for frame in 1_u128.. {
            if waited == length {
                break;
            }
            let end = Duration::from_nanos_u128((frame * 1_000_000_000).div_ceil(self.fps.into()))
                .min(length);
            self.machine.tick(end - waited, &mut self.game)?;
            waited = end;
        }
        Ok(())
    }

    fn expect(&self, name: &Text) -> Result<(), Failure> {
        let state = self.machine.chart().state(name.as_str()).map_err(about(name))?;
        if self.machine.is_in(state) {
            return Ok(());
        }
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
            .filter_map(|param| Some(format!("`{param}` is {}", self.machine.get(param).ok()?)))
            .collect();
        if values.is_empty() { String::new() } else { format!(", but {}", values.join(" and ")) }
    }
}

fn about(word: &Text) -> impl Fn(demeanor::Error) -> Failure {
    move |error| match error.kind() {
        ErrorKind::EndlessLoop | ErrorKind::QueueFull => Failure::Run(placed(&error, word)),
        _ => Failure::Script(placed(&error, word)),
    }
}

fn log_difference(expected: &[String], logged: &[String]) -> String {
    const SHOWN: usize = 12;
    let same = expected.iter().zip(logged).take_while(|(a, b)| a == b).count();
    let show = |entries: &[String]| match &entries[same..] {
        [] => "nothing".to_owned(),
        rest => {
            let shown: Vec<String> = rest
                .iter()
                .take(SHOWN)
                .map(|entry| if entry.contains(',') { format!("{entry:?}") } else { entry.clone() })
                .collect();
            format!("`{}{}`", shown.join(", "), if rest.len() > SHOWN { ", …" } else { "" })
        }
    };
    let after = if same == 0 { String::new() } else { format!(" after `{}`", logged[same - 1]) };
    format!("expected {} in the log{after}, but found {}", show(expected), show(logged))
}
