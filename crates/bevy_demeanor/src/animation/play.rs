//! Binds figures to their players, and shows their clips in each frame.

use std::{sync::Arc, time::Duration};

use bevy_animation::prelude::*;
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::Time;
use demeanor::{Chart, tooling::stretches_in_tick};

use super::{
    Animated,
    clip_events::{self, ClipEvents, KnownEvents, SPARE_NODES},
    rig::{Rig, Skeleton, warn_of_unknown_names},
};
use crate::{Agent, Member, Members, rewind::Rewind};

type Brain<'a> = AnyOf<(&'a Agent, &'a Member)>;

/// A figure's players and events, for one chart.
pub(super) struct Binding {
    chart: Arc<Chart>,
    rigs: Vec<Rig>,
    /// By the index of each of the chart's clips.
    events: Vec<Option<Arc<ClipEvents>>>,
    /// Bevy takes a frame to prepare a new graph.
    is_new: bool,
}

/// The clock as the machines last saw it.
#[derive(Resource, Default)]
pub(super) struct LastTick(pub Time);

fn chart_of<'a>(
    brain: (Option<&'a Agent>, Option<&Member>),
    members: &'a Members,
) -> Option<&'a Arc<Chart>> {
    match brain {
        (Some(agent), _) => Some(agent.machine()?.chart()),
        (_, member) => Some(members.get(member?)?.0.chart()),
    }
}

/// Has a figure look for its players again when one is spawned below it, such as a weapon's.
pub(super) fn notice_players(
    players: Query<Entity, Added<AnimationPlayer>>,
    parents: Query<&ChildOf>,
    mut figures: Query<&mut Animated>,
) {
    for player in &players {
        let mut lineage = std::iter::once(player).chain(parents.iter_ancestors(player));
        let figure =
            lineage.find(|&it| figures.contains(it)).and_then(|it| figures.get_mut(it).ok());
        figure.into_iter().for_each(|mut it| it.bypass_change_detection().binding = None);
    }
}

/// Gives each figure's players graphs for its chart, once they have been spawned.
#[expect(clippy::too_many_arguments, reason = "they are a system's")]
pub(super) fn bind(
    mut commands: Commands,
    mut graphs: ResMut<Assets<AnimationGraph>>,
    mut clips: ResMut<Assets<AnimationClip>>,
    mut known: ResMut<KnownEvents>,
    mut figures: Query<(Entity, Brain, &mut Animated)>,
    players: Query<(), With<AnimationPlayer>>,
    members: Members,
    skeleton: Skeleton,
) {
    for (entity, brain, mut animated) in &mut figures {
        let Some(chart) = chart_of(brain, &members) else { continue };
        let is_current = |it: &Binding| {
            Arc::ptr_eq(&it.chart, chart)
                && !it.rigs.is_empty()
                && it.rigs.iter().all(|rig| players.contains(rig.player))
        };
        if animated.binding.as_ref().is_some_and(is_current) {
            continue;
        }
        let own = || animated.clips().filter_map(|(_, it)| clips.get(it));
        let found = skeleton.parts_of(entity).into_iter().filter(|&part| players.contains(part));
        // One that none of the clips moves is the game's own, such as that of a torch in its hand.
        let driven = found
            .enumerate()
            .filter(|&(at, player)| at == 0 || own().any(|it| skeleton.moves(it, player)));
        let rigs: Vec<Rig> = driven
            .map(|(_, player)| {
                let (rig, graph) = Rig::new(chart, &animated, player, &skeleton, &clips);
                commands.entity(player).try_insert(AnimationGraphHandle(graphs.add(graph)));
                rig
            })
            .collect();
        if !rigs.is_empty() {
            warn_of_unknown_names(chart, &animated, entity, &skeleton);
        }
        let events = chart.clips().map(|clip| {
            let id = animated.clip(clip.name())?.id();
            known
                .0
                .entry(id)
                .or_insert_with(|| ClipEvents::of(id, &mut clips).map(Arc::new))
                .clone()
        });
        let binding =
            Binding { chart: Arc::clone(chart), rigs, events: events.collect(), is_new: true };
        animated.bypass_change_detection().binding = Some(binding);
    }
}

/// Notes the clips' events that the coming tick will pass.
pub(super) fn find_events(
    time: Res<Time>,
    rewind: Res<Rewind>,
    mut figures: Query<(Brain, &mut Animated)>,
    members: Members,
) {
    for (brain, mut animated) in figures.iter_mut().filter(|_| *rewind != Rewind::Replaying) {
        let Animated { binding: Some(binding), due, .. } = animated.bypass_change_detection()
        else {
            continue;
        };
        if binding.rigs.is_empty() || binding.events.iter().all(Option::is_none) {
            continue;
        }
        let machine = match brain {
            (Some(agent), _) => agent.next_machine(),
            (_, member) => member.and_then(|it| members.machine(it)),
        };
        let Some(machine) = machine else { continue };
        let mut passed = Vec::new();
        for stretch in stretches_in_tick(machine, time.delta()) {
            let found =
                binding.chart.clips().zip(&binding.events).find(|(it, _)| it.id() == stretch.clip);
            if let Some((clip, Some(events))) = found {
                passed.extend(events.passed(stretch, clip));
            }
        }
        passed.sort_by(|a, b| a.0.total_cmp(&b.0));
        due.extend(passed.into_iter().map(|(_, it)| it));
    }
}

pub(super) fn play(
    time: Res<Time>,
    last: Res<LastTick>,
    figures: Query<(Brain, &Animated)>,
    members: Members,
    mut players: Query<&mut AnimationPlayer>,
) {
    // Frames fall between fixed ticks. A machine that is not being ticked stands still.
    let ahead: Duration = time.elapsed().saturating_sub(last.0.elapsed()).min(last.0.delta());
    let mut clips = Vec::new();
    for ((agent, member), animated) in &figures {
        clips.clear();
        match (agent.and_then(Agent::machine), member.and_then(|it| members.get(it))) {
            (Some(machine), _) => clips.extend(machine.clips_after(ahead)),
            (_, seat) => clips.extend(
                seat.and_then(|(crowd, id)| crowd.clips_after(id, ahead).ok())
                    .into_iter()
                    .flatten(),
            ),
        }
        for rig in animated.binding.iter().flat_map(|it| &it.rigs) {
            players
                .get_mut(rig.player)
                .into_iter()
                .for_each(|mut it| rig.show(&clips, animated.fades, &mut it));
        }
    }
}

/// It runs after Bevy has moved its animations on, and before it looks at what they have passed.
pub(super) fn fire_events(
    mut figures: Query<&mut Animated>,
    mut players: Query<(&mut AnimationPlayer, &AnimationGraphHandle)>,
    mut graphs: ResMut<Assets<AnimationGraph>>,
) {
    for mut animated in &mut figures {
        let Animated { binding: Some(binding), due, .. } = animated.bypass_change_detection()
        else {
            continue;
        };
        if std::mem::take(&mut binding.is_new) || due.is_empty() {
            continue;
        }
        for (at, rig) in binding.rigs.iter().enumerate() {
            if let Ok((mut player, handle)) = players.get_mut(rig.player)
                && let Some(mut graph) = graphs.get_mut(handle)
            {
                clip_events::fire(due, at == 0, &rig.spare, &mut player, &mut graph);
            }
        }
        due.drain(..due.len().min(SPARE_NODES));
    }
}
