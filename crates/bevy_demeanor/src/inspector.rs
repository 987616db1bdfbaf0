//! Attaches the inspector.

use bevy_app::prelude::*;
use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_log::{error, info};
use bevy_time::{Time, TimeSystems, Virtual};
use demeanor_inspect::Inspector;

/// Shows every agent and crowd in a browser, by its `Name`. The page can pause, step and slow
/// the game's virtual time.
pub struct InspectorPlugin {
    /// The port on 127.0.0.1, or 0 for any that is free.
    pub port: u16,
}

/// The running inspector, unless its port was busy.
#[derive(Resource)]
pub struct Inspection(pub Inspector);

impl Default for InspectorPlugin {
    fn default() -> Self {
        Self { port: Inspector::PORT }
    }
}

impl Plugin for InspectorPlugin {
    fn build(&self, app: &mut App) {
        match Inspector::on_port(self.port) {
            Ok(inspector) => {
                info!("The inspector is at {}", inspector.url());
                app.insert_resource(Inspection(inspector))
                    .add_systems(First, scale_time.before(TimeSystems));
            }
            Err(error) => error!("The inspector cannot start: {error}"),
        }
    }
}

/// Leaves the game's own speed alone while the page asks for nothing, and gives it back afterwards.
fn scale_time(
    inspection: Res<Inspection>,
    mut time: ResMut<Time<Virtual>>,
    mut own: Local<Option<f32>>,
) {
    let scale = inspection.0.time_scale();
    if scale != 1.0 {
        let speed = *own.get_or_insert(time.relative_speed());
        time.set_relative_speed(speed * scale);
    } else if let Some(speed) = own.take() {
        time.set_relative_speed(speed);
    }
}

#[derive(SystemParam)]
pub(crate) struct Watcher<'w, 's> {
    inspection: Option<Res<'w, Inspection>>,
    names: Query<'w, 's, &'static Name>,
}

impl Watcher<'_, '_> {
    /// The inspector and an entity's name in it, if one is attached.
    pub fn of(&self, entity: Entity) -> Option<(&Inspector, String)> {
        let inspector = &self.inspection.as_ref()?.0;
        let name = self.names.get(entity).map_or("agent", Name::as_str);
        Some((inspector, format!("{name} {entity}")))
    }
}
