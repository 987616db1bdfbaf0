//! Stopping an agent, and taking it through a load or a reload, with each hook that these call for.
//!
//! Each state that is entered or loaded is exited or unloaded exactly once, and likewise each task.

use super::{Cause, Host, Placement, Run, active, is_complete};
use crate::{
    chart::{Chart, Ix, Moves, NONE, ROOT, UNSET},
    error::Result,
    save::{Adjustment, Record, Subject},
};

/// What an agent takes along from one chart to the next.
pub(crate) struct Departure {
    record: Record,
    /// The parameters that nothing has written.
    unwritten: Vec<String>,
    dropped: Vec<Adjustment>,
    /// How its exits went.
    outcome: Result<()>,
}

impl Run<'_> {
    /// Exits every state, finished or not, and drops what the exits send.
    pub fn stop(&mut self, host: &mut impl Host) -> Result<()> {
        self.forget_the_last_call();
        if self.is_active(ROOT) {
            self.agent.status.is_whole = false;
            self.exit_scope(self.chart.tree.inside(ROOT), Cause::NONE, host);
            self.finish_exit(ROOT, Cause::NONE, host);
        }
        self.clear_queues();
        self.become_stopped();
        self.end()
    }

    fn become_stopped(&mut self) {
        let runs = self.agent.runs(self.chart);
        self.agent.slots.fill(NONE);
        self.agent.cells.fill(UNSET);
        self.agent.set_runs(self.chart, runs);
        let status = &mut self.agent.status;
        (status.leaf, status.is_finished, status.is_whole) = (NONE, true, true);
    }

    /// The first half of a load: tells the host of all that the load replaces.
    pub fn unload(&mut self, host: &mut impl Host) {
        for slot in (0..self.chart.layout.slots).rev() {
            let state = self.agent.slots[slot];
            if state != NONE {
                if state != ROOT {
                    host.unloaded(&mut self.cx(state, Cause::NONE));
                }
                self.tell_tasks(state, host, Host::task_unloaded);
            }
        }
        self.forget_the_last_call();
    }

    /// The second half of a load, on an agent that has not started.
    pub fn load(
        &mut self,
        record: &Record,
        moves: &Moves,
        host: &mut impl Host,
    ) -> Result<Vec<Adjustment>> {
        let adjustments = self.take_on(record, &[], moves, true, host);
        if !self.is_active(ROOT) {
            return Ok(adjustments);
        }
        for layer in 0..self.chart.animation.layers.len() as u32 {
            self.change_player(layer, host);
        }
        self.put_off_queues();
        self.end_change().map(|()| adjustments)
    }

    /// The first half of a reload: exits the states that `next` does not keep.
    pub fn leave_for(&mut self, next: &Chart, moves: &Moves, host: &mut impl Host) -> Departure {
        self.agent.status.is_whole = self.agent.is_stopped();
        let (chart, tree) = (self.chart, &self.chart.tree);
        let states: Vec<Ix> = active(chart, &self.agent.slots).collect();
        let paths: Vec<String> = states.iter().map(|&state| tree.path(state)).collect();
        let Placement { homes, .. } = Placement::of(&paths, ROOT, moves);
        let mut dropped = Vec::new();
        for ((&state, path), home) in states.iter().zip(paths).zip(homes).rev() {
            let Some(home) = home else {
                dropped.push(Adjustment::dropped(Subject::State, path));
                self.exit(state, Cause::NONE, host);
                continue;
            };
            let next_shape = next.states[usize::from(home)].tree.as_ref().map(|it| &it.shape);
            if let Some(owner) = self.owner(state).filter(|it| next_shape != Some(&it.tree.shape)) {
                let had_started = self.cell(owner.tree.cell).is_some();
                dropped.extend(had_started.then(|| Adjustment::dropped(Subject::Tree, path)));
                self.stop_tree(owner, host);
            }
        }
        dropped.reverse();
        let unwritten = chart.params.names.iter().zip(&self.agent.written).filter(|(_, it)| !**it);
        let unwritten = unwritten.map(|(name, _)| name.to_owned()).collect();
        let record = self.record();
        self.clear_queues();
        Departure { record, unwritten, dropped, outcome: self.end_change() }
    }

    /// The second half of a reload, on an agent that has not started.
    pub fn arrive(
        &mut self,
        departure: Departure,
        moves: &Moves,
        host: &mut impl Host,
    ) -> Result<Vec<Adjustment>> {
        let Departure { record, unwritten, mut dropped, outcome } = departure;
        self.work.fired = 0;
        for adjustment in self.take_on(&record, &unwritten, moves, false, host) {
            // A tree that was stopped may be in the record too, with its cooldowns.
            if adjustment.subject != Subject::Tree || !dropped.contains(&adjustment) {
                dropped.push(adjustment);
            }
        }
        if record.states.is_empty() && !record.is_stopped {
            self.enter_what_is_missing(host);
        }
        self.settle(host);
        self.end_change().and(outcome).map(|()| dropped)
    }

    /// The game could not answer a guard of a chart that it did not have yet, so that is left for
    /// the next call to report.
    fn end_change(&mut self) -> Result<()> {
        self.agent.status.is_settled &= std::mem::take(self.work.unanswered.get_mut()) == 0;
        self.end()
    }

    /// Restores a record, tells the host of each state that is kept, and enters what is missing.
    fn take_on<H: Host>(
        &mut self,
        record: &Record,
        unwritten: &[String],
        moves: &Moves,
        is_load: bool,
        host: &mut H,
    ) -> Vec<Adjustment> {
        let tree = &self.chart.tree;
        let (homes, mut adjustments) = self.restore(record, unwritten, moves);
        if record.is_stopped {
            self.become_stopped();
        }
        if record.states.is_empty() {
            return adjustments;
        }
        // By slot: `None` for a state that is new, and otherwise whether it was complete.
        let mut kept = vec![None; self.chart.layout.slots];
        for (home, was_complete) in homes.into_iter().zip(record.complete_states()) {
            home.into_iter().for_each(|it| kept[usize::from(tree[it].slot)] = Some(was_complete));
        }
        let kept = |state: Ix| kept[usize::from(tree[state].slot)];
        let placed: Vec<Ix> = active(self.chart, &self.agent.slots).collect();
        for &state in &placed {
            let cx = &mut self.cx(state, Cause::NONE);
            match kept(state) {
                _ if state == ROOT => {}
                Some(_) if is_load => host.loaded(cx),
                Some(_) => host.kept(cx),
                None => {
                    host.enter(cx);
                    self.finish_entry(state, Cause::NONE, host);
                }
            }
            self.tell_tasks(state, host, if is_load { H::task_loaded } else { H::task_kept });
        }
        for &state in placed.iter().rev().filter(|&&state| kept(state) != Some(true)) {
            if is_complete(tree, &self.agent.slots, state) {
                self.raise_done(state);
            }
        }
        self.enter_what_is_missing(host);
        let entered = active(self.chart, &self.agent.slots).filter(|&state| kept(state).is_none());
        adjustments.extend(entered.map(|it| Adjustment::defaulted(Subject::State, tree.path(it))));
        adjustments
    }
}
