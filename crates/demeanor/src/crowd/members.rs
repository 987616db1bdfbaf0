//! Adds, pauses and removes a crowd's agents.

use std::sync::Arc;

use super::{Crowd, page::Page, seats::Seat, worker::Member};
use crate::{
    agent_id::AgentId,
    chart::{GuardId, Moves, ROOT},
    error::{Diagnostic, ErrorKind, Result},
    machine::Machine,
    persist::Record,
    random,
    step::{Call, Executor, View},
};

impl Crowd {
    /// Makes room in the columns for this many more agents.
    pub fn reserve(&mut self, additional: usize) {
        self.world.columns.reserve(self.seats.count as usize + additional);
    }

    /// Adds an agent with default parameters. It starts in the next call that concerns it, so its
    /// parameters can be set first.
    pub fn spawn(&mut self) -> AgentId {
        let index = self.seats.free.pop().unwrap_or_else(|| self.add_seat());
        self.occupy(index)
    }

    /// Adds an agent that goes on from where a machine is, as [`machine`](Self::machine) copies one out.
    ///
    /// Nothing is exited or entered, so there are no happenings. Its timers go on by the crowd's
    /// clock, and its random choices by the crowd's seed. The machine has to run this very chart.
    ///
    /// ```
    /// # use demeanor::{Chart, Crowd, Machine, from};
    /// let chart = Chart::builder().state("idle").state("patrol").transition(from("idle").after(2.0).to("patrol")).build()?;
    /// let (mut hero, mut crowd) = (Machine::new(chart.clone()), Crowd::new(chart));
    /// hero.tick(1.5, &mut ())?;
    ///
    /// let extra = crowd.adopt(&hero)?;
    /// crowd.tick(0.5)?;
    /// assert!(crowd.is_in(extra, "patrol"));
    /// # Ok::<(), demeanor::Error>(())
    /// ```
    pub fn adopt(&mut self, machine: &Machine) -> Result<AgentId> {
        let refuse = |message, help| {
            Err(Diagnostic::new(message).help(help).into_error(ErrorKind::InvalidValue))
        };
        if !Arc::ptr_eq(machine.chart(), &self.world.chart) {
            return refuse(
                "the machine does not run the crowd's own chart",
                "`reload` it with `crowd.chart()` first",
            );
        } else if !machine.waiting_orders().is_empty() {
            return refuse(
                "the machine has orders that wait for its next call",
                "`start` it first, which carries them out",
            );
        }
        let agent = self.spawn();
        self.go_on_from(agent, machine, machine.view().record()).map(|()| agent)
    }

    /// Gives an agent a machine's values, and the progress in `record`.
    pub(super) fn go_on_from(
        &mut self,
        agent: AgentId,
        machine: &Machine,
        record: Record,
    ) -> Result<()> {
        let (seat, View { chart, agent: source }) = (Seat::of(agent.index), machine.view());
        self.resume(seat, record);
        for param in 0..chart.params.types.len() {
            self.write(agent.index, param, source.param(chart, param as u32));
            self.pages[seat.page].set_written(seat, param, source.is_written(chart, param as u32));
        }
        for (guard, answer) in
            (0u32..).zip(&source.answers).filter_map(|(guard, it)| Some((guard, (*it)?)))
        {
            self.answer(agent, chart.named::<GuardId>(guard), answer)?;
        }
        Ok(())
    }

    /// Stops an agent as [`Machine::stop`](crate::Machine::stop) does, and removes it. Its exits
    /// are in [`happenings`](Self::happenings), and its index is free again two ticks later.
    pub fn despawn(&mut self, agent: AgentId) -> Result<()> {
        self.seat(agent)?;
        self.despawn_all([agent])
    }

    /// Despawns every agent.
    pub fn stop(&mut self) -> Result<()> {
        self.despawn_all(self.agents().collect::<Vec<_>>())
    }

    fn despawn_all(&mut self, agents: impl IntoIterator<Item = AgentId>) -> Result<()> {
        let first_failure = self.open_call();
        self.workers[0].limit = usize::MAX;
        for agent in agents {
            let seat = Seat::of(agent.index);
            let page = &mut self.pages[seat.page];
            let has_started = page.is_in(seat, &self.world.chart, ROOT);
            if has_started {
                self.workers[0].call(Member { world: &self.world, page, seat }, Call::Stop);
            }
            page.vacate(seat, &self.world.chart);
            self.seats.taken -= 1;
            let list = if has_started { &mut self.seats.resting.1 } else { &mut self.seats.free };
            // A seat whose generations have run out is not used again, so no old id can come true.
            list.extend((agent.generation != u16::MAX).then_some(agent.index));
        }
        self.close_call(first_failure)
    }

    /// Despawns every agent and sets the clock back. Its next seed follows from its last. Old ids
    /// stay errors.
    pub fn restart(&mut self) -> Result<()> {
        let outcome = self.stop();
        (self.world.now, self.world.seed) = (0, random::next_seed(self.world.seed));
        outcome
    }

    /// Lets ticks and broadcasts pass an agent by, so that its time stands still, or ends that.
    pub fn set_paused(&mut self, agent: AgentId, is_paused: bool) -> Result<()> {
        let seat = self.seat(agent)?;
        match (self.pages[seat.page].paused_at(seat), is_paused) {
            (None, true) => self.pages[seat.page].set_paused_at(seat, Some(self.world.now)),
            (Some(_), false) => {
                self.resume(
                    seat,
                    View { chart: &self.world.chart, agent: &self.copy(seat) }.record(),
                );
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether an agent is [paused](Self::set_paused). It is `false` for an unknown one.
    pub fn is_paused(&self, agent: AgentId) -> bool {
        self.seat(agent).is_ok_and(|seat| self.pages[seat.page].paused_at(seat).is_some())
    }

    /// Has a seat's agent go on from a record, by the crowd's clock. A record has only elapsed and
    /// remaining times. The parameters stay as they are in the columns.
    fn resume(&mut self, seat: Seat, mut record: Record) {
        let chart = Arc::clone(&self.world.chart);
        record.time = self.world.now;
        let (page, worker) = (&mut self.pages[seat.page], &mut self.workers[0]);
        page.set_paused_at(seat, None);
        worker.replace(Member { world: &self.world, page, seat }, |it| {
            // Nothing happens as far as the game can tell.
            let mut silent = Executor { context: it.context.reborrow(), host: &mut () };
            let outcome = silent.load(&record, &Moves::new(&chart.hierarchy, &[]));
            it.context.agent.set_all_written(&chart, false);
            outcome.map(drop)
        });
        page.make_restless(seat);
    }

    pub(super) fn occupy(&mut self, index: u32) -> AgentId {
        let seat = Seat::of(index);
        self.world.columns.reset(index as usize);
        self.seats.taken += 1;
        AgentId { index, generation: self.pages[seat.page].occupy(seat, &self.world.chart) }
    }

    pub(super) fn add_seat(&mut self) -> u32 {
        let seat = Seat::of(self.seats.count);
        if seat.page == self.pages.len() {
            self.pages.push(Page::new(&self.world));
        }
        if seat.lane == 0 {
            self.pages[seat.page].add_block(&self.world);
            self.world.columns.add_block();
        }
        self.seats.count += 1;
        self.seats.count - 1
    }
}
