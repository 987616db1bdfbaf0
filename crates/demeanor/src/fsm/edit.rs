//! Changes an [`Fsm`] while it runs.

use std::sync::Arc;

use super::{
    Closures, Fsm, FsmBuilder, Lend, StateObject,
    bindings::{Code, UNNAMED, Wiring},
};
use crate::{
    chart::{Chart, ROOT},
    def::{Rule, StateDef},
    error::Result,
    name::Name,
};

impl<T: 'static, L: Lend<T>> Fsm<T, L> {
    /// Makes several changes at once, or none if any is a mistake.
    ///
    /// States that stay keep their time and their objects. A removed state that is active exits,
    /// and what is then missing is entered by default. Each edit compiles the chart anew.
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
    ) -> Result<()> {
        self.swap(owner, changes, true)
    }

    /// Swaps in a changed chart, as [`Machine::reload`](crate::Machine::reload) does.
    ///
    /// The code of a state that is gone is kept, in case a later reload brings the state back. If
    /// the chart has a new action or guard, attach it in an [`edit`](Self::edit) that starts with
    /// [`chart`](FsmBuilder::chart).
    pub fn reload(&mut self, chart: Arc<Chart>, owner: &mut L::Owner<'_>) -> Result<()> {
        self.swap(owner, |edit| edit.chart(chart), false)
    }

    /// Adds a state at the top level.
    pub fn add_state(
        &mut self,
        state: impl Into<StateDef>,
        object: impl StateObject<T, L>,
        owner: &mut L::Owner<'_>,
    ) -> Result<()> {
        self.edit(owner, |edit| edit.state(state, object))
    }

    /// Removes a state and drops its object. A transition that still leads to it is an error.
    pub fn remove_state(&mut self, state: impl Name, owner: &mut L::Owner<'_>) -> Result<()> {
        self.edit(owner, |edit| edit.remove_state(state))
    }

    /// Adds a transition, last in priority.
    pub fn add_transition(
        &mut self,
        rule: Rule<impl Closures<T, L>>,
        owner: &mut L::Owner<'_>,
    ) -> Result<()> {
        self.edit(owner, |edit| edit.transition(rule))
    }

    /// Removes each of the source's transitions that has all that the pattern names, as in
    /// `from(a).on(e)`. It is an error if there is none.
    pub fn remove_transition(&mut self, pattern: Rule, owner: &mut L::Owner<'_>) -> Result<()> {
        self.edit(owner, |edit| edit.remove_transition(pattern))
    }

    fn swap(
        &mut self,
        owner: &mut L::Owner<'_>,
        changes: impl FnOnce(FsmBuilder<T, L>) -> FsmBuilder<T, L>,
        drops_removed: bool,
    ) -> Result<()> {
        let mut builder = FsmBuilder::new().chart(Arc::clone(self.machine.chart()));
        builder.closures = self.closures;
        let builder = changes(builder);
        self.closures = builder.closures;
        let (chart, added) = builder.finish()?;

        self.pin_to_paths();
        let first_new = self.bindings.len();
        self.bindings.extend(added);
        let mut is_swapped = false;
        let outcome = Wiring::new(&chart, &self.bindings, first_new).and_then(|wiring| {
            let (machine, mut host) = self.split(owner);
            host.next = Some(wiring);
            let outcome = machine.reload(Arc::clone(&chart), &mut host);
            is_swapped = host.next.is_none();
            outcome
        });
        if !is_swapped {
            self.bindings.truncate(first_new);
        } else if drops_removed {
            self.drop_unwired();
            self.wiring = Wiring::new(&chart, &self.bindings, self.bindings.len())?;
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

    /// Drops the code of removed states and transitions. Named actions and guards stay, since a
    /// transition that is added later may use them.
    fn drop_unwired(&mut self) {
        let mut is_wired = vec![false; self.bindings.len()];
        self.wiring.positions().for_each(|position| is_wired[position] = true);
        let mut is_wired = is_wired.into_iter();
        self.bindings.retain(|binding| {
            let is_named = matches!(binding.code, Code::Action(_) | Code::Guard(_) | Code::Task(_))
                && !binding.name.starts_with(UNNAMED);
            is_wired.next() == Some(true) || is_named
        });
    }
}
