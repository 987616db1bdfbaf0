//! Adds and removes states and transitions. Compiling finds what an edit left dangling.

use std::collections::HashMap;

use super::{ChartDef, StateDef, Text, TransitionDef, joined};
use crate::{
    error::{Diagnostic, listing},
    limits, time,
};

/// A state's position among its siblings, at each level from the top.
type Trail = Vec<usize>;

/// What an edit does to one state, or to the root.
#[derive(Clone, PartialEq)]
pub(crate) enum Change {
    AddState(StateDef),
    RemoveState,
    AddTransition(TransitionDef),
    /// Removes those that have every key of this pattern.
    RemoveTransitions(TransitionDef),
}

pub(crate) struct Editor {
    pub def: ChartDef,
    /// The states by each end of their paths: `/alive/idle`, `alive/idle` and `idle`.
    by_end: HashMap<String, Vec<Trail>>,
}

impl Editor {
    pub fn new(def: ChartDef) -> Self {
        let mut editor = Self { def, by_end: HashMap::new() };
        editor.index(Trail::new());
        editor
    }

    pub fn has_state(&self, reference: &str) -> bool {
        self.by_end.contains_key(reference)
    }

    /// The whole path of a state, and the state. No reference means the root.
    pub fn locate(&self, reference: Option<&str>) -> Result<(String, &StateDef), Diagnostic> {
        let trail = self.find(reference)?;
        let state = trail.iter().fold(&self.def.root, |state, &position| &state.states[position]);
        Ok((self.path(&trail), state))
    }

    /// Makes a change, unless it would have no effect.
    pub fn apply(&mut self, reference: Option<&str>, change: Change) -> Result<(), Diagnostic> {
        let trail = self.find(reference)?;
        let list = &self.at(&trail).transitions;
        let source = || reference.map_or("the root".to_owned(), |state| format!("`{state}`"));
        match &change {
            Change::AddTransition(added) if list.iter().any(|it| it.always_beats(added)) => {
                Err(Diagnostic::new(format!("{} already has this transition", source()))
                    .help("remove the earlier one, or give it a guard"))
            }
            Change::RemoveTransitions(pattern) if !list.iter().any(|it| it.fits(pattern)) => {
                let own: Vec<String> = list.iter().map(TransitionDef::summary).collect();
                let own = if own.is_empty() { "none".to_owned() } else { listing(&own) };
                Err(Diagnostic::new(format!("{} has no such transition", source()))
                    .help(format!("it has {own}")))
            }
            _ => {
                self.make(trail, change);
                Ok(())
            }
        }
    }

    /// Makes a change that was sound in an earlier chart, if this one has the state at that path.
    pub fn repeat(&mut self, path: &str, change: Change) {
        if let Ok(trail) = self.find(Some(path).filter(|path| !path.is_empty())) {
            self.make(trail, change);
        }
    }

    fn make(&mut self, mut trail: Trail, change: Change) {
        let state = self.at(&trail);
        match change {
            Change::AddTransition(added) => state.transitions.push(added),
            Change::RemoveTransitions(pattern) => state.transitions.retain(|it| !it.fits(&pattern)),
            Change::AddState(added) => {
                trail.push(state.states.len());
                state.states.push(added);
                self.index(trail);
            }
            Change::RemoveState => {
                if let [parent @ .., position] = &trail[..] {
                    self.at(parent).states.remove(*position);
                }
                *self = Self::new(std::mem::take(&mut self.def));
            }
        }
    }

    /// Lists a state and all inside it. Those past the limit are left for compiling to refuse.
    fn index(&mut self, trail: Trail) {
        let path = self.path(&trail);
        let starts = path.match_indices('/').map(|(slash, _)| slash + 1).chain([0]);
        for start in starts.filter(|_| !trail.is_empty()) {
            self.by_end.entry(path[start..].to_owned()).or_default().push(trail.clone());
        }
        if trail.len() <= limits::STATE_DEPTH {
            (0..self.at(&trail).states.len())
                .for_each(|child| self.index([&trail[..], &[child]].concat()));
        }
    }

    fn at(&mut self, trail: &[usize]) -> &mut StateDef {
        trail.iter().fold(&mut self.def.root, |state, &position| &mut state.states[position])
    }

    /// With a `/` before each name.
    fn path(&self, trail: &[usize]) -> String {
        let names = trail.iter().scan(&self.def.root, |state, &position| {
            *state = &state.states[position];
            Some(["/", state.name.as_str()])
        });
        names.flatten().collect()
    }

    fn find(&self, reference: Option<&str>) -> Result<Trail, Diagnostic> {
        let Some(reference) = reference else { return Ok(Trail::new()) };
        let from_top = self.by_end.get(&format!("/{reference}")).map(|twins| &twins[..1]);
        match from_top.or(self.by_end.get(reference).map(Vec::as_slice)) {
            Some([only]) => Ok(only.clone()),
            Some(several) => {
                let paths: Vec<String> =
                    several.iter().map(|trail| self.path(trail).split_off(1)).collect();
                Err(Diagnostic::new(format!("`{reference}` could mean {}", listing(&paths))))
            }
            None => {
                let names = self.def.root.all().map(|state| state.name.as_str());
                let mut problem = Diagnostic::unknown("state", reference, names);
                problem.message.push_str(" among those added so far");
                Err(problem)
            }
        }
    }
}

fn ends_path(path: &str, reference: &str) -> bool {
    path.strip_suffix(reference).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

impl TransitionDef {
    pub(crate) fn fits(&self, pattern: &Self) -> bool {
        fn single_keys(def: &TransitionDef) -> [&Option<Text>; 11] {
            let TransitionDef {
                guard,
                after,
                before,
                every,
                cooldown,
                reenter,
                force,
                listen,
                next_frame,
                kind,
                fade,
                ..
            } = def;
            [guard, after, before, every, cooldown, reenter, force, listen, next_frame, kind, fade]
        }
        let length = |text: &Text| time::literal(text)?.ok();
        let has = |(own, wanted): (&Option<Text>, &Option<Text>)| match (own, wanted) {
            (Some(own), Some(wanted)) => {
                own == wanted || length(own).is_some() && length(own) == length(wanted)
            }
            _ => wanted.is_none(),
        };
        single_keys(self).into_iter().zip(single_keys(pattern)).all(has)
            && pattern.on.iter().all(|event| self.on.contains(event))
            && pattern.actions.iter().all(|action| self.actions.contains(action))
            && pattern.to.iter().all(|a| {
                self.destinations().into_iter().any(|b| ends_path(a, b) || ends_path(b, a))
            })
    }

    /// Whether `later` repeats this one, or waits for an event that this one always takes.
    fn always_beats(&self, later: &Self) -> bool {
        let conditions = [&self.guard, &self.after, &self.before, &self.cooldown, &self.next_frame];
        let is_plain = conditions.iter().all(|condition| condition.is_none());
        let competes = self.pick.is_none()
            && self.listen.is_none()
            && later.listen.is_none()
            && later.force.is_none();
        self == later || is_plain && competes && !self.on.is_empty() && self.on == later.on
    }

    fn summary(&self) -> String {
        let targets = self.destinations();
        let targets = (!targets.is_empty()).then(|| format!("to {}", joined(targets)));
        joined([self.label()].into_iter().filter(|label| !label.is_empty()).chain(targets))
    }
}
