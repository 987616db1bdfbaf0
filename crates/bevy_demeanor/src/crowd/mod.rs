//! Many agents in one component.

mod member;
mod members;
mod seats;

use bevy_asset::{Assets, Handle};
use bevy_ecs::{lifecycle::HookContext, prelude::*, world::DeferredWorld};
use bevy_time::Time;
use demeanor::{AgentId, Crowd, tooling::CrowdAccess};
pub use member::Member;
pub use members::Members;
#[cfg(feature = "ggrs")]
pub(crate) use seats::map_entities;
pub(crate) use seats::{pause, seat};

use crate::{
    ChartAsset, Seeds,
    events::Notice,
    log::Log,
    mailbox::Post,
    subscription::{ClipLengths, Subscription},
};

/// A [`Crowd`] that the plugin loads, reloads and ticks.
///
/// Its agents need no entities. One that has an entity, through [`Member`], gets all that
/// an [`Agent`](crate::Agent) has.
#[derive(Component, Clone)]
#[component(on_insert = seed, on_discard = seats::disband, clone_behavior = Ignore)]
pub struct AgentCrowd {
    subscription: Subscription,
    seed: Option<u64>,
    crowd: Option<Crowd>,
    /// By each agent's index.
    members: Vec<Option<(AgentId, Entity)>>,
    /// How many of the crowd's loads, reloads and restores the members have followed.
    jumps_seen: u64,
}

impl AgentCrowd {
    /// A crowd that comes to be once its chart has loaded.
    pub fn new(chart: Handle<ChartAsset>) -> Self {
        let subscription = Subscription::new(chart);
        let (seed, crowd, members, jumps_seen) = Default::default();
        Self { subscription, seed, crowd, members, jumps_seen }
    }

    /// Seeds its agents' random choices, in place of [`Seeds`].
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Its chart.
    pub fn chart(&self) -> &Handle<ChartAsset> {
        &self.subscription.handle
    }

    /// Swaps in another chart once that has loaded, as a reload does.
    pub fn set_chart(&mut self, chart: Handle<ChartAsset>) {
        self.subscription = Subscription::new(chart);
    }

    /// The crowd. It is `None` until the chart has loaded.
    pub fn crowd(&self) -> Option<&Crowd> {
        self.crowd.as_ref()
    }

    /// The crowd, to spawn agents, write columns and send events. Leave its ticks to the plugin.
    pub fn crowd_mut(&mut self) -> Option<&mut Crowd> {
        self.crowd.as_mut()
    }

    /// The entity of an agent that is a [`Member`].
    pub fn entity(&self, agent: AgentId) -> Option<Entity> {
        let (id, entity) = (*self.members.get(agent.index())?)?;
        (id == agent).then_some(entity)
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = (AgentId, Entity)> {
        self.members.iter().flatten().copied()
    }

    /// Passes on what members did. What other agents did stays unread, for the game.
    fn tell_members(&mut self, mut send: impl FnMut(Entity, Notice)) {
        let Self { crowd: Some(crowd), members, .. } = self else { return };
        let (journal, chart) = crowd.journal_mut();
        journal.claim(chart, |it, chart| {
            let seat = members.get(it.agent.index()).copied().flatten();
            let Some((_, entity)) = seat.filter(|(id, _)| *id == it.agent) else { return false };
            Notice::new(entity, it.what, it.run, it.args, chart)
                .map(|notice| send(entity, notice))
                .is_some()
        });
    }
}

fn seed(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let wants_seed = world.get::<AgentCrowd>(entity).is_some_and(|agents| agents.seed.is_none());
    let seeds = world.get_resource_mut::<Seeds>().filter(|_| wants_seed);
    if let Some(seed) = seeds.map(|mut seeds| seeds.draw()) {
        world.get_mut::<AgentCrowd>(entity).into_iter().for_each(|mut it| it.seed = Some(seed));
    }
}

pub(crate) fn load(
    assets: Res<Assets<ChartAsset>>,
    mut seeds: ResMut<Seeds>,
    mut crowds: Query<(Entity, &mut AgentCrowd, Option<Ref<ClipLengths>>)>,
) {
    for (entity, mut agents, lengths) in &mut crowds {
        let Some(chart) = agents.subscription.poll(&assets, lengths) else { continue };
        match &mut agents.crowd {
            Some(crowd) => {
                _ = Log::default().error(format_args!("crowd {entity}"), crowd.reload(chart))
            }
            None => {
                let seed = agents.seed.unwrap_or_else(|| seeds.draw());
                agents.crowd = Some(Crowd::with_seed(chart, seed));
            }
        }
    }
}

/// Carries out what members have been asked.
pub(crate) fn obey(
    mut members: Query<(Entity, &mut Member), Changed<Member>>,
    mut crowds: Query<&mut AgentCrowd>,
    mut post: Post,
    mut log: Local<Log>,
) {
    log.next_frame();
    let mut asked: Vec<_> = members.iter_mut().filter(|(_, it)| !it.requests.is_empty()).collect();
    // A query's order is another after a rollback.
    asked.sort_by_key(|(_, member)| member.id.map(AgentId::index));
    for (entity, mut member) in asked {
        let Ok(mut agents) = crowds.get_mut(member.crowd) else { continue };
        let Some(crowd) = agents.crowd_mut() else { continue };
        let has_jumped = member.is_about_to_jump();
        member.obey(crowd, |outcome| log.losses(format_args!("member {entity}"), outcome));
        if has_jumped {
            agents.tell_members(|member, notice| post.send(member, notice));
            post.mark_anew(entity);
        }
    }
}

pub(crate) fn tick(
    time: Res<Time>,
    mut crowds: Query<(Entity, &mut AgentCrowd)>,
    mut post: Post,
    mut log: Local<Log>,
) {
    log.next_frame();
    for (entity, mut agents) in &mut crowds {
        let Some(crowd) = agents.crowd_mut() else { continue };
        log.error(format_args!("crowd {entity}"), crowd.tick(time.delta()));
        agents.tell_members(|member, notice| post.send(member, notice));
    }
}
