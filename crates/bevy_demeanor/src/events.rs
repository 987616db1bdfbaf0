//! What observers are told.

use std::{fmt, sync::Arc};

use bevy_ecs::prelude::*;
use demeanor::{ActionId, Chart, Name, Named, StateId, TaskId};

macro_rules! event {
    ($(#[$doc:meta])* $event:ident, $subject:ident: $id:ty) => {
        $(#[$doc])*
        #[derive(EntityEvent, Clone)]
        pub struct $event {
            /// The entity with the [`Agent`](crate::Agent) or [`Member`](crate::Member).
            pub entity: Entity,
            chart: Arc<Chart>,
            id: $id,
        }

        impl $event {
            /// `None` if it belongs to none of these charts.
            pub(crate) fn new(entity: Entity, it: Named<$id>, charts: &[Arc<Chart>]) -> Option<Self> {
                let chart = charts.iter().find(|chart| chart.$subject(it).is_ok())?;
                Some(Self { entity, chart: Arc::clone(chart), id: it.id() })
            }

            #[doc = concat!("The ", stringify!($subject), ".")]
            pub fn $subject(&self) -> Named<'_, $id> {
                self.chart.$subject(self.id).expect("the id was checked against this chart")
            }

            #[doc = concat!("Whether the ", stringify!($subject), " has this name.")]
            pub fn is(&self, name: impl Name) -> bool {
                self.$subject().is(name)
            }
        }

        impl fmt::Debug for $event {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.debug_tuple(stringify!($event)).field(&self.entity).field(&self.$subject()).finish()
            }
        }
    };
}

event! {
    /// A state was entered. Its marker is already there.
    Entered, state: StateId
}
event! {
    /// A state was exited. Its marker is still there.
    Exited, state: StateId
}
event! {
    /// The chart ran one of the game's actions.
    Action, action: ActionId
}
event! {
    /// A tree started one of the game's tasks.
    TaskStarted, task: TaskId
}
event! {
    /// A tree no longer wants a running task.
    TaskAborted, task: TaskId
}
