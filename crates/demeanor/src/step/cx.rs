use std::time::Duration;

use super::{Cause, Run, TaskRun, queues::Request};
use crate::{
    chart::{Chart, Event, EventId, Ix, Lookup, NONE, Named, ParamId, ROOT, StateId},
    error::{Error, Result},
    name::Name,
    time,
    value::{Bits, Value},
};

/// How a `goto` treats locks and a target that is already active.
///
/// ```
/// use demeanor::Goto;
///
/// let stagger_again = Goto::default().force().reenter();
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Goto {
    pub(crate) force: bool,
    pub(crate) reenter: bool,
}

impl Goto {
    /// Ignores locks.
    pub fn force(self) -> Self {
        Self { force: true, ..self }
    }

    /// Restarts the target if it is already active.
    pub fn reenter(self) -> Self {
        Self { reenter: true, ..self }
    }
}

/// What a hook asks of its machine.
#[derive(Clone, Copy)]
pub(crate) enum Ask {
    Set(u32, Bits),
    Send(Event),
    Raise(Event),
    Goto(Ix, Goto),
}

/// What a hook can see of its machine, and ask of it.
///
/// Nothing is re-entrant: events and `goto`s are queued until the machine next settles, which is
/// before the game's call returns. A mistake, such as an unknown name, is returned by that call.
pub struct Cx<'a> {
    run: Run<'a>,
    state: Ix,
    cause: Cause<'a>,
}

impl<'a> Cx<'a> {
    #[inline(always)]
    pub(super) fn new(run: Run<'a>, state: Ix, cause: Cause<'a>) -> Self {
        Self { run, state, cause }
    }

