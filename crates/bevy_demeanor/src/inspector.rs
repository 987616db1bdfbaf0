//! Attaches the inspector.

use std::ops::Deref;

use bevy_app::prelude::*;
use bevy_ecs::{prelude::*, schedule::InternedScheduleLabel};
use bevy_log::{error, info};
use bevy_time::{Time, TimeSystems, Virtual};
use demeanor_inspect::Inspector;

use crate::{Agent, AgentCrowd, mailbox::Post, sets::Ticking};

/// Shows every agent and crowd in a browser, by its `Name`. The page can pause, step and slow
/// the game's virtual time.
#[derive(Default)]
pub struct InspectorPlugin {
    port: Option<u16>,
}

/// The running inspector, unless it could not start.
#[derive(Resource)]
pub struct Inspection(Inspector);

impl Deref for Inspection {
    type Target = Inspector;

    fn deref(&self) -> &Inspector {
        &self.0
    }
}

impl InspectorPlugin {
    /// Listens on this port of 127.0.0.1, or with 0 on any, instead of the usual one.
    pub fn on_port(port: u16) -> Self {
        Self { port: Some(port) }
    }
}

impl Plugin for InspectorPlugin {
    fn build(&self, app: &mut App) {
        match self.port.map_or_else(Inspector::on_usual_port, Inspector::on_port) {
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
    let scale = inspection.next_time_scale();
    if scale != 1.0 {
        let speed = *own.get_or_insert(time.relative_speed());
        time.set_relative_speed(speed * scale);
    } else if let Some(speed) = own.take() {
        time.set_relative_speed(speed);
    }
}

pub(crate) fn add_systems(app: &mut App, schedule: InternedScheduleLabel) {
    let watch = || watch.run_if(resource_exists::<Inspection>);
    let is_paused = |time: Res<Time<Virtual>>| time.delta().is_zero();
    // Fixed ticks stop in a pause, and the page still has to be answered.
    app.add_systems(schedule, watch().in_set(Ticking::Watch))
        .add_systems(Last, watch().run_if(is_paused));
}

fn watch(
    inspector: Res<Inspection>,
    mut agents: Query<(Entity, Option<&Name>, &mut Agent)>,
    mut crowds: Query<(Entity, Option<&Name>, &mut AgentCrowd)>,
    mut post: Post,
) {
    let label =
        |entity, name: Option<&Name>| format!("{} {entity}", name.map_or("agent", Name::as_str));
    for (entity, name, mut agent) in &mut agents {
        agent.run(entity, &mut |notice| post.send(entity, notice), |machine, game| {
            inspector.watch(&label(entity, name), machine, game)
        });
    }
    for (entity, name, mut agents) in &mut crowds {
        if let Some(crowd) = agents.crowd_mut() {
            inspector.watch_crowd(&label(entity, name), crowd);
        }
    }
}
