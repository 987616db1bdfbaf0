//! A chart in the middle of being written or changed.

use std::{mem::take, sync::Arc};

use super::{
    editor::{Editor, repeated},
    paths::{keep_targets, state_at},
};
use crate::{
    chart::{Amendments, Chart, Edits, Flags, Parts},
    compile,
    def::{Change, ChartDef, EventDef, StateDef, Text, TransitionDef},
    error::{Diagnostic, ErrorKind, Problems, Result},
};

#[derive(Clone)]
pub(super) struct Draft {
    editor: Editor,
    problems: Problems,
    removed: Vec<String>,
    /// The added transitions that wait for the same events as an earlier one, with their sources' paths.
    latecomers: Vec<(String, TransitionDef)>,
    amendments: Option<Amendments>,
    /// The chart that it amends.
    earlier: Option<Arc<Chart>>,
    is_rebased: bool,
    /// The edits and the parts of the chart that it changes.
    edited: Option<(Arc<Edits>, Parts)>,
}

/// One call to a builder.
#[derive(Clone, PartialEq)]
pub(super) enum Instruction {
    /// To a state, or to the root.
    Change(Option<Text>, Change),
    /// Adds a state at the top level, where a name that is taken further in is surely a mistake.
    NewState(Box<StateDef>),
    /// Adds all that this has beside its root.
    Declare(Box<ChartDef>),
    Refuse(Box<Diagnostic>),
}

impl Draft {
    pub fn new(def: ChartDef) -> Self {
        let (problems, removed, latecomers, amendments, earlier, is_rebased, edited) =
            Default::default();
        Self {
            editor: Editor::new(def),
            problems,
            removed,
            latecomers,
            amendments,
            earlier,
            is_rebased,
            edited,
        }
    }

    pub fn editing(chart: &Chart) -> Self {
        Self {
            edited: Some((Arc::clone(&chart.edits), chart.parts())),
            ..Self::new(chart.def.clone())
        }
    }

    /// Like [`editing`](Self::editing), but the result remembers the changes, for [`rebase`](Self::rebase).
    pub fn amending(chart: &Arc<Chart>) -> Self {
        let amendments =
            chart.amendments.as_deref().cloned().unwrap_or_else(|| Amendments::new(chart));
        Self {
            amendments: Some(amendments),
            earlier: Some(Arc::clone(chart)),
            ..Self::editing(chart)
        }
    }

    /// Its definition, if that is all that the result depends on.
    pub fn plain_def(&self) -> Option<&ChartDef> {
        let is_plain =
            self.edited.is_none() && self.problems.is_empty() && self.latecomers.is_empty();
        (is_plain && self.editor.def.policies.0.is_empty()).then_some(&self.editor.def)
    }

    pub fn follow(&mut self, instruction: Instruction) {
        match instruction {
            _ if self.problems.is_full() => {}
            Instruction::Change(state, change) => self.apply(state.as_deref(), change),
            Instruction::NewState(state) if self.editor.has_state(&state.name) => {
                let problem =
                    Diagnostic::new(format!("the chart already has a state `{}`", state.name));
                self.problems.push(problem.help("attach code to it with `bind`"));
            }
            Instruction::NewState(state) => self.apply(None, Change::AddState(state)),
            Instruction::Declare(added) => self.declare(|def| {
                // An edit may have left a name behind, when it removed the event's last transition.
                def.events.retain(|it| {
                    added.events.iter().all(|new| *it != EventDef::new(new.name.as_str()))
                });
                def.name = added.name.clone().or(def.name.take());
                def.tune(&added);
                def.params.extend_from_slice(&added.params);
                def.events.extend_from_slice(&added.events);
                def.clips.extend_from_slice(&added.clips);
                def.templates.extend_from_slice(&added.templates);
                def.policies.0.extend(added.policies.0.clone());
            }),
            Instruction::Refuse(problem) => self.problems.push(*problem),
        }
    }

