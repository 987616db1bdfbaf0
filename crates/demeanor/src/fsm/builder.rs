use std::sync::Arc;

use super::{
    Fsm, Lend, Owned, StateObject, TaskObject,
    bindings::{Binding, Bindings, Code, Phase, Wiring},
};
use crate::{
    chart::{Chart, ChartBuilder, Moves},
    def::{ClipDef, EventDef, StateDef, TransitionBuilder, unnamed},
    error::Result,
    machine::Machine,
    name::Name,
    policy::Policy,
    random,
    step::Cx,
    value::Value,
};

/// Puts an [`Fsm`] together, or changes one in [`Fsm::edit`]. All mistakes are reported at once,
/// at the end.
#[must_use]
pub struct FsmBuilder<T, L: Lend<T> = Owned> {
    chart: Source,
    bindings: Bindings<T, L>,
    origin: Origin,
    /// Whether it was given another chart.
    pub(super) is_reload: bool,
    seed: Option<u64>,
}

/// What an edit has to know of how a machine was built.
#[derive(Clone, Default)]
pub(super) struct Origin {
    /// How many closures have been given a made-up name.
    closures: usize,
    /// Whether its chart came from elsewhere, so that what code changes has to outlast a reload.
    has_base: bool,
}

enum Source {
    /// Only code has been attached so far, so the chart can stay shared.
    Shared(Arc<Chart>),
    Changed(Box<ChartBuilder>),
}

