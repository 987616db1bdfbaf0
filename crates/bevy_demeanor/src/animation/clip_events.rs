//! Fires the events that are stored in an `AnimationClip`.
//!
//! Only Bevy can fire one, and it does so when an animation that is not paused passes it. The nodes
//! that move the bones are paused, and may jump. So the engine says what a tick plays, and each event
//! in that gets a spare node, which plays just that instant of a copy of the clip without curves.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use bevy_animation::{graph::AnimationNodeType, prelude::*};
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_reflect::{
    PartialReflect,
    map::Map,
    structs::{GetField, Struct},
};
use demeanor::{ClipId, Named, tooling::Stretch};

/// With more events than this in a frame, the rest wait for the next.
pub(super) const SPARE_NODES: usize = 16;

/// A looping clip fires each event at most this often for one tick.
const MOST_LOOPS: usize = 64;

/// Those of each clip that has been looked at, if it has any.
#[derive(Resource, Default)]
pub(super) struct KnownEvents(pub HashMap<AssetId<AnimationClip>, Option<Arc<ClipEvents>>>);

pub(super) struct ClipEvents {
    /// Each once, in order.
    times: Vec<f32>,
    duration: f32,
    all: Handle<AnimationClip>,
    /// For a figure's other players, so that an event of the whole clip fires once.
    of_bones: Handle<AnimationClip>,
}

/// The events at one time of a clip, which have been passed.
pub(super) struct Due {
    clip: Arc<ClipEvents>,
    time: f32,
    weight: f32,
}

/// Bevy keeps them private, and reflects them.
fn events_of(clip: &mut AnimationClip) -> Option<&mut dyn Map> {
    clip.field_mut("events")?.reflect_mut().as_map().ok()
}

fn time_of(event: &dyn PartialReflect) -> Option<f32> {
    event.reflect_ref().as_struct().ok()?.get_field("time").copied()
}

impl ClipEvents {
    pub fn of(id: AssetId<AnimationClip>, clips: &mut Assets<AnimationClip>) -> Option<Self> {
        let mut all = clips.get(id)?.clone();
        all.curves_mut().clear();
        let lists =
            events_of(&mut all)?.iter().filter_map(|(_, it)| it.reflect_ref().as_list().ok());
        let mut times: Vec<f32> = lists.flat_map(|list| list.iter().filter_map(time_of)).collect();
        times.sort_by(f32::total_cmp);
        times.dedup();
        times.first()?;

        let (duration, mut of_bones) = (all.duration(), all.clone());
        events_of(&mut of_bones)?.retain(&mut |target, _| {
            target.reflect_ref().as_enum().is_ok_and(|it| it.variant_name() != "Root")
        });
        Some(Self { times, duration, all: clips.add(all), of_bones: clips.add(of_bones) })
    }

    /// Each event that a stretch passes, with the moment at which it does.
    pub fn passed(self: &Arc<Self>, stretch: Stretch, clip: Named<ClipId>) -> Vec<(f64, Due)> {
        let length = clip.length().map_or(1, |it| it.as_nanos().max(1) as i64);
        let (Stretch { moments: [start, end], times: [from, to], weight, .. }, mut found) =
            (stretch, Vec::new());
        for &time in &self.times {
            let at = (f64::from(time) / f64::from(self.duration) * length as f64).round() as i64;
            // An event is passed on arrival. One at the clip's start is passed on leaving it.
            let is_at_start = at == if from < to { 0 } else { length };
            let (low, high) = (from.min(to), from.max(to));
            let range = if (from < to) == is_at_start { low..high } else { low + 1..high + 1 };
            let first =
                if clip.loops() { range.start + (at - range.start).rem_euclid(length) } else { at };
            let passes =
                (first..).step_by(length as usize).take(if clip.loops() { MOST_LOOPS } else { 1 });
            found.extend(passes.take_while(|it| range.contains(it)).map(|it| {
                let moment =
                    start as f64 + (end - start) as f64 * (it - from) as f64 / (to - from) as f64;
                (moment, Due { clip: Arc::clone(self), time, weight })
            }));
        }
        found
    }
}

/// Has a player's spare nodes pass the first events that are due.
pub(super) fn fire(
    due: &VecDeque<Due>,
    is_first_player: bool,
    spare: &[AnimationNodeIndex],
    player: &mut AnimationPlayer,
    graph: &mut AnimationGraph,
) {
    let used = &spare[..due.len().min(spare.len())];
    used.iter().for_each(|&node| _ = player.play(node));
    // Bevy fires them in the order in which it lists them.
    let animations = player.playing_animations_mut().filter(|(node, _)| used.contains(node));
    for ((&node, animation), Due { clip, time, weight }) in animations.zip(due) {
        animation.set_seek_time(*time).seek_to(time.next_up()).set_weight(*weight);
        let handle = if is_first_player { &clip.all } else { &clip.of_bones };
        graph[node].node_type = AnimationNodeType::Clip(handle.clone());
    }
}
