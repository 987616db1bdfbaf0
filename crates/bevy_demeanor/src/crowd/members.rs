//! Reads the agents of members.

use bevy_ecs::{entity_disabling::Disabled, prelude::*, system::SystemParam};
use demeanor::{
    AgentId, Args, Crowd, CrowdSave, Machine, NameOf, Save, StateId, TagId, TaskId, TaskRun,
    tooling::MachineAccess,
};

use super::{AgentCrowd, Member, member::Request};

/// Answers for a [`Member`] what an [`Agent`](crate::Agent) answers itself. Its agent lies in its crowd.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_demeanor::prelude::*;
/// fn wake(mut soldiers: Query<&mut Member>, members: Members) {
///     for mut soldier in &mut soldiers {
///         if members.is_in(&soldier, "asleep") {
///             soldier.send("alarm");
///         }
///     }
/// }
/// # bevy::ecs::system::assert_is_system(wake);
/// ```
#[derive(SystemParam)]
pub struct Members<'w, 's> {
    crowds: Query<'w, 's, &'static AgentCrowd, Allow<Disabled>>,
}

impl Members<'_, '_> {
    /// A member's crowd and its id there, for all that a [`Crowd`] can tell. It is `None` until the chart has loaded.
    pub fn get(&self, member: &Member) -> Option<(&Crowd, AgentId)> {
        self.crowds.get(member.crowd).ok()?.crowd().zip(member.id)
    }

    /// Whether a state is active.
    pub fn is_in(&self, member: &Member, state: impl NameOf<StateId>) -> bool {
        self.get(member).is_some_and(|(crowd, id)| crowd.is_in(id, state))
    }

    /// Whether a state with this tag is active.
    pub fn has_tag(&self, member: &Member, tag: impl NameOf<TagId>) -> bool {
        self.get(member).is_some_and(|(crowd, id)| crowd.has_tag(id, tag))
    }

    /// The run of a task that a tree is waiting for, for [`Member::finish_task`].
    pub fn task_run(&self, member: &Member, task: impl NameOf<TaskId>) -> Option<TaskRun> {
        self.get(member).and_then(|(crowd, id)| crowd.task_run(id, task).ok()?)
    }

    /// The arguments of a task that a tree is waiting for.
    pub fn task_args(&self, member: &Member, task: impl NameOf<TaskId>) -> Option<Args<'_>> {
        self.get(member).and_then(|(crowd, id)| crowd.task_args(id, task).ok()?)
    }

    /// A copy of its agent, for its parameters, clips and explanations.
    pub fn machine(&self, member: &Member) -> Option<Machine> {
        self.get(member).and_then(|(crowd, id)| crowd.machine(id).ok())
    }

    /// A save of its agent, with all that it has been asked and has not done yet.
    pub fn save(&self, member: &Member) -> Option<Save> {
        let mut machine = self.machine(member)?;
        if member.is_stopped {
            _ = machine.stop(&mut ());
        }
        for request in &member.requests {
            match request {
                Request::Order(order) => machine.orders().push(order.clone()),
                Request::Load(save) => _ = machine.load(save, &mut ()),
                Request::Finish(run, succeeded) => _ = machine.finish_task(*run, *succeeded),
            }
        }
        Some(machine.save())
    }

    /// A save of the crowd on an entity, in which these members have done what they were asked. Give it all of them.
    pub fn save_crowd<'a>(
        &self,
        crowd: Entity,
        members: impl IntoIterator<Item = &'a Member>,
    ) -> Option<CrowdSave> {
        let mut copy = self.crowds.get(crowd).ok()?.crowd()?.clone();
        // The crowd's own tick reports the mistakes.
        members
            .into_iter()
            .filter(|it| it.crowd == crowd)
            .for_each(|it| it.clone().obey(&mut copy, drop));
        Some(copy.save())
    }
}
