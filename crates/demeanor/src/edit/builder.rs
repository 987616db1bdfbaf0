use std::{mem::take, sync::Arc};

use super::draft::{Draft, Instruction};
use crate::{
    arg::Arg,
    chart::Chart,
    def::{
        Change, ChartDef, ClipDef, EventDef, StateDef, TimeSpan, TransitionBuilder, VariableDef,
    },
    error::{Diagnostic, Result},
    name::Name,
    policy::Policy,
    value::Value,
    variable::Literal,
};

/// Writes or changes a chart in Rust. Mistakes are reported together by [`build`](Self::build).
///
/// ```
/// use demeanor::{Chart, StateDef, from};
///
/// let chart = Chart::builder()
///     .state("alive")
///     .substate("alive", "idle")
///     .substate("alive", StateDef::new("attack").lock(0.6))
///     .state(StateDef::new("dead").final_state())
///     .transition(from("idle").on("attack").to("attack"))
///     .transition(from("alive").on("killed").to("dead").force())
///     .build()?;
///
/// let peaceful = chart.edit().remove_transition(from("idle").to("attack")).remove_state("attack");
/// assert!(peaceful.build()?.state("attack").is_err());
/// # Ok::<(), demeanor::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct ChartBuilder {
    start: Start,
    /// They are followed at the end, so that a builder is quick to fill and to compare.
    instructions: Vec<Instruction>,
}

#[derive(Clone)]
enum Start {
    Empty,
    /// Without instructions, the result is this very chart.
    Amending(Arc<Chart>),
    Draft(Box<Draft>),
}

impl Chart {
    /// Starts a chart written in Rust.
    pub fn builder() -> ChartBuilder {
        ChartBuilder::from_start(Start::Empty)
    }

    /// Starts a changed copy of this chart, for [`Machine::reload`](crate::Machine::reload).
    pub fn edit(&self) -> ChartBuilder {
        ChartBuilder::from_start(Start::Draft(Draft::editing(self).into()))
    }

    /// Like [`edit`](Self::edit), but the result remembers the changes, with those of earlier such
    /// calls, for [`ChartBuilder::rebase`].
    pub(crate) fn amend(self: &Arc<Self>) -> ChartBuilder {
        ChartBuilder::from_start(Start::Amending(Arc::clone(self)))
    }
}

impl ChartBuilder {
    /// Names the chart. A save from a chart with another name is refused.
    pub fn name(self, name: impl Name) -> Self {
        self.declare(|def| def.name = Some(name.into()))
    }

    /// Adds a parameter. The default gives its type.
    pub fn param(self, name: impl Name, default: impl Into<Value>) -> Self {
        self.param_def(VariableDef::new(name, default))
    }

    /// Adds a parameter that has limits or named values.
    pub fn param_def(self, param: VariableDef) -> Self {
        self.declare(|def| def.params.push(param))
    }

