//! One of a crowd's agents on an entity, and what it is asked to do.

use std::collections::VecDeque;

use bevy_ecs::prelude::*;
use demeanor::{
    Adjustment, AgentId, Arg, Crowd, GuardId, NameOf, ParamId, ParamOf, Save, TaskRun,
    tooling::{CrowdAccess, Order},
};

use super::seats::{Unseated, unseat};
use crate::orders;

/// Gives an entity an agent in a crowd, for as long as it has this component.
///
/// It takes the same orders as an [`Agent`](crate::Agent), which are carried out in the next
/// [`Tick`](crate::DemeanorSystems::Tick). [`Members`](crate::Members) reads its states.
///
/// Its markers follow the crowd's `load` and `restore`, and it gets a new agent if they leave it
/// without one. While it is `Disabled`, its agent's time stands still.
#[derive(Component, Clone)]
#[require(Unseated)]
#[component(on_discard = unseat, clone_behavior = Ignore)]
pub struct Member {
    pub(crate) crowd: Entity,
    pub(super) id: Option<AgentId>,
    /// The agent that it waits for, if it does not want a new one.
    pub(super) wanted: Option<AgentId>,
    pub(super) requests: Vec<Request>,
    /// A crowd has no stopped agents, so its agent is paused, and is not given what would start it.
    pub(super) is_stopped: bool,
}

#[derive(Clone)]
pub(super) enum Request {
    Order(Order),
    Load(Box<Save>),
    Finish(TaskRun, bool),
}

impl Member {
    /// A member of the crowd on this entity, with a new agent.
    pub fn of(crowd: Entity) -> Self {
        Self { crowd, id: None, wanted: None, requests: Vec::new(), is_stopped: false }
    }

    /// The entity for an agent that a load or a restore brings. It waits until the crowd has that agent.
    pub fn of_agent(crowd: Entity, agent: AgentId) -> Self {
        Self { wanted: Some(agent), ..Self::of(crowd) }
    }

    /// The entity with the [`AgentCrowd`](crate::AgentCrowd).
    pub fn crowd(&self) -> Entity {
        self.crowd
    }

    /// Its agent. It is `None` until the crowd's chart has loaded.
    pub fn id(&self) -> Option<AgentId> {
        self.id
    }

    /// Sets a parameter.
    pub fn set<'v, V: Into<Arg<'v>>>(
        &mut self,
        param: impl NameOf<ParamId> + ParamOf<V>,
        value: V,
    ) {
        self.order(Order::Set { param: param.spelling().to_owned(), value: value.into().into() });
    }

    /// Answers a game guard from now on, if the chart has it.
    pub fn answer(&mut self, guard: impl NameOf<GuardId>, answer: bool) {
        self.order(Order::Answer { guard: guard.spelling().to_owned(), answer });
    }

    /// Ends a run of a task, unless that is over.
    pub fn finish_task(&mut self, run: TaskRun, succeeded: bool) {
        self.requests.push(Request::Finish(run, succeeded));
    }

    /// Takes on the save of a member or of an agent, as [`Agent::load`](crate::Agent::load) does.
    pub fn load(&mut self, save: Save) {
        self.requests.push(Request::Load(Box::new(save)));
    }

    pub(crate) fn order(&mut self, order: Order) {
        let count = self.requests.len();
        let latest = self.requests.iter_mut().rev().map_while(|request| match request {
            Request::Order(order) => Some(order),
            _ => None,
        });
        let order = orders::merge(order, count, latest);
        self.requests.extend(order.map(Request::Order));
    }

    /// Whether what is written to its agent now may be undone before its next tick.
    #[inline]
    pub(crate) fn is_about_to_jump(&self) -> bool {
        self.requests
            .iter()
            .any(|it| matches!(it, Request::Load(_) | Request::Order(Order::Restart)))
    }

    /// Carries out what it has been asked, and reports each mistake and what each load has lost.
    pub(super) fn obey(
        &mut self,
        crowd: &mut Crowd,
        mut report: impl FnMut(demeanor::Result<Vec<Adjustment>>),
    ) {
        let Some(id) = self.id else { return };
        let mut requests = VecDeque::from(std::mem::take(&mut self.requests));
        while let Some(request) = requests.pop_front() {
            let outcome = match request {
                Request::Load(save) => crowd.load_agent(id, &save).map(|(losses, orders)| {
                    self.is_stopped = false;
                    orders.into_iter().rev().for_each(|it| requests.push_front(Request::Order(it)));
                    losses
                }),
                Request::Order(order) => self.carry_out(order, crowd, id).map(|()| Vec::new()),
                Request::Finish(..) if self.is_stopped => continue,
                Request::Finish(run, succeeded) => {
                    crowd.finish_task(id, run, succeeded).map(|_| Vec::new())
                }
            };
            report(outcome);
        }
    }

    fn carry_out(&mut self, order: Order, crowd: &mut Crowd, id: AgentId) -> demeanor::Result<()> {
        match order {
            Order::Restart => self.is_stopped = false,
            Order::Set { .. } | Order::Answer { .. } => {}
            _ if self.is_stopped => return Ok(()),
            _ => self.is_stopped = matches!(order, Order::Stop),
        }
        let outcome = crowd.carry_out(id, order);
        outcome.and(crowd.set_paused(id, self.is_stopped))
    }
}
