//! A chart, checked and frozen into the tables that machines step through.

mod amendments;
mod animation;
mod builder;
mod compile;
mod decisions;
mod edits;
mod entry;
mod events;
mod identity;
mod ids;
mod input;
mod moves;
mod names;
mod paths;
mod shortcuts;
mod tables;
mod tree;

use std::{fmt, sync::Arc};

pub(crate) use animation::*;
pub use builder::ChartBuilder;
pub(crate) use compile::standalone;
pub(crate) use decisions::*;
pub(crate) use edits::{Edit, Edits, Part};
pub(crate) use entry::{Entry, Planner, Step};
pub(crate) use events::{Event, Events};
pub(crate) use identity::Identity;
pub use ids::{
    ActionId, ClipId, EventId, GuardId, Id, LayerId, Lookup, Named, ParamId, StateId, TaskId,
};
pub(crate) use input::NO_DATA;
pub(crate) use moves::Moves;
pub(crate) use names::Names;
pub(crate) use shortcuts::{Direct, EventFilter, Poll, Shortcut, Shortcuts};
pub(crate) use tables::*;
pub use tree::Kind;
pub(crate) use tree::{Ix, NONE, Node, ROOT, Scope, Tree};

use crate::{
    def::{ChartDef, StateDef, TransitionDef},
    error::Result,
    value::{Bits, Type},
};

/// A checked, immutable chart, which any number of machines share.
///
/// ```
/// use demeanor::{Chart, from};
///
/// let chart = Chart::builder()
///     .param("dist", 30.0)
///     .state("idle")
///     .state("rush")
///     .transition(from("idle").guard("dist < 10").to("rush"))
///     .build()?;
/// assert_eq!(chart.states().count(), 2);
/// # Ok::<(), demeanor::Error>(())
/// ```
pub struct Chart {
    /// Tells this chart's ids from another's.
    pub(crate) tag: u32,
    pub(crate) def: ChartDef,
    pub(crate) tree: Tree,
    /// What each of the tree's nodes does.
    pub(crate) states: Vec<State>,
    /// The chart's own `rows` transitions in file order, then one for each option of a pick.
    pub(crate) transitions: Vec<Transition>,
    pub(crate) rows: u32,
    pub(crate) models: Vec<Model>,
    pub(crate) animation: Animation,
    pub(crate) shortcuts: Shortcuts,
    pub(crate) events: Events,
    pub(crate) params: Params,
    pub(crate) actions: Names,
    pub(crate) guards: Names,
    pub(crate) tasks: Names,
    pub(crate) send_ids: Names,
    pub(crate) layout: Layout,
    pub(crate) uses: Uses,
    pub(crate) amendments: Option<amendments::Amendments>,
    pub(crate) edits: Arc<Edits>,
}

#[derive(Default)]
pub(crate) struct Params {
    pub names: Names,
    pub types: Vec<Type>,
    pub defaults: Vec<Bits>,
    pub are_used: Vec<bool>,
}

impl Chart {
    /// Checks a definition and compiles it. The error lists every problem that was found.
    pub fn new(def: ChartDef) -> Result<Arc<Self>> {
        compile::chart(def).map(Arc::new)
    }

    /// Starts a chart written in Rust.
    pub fn builder() -> ChartBuilder {
        ChartDef::default().into()
    }

    /// Starts a changed copy of this chart, for [`Machine::reload`](crate::Machine::reload).
    pub fn edit(&self) -> ChartBuilder {
        ChartBuilder::editing(self)
    }

    /// Like [`edit`](Self::edit), but the result remembers the changes, with those of earlier such
    /// calls, for [`ChartBuilder::rebase`].
    #[doc(hidden)]
    pub fn amend(self: &Arc<Self>) -> ChartBuilder {
        ChartBuilder::amending(self)
    }

    /// The definition, with its templates applied.
    pub fn def(&self) -> &ChartDef {
        &self.def
    }

