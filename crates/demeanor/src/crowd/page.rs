//! The storage of up to 4,096 agents, which one thread works on.

use super::{
    alarms::Alarms,
    seats::{BLOCKS, LANES, Seat},
    world::World,
};
use crate::{
    agent_id::AgentId,
    chart::{Chart, Ix, Kind, Layout, NONE, ROOT, Step, UNSET},
    step::{Agent, View, Waiting, animation::Shown},
    time::{NEVER, Nanos},
};

impl Layout {
    /// A page has a row for each slot, and for each state that history remembers.
    #[inline(always)]
    fn rows(&self) -> usize {
        self.slots + self.first_param - self.first_memory
    }

    /// A page has each slot's time of entry, and then the marks.
    #[inline(always)]
    pub(super) fn stored_cells(&self) -> usize {
        self.first_memory - self.slots
    }
}

/// What is known of one guard, for each block.
#[derive(Clone)]
pub(super) struct WatchState {
    /// The agents for which it was true when last looked at.
    pub truth: [u64; BLOCKS],
    /// The agents in which a state that has it is active.
    pub matters: [u64; BLOCKS],
}

pub(super) struct Page {
    /// For each block, a row for each of an agent's slots, so that one compares 64 at a time.
    pub slots: Vec<[Ix; LANES]>,
    pub slots_per_agent: usize,
    /// Each agent's cells together, since they are only read one agent at a time.
    cells: Vec<Nanos>,
    /// Empty until an event has to wait, or a state is suspended.
    pub waiting: Vec<Waiting>,
    generations: Vec<u16>,
    pub alarms: Alarms,
    /// For each block, the agents that the next sweep steps whatever it finds.
    pub restless: [u64; BLOCKS],
    /// For each watch.
    pub watches: Vec<WatchState>,
    /// For each task and block, the agents that are running it.
    pub tasks: Vec<[u64; BLOCKS]>,
    /// For each column, the blocks that were written since the last sweep. One more is for the states.
    pub changed: Vec<u64>,
    /// For each parameter and block, the agents in which it was ever written.
    pub written: Vec<[u64; BLOCKS]>,
    /// For each block, the agents that sweeps pass by.
    pub paused: [u64; BLOCKS],
    /// Where each of those has its clock. Empty until one is paused.
    clocks: Vec<Nanos>,
    /// In a chart with rates.
    pub exempt: Option<Box<Exempt>>,
}

/// For each block, the agents whose columns no rate is applied to.
#[derive(Clone)]
pub(super) struct Exempt {
    /// The tick has stepped them, and so applied their rates between their own moments.
    pub stepped: [u64; BLOCKS],
    pub finished: [u64; BLOCKS],
}

clone_reusing!(Page {
    slots,
    slots_per_agent,
    cells,
    waiting,
    generations,
    alarms,
    restless,
    watches,
    tasks,
    changed,
    written,
    paused,
    clocks,
    exempt
});

impl Page {
    pub fn new(world: &World) -> Self {
        Self {
            slots: Vec::new(),
            slots_per_agent: world.chart.layout.rows(),
            cells: Vec::new(),
            waiting: Vec::new(),
            generations: Vec::new(),
            alarms: Alarms::default(),
            restless: [0; BLOCKS],
            watches: vec![WatchState { truth: [0; _], matters: [0; _] }; world.watches.list.len()],
            tasks: vec![[0; _]; world.chart.tasks.len()],
            changed: vec![0; world.columns.len() + 1],
            written: vec![[0; _]; world.chart.params.names.len()],
            paused: [0; _],
            clocks: Vec::new(),
            exempt: (!world.rates.is_empty())
                .then(|| Exempt { stepped: [0; _], finished: [0; _] }.into()),
        }
    }

    pub fn add_block(&mut self, world: &World) {
        fn grow<T: Clone>(list: &mut Vec<T>, blocks: usize, per_block: usize, value: T) {
            list.reserve_exact(blocks.next_power_of_two() * per_block - list.len());
            list.resize(blocks * per_block, value);
        }
        let (chart, blocks) = (&world.chart, self.generations.len() / LANES + 1);
        grow(&mut self.slots, blocks, self.slots_per_agent, [NONE; LANES]);
        let cells = chart.layout.stored_cells();
        grow(&mut self.cells, blocks, cells * LANES, UNSET);
        grow(&mut self.generations, blocks, LANES, 0);
        grow(&mut self.alarms.times, blocks, 1, [0; LANES]);
    }

    /// The blocks that it has.
    #[inline]
    pub fn blocks(&self) -> u64 {
        u64::MAX.unbounded_shr((BLOCKS - self.generations.len() / LANES) as u32)
    }

