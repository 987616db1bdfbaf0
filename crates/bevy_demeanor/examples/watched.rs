//! A Bevy game without a window, whose enemy is watched and edited in a browser:
//! `cargo run -p bevy_demeanor --example watched -- CHART`, with a copy of `charts/enemy.yaml`.

use std::{error::Error, path::PathBuf, time::Duration};

use bevy::{app::ScheduleRunnerPlugin, prelude::*};
use bevy_demeanor::{Inspection, InspectorPlugin, prelude::*};

fn main() -> Result<(), Box<dyn Error>> {
    let path =
        PathBuf::from(std::env::args_os().nth(1).ok_or("name a chart file")?).canonicalize()?;
    let (folder, file) = path.parent().zip(path.file_name()).ok_or("name a chart file")?;
    // Bevy takes up each edit, since it watches the file.
    let assets = AssetPlugin {
        file_path: folder.display().to_string(),
        watch_for_changes_override: Some(true),
        ..default()
    };
    let frames = ScheduleRunnerPlugin::run_loop(Duration::from_millis(16));
    let mut app = App::new();
    app.add_plugins((MinimalPlugins.set(frames), assets))
        .add_plugins((DemeanorPlugin::default(), InspectorPlugin::default()));

    let inspector = app.world().resource::<Inspection>();
    inspector.allow_editing(&path)?;
    println!("The inspector is at {}", inspector.url());

    let chart = app.world().resource::<AssetServer>().load(PathBuf::from(file));
    app.world_mut().spawn((Name::new("enemy"), Agent::new(chart)));
    app.run();
    Ok(())
}
