use std::{mem::take, sync::Arc};

use super::{
    Chart,
    amendments::Amendments,
    compile,
    edits::{Edits, Parts},
    moves::last_name,
    paths::keep_targets,
};
use crate::{
    def::{Change, ChartDef, ClipDef, Editor, EventDef, StateDef, TransitionBuilder, VariableDef},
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
    amendments: Option<Amendments>,
    /// The chart that it amends.
    earlier: Option<Arc<Chart>>,
    is_rebased: bool,
    /// The edits and the parts of the chart that it changes.
    edited: Option<(Arc<Edits>, Parts)>,
}

impl ChartBuilder {
    /// Names the chart. A save from a chart with another name is refused.
    pub fn name(self, name: impl Name) -> Self {
        self.declare(|def| def.name = Some(name.name().into()))
    }

    /// Adds a name that a parameter had in an earlier chart.
    pub fn param_formerly(mut self, param: impl Name, former: impl Name) -> Self {
        let params = &self.editor.def.params;
        if !params.iter().any(|it| it.name.as_str() == param.name()) {
            let known = params.iter().map(|it| it.name.as_str());
            self.problems.push(Diagnostic::unknown("parameter", param.name(), known));
        }
        self.declare(|def| {
            let named = def.params.iter_mut().filter(|it| it.name.as_str() == param.name());
            named.for_each(|it| it.formerly.push(former.name().into()));
        })
    }

    /// Adds a parameter. The default gives its type.
    pub fn param(self, name: impl Name, default: impl Into<Value>) -> Self {
        let param = VariableDef::new(name, default);
        self.declare(|def| def.params.push(param.clone()))
    }

    /// Declares an event, with its data or its buffer. One that a transition waits for need not be.
    pub fn event(mut self, event: EventDef) -> Self {
        // An edit may have left the name behind, when it removed the event's last transition.
        self.editor.def.events.retain(|it| *it != EventDef::new(event.name.as_str()));
        self.declare(|def| def.events.push(event.clone()))
    }

    /// Gives a clip a length, or stops it from looping. Other clips need not be declared.
    pub fn clip(self, clip: ClipDef) -> Self {
        self.declare(|def| def.clips.push(clip.clone()))
    }

    /// Adds a template, named as the state is.
    pub fn template(self, template: StateDef) -> Self {
        self.declare(|def| def.templates.push(template.clone()))
    }

    /// Supplies the policy that picks call `model`.
    pub fn policy(self, model: &str, policy: impl Policy + 'static) -> Self {
        let policy: Arc<dyn Policy> = Arc::new(policy);
        self.declare(|def| def.policies.insert(model, Arc::clone(&policy)))
    }

    /// Changes the root, as in `.root(StateDef::parallel)`.
    pub fn root(mut self, change: impl FnOnce(StateDef) -> StateDef) -> Self {
        let before = self.amendments.is_some().then(|| self.editor.def.root.clone());
        self.editor.def.root = change(self.editor.def.root);
        if let Some((amendments, before)) = self.amendments.as_mut().zip(before) {
            amendments.record_root(&before, &self.editor.def.root);
        }
        Self { editor: Editor::new(self.editor.def), ..self }
    }

    /// Adds a state at the top level. The first is the initial one.
    pub fn state(self, state: impl Into<StateDef>) -> Self {
        self.apply(None, Change::AddState(state.into()))
    }

    /// Adds a state inside one that was added before.
    pub fn substate(self, parent: impl Name, state: impl Into<StateDef>) -> Self {
        self.apply(Some(parent.name()), Change::AddState(state.into()))
    }

    /// Adds a transition, last in priority, to a state that was added before.
    pub fn transition(self, transition: TransitionBuilder) -> Self {
        self.apply(transition.source.as_deref(), Change::AddTransition(transition.def))
    }

    /// Adds a piece of a chart. Its root's states and transitions go to `state`, or to the root.
    /// Any other key of the piece's root is an error.
    #[doc(hidden)]
    pub fn add_piece(mut self, state: Option<impl Name>, mut piece: ChartDef) -> Self {
        let state = state.as_ref().map(Name::name);
        self = self.declare(|def| {
            def.params.extend_from_slice(&piece.params);
            def.events.extend_from_slice(&piece.events);
            def.clips.extend_from_slice(&piece.clips);
            def.templates.extend_from_slice(&piece.templates);
        });
        let (states, transitions) =
            (take(&mut piece.root.states), take(&mut piece.root.transitions));
        if piece.root != StateDef::default() {
            self.problems.push(Diagnostic::new(
                "a piece can add states and transitions to a state, but no keys",
            ));
        }
        let changes = states.into_iter().map(Change::AddState);
        let changes = changes.chain(transitions.into_iter().map(Change::AddTransition));
        changes.fold(self, |builder, change| builder.apply(state, change))
    }

