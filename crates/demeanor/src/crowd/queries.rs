//! Reading a crowd.

use std::{sync::Arc, time::Duration};

use fearless_simd::dispatch;

use super::{
    Crowd, Scalar,
    columns::Columns,
    lanes,
    page::{Page, Seat, ones},
};
use crate::{
    agent_id::AgentId,
    chart::{Chart, EventId, GuardId, Lookup, NONE, Named, ParamId, StateId, TaskId},
    error::{Error, Result},
    explanation::Explanation,
    happening::Happening,
    journal::Journal,
    machine::Machine,
    step::{self, Agent, Playing, TaskRun, Work},
    time,
    value::Value,
};

impl Crowd {
    /// The chart that it runs.
    pub fn chart(&self) -> &Arc<Chart> {
        &self.world.chart
    }

    /// The sum of all ticks.
    pub fn time(&self) -> Duration {
        time::duration(self.world.now)
    }

    /// The seed of its agents' random choices. [`with_seed`](Self::with_seed) repeats them.
    pub fn seed(&self) -> u64 {
        self.world.seed
    }

    /// The number of agents.
    pub fn len(&self) -> usize {
        self.seats.taken
    }

    /// Whether it has no agents.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether this agent is in the crowd.
    #[inline]
    pub fn contains(&self, agent: AgentId) -> bool {
        self.agent_at(agent.index()) == Some(agent)
    }

    /// The agent at this position in the columns, unless the seat is free.
    #[inline]
    pub fn agent_at(&self, index: usize) -> Option<AgentId> {
        let seat = Seat::of(index.try_into().ok()?);
        let agent = self.pages.get(seat.page)?.try_agent(seat)?;
        (agent.generation % 2 == 1).then_some(agent)
    }

    /// Every agent, by index.
    pub fn agents(&self) -> impl Iterator<Item = AgentId> {
        (0..self.seats.count as usize).filter_map(|index| self.agent_at(index))
    }

