//! What happened in a crowd.

use std::{sync::Arc, time::Duration};

use super::AgentId;
use crate::{
    chart::{ActionId, Chart, Named, StateId, TaskId},
    error::{Diagnostic, Error, Result},
    time::{self, Nanos},
};

/// Something that one of a crowd's agents did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Happening<'a> {
    /// Who did it.
    pub agent: AgentId,
    /// What it did.
    pub what: What<'a>,
    /// When, on the crowd's clock.
    pub time: Duration,
}

/// What a [`Machine`](crate::Machine) would have told its host.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum What<'a> {
    /// It entered a state.
    Entered(Named<'a, StateId>),
    /// It exited a state.
    Exited(Named<'a, StateId>),
    /// It ran one of the game's actions.
    Action(Named<'a, ActionId>),
    /// Its tree started a task, which runs until [`finish_task`](crate::Crowd::finish_task).
    TaskStarted(Named<'a, TaskId>),
    /// Its tree no longer wants a running task.
    TaskAborted(Named<'a, TaskId>),
}

#[derive(Clone, Copy)]
pub(super) enum Verb {
    Enter,
    Exit,
    Action,
    StartTask,
    AbortTask,
}

#[derive(Clone, Copy)]
struct Note {
    time: Nanos,
    agent: AgentId,
    subject: u32,
    verb: Verb,
    /// Which of the journal's charts it is about.
    chart: u16,
}

#[derive(Default)]
pub(super) struct Journal {
    notes: Vec<Note>,
    pub failures: Vec<(AgentId, Error)>,
    /// The charts that reloads replaced since the journal was opened.
    retired: Vec<Arc<Chart>>,
    /// The chart that new notes are about. The one after the retired is the current one.
    pub chart: u16,
    is_closed: bool,
}

impl Journal {
    #[inline]
    pub fn note(&mut self, agent: AgentId, verb: Verb, subject: usize, time: Nanos) {
        self.notes.push(Note { time, agent, subject: subject as u32, verb, chart: self.chart });
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.notes.len()
    }

    /// Starts anew if a tick has ended, and returns the number of failures so far.
    pub fn open(&mut self) -> usize {
        if std::mem::take(&mut self.is_closed) || self.chart == u16::MAX {
            self.notes.clear();
            self.failures.clear();
            self.retired.clear();
            self.chart = 0;
        }
        self.failures.len()
    }

    pub fn close(&mut self) {
        self.is_closed = true;
    }

    pub fn retire(&mut self, chart: Arc<Chart>) {
        self.retired.push(chart);
        self.chart = self.retired.len() as u16;
    }

    pub fn append(&mut self, other: &mut Self) {
        self.notes.extend(other.notes.drain(..).map(|note| Note { chart: self.chart, ..note }));
        self.failures.append(&mut other.failures);
    }

    /// Sums up the failures from this position on.
    pub fn check_failures(&self, first: usize) -> Result<()> {
        let [(agent, error), others @ ..] = &self.failures[first..] else { return Ok(()) };
        let others =
            if others.is_empty() { String::new() } else { format!(" (and {} more)", others.len()) };
        let about = |problem: &Diagnostic| Diagnostic {
            message: format!("agent {agent}{others}: {}", problem.message),
            ..problem.clone()
        };
        Err(Error::new(error.kind(), error.diagnostics().iter().map(about)))
    }

    #[inline]
    pub fn happenings<'a>(
        &'a self,
        current: &'a Chart,
    ) -> impl ExactSizeIterator<Item = Happening<'a>> {
        self.notes.iter().map(move |note| {
            let chart = self.retired.get(usize::from(note.chart)).map_or(current, |chart| chart);
            let what = match note.verb {
                Verb::Enter => What::Entered(chart.named(note.subject)),
                Verb::Exit => What::Exited(chart.named(note.subject)),
                Verb::StartTask => What::TaskStarted(chart.named(note.subject)),
                Verb::AbortTask => What::TaskAborted(chart.named(note.subject)),
                Verb::Action => What::Action(chart.named(note.subject)),
            };
            Happening { agent: note.agent, what, time: time::duration(note.time) }
        })
    }
}
