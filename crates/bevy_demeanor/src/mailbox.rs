//! Tells observers what an entity's agent did.
//!
//! Each entity's events wait together. If an observer despawns it, the rest are still told in order,
//! and before its components go.

use std::collections::VecDeque;

use bevy_ecs::{entity::EntityHashMap, prelude::*, system::SystemParam, world::DeferredWorld};

use crate::{
    events::Notice,
    markers::{Markers, is_suspended, mark_anew},
};

/// Only the entities that have something waiting, so that the few of a frame lie close together.
#[derive(Resource, Default)]
pub(crate) struct Mailboxes(EntityHashMap<Mailbox>);

#[derive(Default)]
struct Mailbox {
    notices: VecDeque<Notice>,
    /// Whether the markers have to be checked once all has been told.
    has_stale_markers: bool,
}

impl Mailboxes {
    fn push(&mut self, entity: Entity, notice: Notice) {
        self.0.entry(entity).or_default().notices.push_back(notice);
    }

    fn next(&self, entity: Entity) -> Option<&Notice> {
        self.0.get(&entity)?.notices.front()
    }

    fn pop(&mut self, entity: Entity) -> Option<Notice> {
        self.0.get_mut(&entity)?.notices.pop_front()
    }

    fn note_stale_markers(&mut self, entity: Entity) {
        self.0.entry(entity).and_modify(|it| it.has_stale_markers = true);
    }

    /// Takes an entity's mailbox away if it is empty.
    fn take_if_empty(&mut self, entity: Entity) -> Option<Mailbox> {
        let mailbox = if self.next(entity).is_none() { self.0.remove(&entity) } else { None };
        if self.0.is_empty() {
            self.0.shrink_to(USUAL_MAILBOXES);
        }
        mailbox
    }
}

/// The room that is kept after a busy frame, such as one in which an army starts.
const USUAL_MAILBOXES: usize = 2048;

#[derive(SystemParam)]
pub(crate) struct Post<'w, 's> {
    commands: Commands<'w, 's>,
    mailboxes: ResMut<'w, Mailboxes>,
}

impl Post<'_, '_> {
    /// Observers hear it at the next sync point.
    pub fn send(&mut self, entity: Entity, notice: Notice) {
        self.mailboxes.push(entity, notice);
        self.commands.queue(deliver_one(entity));
    }

    /// For states that change without an entry or an exit.
    pub fn mark_anew(&mut self, entity: Entity) {
        self.commands.queue(move |world: &mut World| mark_anew(world, entity));
    }
}

/// Like [`Post::send`], from inside a component's hook.
pub(crate) fn send(world: &mut DeferredWorld, entity: Entity, notice: Notice) {
    if world.get_entity(entity).is_ok()
        && let Some(mut mailboxes) = world.get_resource_mut::<Mailboxes>()
    {
        mailboxes.push(entity, notice);
        world.commands().queue(deliver_one(entity));
    }
}

/// Tells all at once, for an entity that is about to lose its agent.
pub(crate) fn deliver_all(world: &mut DeferredWorld, entity: Entity) {
    while let Some(notice) = world.get_resource_mut::<Mailboxes>().and_then(|mut it| it.pop(entity))
    {
        notice.trigger(world);
    }
    mark_later(world, entity);
}

/// Like [`Post::mark_anew`], from inside a component's hook.
pub(crate) fn mark_later(world: &mut DeferredWorld, entity: Entity) {
    world.commands().queue(move |world: &mut World| mark_anew(world, entity));
}

fn deliver_one(entity: Entity) -> impl FnOnce(&mut World) + Send {
    move |world| {
        let markers = world.resource::<Markers>();
        let (on, off) = match world.resource::<Mailboxes>().next(entity) {
            Some(Notice::Entered(event)) => (markers.of(event.state()), Vec::new()),
            Some(Notice::Resumed(event)) => (markers.of(event.state()), Vec::new()),
            Some(Notice::Loaded(event)) if !is_suspended(world, entity, event.state()) => {
                (markers.of(event.state()), Vec::new())
            }
            Some(Notice::Suspended(event)) => (Vec::new(), markers.of(event.state())),
            Some(Notice::Exited(event)) => (Vec::new(), markers.of(event.state())),
            _ => Default::default(),
        };
        on.iter().for_each(|switch| switch(world, entity, true));
        let is_alive = world.get_entity(entity).is_ok();
        let mut mailboxes = world.resource_mut::<Mailboxes>();
        let notice = mailboxes.pop(entity);
        if !off.is_empty() {
            // Another active state may need a marker that this one takes off.
            mailboxes.note_stale_markers(entity);
        }
        let is_due = mailboxes.take_if_empty(entity).is_some_and(|it| it.has_stale_markers);
        let (Some(notice), true) = (notice, is_alive) else { return };
        notice.trigger(&mut world.into());
        world.flush();
        off.iter().for_each(|switch| switch(world, entity, false));
        if is_due {
            mark_anew(world, entity);
        }
    }
}
