//! The systems that run agents.

use std::sync::Arc;

use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_log::{error, warn};
use bevy_time::Time;
use demeanor::{ActionId, Chart, Cx, GuardId, Host, Machine, Named, TaskId, TaskStatus, What};

use super::{Agent, Order};
use crate::{ChartAsset, asset::ClipLengths, report::Reporter};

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

pub(crate) fn tick(
    time: Res<Time>,
    mut agents: Query<(Entity, &mut Agent)>,
    mut out: Reporter,
    #[cfg(feature = "inspector")] watcher: crate::inspector::Watcher,
) {
    for (entity, agent) in &mut agents {
        let Agent { machine: Some(machine), next_chart, inbox, answers, running, .. } =
            agent.into_inner()
        else {
            continue;
        };
        let old = Arc::clone(machine.chart());
        let charts = [next_chart.take().unwrap_or_else(|| Arc::clone(&old)), old];
        running.clear();
        let mut game = Game { entity, charts: &charts, answers, running, out: &mut out };
        let log = |error: demeanor::Error| error!("agent {entity}: {error}");
        if !Arc::ptr_eq(&charts[0], &charts[1]) {
            machine.reload(Arc::clone(&charts[0]), &mut game).unwrap_or_else(log);
            game.mark_renamed(machine);
        }
        inbox.drain(..).for_each(|order| game.carry_out(order, machine).unwrap_or_else(log));
        machine.tick(time.delta(), &mut game).unwrap_or_else(log);
        #[cfg(feature = "inspector")]
        if let Some((inspector, name)) = watcher.of(entity) {
            inspector.watch(&name, machine, &mut game);
        }
    }
}

/// The world, as one agent's machine sees it.
struct Game<'a, 'w, 's> {
    entity: Entity,
    charts: &'a [Arc<Chart>],
    answers: &'a [(String, bool)],
    running: &'a mut Vec<TaskId>,
    out: &'a mut Reporter<'w, 's>,
}

impl Game<'_, '_, '_> {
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
                self.out.mark_anew(self.entity, machine);
                Ok(())
            }
        }
    }

    /// A state that a reload kept under a new name neither exits nor enters.
    fn mark_renamed(&mut self, machine: &Machine) {
        if machine.chart().def().root.all().any(|state| !state.formerly.is_empty()) {
            self.out.mark_anew(self.entity, machine);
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
        self.report(What::Exited(cx.state()));
    }

    fn action(&mut self, action: Named<ActionId>, _: &mut Cx) {
        self.report(What::Action(action));
    }

    fn start_task(&mut self, task: Named<TaskId>, _: &mut Cx) {
        self.report(What::StartedTask(task));
    }

    fn tick_task(&mut self, task: Named<TaskId>, _: &mut Cx) -> TaskStatus {
        self.running.push(task.id());
        TaskStatus::Running
    }

    fn abort_task(&mut self, task: Named<TaskId>, _: &mut Cx) {
        if let Some(position) = self.running.iter().position(|&running| running == task.id()) {
            self.running.swap_remove(position);
        }
        self.report(What::AbortedTask(task));
    }

    fn guard(&self, guard: Named<GuardId>) -> bool {
        self.answers.iter().any(|(name, answer)| *answer && name == guard.name())
    }
}
