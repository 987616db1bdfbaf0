use bevy_app::prelude::*;
use bevy_asset::AssetApp;
use bevy_ecs::{
    prelude::*,
    schedule::{InternedScheduleLabel, ScheduleLabel, SingleThreadedExecutor},
};

use crate::{
    ChartAsset, DemeanorSystems, Seeds, agent, crowd, loader::ChartLoader, mailbox::Mailboxes,
    markers::Markers, question::Feeders, rewind::Rewind, sets::Ticking,
};

/// Loads charts and ticks each [`Agent`](crate::Agent) and [`AgentCrowd`](crate::AgentCrowd). Add it after
/// Bevy's own plugins.
pub struct DemeanorPlugin {
    schedule: InternedScheduleLabel,
    seeds: Seeds,
    extensions: Vec<&'static str>,
}

impl DemeanorPlugin {
    /// Ticks in this schedule, such as `FixedUpdate`, instead of `Update`.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self {
            schedule: schedule.intern(),
            seeds: Seeds::default(),
            extensions: vec!["yaml", "yml"],
        }
    }

    /// Fixes the [`Seeds`], so that each run makes the same random choices, as a networked game needs.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seeds: Seeds::new(seed), ..self }
    }

    /// Says which files are charts where Bevy goes by the extension alone: in `load_folder`, and under
    /// `AssetMode::Processed`. The default is `yaml` and `yml`, unless another loader has them.
    /// `scxml`, and names such as `enemy.chart.csv`, always are.
    pub fn with_extensions(self, extensions: impl IntoIterator<Item = &'static str>) -> Self {
        Self { extensions: extensions.into_iter().collect(), ..self }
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
        use Ticking::{LookAhead, Prepare, Run, Watch};
        let run_feeders = |world: &mut World| _ = world.try_run_schedule(Feeders);
        let loader = ChartLoader::new(app.world_mut(), &self.extensions);
        app.init_asset::<ChartAsset>()
            .register_asset_loader(loader)
            .init_resource::<Markers>()
            .init_resource::<Mailboxes>()
            .init_resource::<Rewind>()
            .init_resource::<agent::Ticked>()
            .edit_schedule(Feeders, |it| _ = it.set_executor(SingleThreadedExecutor::new()))
            .insert_resource(self.seeds)
            .add_observer(crowd::pause::<Add, true>)
            .add_observer(crowd::pause::<Remove, false>)
            .configure_sets(self.schedule, (Load, Feed, Tick).chain())
            .configure_sets(self.schedule, (Prepare, LookAhead, Run, Watch).chain().in_set(Tick))
            .add_systems(
                self.schedule,
                (
                    (agent::load, crowd::load, crowd::seat).chain().in_set(Load),
                    (run_feeders, crowd::obey).chain().in_set(Prepare),
                    (agent::tick, crowd::tick).chain_ignore_deferred().in_set(Run),
                ),
            );
        #[cfg(feature = "animation")]
        crate::animation::add_systems(app, self.schedule);
        #[cfg(feature = "inspector")]
        crate::inspector::add_systems(app, self.schedule);
    }
}
