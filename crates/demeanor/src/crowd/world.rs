//! What all of a crowd's agents have in common.

use std::sync::Arc;

use fearless_simd::Level;

use super::{columns::Columns, program::Rate, watch::Watches};
use crate::{
    agent_id::AgentId,
    chart::{Chart, ROOT, Step},
    random,
    time::Nanos,
};

/// What all threads read during a call.
pub(crate) struct World {
    pub chart: Arc<Chart>,
    pub(super) columns: Columns,
    pub(super) watches: Watches,
    pub(super) rates: Vec<Rate>,
    /// For each game guard, whether a call has named it.
    pub is_answered: Vec<bool>,
    /// The states that have a use for the event being broadcast.
    pub audience: Vec<Step>,
    pub seed: u64,
    pub now: Nanos,
    pub level: Level,
}

impl World {
    pub fn find_audience(&mut self, event: u32) {
        let (kind, table) = (&self.chart.events[event], &self.chart.table);
        let hears = |&state: &_| {
            let mut rows =
                table.own_rows(state, table.head(state).on_event).chain(table.listeners(state));
            rows.any(|row| row.takes(kind.blank.rank))
        };
        self.audience.clear();
        self.audience
            .extend(self.chart.hierarchy.all().filter(hears).map(|state| table.head(state).step));
        // Past a few states, asking every agent is quicker than looking for each.
        if kind.buffer.is_some() || self.audience.len() > 64 {
            self.audience.clear();
            self.audience.push(table.head(ROOT).step);
        }
    }

    /// Notes that the game answers a guard, and returns its column.
    pub fn name_guard(&mut self, guard: u32) -> usize {
        self.is_answered[guard as usize] = true;
        Columns::of_guard(&self.chart, guard)
    }

    pub fn answer(&self, index: usize, guard: usize) -> Option<bool> {
        let column = Columns::of_guard(&self.chart, guard as u32);
        self.is_answered[guard].then(|| self.columns[column].get(index) != 0)
    }

    #[inline]
    pub fn seed_of(&self, agent: AgentId) -> u64 {
        random::number(self.seed, agent.to_bits())
    }
}
