//! Steps one of a crowd's agents with the code that steps a machine.

use std::sync::Arc;

use fearless_simd::Level;

use super::{
    columns::Columns,
    lanes::Scratch,
    page::{Page, Seat},
    watch::Watches,
};
use crate::{
    agent_id::AgentId,
    chart::{ActionId, Chart, GuardId, Named, ROOT, State, Step, TaskId},
    error::{Diagnostic, Error, ErrorKind, Result},
    happening::{Deed, Entry},
    limits, random,
    step::{Agent, Batch, Call, Cx, Host, Run, Work},
    time::Nanos,
    value::Bits,
};

/// What all threads read during a call.
pub(super) struct World {
    pub chart: Arc<Chart>,
    pub columns: Columns,
    pub watches: Watches,
    /// For each game guard, whether a call has named it.
    pub is_answered: Vec<bool>,
    /// The states that have a use for the event being broadcast.
    pub audience: Vec<Step>,
    pub seed: u64,
    pub now: Nanos,
    pub level: Level,
}

impl World {
    pub fn find_audience(&mut self, event: u32) {
        let (kind, states) = (&self.chart.events[event], &self.chart.states);
        let hears = |state: &&State| {
            state
                .on_event
                .list
                .iter()
                .chain(&state.listeners)
                .any(|candidate| candidate.takes(kind.rank))
        };
        self.audience.clear();
        self.audience.extend(states.iter().filter(hears).map(|state| state.entering));
        // Past a few states, asking every agent is quicker than looking for each.
        if kind.buffer.is_some() || self.audience.len() > 64 {
            self.audience.clear();
            self.audience.push(states[usize::from(ROOT)].entering);
        }
    }

    /// Notes that the game answers a guard, and returns its column.
    pub fn name_guard(&mut self, guard: u32) -> usize {
        self.is_answered[guard as usize] = true;
        Columns::of_guard(&self.chart, guard)
    }

    pub fn answer(&self, index: usize, guard: usize) -> Option<bool> {
        let column = Columns::of_guard(&self.chart, guard as u32);
        self.is_answered[guard].then(|| self.columns[column].get(index) != 0)
    }

    #[inline]
    pub fn seed_of(&self, agent: AgentId) -> u64 {
        random::number(self.seed, agent.to_bits())
    }
}

/// What one thread needs, however many agents it steps.
pub(super) struct Worker {
    pub agent: Agent,
    pub work: Work,
    pub scratch: Scratch,
    /// The seats to step in the page at hand.
    pub seats: Vec<u16>,
    /// What has happened in this call.
    pub entries: Vec<Entry>,
    /// Once there are so many entries, each agent has only its own few.
    pub limit: usize,
    pub failures: Vec<(AgentId, Error)>,
    /// The parameters that actions changed, as index, column and value. Other threads are reading
    /// the columns, so they are written afterwards.
    pub writes: Vec<(u32, usize, Bits)>,
}

impl Worker {
    pub fn new(chart: &Chart) -> Self {
        let (scratch, seats, entries, failures, writes) = Default::default();
        Self {
            agent: Agent::new(chart, 0),
            work: Work::with_watched_guards(),
            scratch,
            seats,
            entries,
            limit: usize::MAX,
            failures,
            writes,
        }
    }

    /// Scores each model once for all the agents that are about to be stepped in its source state.
    pub fn foresee(
        &mut self,
        world: &World,
        page: &Page,
        seats: impl Iterator<Item = Seat> + Clone,
    ) {
        let chart = &world.chart;
        self.work.batches.resize_with(chart.models.len(), Batch::default);
        for (model, batch) in chart.models.iter().zip(&mut self.work.batches) {
            batch.inputs.clear();
            for seat in seats.clone().filter(|&seat| page.is_in(seat, chart, model.source)) {
                batch
                    .inputs
                    .extend(model.read(chart, |param| world.columns[param].get(seat.index())));
            }
            batch.scores.resize(batch.inputs.len() / model.inputs.len() * model.options, 0.0);
            batch.row = usize::MAX;
            if !batch.inputs.is_empty() {
                model.policy.score(&batch.inputs, &mut batch.scores);
            }
        }
    }

    /// Moves each batch on to the row of the next of those agents.
    pub fn turn_to(&mut self, world: &World, page: &Page, seat: Seat) {
        for (model, batch) in world.chart.models.iter().zip(&mut self.work.batches) {
            batch.row = batch.row.wrapping_add(page.is_in(seat, &world.chart, model.source).into());
        }
    }

