//! Drives Bevy's `AnimationPlayer` from an agent's clips.

mod rig;

use std::{collections::BTreeMap, time::Duration};

use bevy_animation::prelude::*;
use bevy_app::{AnimationSystems, prelude::*};
use bevy_asset::prelude::*;
use bevy_ecs::{prelude::*, schedule::InternedScheduleLabel};
use bevy_time::Time;
use demeanor::Seconds;
use rig::{Rig, Skeleton};

use crate::{Agent, DemeanorSystems, subscription::ClipLengths};

/// Plays the clips of the entity's [`Agent`] on the first `AnimationPlayer` at or below it. The
/// agent waits for the clips to load, and takes their lengths from them.
#[derive(Component)]
#[require(ClipLengths)]
pub struct Animated {
    #[cfg(feature = "gltf")]
    gltf: Option<Handle<bevy_gltf::Gltf>>,
    clips: BTreeMap<String, Handle<AnimationClip>>,
    /// Each layer that moves only some bones, with the top of them.
    masks: Vec<(String, String)>,
    fades: bool,
    rig: Option<Rig>,
}

impl Animated {
    /// Plays these clips, by their names in the chart.
    pub fn new(
        clips: impl IntoIterator<Item = (impl Into<String>, Handle<AnimationClip>)>,
    ) -> Self {
        Self {
            #[cfg(feature = "gltf")]
            gltf: None,
            clips: clips.into_iter().map(|(name, clip)| (name.into(), clip)).collect(),
            masks: Vec::new(),
            fades: true,
            rig: None,
        }
    }

    /// Plays a glTF file's named animations.
    #[cfg(feature = "gltf")]
    pub fn gltf(gltf: Handle<bevy_gltf::Gltf>) -> Self {
        Self { gltf: Some(gltf), ..Self::new(None::<(String, _)>) }
    }

    /// Lets a layer move only the bone of this name and those below it. Call it again for more.
    pub fn mask(mut self, layer: impl Into<String>, bone: impl Into<String>) -> Self {
        self.masks.push((layer.into(), bone.into()));
        self
    }

    /// Whether clips fade, as they do by default, or are cut to at once.
    pub fn fades(&self) -> bool {
        self.fades
    }

    /// Turns fading on or off. It changes what is shown, and nothing in the machine.
    pub fn set_fades(&mut self, fades: bool) {
        self.fades = fades;
    }
}

/// The clock as the machines last saw it.
#[derive(Resource, Default)]
struct LastTick(Time);

pub(crate) fn add_systems(app: &mut App, schedule: InternedScheduleLabel) {
    let note_tick = |time: Res<Time>, mut last: ResMut<LastTick>| last.0 = *time;
    let has_clips = || resource_exists::<Assets<AnimationClip>>;
    let measure = measure.run_if(has_clips());
    app.init_resource::<LastTick>()
        .add_systems(schedule, measure.in_set(DemeanorSystems::Load).before(crate::agent::load))
        .add_systems(schedule, note_tick.in_set(DemeanorSystems::Tick))
        .configure_sets(PostUpdate, DemeanorSystems::Animate.before(AnimationSystems))
        .add_systems(
            PostUpdate,
            (bind, play).chain().run_if(has_clips()).in_set(DemeanorSystems::Animate),
        );
}

/// Reads the clips' lengths once all have loaded, and again when one changes.
fn measure(
    clips: Res<Assets<AnimationClip>>,
    #[cfg(feature = "gltf")] gltfs: Option<Res<Assets<bevy_gltf::Gltf>>>,
    mut changes: MessageReader<AssetEvent<AnimationClip>>,
    mut figures: Query<(&mut Animated, &mut ClipLengths)>,
) {
    let has_changes = changes.read().count() > 0;
    for (mut animated, mut lengths) in &mut figures {
        if lengths.0.is_some() && !has_changes && !animated.is_changed() {
            continue;
        }
        let animated = animated.bypass_change_detection();
        #[cfg(feature = "gltf")]
        if let Some(handle) = &animated.gltf {
            let Some(gltf) = gltfs.as_ref().and_then(|gltfs| gltfs.get(handle)) else { continue };
            let named = gltf.named_animations.iter();
            let named = named.map(|(name, clip)| (name.to_string(), clip.clone())).collect();
            if std::mem::replace(&mut animated.clips, named) != animated.clips {
                animated.rig = None;
            }
        }
        let measured = animated.clips.iter().map(|(name, clip)| {
            Some((name.clone(), clips.get(clip)?.duration().duration().unwrap_or_default()))
        });
        lengths.set_if_neq(ClipLengths(measured.collect()));
    }
}

/// Gives each figure a graph for its chart, once its player has been spawned.
fn bind(
    mut commands: Commands,
    mut graphs: ResMut<Assets<AnimationGraph>>,
    mut figures: Query<(Entity, &Agent, &mut Animated)>,
    mut players: Query<&mut AnimationPlayer>,
    skeleton: Skeleton,
) {
    for (entity, agent, mut animated) in &mut figures {
        let Some(chart) = agent.machine().map(|machine| machine.chart()) else { continue };
        if animated
            .rig
            .as_ref()
            .is_some_and(|rig| rig.is_for(chart) && players.contains(rig.player))
        {
            continue;
        }
        let Some(root) = skeleton.below(entity).find(|&part| players.contains(part)) else {
            continue;
        };
        let (rig, graph) = Rig::new(chart, &animated, root, &skeleton);
        players.get_mut(root).into_iter().for_each(|mut player| _ = player.stop_all());
        commands.entity(root).try_insert(AnimationGraphHandle(graphs.add(graph)));
        animated.rig = Some(rig);
    }
}

fn play(
    time: Res<Time>,
    last: Res<LastTick>,
    figures: Query<(&Agent, &Animated)>,
    mut players: Query<&mut AnimationPlayer>,
) {
    // Frames fall between fixed ticks. A machine that is not being ticked stands still.
    let ahead: Duration = time.elapsed().saturating_sub(last.0.elapsed()).min(last.0.delta());
    for (agent, animated) in &figures {
        if let (Some(machine), Some(rig)) = (agent.machine(), &animated.rig)
            && let Ok(mut player) = players.get_mut(rig.player)
        {
            rig.show(|| machine.clips_after(ahead), animated.fades, &mut player);
        }
    }
}
