//! What few machines have to do beside running: keep a recording, and carry out orders.
//!
//! An order is what the game asks for while it has no host at hand, as a Bevy system does. Orders
//! wait in the machine, so that they are in its saves, and the next call carries them out.

use std::sync::Arc;

use super::Machine;
use crate::{
    chart::Chart,
    debug::{Line, Recorder, Recording, RecordingHost},
    error::{Error, Result},
    persist::{Adjustment, Order},
    step::{Call, Goto, Host, View},
    value::Bits,
};

#[derive(Default)]
pub(crate) struct Chores {
    pub recorder: Recorder,
    pub orders: Vec<Order>,
}

impl Machine {
    /// Starts a new [`Recording`] from this moment. It grows with each call until it is stopped.
    pub fn record(&mut self) {
        self.chores.get_or_insert_default().recorder.start_recording();
        self.record_jump();
    }

    /// The recording so far.
    pub fn recording(&self) -> Option<&Recording> {
        self.chores.as_ref()?.recorder.recording.as_ref()
    }

    /// Stops recording.
    pub fn stop_recording(&mut self) -> Option<Recording> {
        self.chores.as_mut()?.recorder.recording.take()
    }

    /// The recorder, if it is on, and the agent.
    #[inline(always)]
    pub(super) fn recorder(&mut self) -> Option<(&mut Recorder, View<'_, '_>)> {
        let recorder = Some(&mut self.chores.as_mut()?.recorder).filter(|it| it.is_on())?;
        Some((recorder, View { chart: &self.chart, agent: &self.agent }))
    }

    /// Notes that the machine got to where it is by other means than a call.
    #[inline]
    pub(super) fn record_jump(&mut self) {
        if self.recorder().is_some() {
            let line = self.load_line();
            self.chores.get_or_insert_default().recorder.write(line);
        }
    }

    #[cold]
    pub(super) fn record_set(&mut self, param: u32, bits: Bits) {
        self.recorder().into_iter().for_each(|(recorder, view)| recorder.set(view, param, bits));
    }

    /// Orders are left out, since each is recorded when it is carried out.
    pub(crate) fn load_line(&self) -> Line {
        Line::Load(Box::new(self.save_with(Vec::new(), Vec::new())))
    }

    pub(super) fn note_adjustments(&mut self, adjustments: &[Adjustment]) {
        if let Some(trace) = self.chores.as_mut().and_then(|it| it.recorder.trace.as_mut()) {
            trace.adjustments = Some(adjustments.to_vec());
        }
    }

    #[inline(never)]
    pub(super) fn call_with_chores(
        &mut self,
        call: Call,
        host: &mut impl Host,
        outcome: &mut bool,
    ) -> Result<()> {
        let has_host = !matches!(call, Call::FinishTask(..));
        let earlier = if has_host { self.carry_out_waiting_orders(host) } else { Ok(()) };
        let own = match self.recorder() {
            Some(_) => self.record_call(call, host),
            None => self.perform(call, host),
        };
        earlier.and(own).map(|own| *outcome = own)
    }

    #[cold]
    fn record_call(&mut self, call: Call, host: &mut dyn Host) -> Result<bool> {
        self.recorded(Line::of_call(&self.chart, call), host, |machine, host| {
            if let (Call::Send(event), Some((_, view))) = (call, machine.recorder()) {
                host.note_sent(view, event);
            }
            machine.perform(call, host)
        })
    }

    #[cold]
    pub(super) fn record_reload(
        &mut self,
        chart: Arc<Chart>,
        host: &mut dyn Host,
    ) -> Result<Vec<Adjustment>> {
        if let Some((recorder, View { chart, agent })) = self.recorder() {
            // The script began with a load, which counts as writing every parameter.
            let params = 0..chart.params.types.len() as u32;
            params
                .filter(|&it| !agent.is_written(chart, it))
                .for_each(|it| recorder.reset(chart, it));
        }
        self.recorded(Line::Reload(Arc::clone(&chart)), host, |machine, host| {
            machine.swap(chart, host)
        })
    }

    fn recorded<T>(
        &mut self,
        line: Line,
        host: &mut dyn Host,
        call: impl FnOnce(&mut Self, &mut RecordingHost) -> T,
    ) -> T {
        let mut host = self.chores.get_or_insert_default().recorder.listen(host);
        let outcome = call(self, &mut host);
        if let Some((recorder, view)) = self.recorder() {
            recorder.call(line, host, view);
        }
        outcome
    }

    #[inline]
    pub(crate) fn waiting_orders(&self) -> &[Order] {
        self.chores.as_ref().map_or(&[], |it| &it.orders)
    }

    #[inline]
    pub(super) fn replace_orders(&mut self, orders: &[Order]) {
        if self.chores.is_some() || !orders.is_empty() {
            orders.clone_into(&mut self.chores.get_or_insert_default().orders);
        }
    }

    /// Without chores, the next calls take the fast path again.
    pub(crate) fn drop_idle_chores(&mut self) {
        self.chores.take_if(|it| it.orders.is_empty() && !it.recorder.is_on());
    }

    /// Returns the mistakes in them together.
    pub(crate) fn carry_out_waiting_orders(&mut self, host: &mut impl Host) -> Result<()> {
        let Some(chores) = self.chores.as_mut().filter(|it| !it.orders.is_empty()) else {
            return Ok(());
        };
        let orders = std::mem::take(&mut chores.orders).into_iter();
        self.drop_idle_chores();
        let errors: Vec<Error> =
            orders.filter_map(|order| self.carry_out(order, host).err()).collect();
        let problems = errors.iter().flat_map(Error::diagnostics).cloned();
        errors.first().map_or(Ok(()), |first| Err(Error::new(first.kind(), problems)))
    }

    fn carry_out(&mut self, order: Order, host: &mut impl Host) -> Result<()> {
        let how = |force, reenter| Goto { force, reenter, ..Goto::default() };
        match order {
            Order::Set { param, value } => self.set(param, value.as_arg()),
            Order::Send { event, data, is_offer } => {
                let data: Vec<_> =
                    data.iter().map(|(field, value)| (field, value.as_arg())).collect();
                if is_offer {
                    self.offer_with(event, &data, host)
                } else {
                    self.send_with(event, &data, host)
                }
                .map(drop)
            }
            Order::Goto { state, force, reenter } => {
                self.goto_with(state, how(force, reenter), host).map(drop)
            }
            Order::Push { state, force, reenter } => {
                self.push_with(state, how(force, reenter), host).map(drop)
            }
            Order::Pop { force } => self.pop_with(how(force, false), host).map(drop),
            Order::Answer { guard, answer } => self.answer(guard, answer).or(Ok(())),
            Order::Stop => self.stop(host),
            Order::Restart => self.restart(host),
        }
    }
}
