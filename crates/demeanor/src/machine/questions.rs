//! Questions to a machine. They ask the host's guards, run no hooks and change nothing.

use super::Machine;
use crate::{
    chart::{self, EventId, GuardId, Lookup, NO_DATA, Named, ROOT, StateId, TaskId},
    error::{ErrorKind, Result},
    explanation::Explanation,
    name::Name,
    step::{Host, Lookout, TaskRun},
    value::Value,
};

impl Machine {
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
        let state = self.chart.state(state)?.ix();
        Ok(self.clone().run().why_state(state, host))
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
    pub fn why_event_with(
        &self,
        event: impl Lookup<EventId>,
        data: &[(impl Name, impl Into<Value> + Copy)],
        host: &impl Host,
    ) -> Result<Vec<Explanation>> {
        let event = self.chart.make_event(self.chart.event(event)?, data)?;
        Ok(self.clone().run().why_event(&event, host))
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
        let target =
            self.clone().run().call(&mut Lookout { host, target: None }, |run, lookout| {
                lookout.target = None;
                run.deliver(&event, lookout);
                lookout.target
            })?;
        Ok(target.map(|state| self.chart.named(state)))
    }

    /// The tasks that its trees are waiting for.
    pub fn running_tasks(&self) -> Vec<Named<'_, TaskId>> {
        let mut tasks = Vec::new();
        self.clone().run().for_each_running_task(|it| tasks.push(self.chart.named(it.task)));
        tasks
    }

    /// The run of a task that a tree is waiting for. If there are several, it is the latest.
    pub fn task_run(&self, task: impl Lookup<TaskId>) -> Result<Option<TaskRun>> {
        let (task, mut latest) = (task.index_in(&self.chart)?, None);
        self.clone().run().for_each_running_task(|it| {
            latest = latest.max((it.task == task).then_some(it.run));
        });
        Ok(latest)
    }

    /// What a game guard is now, by [`answer`](Self::answer) and by the host. `None` if neither says.
    pub fn answer_of(&self, guard: impl Lookup<GuardId>, host: &impl Host) -> Result<Option<bool>> {
        Ok(self.agent.answer(self.chart.guard(guard)?, host))
    }

    /// The value that an expression has now, for consoles and tests. It is compiled on each call.
    pub fn evaluate(&self, expression: &str, host: &impl Host) -> Result<Value> {
        let typed = chart::standalone(&self.chart, &expression.into(), ROOT, &[]);
        let typed = typed.map_err(|problem| problem.into_error(ErrorKind::InvalidChart))?;
        let mut copy = self.clone();
        let mut run = copy.run();
        let bits = run.try_evaluate(&typed.expr, None, host);
        run.end().map(|()| Value::from_bits(bits.unwrap_or(0), typed.ty))
    }
}
