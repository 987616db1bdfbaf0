use bevy_app::prelude::*;
use bevy_asset::AssetApp;
use bevy_ecs::{
    prelude::*,
    schedule::{InternedScheduleLabel, ScheduleLabel},
};

use crate::{ChartAsset, agent, asset::ChartLoader, crowd, feed::Feeders, report::Markers};

/// Loads charts and ticks each [`Agent`](crate::Agent) and [`Agents`](crate::Agents). Add it after
/// Bevy's own plugins.
pub struct DemeanorPlugin {
    schedule: InternedScheduleLabel,
}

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

impl DemeanorPlugin {
    /// Ticks in this schedule, such as `FixedUpdate`, instead of `Update`.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for DemeanorPlugin {
    fn default() -> Self {
        Self::new(Update)
    }
}

impl Plugin for DemeanorPlugin {
    fn build(&self, app: &mut App) {
        use DemeanorSystems::{Feed, Load, Tick};
        let run_feeders = |world: &mut World| _ = world.try_run_schedule(Feeders);
        app.init_asset::<ChartAsset>()
            .register_asset_loader(ChartLoader)
            .init_resource::<Markers>()
            .add_observer(crowd::unseat)
            .configure_sets(self.schedule, (Load, Feed, Tick).chain())
            .add_systems(
                self.schedule,
                (
                    (agent::load, crowd::load, crowd::seat).chain().in_set(Load),
                    run_feeders.in_set(Feed),
                    (agent::tick, crowd::tick).in_set(Tick),
                ),
            );
        #[cfg(feature = "animation")]
        crate::animation::add_systems(app, self.schedule);
    }
}
