//! Writes a machine's inputs down as a script that `demeanor run` replays.

use std::{cell::RefCell, collections::HashMap, sync::Arc};

use super::Machine;
use crate::{
    chart::{ActionId, Chart, Event, GuardId, Named, TaskId},
    def::{ChartDef, Text},
    error::Result,
    save::Save,
    step::{Ask, Call, Cx, Goto, Host, TaskStatus},
    time,
    value::{Bits, Value},
};

/// All that a game gave a machine since [`Machine::record`]: calls, parameters, what its hooks
/// asked for and what its guards answered. `demeanor_formats::script` makes a script of it.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    lines: Vec<Line>,
    /// What the script has set each game guard and task to, by the start of its line.
    answers: HashMap<String, String>,
    /// The last `expect` line.
    expectation: String,
}

#[derive(Clone, Debug)]
enum Line {
    Text(String),
    Load(Box<Save>),
    Reload(Arc<Chart>),
}

impl Recording {
    /// The script. The two functions write a save and a chart as one line of JSON.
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
        self.recording = Some(Box::default());
        self.record_jump();
    }

    /// The recording so far.
    pub fn recording(&self) -> Option<&Recording> {
        self.recording.as_deref()
    }

    /// Stops recording.
    pub fn stop_recording(&mut self) -> Option<Recording> {
        self.recording.take().map(|recording| *recording)
    }

    /// Notes that the machine got to where it is by other means than a call.
    #[inline]
    pub(super) fn record_jump(&mut self) {
        if self.recording.is_some() {
            self.write(Line::Load(Box::new(self.save())));
        }
    }

    #[cold]
    pub(super) fn record_set(&mut self, param: u32, bits: Bits) {
        if self.agent.params[param as usize] != bits {
            self.write(Line::Text(set_line(&self.chart, param, bits)));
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
            Call::FinishTask(task, succeeded) => format!(
                "finish {} {}",
                word(chart.tasks.get(task)),
                if succeeded { "success" } else { "failure" }
            ),
            Call::Settle | Call::Send(_) => "settle".to_owned(),
        };
        self.overhear(Line::Text(line), host, |machine, host| {
            machine.run().perform_call(call, host)
        })
    }

    /// Answers through `was_taken`, which keeps the unrecorded path's result in registers.
    #[cold]
    pub(super) fn record_send(
        &mut self,
        event: u32,
        host: &mut dyn Host,
        was_taken: &mut bool,
    ) -> Result<()> {
        let event = self.chart.events[event].blank;
        self.record_call(Call::Send(&event), host).map(|outcome| *was_taken = outcome)
    }

    #[cold]
    pub(super) fn record_reload(&mut self, chart: Arc<Chart>, host: &mut dyn Host) -> Result<()> {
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
        let answers =
            self.recording.as_ref().map(|recording| recording.answers.clone()).unwrap_or_default();
        let mut eavesdropper = Eavesdropper {
            host,
            counts: HashMap::new(),
            lead: String::new(),
            heard: RefCell::new((answers, Vec::new())),
        };
        self.work.asks = Some(Vec::new());
        let outcome = call(self, &mut eavesdropper);
        self.work.asks = None;

        let (answers, lines) = eavesdropper.heard.into_inner();
        let leaves: String =
            self.leaves().map(|leaf| format!(" {}", word(&format!("/{}", leaf.path())))).collect();
        if let Some(recording) = &mut self.recording {
            recording.answers = answers;
            recording.lines.extend(lines.into_iter().map(Line::Text).chain([line]));
            if std::mem::replace(&mut recording.expectation, leaves.clone()) != leaves
                && !leaves.is_empty()
            {
                recording.lines.push(Line::Text(format!("expect{leaves}")));
            }
        }
        outcome
    }

    fn write(&mut self, line: Line) {
        if let Some(recording) = &mut self.recording {
            recording.lines.push(line);
        }
    }
}

/// Passes one call's hooks on to the game, and notes what that does in them.
struct Eavesdropper<'a> {
    host: &'a mut dyn Host,
    /// How often each hook has run in this call.
    counts: HashMap<String, usize>,
    /// The start of a line about the latest hook, or nothing before the first.
    lead: String,
    /// The guards' answers so far, and the lines to put before the call.
    heard: RefCell<(HashMap<String, String>, Vec<String>)>,
}

