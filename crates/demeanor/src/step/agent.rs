//! All that one agent knows.

use super::{Host, Run, Waiting, Work, is_complete, queues::Request};
use crate::{
    chart::{Chart, Event, EventFilter, GuardId, Ix, Kind, NONE, Named, ROOT, UNSET},
    save::Digest,
    time::Nanos,
    value::Bits,
};

#[derive(Debug, Default)]
pub(crate) struct Agent {
    /// The active states (see [`Node`](crate::chart::Node)), then what history remembers.
    pub slots: Vec<Ix>,
    /// The time at which each slot's state was entered, then the cells that the chart lays out.
    pub cells: Vec<Nanos>,
    pub params: Vec<Bits>,
    /// For each parameter, whether it was written. One that was not follows its default on a reload.
    pub written: Vec<bool>,
    /// The answers that were given to game guards. Empty until the first is.
    pub answers: Vec<Option<bool>>,
    pub waiting: Waiting,
    pub status: Status,
    /// The chart's, kept here because the sooner a mispredicted branch is decided the less it costs.
    pub(super) wanted: EventFilter,
}

clone_reusing!(Agent { slots, cells, params, written, answers, waiting, status, wanted });

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Status {
    pub now: Nanos,
    /// Nothing opens, closes or falls due before this. Zero when that has to be worked out anew.
    pub quiet_until: Nanos,
    pub seed: u64,
    /// The state that was entered last, which without regions is the one active leaf.
    pub leaf: Ix,
    /// Its slot, at hand sooner than from the chart.
    pub leaf_slot: Ix,
    /// The leaf that was exited last, or the root.
    pub previous: Ix,
    /// Whether settling again would change nothing.
    pub is_settled: bool,
    /// False before the start, and from a call's start to its end, so also after a hook panicked.
    pub is_whole: bool,
    /// Whether it ignores input: the root is complete, or it was stopped and has no active state.
    pub is_finished: bool,
}

impl Agent {
    /// An agent that has not started.
    pub fn new(chart: &Chart, seed: u64) -> Self {
        Self {
            slots: vec![NONE; chart.layout.slots_and_history],
            cells: vec![UNSET; chart.layout.cells],
            params: chart.params.defaults.clone(),
            written: vec![false; chart.params.defaults.len()],
            answers: Vec::new(),
            waiting: Waiting::default(),
            wanted: chart.shortcuts.wanted,
            status: Status { seed, ..Status::default() },
        }
    }

    pub fn is_stopped(&self) -> bool {
        self.status.is_finished && self.slots[0] == NONE
    }

    /// How many runs of tasks it has started.
    pub fn runs(&self, chart: &Chart) -> u32 {
        chart.layout.runs.map_or(0, |cell| self.cells[cell as usize].max(0) as u32)
    }

    pub fn set_runs(&mut self, chart: &Chart, runs: u32) {
        if let Some(cell) = chart.layout.runs.filter(|_| runs > 0) {
            self.cells[cell as usize] = runs.into();
        }
    }

    /// A game guard is true if the agent was told so, or if the host says so.
    #[inline]
    pub fn answer(&self, guard: Named<GuardId>, host: &impl Host) -> Option<bool> {
        match self.answers.get(guard.index()).copied().flatten() {
            Some(true) => Some(true),
            given => host.try_guard(guard).or(given),
        }
    }

    /// Returns whether that changed the answer.
    pub fn set_answer(&mut self, chart: &Chart, guard: u32, answer: bool) -> bool {
        self.answers.resize(chart.guards.len(), None);
        let has_changed = self.answers[guard as usize].replace(answer) != Some(answer);
        self.status.is_settled &= !has_changed;
        has_changed
    }

    /// Works out what follows from the slots, once they were filled other than by entering.
    #[inline]
    pub fn work_out_status(&mut self, chart: &Chart) {
        let slot =
            self.slots[..chart.layout.slots].iter().rposition(|&state| state != NONE).unwrap_or(0);
        (self.status.leaf, self.status.leaf_slot) = (self.slots[slot], slot as Ix);
        self.status.is_finished = match chart.uses.regions {
            true => chart.uses.finals && is_complete(&chart.tree, &self.slots, ROOT),
            false => slot == 1 && chart.tree[self.status.leaf].kind == Kind::Final,
        };
    }

    #[inline(always)]
    pub fn run<'a>(&'a mut self, chart: &'a Chart, work: &'a mut Work) -> Run<'a> {
        Run { chart, agent: self, work }
    }

    /// Feeds all that decides the agent's future, and nothing that a save leaves out.
    pub fn digest(&self, chart: &Chart, digest: &mut Digest) {
        let Status { now, seed, .. } = self.status;
        let layout = &chart.layout;
        let first_value = chart.animation.first_value as usize;
        let animator = first_value..first_value + chart.animation.value_types.len();
        let cells = self.cells.iter().enumerate().map(|(cell, &value)| match cell {
            _ if cell < layout.slots => {
                if self.slots[cell] == NONE {
                    UNSET
                } else {
                    value
                }
            }
            _ if cell < layout.slots + layout.cooldowns => value.max(now),
            _ if animator.contains(&cell) => value.max(0),
            _ => value,
        });
        let states = self.slots.iter().map(|&state| u64::from(state));
        let words = states
            .chain(cells.map(|value| value as u64))
            .chain(self.params.iter().map(|&bits| bits.into()));
        let true_guards = (0..).zip(&self.answers).filter(|(_, answer)| **answer == Some(true));
        words
            .chain([now as u64, self.is_stopped().into()])
            .chain(layout.draws.map(|_| seed))
            .chain(true_guards.map(|(guard, _)| guard))
            .for_each(|word| digest.word(word));

        let event = |event: &Event, time: Nanos, digest: &mut Digest| {
            let data =
                event.data[..chart.events[event.id].fields.len()].iter().map(|&bits| bits.into());
            data.chain([event.id.into(), time as u64]).for_each(|word| digest.word(word));
        };
        self.waiting.buffered.iter().for_each(|(buffered, until)| event(buffered, *until, digest));
        for delayed in &self.waiting.delayed {
            digest.word(delayed.id.map_or(u64::MAX, u64::from));
            match &delayed.request {
                Request::Event(sent) => event(sent, delayed.due, digest),
                Request::Goto(target, how) => digest.word(
                    u64::from(*target) << 2 | u64::from(how.force) << 1 | u64::from(how.reenter),
                ),
            }
        }
    }
}
