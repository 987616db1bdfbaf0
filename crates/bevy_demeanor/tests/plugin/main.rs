//! The plugin in a real Bevy app without a window.

mod agents;
mod animation;
mod assets;
mod clip_events;
mod crowds;
mod folders;
mod inspector;
mod members;
mod rollback;
mod stack;
mod support;
mod typed;

use bevy::prelude::*;
use bevy_demeanor::prelude::*;

#[derive(Component, Default)]
struct Rushing;

#[derive(Component)]
struct Distance(f32);

/// What observers saw: `+entered -exited action >started !aborted =loaded ~unloaded`, with `*` while `Rushing`.
#[derive(Resource, Default)]
struct Log(Vec<String>);

const ENEMY: &str = "
params: { dist: 30.0, hp: 100 }
events: { hit: { data: { damage: 0 } } }
transitions: [{ on: hit, listen: true, do: hp -= event.damage }]
states:
  idle: { transitions: [{ if: dist < 10, to: rush }, { on: alarm, to: rush }] }
  rush: { enter: shout, transitions: [{ after: 1s, to: rest }] }
  rest:";

fn app() -> App {
    observed(support::app_in(env!("CARGO_MANIFEST_DIR").as_ref(), DemeanorPlugin::default()))
}

fn observed(mut app: App) -> App {
    macro_rules! log {
        ($($event:ident $sign:literal $subject:ident),*) => {$(
            app.add_observer(|it: On<$event>, rushing: Query<&Rushing>, mut log: ResMut<Log>| {
                let mark = if rushing.contains(it.entity) { "*" } else { "" };
                log.0.push(format!("{}{}{mark}", $sign, it.$subject()));
            });
        )*};
    }
    log!(Entered "+" state, Exited "-" state, Action "" action, TaskStarted ">" task, TaskAborted "!" task);
    log!(Loaded "=" state, Unloaded "~" state, TaskLoaded "=" task, TaskUnloaded "~" task);
    log!(Suspended "(" state, Resumed ")" state);
    app.init_resource::<Log>()
        .add_state_marker::<Rushing>("rush")
        .feed_param("dist", |distance: &Distance| distance.0);
    app
}

fn log_after(app: &mut App, frames: usize) -> String {
    support::frames(app, frames);
    std::mem::take(&mut app.world_mut().resource_mut::<Log>().0).join(" ")
}
