//! Gives members their agents, and takes them away.

use bevy_ecs::{
    entity_disabling::Disabled, lifecycle::HookContext, prelude::*, world::DeferredWorld,
};
use bevy_log::warn;
use demeanor::{AgentId, tooling::CrowdAccess};

use super::{AgentCrowd, Member};
use crate::{
    log::Log,
    mailbox::{self, Post},
    rewind::is_restoring,
};

/// On a member that may have no agent yet.
#[derive(Component, Default)]
pub(crate) struct Unseated;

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
            // A rollback has brought it back.
            _ if member.id.is_some_and(|id| agents.entity(id) == Some(entity)) => {}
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
            if crowd
                .set_paused(
                    id,
                    members.get(member).is_ok_and(|(it, is_disabled)| is_disabled || it.is_stopped),
                )
                .is_err()
            {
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
        _ = crowd.set_paused(id, is_disabled || member.is_stopped);
        agents.give_seat(id, entity);
        if member.id.replace(id).is_some() {
            post.mark_anew(entity);
        }
    }
}

/// The observer that pauses a member when it is disabled, or ends that.
pub(crate) fn pause<E: EntityEvent, const IS_PAUSED: bool>(
    change: On<E, Disabled>,
    mut members: Query<&mut Member, Allow<Disabled>>,
    mut crowds: Query<&mut AgentCrowd, Allow<Disabled>>,
) {
    // It counts as changed, so that the orders which have waited are looked at again.
    if let Ok(&mut Member { crowd, id: Some(id), is_stopped, .. }) =
        members.get_mut(change.event_target()).map(Mut::into_inner)
        && let Ok(mut agents) = crowds.get_mut(crowd)
    {
        _ = agents.crowd_mut().map(|crowd| crowd.set_paused(id, IS_PAUSED || is_stopped));
    }
}

/// Despawns the agent of a member that is despawned, removed or replaced.
pub(super) fn unseat(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if is_restoring(&world) {
        return mailbox::mark_later(&mut world, entity);
    }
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
    if is_restoring(&world) {
        return;
    }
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

/// After a rollback, in which an entity that comes back has another id, and a member may have lost its agent.
#[cfg(feature = "ggrs")]
pub(crate) fn map_entities(world: &mut World, map: impl Fn(Entity) -> Entity) {
    for mut agents in world.query::<&mut AgentCrowd>().iter_mut(world) {
        agents.members.iter_mut().flatten().for_each(|(_, entity)| *entity = map(*entity));
    }
    let mut unseated = Vec::new();
    for (entity, mut member) in world.query::<(Entity, &mut Member)>().iter_mut(world) {
        member.crowd = map(member.crowd);
        unseated.extend(member.id.is_none().then_some((entity, Unseated)));
    }
    world.insert_batch_if_new(unseated);
}
