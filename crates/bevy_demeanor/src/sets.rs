use bevy_ecs::prelude::*;

/// The plugin's systems. The first three run in this order in its schedule.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DemeanorSystems {
    /// Takes on charts that have loaded or changed.
    Load,
    /// For the game's systems that write parameters, send events, and answer guards and tasks.
    Feed,
    /// Runs `feed_param`, `add_guard` and `add_task`, delivers events and ticks. Markers and observers follow at the next sync point.
    Tick,
    /// Drives each `AnimationPlayer`, in `PostUpdate`.
    Animate,
}

/// The parts of `Tick`, in order. bevy_ggrs refuses a schedule whose order is open.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Ticking {
    Prepare,
    #[cfg_attr(not(feature = "animation"), allow(dead_code))]
    LookAhead,
    Run,
    Watch,
}
