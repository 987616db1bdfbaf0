//! Adds and removes states and transitions. Compiling finds what an edit left dangling.

use std::collections::{HashMap, HashSet};

use super::{ChartDef, EventDef, OptionDef, StateDef, Text, TransitionDef, joined};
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
    /// Removes what this pattern names from those that have all of its keys.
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
            Change::RemoveTransitions(pattern) => {
                let list = std::mem::take(&mut state.transitions);
                let events = list.iter().filter(|it| it.fits(&pattern)).flat_map(|it| &it.on);
                let events = events.cloned().collect();
                state.transitions = list.into_iter().flat_map(|it| it.without(&pattern)).collect();
                self.keep_known(events);
            }
            Change::AddState(added) => {
                trail.push(state.states.len());
                state.states.push(added);
                self.index(trail);
            }
            Change::RemoveState => {
                if let [parent @ .., position] = &trail[..] {
                    let removed = self.at(parent).states.remove(*position);
                    let transitions = removed.all().flat_map(|state| &state.transitions);
                    self.keep_known(transitions.flat_map(|it| &it.on).cloned().collect());
                }
                *self = Self::new(std::mem::take(&mut self.def));
            }
        }
    }

    /// Declares events whose transitions are removed, since the game still sends them.
    fn keep_known(&mut self, events: Vec<Text>) {
        let waiting =
            self.def.root.all().flat_map(|state| &state.transitions).flat_map(|it| &it.on);
        let declared = self.def.events.iter().map(|event| &event.name);
        let mut known: HashSet<&str> = waiting.chain(declared).map(Text::as_str).collect();
        known.extend(["*", "done", "failed"]);
        let names = events.iter().map(|name| name.strip_suffix(".*").unwrap_or(name));
        let new: Vec<EventDef> =
            names.filter(|name| known.insert(name)).map(EventDef::new).collect();
        self.def.events.extend(new);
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

/// Whether one of two references to states is the end of the other.
fn may_be_same(a: &str, b: &str) -> bool {
    let is_end = |path: &str, end: &str| {
        path.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('/'))
    };
    is_end(a, b) || is_end(b, a)
}

impl TransitionDef {
    /// Whether a removal by this pattern concerns it. Only a pattern with `listen` fits a listener.
    pub(crate) fn fits(&self, pattern: &Self) -> bool {
        let listens =
            |def: &Self| def.listen.as_ref().is_some_and(|it| it.eq_ignore_ascii_case("true"));
        listens(self) == listens(pattern) && self.has_all_of(pattern)
    }

    /// Whether a removal by `wider` takes all that one by this pattern does.
    pub(crate) fn is_within(&self, wider: &Self) -> bool {
        self.fits(wider) && (wider.on.is_empty() || wider.on.len() == self.on.len())
    }

    /// What is left of it after a removal: its other events, and the other options of its pick.
    pub(crate) fn without(self, pattern: &Self) -> Vec<Self> {
        if !self.fits(pattern) {
            return vec![self];
        }
        let (named, others): (Vec<Text>, Vec<Text>) = self
            .on
            .iter()
            .cloned()
            .partition(|it| pattern.on.is_empty() || pattern.on.contains(it));
        let is_named = |option: &OptionDef| {
            pattern.to.is_empty()
                || option.to.iter().any(|to| pattern.to.iter().any(|it| may_be_same(it, to)))
        };
        let mut among = self.among.clone();
        let has_options_left = !among.iter().all(is_named);
        if self.pick.as_ref().is_some_and(|pick| pick.model.is_some()) {
            // A model gives a score for each position, so the option has to stay in its place.
            among
                .iter_mut()
                .filter(|it| is_named(it))
                .for_each(|it| it.guard = Some("false".into()));
        } else {
            among.retain(|option| !is_named(option));
        }
        let on_others = (!others.is_empty()).then(|| Self { on: others, ..self.clone() });
        on_others
            .into_iter()
            .chain(has_options_left.then_some(Self { on: named, among, ..self }))
            .collect()
    }

    fn has_all_of(&self, pattern: &Self) -> bool {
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
            && pattern.to.iter().all(|a| self.destinations().into_iter().any(|b| may_be_same(a, b)))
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
