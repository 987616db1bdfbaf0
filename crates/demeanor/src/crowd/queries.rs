//! Reading a crowd.

use std::{sync::Arc, time::Duration};

use fearless_simd::dispatch;

use super::{
    Crowd, Scalar,
    columns::Columns,
    lanes,
    page::Page,
    seats::{LANES, Seat, ones},
};
use crate::{
    agent_id::AgentId,
    arg::FromArg,
    chart::ParamOf,
    chart::{
        Args, Chart, CooldownId, EventId, GuardId, Ix, Lookup, NONE, Named, ParamId, StateId,
        TagId, TaskId,
    },
    debug::Explanation,
    error::{Error, Result},
    happenings::Happening,
    machine::Machine,
    step::{Agent, Playing, TaskRun, View, Waiting, animation::Shown},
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
        Ok(self.masks(self.world.chart.states_asked_about(state)?).flat_map(agents_of))
    }

    /// The agents in which a state with this tag is active, by index.
    pub fn agents_tagged<T: Lookup<TagId>>(
        &self,
        tag: T,
    ) -> Result<impl Iterator<Item = AgentId> + use<'_, T>> {
        let tag = tag.index_in(&self.world.chart)?;
        Ok(self.masks(&self.world.chart.tagged[tag as usize]).flat_map(agents_of))
    }

    /// The number of agents in which a state is active.
    pub fn count_in(&self, state: impl Lookup<StateId>) -> Result<usize> {
        Ok(self
            .masks(self.world.chart.states_asked_about(state)?)
            .map(|(.., mask)| mask.count_ones() as usize)
            .sum())
    }

    /// Whether a state is active in an agent. A name that several states share means any of them,
    /// here and in the two above. It is `false` for an unknown agent or state.
    #[inline]
    pub fn is_in(&self, agent: AgentId, state: impl Lookup<StateId>) -> bool {
        let (chart, seat) = (&self.world.chart, Seat::of(agent.index));
        self.contains(agent)
            && chart
                .find_called(&state, |it| self.pages[seat.page].is_in(seat, chart, it))
                .is_some()
    }

    /// Whether a state with this tag is active in an agent. It is `false` for an unknown agent or tag.
    pub fn has_tag(&self, agent: AgentId, tag: impl Lookup<TagId>) -> bool {
        let (chart, seat) = (&self.world.chart, Seat::of(agent.index));
        self.contains(agent)
            && chart
                .states_tagged(tag)
                .iter()
                .any(|&it| self.pages[seat.page].is_in(seat, chart, it))
    }

    /// Whether a state is suspended in an agent. It is `false` for an unknown agent or state.
    pub fn is_suspended(&self, agent: AgentId, state: impl Lookup<StateId>) -> bool {
        let waiting = self.seat(agent).ok().and_then(|seat| self.pages[seat.page].waiting(seat));
        waiting.is_some_and(|it| {
            self.world.chart.find_called(&state, |state| it.stack.get(state).is_some()).is_some()
        })
    }

    /// What is left of one of an agent's cooldowns that transitions share.
    pub fn cooldown_left(
        &self,
        agent: AgentId,
        cooldown: impl Lookup<CooldownId>,
    ) -> Result<Duration> {
        let (chart, seat) = (&self.world.chart, self.seat(agent)?);
        let Shown { marks, now, .. } = self.pages[seat.page].shown(seat, &self.world);
        let cell = chart.shared_cooldown(cooldown.index_in(chart)?) as usize;
        Ok(time::duration(marks[cell - chart.layout.first_mark()].saturating_sub(now)))
    }

    /// The agents whose trees are waiting for a task, by index.
    pub fn agents_running<T: Lookup<TaskId>>(
        &self,
        task: T,
    ) -> Result<impl Iterator<Item = AgentId> + use<'_, T>> {
        let task = self.world.chart.task(task)?.index();
        Ok(self.pages.iter().enumerate().flat_map(move |(number, page)| {
            let blocks = page.tasks[task].iter().enumerate().filter(|(_, mask)| **mask != 0);
            blocks.flat_map(move |(block, &mask)| {
                agents_of((page, Seat { page: number, block, lane: 0 }, mask))
            })
        }))
    }

    /// The run of a task that an agent's tree is waiting for. If there are several, it is the latest.
    pub fn task_run(&self, agent: AgentId, task: impl Lookup<TaskId>) -> Result<Option<TaskRun>> {
        let (chart, task) = (&self.world.chart, task.index_in(&self.world.chart)?);
        Ok(View { chart, agent: &self.copy(self.seat(agent)?) }
            .latest_run(task)
            .and_then(|it| it.run))
    }

    /// The arguments that that run started with.
    pub fn task_args(&self, agent: AgentId, task: impl Lookup<TaskId>) -> Result<Option<Args<'_>>> {
        let (chart, task) = (&self.world.chart, task.index_in(&self.world.chart)?);
        Ok(View { chart, agent: &self.copy(self.seat(agent)?) }.latest_run(task).map(|it| it.args))
    }

    /// One agent's parameter as its type; see [`Machine::get_as`].
    pub fn get_as<'a, V: FromArg<'a>>(
        &'a self,
        agent: AgentId,
        param: impl ParamOf<V>,
    ) -> Result<V> {
        let (chart, param) = (&self.world.chart, param.index_in(&self.world.chart)?);
        chart.read_param(param, self.world.columns[param as usize].get(self.seat(agent)?.index()))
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
    pub fn column<T: Scalar>(&self, param: impl ParamOf<T>) -> Result<&[T]> {
        let column = self.typed_column::<T>(param)?;
        Ok(&T::slice(&self.world.columns[column])[..self.seats.count as usize])
    }

    /// One agent's clips to show now, layer by layer.
    #[inline]
    pub fn clips(&self, agent: AgentId) -> Result<impl Iterator<Item = Playing<'_>>> {
        self.seat(agent).map(|seat| self.pages[seat.page].shown(seat, &self.world).clips())
    }

    /// One agent's clips as they will be after some more time, if nothing changes. It is for frames between fixed ticks.
    pub fn clips_after(
        &self,
        agent: AgentId,
        time: Duration,
    ) -> Result<impl Iterator<Item = Playing<'_>>> {
        let seat = self.seat(agent)?;
        let (page, mut shown) =
            (&self.pages[seat.page], self.pages[seat.page].shown(seat, &self.world));
        if page.paused_at(seat).is_none() {
            shown.now = shown.now.saturating_add(time::nanos(time));
        }
        Ok(shown.clips())
    }

    /// One agent's animator values by name.
    pub fn animator(&self, agent: AgentId) -> Result<impl Iterator<Item = (&str, Value)>> {
        self.seat(agent)
            .map(|seat| self.pages[seat.page].shown(seat, &self.world).animator_values())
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
            .find(|&state| state != NONE && chart.hierarchy[state].is_leaf())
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

    pub(super) fn copy(&self, seat: Seat) -> Agent {
        let (chart, page) = (&self.world.chart, &self.pages[seat.page]);
        let mut agent = Agent::new(chart, self.world.seed_of(page.agent(seat)));
        page.read(seat, &self.world, &mut agent);
        agent.waiting = page.waiting(seat).map_or_else(Waiting::default, Waiting::clone);
        for param in
            (0..chart.params.types.len() as u32).filter(|&it| page.is_written(seat, it as usize))
        {
            // A column that the game has just written is not clamped yet.
            let bits = chart.params.variables[param as usize].clamp(agent.param(chart, param));
            agent.set_param(chart, param, bits, true);
        }
        agent
    }

    pub(super) fn generations(&self) -> impl ExactSizeIterator<Item = u16> {
        (0..self.seats.count).map(Seat::of).map(|seat| self.pages[seat.page].agent(seat).generation)
    }

    /// For each block, its first seat and the agents that are in any of these states.
    fn masks(&self, states: impl AsRef<[Ix]>) -> impl Iterator<Item = (&Page, Seat, u64)> {
        let (table, level) = (&self.world.chart.table, self.world.level);
        (0..self.seats.count).step_by(LANES).map(Seat::of).map(move |first| {
            let page = &self.pages[first.page];
            let active = |&state: &_| dispatch!(level, simd => lanes::active(simd, page.slots(first.block), table.head(state).step));
(page, first, states.as_ref().iter().map(active).fold(0, |all, mask| all | mask))
        })
    }
}

#[inline]
fn agents_of((page, first, mask): (&Page, Seat, u64)) -> impl Iterator<Item = AgentId> {
    let (start, generations) = (first.index(), page.generations(first.block));
    ones(mask)
        .map(move |lane| AgentId { index: (start + lane) as u32, generation: generations[lane] })
}
