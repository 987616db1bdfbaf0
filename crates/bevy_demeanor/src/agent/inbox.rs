//! What an agent has been asked to do, until its next tick.
//!
//! Orders wait in the machine, where its saves find them. They are held back here while there is no
//! machine yet, or while a load or another chart has to come first.

use demeanor::{
    Save,
    tooling::{MachineAccess, Order},
};

use super::Agent;
use crate::orders;

#[derive(Clone)]
pub(super) enum Step {
    Order(Order),
    Load(Box<Save>),
    /// What follows is for another chart, and waits until that has loaded.
    AwaitChart,
}

impl Agent {
    /// A save of the machine, with all that it has been asked and has not done yet. It is `None`
    /// while there is neither a machine nor a save that waits to be loaded.
    pub fn save(&self) -> Option<Save> {
        self.details.held.iter().fold(self.machine.as_ref().map(|it| it.save()), |save, step| {
            match step {
                Step::Order(order) => Some(demeanor::tooling::with_orders(save?, [order.clone()])),
                Step::Load(save) => Some((**save).clone()),
                Step::AwaitChart => save,
            }
        })
    }

    pub(super) fn hold(&mut self, step: Step) {
        self.steady_for = None;
        self.details.held.push_back(step);
    }

    /// Whether anything is held back. For a steady agent, that is known without its details.
    #[inline]
    pub(super) fn holds_back(&self) -> bool {
        debug_assert!(self.steady_for.is_none() || self.details.held.is_empty());
        self.steady_for.is_none() && !self.details.held.is_empty()
    }

    pub(crate) fn order(&mut self, order: Order) {
        let mut waiting = self.machine.as_mut().map(|machine| machine.orders());
        let count = self.details.held.len() + waiting.as_ref().map_or(0, |orders| orders.len());
        let is_held = !self.details.held.is_empty() || waiting.is_none();
        let held = self.details.held.iter_mut().rev().map_while(|step| match step {
            Step::Order(order) => Some(order),
            _ => None,
        });
        let in_machine = waiting.iter_mut().filter(|_| !is_held).flat_map(|it| it.iter_mut().rev());
        match orders::merge(order, count, held.chain(in_machine)) {
            Some(order) if is_held => self.hold(Step::Order(order)),
            order => waiting.into_iter().zip(order).for_each(|(orders, it)| orders.push(it)),
        }
    }

    /// Whether what is written to the machine now may be undone before its next tick.
    #[inline]
    pub(super) fn is_about_to_jump(&self) -> bool {
        let restarts = |orders: &[Order]| orders.iter().any(|it| matches!(it, Order::Restart));
        self.holds_back() || self.machine.as_ref().is_none_or(|it| restarts(it.waiting_orders()))
    }

    /// Hands the machine the orders that nothing has to come before.
    pub(super) fn release(&mut self) {
        let Some(machine) = &mut self.machine else { return };
        while let Some(Step::Order(order)) =
            self.details.held.pop_front_if(|it| matches!(it, Step::Order(_)))
        {
            machine.orders().push(order);
        }
    }

    /// Takes the load or the change of chart that is due, if any is.
    pub(super) fn next_jump(&mut self) -> Option<Step> {
        let can_go =
            |step: &mut Step| matches!(step, Step::Load(_)) || self.details.next_chart.is_some();
        let step = self.machine.as_ref().and_then(|_| self.details.held.pop_front_if(can_go))?;
        if let Step::AwaitChart = step {
            self.details.held.retain(|step| !matches!(step, Step::AwaitChart));
        }
        Some(step)
    }
}
