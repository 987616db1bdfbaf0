//! All that one agent knows.

use super::{Run, Waiting, Work, is_complete, queues::Request};
use crate::{
    chart::{Chart, Event, EventFilter, Ix, Kind, NONE, ROOT, UNSET},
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
    pub waiting: Waiting,
    pub status: Status,
    /// The chart's, kept here because the sooner a mispredicted branch is decided the less it costs.
    pub(super) wanted: EventFilter,
}

clone_reusing!(Agent { slots, cells, params, waiting, status, wanted });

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
    pub is_finished: bool,
}

impl Agent {
    /// An agent that has not started.
    pub fn new(chart: &Chart, seed: u64) -> Self {
        Self {
            slots: vec![NONE; chart.layout.slots_and_history],
            cells: vec![UNSET; chart.layout.cells],
            params: chart.params.defaults.clone(),
            waiting: Waiting::default(),
            wanted: chart.shortcuts.wanted,
            status: Status { seed, ..Status::default() },
        }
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
        words.chain([now as u64, seed]).for_each(|word| digest.word(word));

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
