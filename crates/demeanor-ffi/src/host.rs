//! A machine's host, which lists outputs and passes them to the hook.

use std::{cell::RefCell, collections::HashSet, ffi::c_void, ptr::NonNull, sync::Arc};

use demeanor::{ActionId, Chart, Cx, GuardId, Host, Named, StateId, TaskId, TaskStatus};

use crate::{DmHook, DmKind, DmOutput, DmVerb, chart::Loaded};

/// What belongs to one machine or crowd beside the engine's part.
pub(crate) struct Game {
    pub handle: usize,
    pub chart: Arc<Loaded>,
    /// The chart that a reload is about to bring, and then the one that it replaced, whose names
    /// the outputs may point to.
    pub other_chart: Option<Arc<Loaded>>,
    pub outputs: Vec<DmOutput>,
    pub true_guards: HashSet<String>,
    pub hook: (DmHook, *mut c_void),
}

// Its names point into charts that it keeps alive, and the hook's pointer is only handed back.
unsafe impl Send for Game {}

thread_local! {
    /// The hooks that are running on this thread, each with its machine's handle.
    static HOOKS: RefCell<Vec<(usize, NonNull<c_void>)>> = const { RefCell::new(Vec::new()) };
}

/// Lends the context of a machine's hook to a call that is made from inside that hook.
pub(crate) fn in_hook<T>(handle: usize, call: impl FnOnce(&mut Cx) -> T) -> Option<T> {
    let cx = HOOKS
        .with_borrow(|hooks| hooks.iter().find(|(owner, _)| *owner == handle).map(|it| it.1))?;
    // The entry lasts only while `Game::tell` waits for the hook, and does not use the context.
    Some(call(unsafe { cx.cast::<Cx>().as_mut() }))
}

impl DmOutput {
    pub(crate) fn new(chart: &Loaded, verb: DmVerb, kind: DmKind, index: usize) -> Self {
        let (name, index) = (chart.name(kind, index), index as i32);
        Self {
            agent: 0,
            time: 0.0,
            name,
            verb,
            index,
            source: -1,
            target: -1,
            event: -1,
            dt: 0.0,
            time_in_state: 0.0,
        }
    }
}

pub(crate) fn number_of(state: Option<Named<StateId>>) -> i32 {
    state.map_or(-1, |state| state.index() as i32)
}

impl Game {
    fn tell(&mut self, verb: DmVerb, kind: DmKind, index: usize, cx: &mut Cx) -> i32 {
        let is_listed = (verb as i32) < DmVerb::Update as i32;
        if !is_listed && self.hook.0.is_none() {
            return 0;
        }
        let event = cx.event().and_then(|event| self.chart.events.binary_search(&event.id()).ok());
        let output = DmOutput {
            time: cx.time().as_secs_f64(),
            source: number_of(cx.source()),
            target: number_of(cx.target()),
            event: event.map_or(-1, |event| event as i32),
            dt: cx.dt(),
            time_in_state: cx.time_in_state(),
            ..DmOutput::new(&self.chart, verb, kind, index)
        };
        self.outputs.extend(is_listed.then_some(output));
        HOOKS.with_borrow_mut(|hooks| hooks.push((self.handle, NonNull::from(cx).cast())));
        let answer = self.call_hook(&output);
        HOOKS.with_borrow_mut(Vec::pop);
        answer
    }

    fn call_hook(&self, output: &DmOutput) -> i32 {
        self.hook.0.map_or(0, |hook| unsafe { hook(self.hook.1, output) })
    }
}

macro_rules! state_hooks {
    ($($method:ident $verb:ident),*) => {$(
        fn $method(&mut self, cx: &mut Cx) {
            self.tell(DmVerb::$verb, DmKind::State, cx.state().index(), cx);
        }
    )*};
}

impl Host for Game {
    state_hooks!(enter Enter, update Update, fixed_update FixedUpdate, exit Exit, loaded Loaded, changed Changed);

    fn action(&mut self, action: Named<ActionId>, cx: &mut Cx) {
        self.tell(DmVerb::Action, DmKind::Action, action.index(), cx);
    }

    fn start_task(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.tell(DmVerb::StartTask, DmKind::Task, task.index(), cx);
    }

    fn tick_task(&mut self, task: Named<TaskId>, cx: &mut Cx) -> TaskStatus {
        match self.tell(DmVerb::TickTask, DmKind::Task, task.index(), cx) {
            1 => TaskStatus::Success,
            2 => TaskStatus::Failure,
            _ => TaskStatus::Running,
        }
    }

    fn abort_task(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.tell(DmVerb::AbortTask, DmKind::Task, task.index(), cx);
    }

    fn guard(&self, guard: Named<GuardId>) -> bool {
        self.true_guards.contains(guard.name())
            || self.call_hook(&DmOutput::new(
                &self.chart,
                DmVerb::Guard,
                DmKind::Guard,
                guard.index(),
            )) == 1
    }

    fn reloaded(&mut self, _: &Chart) {
        // The numbers of the outputs so far are the old chart's.
        self.outputs.iter_mut().for_each(|it| [it.index, it.source, it.target, it.event] = [-1; 4]);
        self.other_chart.iter_mut().for_each(|next| std::mem::swap(next, &mut self.chart));
        self.call_hook(&DmOutput::new(&self.chart, DmVerb::Reloaded, DmKind::State, 0));
    }
}
