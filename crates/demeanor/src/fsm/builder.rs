//! Puts a machine or a template together.

use std::{marker::PhantomData, sync::Arc};

use super::{
    code::{Code, Place},
    description::Description,
    saving::{Fields, Unsaved},
    state::{Lend, Owned},
    wiring::{Binding, Origin, Role},
};
use crate::{
    arg::Arg,
    chart::{Chart, StateId},
    def::{ClipDef, EventDef, StateDef, Text, TimeSpan, TransitionBuilder, VariableDef},
    edit::ChartBuilder,
    error::Result,
    name::{AllNames, Name},
    name_of::NameOf,
    policy::Policy,
    value::Value,
};

/// Puts an [`Fsm`](crate::Fsm) or an [`FsmTemplate`](crate::FsmTemplate) together, or changes a
/// machine in [`edit`](crate::Fsm::edit). All mistakes are reported at once, at the end.
#[must_use]
pub struct FsmBuilder<T, L: Lend<T> = Owned, M = One, S = Unsaved> {
    /// Each call moves the builder, so it is only a pointer.
    pub(super) parts: Box<Parts<T, L>>,
    makes: PhantomData<(M, S)>,
}

/// An [`FsmBuilder`] is for one machine, whose closures may change what they have captured.
pub enum One {}

/// An [`FsmBuilder`] is for a template. Its closures are shared, and its objects are cloned.
pub enum Many {}

pub(super) type Factory<T, L> = Box<dyn Fn() -> Code<T, L> + Send + Sync>;

pub(super) struct Parts<T, L: Lend<T>> {
    pub description: Description,
    /// One machine's own code, or what those of a template share.
    pub code: Vec<Code<T, L>>,
    /// The position of the first, in a machine that is being edited.
    pub first_position: usize,
    /// Makes the own code of each of a template's machines.
    pub factories: Vec<Factory<T, L>>,
    /// Whether it was given another chart.
    pub is_reload: bool,
    pub seed: Option<u64>,
}

/// Room for a machine of the usual size.
const USUAL_BINDINGS: usize = 24;

