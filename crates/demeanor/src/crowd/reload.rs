//! Swaps the chart under a live crowd.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    Crowd,
    page::Seat,
    worker::{Scribe, Worker},
};
use crate::{
    chart::Chart,
    error::Result,
    save::Adjustment,
    step::{Agent, Work},
};

impl Crowd {
    /// Swaps in a changed chart. Each agent keeps its id and all that
    /// [`Machine::reload`](crate::Machine::reload) keeps, and its answers to the game guards.
    /// It returns each thing that was not kept once.
    ///
    /// Unlike a machine, a crowd does not refuse a chart in which some agents run into an endless
    /// loop. It reports them as [`tick`](Self::tick) does.
    pub fn reload(&mut self, chart: Arc<Chart>) -> Result<Vec<Adjustment>> {
        let first_failure = self.journal().open();
        let mut next = self.empty_twin(chart);
        next.add_seats(self.generations(), self.free.clone());
        let mut journal = std::mem::take(self.journal());
        journal.retire(Arc::clone(&self.world.chart));
        next.workers[0].journal = journal;
        let (old, new) = (Arc::clone(&self.world.chart), Arc::clone(&next.world.chart));
        let (mut work, mut adjustments) = (Work::default(), BTreeSet::new());
        for id in self.agents() {
            let seat = Seat::of(id.index);
            // An answer to a guard that is gone is simply dropped.
            self.true_guards(id).for_each(|guard| _ = next.answer(id, guard, true));
            let worker = &mut next.workers[0];
            worker.journal.chart -= 1;
            let mut scribe = Scribe { world: &self.world, agent: id, journal: &mut worker.journal };
            let luggage = self.copy(seat).run(&old, &mut work).leave_for(&new, &mut scribe);
            worker.journal.chart += 1;

            (worker.agent, worker.work.has_assigned) = (Agent::new(&new, 0), true);
            let error = work.take_error();
            worker.perform(&next.world, &mut next.pages[seat.page], seat, false, |run, host| {
                adjustments.extend(run.arrive(luggage, host)?);
                error.map_or(Ok(true), Err)
            });
        }
        *self = next;
        self.collect(first_failure).map(|()| adjustments.into_iter().collect())
    }

    /// A crowd with this one's clock and settings.
    pub(super) fn empty_twin(&self, chart: Arc<Chart>) -> Self {
        let mut twin = Self::with_seed(chart, self.world.seed);
        (twin.world.now, twin.world.level) = (self.world.now, self.world.level);
        twin.workers.resize_with(self.workers.len(), || Worker::new(&twin.world.chart));
        twin
    }

    /// Gives an empty crowd a seat for each generation, and an agent where that is odd.
    pub(super) fn add_seats(
        &mut self,
        generations: impl ExactSizeIterator<Item = u16>,
        free: Vec<u32>,
    ) {
        self.reserve(generations.len());
        for generation in generations {
            let index = self.add_seat();
            let seat = Seat::of(index);
            self.pages[seat.page].set_generation(seat, generation & !1);
            if generation % 2 == 1 {
                self.free.push(index);
                self.spawn();
            }
        }
        self.free = free;
    }
}
