//! Many agents on one chart.
//!
//! Agents are stored in columns, in [`Page`]s of blocks of 64. A call finds the few agents that
//! may change with vector instructions, copies each into a [`Worker`]'s one `Agent`, and steps it
//! with the same code as a [`Machine`].

mod alarms;
mod checksum;
mod columns;
mod host;
mod lanes;
mod members;
mod orders;
mod page;
mod program;
mod queries;
mod rates;
mod reload;
mod save;
mod seats;
mod sweep;
mod watch;
mod worker;
mod world;

use std::{fmt, sync::Arc};

use columns::Columns;
pub use columns::Scalar;
use fearless_simd::Level;
use page::Page;
use program::Rate;
pub use save::CrowdSnapshot;
use seats::{Seat, Seats};
use sweep::Sweep;
use watch::Watches;
use worker::{Member, Worker};
use world::World;

use crate::{
    agent_id::AgentId,
    arg::Arg,
    chart::{
        Chart, Edits, Event, EventId, GuardId, Lookup, NO_DATA, ParamId, ParamOf, ROOT, StateId,
        Verb,
    },
    error::{Diagnostic, Error, ErrorKind, Result},
    happenings::Journal,
    limits,
    name::Name,
    random,
    step::{self, Call, Goto, TaskRef},
    time::Seconds,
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
    pub(crate) world: World,
    pages: Vec<Page>,
    seats: Seats,
    /// One for each thread.
    workers: Vec<Worker>,
    pub(crate) journal: Journal,
    /// Those of the latest tick and of the calls that led up to it, or of the calls since.
    failures: Vec<(AgentId, Error)>,
    has_just_ticked: bool,
    /// Whether the game may have written a column past its limits.
    has_lent: bool,
    /// The edits that its chart had when it was made. Its saves list the later ones.
    first_edits: Option<Arc<Edits>>,
    /// How often a load, a reload or a restore has changed its agents' states without a transition.
    pub(crate) jumps: u64,
    /// What the latest load or reload did not keep, in words.
    pub(crate) losses: Vec<String>,
}

impl Crowd {
    /// An empty crowd. It has a seed of its own, which is another in each run of the game.
    pub fn new(chart: Arc<Chart>) -> Self {
        Self::with_seed(chart, random::fresh_seed())
    }

