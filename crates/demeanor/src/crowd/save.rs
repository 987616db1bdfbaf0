//! Saves and snapshots of a crowd.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    AgentId, Crowd,
    columns::Columns,
    page::{Page, Seat},
};
use crate::{
    error::Result,
    save::{Adjustment, CrowdAgent, CrowdRecord, CrowdSave, Digest, Subject},
    step::{Agent, Work},
    time::Nanos,
};

/// A crowd at one moment, for rollback; see [`Snapshot`](crate::Snapshot).
#[derive(Default)]
pub struct CrowdSnapshot {
    chart: Option<u32>,
    now: Nanos,
    seed: u64,
    columns: Columns,
    pages: Vec<Page>,
    seats: u32,
    free: Vec<u32>,
    len: usize,
}

clone_reusing!(CrowdSnapshot { chart, now, seed, columns, pages, seats, free, len });

impl std::fmt::Debug for CrowdSnapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("CrowdSnapshot").field("len", &self.len).finish_non_exhaustive()
    }
}

impl Crowd {
    /// Describes every agent by names, as [`Machine::save`](crate::Machine::save) does.
    pub fn save(&self) -> CrowdSave {
        let (chart, mut work) = (&self.world.chart, Work::default());
        let agents = self.agents().map(|id| CrowdAgent {
            machine: self.copy(Seat::of(id.index)).run(chart, &mut work).record(),
            true_guards: self.true_guards(id).map(str::to_owned).collect(),
        });
        let (time, seed, generations) =
            (self.world.now, self.world.seed, self.generations().collect());
        CrowdSave::new(CrowdRecord {
            time,
            seed,
            generations,
            free: self.free.clone(),
            agents: agents.collect(),
        })
    }

    /// Replaces all agents with a save's, which keep their ids, and returns each thing that did
    /// not fit once. See [`Machine::load`](crate::Machine::load). States that had to be entered by
    /// default are in [`happenings`](Self::happenings).
    pub fn load(&mut self, save: &CrowdSave) -> Result<Vec<Adjustment>> {
        let record = save.open()?;
        let chart = Arc::clone(&self.world.chart);
        *self = self.empty_twin(Arc::clone(&chart));
        (self.world.now, self.world.seed) = (record.time, record.seed);
        self.add_seats(record.generations.iter().copied(), record.free.clone());

        let mut adjustments = BTreeSet::new();
        for (id, agent) in self.agents().collect::<Vec<_>>().into_iter().zip(&record.agents) {
            for name in &agent.true_guards {
                if self.answer(id, name, true).is_err() {
                    adjustments.insert(Adjustment::dropped(Subject::Guard, name));
                }
            }
            let (seat, worker) = (Seat::of(id.index), &mut self.workers[0]);
            (worker.agent, worker.work.has_assigned) = (Agent::new(&chart, 0), true);
            worker.perform(&self.world, &mut self.pages[seat.page], seat, false, |run, host| {
                adjustments.extend(run.load(&agent.machine, host)?);
                Ok(true)
            });
        }
        self.collect(0).map(|()| adjustments.into_iter().collect())
    }

    /// A snapshot of this moment.
    pub fn snapshot(&self) -> CrowdSnapshot {
        let mut snapshot = CrowdSnapshot::default();
        self.snapshot_into(&mut snapshot);
        snapshot
    }

    /// Overwrites an older snapshot, which allocates nothing unless the crowd has grown.
    pub fn snapshot_into(&self, snapshot: &mut CrowdSnapshot) {
        (snapshot.chart, snapshot.now, snapshot.seed) =
            (Some(self.world.chart.tag), self.world.now, self.world.seed);
        (snapshot.seats, snapshot.len) = (self.seats, self.len);
        snapshot.columns.clone_from(&self.world.columns);
        snapshot.pages.clone_from(&self.pages);
        snapshot.free.clone_from(&self.free);
    }

    /// Goes back to a snapshot, with its agents and their ids. What happened is forgotten.
    pub fn restore(&mut self, snapshot: &CrowdSnapshot) -> Result<()> {
        self.world.chart.check_snapshot(snapshot.chart)?;
        (self.world.now, self.world.seed, self.seats, self.len) =
            (snapshot.now, snapshot.seed, snapshot.seats, snapshot.len);
        self.world.columns.clone_from(&snapshot.columns);
        self.pages.clone_from(&snapshot.pages);
        self.free.clone_from(&snapshot.free);
        self.journal().close();
        self.journal().open();
        Ok(())
    }

    /// A number that is the same for crowds with the same future, on any computer that runs the
    /// same chart and the same release, with any number of threads and any vector instructions.
    pub fn checksum(&self) -> u64 {
        let (chart, mut digest) = (&self.world.chart, Digest::default());
        let ids =
            self.generations().map(u64::from).chain(self.free.iter().map(|&seat| seat.into()));
        ids.chain([self.world.now as u64, self.world.seed]).for_each(|word| digest.word(word));
        let mut agent = Agent::new(chart, 0);
        for id in self.agents() {
            self.copy_into(Seat::of(id.index), &mut agent);
            agent.digest(chart, &mut digest);
            let answers = &self.world.columns[Columns::of_guard(chart, 0)..];
            answers.iter().for_each(|column| digest.word(column.get(id.index()).into()));
        }
        digest.0
    }

    pub(super) fn true_guards(&self, agent: AgentId) -> impl Iterator<Item = &str> {
        let answers = &self.world.columns[Columns::of_guard(&self.world.chart, 0)..];
        let guards = self.world.chart.guards.iter().zip(answers);
        guards.filter(move |(_, column)| column.get(agent.index()) != 0).map(|(name, _)| name)
    }
}
