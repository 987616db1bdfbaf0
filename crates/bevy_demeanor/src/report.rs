//! Turns what an agent did into markers and observer events.

use std::{any::TypeId, sync::Arc};

use bevy_ecs::{prelude::*, system::SystemParam};
use demeanor::{Chart, Named, StateId, What};

use crate::{Action, Entered, Exited, TaskAborted, TaskStarted};

#[derive(Resource, Default)]
pub(crate) struct Markers(Vec<Marker>);

/// A component, and the states in any of which an entity has it.
struct Marker {
    component: TypeId,
    states: Vec<String>,
    insert: fn(&mut EntityCommands),
    remove: fn(&mut EntityCommands),
}

impl Markers {
    pub fn add<M: Component + Default>(&mut self, state: &str) {
        match self.0.iter_mut().find(|marker| marker.component == TypeId::of::<M>()) {
            Some(marker) => marker.states.push(state.to_owned()),
            None => self.0.push(Marker {
                component: TypeId::of::<M>(),
                states: vec![state.to_owned()],
                insert: |entity| _ = entity.try_insert_if_new(M::default()),
                remove: |entity| _ = entity.try_remove::<M>(),
            }),
        }
    }
}

impl Marker {
    fn is_for(&self, state: Named<StateId>) -> bool {
        self.states.iter().any(|name| state.is(name.as_str()))
    }
}

/// Takes the markers off an entity whose `C` is removed or replaced.
pub(crate) fn unmark<C: Component>(gone: On<Discard, C>, mut out: Reporter) {
    out.mark_anew(gone.entity, |_| false);
}

#[derive(SystemParam)]
pub(crate) struct Reporter<'w, 's> {
    commands: Commands<'w, 's>,
    markers: Res<'w, Markers>,
}

impl Reporter<'_, '_> {
    /// `charts` holds the one that `what` is about. There are two around a reload.
    pub fn report(&mut self, entity: Entity, what: What, charts: &[Arc<Chart>]) {
        match what {
            What::Entered(state) => {
                self.mark(entity, state, true);
                self.trigger(Entered::new(entity, state, charts));
            }
            What::Exited(state) => {
                self.trigger(Exited::new(entity, state, charts));
                self.mark(entity, state, false);
            }
            What::Action(action) => self.trigger(Action::new(entity, action, charts)),
            What::TaskStarted(task) => self.trigger(TaskStarted::new(entity, task, charts)),
            What::TaskAborted(task) => self.trigger(TaskAborted::new(entity, task, charts)),
            _ => {}
        }
    }

    /// Whether exiting this state takes off a marker, which another active state may need too.
    pub fn is_marked(&self, state: Named<StateId>) -> bool {
        self.markers.0.iter().any(|marker| marker.is_for(state))
    }

    /// Brings an entity's markers in line with its states. Those that are right keep their data.
    pub fn mark_anew(&mut self, entity: Entity, is_in: impl Fn(&str) -> bool) {
        let Ok(mut commands) = self.commands.get_entity(entity) else { return };
        for Marker { states, insert, remove, .. } in &self.markers.0 {
            let change = if states.iter().any(|state| is_in(state)) { insert } else { remove };
            change(&mut commands);
        }
    }

    fn mark(&mut self, entity: Entity, state: Named<StateId>, is_active: bool) {
        for marker in self.markers.0.iter().filter(|marker| marker.is_for(state)) {
            let change = if is_active { marker.insert } else { marker.remove };
            change(&mut self.commands.entity(entity));
        }
    }

    fn trigger<E: for<'t> Event<Trigger<'t>: Default>>(&mut self, event: Option<E>) {
        event.into_iter().for_each(|event| self.commands.trigger(event));
    }
}