    /// The chart that is running.
    #[inline]
    pub fn chart(&self) -> &'a Chart {
        self.run.chart
    }

    /// The state that the hook is about. For a transition and its actions, that is the source.
    #[inline]
    pub fn state(&self) -> Named<'a, StateId> {
        self.chart().named(self.state)
    }

    /// The seconds that this tick or fixed update covers, and zero in any other call.
    #[inline]
    pub fn dt(&self) -> f32 {
        time::seconds(self.run.work.dt)
    }

    /// The seconds since [`state`](Self::state) was entered, and zero once it has been exited.
    #[inline]
    pub fn time_in_state(&self) -> f32 {
        let is_active = self.run.is_active(self.state);
        if is_active {
            time::seconds(self.run.agent.status.now - self.run.entered(self.state))
        } else {
            0.0
        }
    }

    /// The machine's clock. Inside a tick, it stands at the moment that is being settled.
    pub fn time(&self) -> Duration {
        time::duration(self.run.agent.status.now)
    }

    /// The source of the transition under way. For a `goto` or a transition from any state, it is
    /// the innermost state that was left.
    pub fn source(&self) -> Option<Named<'a, StateId>> {
        if self.cause.source == ROOT && self.cause.moves {
            self.previous()
        } else {
            self.named(self.cause.source)
        }
    }

    /// The target of the transition under way, or the first of them.
    pub fn target(&self) -> Option<Named<'a, StateId>> {
        self.named(*self.cause.targets.first()?)
    }

    /// The innermost state that was exited last.
    pub fn previous(&self) -> Option<Named<'a, StateId>> {
        self.named(self.run.agent.status.previous)
    }

    /// The event that caused the transition under way.
    pub fn event(&self) -> Option<Named<'a, EventId>> {
        self.cause.event.map(|event| self.chart().named(event.id))
    }

    /// A field of that event.
    pub fn field(&self, name: impl Name) -> Option<Value> {
        let event = self.cause.event?;
        let (position, ty) =
            self.chart().events.field_now_or_formerly(event.id, name.name()).ok()?;
        Some(Value::from_bits(event.data[position], ty))
    }

    /// In a hook of a task, the id of this run of it.
    pub fn task_run(&self) -> Option<TaskRun> {
        self.cause.run
    }

    /// Whether a state is active.
    pub fn is_in(&self, state: impl Lookup<StateId>) -> bool {
        super::is_in(self.chart(), &self.run.agent.slots, state)
    }

    /// A parameter's value.
    pub fn get(&self, param: impl Lookup<ParamId>) -> Result<Value> {
        self.chart().read_param(&self.run.agent.params, param)
    }

    /// Sets a parameter at once.
    pub fn set(&mut self, param: impl Lookup<ParamId>, value: impl Into<Value>) {
        let checked = self.chart().check_param(param, value.into());
        self.ask(checked.map(|(param, bits)| Ask::Set(param, bits)));
    }

    /// Queues a change of state. Nothing happens if it is active already, or a lock is in the way.
    pub fn goto(&mut self, state: impl Lookup<StateId>) {
        self.goto_with(state, Goto::default());
    }

    /// Queues a change of state, with options.
    pub fn goto_with(&mut self, state: impl Lookup<StateId>, how: Goto) {
        let tree = &self.chart().tree;
        let target =
            state.index_by(self.chart(), |name| tree.resolve(self.state, name).map(u32::from));
        self.ask(target.map(|target| Ask::Goto(target as Ix, how)));
    }

    /// Queues an event, behind all that is waiting. One that the chart does not know is a mistake.
    pub fn send(&mut self, event: impl Lookup<EventId>) {
        self.send_with(event, crate::chart::NO_DATA);
    }

    /// Queues an event with data.
    pub fn send_with(
        &mut self,
        event: impl Lookup<EventId>,
        data: &[(impl Name, impl Into<Value> + Copy)],
    ) {
        let event = self.chart().make_event(event, data);
        self.ask(event.map(Ask::Send));
    }

    /// Queues an event if the chart knows it.
    pub fn offer(&mut self, event: impl Lookup<EventId>) {
        self.offer_with(event, crate::chart::NO_DATA);
    }

    /// Queues an event with data if the chart knows it.
    pub fn offer_with(
        &mut self,
        event: impl Lookup<EventId>,
        data: &[(impl Name, impl Into<Value> + Copy)],
    ) {
        if let Some(event) = self.chart().offered_event(event, data).transpose() {
            self.ask(event.map(Ask::Send));
        }
    }

    /// Queues an event ahead of those that were sent, as the `raise` action does.
    pub fn raise(&mut self, event: impl Lookup<EventId>) {
        let event = self.chart().make_event(event, crate::chart::NO_DATA);
        self.ask(event.map(Ask::Raise));
    }

    #[inline]
    pub(crate) fn now(&self) -> time::Nanos {
        self.run.agent.status.now
    }

    /// Ends the call with an error, once the transition under way is complete.
    pub(crate) fn halt(&mut self, error: impl FnOnce() -> Error) {
        if !self.run.work.is_halted {
            self.run.halt(error());
        }
    }

    /// The numbers of the source and the first target of the transition under way.
    pub(crate) fn ends(&self) -> Option<(usize, usize)> {
        Some((self.cause.source.into(), (*self.cause.targets.first()?).into()))
    }

    pub(crate) fn take_asks(&mut self) -> Vec<Ask> {
        self.run.work.asks.as_mut().map(std::mem::take).unwrap_or_default()
    }

    #[inline]
    fn ask(&mut self, ask: Result<Ask>) {
        let run = &mut self.run;
        if let (Some(asks), Ok(ask)) = (&mut run.work.asks, &ask) {
            asks.push(*ask);
        }
        match ask {
            Ok(Ask::Set(param, bits)) => run.assign(param, bits),
            Ok(Ask::Send(event)) => run.request(Request::Event(event)),
            Ok(Ask::Raise(event)) => run.raise(event),
            Ok(Ask::Goto(target, how)) => run.request(Request::Goto(target, how)),
            Err(error) => {
                run.work.error.get_or_insert(error);
                run.agent.status.is_settled = false;
            }
        }
    }

    fn named(&self, state: Ix) -> Option<Named<'a, StateId>> {
        (state != NONE && state != ROOT).then(|| self.chart().named(state))
    }
}
