//! Drives Bevy's `AnimationPlayer` from an agent's clips.

mod clip_events;
mod play;
mod rig;

use std::collections::{BTreeMap, VecDeque};

use bevy_animation::{advance_animations, animate_targets, prelude::*};
use bevy_app::{AnimationSystems, prelude::*};
use bevy_asset::prelude::*;
use bevy_ecs::{prelude::*, schedule::InternedScheduleLabel};
use bevy_time::Time;
use clip_events::{Due, KnownEvents};
use demeanor::Seconds;
use play::{Binding, LastTick};

use crate::{DemeanorSystems, Member, sets::Ticking, subscription::ClipLengths};

/// Plays the clips of the entity's [`Agent`](crate::Agent) or [`Member`] on each `AnimationPlayer` at or
/// below it that they move, and fires their events. The agent waits for the clips to load, and takes
/// their lengths from them.
#[derive(Component)]
#[require(ClipLengths)]
pub struct Animated {
    #[cfg(feature = "gltf")]
    gltf: Option<Handle<bevy_gltf::Gltf>>,
    /// `None` until the glTF file has loaded.
    clips: Option<BTreeMap<String, Handle<AnimationClip>>>,
    /// Each layer that moves only some bones, with the top of them.
    masks: Vec<(String, String)>,
    fades: bool,
    binding: Option<Binding>,
    due: VecDeque<Due>,
}

impl Animated {
    /// Plays these clips, by their names in the chart.
    pub fn new(
        clips: impl IntoIterator<Item = (impl Into<String>, Handle<AnimationClip>)>,
    ) -> Self {
        Self {
            #[cfg(feature = "gltf")]
            gltf: None,
            clips: Some(clips.into_iter().map(|(name, clip)| (name.into(), clip)).collect()),
            masks: Vec::new(),
            fades: true,
            binding: None,
            due: VecDeque::new(),
        }
    }

    /// Plays a glTF file's named animations.
    #[cfg(feature = "gltf")]
    pub fn gltf(gltf: Handle<bevy_gltf::Gltf>) -> Self {
        Self { gltf: Some(gltf), clips: None, ..Self::new(None::<(String, _)>) }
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

    fn clips(&self) -> impl Iterator<Item = (&String, &Handle<AnimationClip>)> {
        self.clips.iter().flatten()
    }

    fn clip(&self, name: &str) -> Option<&Handle<AnimationClip>> {
        self.clips.as_ref()?.get(name)
    }
}

pub(crate) fn add_systems(app: &mut App, schedule: InternedScheduleLabel) {
    use play::{bind, find_events, fire_events, notice_players, play};
    let note_tick = |time: Res<Time>, mut last: ResMut<LastTick>| last.0 = *time;
    let has_clips = || resource_exists::<Assets<AnimationClip>>;
    let measure = measure.run_if(has_clips());
    // Binding comes before the tick as well, so that an event at the start of the first clip is found.
    let bind = || (notice_players, bind).chain().run_if(has_clips());
    let look_ahead = (bind(), find_events, note_tick).chain_ignore_deferred();
    let fire_events =
        fire_events.run_if(has_clips()).after(advance_animations).before(animate_targets);
    app.init_resource::<LastTick>()
        .init_resource::<KnownEvents>()
        .add_systems(schedule, measure.in_set(DemeanorSystems::Load).before(crate::agent::load))
        .add_systems(schedule, look_ahead.in_set(Ticking::LookAhead))
        .configure_sets(PostUpdate, DemeanorSystems::Animate.before(AnimationSystems))
        .add_systems(PostUpdate, (bind(), play).chain().in_set(DemeanorSystems::Animate))
        .add_systems(PostUpdate, fire_events);
}

/// Reads the clips' lengths once all have loaded, and again when one changes.
fn measure(
    mut commands: Commands,
    clips: Res<Assets<AnimationClip>>,
    #[cfg(feature = "gltf")] gltfs: Option<Res<Assets<bevy_gltf::Gltf>>>,
    mut known: ResMut<KnownEvents>,
    mut changes: MessageReader<AssetEvent<AnimationClip>>,
    mut figures: Query<(&mut Animated, &mut ClipLengths, Option<&Member>)>,
) {
    let changed = changes.read().filter_map(|change| match change {
        AssetEvent::Modified { id } | AssetEvent::Removed { id } => Some(*id),
        _ => None,
    });
    let changed: Vec<_> = changed.inspect(|id| _ = known.0.remove(id)).collect();
    for (mut animated, mut lengths, member) in &mut figures {
        if lengths.0.is_some() && changed.is_empty() && !animated.is_changed() {
            continue;
        }
        let animated = animated.bypass_change_detection();
        #[cfg(feature = "gltf")]
        if let Some(gltf) = animated.gltf.as_ref().and_then(|it| gltfs.as_ref()?.get(it)) {
            let named = gltf.named_animations.iter();
            let named = named.map(|(name, clip)| (name.to_string(), clip.clone())).collect();
            animated.binding.take_if(|_| animated.clips.as_ref() != Some(&named));
            animated.clips = Some(named);
        }
        let is_changed = animated.clips().any(|(_, clip)| changed.contains(&clip.id()));
        animated.binding.take_if(|_| is_changed);
        let measured = animated.clips().map(|(name, clip)| {
            Some((name.clone(), clips.get(clip)?.duration().duration().unwrap_or_default()))
        });
        let measured =
            ClipLengths(measured.collect::<Option<_>>().filter(|_| animated.clips.is_some()));
        if let Some(member) = member.filter(|_| lengths.is_added() || *lengths != measured) {
            commands.queue(lend_lengths(member.crowd(), lengths.clone(), measured.clone()));
        }
        lengths.set_if_neq(measured);
    }
}

/// A crowd has one chart. It takes the lengths of its first member, unless it is `Animated` itself.
fn lend_lengths(crowd: Entity, old: ClipLengths, new: ClipLengths) -> impl FnOnce(&mut World) {
    move |world| {
        if let Ok(mut crowd) = world.get_entity_mut(crowd)
            && !crowd.contains::<Animated>()
            && crowd.get::<ClipLengths>().is_none_or(|it| it.0.is_none() || *it == old)
        {
            crowd.insert(new);
        }
    }
}
