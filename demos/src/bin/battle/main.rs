//! Two armies of one crowd each, on `charts/battle.yaml`.

mod fight;
mod look;

use std::path::PathBuf;

use bevy::prelude::*;
use clap::Parser;
use demeanor_demos::{
    Script,
    Step::{self, Shoot, Wait},
};

/// Two armies march, charge and fight until one is dead.
#[derive(Parser)]
struct Arguments {
    /// The soldiers on each side
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    soldiers: u32,
    /// Plays by itself, saves pictures in this folder, and exits
    #[arg(long, value_name = "FOLDER")]
    screenshots: Option<PathBuf>,
}

#[rustfmt::skip]
const STEPS: &[Step] = &[
    Wait(6.0), Shoot("battle-charge"), Wait(5.5), Shoot("battle"),
];

/// 0 for red and 1 for blue, on an army and on each of its soldiers.
#[derive(Component, Clone, Copy)]
struct Side(usize);

fn main() -> AppExit {
    let Arguments { soldiers, screenshots } = Arguments::parse();
    let script = screenshots.map(|folder| Script { folder, frame: 0.1, steps: STEPS });
    let chart = demeanor_demos::example("battle.yaml");
    let (mut app, chart) = demeanor_demos::app("Demeanor: battle", &chart, script);
    let set_up = move |world: &mut World| {
        let files = (soldiers as f32 * 3.0).sqrt().ceil();
        let reach = files.max(50.0);
        let camera = Transform::from_xyz(0.0, 0.5 * reach, 1.05 * reach);
        let camera = camera.looking_at(Vec3::Z * 0.03 * reach, Vec3::Y);
        demeanor_demos::scenery(world, camera, 10.0 * reach, Color::srgb(0.56, 0.66, 0.50), false);
        fight::muster(world, &chart, soldiers as usize, files as usize);
    };
    app.add_plugins((fight::plugin, look::plugin)).add_systems(Startup, set_up).run()
}
