//! The components that stand for states and tags.

use std::any::TypeId;

use bevy_ecs::prelude::*;
use demeanor::{AgentId, Crowd, Named, StateId};

use crate::{Agent, AgentCrowd, Member};

#[derive(Resource, Default)]
pub(crate) struct Markers(Vec<Marker>);

/// A component, and all for any of which an entity has it.
struct Marker {
    component: TypeId,
    reasons: Vec<Reason>,
    switch: Switch,
}

pub(crate) enum Reason {
    State(String),
    Tag(String),
}

/// Puts a marker on, where one that is there keeps its data, or takes it off.
pub(crate) type Switch = fn(&mut World, Entity, bool);

impl Markers {
    pub fn add<M: Component + Default>(&mut self, reason: Reason) {
        let switch: Switch = |world, entity, is_on| match world.get_entity_mut(entity) {
            Ok(mut entity) if is_on => _ = entity.insert_if_new(M::default()),
            Ok(mut entity) => _ = entity.remove::<M>(),
            Err(_) => {}
        };
        let component = TypeId::of::<M>();
        match self.0.iter_mut().find(|marker| marker.component == component) {
            Some(marker) => marker.reasons.push(reason),
            None => self.0.push(Marker { component, reasons: vec![reason], switch }),
        }
    }

    pub fn of(&self, state: Named<StateId>) -> Vec<Switch> {
        let fits = |reason: &Reason| match reason {
            Reason::State(name) => state.is(name.as_str()),
            Reason::Tag(tag) => state.has_tag(tag.as_str()),
        };
        self.0.iter().filter(|it| it.reasons.iter().any(fits)).map(|it| it.switch).collect()
    }
}

/// Brings an entity's markers in line with its states.
pub(crate) fn mark_anew(world: &mut World, entity: Entity) {
    let (agent, seat) = (world.get::<Agent>(entity), seat(world, entity));
    let holds = |reason: &Reason| match reason {
        Reason::State(state) => {
            agent.is_some_and(|agent| agent.is_in(state.as_str()))
                || seat.is_some_and(|(crowd, id)| crowd.is_in(id, state.as_str()))
        }
        Reason::Tag(tag) => {
            agent.is_some_and(|agent| agent.has_tag(tag.as_str()))
                || seat.is_some_and(|(crowd, id)| crowd.has_tag(id, tag.as_str()))
        }
    };
    let markers = world.get_resource::<Markers>().into_iter().flat_map(|it| &it.0);
    let wanted: Vec<_> = markers.map(|it| (it.switch, it.reasons.iter().any(holds))).collect();
    wanted.into_iter().for_each(|(switch, is_on)| switch(world, entity, is_on));
}

pub(crate) fn is_suspended(world: &World, entity: Entity, state: Named<StateId>) -> bool {
    world.get::<Agent>(entity).and_then(Agent::machine).is_some_and(|it| it.is_suspended(state))
        || seat(world, entity).is_some_and(|(crowd, id)| crowd.is_suspended(id, state))
}

fn seat(world: &World, entity: Entity) -> Option<(&Crowd, AgentId)> {
    let member = world.get::<Member>(entity)?;
    Some((world.get::<AgentCrowd>(member.crowd())?.crowd()?, member.id()?))
}
