//! The systems that run agents.

use std::{sync::Arc, time::Duration};

use bevy_asset::Assets;
use bevy_ecs::{
    change_detection::Tick, entity::EntityHashSet, lifecycle::HookContext, prelude::*,
    system::SystemChangeTick, world::DeferredWorld,
};
use bevy_time::Time;
use demeanor::{Machine, tooling::MachineAccess};

use super::{Agent, Details, game::Game, inbox::Step};
use crate::{
    ChartAsset, Seeds,
    events::Notice,
    log::Log,
    mailbox::{self, Post},
    rewind::is_restoring,
    subscription::ClipLengths,
};

/// What [`tick`] has found, which spares [`load`] a look inside each agent.
#[derive(Resource, Default)]
pub(crate) struct Ticked {
    /// When it wrote the agents. One that has another moment has been written since.
    moment: Tick,
    /// The last change of the chart assets by then.
    charts: Tick,
    unsteady: EntityHashSet,
}

pub(super) fn seed(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let wants_seed = world.get::<Agent>(entity).is_some_and(|agent| agent.details.seed.is_none());
    let seeds = world.get_resource_mut::<Seeds>().filter(|_| wants_seed);
    if let Some(seed) = seeds.map(|mut seeds| seeds.draw())
        && let Some(mut agent) = world.get_mut::<Agent>(entity)
    {
        agent.details.seed = Some(seed);
    }
}

pub(crate) fn load(
    assets: Res<Assets<ChartAsset>>,
    ticked: Res<Ticked>,
    mut seeds: ResMut<Seeds>,
    mut agents: Query<(Entity, &mut Agent, Option<Ref<ClipLengths>>)>,
) {
    let Ticked { moment, charts, unsteady } = &*ticked;
    let has_new_charts = assets.last_changed() != *charts;
    agents.iter_mut().for_each(|(entity, mut agent, lengths)| {
        if has_new_charts
            || agent.last_changed() != *moment
            || unsteady.contains(&entity)
            || lengths.as_ref().is_some_and(DetectChanges::is_changed)
        {
            agent.follow_chart(&assets, lengths, &mut seeds);
        }
    });
}

pub(crate) fn tick(
    (time, assets, now): (Res<Time>, Res<Assets<ChartAsset>>, SystemChangeTick),
    mut ticked: ResMut<Ticked>,
    mut agents: Query<(Entity, &mut Agent)>,
    mut post: Post,
    mut log: Local<Log>,
    mut notices: Local<Vec<(Option<u64>, Entity, Notice)>>,
) {
    log.next_frame();
    let (dt, charts) = (time.delta(), assets.last_changed());
    (ticked.moment, ticked.charts) = (now.this_run(), charts);
    ticked.unsteady.clear();
    let mut jumpers = Vec::new();
    // Behind a pointer, the rare part does not keep the usual one from being inlined.
    let wake: &mut dyn FnMut(Entity, &mut Agent) = &mut |entity, agent| {
        if agent.steady_for != Some(charts) {
            ticked.unsteady.insert(entity);
        }
        let seed = agent.details.seed;
        let send = &mut |notice| notices.push((seed, entity, notice));
        if agent.tick(entity, dt, send, &mut log) {
            jumpers.push(entity);
        }
    };
    agents.iter_mut().for_each(|(entity, agent)| {
        // This gives each agent the tick's moment, even one that sleeps.
        let agent = agent.into_inner();
        let machine = agent.machine.as_mut().filter(|_| agent.steady_for == Some(charts));
        if !machine.is_some_and(|it| it.sleep_through(dt)) {
            wake(entity, agent);
        }
    });
    // A query's order is another after a rollback, and on another player's computer.
    notices.sort_by_cached_key(|(seed, ..)| *seed);
    notices.drain(..).for_each(|(_, entity, notice)| post.send(entity, notice));
    jumpers.into_iter().for_each(|entity| post.mark_anew(entity));
}

