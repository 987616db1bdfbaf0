//! One agent.

mod chores;
mod questions;
mod save;

use std::{cell::Cell, fmt, sync::Arc, time::Duration};

use chores::Chores;
pub use save::Snapshot;

use crate::{
    arg::Arg,
    chart::{
        Chart, Edits, EventId, GuardId, Lookup, Moves, NO_DATA, Named, ParamId, ParamOf, ROOT,
        StateId, Verb,
    },
    error::Result,
    name::Name,
    persist::Adjustment,
    random,
    step::{
        self, Agent, Call, CallState, Executor, Goto, Host, Playing, TaskRef, View,
        animation::Shown,
    },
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
    pub(crate) chores: Option<Box<Chores>>,
    /// The edits that its chart had when it was made. Its saves list the later ones.
    first_edits: Option<Arc<Edits>>,
}

impl Machine {
    /// A machine that has not started, so that its parameters can be set first. It has a seed of
    /// its own, which is another in each run of the game.
    #[inline]
    pub fn new(chart: Arc<Chart>) -> Self {
        Self::with_seed(chart, random::fresh_seed())
    }

    /// Like [`new`](Self::new), with a seed for its random choices. Machines with the same seed and
    /// inputs choose alike, as a replay or a networked game needs.
    #[inline]
    pub fn with_seed(chart: Arc<Chart>, seed: u64) -> Self {
        let (agent, first_edits) = (Agent::new(&chart, seed), chart.first_edits());
        Self::from_agent(chart, agent, first_edits)
    }

    /// Enters the initial states and settles. Any other call that takes a host starts the machine
    /// too, and on one that has started this only settles.
    pub fn start(&mut self, host: &mut impl Host) -> Result<()> {
        self.rare_call(Call::Settle, host).map(drop)
    }

    /// Exits every state and aborts every task, also in a machine that has finished. What the exits
    /// send is dropped. It then ignores all input until [`restart`](Self::restart) or a load.
    pub fn stop(&mut self, host: &mut impl Host) -> Result<()> {
        self.replace_orders(&[]);
        self.rare_call(Call::Stop, host).map(drop)
    }

    /// Stops it, and makes it as new, for a pool: its parameters have their defaults, and the next
    /// call starts it. Its next seed follows from its last.
    pub fn restart(&mut self, host: &mut impl Host) -> Result<()> {
        let outcome = self.stop(host);
        // A late result from its last life must not find a run with the same id.
        let runs = self.agent.runs(&self.chart);
        self.agent = Agent::new(&self.chart, random::next_seed(self.seed()));
        self.agent.set_runs(&self.chart, runs);
        self.record_jump();
        outcome
    }

    /// Lets `dt` pass. Timers fire at their own moments inside it, and then active states update.
    #[inline]
    pub fn tick(&mut self, dt: impl Seconds, host: &mut impl Host) -> Result<()> {
        let dt = step::tick_length(&self.chart, self.agent.now, dt)?;
        self.call(Call::Tick(dt), host).map(drop)
    }

    #[inline(always)]
    pub(crate) fn sleep_through(&mut self, dt: Duration) -> bool {
        self.chores.is_none()
            && step::tick_length(&self.chart, self.agent.now, dt)
                .is_ok_and(|dt| self.agent.sleep_through(&self.chart, dt))
    }

    /// Runs the active states' `fixed_update`, for physics. Only [`tick`](Self::tick) moves the clock.
    pub fn fixed_update(&mut self, dt: impl Seconds, host: &mut impl Host) -> Result<()> {
        let dt = step::tick_length(&self.chart, 0, dt)?;
        self.call(Call::FixedUpdate(dt), host).map(drop)
    }

    /// Delivers an event, and returns whether a transition took it at once.
    ///
    /// An event that the chart does not know is an error. For an input that goes to many charts,
    /// use [`offer`](Self::offer).
    #[inline]
    pub fn send<E: Lookup<EventId>>(&mut self, event: E, host: &mut impl Host) -> Result<bool> {
        if E::HAS_DATA {
            return self.send_with(event, NO_DATA, host);
        }
        let event = event.index_in(&self.chart)?;
        if self.chores.is_some() {
            return self.call(Call::Send(&{ self.chart.events[event].blank }), host);
        }
        let (chart, call) = (&*self.chart, &mut CallState::default());
        Executor::new(chart, &mut self.agent, call, host)
            .perform(Call::Send(&chart.events[event].blank))
    }

