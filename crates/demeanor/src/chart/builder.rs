use std::{mem::take, sync::Arc};

use super::{Chart, rebase::rebase};
use crate::{
    def::{ChartDef, ClipDef, Editor, EventDef, StateDef, TransitionBuilder, VariableDef},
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
    editor: Editor,
    problems: Problems,
    removed: Vec<String>,
}

impl ChartBuilder {
    /// Adds a parameter. The default gives its type.
    pub fn param(mut self, name: impl Name, default: impl Into<Value>) -> Self {
        self.editor.def.params.push(VariableDef::new(name, default));
        self
    }

    /// Gives an event data or a buffer. Other events need not be declared.
    pub fn event(mut self, event: EventDef) -> Self {
        self.editor.def.events.push(event);
        self
    }

    /// Gives a clip a length, or stops it from looping. Other clips need not be declared.
    pub fn clip(mut self, clip: ClipDef) -> Self {
        self.editor.def.clips.push(clip);
        self
    }

    /// Adds a template, named as the state is.
    pub fn template(mut self, template: StateDef) -> Self {
        self.editor.def.templates.push(template);
        self
    }

    /// Supplies the policy that picks call `model`.
    pub fn policy(mut self, model: &str, policy: impl Policy + 'static) -> Self {
        self.editor.def.policies.insert(model, Arc::new(policy));
        self
    }

    /// Changes the root, as in `.root(StateDef::parallel)`.
    pub fn root(mut self, change: impl FnOnce(StateDef) -> StateDef) -> Self {
        self.editor.def.root = change(self.editor.def.root);
        Self { editor: Editor::new(self.editor.def), ..self }
    }

    /// Adds a state at the top level. The first is the initial one.
    pub fn state(self, state: impl Into<StateDef>) -> Self {
        self.apply(|editor| editor.add_state(None, state.into()))
    }

    /// Adds a state inside one that was added before.
    pub fn substate(self, parent: impl Name, state: impl Into<StateDef>) -> Self {
        self.apply(|editor| editor.add_state(Some(parent.name()), state.into()))
    }

    /// Adds a transition, last in priority, to a state that was added before.
    pub fn transition(self, transition: TransitionBuilder) -> Self {
        self.apply(|editor| editor.add_transition(transition))
    }

    /// Adds a piece of a chart. Its root's states and transitions go to `state`, or to the root.
    /// Any other key of the piece's root is an error.
    #[doc(hidden)]
    pub fn add_piece(mut self, state: Option<impl Name>, mut piece: ChartDef) -> Self {
        let state = state.as_ref().map(Name::name);
        self.editor.def.params.append(&mut piece.params);
        self.editor.def.events.append(&mut piece.events);
        self.editor.def.clips.append(&mut piece.clips);
        self.editor.def.templates.append(&mut piece.templates);
        let (states, transitions) =
            (take(&mut piece.root.states), take(&mut piece.root.transitions));
        if piece.root != StateDef::default() {
            self.problems.push(Diagnostic::new(
                "a piece can add states and transitions to a state, but no keys",
            ));
        }
        let builder = states
            .into_iter()
            .fold(self, |it, child| it.apply(|editor| editor.add_state(state, child)));
        let transitions = transitions.into_iter().map(|def| TransitionBuilder {
            source: state.map(Into::into),
            def,
            closures: (),
        });
        transitions.fold(builder, Self::transition)
    }

    /// Removes a state with its children and its own transitions. A transition that still leads
    /// to it is an error.
    pub fn remove_state(mut self, state: impl Name) -> Self {
        self.removed.push(state.name().to_owned());
        self.apply(|editor| editor.remove_state(state.name()))
    }

    /// Removes each of the source's transitions that has all that the pattern names, as in
    /// `from(a).on(e)`. It is an error if there is none.
    pub fn remove_transition(self, pattern: TransitionBuilder) -> Self {
        self.apply(|editor| editor.remove_transitions(&pattern))
    }

    /// Takes what it has changed since `base` over to `next`, a later version of that chart.
    #[doc(hidden)]
    pub fn rebase(mut self, base: &Chart, next: &Chart) -> Self {
        Self { editor: rebase(&self.editor.def, base, next, &mut self.problems), ..self }
    }

    /// Checks and compiles the chart.
    pub fn build(mut self) -> Result<Arc<Chart>> {
        let chart = Chart::new(self.editor.def);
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

    /// Like [`state`](Self::state), where a name that is taken further in is surely a mistake.
    pub(crate) fn new_state(self, state: StateDef) -> Self {
        self.apply(|editor| {
            if editor.has_state(&state.name) {
                let problem =
                    Diagnostic::new(format!("the chart already has a state `{}`", state.name));
                return Err(problem.help("attach code to it with `bind`"));
            }
            editor.add_state(None, state)
        })
    }

    fn apply(mut self, edit: impl FnOnce(&mut Editor) -> Result<(), Diagnostic>) -> Self {
        if !self.problems.is_full() {
            self.problems.keep(edit(&mut self.editor));
        }
        self
    }
}

impl From<ChartDef> for ChartBuilder {
    fn from(def: ChartDef) -> Self {
        Self { editor: Editor::new(def), problems: Problems::default(), removed: Vec::new() }
    }
}
