//! The hosts that pass a machine's hooks on to the game's objects and closures.

use super::{
    Lend, TaskObject,
    bindings::{Binding, Code, Phase, Wiring},
};
use crate::{
    chart::{ActionId, Chart, GuardId, Named, TaskId},
    step::{Cx, Host, TaskStatus},
};

/// Passes a machine's hooks on to the bindings, with the owner.
pub(super) struct Dispatch<'d, 'a, T, L: Lend<T>> {
    pub bindings: &'d mut [Binding<T, L>],
    pub wiring: &'d mut Wiring,
    pub handover: Option<&'d mut Handover>,
    pub owner: &'d mut L::Owner<'a>,
}

/// What an edit or a reload changes in which code is attached to what.
pub(super) struct Handover {
    /// The wiring for the chart that is brought in, until it is.
    pub next: Option<Wiring>,
    /// Each state that was active and has not exited: its number, what it becomes, and its code.
    pub states: Vec<(usize, Option<usize>, Vec<usize>)>,
    /// For each of the new chart's tasks, the code that it had.
    pub tasks: Vec<Option<usize>>,
}

impl<'a, T, L: Lend<T>> Dispatch<'_, 'a, T, L> {
    fn with_task<R: Default>(
        &mut self,
        position: Option<usize>,
        call: impl FnOnce(&mut dyn TaskObject<T, L>, &mut L::Owner<'a>) -> R,
    ) -> R {
        match position.map(|position| &mut self.bindings[position].code) {
            Some(Code::Task(object)) => call(&mut **object, self.owner),
            _ => R::default(),
        }
    }

    fn run(&mut self, phase: Phase, cx: &mut Cx) {
        for &position in &self.wiring.states[cx.state().index()] {
            self.bindings[position].code.run(phase, self.owner, cx);
        }
    }
}

impl<T, L: Lend<T>> Code<T, L> {
    fn run(&mut self, phase: Phase, owner: &mut L::Owner<'_>, cx: &mut Cx) {
        match (self, phase) {
            (Self::Object(object), Phase::Enter) => object.enter(owner, cx),
            (Self::Object(object), Phase::Update) => {
                object.update(owner, cx);
                object.check(owner, cx);
            }
            (Self::Object(object), Phase::FixedUpdate) => object.fixed_update(owner, cx),
            (Self::Object(object), Phase::Loaded) => object.loaded(owner, cx),
            (Self::Object(object), Phase::Unloaded) => object.unloaded(owner, cx),
            (Self::Object(object), Phase::Exit) => object.exit(owner, cx),
            (Self::Closure(own, hook), _) if *own == phase => hook(owner, cx),
            _ => {}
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
        if let Some(handover) = self.handover.as_mut().filter(|it| it.next.is_some()) {
            handover.states.retain(|(state, ..)| *state != cx.state().index());
        }
        self.run(Phase::Exit, cx);
    }

    fn unloaded(&mut self, cx: &mut Cx) {
        self.run(Phase::Unloaded, cx);
    }

    /// Code that the state has lost exits, and code that it has gained enters.
    fn kept(&mut self, cx: &mut Cx) {
        let state = cx.state().index();
        let mut states = self.handover.iter().flat_map(|it| &it.states);
        let Some((.., before)) = states.find(|(_, next, _)| *next == Some(state)) else { return };
        let after = &self.wiring.states[state];
        for (phase, own, other) in [(Phase::Exit, before, after), (Phase::Enter, after, before)] {
            for &position in own.iter().filter(|position| !other.contains(position)) {
                self.bindings[position].code.run(phase, self.owner, cx);
            }
        }
    }

    fn task_kept(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        let before = self.handover.as_ref().and_then(|it| it.tasks[task.index()]);
        if before != self.wiring.tasks[task.index()] {
            self.with_task(before, |task, owner| task.abort(owner, cx));
            self.start_task(task, cx);
        }
    }

    fn task_loaded(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.with_task(self.wiring.tasks[task.index()], |task, owner| task.loaded(owner, cx));
    }

    fn task_unloaded(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.with_task(self.wiring.tasks[task.index()], |task, owner| task.unloaded(owner, cx));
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

    fn try_guard(&self, guard: Named<GuardId>) -> Option<bool> {
        Guards { bindings: self.bindings, wiring: self.wiring, owner: self.owner }.try_guard(guard)
    }

    fn start_task(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.with_task(self.wiring.tasks[task.index()], |task, owner| task.start(owner, cx));
    }

    fn tick_task(&mut self, task: Named<TaskId>, cx: &mut Cx) -> TaskStatus {
        self.with_task(self.wiring.tasks[task.index()], |task, owner| task.tick(owner, cx))
    }

    fn abort_task(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.with_task(self.wiring.tasks[task.index()], |task, owner| task.abort(owner, cx));
    }

    fn reloaded(&mut self, _: &Chart) {
        *self.wiring = self.handover.as_mut().and_then(|it| it.next.take()).unwrap_or_default();
    }
}

/// Answers guards, for questions that change nothing.
pub(super) struct Guards<'d, 'a, T, L: Lend<T>> {
    pub bindings: &'d [Binding<T, L>],
    pub wiring: &'d Wiring,
    pub owner: &'d L::Owner<'a>,
}

impl<T, L: Lend<T>> Host for Guards<'_, '_, T, L> {
    fn try_guard(&self, guard: Named<GuardId>) -> Option<bool> {
        let Code::Guard(answer) = &self.bindings[self.wiring.guards[guard.index()]?].code else {
            return None;
        };
        Some(answer(self.owner))
    }
}
