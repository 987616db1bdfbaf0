//! Connects charts to the game's components and systems.

use bevy_app::App;
use bevy_ecs::{prelude::*, schedule::ScheduleLabel};
use bevy_log::warn;
use demeanor::{AgentId, Chart, Crowd, Name, TaskStatus, Value, tooling::ChartAccess};

use crate::{Agent, AgentCrowd, Member, log::Log, markers::Markers};

/// Runs in [`Feed`](crate::DemeanorSystems::Feed), whichever schedule that is in.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Feeders;

/// Connects the names in charts to the game. Each applies to every chart that has the name.
pub trait DemeanorAppExt {
    /// Keeps `M` on each agent's entity while a state is active. `state` is the end of a path.
    fn add_state_marker<M: Component + Default>(&mut self, state: impl Name) -> &mut Self;

    /// Sets a parameter from a component before each tick, on each agent that has one.
    fn feed_param<C: Component, V: Into<Value>>(
        &mut self,
        param: impl Name,
        read: impl Fn(&C) -> V + Send + Sync + 'static,
    ) -> &mut Self;

    /// Answers a game guard before each tick, by running a system with the entity of each [`Agent`]
    /// and [`Member`]. If the system fails or cannot run, that is logged and the answer is `false`.
    fn add_guard<M>(
        &mut self,
        guard: impl Name,
        system: impl IntoSystem<In<Entity>, bool, M> + 'static,
    ) -> &mut Self;

    /// Works on a task before each tick, by running a system with the entity of each [`Agent`]
    /// and [`Member`] that is waiting for it. If the system fails or cannot run, that is logged and
    /// the task goes on.
    fn add_task<M>(
        &mut self,
        task: impl Name,
        system: impl IntoSystem<In<Entity>, TaskStatus, M> + 'static,
    ) -> &mut Self;
}

impl DemeanorAppExt for App {
    fn add_state_marker<M: Component + Default>(&mut self, state: impl Name) -> &mut Self {
        self.world_mut().get_resource_or_init::<Markers>().add::<M>(state.name());
        self
    }

    fn feed_param<C: Component, V: Into<Value>>(
        &mut self,
        param: impl Name,
        read: impl Fn(&C) -> V + Send + Sync + 'static,
    ) -> &mut Self {
        let param = param.name().to_owned();
        let feed = move |mut agents: Query<(&C, &mut Agent)>,
                         members: Query<(&C, &Member)>,
                         mut crowds: Query<&mut AgentCrowd>,
                         mut has_warned: Local<bool>| {
            // Not every chart need have the parameter, but one line shows a misspelling.
            let warn_once = |has_warned: &mut bool, outcome: demeanor::Result<()>| {
                if let Err(error) = outcome
                    && !std::mem::replace(has_warned, true)
                {
                    warn!("`{}` is not fed to an agent: {error}", std::any::type_name::<C>());
                }
            };
            // After that line, an error would only cost time in each frame.
            let is_worth_trying =
                |has_warned: bool, chart: &Chart| !has_warned || chart.try_param(&*param).is_some();
            for (source, mut agent) in &mut agents {
                if agent.machine().is_some_and(|it| is_worth_trying(*has_warned, it.chart())) {
                    warn_once(&mut has_warned, agent.feed(&param, read(source).into()));
                }
            }
            for (source, member) in &members {
                let crowd = crowds.get_mut(member.crowd()).ok().map(Mut::into_inner);
                if let Some((crowd, id)) = crowd.and_then(AgentCrowd::crowd_mut).zip(member.id())
                    && is_worth_trying(*has_warned, crowd.chart())
                {
                    warn_once(&mut has_warned, crowd.set(id, &*param, read(source)));
                }
            }
        };
        self.add_systems(Feeders, feed)
    }

