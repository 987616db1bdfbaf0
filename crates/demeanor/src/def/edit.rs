//! Adds and removes states and transitions. Compiling finds what an edit left dangling.

use super::{ChartDef, Rule, StateDef, Text, TransitionDef};
use crate::{
    error::{Diagnostic, listing},
    time,
};

/// A state's position among its siblings, at each level from the top.
type Trail = Vec<usize>;

impl ChartDef {
    pub(crate) fn add_state(
        &mut self,
        parent: Option<&str>,
        state: StateDef,
    ) -> Result<(), Diagnostic> {
        let trail = self.find(parent)?;
        self.at(&trail).states.push(state);
        Ok(())
    }

    pub(crate) fn remove_state(&mut self, reference: &str) -> Result<(), Diagnostic> {
        if let [parent @ .., position] = &self.find(Some(reference))?[..] {
            self.at(parent).states.remove(*position);
        }
        Ok(())
    }

    pub(crate) fn add_transition(&mut self, rule: Rule) -> Result<(), Diagnostic> {
        let trail = self.find(rule.source.as_deref())?;
        let list = &mut self.at(&trail).transitions;
        if list.iter().any(|earlier| earlier.always_beats(&rule.def)) {
            let message = format!("{} already has this transition", rule.source_name());
            return Err(Diagnostic::new(message).help("remove the earlier one, or give it a guard"));
        }
        list.push(rule.def);
        Ok(())
    }

    /// Removes the source's transitions that have every key of the pattern.
    pub(crate) fn remove_transitions(&mut self, pattern: &Rule) -> Result<(), Diagnostic> {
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

    fn at(&mut self, trail: &[usize]) -> &mut StateDef {
        trail.iter().fold(&mut self.root, |state, &position| &mut state.states[position])
    }

    fn find(&self, reference: Option<&str>) -> Result<Trail, Diagnostic> {
        let Some(reference) = reference else { return Ok(Trail::new()) };
        let mut names = Vec::new();
        let mut found: Vec<(String, Trail)> = Vec::new();
        self.root.walk(&mut Vec::new(), &mut |lineage| {
            let name = lineage[lineage.len() - 1].1;
            names.push(name);
            if reference.ends_with(name) {
                let path: String = lineage.iter().flat_map(|(_, name)| ["/", name]).collect();
                if ends_path(&path, reference) {
                    found.push((path, lineage.iter().map(|(position, _)| *position).collect()));
                }
            }
        });
        let from_top = found.iter().position(|(path, _)| &path[1..] == reference);
        match (from_top, found.len()) {
            (None, 0) => Err(Diagnostic::unknown("state", reference, names)),
            (None, 2..) => {
                let paths: Vec<&str> = found.iter().map(|(path, _)| &path[1..]).collect();
                Err(Diagnostic::new(format!("`{reference}` could mean {}", listing(&paths))))
            }
            _ => Ok(found.swap_remove(from_top.unwrap_or(0)).1),
        }
    }
}

fn ends_path(path: &str, reference: &str) -> bool {
    path.strip_suffix(reference).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

impl StateDef {
    fn walk<'a>(
        &'a self,
        lineage: &mut Vec<(usize, &'a str)>,
        visit: &mut impl FnMut(&[(usize, &'a str)]),
    ) {
        for (position, child) in self.states.iter().enumerate() {
            lineage.push((position, &child.name));
            visit(lineage);
            child.walk(lineage, visit);
            lineage.pop();
        }
    }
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

impl Rule {
    fn source_name(&self) -> String {
        self.source.as_ref().map_or("the root".to_owned(), |state| format!("`{state}`"))
    }
}
