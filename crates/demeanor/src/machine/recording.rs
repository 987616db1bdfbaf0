//! Writes a machine's inputs down as a script that `demeanor run` replays.

use std::{collections::BTreeMap, sync::Arc};

use super::{Machine, Piece, eavesdropper::Eavesdropper};
use crate::{
    chart::{Chart, Event},
    def::{ChartDef, Text},
    error::Result,
    save::{Adjustment, Save},
    step::{Call, Goto, Host, Runs},
    time,
    value::{Bits, Value},
};

/// All that a game gave a machine since [`Machine::record`]: calls, parameters, what its hooks
/// asked for and what its guards answered. `demeanor_formats::script` makes a script of it.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    pub(super) lines: Vec<Line>,
}

/// Writes to the game's recording, to an inspector's tap, or to both.
#[derive(Default)]
pub(super) struct Recorder {
    kept: Option<Recording>,
    pub tap: Option<Piece>,
    /// What the script has set each game guard and task to, by the start of its line.
    pub answers: BTreeMap<String, String>,
    /// The last `expect` line.
    expectation: String,
}

#[derive(Clone, Debug)]
pub(super) enum Line {
    Text(String),
    Load(Box<Save>),
    Reload(Arc<Chart>),
}

impl Line {
    /// Orders are left out, since each is recorded when it is carried out.
    pub fn load(machine: &Machine) -> Self {
        Self::Load(Box::new(machine.save_with(Vec::new())))
    }
}

impl Recording {
    /// The script. The two functions write a save and a chart as one line of JSON.
    #[doc(hidden)]
    pub fn script(
        &self,
        save: impl Fn(&Save) -> String,
        chart: impl Fn(&ChartDef) -> String,
    ) -> String {
        let line = |line: &Line| match line {
            Line::Text(text) => format!("{text}\n"),
            Line::Load(contents) => format!("load {}\n", save(contents)),
            Line::Reload(contents) => format!("reload {}\n", chart(contents.def())),
        };
        self.lines.iter().map(line).collect()
    }
}

impl Machine {
    /// Starts a new [`Recording`] from this moment. It grows with each call until it is stopped.
    pub fn record(&mut self) {
        let tap = self.recorder.take().and_then(|recorder| recorder.tap);
        let kept = Some(Recording::default());
        self.recorder = Some(Box::new(Recorder { kept, tap, ..Recorder::default() }));
        self.record_jump();
    }

    /// The recording so far.
    pub fn recording(&self) -> Option<&Recording> {
        self.recorder.as_ref()?.kept.as_ref()
    }

    /// Stops recording.
    pub fn stop_recording(&mut self) -> Option<Recording> {
        let recording = self.recorder.as_mut()?.kept.take();
        self.drop_idle_recorder();
        recording
    }

    pub(super) fn drop_idle_recorder(&mut self) {
        self.recorder.take_if(|recorder| recorder.kept.is_none() && recorder.tap.is_none());
    }

    /// Notes that the machine got to where it is by other means than a call.
    #[inline]
    pub(super) fn record_jump(&mut self) {
        if self.recorder.is_some() {
            self.write(Line::load(self));
        }
    }

    #[cold]
    pub(super) fn record_set(&mut self, param: u32, bits: Bits) {
        if self.agent.params[param as usize] != bits || !self.agent.written[param as usize] {
            self.write(Line::Text(set_line(&self.chart, param, bits)));
        }
    }

    pub(super) fn record_reset(&mut self, param: u32) {
        if self.recorder.is_some() {
            self.write(Line::Text(format!("reset {}", word(self.chart.params.names.get(param)))));
        }
    }

    pub(super) fn record_answer(&mut self, guard: u32, answer: bool) {
        if let Some(recorder) = &mut self.recorder {
            let command = answer_command(self.chart.guards.get(guard));
            recorder.answers.insert(command.clone(), answer.to_string());
            self.write(Line::Text(format!("{command} {answer}")));
        }
    }

