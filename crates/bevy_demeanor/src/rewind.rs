use bevy_ecs::prelude::*;

/// What a rollback is doing.
#[derive(Resource, Clone, Copy, Default, PartialEq)]
#[cfg_attr(not(feature = "ggrs"), allow(dead_code))]
pub(crate) enum Rewind {
    #[default]
    None,
    /// It puts an earlier world back. An agent that goes then never was, so it has no exits to run.
    Restoring,
    /// It runs a frame again, whose sounds have been heard.
    Replaying,
}

pub(crate) fn is_restoring(world: &World) -> bool {
    world.get_resource() == Some(&Rewind::Restoring)
}
