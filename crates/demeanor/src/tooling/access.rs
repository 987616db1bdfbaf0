//! What bindings and tools may do that a game may not.

use std::{collections::HashSet, sync::Arc, time::Duration};

use crate::{
    agent_id::AgentId,
    arg::Arg,
    chart::{ArgBits, Args, Chart, Ix, Lookup, Moves, Named, ParamId, StateId},
    crowd::Crowd,
    debug::{Explanation, Line, Progress, Recording, Trace},
    def::ChartDef,
    edit::ChartBuilder,
    error::Result,
    fsm::{Fsm, Lend},
    happenings::{Journal, What},
    machine::Machine,
    persist::{Adjustment, Order, Save},
    step::Host,
};

pub trait ChartAccess {
    /// Tells it from every other chart in this process.
    fn serial(&self) -> u32;

    /// The state that has this path from the top, or had it in `earlier`.
    fn follow(&self, path: &str, earlier: Option<&Chart>) -> Option<Named<'_, StateId>>;

    /// Like [`Chart::param`], but it spends no time on an error.
    fn try_param(&self, param: impl Lookup<ParamId>) -> Option<Named<'_, ParamId>>;

    /// Like [`Chart::edit`], but the result remembers the changes, for [`BuilderAccess::rebase`].
    fn amend(self: &Arc<Self>) -> ChartBuilder;

    /// All that a save from `old`, or a reload of it, can lose here. It is an error if such saves
    /// are refused.
    fn losses_from(&self, old: &Chart) -> Result<Vec<Adjustment>>;
}

impl ChartAccess for Chart {
    #[inline]
    fn serial(&self) -> u32 {
        self.tag
    }

    fn follow(&self, path: &str, earlier: Option<&Self>) -> Option<Named<'_, StateId>> {
        let moved = || Moves::between(&earlier?.hierarchy, &self.hierarchy).follow(path);
        self.hierarchy.at_path(path).or_else(moved).map(|state| self.named(state))
    }

    #[inline]
    fn try_param(&self, param: impl Lookup<ParamId>) -> Option<Named<'_, ParamId>> {
        let found =
            param.quick_index(self).or_else(|| self.params.names.now_or_formerly(param.text()?));
        found.map(|param| self.named(param))
    }

    fn amend(self: &Arc<Self>) -> ChartBuilder {
        Self::amend(self)
    }

    fn losses_from(&self, old: &Self) -> Result<Vec<Adjustment>> {
        self.possible_losses(old)
    }
}

pub trait BuilderAccess {
    /// Adds a piece of a chart. Its root's states and transitions go to `state`, or to the root.
    fn add_piece(self, state: Option<&str>, piece: ChartDef) -> Self;

    /// Goes on from `next`, with the changes that were made since the first [`ChartAccess::amend`].
    fn rebase(self, next: &Arc<Chart>) -> Self;
}

impl BuilderAccess for ChartBuilder {
    fn add_piece(self, state: Option<&str>, piece: ChartDef) -> Self {
        Self::add_piece(self, state, piece)
    }

    fn rebase(self, next: &Arc<Chart>) -> Self {
        Self::rebase(self, next)
    }
}

pub trait MachineAccess {
    /// What the next call carries out first.
    fn orders(&mut self) -> &mut Vec<Order>;

    /// The same, to read. Unlike `orders`, it leaves the machine on its fast path.
    fn waiting_orders(&self) -> &[Order];

    /// Carries out every order, and returns the mistakes in them together.
    fn carry_out_orders(&mut self, host: &mut impl Host) -> Result<()>;

    /// The innermost suspended states, in file order.
    fn suspended_leaves(&self) -> impl Iterator<Item = Named<'_, StateId>>;

    /// Stands for a tick, if nothing would happen in that but `update` hooks. Returns whether it did.
    fn sleep_through(&mut self, dt: Duration) -> bool;

    /// What happened since the last take. The first starts the tracing.
    fn take_trace(&mut self) -> Trace;

    fn stop_tracing(&mut self);

    /// A recording that starts where `trace` ends, with this machine as it was then.
    fn recording_from<'a>(
        &self,
        trace: &Trace,
        needs_chart: bool,
        later: impl Iterator<Item = &'a Trace>,
    ) -> Recording;

    fn progress(&self, host: &impl Host) -> Progress;

    /// Like [`Machine::why`], where these events are supposed to come with this data.
    fn why_given(
        &self,
        state: &str,
        events: &[(&str, Vec<(&str, Arg)>)],
        host: &impl Host,
    ) -> Result<Vec<Explanation>>;
}

impl MachineAccess for Machine {
    fn orders(&mut self) -> &mut Vec<Order> {
        &mut self.chores.get_or_insert_default().orders
    }

    #[inline]
    fn waiting_orders(&self) -> &[Order] {
        self.waiting_orders()
    }

    fn carry_out_orders(&mut self, host: &mut impl Host) -> Result<()> {
        self.carry_out_waiting_orders(host)
    }

