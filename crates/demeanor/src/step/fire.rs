//! Exits and enters states.

use super::{Cause, Host, Run, is_complete};
use crate::chart::{
    Direct, Entry, Event, Ix, Kind, NONE, Planner, ROOT, Scope, Step, Transition, UNSET,
};

impl Transition {
    #[inline(always)]
    fn cause<'a>(&'a self, event: Option<&'a Event>) -> Cause<'a> {
        let fade = self.fade.as_deref();
        Cause {
            source: self.source,
            targets: &self.route.targets,
            event,
            fade,
            moves: true,
            run: None,
        }
    }
}

impl Run<'_> {
    /// Fires a transition that has at most one target.
    #[inline(always)]
    pub(super) fn fire_one(
        &mut self,
        transition: &Transition,
        event: Option<&Event>,
        host: &mut impl Host,
    ) {
        let route = &transition.route;
        let scope = route.scope.or_else(|| self.scope(transition, *route.targets.first()?));
        let scopes = scope.map(|scope| (scope, transition)).into_iter();
        self.fire(std::iter::once((transition, scope.is_some())), scopes, event, host);
    }

    /// Fires a transition that has nothing to do but exit and enter.
    #[inline(always)]
    pub(super) fn fire_direct(
        &mut self,
        direct: &Direct,
        event: Option<&Event>,
        host: &mut impl Host,
    ) {
        let cause = Cause {
            source: direct.source,
            targets: std::slice::from_ref(&direct.target),
            event,
            fade: None,
            moves: true,
            run: None,
        };
        let status = &mut self.agent.status;
        (status.previous, status.quiet_until, status.is_settled) =
            (status.leaf, 0, direct.is_settled);
        status.leaf = direct.leaf;
        let sibling = |state| [Step { state, slot: status.leaf_slot, has_work: false }];
        let (old, new) = (sibling(status.previous), sibling(direct.leaf));
        match direct.steps.as_deref() {
            None => self.walk(&old, &new, cause, host),
            Some([exits, entries]) => {
                status.leaf_slot = direct.slot;
                self.walk(exits, entries, cause, host);
            }
        }
        host.changed(&mut self.cx(direct.source, cause));
    }

    #[inline(always)]
    fn walk(&mut self, exits: &[Step], entries: &[Step], cause: Cause, host: &mut impl Host) {
        for &step in exits {
            self.step_out(Step { has_work: false, ..step }, cause, host);
        }
        for &step in entries {
            self.step_in(Step { has_work: false, ..step }, cause, host);
        }
    }

    /// Fires transitions together. Each comes with whether it changes anything, and `scopes` lists
    /// those changes in file order.
    #[inline(always)]
    pub(super) fn fire<'t>(
        &mut self,
        transitions: impl Iterator<Item = (&'t Transition, bool)> + Clone,
        scopes: impl DoubleEndedIterator<Item = (Scope, &'t Transition)> + Clone,
        event: Option<&Event>,
        host: &mut impl Host,
    ) {
        if !transitions.clone().all(|(transition, _)| self.may_fire(transition.source)) {
            return;
        }
        self.agent.status.is_settled &= !self.chart.uses.polling;
        self.agent.status.quiet_until = 0;
        for (transition, _) in transitions.clone() {
            self.work.fired += 1;
            if transition.uses_a_draw {
                self.draw();
            }
            if let Some(timing) = &transition.timing {
                self.mark_as_fired(timing);
            }
        }
        for (scope, transition) in scopes.clone().rev() {
            self.exit_scope(scope, transition.cause(event), host);
        }
        for (transition, moves) in transitions.clone() {
            if !transition.actions.is_empty() {
                let cause = Cause { moves, ..transition.cause(event) };
                self.perform(&transition.actions, transition.source, cause, host);
            }
            if let Some(timing) = &transition.timing {
                self.start_waits(transition.source, timing, host);
            }
        }
        for (scope, transition) in scopes {
            match &transition.route.entries[..] {
                [] => self.plan_and_enter(
                    scope,
                    &transition.route.targets,
                    transition.cause(event),
                    host,
                ),
                entries => self.enter_all(entries, transition.cause(event), host),
            }
        }
        for (transition, _) in transitions.filter(|(_, moves)| *moves) {
            host.changed(&mut self.cx(transition.source, transition.cause(event)));
        }
    }

    #[inline(always)]
    pub(super) fn exit_scope(&mut self, scope: Scope, cause: Cause, host: &mut impl Host) {
        if self.chart.uses.history {
            self.remember(scope);
        }
        for slot in scope.slots().rev() {
            let state = self.agent.slots[slot];
            if state != NONE {
                self.exit(state, cause, host);
            }
        }
    }

    fn remember(&mut self, scope: Scope) {
        for slot in scope.slots() {
            let state = self.agent.slots[slot];
            if state != NONE
                && let Some(memory) = self.state(state).memory
            {
                self.agent.slots.copy_within(self.chart.tree[state].inner_slots(), memory);
            }
        }
    }

    #[inline(always)]
    pub(super) fn exit(&mut self, state: Ix, cause: Cause, host: &mut impl Host) {
        if self.chart.tree[state].is_leaf() {
            self.agent.status.previous = state;
        }
        self.step_out(self.state(state).exiting, cause, host);
    }

    #[inline(always)]
    fn step_out(
        &mut self,
        Step { state, slot, has_work }: Step,
        cause: Cause,
        host: &mut impl Host,
    ) {
        host.exit(&mut self.cx(state, cause));
        if has_work {
            self.finish_exit(state, cause, host);
        }
        self.agent.slots[usize::from(slot)] = NONE;
    }

    #[inline(never)]
    pub(super) fn finish_exit(&mut self, state: Ix, cause: Cause, host: &mut impl Host) {
        let table = self.state(state);
        if let Some(owner) = self.owner(state) {
            self.stop_tree(owner, host);
        }
        self.perform(&table.exit, state, cause, host);
        if let Some(look) = &table.look {
            self.exit_look(state, look, cause, host);
        }
        self.agent.cells[table.cells.start as usize..table.cells.end as usize].fill(UNSET);
    }

    #[inline(never)]
    pub(super) fn plan_and_enter(
        &mut self,
        scope: Scope,
        targets: &[Ix],
        cause: Cause,
        host: &mut impl Host,
    ) {
        let mut entries = std::mem::take(&mut self.work.entries);
        entries.clear();
        self.plan(scope, targets, &mut entries);
        self.enter_all(&entries, cause, host);
        self.work.entries = entries;
    }

    /// Lists what entering would do, with history as it stands.
    pub(super) fn plan(&self, scope: Scope, targets: &[Ix], entries: &mut Vec<Entry>) {
        let (tree, states, memory) =
            (&self.chart.tree, &self.chart.states[..], Some(&self.agent.slots[..]));
        Planner { tree, states, memory, limit: usize::MAX, entries }.plan(scope, targets);
    }

    #[inline(always)]
    fn enter_all(&mut self, entries: &[Entry], cause: Cause, host: &mut impl Host) {
        for &entry in entries {
            match entry {
                Entry::State(step) => {
                    (self.agent.status.leaf, self.agent.status.leaf_slot) = (step.state, step.slot);
                    self.step_in(step, cause, host);
                }
                Entry::Initial(state) => {
                    let node = &self.chart.tree[state];
                    let owner = if node.is_history() { node.parent } else { state };
                    self.perform(&self.state(state).initial.actions, owner, cause, host);
                }
            }
        }
    }

    #[inline(always)]
    fn step_in(
        &mut self,
        Step { state, slot, has_work }: Step,
        cause: Cause,
        host: &mut impl Host,
    ) {
        self.agent.slots[usize::from(slot)] = state;
        self.agent.cells[usize::from(slot)] = self.agent.status.now;
        // The root always has work, so a constant `has_work` decides this at compile time.
        if !has_work || state != ROOT {
            host.enter(&mut self.cx(state, cause));
        }
        if has_work {
            self.finish_entry(state, cause, host);
        }
    }

    #[inline(never)]
    pub(super) fn finish_entry(&mut self, state: Ix, cause: Cause, host: &mut impl Host) {
        self.perform(&self.state(state).enter, state, cause, host);
        self.draw_durations(state, host);
        if let Some(look) = &self.state(state).look {
            self.enter_look(state, look, cause, host);
        }
        if self.chart.tree[state].kind == Kind::Final {
            self.complete(self.chart.tree[state].parent);
        }
    }

    /// Raises `done` for a state, and for each parallel state around it that it completes.
    fn complete(&mut self, state: Ix) {
        let tree = &self.chart.tree;
        self.raise_done(state);
        match tree[state].parent {
            NONE => (self.agent.status.is_finished, self.agent.status.is_settled) = (true, false),
            outer
                if tree[outer].kind == Kind::Parallel
                    && is_complete(tree, &self.agent.slots, outer) =>
            {
                self.complete(outer)
            }
            _ => {}
        }
    }

    pub(super) fn raise_done(&mut self, state: Ix) {
        let done = self.state(state).done.map(|done| &self.chart.events[done]);
        done.filter(|done| done.is_heard).into_iter().for_each(|done| self.raise(done.blank));
    }

    /// Makes the active states a legal set by default entries: at the start, after a reload, and
    /// after a hook panicked half-way through a transition.
    #[cold]
    pub(super) fn enter_what_is_missing(&mut self, host: &mut impl Host) {
        let tree = &self.chart.tree;
        (self.agent.status.is_settled, self.agent.status.quiet_until) = (false, 0);
        self.fill_gaps(ROOT, tree.including(ROOT), host);
        self.agent.work_out_status(self.chart);
    }

    /// Enters `scope` if `state` is not active, and otherwise looks inside it.
    fn fill_gaps(&mut self, state: Ix, scope: Scope, host: &mut impl Host) {
        let tree = &self.chart.tree;
        if state == NONE || !self.is_active(state) {
            let parent = tree[scope.top].parent;
            let is_region = parent != NONE && tree[parent].kind == Kind::Parallel && state != NONE;
            let targets = if is_region { &self.state(parent).initial.targets[..] } else { &[] };
            // A reload that a panic cut short may have left the children of a state that is gone.
            for slot in scope.slots().rev() {
                if self.agent.slots[slot] != NONE {
                    self.exit(self.agent.slots[slot], Cause::NONE, host);
                }
            }
            return self.plan_and_enter(scope, targets, Cause::NONE, host);
        }
        self.draw_durations(state, host);
        if tree[state].kind == Kind::Parallel {
            tree.children(state)
                .for_each(|region| self.fill_gaps(region, tree.including(region), host));
        } else if let Some(&child) = self.agent.slots[tree[state].inner_slots()].first() {
            self.fill_gaps(child, tree.inside(state), host);
        }
    }
}
