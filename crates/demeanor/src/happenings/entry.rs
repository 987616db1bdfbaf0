//! What an agent did, for a game that reads a list in place of hooks.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{
    agent_id::AgentId,
    chart::{ActionId, Chart, Named, StateId, TaskId},
    step::{Cx, TaskRun},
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
    /// If it is about a task, which run of it.
    pub run: Option<TaskRun>,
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
    /// A load brought a state in, in place of an entry.
    Loaded(Named<'a, StateId>),
    /// A load replaced a state, in place of an exit.
    Unloaded(Named<'a, StateId>),
    /// A load brought a running task in, in place of a start.
    TaskLoaded(Named<'a, TaskId>),
    /// A load replaced a running task, in place of an abort.
    TaskUnloaded(Named<'a, TaskId>),
}

/// The kinds of [`What`]. Their order is part of the save format.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "it is public only through `tooling`")]
pub enum HappeningKind {
    Entered,
    Exited,
    Action,
    TaskStarted,
    TaskAborted,
    Loaded,
    Unloaded,
    TaskLoaded,
    TaskUnloaded,
}

#[allow(missing_docs, reason = "it is public only through `tooling`")]
impl HappeningKind {
    pub fn is_about_a_state(self) -> bool {
        matches!(self, Self::Entered | Self::Exited | Self::Loaded | Self::Unloaded)
    }

    /// Whether it ends a state or a run of a task.
    pub(crate) fn ends(self) -> bool {
        matches!(self, Self::Exited | Self::Unloaded | Self::TaskAborted | Self::TaskUnloaded)
    }
}

/// A happening as it is stored. `X` is what a binding wants to know beside.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "it is public only through `tooling`")]
pub struct Entry<X = ()> {
    pub(crate) time: Nanos,
    pub(crate) agent: AgentId,
    /// The tag of the chart that `subject` is an index in.
    pub chart: u32,
    pub subject: u32,
    /// 0 unless it is about a task.
    pub(crate) run: u32,
    pub kind: HappeningKind,
    /// Whether a hook or an observer has been told of it.
    pub is_claimed: bool,
    pub extra: X,
}

#[allow(missing_docs, reason = "it is public only through `tooling`")]
impl<X> Entry<X> {
    #[inline]
    pub fn new(agent: AgentId, kind: HappeningKind, subject: usize, cx: &Cx, extra: X) -> Self {
        let (time, chart, run) =
            (cx.now(), cx.chart().tag, cx.task_run().map_or(0, TaskRun::to_bits));
        Self { time, agent, chart, subject: subject as u32, run, kind, is_claimed: false, extra }
    }

    /// `chart` is the one that it is about.
    #[inline]
    pub fn happening<'a>(&self, chart: &'a Chart) -> Happening<'a> {
        let subject = self.subject;
        let what = match self.kind {
            HappeningKind::Entered => What::Entered(chart.named(subject)),
            HappeningKind::Exited => What::Exited(chart.named(subject)),
            HappeningKind::Action => What::Action(chart.named(subject)),
            HappeningKind::TaskStarted => What::TaskStarted(chart.named(subject)),
            HappeningKind::TaskAborted => What::TaskAborted(chart.named(subject)),
            HappeningKind::Loaded => What::Loaded(chart.named(subject)),
            HappeningKind::Unloaded => What::Unloaded(chart.named(subject)),
            HappeningKind::TaskLoaded => What::TaskLoaded(chart.named(subject)),
            HappeningKind::TaskUnloaded => What::TaskUnloaded(chart.named(subject)),
        };
        Happening { agent: self.agent, what, time: time::duration(self.time), run: self.run() }
    }

    #[inline]
    pub fn run(&self) -> Option<TaskRun> {
        (self.run != 0).then_some(TaskRun::from_bits(self.run))
    }
}
