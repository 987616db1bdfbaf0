//! Tells observers what an entity's agent did.
//!
//! Events wait on the entity itself. If an observer despawns it, the rest are still told in order,
//! and before its components go.

use std::collections::VecDeque;

use bevy_ecs::{entity_disabling::Disabled, prelude::*, system::SystemParam, world::DeferredWorld};

use crate::{
    events::Notice,
    markers::{Markers, is_suspended, mark_anew},
};

#[derive(Component, Default)]
pub(crate) struct Mailbox {
    notices: VecDeque<Notice>,
    /// Whether the markers have to be checked once all has been told.
    has_stale_markers: bool,
}

#[derive(SystemParam)]
pub(crate) struct Post<'w, 's> {
    commands: Commands<'w, 's>,
    mailboxes: Query<'w, 's, &'static mut Mailbox, Allow<Disabled>>,
}

impl Post<'_, '_> {
    /// Observers hear it at the next sync point.
    pub fn send(&mut self, entity: Entity, notice: Notice) {
        if let Ok(mut mailbox) = self.mailboxes.get_mut(entity) {
            mailbox.notices.push_back(notice);
            self.commands.queue(deliver_one(entity));
        }
    }

    /// For states that change without an entry or an exit.
    pub fn mark_anew(&mut self, entity: Entity) {
        self.commands.queue(move |world: &mut World| mark_anew(world, entity));
    }
}

/// Like [`Post::send`], from inside a component's hook.
pub(crate) fn send(world: &mut DeferredWorld, entity: Entity, notice: Notice) {
    if let Some(mut mailbox) = world.get_mut::<Mailbox>(entity) {
        mailbox.notices.push_back(notice);
        world.commands().queue(deliver_one(entity));
    }
}

/// Tells all at once, for an entity that is about to lose its agent.
pub(crate) fn deliver_all(world: &mut DeferredWorld, entity: Entity) {
    while let Some(notice) =
        world.get_mut::<Mailbox>(entity).and_then(|mut it| it.notices.pop_front())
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
        let (on, off) = match world.get::<Mailbox>(entity).and_then(|it| it.notices.front()) {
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
        let Some(mut mailbox) = world.get_mut::<Mailbox>(entity) else { return };
        let Some(notice) = mailbox.notices.pop_front() else { return };
        // Another active state may need a marker that this one takes off.
        mailbox.has_stale_markers |= !off.is_empty();
        let is_due = mailbox.notices.is_empty() && std::mem::take(&mut mailbox.has_stale_markers);
        notice.trigger(&mut world.into());
        world.flush();
        off.iter().for_each(|switch| switch(world, entity, false));
        if is_due {
            mark_anew(world, entity);
        }
    }
}