impl<T: 'static, L: Lend<T>, M, S> FsmBuilder<T, L, M, S> {
    pub(super) fn new(chart: ChartBuilder, origin: Origin, first_position: usize) -> Self {
        let description = Description {
            chart,
            bindings: Vec::with_capacity(USUAL_BINDINGS),
            checks: Vec::new(),
            origin,
        };
        let (code, factories) = (Vec::with_capacity(USUAL_BINDINGS), Vec::new());
        let parts =
            Parts { description, code, first_position, factories, is_reload: false, seed: None };
        Self { parts: Box::new(parts), makes: PhantomData }
    }

    /// Takes the states and transitions from this chart, in place of those that it had. What code
    /// has changed in an earlier such chart is changed in this one too.
    pub fn chart(mut self, chart: Arc<Chart>) -> Self {
        self.parts.is_reload = true;
        let had_base = std::mem::replace(&mut self.parts.description.origin.has_base, true);
        self.change(|earlier| if had_base { earlier.rebase(&chart) } else { chart.amend() })
    }

    /// Has the state objects' fields saved, rolled back and counted in the checksum with the machine.
    /// Say it before the first object. Each then needs serde's `Serialize` and `Deserialize`.
    ///
    /// ```
    /// use demeanor::{Cx, Fsm, State};
    ///
    /// #[derive(serde::Serialize, serde::Deserialize)]
    /// struct Patrol { steps: u32 }
    ///
    /// impl State<()> for Patrol {
    ///     fn update(&mut self, _: &mut (), _: &mut Cx) {
    ///         self.steps += 1;
    ///     }
    /// }
    ///
    /// let mut brain = Fsm::builder().saving_objects().state("patrol", Patrol { steps: 0 }).start(&mut ())?;
    /// let snapshot = brain.snapshot();
    /// brain.tick(1.0, &mut ())?;
    /// brain.restore(&snapshot)?;
    /// assert_eq!(brain.object::<Patrol>("patrol").map(|it| it.steps), Some(0));
    /// # Ok::<(), demeanor::Error>(())
    /// ```
    #[cfg(feature = "save-objects")]
    pub fn saving_objects(mut self) -> FsmBuilder<T, L, M, super::Saved> {
        self.parts.description.origin.saves_objects = true;
        self.retyped()
    }

    /// Refuses the chart, and each that a reload brings, unless every variant of an enum names a state.
    pub fn check_states<E: AllNames>(self) -> Self {
        self.check(Chart::check_states::<E>)
    }

    /// Refuses the chart, and each that a reload brings, unless every variant of an enum names an event.
    pub fn check_events<E: AllNames>(self) -> Self {
        self.check(Chart::check_events::<E>)
    }

    /// Refuses the chart, and each that a reload brings, unless it passes a check of the game's.
    pub fn check(mut self, check: fn(&Chart) -> Result<()>) -> Self {
        self.parts.description.checks.push(check);
        self
    }

    /// Makes all the code that was given so far a base for what follows. Later code replaces that
    /// of the same name, and what the chart has no use for is no mistake.
    ///
    /// So one function can attach a table of actions, of which each chart uses a part.
    ///
    /// ```
    /// use demeanor::{Cx, Fsm, FsmBuilder, StateDef};
    ///
    /// fn guard() -> FsmBuilder<Vec<&'static str>> {
    ///     Fsm::builder()
    ///         .state(StateDef::new("attack").on_enter("strike"), ())
    ///         .action("strike", |log: &mut Vec<&str>, _: &mut Cx| log.push("sword"))
    /// }
    ///
    /// let mut log = Vec::new();
    /// guard().variant().action("strike", |log, _| log.push("arrow")).start(&mut log)?;
    /// assert_eq!(log, ["arrow"]);
    /// # Ok::<(), demeanor::Error>(())
    /// ```
    pub fn variant(mut self) -> Self {
        self.parts.description.bindings.iter_mut().for_each(|binding| binding.is_inherited = true);
        self
    }

    /// Merges keys onto a state that was added before; see [`ChartBuilder::override_state`].
    pub fn override_state(self, state: StateDef) -> Self {
        self.change(|chart| chart.override_state(state))
    }

    /// Gives a constant its value, in place of any that it had; see [`ChartBuilder::constant`].
    pub fn constant<'v>(self, name: impl Name, value: impl Into<Arg<'v>>) -> Self {
        self.change(|chart| chart.constant(name, value))
    }

    /// Gives a cooldown that transitions share its length, in place of any that it had.
    pub fn cooldown(self, name: impl Name, length: impl TimeSpan) -> Self {
        self.change(|chart| chart.cooldown(name, length))
    }

    /// Gives the frames in a second, for durations such as `"4f"`.
    pub fn fps(self, fps: u32) -> Self {
        self.change(|chart| chart.fps(fps))
    }

    /// Adds a parameter that has limits or named values.
    pub fn param_def(self, param: VariableDef) -> Self {
        self.change(|chart| chart.param_def(param))
    }

    /// Removes a state with its children and its own transitions. A transition that still leads
    /// to it is an error.
    pub fn remove_state(self, state: impl NameOf<StateId>) -> Self {
        self.change(|chart| chart.remove_state(state.spelling()))
    }

    /// Removes what a pattern such as `from(a).on(e)` names; see [`ChartBuilder::remove_transition`].
    pub fn remove_transition(self, pattern: TransitionBuilder) -> Self {
        self.change(|chart| chart.remove_transition(pattern))
    }

    /// Adds a parameter. The default gives its type.
    pub fn param(self, name: impl Name, default: impl Into<Value>) -> Self {
        self.change(|chart| chart.param(name, default))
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

    /// Supplies the policy that picks call `model`.
    pub fn policy(self, model: &str, policy: impl Policy + 'static) -> Self {
        self.change(|chart| chart.policy(model, policy))
    }

    pub(super) fn add_state(self, state: Box<StateDef>) -> Self {
        let has_base = self.parts.description.origin.has_base;
        self.change(|chart| chart.top_state(state, has_base))
    }

    pub(super) fn attach(mut self, name: Text, role: Role, place: Place) -> Self {
        self.parts.description.bindings.push(Binding {
            name,
            path: None,
            role,
            place,
            is_inherited: false,
            fields: Fields::None,
        });
        self
    }

    pub(super) fn retyped<Other>(self) -> FsmBuilder<T, L, M, Other> {
        FsmBuilder { parts: self.parts, makes: PhantomData }
    }

    /// Returns its position.
    pub(super) fn keep(&mut self, code: Code<T, L>) -> usize {
        self.parts.code.push(code);
        self.parts.first_position + self.parts.code.len() - 1
    }

    pub(super) fn change(mut self, change: impl FnOnce(ChartBuilder) -> ChartBuilder) -> Self {
        let chart = &mut self.parts.description.chart;
        *chart = change(std::mem::replace(chart, Chart::builder()));
        self
    }
}

impl<T: 'static, L: Lend<T>, S> FsmBuilder<T, L, One, S> {
    /// Seeds a new machine's random choices. Without this, it has a seed of its own in each run.
    pub fn seed(mut self, seed: u64) -> Self {
        self.parts.seed = Some(seed);
        self
    }
}
