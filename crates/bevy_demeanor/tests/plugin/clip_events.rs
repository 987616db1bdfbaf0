//! The events in an `AnimationClip`, for agents and for members, on a figure with a separate weapon.

use std::time::Duration;

use bevy::{
    animation::{AnimatedBy, AnimationEvent, AnimationTargetId, animated_field},
    prelude::*,
    time::TimeUpdateStrategy,
};
use bevy_demeanor::prelude::*;

use crate::{Log, log_after, support::*};

#[derive(AnimationEvent, Clone)]
struct Cue(&'static str);

fn target(bone: &'static str) -> AnimationTargetId {
    AnimationTargetId::from_name(&Name::new(bone))
}

/// Each clip takes a second, in which it moves the `leg` and the `sword` from 0 to 1.
fn clip(cues: &[(f32, &'static str)]) -> AnimationClip {
    let mut clip = AnimationClip::default();
    for bone in ["leg", "sword"] {
        let keys = UnevenSampleAutoCurve::new([(0.0, Vec3::ZERO), (1.0, Vec3::X)]).unwrap();
        clip.add_curve_to_target(
            target(bone),
            AnimatableCurve::new(animated_field!(Transform::translation), keys),
        );
    }
    for &(time, name) in cues {
        match name {
            "glint" => clip.add_event_to_target(target("sword"), time, Cue(name)),
            _ => clip.add_event(time, Cue(name)),
        }
    }
    clip
}

fn add_part(app: &mut App, body: Entity, bone: &'static str) -> Entity {
    let player = app.world_mut().spawn((AnimationPlayer::default(), ChildOf(body))).id();
    app.world_mut()
        .spawn((target(bone), AnimatedBy(player), ChildOf(player), Transform::default()))
        .id()
}

/// Runs a test on an agent, and on a member.
fn with_figure(yaml: &str, test: impl Fn(&mut App, Entity, Entity)) {
    for is_member in [false, true] {
        let mut app = app_in(env!("CARGO_MANIFEST_DIR").as_ref(), DemeanorPlugin::default());
        app.init_resource::<Log>()
            .add_observer(|cue: On<Cue>, mut log: ResMut<Log>| log.0.push(cue.0.to_owned()));
        app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(Duration::MAX);
        let clips = [
            ("Walk", clip(&[(0.25, "left"), (0.75, "right")])),
            ("Slash", clip(&[(0.0, "start"), (0.5, "glint"), (1.0, "end")])),
        ];
        let animated =
            Animated::new(clips.map(|(name, clip)| (name, app.world_mut().add_asset(clip))));
        let (chart, world) = (chart(&mut app, yaml), app.world_mut());
        let body = world.spawn((animated, Transform::default())).id();
        if is_member {
            let crowd = world.spawn(AgentCrowd::new(chart)).id();
            world.entity_mut(body).insert(Member::of(crowd));
        } else {
            world.entity_mut(body).insert(Agent::new(chart));
        }
        let [_, sword] = ["leg", "sword"].map(|bone| add_part(&mut app, body, bone));
        test(&mut app, body, sword);
    }
}

fn log_of_hitch(app: &mut App, millis: u64) -> String {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(millis)));
    let log = log_after(app, 1);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    log
}

const COMBO: &str = "
clips: { Slash: { loop: false } }
states:
  slash: { clip: Slash, fade: 0, transitions: [{ after: 100%, to: walk }] }
  walk: { clip: Walk, fade: 0, transitions: [{ after: 2s, to: slash }] }";

#[test]
fn each_fires_once_as_its_clip_passes_it() {
    with_figure(COMBO, |app, _, _| {
        assert_eq!(log_after(app, 49), "start");
        assert_eq!(log_after(app, 1), "glint");
        assert_eq!(log_after(app, 255), "end left right left right start");
    });
}

#[test]
fn a_hitch_fires_all_in_order_even_of_a_state_that_is_never_seen() {
    with_figure(COMBO, |app, _, _| {
        log_after(app, 60);
        assert_eq!(log_of_hitch(app, 2600), "end left right left right start");
        assert_eq!(log_after(app, 10), "");
        let all = log_of_hitch(app, 30_000) + " " + &log_after(app, 8);
        assert_eq!(["glint", "end", "left"].map(|it| all.matches(it).count()), [10, 10, 20]);
    });
}

#[test]
fn a_clip_that_plays_backwards_fires_them_backwards() {
    with_figure("clip: { name: Walk, speed: -2 }", |app, _, _| {
        assert_eq!(log_after(app, 100), "right left right left");
    });
}

#[test]
fn every_player_that_the_clips_move_is_driven_and_another_is_left_alone() {
    with_figure("clip: Walk", |app, body, sword| {
        frames(app, 20);
        let [late, torch] = ["sword", "torch"].map(|bone| add_part(app, body, bone));
        frames(app, 20);
        let world = app.world();
        for bone in [sword, late] {
            assert!((world.get::<Transform>(bone).unwrap().translation.x - 0.4).abs() < 1e-4);
        }
        assert!(
            world.get::<AnimationGraphHandle>(world.get::<AnimatedBy>(torch).unwrap().0).is_none()
        );
    });
}

#[test]
fn a_model_that_is_attached_later_is_driven() {
    with_figure("clip: Walk", |app, body, sword| {
        let players = app.world().get::<Children>(body).unwrap().to_vec();
        app.world_mut().entity_mut(body).detach_all_children();
        frames(app, 20);
        app.world_mut().entity_mut(body).add_children(&players);
        frames(app, 20);
        assert!((app.world().get::<Transform>(sword).unwrap().translation.x - 0.4).abs() < 1e-4);
    });
}
