//! What the game asks of a machine while it has no host at hand, as a Bevy system does.
//!
//! Orders wait in the machine, so that they are in its saves, and the next call carries them out.

use super::Machine;
use crate::{
    error::{Error, Result},
    name::Name,
    save::Order,
    step::{Goto, Host},
    value::Value,
};

impl Order {
    pub fn send(
        event: impl Name,
        data: &[(impl Name, impl Into<Value> + Copy)],
        is_offer: bool,
    ) -> Self {
        let data = data.iter().map(|(field, value)| (field.name().to_owned(), (*value).into()));
        Self::Send { event: event.name().to_owned(), data: data.collect(), is_offer }
    }
    pub fn goto(state: String, Goto { force, reenter }: Goto) -> Self {
        Self::Goto { state, force, reenter }
    }
}

#[doc(hidden)]
impl Machine {
    pub fn orders(&mut self) -> &mut Vec<Order> {
        &mut self.orders
    }

    /// Carries out every order, and returns the mistakes in them together.
    pub fn carry_out_orders(&mut self, host: &mut impl Host) -> Result<()> {
        let mut orders = std::mem::take(&mut self.orders);
        let errors: Vec<Error> =
            orders.drain(..).filter_map(|order| self.carry_out(order, host).err()).collect();
        self.orders = orders;
        let problems = errors.iter().flat_map(Error::diagnostics).cloned();
        errors.first().map_or(Ok(()), |first| Err(Error::new(first.kind(), problems)))
    }

    fn carry_out(&mut self, order: Order, host: &mut impl Host) -> Result<()> {
        match order {
            Order::Set { param, value } => self.set(param, value),
            Order::Send { event, data, is_offer: true } => {
                self.offer_with(event, &data, host).map(drop)
            }
            Order::Send { event, data, .. } => self.send_with(event, &data, host).map(drop),
            Order::Goto { state, force, reenter } => {
                self.goto_with(state, Goto { force, reenter }, host).map(drop)
            }
            Order::Answer { guard, answer } => self.answer(guard, answer).or(Ok(())),
            Order::Stop => self.stop(host),
            Order::Restart => self.restart(host),
        }
    }
}