impl Eavesdropper<'_> {
    fn answer(&self, command: String, answer: &str, default: &str) {
        let (answers, lines) = &mut *self.heard.borrow_mut();
        if answers.get(&command).map_or(default, String::as_str) != answer {
            lines.push(format!("{}{command} {answer}", self.lead));
            answers.insert(command, answer.to_owned());
        }
    }

    fn hook(
        &mut self,
        hook: &str,
        subject: &str,
        cx: &mut Cx,
        pass_on: impl FnOnce(&mut dyn Host, &mut Cx),
    ) {
        let hook = format!("during {hook} {}", word(subject));
        let count = self.counts.entry(hook.clone()).and_modify(|count| *count += 1).or_insert(1);
        self.lead = if *count == 1 { format!("{hook} ") } else { format!("{hook} {count} ") };
        pass_on(self.host, cx);
        let chart = cx.chart();
        let lines = cx.take_asks().into_iter().map(|ask| match ask {
            Ask::Set(param, bits) => set_line(chart, param, bits),
            Ask::Send(event) => send_line(chart, &event),
            Ask::Raise(event) => format!("raise {}", word(chart.events.names.get(event.id))),
            Ask::Goto(target, how) => goto_line(&chart.tree.path(target), how),
        });
        self.heard.get_mut().1.extend(lines.map(|line| format!("{}{line}", self.lead)));
    }
}

macro_rules! state_hooks {
    ($($method:ident $word:literal),*) => {$(
        fn $method(&mut self, cx: &mut Cx) {
            self.hook($word, &format!("/{}", cx.state().path()), cx, |host, cx| host.$method(cx));
        }
    )*};
}

impl Host for Eavesdropper<'_> {
    state_hooks!(enter "enter", update "update", fixed_update "fixed-update", exit "exit");

    fn changed(&mut self, cx: &mut Cx) {
        let target = cx.target().map(Named::path).unwrap_or_default();
        self.hook("change", &format!("/{target}"), cx, |host, cx| host.changed(cx));
    }

    fn action(&mut self, action: Named<ActionId>, cx: &mut Cx) {
        self.hook("do", action.name(), cx, |host, cx| host.action(action, cx));
    }

    fn start_task(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.hook("start-task", task.name(), cx, |host, cx| host.start_task(task, cx));
    }

    fn abort_task(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.hook("abort-task", task.name(), cx, |host, cx| host.abort_task(task, cx));
    }

    fn tick_task(&mut self, task: Named<TaskId>, cx: &mut Cx) -> TaskStatus {
        let mut status = TaskStatus::Running;
        self.hook("task", task.name(), cx, |host, cx| status = host.tick_task(task, cx));
        let answer = format!("{status:?}").to_lowercase();
        self.answer(format!("task {}", word(task.name())), &answer, "running");
        status
    }

    /// A guard is pure, so its answer can only have changed in the latest hook, or before the call.
    fn guard(&self, guard: Named<GuardId>) -> bool {
        let answer = self.host.guard(guard);
        self.answer(format!("set {}", word(&format!("{guard}()"))), &answer.to_string(), "false");
        answer
    }

    fn reloaded(&mut self, chart: &Chart) {
        self.host.reloaded(chart);
    }
}

fn set_line(chart: &Chart, param: u32, bits: Bits) -> String {
    let value = Value::from_bits(bits, chart.params.types[param as usize]);
    format!("set {} {value}", word(chart.params.names.get(param)))
}

fn send_line(chart: &Chart, event: &Event) -> String {
    let data: String = chart
        .events
        .values(event)
        .map(|(field, value)| format!(" {}={value}", word(field)))
        .collect();
    format!("send {}{data}", word(chart.events.names.get(event.id)))
}

fn goto_line(path: &str, Goto { force, reenter }: Goto) -> String {
    format!(
        "goto {}{}{}",
        word(&format!("/{path}")),
        if force { " force" } else { "" },
        if reenter { " reenter" } else { "" }
    )
}

/// A name as one word of a script.
fn word(name: &str) -> String {
    if name.chars().all(|c| c.is_alphanumeric() || "_-./()".contains(c)) {
        return name.to_owned();
    }
    format!(
        "\"{}\"",
        name.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r")
    )
}