    /// Removes a state with its children and its own transitions. A transition that still leads
    /// to it is an error.
    pub fn remove_state(mut self, state: impl Name) -> Self {
        self.removed.push(state.name().to_owned());
        self.apply(Some(state.name()), Change::RemoveState)
    }

    /// Removes what a pattern such as `from(a).on(e)` names. A transition keeps its other events
    /// and options, and a listener goes only if the pattern has `listen`. It is an error if nothing fits.
    pub fn remove_transition(self, pattern: TransitionBuilder) -> Self {
        self.apply(pattern.source.as_deref(), Change::RemoveTransitions(pattern.def))
    }

    /// Goes on from `next`, with the changes that were made since the first [`Chart::amend`].
    #[doc(hidden)]
    pub fn rebase(mut self, next: &Arc<Chart>) -> Self {
        let amendments = self.amendments.get_or_insert_with(|| Amendments::new(next));
        self.editor = amendments.replay(next, &mut self.problems);
        self.removed = amendments.removed().map(str::to_owned).collect();
        let edited = Some((Arc::clone(&next.edits), next.parts()));
        Self { earlier: Some(Arc::clone(next)), is_rebased: true, edited, ..self }
    }

    /// Checks and compiles the chart.
    pub fn build(mut self) -> Result<Arc<Chart>> {
        if let Some(earlier) = &self.earlier {
            keep_targets(&mut self.editor.def.root, earlier);
        }
        let compiled = compile::chart(take(&mut self.editor.def));
        // What a new chart lacks has been said, and compiling would only say it again.
        if let Err(error) = &compiled
            && (!self.is_rebased || self.problems.is_empty())
        {
            for problem in error.diagnostics() {
                self.problems.push(self.explain(problem.clone()));
            }
        }
        let mut chart = self.problems.check(ErrorKind::InvalidChart).and(compiled)?;
        if let Some((mut edits, before)) = self.edited {
            Arc::make_mut(&mut edits).add(&before, &chart.parts());
            chart.edits = edits;
        }
        self.amendments.iter_mut().for_each(|it| it.pin_targets(&chart.tree));
        Ok(Arc::new(Chart { amendments: self.amendments, ..chart }))
    }

    /// Says how a problem comes of the changes.
    fn explain(&self, mut problem: Diagnostic) -> Diagnostic {
        let unknown =
            problem.message.strip_prefix("unknown state `").and_then(|it| it.strip_suffix('`'));
        let is_removed =
            |state: &&str| self.removed.iter().any(|it| last_name(it) == last_name(state));
        if let Some(state) = unknown.filter(is_removed) {
            let state = state.trim_start_matches('/');
            problem.message = format!("`{state}` is removed, but something still leads to it");
            problem.help = Some("remove that in the same edit".to_owned());
        }
        if self.is_rebased {
            problem.message.insert_str(0, "with the game's edits, ");
        }
        problem
    }

    /// Like [`state`](Self::state), where a name that is taken further in is surely a mistake.
    pub(crate) fn new_state(mut self, state: StateDef) -> Self {
        if !self.editor.has_state(&state.name) {
            return self.state(state);
        }
        let problem = Diagnostic::new(format!("the chart already has a state `{}`", state.name));
        self.problems.push(problem.help("attach code to it with `bind`"));
        self
    }

    pub(super) fn editing(chart: &Chart) -> Self {
        Self { edited: Some((Arc::clone(&chart.edits), chart.parts())), ..chart.def.clone().into() }
    }

    pub(super) fn amending(chart: &Arc<Chart>) -> Self {
        let amendments = chart.amendments.clone().unwrap_or_else(|| Amendments::new(chart));
        Self { amendments: Some(amendments), earlier: Some(Arc::clone(chart)), ..chart.edit() }
    }

    fn declare(mut self, add: impl Fn(&mut ChartDef)) -> Self {
        add(&mut self.editor.def);
        self.amendments.iter_mut().for_each(|it| add(&mut it.declared));
        self
    }

    fn apply(mut self, state: Option<&str>, change: Change) -> Self {
        if self.problems.is_full() {
            return self;
        }
        if let Some(amendments) = &mut self.amendments
            && let Ok((path, state)) = self.editor.locate(state)
        {
            amendments.record(path, state, &change);
        }
        self.problems.keep(self.editor.apply(state, change));
        self
    }
}

impl From<ChartDef> for ChartBuilder {
    fn from(def: ChartDef) -> Self {
        Self {
            editor: Editor::new(def),
            problems: Problems::default(),
            removed: Vec::new(),
            amendments: None,
            earlier: None,
            is_rebased: false,
            edited: None,
        }
    }
}