    fn add_guard<M>(
        &mut self,
        guard: impl Name,
        system: impl IntoSystem<In<Entity>, bool, M> + 'static,
    ) -> &mut Self {
        let question = Question {
            kind: "guard",
            concerns_agent: Agent::asks,
            concerns_members: |agents, guard| {
                let crowd = agents.crowd().filter(|it| it.chart().guards().any(|it| it.is(guard)));
                crowd.into_iter().flat_map(|_| agents.members()).map(|(id, _)| id).collect()
            },
            tell_agent: |agent, guard, answer| agent.answer(guard, answer == Some(true)),
            tell_member: |crowd, id, guard, answer| {
                _ = crowd.answer(id, guard, answer == Some(true))
            },
        };
        question.ask(self, guard.name(), system)
    }

    fn add_task<M>(
        &mut self,
        task: impl Name,
        system: impl IntoSystem<In<Entity>, TaskStatus, M> + 'static,
    ) -> &mut Self {
        let question = Question {
            kind: "task",
            concerns_agent: |agent, task| agent.is_running(task),
            concerns_members: |agents, task| {
                let running = agents.crowd().and_then(|crowd| crowd.agents_running(task).ok());
                running.into_iter().flatten().collect()
            },
            tell_agent: |agent, task, status| {
                _ = result(status).map(|it| agent.finish_task(task, it))
            },
            tell_member: |crowd, id, task, status| {
                _ = result(status).map(|it| crowd.finish_task(id, task, it))
            },
        };
        question.ask(self, task.name(), system)
    }
}

/// Whether a task has succeeded, once it has ended.
fn result(status: Option<TaskStatus>) -> Option<bool> {
    status.filter(|&it| it != TaskStatus::Running).map(|it| it == TaskStatus::Success)
}

/// What a system of the game is asked about each entity. It is told `None` if the system fails.
struct Question<T> {
    kind: &'static str,
    concerns_agent: fn(&Agent, &str) -> bool,
    concerns_members: fn(&AgentCrowd, &str) -> Vec<AgentId>,
    tell_agent: fn(&mut Agent, &str, Option<T>),
    tell_member: fn(&mut Crowd, AgentId, &str, Option<T>),
}

impl<T: 'static> Question<T> {
    fn ask<'a, M>(
        self,
        app: &'a mut App,
        name: &str,
        system: impl IntoSystem<In<Entity>, T, M> + 'static,
    ) -> &'a mut App {
        let (name, system) = (name.to_owned(), app.world_mut().register_system(system));
        let who = format!("the {} `{name}`", self.kind);
        let ask = move |world: &mut World,
                        agents: &mut QueryState<(Entity, &Agent)>,
                        crowds: &mut QueryState<&AgentCrowd>,
                        mut entities: Local<Vec<Entity>>,
                        mut log: Local<Log>| {
            log.next_frame();
            let concerned = agents.iter(world).filter(|(_, it)| (self.concerns_agent)(it, &name));
            entities.extend(concerned.map(|(entity, _)| entity));
            for agents in crowds.iter(world) {
                let is_awake = |id: &AgentId| agents.crowd().is_some_and(|it| !it.is_paused(*id));
                let concerned = (self.concerns_members)(agents, &name).into_iter().filter(is_awake);
                entities.extend(concerned.filter_map(|id| agents.entity(id)));
            }
            for entity in entities.drain(..) {
                let answer = log.error(&who, world.run_system_with(system, entity));
                self.tell(world, entity, &name, answer);
            }
        };
        app.add_systems(Feeders, ask)
    }

    fn tell(&self, world: &mut World, entity: Entity, name: &str, answer: Option<T>) {
        if let Some(mut agent) = world.get_mut::<Agent>(entity) {
            (self.tell_agent)(&mut agent, name, answer);
        } else if let Some((crowd, Some(id))) =
            world.get(entity).map(|it: &Member| (it.crowd(), it.id()))
            && let Some(mut agents) = world.get_mut::<AgentCrowd>(crowd)
            && let Some(crowd) = agents.crowd_mut()
        {
            (self.tell_member)(crowd, id, name, answer);
        }
    }
}
