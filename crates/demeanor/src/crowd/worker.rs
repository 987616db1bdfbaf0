//! Steps one of a crowd's agents with the code that steps a machine.

use super::{host::JournalHost, lanes::Scratch, page::Page, rates::Sum, seats::Seat, world::World};
use crate::{
    agent_id::AgentId,
    chart::Chart,
    error::{Error, Result},
    happenings::Entries,
    limits,
    step::{Agent, Batch, Call, CallState, Executor, View},
    value::Bits,
};

/// What one thread needs, however many agents it steps.
///
/// Workers lie side by side, and each is written for every agent. Without the alignment, two
/// threads would fight over a cache line.
#[repr(align(128))]
pub(super) struct Worker {
    pub agent: Agent,
    pub scratch: Scratch,
    /// For each model.
    pub batches: Vec<Batch>,
    /// For each rated parameter.
    pub sums: Vec<Sum>,
    /// The seats to step in the page at hand.
    pub seats: Vec<u16>,
    /// What has happened in this call.
    pub entries: Entries,
    /// Once there are so many entries, each agent has only its own few.
    pub limit: usize,
    pub failures: Vec<(AgentId, Error)>,
    /// The parameters that actions changed, as index, column and value. Other threads are reading
    /// the columns, so they are written afterwards.
    pub writes: Vec<(u32, usize, Bits)>,
}

/// One agent of a crowd.
pub(super) struct Member<'a> {
    pub world: &'a World,
    pub page: &'a mut Page,
    pub seat: Seat,
}

impl Worker {
    pub fn new(chart: &Chart) -> Self {
        let (scratch, batches, sums, seats, entries, failures, writes) = Default::default();
        Self {
            agent: Agent::new(chart, 0),
            scratch,
            batches,
            sums,
            seats,
            entries,
            limit: usize::MAX,
            failures,
            writes,
        }
    }

    /// Scores each model once for all the agents that are about to be stepped in its source state.
    pub fn foresee(
        &mut self,
        world: &World,
        page: &Page,
        seats: impl Iterator<Item = Seat> + Clone,
    ) {
        let chart = &world.chart;
        self.batches.resize_with(chart.models.len(), Batch::default);
        for (model, batch) in chart.models.iter().zip(&mut self.batches) {
            batch.inputs.clear();
            for seat in seats.clone().filter(|&seat| page.is_in(seat, chart, model.source)) {
                batch.inputs.extend(
                    model.read(chart, |param| world.columns[param as usize].get(seat.index())),
                );
            }
            batch.scores.resize(batch.inputs.len() / model.inputs.len() * model.options, 0.0);
            batch.row = usize::MAX;
            if !batch.inputs.is_empty() {
                model.policy.score(&batch.inputs, &mut batch.scores);
            }
        }
    }

    /// Makes one call on one agent. Returns what it does for a machine. A failure is listed.
    #[inline(never)]
    pub fn call(&mut self, member: Member, call: Call) -> bool {
        self.step(member, &mut CallState::default(), call, false)
    }

    /// The same, as one of many. `is_settled` says that only the call itself concerns the agent.
    #[inline(always)]
    pub fn step(
        &mut self,
        member: Member,
        state: &mut CallState,
        call: Call,
        is_settled: bool,
    ) -> bool {
        member.page.read(member.seat, member.world, &mut self.agent);
        if is_settled {
            self.agent.rest.settle(false);
        }
        member.page.swap_waiting(member.seat, &mut self.agent.waiting);
        self.perform(
            member,
            state,
            matches!(call, Call::Tick(_) | Call::FinishTick(_)),
            #[inline(always)]
            |it| it.perform(call),
        )
    }

    /// Lets `act` fill an agent that has not started, and stores that.
    pub fn replace(
        &mut self,
        member: Member,
        act: impl FnOnce(&mut Executor<JournalHost>) -> Result<()>,
    ) {
        self.agent = Agent::new(&member.world.chart, 0);
        self.perform(member, &mut CallState::default(), false, |it| act(it).map(|()| true));
    }

    /// Makes a call on the worker's agent, and stores that in a seat.
    #[inline(always)]
    fn perform(
        &mut self,
        mut member: Member,
        state: &mut CallState,
        is_tick: bool,
        act: impl FnOnce(&mut Executor<JournalHost>) -> Result<bool>,
    ) -> bool {
        let (world, seat, id) = (member.world, member.seat, member.page.agent(member.seat));
        let (chart, noted) = (&*world.chart, self.entries.list.len());
        if chart.layout.draws.is_some() {
            self.agent.seed = world.seed_of(id);
        }
        let limit = (noted + limits::HAPPENINGS_PER_STATE * chart.layout.slots).max(self.limit);
        let mut host = JournalHost { world, agent: id, entries: &mut self.entries, limit };
        let mut executor = Executor::new(chart, &mut self.agent, state, &mut host);
        let outcome = act(&mut executor);
        let mut is_restless = !executor.can_sleep(is_tick) || outcome.is_err();

        if chart.uses.trees {
            member.page.note_tasks(seat, View { chart, agent: &self.agent });
        }
        // The watches have seen neither new values nor new states.
        // Those that rates have made, they see before the tick ends.
        let has_assigned = std::mem::take(&mut state.has_assigned);
        if has_assigned | std::mem::take(&mut state.has_applied_rates) {
            is_restless |=
                self.note_writes(&mut member) && has_assigned && !world.watches.list.is_empty();
        }
        if world.watches.reads_states && self.entries.list.len() > noted {
            member.page.changed[world.columns.len()] |= 1 << seat.block;
            is_restless = true;
        }
        if is_restless {
            member.page.make_restless(seat);
        }
        member.page.write(seat, world, &self.agent);
        member.page.swap_waiting(seat, &mut self.agent.waiting);
        outcome.unwrap_or_else(|error| self.fail(id, error))
    }

    /// Returns whether any parameter has changed.
    fn note_writes(&mut self, Member { world, page, seat }: &mut Member) -> bool {
        let (chart, before) = (&world.chart, self.writes.len());
        for param in
            (0..chart.params.types.len()).filter(|&it| self.agent.is_written(chart, it as u32))
        {
            page.set_written(*seat, param, true);
            let bits = self.agent.param(chart, param as u32);
            if world.columns[param].get(seat.index()) != bits {
                self.writes.push((seat.index() as u32, param, bits));
            }
        }
        self.writes.len() > before
    }

    #[cold]
    fn fail(&mut self, agent: AgentId, error: Error) -> bool {
        // A million agents that fail alike share one message.
        let earlier = self.failures.last().map(|(_, it)| it).filter(|it| **it == error).cloned();
        self.failures.push((agent, earlier.unwrap_or(error)));
        false
    }
}
