//! Connects charts to the game's components and systems.

use bevy_app::App;
use bevy_ecs::{prelude::*, schedule::ScheduleLabel};
use bevy_log::warn;
use demeanor::{Name, TaskStatus, Value};

use crate::{Agent, AgentCrowd, Member, report::Markers};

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

    /// Answers a game guard before each tick, by running a system with each [`Agent`]'s entity.
    /// If the system cannot run, the answer is `false`.
    fn add_guard<M>(
        &mut self,
        guard: impl Name,
        system: impl IntoSystem<In<Entity>, bool, M> + 'static,
    ) -> &mut Self;

    /// Works on a task before each tick, by running a system with the entity of each [`Agent`]
    /// that is waiting for it.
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
            let mut check = |outcome: Option<demeanor::Result<()>>| {
                if let Some(Err(error)) = outcome
                    && !std::mem::replace(&mut *has_warned, true)
                {
                    warn!("`{}` is not fed to an agent: {error}", std::any::type_name::<C>());
                }
            };
            for (source, mut agent) in &mut agents {
                check(agent.machine_mut().map(|machine| machine.set(&*param, read(source))));
            }
            for (source, member) in &members {
                let crowd = crowds.get_mut(member.crowd()).ok().map(Mut::into_inner);
                let seat = crowd.and_then(AgentCrowd::crowd_mut).zip(member.id());
                check(seat.map(|(crowd, id)| crowd.set(id, &*param, read(source))));
            }
        };
        self.add_systems(Feeders, feed)
    }

    fn add_guard<M>(
        &mut self,
        guard: impl Name,
        system: impl IntoSystem<In<Entity>, bool, M> + 'static,
    ) -> &mut Self {
        let has_guard = |agent: &Agent, guard: &str| {
            agent.machine().is_some_and(|it| it.chart().guards().any(|known| known.is(guard)))
        };
        ask_each(self, guard.name(), system, has_guard, |agent, guard, answer| {
            agent.answer(guard, answer.unwrap_or(false));
        })
    }

    fn add_task<M>(
        &mut self,
        task: impl Name,
        system: impl IntoSystem<In<Entity>, TaskStatus, M> + 'static,
    ) -> &mut Self {
        ask_each(
            self,
            task.name(),
            system,
            |agent, task| agent.is_running(task),
            |agent, task, status| {
                if let Some(end @ (TaskStatus::Success | TaskStatus::Failure)) = status {
                    agent.finish_task(task, end == TaskStatus::Success);
                }
            },
        )
    }
}

/// Runs `system` for each agent that is concerned with `name`, and tells it the result.
fn ask_each<'a, T: 'static, M>(
    app: &'a mut App,
    name: &str,
    system: impl IntoSystem<In<Entity>, T, M> + 'static,
    is_concerned: fn(&Agent, &str) -> bool,
    tell: fn(&mut Agent, &str, Option<T>),
) -> &'a mut App {
    let (name, system) = (name.to_owned(), app.world_mut().register_system(system));
    let ask = move |world: &mut World,
                    agents: &mut QueryState<(Entity, &Agent)>,
                    mut entities: Local<Vec<Entity>>| {
        let concerned = agents.iter(world).filter(|(_, agent)| is_concerned(agent, &name));
        entities.extend(concerned.map(|(entity, _)| entity));
        for entity in entities.drain(..) {
            let result = world.run_system_with(system, entity).ok();
            if let Some(mut agent) = world.get_mut::<Agent>(entity) {
                tell(&mut agent, &name, result);
            }
        }
    };
    app.add_systems(Feeders, ask)
}
