//! The game's objects and closures, and which of a chart's names each is attached to.

use super::{Lend, StateObject, TaskObject};
use crate::{
    chart::{Chart, Moves, ROOT},
    def::unnamed,
    error::{Diagnostic, ErrorKind, Problems, Result},
    step::Cx,
};

pub(super) type Hook<T, L> =
    Box<dyn for<'a> FnMut(&mut <L as Lend<T>>::Owner<'a>, &mut Cx) + Send + Sync>;
pub(super) type Guard<T, L> = Box<dyn for<'a> Fn(&<L as Lend<T>>::Owner<'a>) -> bool + Send + Sync>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Enter,
    Update,
    FixedUpdate,
    Loaded,
    Unloaded,
    Exit,
}

pub(super) enum Code<T, L: Lend<T>> {
    Object(Box<dyn StateObject<T, L>>),
    Closure(Phase, Hook<T, L>),
    Action(Hook<T, L>),
    Guard(Guard<T, L>),
    Observer(Hook<T, L>),
    Task(Box<dyn TaskObject<T, L>>),
}

/// A piece of the game's code, and the name that it is attached to.
pub(super) struct Binding<T, L: Lend<T>> {
    pub name: String,
    /// The path of the state that the name meant in an earlier chart. The code follows that state.
    pub path: Option<String>,
    pub code: Code<T, L>,
}

pub(super) type Bindings<T, L> = Vec<Binding<T, L>>;

/// The positions of the bindings for each of one chart's states, actions and guards.
#[derive(Default)]
pub(super) struct Wiring {
    pub states: Vec<Vec<usize>>,
    pub actions: Vec<Option<usize>>,
    pub guards: Vec<Option<usize>>,
    pub tasks: Vec<Option<usize>>,
    pub observers: Vec<usize>,
}

impl Wiring {
    /// Bindings before `first_new` may name what the chart does not have, since a reload may take
    /// a state away and bring it back.
    pub fn new<T, L: Lend<T>>(
        chart: &Chart,
        moves: &Moves,
        bindings: &[Binding<T, L>],
        first_new: usize,
    ) -> Result<Self> {
        let mut wiring = Self {
            states: vec![Vec::new(); chart.states.len()],
            actions: vec![None; chart.actions.len()],
            guards: vec![None; chart.guards.len()],
            tasks: vec![None; chart.tasks.len()],
            observers: Vec::new(),
        };
        let mut problems = Problems::default();
        for (position, binding) in bindings.iter().enumerate() {
            let outcome = wiring.connect(chart, moves, bindings, position, first_new);
            if position >= first_new && !unnamed::is_made_up(&binding.name) {
                problems.keep(outcome);
            }
        }
        let unbound = [
            ("action", &chart.actions, &wiring.actions),
            ("guard", &chart.guards, &wiring.guards),
            ("task", &chart.tasks, &wiring.tasks),
        ];
        for (what, names, positions) in unbound {
            for (name, _) in names.iter().zip(positions).filter(|(_, position)| position.is_none())
            {
                let problem = Diagnostic::new(format!("the chart's {what} `{name}` has no code"));
                let help = format!(
                    "attach it with `.{what}({name:?}, ...)` after `.chart(...)`, in a builder or an `edit`"
                );
                problems.push(problem.help(help));
            }
        }
        problems.check(ErrorKind::UnknownName).map(|()| wiring)
    }

    fn connect<T, L: Lend<T>>(
        &mut self,
        chart: &Chart,
        moves: &Moves,
        bindings: &[Binding<T, L>],
        position: usize,
        first_new: usize,
    ) -> Result<(), Diagnostic> {
        let Binding { name, path, code } = &bindings[position];
        let is_object = |&other: &usize| matches!(bindings[other].code, Code::Object(_));
        let replaced = match code {
            Code::Observer(_) => {
                self.observers.push(position);
                None
            }
            Code::Action(_) => {
                self.actions[chart.actions.find("action", name)? as usize].replace(position)
            }
            Code::Guard(_) => {
                self.guards[chart.guards.find("game guard", name)? as usize].replace(position)
            }
            Code::Task(_) => self.tasks[chart.tasks.find("task", name)? as usize].replace(position),
            Code::Object(_) | Code::Closure(..) => {
                let state = match path {
                    Some(path) => {
                        moves.follow(path).ok_or_else(|| Diagnostic::unknown("state", path, []))?
                    }
                    None => chart.tree.resolve(ROOT, name)?,
                };
                let list = &mut self.states[usize::from(state)];
                let earlier = list.iter().position(is_object).filter(|_| is_object(&position));
                list.push(position);
                earlier.map(|at| list.remove(at))
            }
        };
        match replaced {
            Some(earlier) if earlier >= first_new => {
                Err(Diagnostic::new(format!("`{name}` is given code twice")))
            }
            _ => Ok(()),
        }
    }

    /// For each of so many bindings, whether it is attached to anything.
    pub fn in_use(&self, bindings: usize) -> Vec<bool> {
        let mut in_use = vec![false; bindings];
        let named = self.actions.iter().chain(&self.guards).chain(&self.tasks).flatten();
        let positions = self.states.iter().flatten().chain(named).chain(&self.observers);
        positions.for_each(|&position| in_use[position] = true);
        in_use
    }
}
