//! One machine on one entity.

mod run;

use std::sync::Arc;

use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use bevy_log::{error, warn};
use demeanor::{Chart, Goto, Machine, Name, Save, TaskId, Value, limits};
pub(crate) use run::{load, tick};

use crate::{ChartAsset, subscription::Subscription};

/// An entity's state machine.
///
/// Its events, changes of state, parameters and saves are taken in order in the next
/// [`Tick`](crate::DemeanorSystems::Tick), however long the chart takes to load. Mistakes, such
/// as an unknown name, are logged.
#[derive(Component)]
pub struct Agent {
    subscription: Subscription,
    seed: u64,
    machine: Option<Machine>,
    /// A changed chart, which is swapped in by the next tick.
    next_chart: Option<Arc<Chart>>,
    inbox: Vec<Order>,
    answers: Vec<(String, bool)>,
    /// The tasks that were running at the end of the last tick.
    running: Vec<TaskId>,
}

enum Order {
    Set(String, Value),
    Send(String, Vec<(String, Value)>),
    Goto(String, Goto),
    Load(Box<Save>),
    /// What follows is for another chart, and waits until that has loaded.
    AwaitChart,
}

impl Agent {
    /// An agent that starts once its chart has loaded.
    pub fn new(chart: Handle<ChartAsset>) -> Self {
        Self {
            subscription: Subscription::new(chart),
            seed: 0,
            machine: None,
            next_chart: None,
            inbox: Vec::new(),
            answers: Vec::new(),
            running: Vec::new(),
        }
    }

    /// Seeds its random choices. Agents with the same seed and inputs choose alike.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Its chart.
    pub fn chart(&self) -> &Handle<ChartAsset> {
        &self.subscription.handle
    }

    /// Swaps in another chart once that has loaded, as a reload does. What is asked after this
    /// waits for it.
    pub fn set_chart(&mut self, chart: Handle<ChartAsset>) {
        (self.subscription, self.next_chart) = (Subscription::new(chart), None);
        self.inbox.extend(self.machine.is_some().then_some(Order::AwaitChart));
    }

    /// The machine, for its states, parameters, clips, saves and explanations. It is `None` until
    /// the chart has loaded.
    pub fn machine(&self) -> Option<&Machine> {
        self.machine.as_ref()
    }

    /// Whether a state is active.
    pub fn is_in(&self, state: impl Name) -> bool {
        self.machine.as_ref().is_some_and(|machine| machine.is_in(state))
    }

    /// Whether a tree is waiting for this task.
    pub fn is_running(&self, task: impl Name) -> bool {
        let task = self.machine.as_ref().and_then(|machine| machine.chart().task(task).ok());
        task.is_some_and(|task| self.running.contains(&task.id()))
    }

    /// Sets a parameter.
    pub fn set(&mut self, param: impl Name, value: impl Into<Value>) {
        let value = value.into();
        if let Some(machine) = &mut self.machine
            && self.inbox.is_empty()
            && self.next_chart.is_none()
        {
            return machine.set(param, value).unwrap_or_else(|error| error!("{error}"));
        }
        // A system that sets a value in each frame of a long load leaves only the last.
        let sets = self.inbox.iter_mut().rev().map_while(|order| match order {
            Order::Set(name, value) => Some((name, value)),
            _ => None,
        });
        match sets.into_iter().find(|(name, _)| *name == param.name()) {
            Some((_, earlier)) => *earlier = value,
            None => self.order(Order::Set(param.name().to_owned(), value)),
        }
    }

    /// Sends an event.
    pub fn send(&mut self, event: impl Name) {
        self.order(Order::Send(event.name().to_owned(), Vec::new()));
    }

    /// Sends an event with data, such as `&[("damage", 20)]`.
    pub fn send_with(&mut self, event: impl Name, data: &[(impl Name, impl Into<Value> + Copy)]) {
        let data = data.iter().map(|(field, value)| (field.name().to_owned(), (*value).into()));
        self.order(Order::Send(event.name().to_owned(), data.collect()));
    }

    /// Changes state, unless it is active already or a lock is in the way.
    pub fn goto(&mut self, state: impl Name) {
        self.goto_with(state, Goto::default());
    }

    /// Changes state, with options.
    pub fn goto_with(&mut self, state: impl Name, how: Goto) {
        self.order(Order::Goto(state.name().to_owned(), how));
    }

    /// Takes on a save from [`Machine::save`]. The markers follow, and no saved state enters.
    pub fn load(&mut self, save: Save) {
        self.order(Order::Load(Box::new(save)));
    }

    /// Sets the answer to a game guard, which is `false` until then.
    pub fn answer(&mut self, guard: impl Name, answer: bool) {
        match self.answers.iter_mut().find(|(name, _)| name == guard.name()) {
            Some((_, earlier)) => *earlier = answer,
            None => self.answers.push((guard.name().to_owned(), answer)),
        }
    }

    /// Ends a task. Returns `false`, and does nothing, if it is not running: a late result never
    /// reaches another state's tree.
    pub fn finish_task(&mut self, task: impl Name, succeeded: bool) -> bool {
        let outcome = self.machine.as_mut().map(|machine| machine.finish_task(task, succeeded));
        outcome.is_some_and(|it| it.inspect_err(|error| error!("{error}")) == Ok(true))
    }

    pub(crate) fn machine_mut(&mut self) -> Option<&mut Machine> {
        self.machine.as_mut()
    }

    fn order(&mut self, order: Order) {
        if self.inbox.len() < limits::WAITING_EVENTS {
            self.inbox.push(order);
        } else {
            warn!("an agent drops an input, since {} are waiting", limits::WAITING_EVENTS);
        }
    }
}
