//! Connects charts to the game's components and systems.

use bevy_app::App;
use bevy_asset::AssetPath;
use bevy_ecs::prelude::*;
use demeanor::{Arg, Chart, GuardId, NameOf, ParamId, ParamOf, StateId, TagId, TaskId, TaskStatus};

use crate::{
    Agent, AgentCrowd, GuardCall, Member,
    fed_param::FedParam,
    loader::Checks,
    markers::{Markers, Reason},
    question::{Feeders, GUARD, TASK},
};

/// Connects the names in charts to the game. Each applies to every chart that has the name.
pub trait DemeanorAppExt {
    /// Keeps `M` on each agent's entity while a state is active. `state` is the end of a path.
    fn add_state_marker<M: Component + Default>(
        &mut self,
        state: impl NameOf<StateId>,
    ) -> &mut Self;

    /// Keeps `M` on each agent's entity while any state with a tag is active.
    fn add_tag_marker<M: Component + Default>(&mut self, tag: impl NameOf<TagId>) -> &mut Self;

    /// Sets a parameter from a component before each tick, on each agent that has one.
    fn feed_param<C: Component, V: Into<Arg<'static>>>(
        &mut self,
        param: impl NameOf<ParamId> + ParamOf<V>,
        read: impl Fn(&C) -> V + Send + Sync + 'static,
    ) -> &mut Self;

    /// Answers a game guard before each tick, by running a system with the entity of each [`Agent`]
    /// and [`Member`]. If the system fails or cannot run, that is logged and the answer is `false`.
    fn add_guard<M>(
        &mut self,
        guard: impl NameOf<GuardId>,
        system: impl IntoSystem<In<Entity>, bool, M> + 'static,
    ) -> &mut Self;

    /// Like [`add_guard`](Self::add_guard), for a guard with arguments. The system runs for each
    /// distinct call in the chart.
    fn add_guard_with<M>(
        &mut self,
        guard: impl NameOf<GuardId>,
        system: impl IntoSystem<In<(Entity, GuardCall)>, bool, M> + 'static,
    ) -> &mut Self;

    /// Works on a task before each tick, by running a system with the entity of each [`Agent`]
    /// and [`Member`] that is waiting for it. If the system fails or cannot run, that is logged and
    /// the task goes on.
    fn add_task<M>(
        &mut self,
        task: impl NameOf<TaskId>,
        system: impl IntoSystem<In<Entity>, TaskStatus, M> + 'static,
    ) -> &mut Self;

    /// Fails each load of a chart file that does not pass a check, such as the `check` of a typed
    /// chart. After an edit that fails, the earlier chart runs on. Call it before the file is loaded.
    fn check_chart<'a>(
        &mut self,
        path: impl Into<AssetPath<'a>>,
        check: fn(&Chart) -> demeanor::Result<()>,
    ) -> &mut Self;
}

impl DemeanorAppExt for App {
    fn add_state_marker<M: Component + Default>(
        &mut self,
        state: impl NameOf<StateId>,
    ) -> &mut Self {
        self.world_mut()
            .get_resource_or_init::<Markers>()
            .add::<M>(Reason::State(state.spelling().into()));
        self
    }

    fn add_tag_marker<M: Component + Default>(&mut self, tag: impl NameOf<TagId>) -> &mut Self {
        self.world_mut()
            .get_resource_or_init::<Markers>()
            .add::<M>(Reason::Tag(tag.spelling().into()));
        self
    }

    fn feed_param<C: Component, V: Into<Arg<'static>>>(
        &mut self,
        param: impl NameOf<ParamId> + ParamOf<V>,
        read: impl Fn(&C) -> V + Send + Sync + 'static,
    ) -> &mut Self {
        let mut param = FedParam::new::<C>(param.spelling());
        let feed = move |mut agents: Query<(&C, &mut Agent)>,
                         mut members: Query<(&C, &mut Member)>,
                         mut crowds: Query<&mut AgentCrowd>| {
            for (source, mut agent) in &mut agents {
                agent.feed(&mut param, || read(source));
            }
            let mut members = members.iter_mut().peekable();
            // Members of one crowd mostly lie together, and it is looked up once for them.
            while let Some(entity) = members.peek().map(|(_, member)| member.crowd()) {
                let crowd = crowds.get_mut(entity).ok().and_then(|it| it.into_inner().crowd_mut());
                let mut target = crowd.and_then(|crowd| Some((param.id_in(crowd.chart())?, crowd)));
                while let Some((source, mut member)) =
                    members.next_if(|(_, it)| it.crowd() == entity)
                {
                    let (Some((param_id, crowd)), Some(id)) = (&mut target, member.id()) else {
                        continue;
                    };
                    if let Err(error) = crowd.set(id, *param_id, read(source)) {
                        param.warn(error);
                    } else if member.is_about_to_jump() {
                        member.set(param.name.as_str(), read(source));
                    }
                }
            }
        };
        self.add_systems(Feeders, feed)
    }

    fn add_guard<M>(
        &mut self,
        guard: impl NameOf<GuardId>,
        system: impl IntoSystem<In<Entity>, bool, M> + 'static,
    ) -> &mut Self {
        GUARD.ask(self, guard.spelling(), system, |entity, _| entity)
    }

    fn add_guard_with<M>(
        &mut self,
        guard: impl NameOf<GuardId>,
        system: impl IntoSystem<In<(Entity, GuardCall)>, bool, M> + 'static,
    ) -> &mut Self {
        GUARD.ask(self, guard.spelling(), system, |entity, call| (entity, call.clone()))
    }

    fn add_task<M>(
        &mut self,
        task: impl NameOf<TaskId>,
        system: impl IntoSystem<In<Entity>, TaskStatus, M> + 'static,
    ) -> &mut Self {
        TASK.ask(self, task.spelling(), system, |entity, ()| entity)
    }

    fn check_chart<'a>(
        &mut self,
        path: impl Into<AssetPath<'a>>,
        check: fn(&Chart) -> demeanor::Result<()>,
    ) -> &mut Self {
        self.world_mut().get_resource_or_init::<Checks>().add(path.into().into_owned(), check);
        self
    }
}
