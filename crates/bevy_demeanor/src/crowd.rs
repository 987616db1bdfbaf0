//! Many agents in one component.

use std::sync::Arc;

use bevy_asset::{Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_log::error;
use bevy_time::Time;
use demeanor::{AgentId, Chart, Crowd, What};

use crate::{ChartAsset, report::Reporter, subscription::Subscription};

/// A [`Crowd`] that the plugin loads, reloads and ticks.
///
/// Its agents need no entities. One that has an entity, through [`Member`], gets markers,
/// observer events and parameters from components as an [`Agent`](crate::Agent) does.
#[derive(Component)]
pub struct AgentCrowd {
    subscription: Subscription,
    seed: u64,
    crowd: Option<Crowd>,
    next_chart: Option<Arc<Chart>>,
    /// By each agent's index.
    members: Vec<Option<(AgentId, Entity)>>,
}

/// Gives an entity an agent in a crowd, for as long as it has this component.
#[derive(Component)]
#[require(Unseated)]
pub struct Member {
    crowd: Entity,
    id: Option<AgentId>,
}

#[derive(Component, Default)]
pub(crate) struct Unseated;

impl AgentCrowd {
    /// A crowd that comes to be once its chart has loaded.
    pub fn new(chart: Handle<ChartAsset>) -> Self {
        let subscription = Subscription::new(chart);
        Self { subscription, seed: 0, crowd: None, next_chart: None, members: Vec::new() }
    }

    /// Seeds its agents' random choices.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Its chart.
    pub fn chart(&self) -> &Handle<ChartAsset> {
        &self.subscription.handle
    }

    /// Swaps in another chart once that has loaded, as a reload does.
    pub fn set_chart(&mut self, chart: Handle<ChartAsset>) {
        (self.subscription, self.next_chart) = (Subscription::new(chart), None);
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

    fn members(&self) -> impl Iterator<Item = (AgentId, Entity)> {
        self.members.iter().flatten().copied()
    }
}

impl Member {
    /// A member of the crowd on this entity.
    pub fn of(crowd: Entity) -> Self {
        Self { crowd, id: None }
    }

    /// The entity with the [`AgentCrowd`].
    pub fn crowd(&self) -> Entity {
        self.crowd
    }

    /// Its agent. It is `None` until the crowd's chart has loaded.
    pub fn id(&self) -> Option<AgentId> {
        self.id
    }
}

pub(crate) fn load(assets: Res<Assets<ChartAsset>>, mut crowds: Query<&mut AgentCrowd>) {
    for mut agents in &mut crowds {
        let Some(chart) = agents.subscription.poll(&assets, None) else { continue };
        match agents.crowd {
            Some(_) => agents.next_chart = Some(chart),
            None => agents.crowd = Some(Crowd::with_seed(chart, agents.seed)),
        }
    }
}

pub(crate) fn seat(
    mut commands: Commands,
    mut crowds: Query<&mut AgentCrowd>,
    mut members: Query<(Entity, &mut Member), With<Unseated>>,
) {
    for (entity, mut member) in &mut members {
        let Ok(mut agents) = crowds.get_mut(member.crowd) else { continue };
        let Some(id) = agents.crowd_mut().map(Crowd::spawn) else { continue };
        let seats = agents.members.len().max(id.index() + 1);
        agents.members.resize(seats, None);
        agents.members[id.index()] = Some((id, entity));
        member.id = Some(id);
        commands.entity(entity).try_remove::<Unseated>();
    }
}

pub(crate) fn unseat(
    gone: On<Discard, Member>,
    members: Query<&Member>,
    mut crowds: Query<&mut AgentCrowd>,
) {
    if let Ok(&Member { crowd, id: Some(id) }) = members.get(gone.entity)
        && let Ok(mut agents) = crowds.get_mut(crowd)
        && agents.entity(id) == Some(gone.entity)
    {
        agents.members[id.index()] = None;
        // The game may have despawned the agent itself.
        _ = agents.crowd_mut().map(|crowd| crowd.despawn(id));
    }
}

/// Has the members of a crowd that is removed or replaced wait for the next.
pub(crate) fn disband(
    gone: On<Discard, AgentCrowd>,
    crowds: Query<&AgentCrowd>,
    mut commands: Commands,
) {
    for (_, member) in crowds.get(gone.entity).into_iter().flat_map(AgentCrowd::members) {
        commands.entity(member).try_insert(Member::of(gone.entity));
    }
}

pub(crate) fn tick(
    time: Res<Time>,
    mut crowds: Query<(Entity, &mut AgentCrowd)>,
    mut out: Reporter,
) {
    for (entity, mut agents) in &mut crowds {
        let next_chart = agents.next_chart.take();
        let Some(crowd) = agents.crowd_mut() else { continue };
        let log = |error: demeanor::Error| error!("crowd {entity}: {error}");
        let old = Arc::clone(crowd.chart());
        next_chart
            .iter()
            .for_each(|chart| crowd.reload(Arc::clone(chart)).map(drop).unwrap_or_else(log));
        crowd.tick(time.delta()).unwrap_or_else(log);

        let Some(crowd) = agents.crowd() else { continue };
        let charts = [Arc::clone(crowd.chart()), old];
        // A state that a reload keeps under a new name neither exits nor enters.
        let mut stale: Vec<_> = next_chart.iter().flat_map(|_| agents.members()).collect();
        for happening in crowd.happenings() {
            let Some(member) = agents.entity(happening.agent) else { continue };
            out.report(member, happening.what, &charts);
            let unmarks = matches!(happening.what, What::Exited(state) if out.is_marked(state));
            stale.extend(unmarks.then_some((happening.agent, member)));
        }
        for (agent, member) in stale {
            out.mark_anew(member, |state| crowd.is_in(agent, state));
        }
    }
}
