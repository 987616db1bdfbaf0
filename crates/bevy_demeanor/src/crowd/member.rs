//! The entities of a crowd's agents.

use bevy_ecs::{
    entity_disabling::Disabled, lifecycle::HookContext, prelude::*, world::DeferredWorld,
};
use bevy_log::warn;
use demeanor::{AgentId, tooling::CrowdAccess};

use super::AgentCrowd;
use crate::{
    log::Log,
    mailbox::{self, Mailbox, Post},
};

/// Gives an entity an agent in a crowd, for as long as it has this component.
///
/// Its markers follow the crowd's `load` and `restore`, and it gets a new agent if they leave it
/// without one. While it is `Disabled`, its agent's time stands still.
#[derive(Component)]
#[require(Unseated, Mailbox)]
#[component(on_discard = unseat)]
pub struct Member {
    crowd: Entity,
    id: Option<AgentId>,
    /// The agent that it waits for, if it does not want a new one.
    wanted: Option<AgentId>,
}

#[derive(Component, Default)]
pub(crate) struct Unseated;

impl Member {
    /// A member of the crowd on this entity, with a new agent.
    pub fn of(crowd: Entity) -> Self {
        Self { crowd, id: None, wanted: None }
    }

    /// The entity for an agent that a load or a restore brings. It waits until the crowd has that agent.
    pub fn of_agent(crowd: Entity, agent: AgentId) -> Self {
        Self { crowd, id: None, wanted: Some(agent) }
    }

    /// The entity with the [`AgentCrowd`].
    pub fn crowd(&self) -> Entity {
        self.crowd
    }

    /// Its agent. It is `None` until the crowd's chart has loaded.
    pub fn id(&self) -> Option<AgentId> {
        self.id
    }
}

impl AgentCrowd {
    fn give_seat(&mut self, id: AgentId, entity: Entity) {
        self.members.resize(self.members.len().max(id.index() + 1), None);
        self.members[id.index()] = Some((id, entity));
    }
}

/// Gives agents to new members, and has the others follow a load or a restore.
pub(crate) fn seat(
    mut commands: Commands,
    mut post: Post,
    mut crowds: Query<(Entity, &mut AgentCrowd)>,
    mut members: Query<(&mut Member, Has<Disabled>), Allow<Disabled>>,
    unseated: Query<Entity, With<Unseated>>,
) {
    let mut homeless: Vec<Entity> = Vec::new();
    for entity in &unseated {
        let Ok((mut member, _)) = members.get_mut(entity) else { continue };
        let Ok((_, mut agents)) = crowds.get_mut(member.crowd) else { continue };
        let Some(crowd) = agents.crowd() else { continue };
        match member.wanted {
            None => homeless.push(entity),
            Some(id) if crowd.contains(id) && agents.entity(id).is_none() => {
                let rival = agents.members.get(id.index()).copied().flatten();
                homeless.extend(rival.map(|(_, entity)| entity));
                agents.give_seat(id, entity);
                member.id = Some(id);
                _ = agents.crowd_mut().map(|crowd| crowd.set_paused(id, false));
                post.mark_anew(entity);
            }
            Some(_) => continue,
        }
        commands.entity(entity).try_remove::<Unseated>();
    }
    for (entity, mut agents) in &mut crowds {
        agents.tell_members(|member, notice| post.send(member, notice));
        let AgentCrowd { crowd: Some(crowd), members: seats, jumps_seen, .. } = &mut *agents else {
            continue;
        };
        let (jumps, losses) = crowd.jumps();
        if std::mem::replace(jumps_seen, jumps) == jumps {
            continue;
        }
        losses.iter().for_each(|loss| warn!("crowd {entity}: {loss}"));
        for seat in seats {
            let Some((id, member)) = *seat else { continue };
            if crowd.set_paused(id, members.get(member).is_ok_and(|it| it.1)).is_err() {
                homeless.push(member);
                *seat = None;
            }
            post.mark_anew(member);
        }
    }
    for entity in homeless {
        let Ok((mut member, is_disabled)) = members.get_mut(entity) else { continue };
        let Ok((_, mut agents)) = crowds.get_mut(member.crowd) else { continue };
        let Some(crowd) = agents.crowd_mut() else { continue };
        let id = crowd.spawn();
        _ = crowd.set_paused(id, is_disabled);
        agents.give_seat(id, entity);
        if member.id.replace(id).is_some() {
            post.mark_anew(entity);
        }
    }
}

/// The observer that pauses a member when it is disabled, or ends that.
pub(crate) fn pause<E: EntityEvent, const IS_PAUSED: bool>(
    change: On<E, Disabled>,
    members: Query<&Member, Allow<Disabled>>,
    mut crowds: Query<&mut AgentCrowd, Allow<Disabled>>,
) {
    if let Ok(&Member { crowd, id: Some(id), .. }) = members.get(change.event_target())
        && let Ok(mut agents) = crowds.get_mut(crowd)
    {
        _ = agents.crowd_mut().map(|crowd| crowd.set_paused(id, IS_PAUSED));
    }
}

/// Despawns the agent of a member that is despawned, removed or replaced.
fn unseat(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let mut notices = Vec::new();
    if let Some(&Member { crowd, id: Some(id), .. }) = world.get::<Member>(entity)
        && let Some(mut agents) = world.get_mut::<AgentCrowd>(crowd)
        && agents.entity(id) == Some(entity)
    {
        // The game may have despawned the agent itself.
        _ = agents.crowd_mut().map(|crowd| crowd.despawn(id));
        agents.tell_members(|member, notice| notices.push((member, notice)));
        agents.members[id.index()] = None;
    }
    notices.into_iter().for_each(|(member, notice)| mailbox::send(&mut world, member, notice));
    mailbox::deliver_all(&mut world, entity);
}

/// Stops the members of a crowd that is despawned, removed or replaced, and has them wait for the next.
pub(super) fn disband(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(mut agents) = world.get_mut::<AgentCrowd>(entity) else { return };
    if let Some(crowd) = agents.crowd_mut() {
        Log::default().error(format_args!("crowd {entity}"), crowd.stop());
    }
    let mut notices = Vec::new();
    agents.tell_members(|member, notice| notices.push((member, notice)));
    let members = std::mem::take(&mut agents.members);
    notices.into_iter().for_each(|(member, notice)| mailbox::send(&mut world, member, notice));
    for (_, member) in members.into_iter().flatten() {
        mailbox::deliver_all(&mut world, member);
        world.commands().entity(member).try_insert(Member::of(entity));
    }
}
