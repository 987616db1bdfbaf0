//! The systems that run agents.

use std::sync::Arc;

use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_log::{error, warn};
use bevy_time::Time;
use demeanor::{ActionId, Chart, Cx, GuardId, Host, Machine, Named, TaskId, TaskStatus, What};

use super::{Agent, Order};
use crate::{ChartAsset, report::Reporter, subscription::ClipLengths};

pub(crate) fn load(
    assets: Res<Assets<ChartAsset>>,
    mut agents: Query<(&mut Agent, Option<Ref<ClipLengths>>)>,
) {
    for (mut agent, lengths) in &mut agents {
        let Some(chart) = agent.subscription.poll(&assets, lengths) else { continue };
        match agent.machine {
            Some(_) => agent.next_chart = Some(chart),
            None => agent.machine = Some(Machine::with_seed(chart, agent.seed)),
        }
    }
}

pub(crate) fn tick(time: Res<Time>, mut agents: Query<(Entity, &mut Agent)>, mut out: Reporter) {
    for (entity, mut agent) in &mut agents {
        let (next_chart, mut inbox) = (agent.next_chart.take(), std::mem::take(&mut agent.inbox));
        agent.running.clear();
        agent.run(entity, next_chart.clone(), &mut out, |machine, game| {
            let log = |error: demeanor::Error| error!("agent {entity}: {error}");
            game.work_off(&mut inbox, machine);
            if let Some(chart) = next_chart {
                machine.reload(chart, game).map(drop).unwrap_or_else(log);
                // A state that is kept under a new name neither exits nor enters.
                game.has_stale_markers = true;
                inbox.retain(|order| !matches!(order, Order::AwaitChart));
                game.work_off(&mut inbox, machine);
            }
            machine.tick(time.delta(), game).unwrap_or_else(log);
        });
        agent.inbox = inbox;
    }
}

impl Agent {
    /// Lends out the machine, if there is one yet, with a host that reports what it does.
    pub(crate) fn run(
        &mut self,
        entity: Entity,
        next_chart: Option<Arc<Chart>>,
        out: &mut Reporter,
        call: impl FnOnce(&mut Machine, &mut Game),
    ) {
        let Self { machine: Some(machine), answers, running, .. } = self else { return };
        let chart = Arc::clone(machine.chart());
        let charts = &[next_chart.unwrap_or_else(|| Arc::clone(&chart)), chart];
        let mut game = Game { entity, charts, answers, running, out, has_stale_markers: false };
        call(machine, &mut game);
        if game.has_stale_markers {
            out.mark_anew(entity, |state| machine.is_in(state));
        }
    }
}

/// The world, as one agent's machine sees it.
pub(crate) struct Game<'a, 'w, 's> {
    entity: Entity,
    charts: &'a [Arc<Chart>],
    answers: &'a [(String, bool)],
    running: &'a mut Vec<TaskId>,
    out: &'a mut Reporter<'w, 's>,
    has_stale_markers: bool,
}

impl Game<'_, '_, '_> {
    fn work_off(&mut self, inbox: &mut Vec<Order>, machine: &mut Machine) {
        let end = inbox.iter().position(|order| matches!(order, Order::AwaitChart));
        for order in inbox.drain(..end.unwrap_or(inbox.len())) {
            if let Err(error) = self.carry_out(order, machine) {
                error!("agent {}: {error}", self.entity);
            }
        }
    }

    fn carry_out(&mut self, order: Order, machine: &mut Machine) -> demeanor::Result<()> {
        match order {
            Order::Set(param, value) => machine.set(param, value),
            Order::Goto(state, how) => machine.goto_with(state, how, self).map(drop),
            Order::Send(event, data) => {
                if let Err(error) = machine.chart().event(event.as_str()) {
                    warn!("agent {}: {error}", self.entity);
                    return Ok(());
                }
                machine.send_with(event, &data, self).map(drop)
            }
            Order::Load(save) => {
                let adjustments = machine.load(&save, self)?;
                adjustments.iter().for_each(|it| warn!("agent {}: {it}", self.entity));
                self.out.mark_anew(self.entity, |state| machine.is_in(state));
                Ok(())
            }
            Order::AwaitChart => Ok(()),
        }
    }

    fn report(&mut self, what: What) {
        self.out.report(self.entity, what, self.charts);
    }
}

impl Host for Game<'_, '_, '_> {
    fn enter(&mut self, cx: &mut Cx) {
        self.report(What::Entered(cx.state()));
    }

    fn exit(&mut self, cx: &mut Cx) {
        self.has_stale_markers |= self.out.is_marked(cx.state());
        self.report(What::Exited(cx.state()));
    }

    fn action(&mut self, action: Named<ActionId>, _: &mut Cx) {
        self.report(What::Action(action));
    }

    fn start_task(&mut self, task: Named<TaskId>, _: &mut Cx) {
        self.report(What::TaskStarted(task));
    }

    fn tick_task(&mut self, task: Named<TaskId>, _: &mut Cx) -> TaskStatus {
        self.running.push(task.id());
        TaskStatus::Running
    }

    fn abort_task(&mut self, task: Named<TaskId>, _: &mut Cx) {
        if let Some(position) = self.running.iter().position(|&running| running == task.id()) {
            self.running.swap_remove(position);
        }
        self.report(What::TaskAborted(task));
    }

    fn guard(&self, guard: Named<GuardId>) -> bool {
        self.answers.iter().any(|(name, answer)| *answer && name == guard.name())
    }
}
