//! A machine's host, which lists happenings and passes them to the hook.

use std::{cell::RefCell, collections::HashSet, ffi::c_void, ptr::NonNull, sync::Arc};

use demeanor::{ActionId, Chart, Cx, GuardId, Host, Named, TaskId, TaskStatus};

use crate::{
    DmHandle, DmHappening, DmHook, DmKind, DmTaskStatus, DmWhat,
    chart::{Loaded, number_of},
};

/// What belongs to one machine or crowd beside the engine's part.
pub(crate) struct Game {
    pub handle: DmHandle,
    pub chart: Arc<Loaded>,
    /// The charts that reloads replaced, whose names happenings may point to. As a reload starts,
    /// the last is the one that it brings.
    pub other_charts: Vec<Arc<Loaded>>,
    pub happenings: Vec<DmHappening>,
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
pub(crate) fn in_hook<T>(handle: DmHandle, call: impl FnOnce(&mut Cx) -> T) -> Option<T> {
    let cx = HOOKS
        .with_borrow(|hooks| hooks.iter().find(|(owner, _)| *owner == handle).map(|it| it.1))?;
    // The entry lasts only while `Game::tell` waits for the hook, and does not use the context.
    Some(call(unsafe { cx.cast::<Cx>().as_mut() }))
}

impl DmHappening {
    pub(crate) fn new(chart: &Loaded, what: DmWhat, kind: DmKind, index: usize) -> Self {
        let (name, index) = (chart.name(kind, index), index as i32);
        Self {
            agent: 0,
            time: 0.0,
            name,
            what,
            index,
            source: -1,
            target: -1,
            event: -1,
            dt: 0.0,
            time_in_state: 0.0,
        }
    }
}

impl Game {
    pub fn new(chart: Arc<Loaded>) -> Self {
        let (handle, other_charts, happenings, true_guards) = Default::default();
        Self {
            handle,
            chart,
            other_charts,
            happenings,
            true_guards,
            hook: (None, std::ptr::null_mut()),
        }
    }

    pub fn start_anew(&mut self) {
        self.happenings.clear();
        // A crowd holds on to an earlier chart for as long as its list is about that.
        self.other_charts.retain(|other| Arc::strong_count(&other.chart) > 1);
    }

    pub fn take_on_next_chart(&mut self) {
        self.other_charts
            .last_mut()
            .into_iter()
            .for_each(|next| std::mem::swap(next, &mut self.chart));
    }

    fn tell(&mut self, what: DmWhat, kind: DmKind, index: usize, cx: &mut Cx) -> i32 {
        use DmWhat::{Action, Entered, Exited, TaskAborted, TaskStarted};
        let is_listed = matches!(what, Entered | Exited | Action | TaskStarted | TaskAborted);
        if !is_listed && self.hook.0.is_none() {
            return 0;
        }
        let event = cx.event().and_then(|event| self.chart.events.binary_search(&event.id()).ok());
        let happening = DmHappening {
            time: cx.time().as_secs_f64(),
            source: number_of(cx.source()),
            target: number_of(cx.target()),
            event: event.map_or(-1, |event| event as i32),
            dt: cx.dt(),
            time_in_state: cx.time_in_state(),
            ..DmHappening::new(&self.chart, what, kind, index)
        };
        self.happenings.extend(is_listed.then_some(happening));
        HOOKS.with_borrow_mut(|hooks| hooks.push((self.handle, NonNull::from(cx).cast())));
        let answer = self.call_hook(&happening);
        HOOKS.with_borrow_mut(Vec::pop);
        answer
    }

    fn call_hook(&self, happening: &DmHappening) -> i32 {
        self.hook.0.map_or(0, |hook| unsafe { hook(self.hook.1, happening) })
    }
}

macro_rules! state_hooks {
    ($($method:ident $what:ident),*) => {$(
        fn $method(&mut self, cx: &mut Cx) {
            self.tell(DmWhat::$what, DmKind::State, cx.state().index(), cx);
        }
    )*};
}

impl Host for Game {
    state_hooks!(enter Entered, update Update, fixed_update FixedUpdate, exit Exited, loaded Loaded, changed Changed);

    fn action(&mut self, action: Named<ActionId>, cx: &mut Cx) {
        self.tell(DmWhat::Action, DmKind::Action, action.index(), cx);
    }

    fn start_task(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.tell(DmWhat::TaskStarted, DmKind::Task, task.index(), cx);
    }

    fn tick_task(&mut self, task: Named<TaskId>, cx: &mut Cx) -> TaskStatus {
        match self.tell(DmWhat::TickTask, DmKind::Task, task.index(), cx) {
            answer if answer == DmTaskStatus::Success as i32 => TaskStatus::Success,
            answer if answer == DmTaskStatus::Failure as i32 => TaskStatus::Failure,
            _ => TaskStatus::Running,
        }
    }

    fn abort_task(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.tell(DmWhat::TaskAborted, DmKind::Task, task.index(), cx);
    }

    fn guard(&self, guard: Named<GuardId>) -> bool {
        self.true_guards.contains(guard.name())
            || self.call_hook(&DmHappening::new(
                &self.chart,
                DmWhat::Guard,
                DmKind::Guard,
                guard.index(),
            )) == 1
    }

    fn reloaded(&mut self, _: &Chart) {
        // The numbers of the happenings so far are the old chart's.
        self.happenings
            .iter_mut()
            .for_each(|it| [it.index, it.source, it.target, it.event] = [-1; 4]);
        self.take_on_next_chart();
        self.call_hook(&DmHappening::new(&self.chart, DmWhat::Reloaded, DmKind::State, 0));
    }
}