    /// Delivers an event with data, such as `&[("damage", 20)]`. Other fields have their defaults.
    #[inline]
    pub fn send_with<'v>(
        &mut self,
        event: impl Lookup<EventId>,
        data: &[(impl Name, impl Into<Arg<'v>> + Copy)],
        host: &mut impl Host,
    ) -> Result<bool> {
        let event = self.chart.make_event(event, data)?;
        self.call(Call::Send(&event), host)
    }

    /// Like [`send`](Self::send), but an event that the chart does not know is just not taken.
    pub fn offer(&mut self, event: impl Lookup<EventId>, host: &mut impl Host) -> Result<bool> {
        self.offer_with(event, NO_DATA, host)
    }

    /// Like [`offer`](Self::offer), for an event with data.
    pub fn offer_with<'v>(
        &mut self,
        event: impl Lookup<EventId>,
        data: &[(impl Name, impl Into<Arg<'v>> + Copy)],
        host: &mut impl Host,
    ) -> Result<bool> {
        match self.chart.offered_event(event, data)? {
            Some(event) => self.rare_call(Call::Send(&event), host),
            None => self.start(host).map(|()| false),
        }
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
        let target = how.checked(&self.chart, self.chart.state(state)?.ix())?;
        self.rare_call(Call::Goto(target, how), host)
    }

    /// Changes state, and suspends what a [`goto`](Self::goto) would exit. It does not move if the
    /// state is active or suspended already, or a lock is in the way.
    pub fn push(&mut self, state: impl Lookup<StateId>, host: &mut impl Host) -> Result<bool> {
        self.push_with(state, Goto::default(), host)
    }

    /// Pushes a state, with options.
    pub fn push_with(
        &mut self,
        state: impl Lookup<StateId>,
        how: Goto,
        host: &mut impl Host,
    ) -> Result<bool> {
        self.goto_with(state, how.of(Verb::Push), host)
    }

    /// Exits what was pushed last, and resumes what that suspended. It does not move if nothing is
    /// suspended, or a lock is in the way.
    pub fn pop(&mut self, host: &mut impl Host) -> Result<bool> {
        self.pop_with(Goto::default(), host)
    }

    /// Pops, with options.
    pub fn pop_with(&mut self, how: Goto, host: &mut impl Host) -> Result<bool> {
        self.rare_call(Call::Goto(ROOT, how.of(Verb::Pop)), host)
    }

    /// Ends a run of a task, for its tree to see in the next tick. Returns `false`, and does
    /// nothing, if that run is over. A task's name stands for whichever run of it there is now.
    pub fn finish_task(&mut self, task: impl TaskRef, succeeded: bool) -> Result<bool> {
        self.rare_call(Call::FinishTask(task.runs(&self.chart)?, succeeded), &mut ())
    }

    /// Sets a parameter, within its limits. Nothing follows from that until the next call. A named
    /// value is given by its name or its index.
    #[inline]
    pub fn set<'v, V: Into<Arg<'v>>>(&mut self, param: impl ParamOf<V>, value: V) -> Result<()> {
        let (param, bits) = self.chart.check_param(param, value.into())?;
        if self.chores.is_some() {
            self.record_set(param, bits);
        }
        self.agent.set_param(&self.chart, param, bits, true);
        Ok(())
    }

    /// Gives a parameter its default, as if nothing had written it.
    pub fn reset(&mut self, param: impl Lookup<ParamId>) -> Result<()> {
        let param = param.index_in(&self.chart)?;
        let default = self.chart.params.defaults[param as usize];
        self.recorder().into_iter().for_each(|(recorder, view)| recorder.reset(view.chart, param));
        self.agent.set_param(&self.chart, param, default, false);
        Ok(())
    }

    /// Answers a game guard from now on, and in saves. While the answer is `false`, a host that
    /// answers guards is still asked.
    pub fn answer(&mut self, guard: impl Lookup<GuardId>, answer: bool) -> Result<()> {
        let guard = guard.index_in(&self.chart)?;
        if self.agent.set_answer(&self.chart, guard, answer)
            && let Some((recorder, view)) = self.recorder()
        {
            recorder.answer(view.chart, guard, answer);
        }
        Ok(())
    }

    /// Swaps in a changed chart. States, timers and written parameters that it still has are kept,
    /// removed states exit, what is missing is entered, and the machine settles. It returns what was not kept.
    ///
    /// A change that would run into an endless loop by the chart's own logic is refused, and the
    /// machine is left as it was.
    pub fn reload(&mut self, chart: Arc<Chart>, host: &mut impl Host) -> Result<Vec<Adjustment>> {
        // The trial runs no hooks, so it proves nothing if the game's answers played a part.
        let mut absent = TrialHost::default();
        let mut copy = self.clone();
        copy.agent.answers.clear();
        let trial = copy.swap(Arc::clone(&chart), &mut absent);
        if !absent.was_asked.get() {
            trial?;
        }
        let outcome = match self.recorder() {
            Some(_) => self.record_reload(chart, host),
            None => self.swap(chart, host),
        };
        outcome.inspect(|adjustments| self.note_adjustments(adjustments))
    }

    fn swap(&mut self, chart: Arc<Chart>, host: &mut impl Host) -> Result<Vec<Adjustment>> {
        let old = Arc::clone(&self.chart);
        let moves = Moves::between(&old.hierarchy, &chart.hierarchy);
        let departure = self.execute(host, |it| it.leave_for(&chart, &moves));
        (self.agent, self.chart) = (Agent::new(&chart, 0), Arc::clone(&chart));
        host.reloaded(&chart);
        let mut adjustments = self.execute(host, |it| it.arrive(departure, &moves))?;
        adjustments.extend(chart.forgotten_events(&old));
        Ok(adjustments)
    }

    /// The seed of its random choices. [`with_seed`](Self::with_seed) repeats them.
    pub fn seed(&self) -> u64 {
        self.agent.seed
    }

    /// The chart that it runs.
    #[inline]
    pub fn chart(&self) -> &Arc<Chart> {
        &self.chart
    }

    /// A parameter's value.
    #[inline]
    pub fn get(&self, param: impl Lookup<ParamId>) -> Result<Value> {
        self.view().get(param)
    }

    /// Whether a state is active. A name that several states share means any of them, and one that
    /// the chart does not have gives `false`.
    #[inline]
    pub fn is_in(&self, state: impl Lookup<StateId>) -> bool {
        self.view().find_active(state).is_some()
    }

    /// The active states in file order, each before its children.
    pub fn active(&self) -> impl Iterator<Item = Named<'_, StateId>> {
        self.view().active().skip(1).map(|state| self.chart.named(state))
    }

    /// The innermost active states in file order: one, or one for each region.
    pub fn leaves(&self) -> impl Iterator<Item = Named<'_, StateId>> {
        self.view().leaves().map(|state| self.chart.named(state))
    }

