use std::cell::Cell;

use super::{animation::Played, cx::Cx};
use crate::chart::{ActionId, Chart, GuardId, Named, TaskId};

/// The game, as a [`Machine`](crate::Machine) sees it.
///
/// A host is passed to each call and never stored, so it may borrow anything. Every method has a
/// default, and `()` is a host that does nothing. The root gets no state hooks.
///
/// ```
/// use demeanor::{Chart, Cx, Host, Machine};
///
/// struct Log(Vec<String>);
///
/// impl Host for Log {
///     fn enter(&mut self, cx: &mut Cx) {
///         self.0.push(cx.state().path());
///     }
/// }
///
/// let mut log = Log(Vec::new());
/// Machine::new(Chart::builder().state("idle").build()?).start(&mut log)?;
/// assert_eq!(log.0, ["idle"]);
/// # Ok::<(), demeanor::Error>(())
/// ```
#[allow(unused_variables)]
pub trait Host {
    /// [`Cx::state`] was entered. Its `enter` actions follow.
    fn enter(&mut self, cx: &mut Cx) {}

    /// [`Cx::state`] is active at the end of a tick. Outer states come first.
    fn update(&mut self, cx: &mut Cx) {}

    /// [`Cx::state`] is active in a [`fixed_update`](crate::Machine::fixed_update).
    fn fixed_update(&mut self, cx: &mut Cx) {}

    /// [`Cx::state`] is being exited. Its `exit` actions follow.
    fn exit(&mut self, cx: &mut Cx) {}

    /// A push suspends [`Cx::state`], in place of an exit. Its `suspend` actions follow.
    fn suspend(&mut self, cx: &mut Cx) {}

    /// A pop resumes [`Cx::state`], in place of an entry. Its `resume` actions follow.
    fn resume(&mut self, cx: &mut Cx) {}

    /// A load brings [`Cx::state`] in, in place of an entry. It may be suspended. Outer states come first.
    fn loaded(&mut self, cx: &mut Cx) {}

    /// A load replaces [`Cx::state`], in place of an exit. Inner states come first. Let go of what
    /// the game does not save, such as a sound, and leave its loaded data alone.
    fn unloaded(&mut self, cx: &mut Cx) {}

    /// A reload has kept [`Cx::state`]. Outer states come first.
    fn kept(&mut self, cx: &mut Cx) {}

    /// A transition or a `goto` is being taken, even if it changes no state. Its exits follow.
    fn taken(&mut self, cx: &Cx) {}

    /// A transition or a `goto` that changed the active states is complete.
    fn changed(&mut self, cx: &mut Cx) {}

    /// The chart runs one of the game's actions. [`Cx::args`] has its arguments.
    fn action(&mut self, action: Named<ActionId>, cx: &mut Cx) {}

    /// A tree starts one of the game's tasks. Its first tick follows at once, or with the tree's
    /// next if a pop starts it again.
    fn start_task(&mut self, task: Named<TaskId>, cx: &mut Cx) {}

    /// Works on a running task for one tick. A game can leave this as it is, and call
    /// [`finish_task`](crate::Machine::finish_task) with [`Cx::task_run`] when the work is done.
    fn tick_task(&mut self, task: Named<TaskId>, cx: &mut Cx) -> TaskStatus {
        TaskStatus::Running
    }

    /// A running task is no longer wanted.
    fn abort_task(&mut self, task: Named<TaskId>, cx: &mut Cx) {}

    /// A load brings a running task in, in place of a start.
    fn task_loaded(&mut self, task: Named<TaskId>, cx: &mut Cx) {}

    /// A load replaces a running task, in place of an abort.
    fn task_unloaded(&mut self, task: Named<TaskId>, cx: &mut Cx) {}

    /// A reload has kept a running task.
    fn task_kept(&mut self, task: Named<TaskId>, cx: &mut Cx) {}

    /// Answers `name()` in an expression. It is asked an unspecified number of times, so it must
    /// have no effects. If a host keeps this default, asking it is an error.
    fn guard(&self, guard: Named<GuardId>) -> bool {
        IS_UNANSWERED.set(true);
        false
    }

    /// Stands in for [`guard`](Self::guard) in a host that cannot answer every game guard. `None`
    /// is an error that names the guard.
    #[inline]
    fn try_guard(&self, guard: Named<GuardId>) -> Option<bool> {
        IS_UNANSWERED.set(false);
        let answer = self.guard(guard);
        (!IS_UNANSWERED.replace(false)).then_some(answer)
    }

    /// A reload has exited the removed states, and every later hook is about this chart.
    fn reloaded(&mut self, chart: &Chart) {}

    #[doc(hidden)]
    #[inline(always)]
    fn layer_will_change(&self, played: Played) {}
}

impl Host for () {}

thread_local! {
    /// How the default `guard`, which can only return a bool, tells `try_guard` that it ran.
    static IS_UNANSWERED: Cell<bool> = const { Cell::new(false) };
}

/// How one of the game's tasks stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TaskStatus {
    /// It needs more time.
    #[default]
    Running,
    /// It is done.
    Success,
    /// It cannot be done.
    Failure,
}
