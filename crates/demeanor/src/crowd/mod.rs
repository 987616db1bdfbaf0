//! Many agents on one chart.
//!
//! Agents are stored in columns, in [`Page`]s of blocks of 64. A call finds the few agents that
//! may change with vector instructions, copies each into a [`Worker`]'s one `Agent`, and steps it
//! with the same code as a [`Machine`].

mod alarms;
mod columns;
mod happenings;
mod id;
mod lanes;
mod page;
mod program;
mod queries;
mod reload;
mod save;
mod sweep;
mod watch;
mod worker;

use std::{fmt, sync::Arc};

use columns::Columns;
pub use columns::Scalar;
use fearless_simd::Level;
use happenings::Journal;
pub use happenings::{Happening, What};
pub use id::AgentId;
use page::{Page, Seat};
pub use save::CrowdSnapshot;
use sweep::Sweep;
use watch::Watches;
use worker::{Worker, World};

use crate::{
    chart::{Chart, EventId, GuardId, Lookup, NO_DATA, ParamId, StateId, TaskId},
    error::{Diagnostic, ErrorKind, Result},
    name::Name,
    step::{self, Call, Goto},
    time::Seconds,
    value::Value,
};

/// Any number of agents that run one chart, each exactly as a [`Machine`](crate::Machine) would.
///
/// A crowd has no hooks. The game writes parameters, ticks, reads what happened, and runs each
/// state's logic in a loop of its own.
///
/// ```
/// use demeanor::{Chart, Crowd, from};
///
/// let chart = Chart::builder()
///     .param("dist", 30.0)
///     .state("idle")
///     .state("rush")
///     .transition(from("idle").guard("dist < 10").to("rush"))
///     .build()?;
/// let mut crowd = Crowd::new(chart);
/// for _ in 0..1000 {
///     crowd.spawn();
/// }
///
/// crowd.column_mut::<f32>("dist")?[..10].fill(5.0);
/// crowd.tick(1.0 / 60.0)?;
/// assert_eq!(crowd.agents_in("rush")?.count(), 10);
/// # Ok::<(), demeanor::Error>(())
/// ```
pub struct Crowd {
    world: World,
    pages: Vec<Page>,
    /// The seats that were ever used.
    seats: u32,
    /// The seats that can be used again, last freed first.
    free: Vec<u32>,
    len: usize,
    /// One for each thread. The first keeps what happened.
    workers: Vec<Worker>,
}

impl Crowd {
    /// An empty crowd.
    pub fn new(chart: Arc<Chart>) -> Self {
        Self::with_seed(chart, 0)
    }

    /// An empty crowd. An agent's random choices depend only on this seed and its id.
    pub fn with_seed(chart: Arc<Chart>, seed: u64) -> Self {
        let workers = vec![Worker::new(&chart)];
        let (columns, watches) = (Columns::new(&chart), Watches::of(&chart));
        let world = World {
            chart,
            columns,
            watches,
            audience: Vec::new(),
            seed,
            now: 0,
            level: Level::new(),
        };
        Self { world, pages: Vec::new(), seats: 0, free: Vec::new(), len: 0, workers }
    }

    /// Splits each call over this many of rayon's threads. The results stay the same.
    #[cfg(feature = "threads")]
    pub fn set_threads(&mut self, threads: usize) {
        self.workers.resize_with(threads.clamp(1, 1024), || Worker::new(&self.world.chart));
    }

    /// Switches between the processor's vector instructions, which are the default, and portable
    /// code. The results stay the same.
    pub fn set_vectorized(&mut self, is_vectorized: bool) {
        self.world.level = if is_vectorized { Level::new() } else { Level::fallback() };
    }

    /// Makes room in the columns for this many more agents.
    pub fn reserve(&mut self, additional: usize) {
        self.world.columns.reserve(self.seats as usize + additional);
    }

    /// Adds an agent with default parameters. It starts in the next call that concerns it, so its
    /// parameters can be set first.
    pub fn spawn(&mut self) -> AgentId {
        let index = self.free.pop().unwrap_or_else(|| self.add_seat());
        let seat = Seat::of(index);
        self.world.columns.reset(index as usize);
        self.len += 1;
        AgentId { index, generation: self.pages[seat.page].occupy(seat) }
    }

