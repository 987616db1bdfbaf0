//! Steps one of a crowd's agents with the code that steps a machine.

use std::sync::Arc;

use fearless_simd::Level;

use super::{
    AgentId,
    columns::Columns,
    happenings::{Journal, Verb},
    lanes::Scratch,
    page::{Page, Seat},
    watch::Watches,
};
use crate::{
    chart::{ActionId, Chart, GuardId, Named, ROOT, State, Step, TaskId},
    error::Result,
    random,
    step::{Agent, Batch, Call, Cx, Host, Run, Work},
    time::Nanos,
    value::Bits,
};

/// What all threads read during a call.
pub(super) struct World {
    pub chart: Arc<Chart>,
    pub columns: Columns,
    pub watches: Watches,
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
    pub journal: Journal,
    /// The parameters that actions changed, as index, column and value. Other threads are reading
    /// the columns, so they are written afterwards.
    pub writes: Vec<(u32, usize, Bits)>,
}

impl Worker {
    pub fn new(chart: &Chart) -> Self {
        let (scratch, seats, journal, writes) = Default::default();
        Self {
            agent: Agent::new(chart, 0),
            work: Work::with_watched_guards(),
            scratch,
            seats,
            journal,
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

    /// Returns what the call does for a machine. A failure goes into the journal.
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
        let Self { agent, work, journal, writes, .. } = self;
        let id = page.agent(seat);
        if world.chart.layout.draws.is_some() {
            agent.status.seed = world.seed_of(id);
        }
        let noted = journal.len();
        let mut run = agent.run(&world.chart, work);
        let outcome = call(&mut run, &mut Scribe { world, agent: id, journal });
        let mut is_restless = !run.can_sleep(is_tick);
        if world.chart.uses.trees {
            page.tasks.iter_mut().for_each(|running| running[seat.block] &= !(1 << seat.lane));
            if !run.agent.status.is_finished {
                run.for_each_running_task(|task, _, _| {
                    page.tasks[task as usize][seat.block] |= 1 << seat.lane
                });
            }
        }

        if std::mem::take(&mut work.has_assigned) {
            let params = agent.params.iter().enumerate();
            let changed =
                params.filter(|&(column, &bits)| world.columns[column].get(seat.index()) != bits);
            writes.extend(changed.map(|(column, &bits)| (id.index, column, bits)));
            // Its watches have not seen the new values.
            is_restless |= !world.watches.list.is_empty();
        }
        if world.watches.reads_states && journal.len() > noted {
            page.changed[world.columns.len()] |= 1 << seat.block;
            is_restless = true;
        }
        if is_restless {
            page.make_restless(seat);
        }
        page.write(seat, world, agent);
        page.swap_waiting(seat, &mut agent.waiting);
        outcome.unwrap_or_else(|error| {
            journal.failures.push((id, error));
            false
        })
    }
}

/// The host of a crowd's agent: it notes what happens, and reads answers from the columns.
pub(super) struct Scribe<'a> {
    pub world: &'a World,
    pub agent: AgentId,
    pub journal: &'a mut Journal,
}

impl Host for Scribe<'_> {
    #[inline]
    fn enter(&mut self, cx: &mut Cx) {
        self.journal.note(self.agent, Verb::Enter, cx.state().index(), cx.now());
    }

    #[inline]
    fn exit(&mut self, cx: &mut Cx) {
        self.journal.note(self.agent, Verb::Exit, cx.state().index(), cx.now());
    }

    fn action(&mut self, action: Named<ActionId>, cx: &mut Cx) {
        self.journal.note(self.agent, Verb::Action, action.index(), cx.now());
    }

    fn start_task(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.journal.note(self.agent, Verb::StartTask, task.index(), cx.now());
    }

    fn abort_task(&mut self, task: Named<TaskId>, cx: &mut Cx) {
        self.journal.note(self.agent, Verb::AbortTask, task.index(), cx.now());
    }

    fn guard(&self, guard: Named<GuardId>) -> bool {
        let column = Columns::of_guard(&self.world.chart, guard.index() as u32);
        self.world.columns[column].get(self.agent.index()) != 0
    }
}