    /// An empty crowd. An agent's random choices depend only on this seed and its id.
    pub fn with_seed(chart: Arc<Chart>, seed: u64) -> Self {
        let (workers, first_edits) = (vec![Worker::new(&chart)], chart.first_edits());
        let world = World {
            columns: Columns::new(&chart),
            watches: Watches::new(&chart),
            rates: Rate::all(&chart),
            is_answered: vec![false; chart.guards.len()],
            chart,
            audience: Vec::new(),
            seed,
            now: 0,
            level: Level::new(),
        };
        let (pages, seats, journal, failures, has_just_ticked, has_lent, jumps, losses) =
            Default::default();
        Self {
            world,
            pages,
            seats,
            workers,
            journal,
            failures,
            has_just_ticked,
            has_lent,
            first_edits,
            jumps,
            losses,
        }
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

    /// Sets one agent's parameter. Nothing follows from that until the next call.
    #[inline(always)]
    pub fn set<'v, V: Into<Arg<'v>>>(
        &mut self,
        agent: AgentId,
        param: impl ParamOf<V>,
        value: V,
    ) -> Result<()> {
        let (param, bits) = self.world.chart.check_param(param, value.into())?;
        let seat = self.seat(agent)?;
        let (page, param) = (&mut self.pages[seat.page], param as usize);
        page.set_written(seat, param, true);
        let old = self.world.columns[param].replace(agent.index(), bits);
        page.changed[param] |=
            u64::from(self.world.chart.table.thresholds[param].are_crossed(old, bits))
                << seat.block;
        Ok(())
    }

    /// Sets one agent's answer to a game guard. Once any call has named the guard, the other
    /// agents' answers are `false`; until then, it is an error to ask it.
    pub fn answer(
        &mut self,
        agent: AgentId,
        guard: impl Lookup<GuardId>,
        answer: bool,
    ) -> Result<()> {
        self.seat(agent)?;
        let column = self.world.name_guard(guard.index_in(&self.world.chart)?);
        self.write(agent.index, column, answer.into());
        Ok(())
    }

    /// A parameter of all agents, by [`AgentId::index`]. `T` is `bool`, `i32` or `f32`.
    ///
    /// The next call looks at the whole column again, so for a few agents [`set`](Self::set) is
    /// quicker. It also clamps what is outside the parameter's limits. A named value is its index.
    /// What is written to a free seat is not used.
    pub fn column_mut<T: Scalar>(&mut self, param: impl ParamOf<T>) -> Result<&mut [T]> {
        let column = self.typed_column::<T>(param)?;
        self.pages.iter_mut().for_each(|page| page.written[column].fill(u64::MAX));
        self.has_lent |= self.world.chart.params.variables[column].limits.is_some();
        Ok(self.lend(column))
    }

    /// All agents' answers to a game guard, as [`column_mut`](Self::column_mut) gives a parameter.
    pub fn answers_mut(&mut self, guard: impl Lookup<GuardId>) -> Result<&mut [bool]> {
        let column = self.world.name_guard(guard.index_in(&self.world.chart)?);
        Ok(self.lend(column))
    }

    /// Starts the agents that are new, and settles those whose parameters have changed.
    pub fn start(&mut self) -> Result<()> {
        self.sweep(Call::Settle)
    }

    /// Lets `dt` pass for every agent.
    ///
    /// If some agents run into an endless loop, or do more than [the limit](limits::HAPPENINGS_PER_CALL)
    /// allows, all others are ticked as usual before the error is returned, and
    /// [`failures`](Self::failures) lists them.
    pub fn tick(&mut self, dt: impl Seconds) -> Result<()> {
        let dt = step::tick_length(&self.world.chart, self.world.now, dt)?;
        self.journal.open_tick(self.most_unread());
        let first_failure = self.open_call();
        self.step_all(Call::Tick(dt));
        self.world.now += dt;
        if dt > 0 && !self.world.rates.is_empty() {
            self.collect_from_workers();
            self.apply_rates(dt);
            self.step_all(Call::FinishTick(dt));
        }
        let outcome = self.close_call(first_failure);
        self.journal.close_tick(self.most_unread());
        self.seats.end_tick();
        self.has_just_ticked = true;
        outcome
    }

    /// Delivers an event to one agent, and returns whether a transition took it at once. One that the
    /// chart does not know is an error.
    pub fn send(&mut self, agent: AgentId, event: impl Lookup<EventId>) -> Result<bool> {
        self.send_with(agent, event, NO_DATA)
    }

    /// Delivers an event with data to one agent.
    pub fn send_with<'v>(
        &mut self,
        agent: AgentId,
        event: impl Lookup<EventId>,
        data: &[(impl Name, impl Into<Arg<'v>> + Copy)],
    ) -> Result<bool> {
        let event = self.world.chart.make_event(event, data)?;
        self.call(agent, Call::Send(&event))
    }

    /// Like [`send`](Self::send), but an event that the chart does not know is just not taken.
    pub fn offer(&mut self, agent: AgentId, event: impl Lookup<EventId>) -> Result<bool> {
        self.offer_with(agent, event, NO_DATA)
    }

    /// Like [`offer`](Self::offer), for an event with data.
    pub fn offer_with<'v>(
        &mut self,
        agent: AgentId,
        event: impl Lookup<EventId>,
        data: &[(impl Name, impl Into<Arg<'v>> + Copy)],
    ) -> Result<bool> {
        match self.world.chart.offered_event(event, data)? {
            Some(event) => self.call(agent, Call::Send(&event)),
            None => self.call(agent, Call::Settle).map(|_| false),
        }
    }

    /// Delivers an event to every agent. Errors are as for [`tick`](Self::tick).
    pub fn broadcast(&mut self, event: impl Lookup<EventId>) -> Result<()> {
        self.broadcast_with(event, NO_DATA)
    }

    /// Delivers an event with data to every agent.
    pub fn broadcast_with<'v>(
        &mut self,
        event: impl Lookup<EventId>,
        data: &[(impl Name, impl Into<Arg<'v>> + Copy)],
    ) -> Result<()> {
        let event = self.world.chart.make_event(event, data)?;
        self.deliver_to_all(&event)
    }

    /// Like [`broadcast`](Self::broadcast), but an event that the chart does not know is no error.
    pub fn offer_to_all(&mut self, event: impl Lookup<EventId>) -> Result<()> {
        self.offer_to_all_with(event, NO_DATA)
    }

    /// Like [`offer_to_all`](Self::offer_to_all), for an event with data.
    pub fn offer_to_all_with<'v>(
        &mut self,
        event: impl Lookup<EventId>,
        data: &[(impl Name, impl Into<Arg<'v>> + Copy)],
    ) -> Result<()> {
        match self.world.chart.offered_event(event, data)? {
            Some(event) => self.deliver_to_all(&event),
            None => self.start(),
        }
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
        let target = how.checked(&self.world.chart, self.world.chart.state(state)?.ix())?;
        self.call(agent, Call::Goto(target, how))
    }

    /// Pushes a state on one agent, as [`Machine::push`](crate::Machine::push) does.
    pub fn push(&mut self, agent: AgentId, state: impl Lookup<StateId>) -> Result<bool> {
        self.push_with(agent, state, Goto::default())
    }

    /// Pushes a state on one agent, with options.
    pub fn push_with(
        &mut self,
        agent: AgentId,
        state: impl Lookup<StateId>,
        how: Goto,
    ) -> Result<bool> {
        self.goto_with(agent, state, how.of(Verb::Push))
    }

    /// Pops one agent's stack, as [`Machine::pop`](crate::Machine::pop) does.
    pub fn pop(&mut self, agent: AgentId) -> Result<bool> {
        self.pop_with(agent, Goto::default())
    }

    /// Pops one agent's stack, with options.
    pub fn pop_with(&mut self, agent: AgentId, how: Goto) -> Result<bool> {
        self.call(agent, Call::Goto(ROOT, how.of(Verb::Pop)))
    }

    /// Ends a run of a task, as [`Machine::finish_task`](crate::Machine::finish_task) does.
    /// [`Happening::run`](crate::Happening::run) has the id of each run that starts.
    pub fn finish_task(
        &mut self,
        agent: AgentId,
        task: impl TaskRef,
        succeeded: bool,
    ) -> Result<bool> {
        self.call(agent, Call::FinishTask(task.runs(&self.world.chart)?, succeeded))
    }

    fn call(&mut self, agent: AgentId, call: Call) -> Result<bool> {
        let seat = self.seat(agent)?;
        let first_failure = self.open_call();
        let page = &mut self.pages[seat.page];
        self.workers[0].limit = limits::HAPPENINGS_PER_CALL;
        let outcome = self.workers[0].call(Member { world: &self.world, page, seat }, call);
        // It has seen parameters that its watches may not have.
        page.make_restless(seat);
        self.close_call(first_failure).map(|()| outcome)
    }

    fn deliver_to_all(&mut self, event: &Event) -> Result<()> {
        self.world.find_audience(event.id);
        self.sweep(Call::Send(event))
    }

    fn sweep(&mut self, call: Call) -> Result<()> {
        let first_failure = self.open_call();
        self.step_all(call);
        self.close_call(first_failure)
    }

    fn step_all(&mut self, call: Call) {
        // Each page has its own share, so that the result does not depend on the threads.
        let share = limits::HAPPENINGS_PER_CALL / self.pages.len().max(1);
        Sweep { world: &self.world, call, share }.run(&mut self.pages, &mut self.workers);
    }

    /// Returns the number of failures so far.
    fn open_call(&mut self) -> usize {
        self.journal.open(self.most_unread());
        if std::mem::take(&mut self.has_lent) {
            let params = &self.world.chart.params;
            params.limited.iter().for_each(|&it| {
                self.world.columns[it as usize].clamp(&params.variables[it as usize])
            });
        }
        if std::mem::take(&mut self.has_just_ticked) {
            self.failures = Vec::new();
        }
        self.failures.len()
    }

    /// Ends a call, and sums up its failures.
    fn close_call(&mut self, first_failure: usize) -> Result<()> {
        self.collect_from_workers();
        summary(&self.failures[first_failure..])
    }

    /// Takes over what the workers left, in the order of the agents.
    fn collect_from_workers(&mut self) {
        let room = self.most_unread();
        for worker in 0..self.workers.len() {
            let Worker { entries, failures, writes, .. } = &mut self.workers[worker];
            self.journal.append(entries);
            entries.list.shrink_to(room);
            self.failures.append(&mut std::mem::take(failures));
            let mut writes = std::mem::take(writes);
            writes.drain(..).for_each(|(index, column, bits)| self.write(index, column, bits));
            self.workers[worker].writes = writes;
        }
    }

    fn most_unread(&self) -> usize {
        limits::UNREAD_HAPPENINGS.max(limits::UNREAD_PER_AGENT * self.seats.count as usize)
    }

    #[inline(always)]
    fn write(&mut self, index: u32, column: usize, bits: u32) {
        let seat = Seat::of(index);
        self.world.columns[column].replace(index as usize, bits);
        self.pages[seat.page].changed[column] |= 1 << seat.block;
    }

    fn lend<T: Scalar>(&mut self, column: usize) -> &mut [T] {
        self.pages.iter_mut().for_each(|page| page.changed[column] = u64::MAX);
        &mut T::slice_mut(&mut self.world.columns[column])[..self.seats.count as usize]
    }

    fn typed_column<T: Scalar>(&self, param: impl Lookup<ParamId>) -> Result<usize> {
        let param = self.world.chart.param(param)?;
        if param.ty() != T::TYPE {
            return Err(self.world.chart.wrong_type(param.index() as u32, T::TYPE));
        }
        Ok(param.index())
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

fn summary(failures: &[(AgentId, Error)]) -> Result<()> {
    let [(agent, error), others @ ..] = failures else { return Ok(()) };
    let others =
        if others.is_empty() { String::new() } else { format!(" (and {} more)", others.len()) };
    let about = |problem: &Diagnostic| Diagnostic {
        message: format!("agent {agent}{others}: {}", problem.message),
        ..problem.clone()
    };
    Err(Error::new(error.kind(), error.diagnostics().iter().map(about)))
}

impl Clone for Crowd {
    fn clone(&self) -> Self {
        let mut copy = self.empty_twin(Arc::clone(&self.world.chart));
        copy.restore(&self.snapshot()).expect("it has the same chart");
        (copy.jumps, copy.first_edits) = (self.jumps, self.first_edits.clone());
        copy
    }
}

impl fmt::Debug for Crowd {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Crowd")
            .field("time", &self.time())
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}
