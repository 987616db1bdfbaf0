//! One agent.

mod eavesdropper;
mod questions;
mod recording;
mod save;
mod tap;

use std::{fmt, sync::Arc, time::Duration};

pub use recording::Recording;
pub use save::Snapshot;
pub use tap::{Note, Piece, Verb};

use crate::{
    chart::{Chart, EventId, Lookup, Named, ParamId, ROOT, StateId, TaskId},
    error::Result,
    name::Name,
    save::Adjustment,
    step::{self, Absent, Agent, Call, Goto, Host, Playing, Run, Work},
    time::{self, Seconds},
    value::Value,
};

/// One agent that runs a [`Chart`].
///
/// It is plain data with no pointers into the game, and once warm it does not allocate. The game
/// takes part through the [`Host`] that it passes to each call. For one struct per state, see
/// [`Fsm`](crate::Fsm).
///
/// ```
/// use demeanor::{Chart, Machine, from};
///
/// let chart = Chart::builder()
///     .param("dist", 30.0)
///     .state("idle")
///     .state("rush")
///     .transition(from("idle").guard("dist < 10").to("rush"))
///     .build()?;
///
/// let mut enemy = Machine::new(chart);
/// enemy.start(&mut ())?;
/// enemy.set("dist", 4.0)?;
/// enemy.tick(1.0 / 60.0, &mut ())?;
/// assert!(enemy.is_in("rush"));
/// # Ok::<(), demeanor::Error>(())
/// ```
pub struct Machine {
    chart: Arc<Chart>,
    agent: Agent,
    work: Work,
    recorder: Option<Box<recording::Recorder>>,
}

impl Machine {
    /// A machine that has not started, so that its parameters can be set first.
    pub fn new(chart: Arc<Chart>) -> Self {
        Self::with_seed(chart, 0)
    }

    /// Like [`new`](Self::new), with a seed for its random choices. Machines with the same seed and
    /// inputs choose alike, so give each enemy its own.
    pub fn with_seed(chart: Arc<Chart>, seed: u64) -> Self {
        let agent = Agent::new(&chart, seed);
        Self::from_agent(chart, agent)
    }

    /// Enters the initial states and settles. Any other call that takes a host starts the machine
    /// too, and on one that has started this only settles.
    pub fn start(&mut self, host: &mut impl Host) -> Result<()> {
        self.call(Call::Settle, host).map(drop)
    }

    /// Lets `dt` pass. Timers fire at their own moments inside it, and then active states update.
    #[inline]
    pub fn tick(&mut self, dt: impl Seconds, host: &mut impl Host) -> Result<()> {
        let dt = step::tick_length(self.agent.status.now, dt)?;
        self.call(Call::Tick(dt), host).map(drop)
    }

    /// Runs the active states' `fixed_update`, for physics. Only [`tick`](Self::tick) moves the clock.
    pub fn fixed_update(&mut self, dt: impl Seconds, host: &mut impl Host) -> Result<()> {
        let dt = step::tick_length(0, dt)?;
        self.call(Call::FixedUpdate(dt), host).map(drop)
    }

    /// Delivers an event, and returns whether a transition took it at once.
    ///
    /// A name that the chart does not know is an event like any other that nothing takes. To catch
    /// a misspelling, look it up with [`Chart::event`] first.
    #[inline]
    pub fn send(&mut self, event: impl Lookup<EventId>, host: &mut impl Host) -> Result<bool> {
        let event = self.chart.event_index(event)?;
        if self.recorder.is_some() {
            let mut was_taken = false;
            self.record_send(event, host, &mut was_taken)?;
            return Ok(was_taken);
        }
        self.run().send(event, None, host)
    }

    /// Delivers an event with data, such as `&[("damage", 20)]`. Other fields have their defaults.
    #[inline]
    pub fn send_with(
        &mut self,
        event: impl Lookup<EventId>,
        data: &[(impl Name, impl Into<Value> + Copy)],
        host: &mut impl Host,
    ) -> Result<bool> {
        let event = self.chart.make_event(event, data)?;
        self.call(Call::Send(&event), host)
    }

    /// Changes state, and returns whether it moved: it does not if the state is active already,
    /// or a lock is in the way.
    pub fn goto(&mut self, state: impl Lookup<StateId>, host: &mut impl Host) -> Result<bool> {
        self.goto_with(state, Goto::default(), host)
    }

    /// Changes state, with options.
    pub fn goto_with(
        &mut self,
        state: impl Lookup<StateId>,
        how: Goto,
        host: &mut impl Host,
    ) -> Result<bool> {
        let target = self.chart.state(state)?.ix();
        self.call(Call::Goto(target, how), host)
    }

    /// Ends a task that is running, for its tree to see in the next tick. Returns `false`, and does
    /// nothing, if it is not running: a late result never reaches another state's tree.
    pub fn finish_task(&mut self, task: impl Lookup<TaskId>, succeeded: bool) -> Result<bool> {
        self.call(Call::FinishTask(task.index_in(&self.chart)?, succeeded), &mut ())
    }