    /// The innermost active state; with parallel regions, the first region's.
    pub fn current(&self) -> Option<Named<'_, StateId>> {
        self.leaves().next()
    }

    /// The innermost state that was exited last.
    pub fn previous(&self) -> Option<Named<'_, StateId>> {
        Some(self.agent.previous)
            .filter(|&state| state != ROOT)
            .map(|state| self.chart.named(state))
    }

    /// Whether it has reached a final state at the top level or was stopped, and so ignores all input.
    pub fn is_finished(&self) -> bool {
        self.agent.is_finished
    }

    /// The sum of all ticks.
    pub fn time(&self) -> Duration {
        time::duration(self.agent.now)
    }

    /// For how long a state has been active, if it is that or suspended.
    pub fn time_in(&self, state: impl Lookup<StateId>) -> Option<Duration> {
        let view = self.view();
        let states = self.chart.states_called(&state);
        let state = states.iter().find(|&&it| view.is_active(it)).into_iter().chain(&states);
        state.into_iter().find_map(|&it| view.time_in(it)).map(time::duration)
    }

    /// The clips to show now, layer by layer.
    #[inline]
    pub fn clips(&self) -> impl Iterator<Item = Playing<'_>> {
        Shown::of(self.view()).clips()
    }

    /// The clips as they will stand after `time` if no state changes. A game that ticks at a fixed
    /// rate draws its frames in between with this.
    pub fn clips_after(&self, time: Duration) -> impl Iterator<Item = Playing<'_>> {
        let now = self.agent.now.saturating_add(time::nanos(time));
        Shown { now, ..Shown::of(self.view()) }.clips()
    }

    /// Each animator value by name. It is `false` or 0 until a state sets it.
    pub fn animator(&self) -> impl Iterator<Item = (&str, Value)> {
        Shown::of(self.view()).animator_values()
    }

    #[inline(always)]
    fn call(&mut self, call: Call, host: &mut impl Host) -> Result<bool> {
        if self.chores.is_some() {
            std::hint::cold_path();
            return self.rare_call(call, host);
        }
        self.perform(call, host)
    }

    /// For a call that is not worth a copy of the executor of its own.
    #[inline(always)]
    fn rare_call(&mut self, call: Call, host: &mut impl Host) -> Result<bool> {
        // A result that comes back in registers lets the usual path's stay there too.
        let mut outcome = false;
        self.call_with_chores(call, host, &mut outcome).map(|()| outcome)
    }

    #[inline(always)]
    fn perform(&mut self, call: Call, host: &mut impl Host) -> Result<bool> {
        Executor::new(&self.chart, &mut self.agent, &mut CallState::default(), host).perform(call)
    }

    fn execute<H: Host, T>(&mut self, host: &mut H, act: impl FnOnce(&mut Executor<H>) -> T) -> T {
        act(&mut Executor::new(&self.chart, &mut self.agent, &mut CallState::default(), host))
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> View<'_, '_> {
        View { chart: &self.chart, agent: &self.agent }
    }
}

/// Stands in for the game in a trial run, and notes whether the game's answers were wanted.
#[derive(Default)]
struct TrialHost {
    was_asked: Cell<bool>,
}

impl Host for TrialHost {
    fn guard(&self, _: Named<GuardId>) -> bool {
        self.was_asked.set(true);
        false
    }
}

impl Clone for Machine {
    fn clone(&self) -> Self {
        let (chart, first_edits) = (Arc::clone(&self.chart), self.first_edits.clone());
        let mut copy = Self::from_agent(chart, self.agent.clone(), first_edits);
        copy.replace_orders(self.waiting_orders());
        copy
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
