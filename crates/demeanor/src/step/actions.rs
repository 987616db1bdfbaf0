//! Runs actions.

use super::{
    Cause, Host, Run,
    queues::{Delayed, Request},
};
use crate::{
    chart::{Action, Ix, Send},
    value::{Bits, Value},
};

impl Run<'_> {
    /// Runs actions that belong to `state`.
    pub(super) fn perform(
        &mut self,
        actions: &[Action],
        state: Ix,
        cause: Cause,
        host: &mut impl Host,
    ) {
        let chart = self.chart;
        for action in actions {
            match action {
                Action::Game(action) => {
                    host.action(chart.named(*action), &mut self.cx(state, cause))
                }
                Action::Assign { param, value } => {
                    let Some(bits) = self.try_evaluate(value, cause.event, host) else { continue };
                    self.assign(
                        *param,
                        Value::from_bits(bits, chart.params.types[*param as usize]).bits(),
                    );
                }
                Action::Raise(event) => self.raise(chart.events[*event].blank),
                Action::Send(send) => self.post(send, cause, host),
                Action::Cancel(id) => {
                    self.agent.waiting.delayed.retain(|delayed| delayed.id != Some(*id))
                }
                Action::If(branch) => {
                    let list = match self.try_evaluate(&branch.guard, cause.event, host) {
                        Some(0) => &branch.otherwise,
                        Some(_) => &branch.then,
                        None => continue,
                    };
                    self.perform(list, state, cause, host);
                }
            }
        }
    }

    #[inline]
    pub fn assign(&mut self, param: u32, bits: Bits) {
        let old = std::mem::replace(&mut self.agent.params[param as usize], bits);
        (self.agent.written[param as usize], self.work.has_assigned) = (true, true);
        self.agent.status.is_settled &= old == bits || !self.chart.uses.polling;
    }

    fn post(&mut self, send: &Send, cause: Cause, host: &impl Host) {
        let mut event = self.chart.events[send.event].blank;
        for (position, ty, value) in &send.data {
            event.data[*position] =
                Value::from_bits(self.evaluate(value, cause.event, host), *ty).bits();
        }
        match send.after.as_ref().map_or(0, |after| self.measure(after, cause.event, host)) {
            0 => self.request(Request::Event(event)),
            delay => self.delay(Delayed {
                request: Request::Event(event),
                due: self.agent.status.now.saturating_add(delay),
                id: send.id,
            }),
        }
    }
}