    pub fn change_root(&mut self, change: impl FnOnce(StateDef) -> StateDef) {
        let mut def = take(&mut self.editor.def);
        let before = self.amendments.is_some().then(|| def.root.clone());
        def.root = change(def.root);
        if let Some((amendments, before)) = self.amendments.as_mut().zip(before) {
            amendments.record_root(&before, &def.root);
        }
        self.editor = Editor::new(def);
    }

    /// Goes on from `next`, with all the changes that were made since the first amendment.
    pub fn rebase(&mut self, next: &Arc<Chart>) {
        let amendments = self.amendments.get_or_insert_with(|| Amendments::new(next));
        self.editor = amendments.replay(next, &mut self.problems);
        self.removed = amendments.removed().map(str::to_owned).collect();
        self.edited = Some((Arc::clone(&next.edits), next.parts()));
        (self.earlier, self.is_rebased) = (Some(Arc::clone(next)), true);
    }

    pub fn compile(mut self) -> Result<Arc<Chart>> {
        if let Some(earlier) = &self.earlier {
            keep_targets(&mut self.editor.def.root, earlier);
        }
        let compiled = compile::chart(take(&mut self.editor.def), take(&mut self.removed));
        match &compiled {
            Ok(chart) => self.refuse_latecomers(chart),
            // What a new chart lacks has been said, and compiling would only say it again.
            Err(_) if self.is_rebased && !self.problems.is_empty() => {}
            Err(error) => {
                let lead = if self.is_rebased { "with the game's edits, " } else { "" };
                for problem in error.diagnostics() {
                    self.problems.push(Diagnostic {
                        message: format!("{lead}{}", problem.message),
                        ..problem.clone()
                    });
                }
            }
        }
        let mut chart = self.problems.check(ErrorKind::InvalidChart).and(compiled)?;
        if let Some((mut edits, before)) = self.edited {
            Arc::make_mut(&mut edits).add(&before, &chart.parts());
            chart.edits = edits;
        }
        self.amendments.iter_mut().for_each(|it| it.pin_targets(&chart.hierarchy));
        chart.amendments = self.amendments.map(Box::new);
        Ok(Arc::new(chart))
    }

    /// Only the table knows whether an earlier transition always wins, since a lock may stop it.
    fn refuse_latecomers(&mut self, chart: &Chart) {
        for (path, def) in &self.latecomers {
            let Some(source) = state_at(&chart.hierarchy, path) else { continue };
            let own = chart.resolved(source).transitions.clone();
            let competes = |index: &u32| !chart.transitions[*index as usize].is_listener;
            let added =
                own.clone().rfind(|&index| chart.transition_def(index) == def).filter(competes);
            let table = &chart.table;
            let is_sure = |it: &u32| competes(it) && !table.first_row(*it).has(Flags::GATES);
            let is_beaten = |added| {
                (own.start..added)
                    .filter(is_sure)
                    .any(|it| table.takes_events_of(it, added) && table.outranks(it, added))
            };
            if added.is_some_and(is_beaten) {
                self.problems.push(repeated(path.strip_prefix('/')));
            }
        }
    }

    fn declare(&mut self, add: impl Fn(&mut ChartDef)) {
        add(&mut self.editor.def);
        self.amendments.iter_mut().for_each(|it| add(&mut it.declared));
    }

    fn apply(&mut self, reference: Option<&str>, change: Change) {
        let waits = matches!(&change, Change::AddTransition(added) if !added.on.is_empty());
        if (waits || self.amendments.is_some())
            && let Ok((path, state)) = self.editor.locate(reference)
        {
            if let Change::AddTransition(added) = &change
                && waits
                && state.transitions.iter().any(|it| it.on == added.on && it != &**added)
            {
                self.latecomers.push((path.clone(), (**added).clone()));
            }
            self.amendments.iter_mut().for_each(|it| it.record(path.clone(), state, &change));
        }
        if let Change::RemoveState = change {
            self.removed.extend(reference.map(str::to_owned));
        }
        self.problems.keep(self.editor.apply(reference, change));
    }
}