    /// Removes an agent, without running its exits.
    pub fn despawn(&mut self, agent: AgentId) -> Result<()> {
        let seat = self.seat(agent)?;
        self.pages[seat.page].vacate(seat, &self.world.chart);
        self.len -= 1;
        // A seat whose generations have run out is not used again, so no old id can come true.
        self.free.extend((agent.generation != u16::MAX).then_some(agent.index));
        Ok(())
    }

    /// Sets one agent's parameter. Nothing follows from that until the next call.
    #[inline]
    pub fn set(
        &mut self,
        agent: AgentId,
        param: impl Lookup<ParamId>,
        value: impl Into<Value>,
    ) -> Result<()> {
        let (param, bits) = self.world.chart.check_param(param, value.into())?;
        self.seat(agent).map(|_| self.write(agent.index, param as usize, bits))
    }

    /// Sets one agent's answer to a game guard, which is `false` until then.
    pub fn answer(
        &mut self,
        agent: AgentId,
        guard: impl Lookup<GuardId>,
        answer: bool,
    ) -> Result<()> {
        let column = Columns::of_guard(&self.world.chart, guard.index_in(&self.world.chart)?);
        self.seat(agent).map(|_| self.write(agent.index, column, answer.into()))
    }

    /// A parameter of all agents, by [`AgentId::index`]. `T` is `bool`, `i32` or `f32`.
    ///
    /// The next call looks at the whole column again, so for a few agents [`set`](Self::set) is
    /// quicker. What is written to a free seat is not used.
    pub fn column_mut<T: Scalar>(&mut self, param: impl Lookup<ParamId>) -> Result<&mut [T]> {
        let column = self.typed_column::<T>(param)?;
        Ok(self.lend(column))
    }

    /// All agents' answers to a game guard, as [`column_mut`](Self::column_mut) gives a parameter.
    pub fn answers_mut(&mut self, guard: impl Lookup<GuardId>) -> Result<&mut [bool]> {
        let column = Columns::of_guard(&self.world.chart, guard.index_in(&self.world.chart)?);
        Ok(self.lend(column))
    }

    /// Starts the agents that are new, and settles those whose parameters have changed.
    pub fn start(&mut self) -> Result<()> {
        self.sweep(Call::Settle)
    }

    /// Lets `dt` pass for every agent.
    ///
    /// If some agents run into an endless loop, all others are ticked as usual before the error is
    /// returned, and [`failures`](Self::failures) lists them.
    pub fn tick(&mut self, dt: impl Seconds) -> Result<()> {
        let dt = step::tick_length(self.world.now, dt)?;
        let outcome = self.sweep(Call::Tick(dt));
        self.world.now += dt;
        self.journal().close();
        outcome
    }

    /// Delivers an event to one agent, and returns whether a transition took it at once.
    pub fn send(&mut self, agent: AgentId, event: impl Lookup<EventId>) -> Result<bool> {
        self.send_with(agent, event, NO_DATA)
    }

    /// Delivers an event with data to one agent.
    pub fn send_with(
        &mut self,
        agent: AgentId,
        event: impl Lookup<EventId>,
        data: &[(impl Name, impl Into<Value> + Copy)],
    ) -> Result<bool> {
        let event = self.world.chart.make_event(event, data)?;
        self.call(agent, Call::Send(&event))
    }

    /// Delivers an event to every agent. Errors are as for [`tick`](Self::tick).
    pub fn broadcast(&mut self, event: impl Lookup<EventId>) -> Result<()> {
        self.broadcast_with(event, NO_DATA)
    }

    /// Delivers an event with data to every agent.
    pub fn broadcast_with(
        &mut self,
        event: impl Lookup<EventId>,
        data: &[(impl Name, impl Into<Value> + Copy)],
    ) -> Result<()> {
        let event = self.world.chart.make_event(event, data)?;
        self.world.find_audience(event.id);
        self.sweep(Call::Send(&event))
    }

