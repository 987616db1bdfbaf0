//! Rolls agents and crowds back under bevy_ggrs.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, LoadWorld, LoadWorldSystems, Rollback, RollbackApp,
    RollbackEntityMap, RollbackFrameCount,
};

use crate::{Agent, AgentCrowd, Member, Seeds, crowd, markers::mark_anew, rewind::Rewind};

/// Has bevy_ggrs roll back and checksum each [`Agent`], [`AgentCrowd`] and [`Member`] whose entity
/// has `Rollback`, with their markers and the [`Seeds`].
///
/// Add it after `GgrsPlugin` and `DemeanorPlugin::new(GgrsSchedule).with_seed(n)`. Going back runs
/// no observers. They run again in each frame that is played again.
pub struct RollbackPlugin;

impl Plugin for RollbackPlugin {
    fn build(&self, app: &mut App) {
        let begin = |mut rewind: ResMut<Rewind>| *rewind = Rewind::Restoring;
        app.rollback_resource_with_copy::<Seeds>()
            .rollback_component_with_clone::<Agent>()
            .rollback_component_with_clone::<AgentCrowd>()
            .rollback_component_with_clone::<Member>()
            .checksum_resource_with_hash::<Seeds>()
            .checksum_component::<Agent>(|agent| agent.machine().map_or(0, |it| it.checksum()))
            .checksum_component::<AgentCrowd>(|agents| agents.crowd().map_or(0, |it| it.checksum()))
            .add_systems(LoadWorld, begin.before(LoadWorldSystems::EntityResurrect))
            .add_systems(LoadWorld, finish.after(LoadWorldSystems::Mapping))
            .add_systems(AdvanceWorld, note_replay.in_set(AdvanceWorldSystems::First));
    }
}

type Brains = (With<Rollback>, Or<(With<Agent>, With<Member>)>);

fn finish(world: &mut World, brains: &mut QueryState<Entity, Brains>) {
    world.resource_scope(|world, map: Mut<RollbackEntityMap>| {
        crowd::map_entities(world, |entity| map.get(entity).unwrap_or(entity));
    });
    brains.iter(world).collect::<Vec<_>>().into_iter().for_each(|entity| mark_anew(world, entity));
    world.insert_resource(Rewind::None);
}

fn note_replay(frame: Res<RollbackFrameCount>, mut rewind: ResMut<Rewind>, mut newest: Local<i32>) {
    // GGRS goes back by far fewer frames, so this is a new session.
    let is_new = frame.0 > *newest || *newest - frame.0 > 128;
    (*rewind, *newest) =
        if is_new { (Rewind::None, frame.0) } else { (Rewind::Replaying, *newest) };
}
