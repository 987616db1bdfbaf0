//! A rigged character that others made, in the folder that `DEMEANOR_CORPUS` names.

#[path = "plugin/support.rs"]
mod support;

use std::path::Path;

use bevy::{animation::AnimationTargetId, prelude::*};
use bevy_demeanor::prelude::*;
use libtest_mimic::{Arguments, Trial};
use support::*;

const KNIGHT: &str =
    "states: { walk: { clip: Walking_A }, stand: { clip: Idle }, run: { clip: Running_A } }";

/// The most degrees that any joint turns in one frame: while a clip plays by itself, and over
/// the whole of walk, stand and run.
fn sharpest_turns(folder: &Path, fade: &str) -> (f32, f32) {
    let mut app = app_in(folder, DemeanorPlugin::default());
    let brain = Agent::new(chart(&mut app, &format!("fade: {fade}\n{KNIGHT}")));
    let file: Handle<Gltf> = app.world().load_asset("Knight.glb");
    let knight = app.world_mut().spawn((brain, Animated::gltf(file.clone()))).id();
    until(&mut app, |app| agent(app, knight).machine().is_some());
    // Loading the scene by its label would read the file again, and respawn it at any time.
    let scene = app.world().resource::<Assets<Gltf>>().get(&file).unwrap().scenes[0].clone();
    app.world_mut().entity_mut(knight).insert(WorldAssetRoot(scene));
    until(&mut app, |app| {
        app.world_mut().query::<&AnimationGraphHandle>().single(app.world()).is_ok()
    });
    let running =
        agent(&mut app, knight).machine().unwrap().chart().clips().last().unwrap().length();
    assert_eq!(running.unwrap().as_millis(), 800);
    frames(&mut app, 5);

    let mut bones =
        app.world_mut().query_filtered::<(&Name, &Transform), With<AnimationTargetId>>();
    // The rig's controls move no skin, and spin about.
    let is_joint = |name: &Name| !name.contains("IK") && !name.contains("control");
    let mut pose = |app: &App| -> Vec<Quat> {
        bones
            .iter(app.world())
            .filter(|(name, _)| is_joint(name))
            .map(|(_, it)| it.rotation)
            .collect()
    };
    let mut play = |state: &str, count: usize| {
        agent(&mut app, knight).goto(state);
        let turns = (0..count).map(|_| {
            let before = pose(&app);
            app.update();
            let after = pose(&app).into_iter().zip(before);
            after.map(|(joint, before)| joint.angle_between(before)).fold(0.0, f32::max)
        });
        turns.fold(0.0, f32::max).to_degrees()
    };
    // Standing is cut short, so that the run interrupts a fade.
    let changing = [play("walk", 130), play("stand", 8), play("run", 40)];
    (play("run", 80).max(changing[0]), changing.into_iter().fold(0.0, f32::max))
}

fn main() {
    let corpus = std::env::var_os("DEMEANOR_CORPUS");
    let is_ignored = corpus.is_none();
    let trial = Trial::test("a_knights_joints_move_smoothly_and_snap_without_fades", move || {
        let folder = Path::new(&corpus.ok_or("set DEMEANOR_CORPUS")?).join("gltf");
        let (alone, faded) = sharpest_turns(&folder, "0.2s");
        let (_, snapped) = sharpest_turns(&folder, "0");
        println!("degrees in a frame: {alone} in one clip, {faded} with fades, {snapped} without");
        assert!(alone > 1.0 && faded < 1.5 * alone && snapped > 3.0 * faded);
        Ok(())
    });
    libtest_mimic::run(&Arguments::from_args(), vec![trial.with_ignored_flag(is_ignored)]).exit();
}