    #[inline(always)]
    pub fn slots(&self, block: usize) -> &[[Ix; LANES]] {
        &self.slots[block * self.slots_per_agent..][..self.slots_per_agent]
    }

    #[inline]
    pub fn agent(&self, seat: Seat) -> AgentId {
        AgentId { index: seat.index() as u32, generation: self.generations[seat.in_page()] }
    }

    #[inline]
    pub fn try_agent(&self, seat: Seat) -> Option<AgentId> {
        (seat.in_page() < self.generations.len()).then(|| self.agent(seat))
    }

    #[inline]
    pub fn is_in(&self, seat: Seat, chart: &Chart, state: Ix) -> bool {
        self.slots(seat.block)[usize::from(chart.hierarchy[state].slot)][seat.lane] == state
    }

    /// The cells of a block's agents, one after another.
    pub fn cells(&self, block: usize, layout: &Layout) -> &[i64] {
        &self.cells[block * LANES * layout.stored_cells()..][..LANES * layout.stored_cells()]
    }

    #[inline]
    pub fn generations(&self, block: usize) -> &[u16; LANES] {
        &self.generations.as_chunks().0[block]
    }

    #[inline(always)]
    pub fn shown<'a>(&'a self, seat: Seat, world: &'a World) -> Shown<'a> {
        let (chart, size) = (&*world.chart, world.chart.layout.stored_cells());
        let marks = &self.cells[seat.in_page() * size..][chart.layout.slots..size];
        Shown { chart, marks, now: self.paused_at(seat).unwrap_or(world.now) }
    }

    pub fn waiting(&self, seat: Seat) -> Option<&Waiting> {
        self.waiting.get(seat.in_page())
    }

    #[inline]
    pub fn swap_waiting(&mut self, seat: Seat, waiting: &mut Waiting) {
        if !waiting.is_empty() && seat.in_page() >= self.waiting.len() {
            self.waiting.resize_with(self.generations.len(), Waiting::default);
        }
        if let Some(stored) = self.waiting.get_mut(seat.in_page()) {
            std::mem::swap(stored, waiting);
        }
    }

    pub fn set_generation(&mut self, seat: Seat, generation: u16) {
        self.generations[seat.in_page()] = generation;
    }

    /// Returns the new agent's generation.
    pub fn occupy(&mut self, seat: Seat, chart: &Chart) -> u16 {
        let (layout, size) = (&chart.layout, chart.layout.stored_cells());
        self.cells[seat.in_page() * size..][layout.slots..size]
            .copy_from_slice(&chart.blank[layout.first_mark()..layout.first_memory]);
        self.generations[seat.in_page()] += 1;
        self.changed.iter_mut().for_each(|blocks| *blocks |= 1 << seat.block);
        self.written.iter_mut().for_each(|agents| agents[seat.block] &= !(1 << seat.lane));
        self.make_restless(seat);
        self.generations[seat.in_page()]
    }

    pub fn vacate(&mut self, seat: Seat, chart: &Chart) {
        self.set_generation(seat, self.agent(seat).generation.wrapping_add(1));
        let rows = &mut self.slots[seat.block * self.slots_per_agent..][..self.slots_per_agent];
        rows.iter_mut().for_each(|row| row[seat.lane] = NONE);
        self.cells[seat.in_page() * chart.layout.stored_cells()..][..chart.layout.stored_cells()]
            .fill(UNSET);
        self.watches.iter_mut().for_each(|watch| watch.matters[seat.block] &= !(1 << seat.lane));
        self.tasks.iter_mut().for_each(|running| running[seat.block] &= !(1 << seat.lane));
        self.swap_waiting(seat, &mut Waiting::default());
        self.alarms.set(seat, 0, NEVER);
        self.restless[seat.block] &= !(1 << seat.lane);
        self.set_paused_at(seat, None);
    }

    #[inline]
    pub fn set_written(&mut self, seat: Seat, param: usize, is_written: bool) {
        let lanes = &mut self.written[param][seat.block];
        *lanes = *lanes & !(1 << seat.lane) | u64::from(is_written) << seat.lane;
    }

    pub fn is_written(&self, seat: Seat, param: usize) -> bool {
        self.written[param][seat.block] >> seat.lane & 1 == 1
    }

    #[inline]
    pub fn paused_at(&self, seat: Seat) -> Option<Nanos> {
        self.clocks
            .get(seat.in_page())
            .copied()
            .filter(|_| self.paused[seat.block] >> seat.lane & 1 == 1)
    }

    pub fn set_paused_at(&mut self, seat: Seat, clock: Option<Nanos>) {
        self.paused[seat.block] &= !(1 << seat.lane);
        if let Some(clock) = clock {
            self.paused[seat.block] |= 1 << seat.lane;
            self.clocks.resize(self.generations.len(), 0);
            self.clocks[seat.in_page()] = clock;
        }
    }