    /// The agents in which a state is active, by index.
    pub fn agents_in<S: Lookup<StateId>>(
        &self,
        state: S,
    ) -> Result<impl Iterator<Item = AgentId> + use<'_, S>> {
        let masks = self.masks(state)?;
        Ok(masks.flat_map(|(page, first, mask)| {
            ones(mask).map(move |lane| page.agent(Seat { lane, ..first }))
        }))
    }

    /// The number of agents in which a state is active.
    pub fn count_in(&self, state: impl Lookup<StateId>) -> Result<usize> {
        Ok(self.masks(state)?.map(|(.., mask)| mask.count_ones() as usize).sum())
    }

    /// Whether a state is active in an agent. It is `false` for an unknown agent or state.
    pub fn is_in(&self, agent: AgentId, state: impl Lookup<StateId>) -> bool {
        let (Ok(seat), Ok(state)) = (self.seat(agent), self.world.chart.state(state)) else {
            return false;
        };
        self.pages[seat.page].is_in(seat, &self.world.chart, state.ix())
    }

    /// The agents whose trees are waiting for a task, by index.
    pub fn agents_running<T: Lookup<TaskId>>(
        &self,
        task: T,
    ) -> Result<impl Iterator<Item = AgentId> + use<'_, T>> {
        let task = self.world.chart.task(task)?.index();
        Ok((0..self.seats.count).step_by(lanes::LANES).map(Seat::of).flat_map(move |first| {
            let page = &self.pages[first.page];
            ones(page.tasks[task][first.block]).map(move |lane| page.agent(Seat { lane, ..first }))
        }))
    }

    /// The run of a task that an agent's tree is waiting for. If there are several, it is the latest.
    pub fn task_run(&self, agent: AgentId, task: impl Lookup<TaskId>) -> Result<Option<TaskRun>> {
        let (chart, mut latest) = (&self.world.chart, None);
        let task = task.index_in(chart)?;
        self.copy(self.seat(agent)?).run(chart, &mut Work::default()).for_each_running_task(|it| {
            latest = latest.max((it.task == task).then_some(it.run));
        });
        Ok(latest)
    }

    /// One agent's parameter.
    pub fn get(&self, agent: AgentId, param: impl Lookup<ParamId>) -> Result<Value> {
        let param = self.world.chart.param(param)?;
        self.seat(agent).map(|_| {
            Value::from_bits(self.world.columns[param.index()].get(agent.index()), param.ty())
        })
    }

    /// One agent's answer to a game guard.
    pub fn answer_of(&self, agent: AgentId, guard: impl Lookup<GuardId>) -> Result<bool> {
        let column = Columns::of_guard(&self.world.chart, guard.index_in(&self.world.chart)?);
        self.seat(agent).map(|_| self.world.columns[column].get(agent.index()) != 0)
    }

    /// A parameter of all agents, by [`AgentId::index`]. `T` is `bool`, `i32` or `f32`.
    pub fn column<T: Scalar>(&self, param: impl Lookup<ParamId>) -> Result<&[T]> {
        let column = self.typed_column::<T>(param)?;
        Ok(&T::slice(&self.world.columns[column])[..self.seats.count as usize])
    }

    /// One agent's clips to show now, layer by layer.
    pub fn clips(&self, agent: AgentId) -> Result<impl Iterator<Item = Playing<'_>>> {
        let (seat, chart) = (self.seat(agent)?, &self.world.chart);
        let page = &self.pages[seat.page];
        Ok(step::clips(
            chart,
            page.cells(seat, chart),
            page.paused_at(seat).unwrap_or(self.world.now),
        ))
    }

    /// One agent's animator values by name.
    pub fn animator(&self, agent: AgentId) -> Result<impl Iterator<Item = (&str, Value)>> {
        let (seat, chart) = (self.seat(agent)?, &self.world.chart);
        Ok(step::animator_values(chart, self.pages[seat.page].cells(seat, chart)))
    }

    /// An agent's innermost active state; with parallel regions, the first region's. It is `None`
    /// for an agent that has not started, or is unknown.
    pub fn current(&self, agent: AgentId) -> Option<Named<'_, StateId>> {
        let (seat, chart) = (self.seat(agent).ok()?, &self.world.chart);
        let page = &self.pages[seat.page];
        let slots = page.slots(seat.block).iter().map(|lanes| lanes[seat.lane]);
        slots
            .take(chart.layout.slots)
            .skip(1)
            .find(|&state| state != NONE && chart.tree[state].is_leaf())
            .map(|state| chart.named(state))
    }

    /// Says what keeps each of an agent's transitions into a state from firing now.
    pub fn why(&self, agent: AgentId, state: impl Lookup<StateId>) -> Result<Vec<Explanation>> {
        self.machine(agent)?.why(state, &())
    }

    /// Says what would keep each of an agent's transitions that waits for an event from taking it now.
    pub fn why_event(
        &self,
        agent: AgentId,
        event: impl Lookup<EventId>,
    ) -> Result<Vec<Explanation>> {
        self.machine(agent)?.why_event(event, &())
    }

    /// A copy of one agent, to ask it what only a [`Machine`] can answer. It has the crowd's clock,
    /// and does not know its previous state.
    pub fn machine(&self, agent: AgentId) -> Result<Machine> {
        let mut copy = self.copy(self.seat(agent)?);
        let guards = 0..self.world.is_answered.len();
        copy.answers = guards.map(|guard| self.world.answer(agent.index(), guard)).collect();
        Ok(Machine::from_agent(Arc::clone(&self.world.chart), copy, self.first_edits.clone()))
    }

    /// What has happened, in order for each agent.
    ///
    /// A happening stays, in saves and snapshots too, until this iterator has given it. The next
    /// call that runs the crowd then drops it. Past [a limit](crate::limits::UNREAD_HAPPENINGS) the
    /// oldest unread ones go, but never the latest tick's.
    #[inline]
    pub fn happenings(&self) -> impl ExactSizeIterator<Item = Happening<'_>> {
        self.journal.read(&self.world.chart)
    }

    /// How many happenings went unread, because too many were waiting.
    pub fn dropped_happenings(&self) -> u64 {
        self.journal.dropped()
    }

    /// The agents that failed in the latest tick and the calls that led up to it, or in the calls
    /// since. Each can be used again.
    pub fn failures(&self) -> &[(AgentId, Error)] {
        &self.failures
    }

    #[doc(hidden)]
    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    #[doc(hidden)]
    pub fn journal_mut(&mut self) -> (&mut Journal, &Arc<Chart>) {
        (&mut self.journal, &self.world.chart)
    }

    /// How many loads, reloads and restores it has been through, and what the latest did not keep.
    #[doc(hidden)]
    pub fn jumps(&self) -> (u64, &[String]) {
        (self.jumps, &self.losses)
    }

    pub(super) fn copy(&self, seat: Seat) -> Agent {
        let mut agent = Agent::new(&self.world.chart, 0);
        self.copy_into(seat, &mut agent);
        let page = &self.pages[seat.page];
        agent
            .written
            .iter_mut()
            .enumerate()
            .for_each(|(param, it)| *it = page.is_written(seat, param));
        agent
    }

    pub(super) fn copy_into(&self, seat: Seat, agent: &mut Agent) {
        let page = &self.pages[seat.page];
        page.read(seat, &self.world, agent);
        agent.status.seed = self.world.seed_of(page.agent(seat));
        agent.waiting.clone_from(page.waiting(seat).unwrap_or(&Default::default()));
    }

    pub(super) fn generations(&self) -> impl ExactSizeIterator<Item = u16> {
        (0..self.seats.count).map(Seat::of).map(|seat| self.pages[seat.page].agent(seat).generation)
    }

    /// For each block, its first seat and the agents that are in a state.
    fn masks<S: Lookup<StateId>>(
        &self,
        state: S,
    ) -> Result<impl Iterator<Item = (&Page, Seat, u64)> + use<'_, S>> {
        let state = self.world.chart.states[self.world.chart.state(state)?.index()].entering;
        let level = self.world.level;
        Ok((0..self.seats.count).step_by(lanes::LANES).map(Seat::of).map(move |first| {
            let page = &self.pages[first.page];
            (
                page,
                first,
                dispatch!(level, simd => lanes::active(simd, page.slots(first.block), state)),
            )
        }))
    }
}
