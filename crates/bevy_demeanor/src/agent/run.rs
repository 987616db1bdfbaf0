//! The systems that run agents.

use std::sync::Arc;

use bevy_asset::Assets;
use bevy_ecs::{lifecycle::HookContext, prelude::*, world::DeferredWorld};
use bevy_time::Time;
use demeanor::{
    ActionId, Chart, Cx, Host, Machine, Named, TaskId, TaskStatus, What, tooling::MachineAccess,
};

use super::{Agent, inbox::Step};
use crate::{
    ChartAsset, Seeds,
    events::Notice,
    log::Log,
    mailbox::{self, Post},
    rewind::is_restoring,
    subscription::ClipLengths,
};

pub(super) fn seed(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let wants_seed = world.get::<Agent>(entity).is_some_and(|agent| agent.seed.is_none());
    let seeds = world.get_resource_mut::<Seeds>().filter(|_| wants_seed);
    if let Some(seed) = seeds.map(|mut seeds| seeds.draw()) {
        world.get_mut::<Agent>(entity).into_iter().for_each(|mut agent| agent.seed = Some(seed));
    }
}

pub(crate) fn load(
    assets: Res<Assets<ChartAsset>>,
    mut seeds: ResMut<Seeds>,
    mut agents: Query<(&mut Agent, Option<Ref<ClipLengths>>)>,
) {
    // Most agents share their chart with the one before, and it is looked up once for them.
    let mut current = None;
    for (mut agent, lengths) in &mut agents {
        let mark = agent.subscription.mark();
        if mark.is_some() && mark == current && lengths.as_ref().is_none_or(|it| !it.is_changed()) {
            continue;
        }
        let chart = agent.subscription.poll(&assets, lengths);
        current = agent.subscription.mark();
        let Some(chart) = chart else { continue };
        if agent.machine.is_some() {
            agent.next_chart = Some(chart);
            agent.held.push_back(Step::AwaitChart);
        } else {
            let seed = agent.seed.unwrap_or_else(|| seeds.draw());
            agent.own_chart = Some(Arc::clone(&chart));
            agent.machine = Some(Machine::with_seed(chart, seed));
            agent.release();
        }
    }
}

pub(crate) fn tick(
    time: Res<Time>,
    mut agents: Query<(Entity, &mut Agent)>,
    mut post: Post,
    mut log: Local<Log>,
    mut notices: Local<Vec<(Option<u64>, Entity, Notice)>>,
) {
    log.next_frame();
    let (dt, mut jumpers) = (time.delta(), Vec::new());
    for (entity, agent) in &mut agents {
        let agent = agent.into_inner();
        let seed = agent.seed;
        let send = &mut |notice| notices.push((seed, entity, notice));
        agent.running.clear();
        if !agent.held.is_empty() && agent.catch_up(entity, send, &mut log) {
            jumpers.push(entity);
        }
        agent.run(entity, send, |machine, game| {
            if let Err(error) = machine.tick(dt, game) {
                log.error(format_args!("agent {entity}"), Err::<(), _>(error));
            }
        });
    }
    // A query's order is another after a rollback, and on another player's computer.
    notices.sort_by_key(|(seed, ..)| *seed);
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
            let next_chart = self.next_chart.clone();
            self.run(entity, send, |machine, game| match (&step, next_chart) {
                (Step::Load(save), _) => log.losses(who, machine.load(save, game)),
                (_, Some(chart)) => log.losses(who, machine.reload(chart, game)),
                _ => {}
            });
            self.next_chart.take_if(|_| matches!(step, Step::AwaitChart));
        }
        has_jumped
    }

    /// A copy of the machine, as its next tick will find it.
    #[cfg(feature = "animation")]
    pub(crate) fn next_machine(&self) -> Option<Machine> {
        if self.held.is_empty() {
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
        let Self { machine: Some(machine), own_chart: Some(chart), next_chart, running, .. } = self
        else {
            return;
        };
        call(machine, &mut Game { entity, chart, next_chart, running, send });
    }
}

/// The world, as one agent's machine sees it.
pub(crate) struct Game<'a> {
    entity: Entity,
    chart: &'a mut Arc<Chart>,
    next_chart: &'a Option<Arc<Chart>>,
    running: &'a mut Vec<TaskId>,
    send: &'a mut dyn FnMut(Notice),
}

impl Game<'_> {
    fn report(&mut self, what: What, cx: &Cx) {
        Notice::new(self.entity, what, cx.task_run(), cx.args(), self.chart).map(&mut self.send);
    }
}

impl Host for Game<'_> {
    fn enter(&mut self, cx: &mut Cx) {
        self.report(What::Entered(cx.state()), cx);
    }

    fn exit(&mut self, cx: &mut Cx) {
        self.report(What::Exited(cx.state()), cx);
    }

    fn suspend(&mut self, cx: &mut Cx) {
        self.report(What::Suspended(cx.state()), cx);
    }

    fn resume(&mut self, cx: &mut Cx) {
        self.report(What::Resumed(cx.state()), cx);
    }

    fn loaded(&mut self, cx: &mut Cx) {
        self.report(What::Loaded(cx.state()), cx);
    }

    fn unloaded(&mut self, cx: &mut Cx) {
        self.report(What::Unloaded(cx.state()), cx);
    }

    fn action(&mut self, action: Named<ActionId>, cx: &mut Cx) {
        self.report(What::Action(action), cx);
    }

    fn start_task(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.report(What::TaskStarted(task), cx);
    }

    fn tick_task(&mut self, task: Named<TaskId>, _: &mut Cx) -> TaskStatus {
        self.running.push(task.id());
        TaskStatus::Running
    }

    fn abort_task(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        if let Some(position) = self.running.iter().position(|&running| running == task.id()) {
            self.running.swap_remove(position);
        }
        self.report(What::TaskAborted(task), cx);
    }

    fn task_loaded(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.report(What::TaskLoaded(task), cx);
    }

    fn task_unloaded(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.report(What::TaskUnloaded(task), cx);
    }

    fn reloaded(&mut self, _: &Chart) {
        self.next_chart.iter().for_each(|chart| *self.chart = Arc::clone(chart));
    }
}
