//! Listens in on a game's hooks and answers.

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap},
};

use super::{
    script::{answer_command, goto_line, send_line, set_line, word},
    trace::{Note, Verb},
};
use crate::{
    chart::{ActionId, Chart, Event, GuardId, Named, TaskId},
    step::{Ask, Cx, Host, TaskStatus, View},
    time,
};

/// Passes one call's hooks on to the game, and notes what that does in them.
pub(crate) struct RecordingHost<'a> {
    host: &'a mut dyn Host,
    /// How often each hook has run in this call.
    counts: HashMap<String, usize>,
    /// The start of a line about the latest hook, or nothing before the first.
    lead: String,
    /// The event that was noted last, which several transitions may take.
    event: Option<usize>,
    /// The guards' answers so far, and the lines to put before the call.
    pub heard: RefCell<(BTreeMap<String, String>, Vec<String>)>,
    pub notes: Vec<Note>,
}

impl<'a> RecordingHost<'a> {
    pub fn new(host: &'a mut dyn Host, answers: BTreeMap<String, String>) -> Self {
        let (counts, lead, notes) = Default::default();
        Self { host, counts, lead, event: None, heard: RefCell::new((answers, Vec::new())), notes }
    }

    /// Notes the event that the call delivers.
    pub fn note_sent(&mut self, View { chart, agent }: View, event: &Event) {
        let line = send_line(chart, event);
        let subject = line.strip_prefix("send ").unwrap_or(&line).to_owned();
        self.notes.push(Note { time: time::duration(agent.now), verb: Verb::Event, subject });
        self.event = Some(event.id as usize);
    }

    fn note(&mut self, verb: Option<Verb>, subject: &str, cx: &Cx) {
        self.notes.extend(verb.map(|verb| Note {
            time: cx.time(),
            verb,
            subject: subject.to_owned(),
        }));
    }

    fn answer(&self, command: String, answer: &str) {
        let (answers, lines) = &mut *self.heard.borrow_mut();
        if answers.get(&command).is_none_or(|known| known != answer) {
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
        let asks = cx.record_asks(|cx| pass_on(self.host, cx));
        let chart = cx.chart();
        let lines = asks.into_iter().map(|ask| match ask {
            Ask::Set(param, bits) => set_line(chart, param, bits),
            Ask::Send(event) => send_line(chart, &event),
            Ask::Raise(event) => format!("raise {}", word(chart.events.names.get(event.id))),
            Ask::Goto(target, how) => goto_line(chart, target, how),
        });
        self.heard.get_mut().1.extend(lines.map(|line| format!("{}{line}", self.lead)));
    }
}

macro_rules! state_hooks {
    ($($method:ident $word:literal $verb:expr),*) => {$(
        fn $method(&mut self, cx: &mut Cx) {
            let path = cx.state().path();
            self.note($verb, &path, cx);
            self.hook($word, &format!("/{path}"), cx, |host, cx| host.$method(cx));
        }
    )*};
}

impl Host for RecordingHost<'_> {
    state_hooks!(enter "enter" Some(Verb::Enter), exit "exit" Some(Verb::Exit));
    state_hooks!(suspend "suspend" Some(Verb::Suspend), resume "resume" Some(Verb::Resume));
    state_hooks!(update "update" None, fixed_update "fixed-update" None);

    fn taken(&mut self, cx: &Cx) {
        if let Some(event) =
            cx.event().filter(|it| self.event.replace(it.index()) != Some(it.index()))
        {
            self.note(Some(Verb::Event), event.name(), cx);
        }
        self.host.taken(cx);
    }

    fn changed(&mut self, cx: &mut Cx) {
        let target = cx.target().map(Named::path).unwrap_or_default();
        self.note(cx.ends().map(|(source, target)| Verb::Move(source, target)), &target, cx);
        self.hook("change", &format!("/{target}"), cx, |host, cx| host.changed(cx));
    }

    fn action(&mut self, action: Named<ActionId>, cx: &mut Cx) {
        self.note(Some(Verb::Do), &format!("{action}{}", cx.args()), cx);
        self.hook("do", action.name(), cx, |host, cx| host.action(action, cx));
    }

    fn start_task(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.note(Some(Verb::StartTask), &format!("{task}{}", cx.args()), cx);
        self.hook("start-task", task.name(), cx, |host, cx| host.start_task(task, cx));
    }

    fn abort_task(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.note(Some(Verb::AbortTask), task.name(), cx);
        self.hook("abort-task", task.name(), cx, |host, cx| host.abort_task(task, cx));
    }

    fn tick_task(&mut self, task: Named<TaskId>, cx: &mut Cx) -> TaskStatus {
        let mut status = TaskStatus::Running;
        self.hook("task", task.name(), cx, |host, cx| status = host.tick_task(task, cx));
        let answer = format!("{status:?}").to_lowercase();
        self.answer(format!("task {}", word(task.name())), &answer);
        status
    }

    /// A guard is pure, so its answer can only have changed in the latest hook, or before the call.
    fn try_guard(&self, guard: Named<GuardId>) -> Option<bool> {
        let answer = self.host.try_guard(guard)?;
        self.answer(answer_command(guard.chart, guard.index() as u32), &answer.to_string());
        Some(answer)
    }

    fn kept(&mut self, cx: &mut Cx) {
        self.hook("kept", &format!("/{}", cx.state().path()), cx, |host, cx| host.kept(cx));
    }

    fn task_kept(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.hook("task-kept", task.name(), cx, |host, cx| host.task_kept(task, cx));
    }

    fn reloaded(&mut self, chart: &Chart) {
        self.host.reloaded(chart);
    }
}