    fn suspended_leaves(&self) -> impl Iterator<Item = Named<'_, StateId>> {
        self.suspended_leaves()
    }

    #[inline(always)]
    fn sleep_through(&mut self, dt: Duration) -> bool {
        self.sleep_through(dt)
    }

    fn take_trace(&mut self) -> Trace {
        let recorder = &mut self.chores.get_or_insert_default().recorder;
        let (trace, answers) = (recorder.trace.replace(Trace::default()), recorder.answers.clone());
        Trace {
            answers,
            ..trace.unwrap_or_else(|| Trace { lines: vec![self.load_line()], ..Trace::default() })
        }
    }

    fn stop_tracing(&mut self) {
        self.chores.iter_mut().for_each(|it| it.recorder.trace = None);
        self.drop_idle_chores();
    }

    fn recording_from<'a>(
        &self,
        trace: &Trace,
        needs_chart: bool,
        later: impl Iterator<Item = &'a Trace>,
    ) -> Recording {
        let chart = needs_chart.then(|| Line::Reload(Arc::clone(self.chart())));
        trace.recording(chart.into_iter().chain([self.load_line()]), later)
    }

    fn progress(&self, host: &impl Host) -> Progress {
        self.read(host, |reader| reader.progress())
    }

    fn why_given(
        &self,
        state: &str,
        events: &[(&str, Vec<(&str, Arg)>)],
        host: &impl Host,
    ) -> Result<Vec<Explanation>> {
        let state = self.chart().state(state)?.index() as Ix;
        let events = events.iter().map(|(event, data)| self.chart().make_event(*event, data));
        let events: Vec<_> = events.collect::<Result<_>>()?;
        Ok(self.read(host, |reader| reader.why_state(state, &events)))
    }
}

pub trait CrowdAccess {
    fn journal(&self) -> &Journal;

    fn journal_mut(&mut self) -> (&mut Journal, &Arc<Chart>);

    /// How many loads, reloads and restores it has been through, and what the latest did not keep.
    fn jumps(&self) -> (u64, &[String]);

    /// Has one agent carry out an order, as a machine would. After `Stop`, its next call starts it again.
    fn carry_out(&mut self, agent: AgentId, order: Order) -> Result<()>;

    /// Has one agent take on a machine's save. Returns what that lost, and the orders that it has left to do.
    fn load_agent(&mut self, agent: AgentId, save: &Save) -> Result<(Vec<Adjustment>, Vec<Order>)>;
}

impl CrowdAccess for Crowd {
    fn journal(&self) -> &Journal {
        &self.journal
    }

    fn journal_mut(&mut self) -> (&mut Journal, &Arc<Chart>) {
        (&mut self.journal, &self.world.chart)
    }

    fn jumps(&self) -> (u64, &[String]) {
        (self.jumps, &self.losses)
    }

    fn carry_out(&mut self, agent: AgentId, order: Order) -> Result<()> {
        self.carry_out(agent, order)
    }

    fn load_agent(&mut self, agent: AgentId, save: &Save) -> Result<(Vec<Adjustment>, Vec<Order>)> {
        self.load_agent(agent, save)
    }
}

pub fn machine_and_host<'a, T: 'static, L: Lend<T>>(
    fsm: &'a mut Fsm<T, L>,
    owner: &'a mut L::Owner<'_>,
) -> (&'a mut Machine, impl Host) {
    fsm.split(owner)
}

/// Arguments without their chart, for a binding that passes them on later.
#[derive(Clone, Copy)]
pub struct KeptArgs(ArgBits);

impl KeptArgs {
    pub fn new(args: Args) -> Self {
        Self(args.bits)
    }

    /// `what` is what they came with.
    pub fn of<'a>(self, what: What<'a>, chart: &'a Chart) -> Args<'a> {
        let types = match what {
            What::Action(action) => &chart.calls.actions[action.index()][..],
            What::TaskStarted(task)
            | What::TaskAborted(task)
            | What::TaskLoaded(task)
            | What::TaskUnloaded(task) => &chart.calls.tasks[task.index()],
            _ => &[],
        };
        chart.args(types, self.0)
    }
}

/// Compiles a chart to check it. The game may supply its clips' lengths later, so each that is missing is a second.
pub fn with_any_clip_lengths(mut def: ChartDef) -> Result<Arc<Chart>> {
    let known = def.clips.iter().filter(|it| it.length.is_some()).map(|it| it.name.to_string());
    let known: HashSet<String> = known.collect();
    def.fill_clip_lengths(|name| (!known.contains(name.as_str())).then_some(1.0))?;
    Chart::new(def)
}

/// The policy that a chart's picks call `model`.
pub fn policy<'a>(chart: &'a Chart, model: &str) -> Option<&'a dyn crate::Policy> {
    chart.def.policies.0.get(model).map(|policy| &**policy)
}

/// Declares each parameter that the definition uses and does not declare.
pub fn infer_params(def: &mut ChartDef) {
    def.infer_params();
}

/// Notes that a definition was read from one of another chart's files, which lies in `folder` as seen from that chart.
pub fn move_to_file(def: &mut ChartDef, file: u16, folder: &str) {
    def.move_to_file(file, folder);
}

/// A recording's script. The two functions write a save and a chart as one line of JSON.
pub fn script(
    recording: &Recording,
    save: impl Fn(&Save) -> String,
    chart: impl Fn(&ChartDef) -> String,
) -> String {
    let line = |line: &Line| match line {
        Line::Text(text) => format!("{text}\n"),
        Line::Load(contents) => format!("load {}\n", save(contents)),
        Line::Reload(contents) => format!("reload {}\n", chart(contents.def())),
    };
    recording.lines.iter().map(line).collect()
}

/// The same save with more orders, for a binding that holds some back.
pub fn with_orders(save: Save, orders: impl IntoIterator<Item = Order>) -> Save {
    save.change(|file| file.orders.extend(orders))
}
