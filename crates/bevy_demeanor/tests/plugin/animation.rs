use std::time::Duration;

use bevy::{
    animation::{AnimatedBy, AnimationTargetId, animated_field},
    prelude::*,
};
use bevy_demeanor::prelude::*;
use serde_json::json;

use crate::support::*;

/// A figure with a `leg` and an `arm`. Each clip moves the bones that it names along x.
struct Figure {
    app: App,
    body: Entity,
    bones: [Entity; 2],
}

impl Figure {
    fn new(plugin: DemeanorPlugin, yaml: &str, mask: Option<&str>) -> Self {
        let mut app = app_in(env!("CARGO_MANIFEST_DIR").as_ref(), plugin);
        app.insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(40)));
        let target = |bone: &'static str| AnimationTargetId::from_name(&Name::new(bone));
        let clips = [
            ("Zero", &["leg", "arm"][..], 0.0, 0.0),
            ("Ten", &["leg", "arm"], 10.0, 10.0),
            ("Glide", &["leg"], 0.0, 2.0),
            ("Wave", &["arm"], 4.0, 4.0),
        ];
        let clips = clips.map(|(name, bones, from, to)| {
            let mut clip = AnimationClip::default();
            for bone in bones {
                let keys = UnevenSampleAutoCurve::new([(0.0, Vec3::X * from), (2.0, Vec3::X * to)]);
                let curve =
                    AnimatableCurve::new(animated_field!(Transform::translation), keys.unwrap());
                clip.add_curve_to_target(target(bone), curve);
            }
            (name, app.world_mut().add_asset(clip))
        });
        let animated =
            mask.into_iter().fold(Animated::new(clips), |it, bone| it.mask("arms", bone));
        let agent = Agent::new(chart(&mut app, yaml));
        let world = app.world_mut();
        let body = world.spawn((agent, animated, Transform::default())).id();
        let player = world.spawn((AnimationPlayer::default(), ChildOf(body))).id();
        let bones = ["leg", "arm"].map(|bone| {
            let parts = (Name::new(bone), target(bone), AnimatedBy(player), ChildOf(player));
            world.spawn((parts, Transform::default())).id()
        });
        frames(&mut app, 8);
        Self { app, body, bones }
    }

    fn after(&mut self, goto: Option<&str>, count: usize) -> [f32; 2] {
        goto.into_iter().for_each(|state| agent(&mut self.app, self.body).goto(state));
        frames(&mut self.app, count);
        let x = |bone| self.app.world().get::<Transform>(bone).unwrap().translation.x;
        self.bones.map(|bone| (x(bone) * 100.0).round() / 100.0)
    }
}

#[test]
fn a_restarted_clip_fades_from_its_old_time() {
    let yaml = "{ clips: { Glide: { loop: false } }, states: { a: { clip: Glide } } }";
    let mut figure = Figure::new(default(), yaml, None);
    let [before, _] = figure.after(None, 100);
    agent(&mut figure.app, figure.body).goto_with("a", demeanor::Goto::default().reenter());
    let [half_way, _] = figure.after(None, 10);
    assert!((half_way - (before / 2.0 + 0.1)).abs() < 0.011, "{before} and then {half_way}");
}

#[test]
fn bones_follow_the_weights_unless_fading_is_off() {
    let mut figure =
        Figure::new(default(), "states: { a: { clip: Zero }, b: { clip: Ten } }", None);
    assert_eq!(figure.after(Some("b"), 5), [2.5, 2.5]);
    figure.app.world_mut().get_mut::<Animated>(figure.body).unwrap().set_fades(false);
    assert_eq!(figure.after(None, 1), [10.0, 10.0]);
}

#[test]
fn a_clips_length_comes_from_its_asset() {
    let yaml = "
        clips: { Glide: { length: 9s } }
        states: { a: { clip: Glide, transitions: [{ after: 50%, to: b }] }, b: { clip: Zero, lock: 10% } }";
    let mut figure = Figure::new(default(), yaml, None);
    assert_eq!(figure.after(None, 91)[0], 0.99);
    assert!(agent(&mut figure.app, figure.body).is_in("a"));
    figure.after(None, 1);
    assert!(agent(&mut figure.app, figure.body).is_in("b"));
}

#[test]
fn an_upper_layer_covers_only_the_bones_of_its_mask_or_of_its_clip() {
    let yaml = "
        type: parallel
        states:
          arms: { layer: arms, states: { rest: , all: { clip: Zero }, wave: { clip: Wave } } }
          legs: { clip: Ten }";
    let mut masked = Figure::new(default(), yaml, Some("arm"));
    assert_eq!(masked.after(Some("all"), 5), [10.0, 7.5]);
    assert_eq!(masked.after(None, 20), [10.0, 0.0]);
    assert_eq!(masked.after(Some("rest"), 10), [10.0, 5.0]);
    assert_eq!(Figure::new(default(), yaml, None).after(Some("wave"), 30), [10.0, 4.0]);
}

#[test]
fn frames_between_fixed_ticks_move_evenly() {
    let mut figure = Figure::new(DemeanorPlugin::new(FixedUpdate), "clip: Glide", None);
    figure.after(None, 4);
    let places = [(); 6].map(|()| figure.after(None, 1)[0]);
    assert_eq!(places, [0.13, 0.14, 0.15, 0.16, 0.17, 0.18]);
}

#[test]
fn each_animated_top_level_node_of_a_gltf_is_driven() {
    let channel = |node| json!({ "sampler": 0, "target": { "node": node, "path": "translation" } });
    let model = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0, 1] }],
        "nodes": [{ "name": "body" }, { "name": "sword" }],
        "buffers": [{ "uri": "keys.bin", "byteLength": 32 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 32 }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1] },
            { "bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3" },
        ],
        "animations": [{
            "name": "Slide",
            "samplers": [{ "input": 0, "output": 1 }],
            "channels": [channel(0), channel(1)],
        }],
    });
    // In one second, from x = 0 to x = 4.
    let keys = [0.0, 1.0, 0.0, 0.0, 0.0, 4.0, 0.0, 0.0].map(f32::to_le_bytes).concat();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("knight.gltf"), model.to_string()).unwrap();
    std::fs::write(folder.path().join("keys.bin"), keys).unwrap();

    let mut app = app_in(folder.path(), DemeanorPlugin::default());
    let brain = Agent::new(chart(&mut app, "{ clips: { Slide: { loop: false } }, clip: Slide }"));
    let scene = WorldAssetRoot(app.world().load_asset("knight.gltf#Scene0"));
    let animated = Animated::gltf(app.world().load_asset("knight.gltf"));
    app.world_mut().spawn((scene, brain, animated));
    until(&mut app, |app| {
        let mut players = app.world_mut().query_filtered::<&Transform, With<AnimationPlayer>>();
        players.iter(app.world()).map(|it| it.translation.x).eq([4.0, 4.0])
    });
}
