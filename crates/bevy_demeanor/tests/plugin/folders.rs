//! Where Bevy chooses a loader by a file's extension.

use std::fs;

use bevy::{
    asset::{
        AssetLoader, LoadContext,
        io::Reader,
        processor::{AssetProcessor, FileTransactionLogFactory},
    },
    prelude::*,
};
use bevy_demeanor::prelude::*;

use crate::support::*;

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let ai = folder.path().join("assets/ai");
    fs::create_dir_all(&ai).unwrap();
    fs::copy("../../charts/enemy.yaml", ai.join("enemy.yaml")).unwrap();
    for (name, text) in [
        ("shared.yaml", "consts: { reach: 2 }"),
        ("elite.yaml", "{ extends: enemy.yaml, include: shared.yaml }"),
        ("../door.csv", "state,on,to\nidle,push,idle\n"),
    ] {
        fs::write(ai.join(name), text).unwrap();
    }
    folder
}

fn starts(app: &mut App, path: &'static str) {
    let brain = Agent::new(app.world().load_asset(path));
    let enemy = app.world_mut().spawn(brain).id();
    until(app, |app| agent(app, enemy).is_in("idle"));
}

#[test]
fn a_folder_of_charts_loads() {
    let folder = folder();
    let mut app = app_in(&folder.path().join("assets"), DemeanorPlugin::default());
    let server = app.world().resource::<AssetServer>().clone();
    let all = server.load_folder("ai");
    until(&mut app, |_| server.is_loaded_with_dependencies(&all));
    assert_eq!(app.world().resource::<Assets<ChartAsset>>().len(), 3);
    starts(&mut app, "ai/elite.yaml");
}

#[test]
fn processed_charts_load() {
    let folder = folder();
    let path = |name| folder.path().join(name).display().to_string();
    let assets = AssetPlugin {
        mode: AssetMode::Processed,
        file_path: path("assets"),
        processed_file_path: path("processed"),
        use_asset_processor_override: Some(true),
        watch_for_changes_override: Some(false),
        ..default()
    };
    let file_path = folder.path().join("log");
    let log_there = move |app: &mut App| {
        let log = FileTransactionLogFactory { file_path: file_path.clone() };
        app.world().resource::<AssetProcessor>().data().set_log_factory(Box::new(log)).unwrap();
    };
    let mut app =
        app_with(assets, (log_there, DemeanorPlugin::default().with_extensions(["yaml", "csv"])));
    ["ai/enemy.yaml", "ai/elite.yaml", "door.csv"].into_iter().for_each(|it| starts(&mut app, it));
}

#[derive(Asset, TypePath, Default)]
struct Level;

impl AssetLoader for Level {
    type Asset = Self;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, _: &mut dyn Reader, (): &(), _: &mut LoadContext<'_>) -> Result<Self> {
        Ok(Self)
    }

    fn extensions(&self) -> &[&str] {
        &["yaml"]
    }
}

#[test]
fn the_games_own_loader_keeps_its_extension() {
    let folder = folder();
    let levels = |app: &mut App| _ = app.init_asset::<Level>().init_asset_loader::<Level>();
    let mut app = app_in(&folder.path().join("assets"), (levels, DemeanorPlugin::default()));
    let server = app.world().resource::<AssetServer>().clone();
    let all = server.load_folder("ai");
    until(&mut app, |_| server.is_loaded_with_dependencies(&all));
    assert_eq!(app.world().resource::<Assets<Level>>().len(), 3);
    starts(&mut app, "ai/enemy.yaml");
}
