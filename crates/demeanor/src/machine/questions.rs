//! Questions to a machine. They ask the host's guards, run no hooks and change nothing.

use std::time::Duration;

use super::Machine;
use crate::{
    arg::{Arg, FromArg},
    chart::{
        Args, CooldownId, EventId, GuardId, Ix, Lookup, NO_DATA, Named, ParamOf, StateId, TagId,
        TaskId,
    },
    debug::Explanation,
    error::{ErrorKind, Result},
    name::Name,
    step::{CallState, Cx, Host, Reader, TaskRun},
    value::Value,
};

impl Machine {
    /// Whether a state with this tag is active. A tag that the chart does not have gives `false`.
    pub fn has_tag(&self, tag: impl Lookup<TagId>) -> bool {
        self.view().is_any_active(self.chart.states_tagged(tag))
    }

    /// Whether a state is suspended.
    pub fn is_suspended(&self, state: impl Lookup<StateId>) -> bool {
        self.view().find_suspended(state).is_some()
    }

    /// The suspended states in file order, each before its children.
    pub fn suspended(&self) -> impl Iterator<Item = Named<'_, StateId>> {
        self.agent.waiting.stack.all().map(|it| self.chart.named(it.state))
    }

    pub(crate) fn suspended_leaves(&self) -> impl Iterator<Item = Named<'_, StateId>> {
        let (stack, tree) = (&self.agent.waiting.stack, &self.chart.hierarchy);
        self.suspended().filter(|it| stack.within(it.ix() + 1..tree[it.ix()].end).next().is_none())
    }

    /// What is left of a cooldown that transitions share. It is zero once that is over.
    pub fn cooldown_left(&self, cooldown: impl Lookup<CooldownId>) -> Result<Duration> {
        self.view().cooldown_left(cooldown)
    }

    /// A parameter's value as its type, as in `get_as::<f32>("dist")`. A named value is read as a
    /// `&str`, or as an enum with `#[derive(Name)]`.
    #[inline]
    pub fn get_as<'a, V: FromArg<'a>>(&'a self, param: impl ParamOf<V>) -> Result<V> {
        self.view().get_as(param)
    }

    /// Says what keeps each transition into a state from firing now.
    ///
    /// ```
    /// # use demeanor::{Chart, Machine, from};
    /// let chart = Chart::builder()
    ///     .param("dist", 30.0)
    ///     .state("idle")
    ///     .state("rush")
    ///     .transition(from("idle").guard("dist < 10").to("rush"))
    ///     .build()?;
    /// let mut enemy = Machine::new(chart);
    /// enemy.start(&mut ())?;
    /// assert_eq!(
    ///     enemy.why("rush", &())?[0].to_string(),
    ///     "idle → rush (if dist < 10): the guard `dist < 10` is false with dist = 30.0",
    /// );
    /// # Ok::<(), demeanor::Error>(())
    /// ```
    pub fn why(&self, state: impl Lookup<StateId>, host: &impl Host) -> Result<Vec<Explanation>> {
        let states = self.chart.states_asked_about(state)?;
        Ok(self.read(host, |reader| {
            states.into_iter().flat_map(|it| reader.why_state(it, &[])).collect()
        }))
    }

    /// Says what would keep each transition that waits for an event from taking it now. What its
    /// listeners would change first is not taken into account.
    pub fn why_event(
        &self,
        event: impl Lookup<EventId>,
        host: &impl Host,
    ) -> Result<Vec<Explanation>> {
        self.why_event_with(event, NO_DATA, host)
    }

    /// Like [`why_event`](Self::why_event), for an event with data.
    pub fn why_event_with<'v>(
        &self,
        event: impl Lookup<EventId>,
        data: &[(impl Name, impl Into<Arg<'v>> + Copy)],
        host: &impl Host,
    ) -> Result<Vec<Explanation>> {
        let event = self.chart.make_event(event, data)?;
        Ok(self.read(host, |reader| reader.why_event(&event)))
    }

    /// The target of the transition that an event would take now, without sending it.
    ///
    /// The event is tried on a copy, which asks the host's guards and runs none of its hooks.
    pub fn leads_to(
        &self,
        event: impl Lookup<EventId>,
        host: &impl Host,
    ) -> Result<Option<Named<'_, StateId>>> {
        let Some(event) = self.chart.offered_event(event, NO_DATA)? else { return Ok(None) };
        let target = self.clone().execute(&mut TargetHost { host, target: None }, |executor| {
            executor.settled(|it| {
                it.host.target = None;
                it.deliver(&event);
                it.host.target
            })
        })?;
        Ok(target.map(|state| self.chart.named(state)))
    }

    /// The tasks that its trees are waiting for.
    pub fn running_tasks(&self) -> Vec<Named<'_, TaskId>> {
        let mut tasks = Vec::new();
        self.view().for_each_running_task(|it| tasks.push(self.chart.named(it.task)));
        tasks
    }

    /// The run of a task that a tree is waiting for. If there are several, it is the latest.
    pub fn task_run(&self, task: impl Lookup<TaskId>) -> Result<Option<TaskRun>> {
        Ok(self.view().latest_run(task.index_in(&self.chart)?).and_then(|it| it.run))
    }

    /// The arguments that that run started with.
    pub fn task_args(&self, task: impl Lookup<TaskId>) -> Result<Option<Args<'_>>> {
        Ok(self.view().latest_run(task.index_in(&self.chart)?).map(|it| it.args))
    }

    /// What a game guard is now, by [`answer`](Self::answer) and by the host. `None` if neither says.
    pub fn answer_of(&self, guard: impl Lookup<GuardId>, host: &impl Host) -> Result<Option<bool>> {
        guard.index_in(&self.chart).map(|guard| self.read(host, |reader| reader.answer(guard)))
    }

    /// The value that an expression has now, for consoles and tests. It is compiled on each call.
    pub fn evaluate(&self, expression: &str, host: &impl Host) -> Result<Value> {
        let typed = self.chart.compile(&expression.into());
        let typed = typed.map_err(|problem| problem.into_error(ErrorKind::InvalidChart))?;
        self.clone().execute(&mut (), |it| {
            let bits = it.context.reader(host).evaluate(&typed.expr, None);
            it.context.end().map(|()| Value::from_bits(bits, typed.ty.stored()))
        })
    }

    pub(crate) fn read<H: Host, T>(&self, host: &H, ask: impl FnOnce(Reader<H>) -> T) -> T {
        ask(Reader { view: self.view(), call: &CallState::default(), host })
    }
}

/// Passes guards on to the game in a trial run, and notes the first target that is reached.
struct TargetHost<'a, H> {
    host: &'a H,
    target: Option<Ix>,
}

impl<H: Host> Host for TargetHost<'_, H> {
    fn try_guard(&self, guard: Named<GuardId>) -> Option<bool> {
        self.host.try_guard(guard)
    }

    fn changed(&mut self, cx: &mut Cx) {
        self.target = self.target.or(cx.target().map(Named::ix));
    }
}
