use bevy_ecs::prelude::*;

/// The plugin's systems. The first three run in this order in its schedule.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DemeanorSystems {
    /// Takes on charts that have loaded or changed.
    Load,
    /// Writes parameters, and answers guards and tasks. The game's own such systems belong here.
    Feed,
    /// Delivers events and ticks. Markers and observers follow at the next sync point.
    Tick,
    /// Drives each `AnimationPlayer`, in `PostUpdate`.
    Animate,
}
