//! Turns what a machine does into events.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use demeanor::{ActionId, Chart, Cx, Host, Named, TaskId, TaskStatus, What};

use crate::events::Notice;

/// The world, as one agent's machine sees it.
pub(crate) struct Game<'a> {
    pub(super) entity: Entity,
    pub(super) chart: &'a mut Arc<Chart>,
    pub(super) next_chart: &'a Option<Arc<Chart>>,
    pub(super) running: &'a mut Vec<TaskId>,
    pub(super) send: &'a mut dyn FnMut(Notice),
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
