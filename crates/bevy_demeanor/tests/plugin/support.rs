use std::{
    path::Path,
    time::{Duration, Instant},
};

use bevy::{
    app::Plugins, prelude::*, time::TimeUpdateStrategy,
    world_serialization::WorldSerializationPlugin,
};
use bevy_demeanor::prelude::*;

pub const FRAME: Duration = Duration::from_millis(10);

/// An app without a window, whose assets are in `folder` and whose frames take exactly `FRAME`.
pub fn app_in<M>(folder: &Path, plugins: impl Plugins<M>) -> App {
    let file_path = folder.display().to_string();
    app_with(
        AssetPlugin { file_path, watch_for_changes_override: Some(true), ..default() },
        plugins,
    )
}

pub fn app_with<M>(assets: AssetPlugin, plugins: impl Plugins<M>) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, assets, TransformPlugin, AnimationPlugin, plugins))
        .add_plugins((WorldSerializationPlugin, ImagePlugin::default(), bevy::mesh::MeshPlugin))
        .add_plugins(bevy::gltf::GltfPlugin::default())
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .finish();
    app.update();
    app
}

pub fn chart(app: &mut App, yaml: &str) -> Handle<ChartAsset> {
    app.world_mut().add_asset(ChartAsset::parse("test.yaml", yaml).unwrap())
}

pub fn agent(app: &mut App, entity: Entity) -> Mut<'_, Agent> {
    app.world_mut().get_mut(entity).unwrap()
}

pub fn frames(app: &mut App, count: usize) {
    (0..count).for_each(|_| app.update());
}

/// Runs frames until other threads have done their part.
pub fn until(app: &mut App, is_done: impl Fn(&mut App) -> bool) {
    let start = Instant::now();
    while !is_done(app) {
        assert!(start.elapsed() < Duration::from_secs(30), "it never happened");
        app.update();
        std::thread::sleep(Duration::from_millis(2));
    }
}