    /// Finds a state by the end of its path, such as `attack` or `alive/attack`.
    pub fn state(&self, state: impl Lookup<StateId>) -> Result<Named<'_, StateId>> {
        self.find(state)
    }

    /// Finds an event. A name such as `hit.fire` that the chart does not mention counts as the
    /// longest start of it that the chart does. One that the chart does not know is an error, as it is in `send`.
    pub fn event(&self, event: impl Lookup<EventId>) -> Result<Named<'_, EventId>> {
        self.find(event)
    }

    /// Finds a parameter.
    pub fn param(&self, param: impl Lookup<ParamId>) -> Result<Named<'_, ParamId>> {
        self.find(param)
    }

    /// Finds one of the game's actions.
    pub fn action(&self, action: impl Lookup<ActionId>) -> Result<Named<'_, ActionId>> {
        self.find(action)
    }

    /// Finds one of the guards that the game answers.
    pub fn guard(&self, guard: impl Lookup<GuardId>) -> Result<Named<'_, GuardId>> {
        self.find(guard)
    }

    /// Finds one of the game's tasks.
    pub fn task(&self, task: impl Lookup<TaskId>) -> Result<Named<'_, TaskId>> {
        self.find(task)
    }

    /// The tasks that the game carries out for trees.
    pub fn tasks(&self) -> impl Iterator<Item = Named<'_, TaskId>> {
        self.all(&self.tasks)
    }

    /// Every state but the root, in file order.
    pub fn states(&self) -> impl Iterator<Item = Named<'_, StateId>> {
        self.all(&self.tree.names).skip(1)
    }

    /// The events that the game can send: those that are declared, or that a transition waits for.
    pub fn events(&self) -> impl Iterator<Item = Named<'_, EventId>> {
        self.events.inputs().map(|event| self.named(event))
    }

    /// The parameters, in file order.
    pub fn params(&self) -> impl Iterator<Item = Named<'_, ParamId>> {
        self.all(&self.params.names)
    }

    /// The actions that the game carries out.
    pub fn actions(&self) -> impl Iterator<Item = Named<'_, ActionId>> {
        self.all(&self.actions)
    }

    /// The guards that the game answers.
    pub fn guards(&self) -> impl Iterator<Item = Named<'_, GuardId>> {
        self.all(&self.guards)
    }

    /// The clips that it declares or plays.
    pub fn clips(&self) -> impl Iterator<Item = Named<'_, ClipId>> {
        self.all(&self.animation.clip_names)
    }

    /// The layers from the bottom up: `base`, then the others in file order. A chart that plays no
    /// clip has none.
    pub fn layers(&self) -> impl Iterator<Item = Named<'_, LayerId>> {
        self.all(&self.animation.layer_names)
    }

    pub(crate) fn motion(&self, state: Ix) -> Option<&Motion> {
        self.states.get(usize::from(state))?.look.as_ref()?.motion.as_ref()
    }

    pub(crate) fn state_def(&self, state: Ix) -> &StateDef {
        let Some(parent) = self.tree.lineage(state).nth(1) else { return &self.def.root };
        &self.state_def(parent).states[usize::from(self.states[usize::from(state)].position)]
    }

    pub(crate) fn transition_def(&self, index: u32) -> &TransitionDef {
        let source = self.transitions[index as usize].source;
        &self.state_def(source).transitions
            [(index - self.states[usize::from(source)].transitions.start) as usize]
    }

    pub(crate) fn outcome(&self, option: &PickOption) -> (u32, &Transition) {
        let index = self.rows + option.outcome;
        (index, &self.transitions[index as usize])
    }

    pub(crate) fn is_listener(&self, index: u32) -> bool {
        let source = &self.states[usize::from(self.transitions[index as usize].source)];
        source.listeners.iter().any(|candidate| candidate.transition == index)
    }

    /// The first event that a transition waits for, with default data.
    pub(crate) fn first_event(&self, index: u32) -> Option<&Event> {
        self.transitions[index as usize].first_event.map(|event| &self.events[event].blank)
    }

    /// A state's transitions that open or close as time passes.
    #[inline]
    pub(crate) fn timed(&self, state: Ix) -> impl Iterator<Item = (&Transition, &Timing)> {
        let transitions =
            self.states[usize::from(state)].timed.iter().map(|&t| &self.transitions[t as usize]);
        transitions.filter_map(|transition| Some((transition, transition.timing.as_deref()?)))
    }

    #[inline]
    pub(crate) fn named<I: Id>(&self, index: impl Into<u32>) -> Named<'_, I> {
        Named::new(self, index.into())
    }

    fn find<I: Id>(&self, what: impl Lookup<I>) -> Result<Named<'_, I>> {
        what.index_in(self).map(|index| self.named(index))
    }

    fn all<I: Id>(&self, names: &Names) -> impl Iterator<Item = Named<'_, I>> {
        (0..names.len() as u32).map(|index| self.named(index))
    }
}

impl fmt::Debug for Chart {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut chart = f.debug_struct("Chart");
        chart.field("name", &self.def.name).field("states", &self.states().count());
        chart.finish_non_exhaustive()
    }
}
