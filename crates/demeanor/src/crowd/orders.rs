//! Lets a binding ask of one agent all that it can ask of a machine.

use super::{Crowd, host::JournalHost};
use crate::{
    agent_id::AgentId,
    error::Result,
    machine::Machine,
    persist::{Adjustment, Order, Save},
    step::{Call, Goto},
};

impl Crowd {
    pub(crate) fn carry_out(&mut self, agent: AgentId, order: Order) -> Result<()> {
        let how = |force, reenter| Goto { force, reenter, ..Goto::default() };
        let outcome = match order {
            Order::Set { param, value } => return self.set(agent, param, value.as_arg()),
            Order::Answer { guard, answer } => return self.answer(agent, guard, answer).or(Ok(())),
            Order::Restart => return self.restart_agent(agent),
            Order::Send { event, data, is_offer } => {
                let data: Vec<_> = data.iter().map(|(field, it)| (field, it.as_arg())).collect();
                match is_offer {
                    true => self.offer_with(agent, event, &data),
                    false => self.send_with(agent, event, &data),
                }
            }
            Order::Goto { state, force, reenter } => {
                self.goto_with(agent, state, how(force, reenter))
            }
            Order::Push { state, force, reenter } => {
                self.push_with(agent, state, how(force, reenter))
            }
            Order::Pop { force } => self.pop_with(agent, how(force, false)),
            Order::Stop => self.call(agent, Call::Stop),
        };
        outcome.map(drop)
    }

    pub(crate) fn load_agent(
        &mut self,
        agent: AgentId,
        save: &Save,
    ) -> Result<(Vec<Adjustment>, Vec<Order>)> {
        let (mut machine, first_failure) = (self.machine(agent)?, self.open_call());
        let entries = &mut self.workers[0].entries;
        let outcome = machine
            .load(save, &mut JournalHost { world: &self.world, agent, entries, limit: usize::MAX });
        self.go_on_from(agent, &machine, machine.view().record())?;
        let stop = (machine.is_finished() && machine.current().is_none()).then_some(Order::Stop);
        let orders = stop.into_iter().chain(machine.waiting_orders().iter().cloned()).collect();
        self.close_call(first_failure).and(outcome).map(|losses| (losses, orders))
    }

    fn restart_agent(&mut self, agent: AgentId) -> Result<()> {
        let outcome = self.call(agent, Call::Stop);
        let mut machine: Machine = self.machine(agent)?;
        let draws = machine.view().record().draws;
        machine.restart(&mut ())?;
        // Its seed stays, so it must not draw the same numbers again.
        let mut record = machine.view().record();
        record.draws = draws;
        self.go_on_from(agent, &machine, record).and(outcome.map(drop))
    }
}
