//! The components that stand for states.

use std::any::TypeId;

use bevy_ecs::prelude::*;
use demeanor::{Named, StateId};

use crate::{Agent, AgentCrowd, Member};

#[derive(Resource, Default)]
pub(crate) struct Markers(Vec<Marker>);

/// A component, and the states in any of which an entity has it.
struct Marker {
    component: TypeId,
    states: Vec<String>,
    switch: Switch,
}

/// Puts a marker on, where one that is there keeps its data, or takes it off.
pub(crate) type Switch = fn(&mut World, Entity, bool);

impl Markers {
    pub fn add<M: Component + Default>(&mut self, state: &str) {
        let switch: Switch = |world, entity, is_on| match world.get_entity_mut(entity) {
            Ok(mut entity) if is_on => _ = entity.insert_if_new(M::default()),
            Ok(mut entity) => _ = entity.remove::<M>(),
            Err(_) => {}
        };
        let (component, state) = (TypeId::of::<M>(), state.to_owned());
        match self.0.iter_mut().find(|marker| marker.component == component) {
            Some(marker) => marker.states.push(state),
            None => self.0.push(Marker { component, states: vec![state], switch }),
        }
    }

    pub fn of(&self, state: Named<StateId>) -> Vec<Switch> {
        let is_for = |marker: &&Marker| marker.states.iter().any(|name| state.is(name.as_str()));
        self.0.iter().filter(is_for).map(|marker| marker.switch).collect()
    }
}

/// Brings an entity's markers in line with its states.
pub(crate) fn mark_anew(world: &mut World, entity: Entity) {
    let seat = world
        .get::<Member>(entity)
        .and_then(|member| Some((world.get::<AgentCrowd>(member.crowd())?.crowd()?, member.id()?)));
    let is_in = |state: &String| {
        world.get::<Agent>(entity).is_some_and(|agent| agent.is_in(state.as_str()))
            || seat.is_some_and(|(crowd, id)| crowd.is_in(id, state.as_str()))
    };
    let markers = world.resource::<Markers>().0.iter();
    let wanted: Vec<_> = markers.map(|it| (it.switch, it.states.iter().any(is_in))).collect();
    wanted.into_iter().for_each(|(switch, is_on)| switch(world, entity, is_on));
}
