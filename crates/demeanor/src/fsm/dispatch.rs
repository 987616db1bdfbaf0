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
