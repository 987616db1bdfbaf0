//! What the demos share: the window, the scenery, the panels and the scripted mode.

pub mod panel;
mod script;

use std::path::{Path, PathBuf};

use bevy::{
    asset::UnapprovedPathMode, core_pipeline::tonemapping::Tonemapping, prelude::*,
    render::RenderPlugin,
};
use bevy_demeanor::prelude::*;
pub use script::{Script, Step};

const SKY: Color = Color::srgb(0.80, 0.86, 0.92);

/// One of the example charts.
pub fn example(chart: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("charts").join(chart)
}

/// A windowed app whose assets are beside `chart`, which is reloaded when it is saved.
pub fn app(title: &str, chart: &Path, script: Option<Script>) -> (App, Handle<ChartAsset>) {
    let window = Window { title: title.to_owned(), resolution: (1120, 630).into(), ..default() };
    let assets = AssetPlugin {
        file_path: chart.with_file_name("").display().to_string(),
        unapproved_path_mode: UnapprovedPathMode::Allow,
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: script.is_some(), ..default() })
        .set(assets);
    let mut app = App::new();
    app.add_plugins((plugins, DemeanorPlugin::default()))
        .insert_resource(ClearColor(SKY))
        .insert_resource(GlobalAmbientLight { brightness: 500.0, ..default() });
    if let Some(script) = script {
        app.add_plugins(script);
    }
    let chart = app.world().load_asset(PathBuf::from(chart.file_name().unwrap_or_default()));
    (app, chart)
}

/// Reads a path on the command line.
pub fn existing_file(path: &str) -> std::io::Result<PathBuf> {
    Path::new(path).canonicalize()
}

/// Adds a camera, the sun and a round ground.
pub fn scenery(world: &mut World, camera: Transform, radius: f32, ground: Color, shadows: bool) {
    world.spawn((Camera3d::default(), Tonemapping::Reinhard, camera));
    let sun = DirectionalLight { illuminance: 9000.0, shadow_maps_enabled: shadows, ..default() };
    world.spawn((sun, Transform::from_xyz(3.0, 8.0, 5.0).looking_at(Vec3::ZERO, Vec3::Y)));
    let disc = Mesh3d(world.add_asset(Cylinder::new(radius, 0.1).mesh().resolution(96)));
    let paint = matte(world, ground);
    world.spawn((disc, paint, Transform::from_xyz(0.0, -0.05, 0.0)));
}

/// A material without shine.
pub fn matte(world: &mut World, base_color: Color) -> MeshMaterial3d<StandardMaterial> {
    let material =
        StandardMaterial { base_color, perceptual_roughness: 0.9, reflectance: 0.1, ..default() };
    MeshMaterial3d(world.add_asset(material))
}
