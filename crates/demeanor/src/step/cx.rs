use std::time::Duration;

use super::{
    call_state::Ask,
    context::Context,
    task::TaskRun,
    waiting::{Goto, Request},
};
use crate::{
    chart::{Chart, Event, EventId, Ix, Lookup, NO_DATA, NONE, Named, ParamId, ROOT, Row, StateId},
    error::{Error, Result},
    name::Name,
    time,
    value::Value,
};

/// Why hooks and actions are running.
#[derive(Clone, Copy)]
pub(crate) struct Cause<'a> {
    /// The transition under way.
    pub row: Option<&'a Row>,
    pub event: Option<&'a Event>,
    /// Whether the transition exits anything.
    pub moves: bool,
    /// The run of the task that the hook is about.
    pub run: Option<TaskRun>,
}

impl<'a> Cause<'a> {
    pub const NONE: Self = Self { row: None, event: None, moves: false, run: None };

    #[inline(always)]
    pub(super) fn of(row: &'a Row, event: Option<&'a Event>) -> Self {
        Self { row: Some(row), event, moves: true, run: None }
    }

    /// The first target of the transition under way.
    pub(super) fn target(&self) -> Option<Ix> {
        Some(self.row?.target).filter(|&target| target != NONE)
    }
}

impl Context<'_> {
    #[inline(always)]
    pub fn cx<'b>(&'b mut self, state: Ix, cause: &'b Cause<'b>) -> Cx<'b> {
        Cx { context: self.reborrow(), state, cause }
    }
}

/// What a hook can see of its machine, and ask of it.
///
/// Nothing is re-entrant: events and `goto`s are queued until the machine next settles, which is
/// before the game's call returns. A mistake, such as an unknown name, is returned by that call.
pub struct Cx<'a> {
    context: Context<'a>,
    state: Ix,
    cause: &'a Cause<'a>,
}

impl<'a> Cx<'a> {
    /// The chart that is running.
    #[inline]
    pub fn chart(&self) -> &'a Chart {
        self.context.chart
    }

    /// The state that the hook is about. For a transition and its actions, that is the source.
    #[inline]
    pub fn state(&self) -> Named<'a, StateId> {
        self.chart().named(self.state)
    }

    /// The seconds that this tick or fixed update covers, and zero in any other call.
    #[inline]
    pub fn dt(&self) -> f32 {
        time::seconds(self.context.call.dt)
    }

    /// The seconds since [`state`](Self::state) was entered, and zero once it has been exited.
    #[inline]
    pub fn time_in_state(&self) -> f32 {
        let (view, slot) = (self.context.view(), self.context.view().slot_of(self.state));
        let is_active = view.agent.step(slot).state() == self.state;
        if is_active { time::seconds(view.agent.now - view.agent.entered(slot)) } else { 0.0 }
    }

    /// The machine's clock. Inside a tick, it stands at the moment that is being settled.
    pub fn time(&self) -> Duration {
        time::duration(self.context.agent.now)
    }

    /// The source of the transition under way. For a `goto` or a transition from any state, it is
    /// the innermost state that was left.
    pub fn source(&self) -> Option<Named<'a, StateId>> {
        match self.cause.row?.source {
            ROOT if self.cause.moves => self.previous(),
            source => self.named(source),
        }
    }

    /// The number of the transition under way, or of the option that its pick chose.
    pub(crate) fn transition(&self) -> Option<u32> {
        Some(self.cause.row?.transition)
    }

    /// The target of the transition under way, or the first of them.
    pub fn target(&self) -> Option<Named<'a, StateId>> {
        self.named(self.cause.target()?)
    }

    /// The innermost state that was exited last.
    pub fn previous(&self) -> Option<Named<'a, StateId>> {
        self.named(self.context.agent.previous)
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
        self.context.view().find_active(state).is_some()
    }

    /// A parameter's value.
    pub fn get(&self, param: impl Lookup<ParamId>) -> Result<Value> {
        self.context.view().get(param)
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
        let tree = &self.chart().hierarchy;
        let target =
            state.index_by(self.chart(), |name| tree.resolve(self.state, name).map(u32::from));
        self.ask(target.map(|target| Ask::Goto(target as Ix, how)));
    }

    /// Queues an event, behind all that is waiting. One that the chart does not know is a mistake.
    pub fn send(&mut self, event: impl Lookup<EventId>) {
        self.send_with(event, NO_DATA);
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
        self.offer_with(event, NO_DATA);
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
        let event = self.chart().make_event(event, NO_DATA);
        self.ask(event.map(Ask::Raise));
    }

    #[inline]
    pub(crate) fn now(&self) -> time::Nanos {
        self.context.agent.now
    }

    /// Ends the call with an error, once the transition under way is complete.
    pub(crate) fn halt(&mut self, error: impl FnOnce() -> Error) {
        self.context.halt(|_| error());
    }

    /// The numbers of the source and the first target of the transition under way.
    pub(crate) fn ends(&self) -> Option<(usize, usize)> {
        Some((self.cause.row?.source.into(), self.cause.target()?.into()))
    }

    /// Runs a hook, and returns what it asked for.
    pub(crate) fn record_asks(&mut self, hook: impl FnOnce(&mut Self)) -> Vec<Ask> {
        self.context.call.scratch().asks = Some(Vec::new());
        hook(self);
        self.context.call.scratch().asks.take().unwrap_or_default()
    }

    #[inline]
    fn ask(&mut self, ask: Result<Ask>) {
        let context = &mut self.context;
        let ask = match ask {
            Ok(ask) => ask,
            Err(error) => return context.report(error),
        };
        if let Some(asks) = context.call.used_scratch_mut().and_then(|it| it.asks.as_mut()) {
            asks.push(ask);
        }
        match ask {
            Ask::Set(param, bits) => context.assign(param, bits),
            Ask::Send(event) => context.request(Request::Event(event)),
            Ask::Raise(event) => context.raise(event),
            Ask::Goto(target, how) => context.request(Request::Goto(target, how)),
        }
    }

    fn named(&self, state: Ix) -> Option<Named<'a, StateId>> {
        (state != ROOT).then(|| self.chart().named(state))
    }
}