    /// Gives a constant its value, in place of any that it had. Text is read as a chart file's
    /// words, such as `"4f"` or `"reach * 2"`.
    pub fn constant<'v>(self, name: impl Name, value: impl Into<Arg<'v>>) -> Self {
        self.declare(|def| {
            def.consts.push((name.into(), Literal::from(value.into()).to_string().into()))
        })
    }

    /// Gives a cooldown that transitions share its length, in place of any that it had.
    pub fn cooldown(self, name: impl Name, length: impl TimeSpan) -> Self {
        self.declare(|def| def.cooldowns.push((name.into(), length.into_text())))
    }

    /// Gives the frames in a second, for durations such as `"4f"`.
    pub fn fps(self, fps: u32) -> Self {
        self.declare(|def| def.fps = Some(fps.to_string().into()))
    }

    /// Declares an event, with its data or its buffer. One that a transition waits for need not be.
    pub fn event(self, event: EventDef) -> Self {
        self.declare(|def| def.events.push(event))
    }

    /// Gives a clip a length, or stops it from looping. Other clips need not be declared.
    pub fn clip(self, clip: ClipDef) -> Self {
        self.declare(|def| def.clips.push(clip))
    }

    /// Adds a template, named as the state is.
    pub fn template(self, template: StateDef) -> Self {
        self.declare(|def| def.templates.push(template))
    }

    /// Supplies the policy that picks call `model`.
    pub fn policy(self, model: &str, policy: impl Policy + 'static) -> Self {
        self.declare(|def| def.policies.insert(model, Arc::new(policy)))
    }

    /// Changes the root, as in `.root(StateDef::parallel)`.
    pub fn root(self, change: impl FnOnce(StateDef) -> StateDef) -> Self {
        self.redraft(|draft| draft.change_root(change))
    }

    /// Adds a state at the top level. The first is the initial one.
    pub fn state(self, state: impl Into<StateDef>) -> Self {
        self.top_state(Box::new(state.into()), false)
    }

    /// Adds a state inside one that was added before.
    pub fn substate(self, parent: impl Name, state: impl Into<StateDef>) -> Self {
        self.then(Instruction::Change(Some(parent.into()), Change::AddState(state.into().into())))
    }

    /// Merges keys onto a state that was added before, as a variant's file does. The state's name says which it is.
    ///
    /// ```
    /// use demeanor::{Chart, StateDef, from};
    ///
    /// let guard = Chart::builder()
    ///     .constant("reach", 2.0)
    ///     .param("dist", 30.0)
    ///     .state("chase")
    ///     .state(StateDef::new("attack").lock(0.5))
    ///     .transition(from("chase").guard("dist < reach").to("attack"))
    ///     .build()?;
    ///
    /// let archer = guard
    ///     .edit()
    ///     .constant("reach", 15.0)
    ///     .override_state(StateDef::new("attack").lock(1.0))
    ///     .state("kite")
    ///     .transition(from("chase").guard("dist < 4").to("kite").first())
    ///     .build()?;
    /// assert_eq!(archer.constant("reach")?, 15.0.into());
    /// # Ok::<(), demeanor::Error>(())
    /// ```
    pub fn override_state(self, mut state: StateDef) -> Self {
        self.then(Instruction::Change(Some(take(&mut state.name)), Change::Override(state.into())))
    }

    /// Adds a transition to a state that was added before. It is last in priority, unless it is
    /// [`first`](TransitionBuilder::first).
    pub fn transition(
        self,
        TransitionBuilder { source, def, is_first, .. }: TransitionBuilder,
    ) -> Self {
        let change = match is_first {
            true => {
                Change::Override(StateDef { transitions: vec![*def], ..StateDef::default() }.into())
            }
            false => Change::AddTransition(def),
        };
        self.then(Instruction::Change(source, change))
    }

    /// Removes a state with its children and its own transitions. A transition that still leads
    /// to it is an error.
    pub fn remove_state(self, state: impl Name) -> Self {
        self.then(Instruction::Change(Some(state.into()), Change::RemoveState))
    }

    /// Removes what a pattern such as `from(a).on(e)` names. A transition keeps its other events
    /// and options, and a listener goes only if the pattern has `listen`. It is an error if nothing fits.
    pub fn remove_transition(self, pattern: TransitionBuilder) -> Self {
        self.then(Instruction::Change(pattern.source, Change::RemoveTransitions(pattern.def)))
    }

    /// Checks and compiles the chart.
    pub fn build(self) -> Result<Arc<Chart>> {
        match self.unchanged() {
            Some(chart) => Ok(Arc::clone(chart)),
            None => self.into_draft().compile(),
        }
    }

    /// Like [`state`](Self::state). On a base, a name that is taken further in is surely a mistake.
    pub(crate) fn top_state(self, state: Box<StateDef>, has_base: bool) -> Self {
        self.then(match has_base {
            true => Instruction::NewState(state),
            false => Instruction::Change(None, Change::AddState(state)),
        })
    }

    /// Adds a piece of a chart. Its root's states and transitions go to `state`, or to the root.
    /// Any other key of the piece's root is an error.
    pub(crate) fn add_piece(mut self, state: Option<&str>, mut piece: ChartDef) -> Self {
        let StateDef { states, transitions, .. } = &mut piece.root;
        let states = take(states).into_iter().map(|it| Change::AddState(it.into()));
        let transitions = take(transitions).into_iter().map(|it| Change::AddTransition(it.into()));
        if piece.root != StateDef::default() {
            let problem =
                Diagnostic::new("a piece can add states and transitions to a state, but no keys");
            self = self.then(Instruction::Refuse(problem.into()));
        }
        let changes =
            states.chain(transitions).map(|it| Instruction::Change(state.map(Into::into), it));
        changes.fold(self.then(Instruction::Declare(piece.into())), Self::then)
    }

    /// Goes on from `next`, with the changes that were made since the first [`Chart::amend`].
    pub(crate) fn rebase(self, next: &Arc<Chart>) -> Self {
        match self.unchanged() {
            Some(chart) if chart.amendments.is_none() => next.amend(),
            _ => self.redraft(|draft| draft.rebase(next)),
        }
    }

    /// Whether it is sure to build the same chart as another.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        let starts_alike = match (&self.start, &other.start) {
            (Start::Empty, Start::Empty) => true,
            (Start::Amending(own), Start::Amending(other)) => Arc::ptr_eq(own, other),
            (Start::Draft(own), Start::Draft(other)) => {
                own.plain_def().is_some_and(|it| Some(it) == other.plain_def())
            }
            _ => false,
        };
        // Policies are compared by name alone.
        let has_policy = |it: &Instruction| matches!(it, Instruction::Declare(def) if !def.policies.0.is_empty());
        starts_alike
            && self.instructions == other.instructions
            && !self.instructions.iter().any(has_policy)
    }

    fn from_start(start: Start) -> Self {
        Self { start, instructions: Vec::new() }
    }

    fn unchanged(&self) -> Option<&Arc<Chart>> {
        if let (Start::Amending(chart), []) = (&self.start, &self.instructions[..]) {
            Some(chart)
        } else {
            None
        }
    }

    fn declare(self, add: impl FnOnce(&mut ChartDef)) -> Self {
        let mut def = Box::default();
        add(&mut def);
        self.then(Instruction::Declare(def))
    }

    fn then(mut self, instruction: Instruction) -> Self {
        // Room for a machine of the usual size, which a game may describe for each enemy.
        if self.instructions.is_empty() {
            self.instructions.reserve(16);
        }
        self.instructions.push(instruction);
        self
    }

    fn redraft(self, change: impl FnOnce(&mut Draft)) -> Self {
        let mut draft = self.into_draft();
        change(&mut draft);
        Self::from_start(Start::Draft(draft))
    }

    fn into_draft(self) -> Box<Draft> {
        let mut draft = match self.start {
            Start::Empty => Draft::new(ChartDef::default()).into(),
            Start::Amending(chart) => Draft::amending(&chart).into(),
            Start::Draft(draft) => draft,
        };
        self.instructions.into_iter().for_each(|instruction| draft.follow(instruction));
        draft
    }
}

impl From<ChartDef> for ChartBuilder {
    fn from(def: ChartDef) -> Self {
        Self::from_start(Start::Draft(Draft::new(def).into()))
    }
}
