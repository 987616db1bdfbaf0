use std::{mem::take, sync::Arc};

use super::Chart;
use crate::{
    def::{ChartDef, ClipDef, EventDef, Rule, StateDef, VariableDef},
    error::{Diagnostic, ErrorKind, Problems, Result},
    name::Name,
    policy::Policy,
    value::Value,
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
#[must_use]
pub struct ChartBuilder {
    def: ChartDef,
    problems: Problems,
    removed: Vec<String>,
}

impl ChartBuilder {
    /// Adds a parameter. The default gives its type.
    pub fn param(mut self, name: impl Name, default: impl Into<Value>) -> Self {
        self.def.params.push(VariableDef::new(name, default));
        self
    }

    /// Gives an event data or a buffer. Other events need not be declared.
    pub fn event(mut self, event: EventDef) -> Self {
        self.def.events.push(event);
        self
    }

    /// Gives a clip a length, or stops it from looping. Other clips need not be declared.
    pub fn clip(mut self, clip: ClipDef) -> Self {
        self.def.clips.push(clip);
        self
    }

    /// Adds a template, named as the state is.
    pub fn template(mut self, template: StateDef) -> Self {
        self.def.templates.push(template);
        self
    }

    /// Supplies the policy that picks call `model`.
    pub fn policy(mut self, model: &str, policy: impl Policy + 'static) -> Self {
        self.def.policies.insert(model, Arc::new(policy));
        self
    }

    /// Changes the root, as in `.root(StateDef::parallel)`.
    pub fn root(mut self, change: impl FnOnce(StateDef) -> StateDef) -> Self {
        self.def.root = change(self.def.root);
        self
    }

    /// Adds a state at the top level. The first is the initial one.
    pub fn state(self, state: impl Into<StateDef>) -> Self {
        self.apply(|def| def.add_state(None, state.into()))
    }

    /// Adds a state inside one that was added before.
    pub fn substate(self, parent: impl Name, state: impl Into<StateDef>) -> Self {
        self.apply(|def| def.add_state(Some(parent.name()), state.into()))
    }

    /// Adds a transition, last in priority, to a state that was added before.
    pub fn transition(self, rule: Rule) -> Self {
        self.apply(|def| def.add_transition(rule))
    }

    /// Adds a piece of a chart. Its root's states and transitions go to `state`, or to the root.
    /// Any other key of the piece's root is an error.
    pub fn add_piece(mut self, state: Option<impl Name>, mut piece: ChartDef) -> Self {
        let state = state.as_ref().map(Name::name);
        self.def.params.append(&mut piece.params);
        self.def.events.append(&mut piece.events);
        self.def.clips.append(&mut piece.clips);
        self.def.templates.append(&mut piece.templates);
        let (states, transitions) =
            (take(&mut piece.root.states), take(&mut piece.root.transitions));
        if piece.root != StateDef::default() {
            self.problems.push(Diagnostic::new(
                "a piece can add states and transitions to a state, but no keys",
            ));
        }
        let builder =
            states.into_iter().fold(self, |it, child| it.apply(|def| def.add_state(state, child)));
        let rules = transitions.into_iter().map(|def| Rule {
            source: state.map(Into::into),
            def,
            closures: (),
        });
        rules.fold(builder, Self::transition)
    }

    /// Removes a state with its children and its own transitions. A transition that still leads
    /// to it is an error.
    pub fn remove_state(mut self, state: impl Name) -> Self {
        self.removed.push(state.name().to_owned());
        self.apply(|def| def.remove_state(state.name()))
    }

    /// Removes each of the source's transitions that has all that the pattern names, as in
    /// `from(a).on(e)`. It is an error if there is none.
    pub fn remove_transition(self, pattern: Rule) -> Self {
        self.apply(|def| def.remove_transitions(&pattern))
    }

    /// Checks and compiles the chart.
    pub fn build(mut self) -> Result<Arc<Chart>> {
        let chart = Chart::new(self.def);
        if let Err(error) = &chart {
            for mut problem in error.diagnostics().iter().cloned() {
                if let Some(state) = self
                    .removed
                    .iter()
                    .find(|state| problem.message == format!("unknown state `{state}`"))
                {
                    problem.message =
                        format!("`{state}` is removed, but something still leads to it");
                    problem.help = Some("remove that in the same edit".to_owned());
                }
                self.problems.push(problem);
            }
        }
        self.problems.check(ErrorKind::InvalidChart).and(chart)
    }

    fn apply(mut self, edit: impl FnOnce(&mut ChartDef) -> Result<(), Diagnostic>) -> Self {
        self.problems.keep(edit(&mut self.def));
        self
    }
}

impl From<ChartDef> for ChartBuilder {
    fn from(def: ChartDef) -> Self {
        Self { def, problems: Problems::default(), removed: Vec::new() }
    }
}
