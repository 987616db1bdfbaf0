//! Adds and removes states and transitions. Compiling finds what an edit left dangling.

use std::collections::HashMap;

use super::{ChartDef, StateDef, Text, TransitionBuilder, TransitionDef};
use crate::{
    error::{Diagnostic, listing},
    limits, time,
};

/// A state's position among its siblings, at each level from the top.
type Trail = Vec<usize>;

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

    /// The empty reference means the root.
    pub fn state_mut(&mut self, reference: &str) -> Option<&mut StateDef> {
        let trail = self.find(Some(reference).filter(|it| !it.is_empty())).ok()?;
        Some(self.at(&trail))
    }

    pub fn add_state(&mut self, parent: Option<&str>, state: StateDef) -> Result<(), Diagnostic> {
        let mut trail = self.find(parent)?;
        let siblings = &mut self.at(&trail).states;
        trail.push(siblings.len());
        siblings.push(state);
        self.index(trail);
        Ok(())
    }

    pub fn remove_state(&mut self, reference: &str) -> Result<(), Diagnostic> {
        if let [parent @ .., position] = &self.find(Some(reference))?[..] {
            self.at(parent).states.remove(*position);
        }
        *self = Self::new(std::mem::take(&mut self.def));
        Ok(())
    }

    pub fn add_transition(&mut self, transition: TransitionBuilder) -> Result<(), Diagnostic> {
        let trail = self.find(transition.source.as_deref())?;
        let list = &mut self.at(&trail).transitions;
        if list.iter().any(|earlier| earlier.always_beats(&transition.def)) {
            let message = format!("{} already has this transition", transition.source_name());
            return Err(Diagnostic::new(message).help("remove the earlier one, or give it a guard"));
        }
        list.push(transition.def);
        Ok(())
    }

    /// Removes the source's transitions that have every key of the pattern.
    pub fn remove_transitions(&mut self, pattern: &TransitionBuilder) -> Result<(), Diagnostic> {
        let trail = self.find(pattern.source.as_deref())?;
        let list = &mut self.at(&trail).transitions;
        let count = list.len();
        list.retain(|def| !def.fits(&pattern.def));
        if list.len() == count {
            return Err(Diagnostic::new(format!(
                "{} has no such transition",
                pattern.source_name()
            )));
        }
        Ok(())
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
    fn fits(&self, pattern: &Self) -> bool {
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
}

impl TransitionBuilder {
    fn source_name(&self) -> String {
        self.source.as_ref().map_or("the root".to_owned(), |state| format!("`{state}`"))
    }
}