impl<T: 'static, L: Lend<T>> FsmBuilder<T, L> {
    pub(super) fn new() -> Self {
        Self {
            chart: Source::Changed(Box::new(Chart::builder())),
            bindings: Vec::new(),
            origin: Origin::default(),
            is_reload: false,
            seed: None,
        }
    }

    pub(super) fn editing(fsm: &Fsm<T, L>) -> Self {
        let chart = Source::Shared(Arc::clone(fsm.machine.chart()));
        Self { chart, origin: fsm.origin.clone(), ..Self::new() }
    }

    /// Takes the states and transitions from this chart, in place of those that it had. What code
    /// has changed in an earlier such chart is changed in this one too.
    pub fn chart(mut self, chart: Arc<Chart>) -> Self {
        let is_changed = !matches!(&self.chart, Source::Shared(it) if it.amendments.is_none());
        self.is_reload = true;
        if std::mem::replace(&mut self.origin.has_base, true) && is_changed {
            self.change(|changed| changed.rebase(&chart))
        } else {
            Self { chart: Source::Shared(chart), ..self }
        }
    }

    /// Adds a state and its object, which may be `()`. The first state is the initial one.
    pub fn state(self, state: impl Into<StateDef>, object: impl StateObject<T, L>) -> Self {
        let state = state.into();
        let add = if self.origin.has_base { ChartBuilder::new_state } else { ChartBuilder::state };
        self.bind(state.name.as_str(), object).change(|chart| add(chart, state))
    }

    /// Adds a state inside one that was added before.
    pub fn substate(
        self,
        parent: impl Name,
        state: impl Into<StateDef>,
        object: impl StateObject<T, L>,
    ) -> Self {
        let state = state.into();
        self.bind(format!("{}/{}", parent.name(), state.name), object)
            .change(|chart| chart.substate(parent, state))
    }

    /// Removes a state with its children and its own transitions. A transition that still leads
    /// to it is an error.
    pub fn remove_state(self, state: impl Name) -> Self {
        self.change(|chart| chart.remove_state(state))
    }

    /// Removes what a pattern such as `from(a).on(e)` names; see [`ChartBuilder::remove_transition`].
    pub fn remove_transition(self, pattern: TransitionBuilder) -> Self {
        self.change(|chart| chart.remove_transition(pattern))
    }

    /// Adds a parameter. The default gives its type.
    pub fn param(self, name: impl Name, default: impl Into<Value>) -> Self {
        self.change(|chart| chart.param(name, default))
    }

    /// Adds a name that a parameter had in an earlier chart.
    pub fn param_formerly(self, param: impl Name, former: impl Name) -> Self {
        self.change(|chart| chart.param_formerly(param, former))
    }

    /// Declares an event, with its data or its buffer. One that a transition waits for need not be.
    pub fn event(self, event: EventDef) -> Self {
        self.change(|chart| chart.event(event))
    }

    /// Gives a clip a length, or stops it from looping. Other clips need not be declared.
    pub fn clip(self, clip: ClipDef) -> Self {
        self.change(|chart| chart.clip(clip))
    }

    /// Changes the root, as in `.root(StateDef::parallel)`.
    pub fn root(self, change: impl FnOnce(StateDef) -> StateDef) -> Self {
        self.change(|chart| chart.root(change))
    }

    /// Names the chart. A save from a chart with another name is refused.
    pub fn name(self, name: impl Name) -> Self {
        self.change(|chart| chart.name(name))
    }

    /// Seeds a new machine's random choices. Without this, it has a seed of its own in each run.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Attaches an object to a state that the chart already has. If that is active, the object that
    /// it had exits, and this one enters.
    pub fn bind(self, state: impl Name, object: impl StateObject<T, L>) -> Self {
        self.attach(state, Code::Object(Box::new(object)))
    }

    /// Runs a closure when a state is entered.
    pub fn on_enter(
        self,
        state: impl Name,
        hook: impl for<'a> FnMut(&mut L::Owner<'a>, &mut Cx) + Send + Sync + 'static,
    ) -> Self {
        self.attach(state, Code::Closure(Phase::Enter, Box::new(hook)))
    }

    /// Runs a closure in each tick that ends with a state active.
    pub fn on_update(
        self,
        state: impl Name,
        hook: impl for<'a> FnMut(&mut L::Owner<'a>, &mut Cx) + Send + Sync + 'static,
    ) -> Self {
        self.attach(state, Code::Closure(Phase::Update, Box::new(hook)))
    }

    /// Runs a closure in each fixed update while a state is active.
    pub fn on_fixed_update(
        self,
        state: impl Name,
        hook: impl for<'a> FnMut(&mut L::Owner<'a>, &mut Cx) + Send + Sync + 'static,
    ) -> Self {
        self.attach(state, Code::Closure(Phase::FixedUpdate, Box::new(hook)))
    }

    /// Runs a closure when a state is exited.
    pub fn on_exit(
        self,
        state: impl Name,
        hook: impl for<'a> FnMut(&mut L::Owner<'a>, &mut Cx) + Send + Sync + 'static,
    ) -> Self {
        self.attach(state, Code::Closure(Phase::Exit, Box::new(hook)))
    }

    /// Runs a closure in place of [`on_enter`](Self::on_enter) when a load brings a state in.
    pub fn on_loaded(
        self,
        state: impl Name,
        hook: impl for<'a> FnMut(&mut L::Owner<'a>, &mut Cx) + Send + Sync + 'static,
    ) -> Self {
        self.attach(state, Code::Closure(Phase::Loaded, Box::new(hook)))
    }

    /// Runs a closure in place of [`on_exit`](Self::on_exit) when a load replaces a state.
    pub fn on_unloaded(
        self,
        state: impl Name,
        hook: impl for<'a> FnMut(&mut L::Owner<'a>, &mut Cx) + Send + Sync + 'static,
    ) -> Self {
        self.attach(state, Code::Closure(Phase::Unloaded, Box::new(hook)))
    }

    /// Runs a closure after every change of state. [`Cx`] has the source, target and event.
    pub fn on_change(
        self,
        hook: impl for<'a> FnMut(&mut L::Owner<'a>, &mut Cx) + Send + Sync + 'static,
    ) -> Self {
        self.attach("", Code::Observer(Box::new(hook)))
    }

    /// Carries out the chart's action of this name.
    pub fn action(
        self,
        name: impl Name,
        hook: impl for<'a> FnMut(&mut L::Owner<'a>, &mut Cx) + Send + Sync + 'static,
    ) -> Self {
        self.attach(name, Code::Action(Box::new(hook)))
    }

    /// Answers `name()` in the chart's expressions.
    pub fn guard(
        self,
        name: impl Name,
        answer: impl for<'a> Fn(&L::Owner<'a>) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.attach(name, Code::Guard(Box::new(answer)))
    }

    /// Carries out the trees' task of this name.
    pub fn task(self, name: impl Name, task: impl TaskObject<T, L>) -> Self {
        self.attach(name, Code::Task(Box::new(task)))
    }

    /// Supplies the policy that picks call `model`.
    pub fn policy(self, model: &str, policy: impl Policy + 'static) -> Self {
        self.change(|chart| chart.policy(model, policy))
    }

    /// Makes the machine and enters its initial states.
    pub fn start(self, owner: &mut L::Owner<'_>) -> Result<Fsm<T, L>> {
        let mut fsm = self.build()?;
        fsm.start(owner).map(|()| fsm)
    }

    /// Makes the machine without an owner at hand. It starts in the first call that lends one.
    pub fn build(self) -> Result<Fsm<T, L>> {
        let seed = self.seed.unwrap_or_else(random::fresh_seed);
        let (chart, bindings, origin) = self.finish()?;
        let wiring = Wiring::new(&chart, &Moves::new(&chart.tree, &[]), &bindings, 0)?;
        Ok(Fsm { machine: Machine::with_seed(chart, seed), bindings, wiring, origin })
    }

    pub(super) fn finish(self) -> Result<(Arc<Chart>, Bindings<T, L>, Origin)> {
        let chart = match self.chart {
            Source::Shared(chart) => chart,
            Source::Changed(builder) => builder.build()?,
        };
        Ok((chart, self.bindings, self.origin))
    }

    pub(super) fn make_up_name(&mut self, line: u32) -> String {
        self.origin.closures += 1;
        unnamed::name(self.origin.closures, line)
    }

    fn attach(mut self, name: impl Name, code: Code<T, L>) -> Self {
        self.bindings.push(Binding { name: name.name().to_owned(), path: None, code });
        self
    }

    pub(super) fn change(self, change: impl FnOnce(ChartBuilder) -> ChartBuilder) -> Self {
        let chart = change(match self.chart {
            Source::Shared(chart) => chart.amend(),
            Source::Changed(builder) => *builder,
        });
        Self { chart: Source::Changed(Box::new(chart)), ..self }
    }
}
