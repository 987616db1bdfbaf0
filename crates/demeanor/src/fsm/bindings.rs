//! The game's objects and closures, and which of a chart's names each is attached to.

use super::{Lend, StateObject, TaskObject};
use crate::{
    chart::{ActionId, Chart, GuardId, Named, ROOT, TaskId},
    error::{Diagnostic, ErrorKind, Problems, Result},
    step::{Cx, Host, TaskStatus},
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
    /// The path of the state that the name meant in an earlier chart, which wins if it still exists.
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

/// Marks the names that are made up for a transition's closures.
pub(super) const UNNAMED: &str = "closure #";

impl Wiring {
    /// Bindings before `first_new` may name what the chart does not have, since a reload may take
    /// a state away and bring it back.
    pub fn new<T, L: Lend<T>>(
        chart: &Chart,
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
            let outcome = wiring.connect(chart, bindings, position, first_new);
            if position >= first_new && !binding.name.starts_with(UNNAMED) {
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
                problems.push(problem.help(format!("attach it with `.{what}({name:?}, ...)`")));
            }
        }
        problems.check(ErrorKind::UnknownName).map(|()| wiring)
    }

    fn connect<T, L: Lend<T>>(
        &mut self,
        chart: &Chart,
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
                let pinned = path.as_ref().and_then(|path| chart.tree.at_path(path));
                let state = pinned.map_or_else(|| chart.tree.resolve(ROOT, name), Ok)?;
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

    pub fn positions(&self) -> impl Iterator<Item = usize> {
        let named = self.actions.iter().chain(&self.guards).chain(&self.tasks).flatten();
        self.states.iter().flatten().chain(named).chain(&self.observers).copied()
    }
}

/// Passes a machine's hooks on to the bindings, with the owner.
pub(super) struct Dispatch<'d, 'a, T, L: Lend<T>> {
    pub bindings: &'d mut [Binding<T, L>],
    pub wiring: &'d mut Wiring,
    /// The wiring for the chart that a reload is bringing in.
    pub next: Option<Wiring>,
    pub owner: &'d mut L::Owner<'a>,
}

impl<'a, T, L: Lend<T>> Dispatch<'_, 'a, T, L> {
    fn with_task<R: Default>(
        &mut self,
        task: Named<TaskId>,
        call: impl FnOnce(&mut dyn TaskObject<T, L>, &mut L::Owner<'a>) -> R,
    ) -> R {
        match self.wiring.tasks[task.index()].map(|position| &mut self.bindings[position].code) {
            Some(Code::Task(object)) => call(&mut **object, self.owner),
            _ => R::default(),
        }
    }

    fn run(&mut self, phase: Phase, cx: &mut Cx) {
        let positions = &self.wiring.states[cx.state().index()];
        for &position in positions {
            match (&mut self.bindings[position].code, phase) {
                (Code::Object(object), Phase::Enter) => object.enter(self.owner, cx),
                (Code::Object(object), Phase::Update) => {
                    object.update(self.owner, cx);
                    object.check(self.owner, cx);
                }
                (Code::Object(object), Phase::FixedUpdate) => object.fixed_update(self.owner, cx),
                (Code::Object(object), Phase::Loaded) => object.loaded(self.owner, cx),
                (Code::Object(object), Phase::Exit) => object.exit(self.owner, cx),
                (Code::Closure(own, hook), _) if *own == phase => hook(self.owner, cx),
                _ => {}
            }
        }
    }
}

impl<T, L: Lend<T>> Host for Dispatch<'_, '_, T, L> {
    fn enter(&mut self, cx: &mut Cx) {
        self.run(Phase::Enter, cx);
    }

    fn update(&mut self, cx: &mut Cx) {
        self.run(Phase::Update, cx);
    }

    fn fixed_update(&mut self, cx: &mut Cx) {
        self.run(Phase::FixedUpdate, cx);
    }

    fn loaded(&mut self, cx: &mut Cx) {
        self.run(Phase::Loaded, cx);
    }

    fn exit(&mut self, cx: &mut Cx) {
        self.run(Phase::Exit, cx);
    }

    fn changed(&mut self, cx: &mut Cx) {
        for &position in &self.wiring.observers {
            if let Code::Observer(hook) = &mut self.bindings[position].code {
                hook(self.owner, cx);
            }
        }
    }

    fn action(&mut self, action: Named<ActionId>, cx: &mut Cx) {
        if let Some(Code::Action(hook)) =
            self.wiring.actions[action.index()].map(|at| &mut self.bindings[at].code)
        {
            hook(self.owner, cx);
        }
    }

    fn guard(&self, guard: Named<GuardId>) -> bool {
        Guards { bindings: self.bindings, wiring: self.wiring, owner: self.owner }.guard(guard)
    }

    fn start_task(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.with_task(task, |task, owner| task.start(owner, cx));
    }

    fn tick_task(&mut self, task: Named<TaskId>, cx: &mut Cx) -> TaskStatus {
        self.with_task(task, |task, owner| task.tick(owner, cx))
    }

    fn abort_task(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.with_task(task, |task, owner| task.abort(owner, cx));
    }

    fn reloaded(&mut self, _: &Chart) {
        *self.wiring = self.next.take().unwrap_or_default();
    }
}

/// Answers guards, for questions that change nothing.
pub(super) struct Guards<'d, 'a, T, L: Lend<T>> {
    pub bindings: &'d [Binding<T, L>],
    pub wiring: &'d Wiring,
    pub owner: &'d L::Owner<'a>,
}

impl<T, L: Lend<T>> Host for Guards<'_, '_, T, L> {
    fn guard(&self, guard: Named<GuardId>) -> bool {
        let code = self.wiring.guards[guard.index()].map(|position| &self.bindings[position].code);
        matches!(code, Some(Code::Guard(answer)) if answer(self.owner))
    }
}