    #[inline]
    pub fn make_restless(&mut self, seat: Seat) {
        self.restless[seat.block] |= 1 << seat.lane;
    }

    pub fn note_tasks(&mut self, seat: Seat, view: View) {
        self.tasks.iter_mut().for_each(|running| running[seat.block] &= !(1 << seat.lane));
        if !view.agent.is_finished {
            view.for_each_running_task(|it| {
                self.tasks[it.task as usize][seat.block] |= 1 << seat.lane
            });
        }
    }

    /// Reads from all over an agent's storage. Doing so for many agents before stepping any lets
    /// their cache misses overlap.
    #[inline]
    pub fn touch(&self, seat: Seat, world: &World) -> u64 {
        let cell = self.cells[seat.in_page() * world.chart.layout.stored_cells()];
        let rows = self.slots(seat.block);
        let (first, last) = (rows[0][seat.lane % LANES], rows[rows.len() - 1][seat.lane % LANES]);
        let params = world.columns.iter().fold(0, |all, column| all ^ column.get(seat.index()));
        cell as u64 ^ u64::from(params) ^ u64::from(first ^ last ^ self.generations[seat.in_page()])
    }

    /// Copies all but an agent's waiting events and its seed. No parameter counts as written.
    #[inline(always)]
    pub fn read(&self, seat: Seat, world: &World, agent: &mut Agent) {
        let (chart, layout, lane) = (&*world.chart, &world.chart.layout, seat.lane % LANES);
        let (slots, memory) = self.slots(seat.block).split_at(layout.slots);
        let (entered, marks) = self.cells[seat.in_page() * layout.stored_cells()..]
            [..layout.stored_cells()]
            .split_at(layout.slots);
        agent.leaf = NONE;
        for (slot, (row, &entered)) in slots.iter().zip(entered).enumerate() {
            let head = chart.table.heads.get(usize::from(row[lane]));
            agent.fill_slot(slot, head.map_or(Step::NONE, |head| head.step), entered);
            agent.leaf = head.map_or(agent.leaf, |_| row[lane]);
        }
        let (own_marks, rest) = agent.cells[layout.first_mark()..].split_at_mut(marks.len());
        let (own_memory, params) = rest.split_at_mut(memory.len());
        if !marks.is_empty() {
            own_marks.copy_from_slice(marks);
        }
        own_memory.iter_mut().zip(memory).for_each(|(cell, row)| *cell = row[lane].into());
        params
            .iter_mut()
            .zip(world.columns.iter())
            .for_each(|(cell, column)| *cell = column.get(seat.index()).into());

        (agent.now, agent.rest) = (self.paused_at(seat).unwrap_or(world.now), Default::default());
        agent.is_whole = agent.leaf != NONE;
        agent.is_finished = agent.is_whole
            && chart.hierarchy[agent.leaf].kind == Kind::Final
            && View { chart, agent }.is_complete(ROOT);
    }

    #[inline(always)]
    pub fn write(&mut self, seat: Seat, world: &World, agent: &Agent) {
        let (layout, block, lane) = (&world.chart.layout, seat.block % BLOCKS, seat.lane % LANES);
        let rows = &mut self.slots[seat.block * self.slots_per_agent..][..self.slots_per_agent];
        let (slots, memory) = rows.split_at_mut(layout.slots);
        let (entered, marks) = self.cells[seat.in_page() * layout.stored_cells()..]
            [..layout.stored_cells()]
            .split_at_mut(layout.slots);
        for (slot, (row, entered)) in slots.iter_mut().zip(entered).enumerate() {
            let new = agent.step(slot).state();
            let old = std::mem::replace(&mut row[lane], new);
            *entered = agent.entered(slot);
            if old != new {
                world
                    .watches
                    .of(old)
                    .for_each(|watch| self.watches[watch].matters[block] &= !(1 << lane));
                world
                    .watches
                    .of(new)
                    .for_each(|watch| self.watches[watch].matters[block] |= 1 << lane);
            }
        }
        if !marks.is_empty() {
            marks.copy_from_slice(&agent.cells[layout.first_mark()..layout.first_memory]);
        }
        memory
            .iter_mut()
            .zip(&agent.cells[layout.first_memory..])
            .for_each(|(row, &state)| row[lane] = state as Ix);
        self.alarms.set(seat, agent.now, agent.rest.until());
        if let Some(exempt) = &mut self.exempt {
            exempt.finished[block] =
                exempt.finished[block] & !(1 << lane) | u64::from(agent.is_finished) << lane;
        }
    }
}