    /// Returns what the call does for a machine. A failure is listed.
    #[inline]
    pub fn step(
        &mut self,
        world: &World,
        page: &mut Page,
        seat: Seat,
        call: Call,
        is_settled: bool,
    ) -> bool {
        page.read(seat, world, &mut self.agent);
        self.agent.status.is_settled = is_settled;
        page.swap_waiting(seat, &mut self.agent.waiting);
        self.perform(world, page, seat, matches!(call, Call::Tick(_)), |run, host| {
            run.perform_call(call, host)
        })
    }

    /// Makes a call on the worker's agent, and stores that in a seat.
    #[inline]
    pub fn perform(
        &mut self,
        world: &World,
        page: &mut Page,
        seat: Seat,
        is_tick: bool,
        call: impl FnOnce(&mut Run, &mut Scribe) -> Result<bool>,
    ) -> bool {
        let Self { agent, work, entries, limit, failures, writes, .. } = self;
        let id = page.agent(seat);
        if world.chart.layout.draws.is_some() {
            agent.status.seed = world.seed_of(id);
        }
        let noted = entries.len();
        let limit = (noted + limits::HAPPENINGS_PER_STATE * world.chart.layout.slots).max(*limit);
        let mut run = agent.run(&world.chart, work);
        let outcome = call(&mut run, &mut Scribe { world, agent: id, entries, limit });
        let mut is_restless = !run.can_sleep(is_tick) || outcome.is_err();
        if world.chart.uses.trees {
            page.tasks.iter_mut().for_each(|running| running[seat.block] &= !(1 << seat.lane));
            if !run.agent.status.is_finished {
                run.for_each_running_task(|it| {
                    page.tasks[it.task as usize][seat.block] |= 1 << seat.lane
                });
            }
        }

        if std::mem::take(&mut work.has_assigned) {
            for (param, (&bits, is_written)) in
                agent.params.iter().zip(&mut agent.written).enumerate()
            {
                if std::mem::take(is_written) {
                    page.mark_as_written(seat, param);
                    if world.columns[param].get(seat.index()) != bits {
                        writes.push((id.index, param, bits));
                        // Its watches have not seen the new value.
                        is_restless |= !world.watches.list.is_empty();
                    }
                }
            }
        }
        if world.watches.reads_states && entries.len() > noted {
            page.changed[world.columns.len()] |= 1 << seat.block;
            is_restless = true;
        }
        if is_restless {
            page.make_restless(seat);
        }
        page.write(seat, world, agent);
        page.swap_waiting(seat, &mut agent.waiting);
        outcome.unwrap_or_else(|error| {
            // A million agents that fail alike share one message.
            let earlier = failures.last().map(|(_, it)| it).filter(|it| **it == error).cloned();
            failures.push((id, earlier.unwrap_or(error)));
            false
        })
    }
}

/// The host of a crowd's agent: it notes what happens, and reads answers from the columns.
pub(super) struct Scribe<'a> {
    pub world: &'a World,
    pub agent: AgentId,
    pub entries: &'a mut Vec<Entry>,
    /// With more entries than this, the agent's call ends.
    pub limit: usize,
}

impl Scribe<'_> {
    #[inline]
    fn note(&mut self, deed: Deed, subject: usize, cx: &mut Cx) {
        self.entries.push(Entry::new(self.agent, deed, subject, cx, ()));
        if self.entries.len() > self.limit {
            cx.halt(too_much);
        }
    }
}

#[cold]
fn too_much() -> Error {
    let limit = limits::HAPPENINGS_PER_CALL;
    Diagnostic::new(format!("the agents' share of {limit} happenings in one call is used up"))
        .help("look for an endless loop, or split a long tick and read the happenings after each part")
        .into_error(ErrorKind::EndlessLoop)
}

macro_rules! note_hooks {
    ($($state_hook:ident $state_deed:ident),*; $($task_hook:ident $task_deed:ident),*) => {
        $(#[inline]
        fn $state_hook(&mut self, cx: &mut Cx) {
            self.note(Deed::$state_deed, cx.state().index(), cx);
        })*
        $(fn $task_hook(&mut self, task: Named<TaskId>, cx: &mut Cx) {
            self.note(Deed::$task_deed, task.index(), cx);
        })*
    };
}

impl Host for Scribe<'_> {
    note_hooks!(
        enter Entered, exit Exited, loaded Loaded, unloaded Unloaded;
        start_task TaskStarted, abort_task TaskAborted, task_loaded TaskLoaded, task_unloaded TaskUnloaded
    );

    fn action(&mut self, action: Named<ActionId>, cx: &mut Cx) {
        self.note(Deed::Action, action.index(), cx);
    }

    #[inline]
    fn try_guard(&self, guard: Named<GuardId>) -> Option<bool> {
        self.world.answer(self.agent.index(), guard.index())
    }
}