    #[cold]
    pub(super) fn record_call(&mut self, call: Call, host: &mut dyn Host) -> Result<bool> {
        let chart = &self.chart;
        let length = |length| Text::of_seconds(time::duration(length));
        let line = match call {
            Call::Tick(dt) => format!("tick {}", length(dt)),
            Call::FixedUpdate(dt) => format!("fixed-update {}", length(dt)),
            Call::Send(event) if chart.events[event.id].is_heard => send_line(chart, event),
            Call::Goto(target, how) => goto_line(&chart.tree.path(target), how),
            Call::FinishTask(runs, succeeded) => {
                let result = if succeeded { "success" } else { "failure" };
                match runs {
                    Runs::Of(task) => format!("finish {} {result}", word(chart.tasks.get(task))),
                    Runs::One(run) => format!("finish-run {run} {result}"),
                }
            }
            Call::Stop => "stop".to_owned(),
            Call::Settle | Call::Send(_) => "settle".to_owned(),
        };
        self.overhear(Line::Text(line), host, |machine, host| {
            machine.run().perform_call(call, host)
        })
    }

    #[cold]
    pub(super) fn record_reload(
        &mut self,
        chart: Arc<Chart>,
        host: &mut dyn Host,
    ) -> Result<Vec<Adjustment>> {
        // The script began with a load, which counts as writing every parameter.
        let unwritten = (0..).zip(self.agent.written.clone()).filter(|(_, is_written)| !is_written);
        unwritten.for_each(|(param, _)| self.record_reset(param));
        self.overhear(Line::Reload(Arc::clone(&chart)), host, |machine, host| {
            machine.swap(chart, host)
        })
    }

    fn overhear<T>(
        &mut self,
        line: Line,
        host: &mut dyn Host,
        call: impl FnOnce(&mut Self, &mut Eavesdropper) -> T,
    ) -> T {
        let answers = self.recorder.as_mut().map(|recorder| recorder.answers.clone());
        let mut eavesdropper = Eavesdropper::new(host, answers.unwrap_or_default());
        self.work.asks = Some(Vec::new());
        let outcome = call(self, &mut eavesdropper);
        self.work.asks = None;

        let (answers, lines) = eavesdropper.heard.into_inner();
        let leaves: String =
            self.leaves().map(|leaf| format!(" {}", word(&format!("/{}", leaf.path())))).collect();
        let Some(recorder) = &mut self.recorder else { return outcome };
        recorder.answers = answers;
        recorder.tap.iter_mut().for_each(|tap| tap.notes.append(&mut eavesdropper.notes));
        let has_moved = std::mem::replace(&mut recorder.expectation, leaves.clone()) != leaves;
        let expectation =
            (has_moved && !leaves.is_empty()).then(|| Line::Text(format!("expect{leaves}")));
        lines
            .into_iter()
            .map(Line::Text)
            .chain([line])
            .chain(expectation)
            .for_each(|line| self.write(line));
        outcome
    }

    fn write(&mut self, line: Line) {
        if let Some(Recorder { kept, tap, .. }) = self.recorder.as_deref_mut() {
            tap.take_if(|tap| tap.size() > Piece::LARGEST);
            tap.iter_mut().for_each(|tap| tap.lines.push(line.clone()));
            kept.iter_mut().for_each(|kept| kept.lines.push(line.clone()));
        }
        self.drop_idle_recorder();
    }
}

pub(super) fn set_line(chart: &Chart, param: u32, bits: Bits) -> String {
    let value = Value::from_bits(bits, chart.params.types[param as usize]);
    format!("set {} {value}", word(chart.params.names.get(param)))
}

pub(super) fn answer_command(guard: &str) -> String {
    format!("set {}", word(&format!("{guard}()")))
}

pub(super) fn send_line(chart: &Chart, event: &Event) -> String {
    let data: String = chart
        .events
        .values(event)
        .map(|(field, value)| format!(" {}={value}", word(field)))
        .collect();
    format!("send {}{data}", word(chart.events.names.get(event.id)))
}

pub(super) fn goto_line(path: &str, Goto { force, reenter }: Goto) -> String {
    format!(
        "goto {}{}{}",
        word(&format!("/{path}")),
        if force { " force" } else { "" },
        if reenter { " reenter" } else { "" }
    )
}

/// A name as one word of a script.
pub(super) fn word(name: &str) -> String {
    if name.chars().all(|c| c.is_alphanumeric() || "_-./()".contains(c)) {
        return name.to_owned();
    }
    format!(
        "\"{}\"",
        name.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r")
    )
}
