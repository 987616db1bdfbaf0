//! One figure's animation graph.
//!
//! Bevy takes a weighted average of all clips that move a bone, and knows no layers. So bones are
//! grouped by the layers that move them, and each group gets nodes and weights of its own.

use bevy_animation::{AnimationTargetId, prelude::*};
use bevy_asset::prelude::*;
use bevy_ecs::{prelude::*, system::SystemParam};
use bevy_log::warn;
use demeanor::{Chart, ClipId, Diagnostic, LayerId, Playing};

use super::{Animated, clip_events::SPARE_NODES};
use crate::subscription::ClipLengths;

/// What a covered layer keeps, so that it still moves the bones that the upper clip leaves alone.
const LEAST_WEIGHT: f32 = 1e-4;

/// Bevy's masks have this many bits.
const MOST_GROUPS: usize = 64;

pub(super) struct Rig {
    pub player: Entity,
    groups: Vec<Group>,
    /// The nodes that fire events.
    pub spare: Vec<AnimationNodeIndex>,
}

struct Group {
    layers: Vec<LayerId>,
    nodes: Vec<Node>,
}

struct Node {
    layer: LayerId,
    clip: ClipId,
    index: AnimationNodeIndex,
    /// From the chart's time to the clip's. Members of one crowd may have clips of other lengths.
    scale: f32,
}

#[derive(SystemParam)]
pub(super) struct Skeleton<'w, 's> {
    children: Query<'w, 's, &'static Children>,
    parents: Query<'w, 's, &'static ChildOf>,
    names: Query<'w, 's, &'static Name>,
    targets: Query<'w, 's, &'static AnimationTargetId>,
    figures: Query<'w, 's, (), With<ClipLengths>>,
}

impl Skeleton<'_, '_> {
    /// An entity and all below it, but for other figures, such as the rider of a horse.
    pub fn parts_of(&self, top: Entity) -> Vec<Entity> {
        let (mut parts, mut next) = (vec![top], 0);
        while let Some(&part) = parts.get(next) {
            let children = self.children.get(part).into_iter().flatten();
            parts.extend(children.filter(|&&it| !self.figures.contains(it)));
            next += 1;
        }
        parts
    }

    pub fn moves(&self, clip: &AnimationClip, player: Entity) -> bool {
        self.targets
            .iter_many(self.parts_of(player))
            .any(|&it| clip.curves_for_target(it).is_some())
    }

    fn is_under(&self, bone: Entity, top: &str) -> bool {
        let lineage = std::iter::once(bone).chain(self.parents.iter_ancestors(bone));
        self.names.iter_many(lineage).any(|name| name.as_str() == top)
    }
}

impl Rig {
    pub fn new(
        chart: &Chart,
        animated: &Animated,
        player: Entity,
        skeleton: &Skeleton,
        clips: &Assets<AnimationClip>,
    ) -> (Self, AnimationGraph) {
        let mut graph = AnimationGraph::new();
        let mut groups: Vec<Group> = Vec::new();
        for bone in skeleton.parts_of(player) {
            let Ok(&target) = skeleton.targets.get(bone) else { continue };
            let layers = chart.layers().filter(|layer| {
                let mut tops =
                    animated.masks.iter().filter(|(name, _)| name == layer.name()).peekable();
                tops.peek().is_none() || tops.any(|(_, top)| skeleton.is_under(bone, top))
            });
            let layers: Vec<LayerId> = layers.map(|layer| layer.id()).collect();
            let known = groups.iter().position(|group| group.layers == layers);
            let group = known.unwrap_or(groups.len()).min(MOST_GROUPS - 1);
            if group == groups.len() {
                groups.push(Group { layers, nodes: Vec::new() });
            }
            graph.add_target_to_mask_group(target, group as u32);
        }
        for (position, Group { layers, nodes }) in groups.iter_mut().enumerate() {
            for layer in chart.layers().filter(|layer| layers.contains(&layer.id())) {
                for clip in layer.clips() {
                    let Some(handle) = animated.clip(clip.name()) else { continue };
                    let lengths = clips.get(handle).zip(clip.length().filter(|it| !it.is_zero()));
                    let scale =
                        lengths.map_or(1.0, |(own, chart)| own.duration() / chart.as_secs_f32());
                    let others = !(1 << position);
                    // One that does not loop is listed twice while it fades into itself.
                    for _ in 0..if clip.loops() { 1 } else { 2 } {
                        let index =
                            graph.add_clip_with_mask(handle.clone(), others, 1.0, graph.root);
                        nodes.push(Node { layer: layer.id(), clip: clip.id(), index, scale });
                    }
                }
            }
        }
        let spare =
            (0..SPARE_NODES).map(|_| graph.add_clip(Handle::default(), 1.0, graph.root)).collect();
        (Self { player, groups, spare }, graph)
    }

    pub fn show(&self, clips: &[Playing], fades: bool, player: &mut AnimationPlayer) {
        player.stop_all();
        for Group { layers, nodes } in &self.groups {
            let shown = || clips.iter().filter(|playing| layers.contains(&playing.layer.id()));
            for playing in shown() {
                let key = (playing.layer.id(), playing.clip.id());
                let mut own = nodes.iter().filter(|it| (it.layer, it.clip) == key);
                let Some(node) = own.find(|it| !player.is_playing_animation(it.index)) else {
                    continue;
                };
                let above = layers.iter().filter(|&&layer| layer.index() > key.0.index());
                let above = above.filter_map(|&layer| shown().find(|it| it.layer.id() == layer));
                let uncovered: f32 =
                    above.map(|it| (1.0 - it.layer_weight).max(LEAST_WEIGHT)).product();
                let weight = if fades { playing.weight } else { playing.target_weight };
                let animation =
                    player.play(node.index).pause().set_seek_time(playing.time * node.scale);
                animation.set_weight(weight * playing.layer_weight * uncovered);
            }
        }
    }
}

pub(super) fn warn_of_unknown_names(
    chart: &Chart,
    animated: &Animated,
    figure: Entity,
    skeleton: &Skeleton,
) {
    let check = |what: &str, name: &str, known: &[&str]| {
        if !known.contains(&name) {
            warn!("{figure}: {}", Diagnostic::unknown(what, name, known.iter().copied()));
        }
    };
    let clips: Vec<&str> = animated.clips().map(|(name, _)| name.as_str()).collect();
    let played = chart.layers().flat_map(|layer| layer.clips());
    played.for_each(|clip| check("clip", clip.name(), &clips));
    let layers: Vec<&str> = chart.layers().map(|layer| layer.name()).collect();
    let bones: Vec<&str> =
        skeleton.names.iter_many(skeleton.parts_of(figure)).map(Name::as_str).collect();
    for (layer, bone) in &animated.masks {
        check("layer", layer, &layers);
        check("bone", bone, &bones);
    }
}