/// Stops an agent that is despawned, removed or replaced.
pub(super) fn stop(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if is_restoring(&world) {
        return mailbox::mark_later(&mut world, entity);
    }
    let mut notices = Vec::new();
    if let Some(mut agent) = world.get_mut::<Agent>(entity) {
        agent.run(entity, &mut |notice| notices.push(notice), |machine, game| {
            Log::default().error(format_args!("agent {entity}"), machine.stop(game))
        });
    }
    notices.into_iter().for_each(|notice| mailbox::send(&mut world, entity, notice));
    mailbox::deliver_all(&mut world, entity);
}

impl Agent {
    /// Takes on its chart, if that has loaded or changed.
    #[inline(never)]
    fn follow_chart(
        &mut self,
        assets: &Res<Assets<ChartAsset>>,
        lengths: Option<Ref<ClipLengths>>,
        seeds: &mut Seeds,
    ) {
        match self.details.subscription.poll(assets, lengths) {
            Some(chart) if self.machine.is_some() => {
                self.details.next_chart = Some(chart);
                self.hold(Step::AwaitChart);
            }
            Some(chart) => {
                let seed = self.details.seed.unwrap_or_else(|| seeds.draw());
                self.details.own_chart = Some(Arc::clone(&chart));
                self.machine = Some(Machine::with_seed(chart, seed));
                self.release();
            }
            None => {}
        }
        let is_steady = !self.holds_back() && !self.details.subscription.is_waiting();
        self.steady_for = is_steady.then(|| assets.last_changed());
    }

    /// Returns whether it has taken on a save or another chart.
    fn tick(
        &mut self,
        entity: Entity,
        dt: Duration,
        send: &mut dyn FnMut(Notice),
        log: &mut Log,
    ) -> bool {
        self.details.running.clear();
        let has_jumped = self.holds_back() && self.catch_up(entity, send, log);
        self.run(entity, send, |machine, game| {
            log.error(format_args!("agent {entity}"), machine.tick(dt, game))
        });
        has_jumped
    }

    /// Carries out the loads and the changes of chart that are due, and the orders before them.
    /// Returns whether there were any.
    #[cold]
    fn catch_up(&mut self, entity: Entity, send: &mut dyn FnMut(Notice), log: &mut Log) -> bool {
        let (who, mut has_jumped) = (format_args!("agent {entity}"), false);
        while let Some(step) = {
            self.release();
            self.run(entity, send, |machine, game| log.error(who, machine.carry_out_orders(game)));
            self.next_jump()
        } {
            has_jumped = true;
            let next_chart = self.details.next_chart.clone();
            self.run(entity, send, |machine, game| match (&step, next_chart) {
                (Step::Load(save), _) => log.losses(who, machine.load(save, game)),
                (_, Some(chart)) => log.losses(who, machine.reload(chart, game)),
                _ => {}
            });
            self.details.next_chart.take_if(|_| matches!(step, Step::AwaitChart));
        }
        has_jumped
    }

    /// A copy of the machine, as its next tick will find it.
    #[cfg(feature = "animation")]
    pub(crate) fn next_machine(&self) -> Option<Machine> {
        if !self.holds_back() {
            return self.machine.clone();
        }
        let mut copy = self.clone();
        copy.catch_up(Entity::PLACEHOLDER, &mut drop, &mut Log::silent());
        copy.machine
    }

    /// Lends out the machine, if there is one yet, with a host that reports what it does.
    #[inline]
    pub(crate) fn run<T>(
        &mut self,
        entity: Entity,
        send: &mut dyn FnMut(Notice),
        call: impl FnOnce(&mut Machine, &mut Game) -> T,
    ) {
        let Details { own_chart, next_chart, running, .. } = &mut *self.details;
        if let Some((machine, chart)) = self.machine.as_mut().zip(own_chart.as_mut()) {
            call(machine, &mut Game { entity, chart, next_chart, running, send });
        }
    }
}