    /// Sets a parameter. Nothing follows from that until the next call.
    #[inline]
    pub fn set(&mut self, param: impl Lookup<ParamId>, value: impl Into<Value>) -> Result<()> {
        let (param, bits) = self.chart.check_param(param, value.into())?;
        if self.recorder.is_some() {
            self.record_set(param, bits);
        }
        self.run().assign(param, bits);
        Ok(())
    }

    /// Swaps in a changed chart. States, parameters and timers that it still has are kept, removed
    /// states exit, what is missing is entered, and the machine settles. It returns what was not kept.
    ///
    /// A change that would run into an endless loop by the chart's own logic is refused, and the
    /// machine is left as it was.
    pub fn reload(&mut self, chart: Arc<Chart>, host: &mut impl Host) -> Result<Vec<Adjustment>> {
        // The trial runs no hooks, so it proves nothing if the game's answers played a part.
        let mut absent = Absent::default();
        let trial = self.clone().swap(Arc::clone(&chart), &mut absent);
        if !absent.was_asked.get() {
            trial?;
        }
        if self.recorder.is_some() {
            self.record_reload(chart, host)
        } else {
            self.swap(chart, host)
        }
    }

    fn swap(&mut self, chart: Arc<Chart>, host: &mut impl Host) -> Result<Vec<Adjustment>> {
        let luggage = self.run().leave_for(&chart, host);
        (self.agent, self.chart) = (Agent::new(&chart, 0), chart);
        host.reloaded(&self.chart);
        self.run().arrive(luggage, host)
    }

    /// The chart that it runs.
    pub fn chart(&self) -> &Arc<Chart> {
        &self.chart
    }

    /// A parameter's value.
    #[inline]
    pub fn get(&self, param: impl Lookup<ParamId>) -> Result<Value> {
        self.chart.read_param(&self.agent.params, param)
    }

    /// Whether a state is active. It is `false` for a name or an id that the chart does not have.
    #[inline]
    pub fn is_in(&self, state: impl Lookup<StateId>) -> bool {
        step::is_in(&self.chart, &self.agent.slots, state)
    }

    /// The active states in file order, each before its children.
    pub fn active(&self) -> impl Iterator<Item = Named<'_, StateId>> {
        step::active(&self.chart, &self.agent.slots).skip(1).map(|state| self.chart.named(state))
    }

    /// The innermost active states in file order: one, or one for each region.
    pub fn leaves(&self) -> impl Iterator<Item = Named<'_, StateId>> {
        step::leaves(&self.chart, &self.agent.slots).map(|state| self.chart.named(state))
    }

    /// The innermost active state; with parallel regions, the first region's.
    pub fn current(&self) -> Option<Named<'_, StateId>> {
        self.leaves().next()
    }

    /// The innermost state that was exited last.
    pub fn previous(&self) -> Option<Named<'_, StateId>> {
        Some(self.agent.status.previous)
            .filter(|&state| state != ROOT)
            .map(|state| self.chart.named(state))
    }

    /// Whether it has reached a final state at the top level, and so ignores all input.
    pub fn is_finished(&self) -> bool {
        self.agent.status.is_finished
    }

    /// The sum of all ticks.
    pub fn time(&self) -> Duration {
        time::duration(self.agent.status.now)
    }

    /// The time since a state was entered, if it is active.
    pub fn time_in(&self, state: impl Lookup<StateId>) -> Option<Duration> {
        let state = self.chart.state(state).ok().filter(|&state| self.is_in(state))?;
        let entered = self.agent.cells[usize::from(self.chart.tree[state.ix()].slot)];
        Some(time::duration(self.agent.status.now - entered))
    }

    /// The clips to show now, layer by layer.
    pub fn clips(&self) -> impl Iterator<Item = Playing<'_>> {
        self.clips_after(Duration::ZERO)
    }

    /// The clips as they will stand after `time` if no state changes. A game that ticks at a fixed
    /// rate draws its frames in between with this.
    pub fn clips_after(&self, time: Duration) -> impl Iterator<Item = Playing<'_>> {
        let moment = self.agent.status.now.saturating_add(time::nanos(time));
        step::clips(&self.chart, &self.agent.cells, moment)
    }

    /// Each animator value by name. It is `false` or 0 until a state sets it.
    pub fn animator(&self) -> impl Iterator<Item = (&str, Value)> {
        step::animator_values(&self.chart, &self.agent.cells)
    }

    #[inline(always)]
    fn call(&mut self, call: Call, host: &mut impl Host) -> Result<bool> {
        if self.recorder.is_some() {
            self.record_call(call, host)
        } else {
            self.run().perform_call(call, host)
        }
    }

    #[inline(always)]
    fn run(&mut self) -> Run<'_> {
        self.agent.run(&self.chart, &mut self.work)
    }
}

impl Clone for Machine {
    fn clone(&self) -> Self {
        Self::from_agent(Arc::clone(&self.chart), self.agent.clone())
    }
}

impl fmt::Debug for Machine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let active: Vec<String> = self.leaves().map(Named::path).collect();
        f.debug_struct("Machine")
            .field("time", &self.time())
            .field("active", &active)
            .finish_non_exhaustive()
    }
}
