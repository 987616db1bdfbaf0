//! One machine on one entity.

mod game;
mod inbox;
mod run;

use std::{collections::VecDeque, sync::Arc};

use bevy_asset::Handle;
use bevy_ecs::{change_detection::Tick, prelude::*};
use bevy_log::error;
use demeanor::{
    Arg, Args, Chart, GuardId, Machine, NameOf, ParamId, ParamOf, Save, StateId, TagId, TaskId,
    TaskRef, TaskRun,
    tooling::{ChartAccess, MachineAccess, Order},
};
use inbox::Step;
pub(crate) use run::{Ticked, load, tick};

use crate::{ChartAsset, fed_param::FedParam, subscription::Subscription};

/// An entity's state machine.
///
/// Its events, changes of state, parameters and saves are taken in order in the next
/// [`Tick`](crate::DemeanorSystems::Tick), however long the chart takes to load. Mistakes, such
/// as an unknown name, are logged. When it is despawned, removed or replaced, it stops first.
#[derive(Component, Clone)]
#[component(on_insert = run::seed, on_discard = run::stop, clone_behavior = Ignore)]
pub struct Agent {
    machine: Option<Machine>,
    /// Set while it is *steady*: it waits for no chart, and holds nothing back. It is the last change
    /// of the chart assets that it has looked at, so it is out of date once there is another.
    steady_for: Option<Tick>,
    details: Box<Details>,
}

/// What a frame in which nothing happens does not read. Such a frame's time goes with the size of an `Agent`.
#[derive(Clone)]
struct Details {
    subscription: Subscription,
    seed: Option<u64>,
    /// That of the machine, which cannot lend it while it runs.
    own_chart: Option<Arc<Chart>>,
    /// A changed chart, which is swapped in by the next tick.
    next_chart: Option<Arc<Chart>>,
    held: VecDeque<Step>,
    /// The tasks that were running at the end of the last tick.
    running: Vec<TaskId>,
}

impl Agent {
    /// An agent that starts once its chart has loaded.
    pub fn new(chart: Handle<ChartAsset>) -> Self {
        let details = Details {
            subscription: Subscription::new(chart),
            seed: None,
            own_chart: None,
            next_chart: None,
            held: VecDeque::new(),
            running: Vec::new(),
        };
        Self { machine: None, steady_for: None, details: Box::new(details) }
    }

    /// Seeds its random choices, in place of [`Seeds`](crate::Seeds). Agents with the same seed and
    /// inputs choose alike.
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.details.seed = Some(seed);
        self
    }

    /// Its chart.
    pub fn chart(&self) -> &Handle<ChartAsset> {
        &self.details.subscription.handle
    }

    /// Swaps in another chart once that has loaded, as a reload does. What is asked after this
    /// waits for it.
    pub fn set_chart(&mut self, chart: Handle<ChartAsset>) {
        self.details.subscription = Subscription::new(chart);
        (self.details.next_chart, self.steady_for) = (None, None);
        if self.machine.is_some() {
            self.hold(Step::AwaitChart);
        }
    }

    /// The machine, for its states, parameters, clips, saves and explanations. It is `None` until
    /// the chart has loaded.
    #[inline]
    pub fn machine(&self) -> Option<&Machine> {
        self.machine.as_ref()
    }

    /// Whether a state is active.
    pub fn is_in(&self, state: impl NameOf<StateId>) -> bool {
        self.machine.as_ref().is_some_and(|machine| machine.is_in(state))
    }

    /// Whether a state with this tag is active.
    pub fn has_tag(&self, tag: impl NameOf<TagId>) -> bool {
        self.machine.as_ref().is_some_and(|machine| machine.has_tag(tag))
    }

    /// Whether a tree is waiting for this task.
    pub fn is_running(&self, task: impl NameOf<TaskId>) -> bool {
        let task = self
            .machine
            .as_ref()
            .and_then(|it| it.chart().tasks().find(|known| known.is(task.spelling())));
        task.is_some_and(|task| self.details.running.contains(&task.id()))
    }

    /// The run of a task that a tree is waiting for, for [`finish_task`](Self::finish_task).
    pub fn task_run(&self, task: impl NameOf<TaskId>) -> Option<TaskRun> {
        self.machine.as_ref()?.task_run(task).ok()?
    }

    /// The arguments of a task that a tree is waiting for.
    pub fn task_args(&self, task: impl NameOf<TaskId>) -> Option<Args<'_>> {
        self.machine.as_ref()?.task_args(task).ok()?
    }

    /// Sets a parameter.
    pub fn set<'v, V: Into<Arg<'v>>>(
        &mut self,
        param: impl NameOf<ParamId> + ParamOf<V>,
        value: V,
    ) {
        if !self.holds_back()
            && let Some(machine) = &mut self.machine
            && machine.waiting_orders().is_empty()
        {
            return machine.set(param, value).unwrap_or_else(|error| error!("{error}"));
        }
        self.order(Order::Set { param: param.spelling().to_owned(), value: value.into().into() });
    }

    /// Takes on a [`save`](Self::save). The markers follow. Observers hear
    /// [`Unloaded`](crate::Unloaded) and [`Loaded`](crate::Loaded) in place of exits and entries.
    pub fn load(&mut self, save: Save) {
        self.hold(Step::Load(Box::new(save)));
    }

    /// Answers a game guard from now on, if the chart has it. A guard that is asked before it has
    /// an answer is a mistake.
    pub fn answer(&mut self, guard: impl NameOf<GuardId>, answer: bool) {
        _ = self.machine.as_mut().map(|machine| machine.answer(guard.spelling(), answer));
        if self.is_about_to_jump() {
            self.order(Order::Answer { guard: guard.spelling().to_owned(), answer });
        }
    }

    /// Ends a run of a task. Returns `false`, and does nothing, if that run is over. A task's name
    /// stands for whichever run of it there is now.
    pub fn finish_task(&mut self, task: impl TaskRef, succeeded: bool) -> bool {
        let outcome = self.machine.as_mut().map(|machine| machine.finish_task(task, succeeded));
        outcome.is_some_and(|it| it.inspect_err(|error| error!("{error}")) == Ok(true))
    }

    /// Sets a parameter for the orders that wait too. `read` is cheaper to call twice than its value is to keep.
    #[inline(always)]
    pub(crate) fn feed<V: Into<Arg<'static>>>(
        &mut self,
        param: &mut FedParam,
        read: impl Fn() -> V,
    ) {
        let Some(machine) = &mut self.machine else { return };
        let Some(id) = param.id_in(machine.chart()) else { return };
        if let Err(error) = machine.set(id, read()) {
            param.warn(error);
        } else if self.is_about_to_jump() {
            self.feed_again(&param.name, read().into());
        }
    }

    #[cold]
    fn feed_again(&mut self, param: &str, value: Arg) {
        if self.details.next_chart.as_ref().is_none_or(|chart| chart.try_param(param).is_some()) {
            self.order(Order::Set { param: param.to_owned(), value: value.into() });
        }
    }

    /// Its chart, and the one that it is about to take on.
    pub(crate) fn charts(&self) -> impl Iterator<Item = &Arc<Chart>> {
        self.machine.iter().map(Machine::chart).chain(&self.details.next_chart)
    }
}