    /// Changes one agent's state, and returns whether it moved.
    pub fn goto(&mut self, agent: AgentId, state: impl Lookup<StateId>) -> Result<bool> {
        self.goto_with(agent, state, Goto::default())
    }

    /// Changes one agent's state, with options.
    pub fn goto_with(
        &mut self,
        agent: AgentId,
        state: impl Lookup<StateId>,
        how: Goto,
    ) -> Result<bool> {
        let target = self.world.chart.state(state)?.ix();
        self.call(agent, Call::Goto(target, how))
    }

    /// Ends a task that an agent is running, for its tree to see in the next tick. Returns
    /// `false`, and does nothing, if it is not running.
    pub fn finish_task(
        &mut self,
        agent: AgentId,
        task: impl Lookup<TaskId>,
        succeeded: bool,
    ) -> Result<bool> {
        self.call(agent, Call::FinishTask(task.index_in(&self.world.chart)?, succeeded))
    }

    fn call(&mut self, agent: AgentId, call: Call) -> Result<bool> {
        let seat = self.seat(agent)?;
        let first_failure = self.journal().open();
        let page = &mut self.pages[seat.page];
        let outcome = self.workers[0].step(&self.world, page, seat, call, false);
        // It has seen parameters that its watches may not have.
        page.make_restless(seat);
        self.collect(first_failure).map(|()| outcome)
    }

    fn sweep(&mut self, call: Call) -> Result<()> {
        let first_failure = self.journal().open();
        Sweep { world: &self.world, call }.run(&mut self.pages, &mut self.workers);
        self.collect(first_failure)
    }

    /// Takes over what the workers left, in the order of the agents.
    fn collect(&mut self, first_failure: usize) -> Result<()> {
        for worker in 0..self.workers.len() {
            let mut writes = std::mem::take(&mut self.workers[worker].writes);
            writes.drain(..).for_each(|(index, column, bits)| self.write(index, column, bits));
            self.workers[worker].writes = writes;
        }
        if let [first, others @ ..] = &mut self.workers[..] {
            others.iter_mut().for_each(|other| first.journal.append(&mut other.journal));
        }
        self.journal().check_failures(first_failure)
    }

    fn journal(&mut self) -> &mut Journal {
        &mut self.workers[0].journal
    }

    #[inline(always)]
    fn write(&mut self, index: u32, column: usize, bits: u32) {
        let seat = Seat::of(index);
        self.world.columns[column].set(index as usize, bits);
        self.pages[seat.page].changed[column] |= 1 << seat.block;
    }

    fn lend<T: Scalar>(&mut self, column: usize) -> &mut [T] {
        self.pages.iter_mut().for_each(|page| page.changed[column] = u64::MAX);
        &mut T::slice_mut(&mut self.world.columns[column])[..self.seats as usize]
    }

    fn typed_column<T: Scalar>(&self, param: impl Lookup<ParamId>) -> Result<usize> {
        let param = self.world.chart.param(param)?;
        if param.ty() != T::TYPE {
            return Err(self.world.chart.wrong_type(param.index() as u32, T::TYPE));
        }
        Ok(param.index())
    }

    fn add_seat(&mut self) -> u32 {
        let seat = Seat::of(self.seats);
        if seat.page == self.pages.len() {
            self.pages.push(Page::new(&self.world));
        }
        if seat.lane == 0 {
            self.pages[seat.page].add_block(&self.world);
            self.world.columns.add_block();
        }
        self.seats += 1;
        self.seats - 1
    }

    #[inline]
    fn seat(&self, agent: AgentId) -> Result<Seat> {
        #[cold]
        fn gone(agent: AgentId) -> crate::Error {
            let problem = Diagnostic::new(format!("the crowd has no agent {agent}"));
            problem.help("it may have been despawned").into_error(ErrorKind::UnknownName)
        }
        if self.contains(agent) { Ok(Seat::of(agent.index)) } else { Err(gone(agent)) }
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Crowd")
            .field("time", &self.time())
            .field("len", &self.len)
            .finish_non_exhaustive()
    }
}
