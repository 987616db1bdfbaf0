//! Changes an [`Fsm`] while it runs.

use std::sync::Arc;

use super::{
    Closures, Fsm, FsmBuilder, Lend, StateObject,
    bindings::{Code, Wiring},
    dispatch::{Dispatch, Handover},
};
use crate::{
    chart::{Chart, Moves, Named, ROOT, StateId},
    def::{StateDef, TransitionBuilder, unnamed},
    error::Result,
    name::Name,
    save::{Adjustment, Subject},
};

impl<T: 'static, L: Lend<T>> Fsm<T, L> {
    /// Makes several changes at once, or none if any is a mistake.
    ///
    /// States that stay keep their time and their objects. A removed state that is active exits,
    /// and what is then missing is entered by default: the adjustments tell of both. Each edit
    /// compiles the chart anew. A save lists the edits, and a machine that lacks them refuses it.
    ///
    /// ```
    /// # use demeanor::{Fsm, from};
    /// let mut brain = Fsm::builder().state("idle", ()).start(&mut ())?;
    /// brain.edit(&mut (), |edit| edit.state("flee", ()).transition(from("idle").on("scare").to("flee")))?;
    ///
    /// assert!(brain.remove_state("flee", &mut ()).is_err(), "a transition still leads there");
    /// # Ok::<(), demeanor::Error>(())
    /// ```
    pub fn edit(
        &mut self,
        owner: &mut L::Owner<'_>,
        changes: impl FnOnce(FsmBuilder<T, L>) -> FsmBuilder<T, L>,
    ) -> Result<Vec<Adjustment>> {
        let was_used = self.wiring.in_use(self.bindings.len());
        let builder = changes(FsmBuilder::editing(self));
        let is_reload = builder.is_reload;
        let mut adjustments = self.swap(builder, owner)?;
        if is_reload {
            adjustments.extend(self.newly_unused(&was_used));
        } else {
            self.drop_unused(&was_used)?;
        }
        Ok(adjustments)
    }

    /// Swaps in a changed chart, as [`Machine::reload`](crate::Machine::reload) does. What code has
    /// changed in the earlier chart is changed in this one too, unless that was all written in Rust.
    /// A chart that lacks a state which those changes need is refused.
    ///
    /// Code for what is gone is among the adjustments. It is kept, in case a later reload brings
    /// that back. If the chart has a new action or guard, attach it in an [`edit`](Self::edit) that
    /// starts with [`chart`](FsmBuilder::chart).
    pub fn reload(
        &mut self,
        chart: Arc<Chart>,
        owner: &mut L::Owner<'_>,
    ) -> Result<Vec<Adjustment>> {
        self.edit(owner, |edit| edit.chart(chart))
    }

    /// Adds a state at the top level.
    pub fn add_state(
        &mut self,
        state: impl Into<StateDef>,
        object: impl StateObject<T, L>,
        owner: &mut L::Owner<'_>,
    ) -> Result<()> {
        self.edit(owner, |edit| edit.state(state, object)).map(drop)
    }

    /// Removes a state and drops its object. A transition that still leads to it is an error.
    pub fn remove_state(&mut self, state: impl Name, owner: &mut L::Owner<'_>) -> Result<()> {
        self.edit(owner, |edit| edit.remove_state(state)).map(drop)
    }

    /// Adds a transition, last in priority.
    pub fn add_transition(
        &mut self,
        transition: TransitionBuilder<impl Closures<T, L>>,
        owner: &mut L::Owner<'_>,
    ) -> Result<()> {
        self.edit(owner, |edit| edit.transition(transition)).map(drop)
    }

    /// Removes what a pattern such as `from(a).on(e)` names. A transition keeps its other events
    /// and options, and a listener goes only if the pattern has `listen`. It is an error if nothing fits.
    pub fn remove_transition(
        &mut self,
        pattern: TransitionBuilder,
        owner: &mut L::Owner<'_>,
    ) -> Result<()> {
        self.edit(owner, |edit| edit.remove_transition(pattern)).map(drop)
    }

    fn swap(
        &mut self,
        builder: FsmBuilder<T, L>,
        owner: &mut L::Owner<'_>,
    ) -> Result<Vec<Adjustment>> {
        let (chart, added, origin) = builder.finish()?;
        self.pin_to_paths();
        let first_new = self.bindings.len();
        self.bindings.extend(added);
        let mut is_swapped = false;
        let old = Arc::clone(self.machine.chart());
        let moves = Moves::between(&old.tree, &chart.tree);
        let outcome = Wiring::new(&chart, &moves, &self.bindings, first_new).and_then(|wiring| {
            let state = |state: Named<StateId>| {
                let code = self.wiring.states[state.index()].clone();
                (state.index(), moves.follow(&state.path()).map(usize::from), code)
            };
            let task = |name: &str| self.wiring.tasks[old.tasks.first(name)? as usize];
            let mut handover = Handover {
                next: Some(wiring),
                states: self.machine.active().map(state).collect(),
                tasks: chart.tasks.iter().map(task).collect(),
            };
            let (machine, host) = self.split(owner);
            let mut host = Dispatch { handover: Some(&mut handover), ..host };
            let outcome = machine.reload(Arc::clone(&chart), &mut host);
            is_swapped = handover.next.is_none();
            outcome
        });
        if is_swapped {
            self.origin = origin;
            self.pin_to_paths();
        } else {
            self.bindings.truncate(first_new);
        }
        outcome
    }

    /// Keeps a state's code with that state, should a change add another of the same name.
    fn pin_to_paths(&mut self) {
        let tree = &self.machine.chart().tree;
        for (state, positions) in (ROOT..).zip(&self.wiring.states) {
            for &position in positions {
                self.bindings[position].path = Some(tree.path(state));
            }
        }
    }

    fn newly_unused(&self, was_used: &[bool]) -> impl Iterator<Item = Adjustment> {
        let uses = was_used.iter().copied().zip(self.wiring.in_use(self.bindings.len()));
        let left = self.bindings.iter().zip(uses).filter(|(_, uses)| *uses == (true, false));
        left.map(|(binding, _)| Adjustment::dropped(Subject::Code, &binding.name))
    }

    /// Drops the code of the states and transitions that an edit removed. Named actions and guards
    /// stay, since a later transition may use them, and so does what a reload left unused.
    fn drop_unused(&mut self, was_used: &[bool]) -> Result<()> {
        let in_use = self.wiring.in_use(self.bindings.len()).into_iter().enumerate();
        let mut is_kept = in_use.map(|(at, is_used)| is_used || was_used.get(at) == Some(&false));
        self.bindings.retain(|binding| {
            let is_named = matches!(binding.code, Code::Action(_) | Code::Guard(_) | Code::Task(_))
                && !unnamed::is_made_up(&binding.name);
            is_kept.next() == Some(true) || is_named
        });
        let (chart, count) = (self.machine.chart(), self.bindings.len());
        let moves = Moves::between(&chart.tree, &chart.tree);
        self.wiring = Wiring::new(chart, &moves, &self.bindings, count)?;
        Ok(())
    }
}
