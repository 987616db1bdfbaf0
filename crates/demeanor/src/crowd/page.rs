//! The storage of up to 4,096 agents, which one thread works on.

use super::{alarms::Alarms, lanes::LANES, worker::World};
use crate::{
    agent_id::AgentId,
    chart::{Chart, Ix, NONE, ROOT, UNSET},
    step::{Agent, Waiting},
    time::{NEVER, Nanos},
};

/// As many blocks as a block has agents, so that a `u64` is a set of either.
pub(super) const BLOCKS: usize = 64;

/// Where an agent is stored.
#[derive(Clone, Copy)]
pub(super) struct Seat {
    pub page: usize,
    pub block: usize,
    pub lane: usize,
}

impl Seat {
    #[inline]
    pub fn of(index: u32) -> Self {
        let index = index as usize;
        Self { page: index / (BLOCKS * LANES), block: index / LANES % BLOCKS, lane: index % LANES }
    }

    #[inline]
    pub fn index(self) -> usize {
        self.page * BLOCKS * LANES + self.in_page()
    }

    #[inline]
    fn in_page(self) -> usize {
        self.block * LANES + self.lane
    }
}

/// The positions of the bits that are set.
#[inline(always)]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(position)
    })
}

/// What is known of one guard, for each block.
#[derive(Clone)]
pub(super) struct Sighting {
    /// The agents for which it was true when last looked at.
    pub truth: [u64; BLOCKS],
    /// The agents in which a state that has it is active.
    pub matters: [u64; BLOCKS],
}

pub(super) struct Page {
    /// For each block, a row for each of an agent's slots, so that one compares 64 at a time.
    slots: Vec<[Ix; LANES]>,
    slots_per_agent: usize,
    /// Each agent's cells together, since they are only read one agent at a time.
    cells: Vec<Nanos>,
    /// Empty until an event has to wait.
    waiting: Vec<Waiting>,
    generations: Vec<u16>,
    pub alarms: Alarms,
    /// For each block, the agents that the next sweep steps whatever it finds.
    pub restless: [u64; BLOCKS],
    /// For each watch.
    pub sightings: Vec<Sighting>,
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
}

clone_reusing!(Page {
    slots,
    slots_per_agent,
    cells,
    waiting,
    generations,
    alarms,
    restless,
    sightings,
    tasks,
    changed,
    written,
    paused,
    clocks
});

impl Page {
    pub fn new(world: &World) -> Self {
        Self {
            slots: Vec::new(),
            slots_per_agent: world.chart.layout.slots_and_history,
            cells: Vec::new(),
            waiting: Vec::new(),
            generations: Vec::new(),
            alarms: Alarms::default(),
            restless: [0; BLOCKS],
            sightings: vec![Sighting { truth: [0; _], matters: [0; _] }; world.watches.list.len()],
            tasks: vec![[0; _]; world.chart.tasks.len()],
            changed: vec![0; world.columns.len() + 1],
            written: vec![[0; _]; world.chart.params.names.len()],
            paused: [0; _],
            clocks: Vec::new(),
        }
    }

    pub fn add_block(&mut self, world: &World) {
        fn grow<T: Clone>(list: &mut Vec<T>, blocks: usize, per_block: usize, value: T) {
            list.reserve_exact(blocks.next_power_of_two() * per_block - list.len());
            list.resize(blocks * per_block, value);
        }
        let (chart, blocks) = (&world.chart, self.generations.len() / LANES + 1);
        grow(&mut self.slots, blocks, self.slots_per_agent, [NONE; LANES]);
        grow(&mut self.cells, blocks, chart.layout.cells * LANES, UNSET);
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
        self.slots(seat.block)[usize::from(chart.tree[state].slot)][seat.lane] == state
    }

    pub fn cells(&self, seat: Seat, chart: &Chart) -> &[Nanos] {
        &self.cells[seat.in_page() * chart.layout.cells..][..chart.layout.cells]
    }

    pub fn waiting(&self, seat: Seat) -> Option<&Waiting> {
        self.waiting.get(seat.in_page())
    }

    #[inline]
    pub fn swap_waiting(&mut self, seat: Seat, waiting: &mut Waiting) {
        if waiting.len() > 0 && seat.in_page() >= self.waiting.len() {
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
    pub fn occupy(&mut self, seat: Seat) -> u16 {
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
        self.cells[seat.in_page() * chart.layout.cells..][..chart.layout.cells].fill(UNSET);
        self.sightings.iter_mut().for_each(|watch| watch.matters[seat.block] &= !(1 << seat.lane));
        self.tasks.iter_mut().for_each(|running| running[seat.block] &= !(1 << seat.lane));
        self.swap_waiting(seat, &mut Waiting::default());
        self.alarms.set(seat, 0, NEVER);
        self.restless[seat.block] &= !(1 << seat.lane);
        self.set_paused_at(seat, None);
    }

    #[inline]
    pub fn mark_as_written(&mut self, seat: Seat, param: usize) {
        self.written[param][seat.block] |= 1 << seat.lane;
    }

    pub fn is_written(&self, seat: Seat, param: usize) -> bool {
        self.written[param][seat.block] >> seat.lane & 1 == 1
    }

    #[inline]
    pub fn paused_at(&self, seat: Seat) -> Option<Nanos> {
        let clock = self.clocks.get(seat.in_page()).copied();
        clock.filter(|_| self.paused[seat.block] >> seat.lane & 1 == 1)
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

    /// Reads from all over an agent's storage. Doing so for many agents before stepping any lets
    /// their cache misses overlap.
    #[inline]
    pub fn touch(&self, seat: Seat, world: &World) -> u64 {
        let cell = self.cells[seat.in_page() * world.chart.layout.cells];
        let rows = self.slots(seat.block);
        let (first, last) = (rows[0][seat.lane % LANES], rows[rows.len() - 1][seat.lane % LANES]);
        let params = world.columns.iter().fold(0, |all, column| all ^ column.get(seat.index()));
        cell as u64 ^ u64::from(params) ^ u64::from(first ^ last ^ self.generations[seat.in_page()])
    }

    /// Copies all but an agent's waiting events and its seed.
    #[inline]
    pub fn read(&self, seat: Seat, world: &World, agent: &mut Agent) {
        agent
            .slots
            .iter_mut()
            .zip(self.slots(seat.block))
            .for_each(|(slot, row)| *slot = row[seat.lane % LANES]);
        let cells = &self.cells[seat.in_page() * agent.cells.len()..];
        copy_few(&mut agent.cells, cells);
        agent
            .params
            .iter_mut()
            .zip(world.columns.iter())
            .for_each(|(param, column)| *param = column.get(seat.index()));
        let status = &mut agent.status;
        (status.now, status.quiet_until) = (self.paused_at(seat).unwrap_or(world.now), 0);
        (status.is_whole, status.is_settled) = (agent.slots[0] == ROOT, false);
        agent.work_out_status(&world.chart);
    }

    #[inline]
    pub fn write(&mut self, seat: Seat, world: &World, agent: &Agent) {
        let rows = &mut self.slots[seat.block * self.slots_per_agent..];
        let (block, lane) = (seat.block % BLOCKS, seat.lane % LANES);
        for (slot, (row, &new)) in rows.iter_mut().zip(&agent.slots).enumerate() {
            let old = std::mem::replace(&mut row[lane], new);
            if old != new && slot < world.chart.layout.slots {
                let watches = |state: Ix| {
                    world.watches.of_state.get(usize::from(state)).map_or(&[][..], |list| list)
                };
                watches(old).iter().for_each(|&watch| {
                    self.sightings[watch as usize].matters[block] &= !(1 << lane)
                });
                watches(new)
                    .iter()
                    .for_each(|&watch| self.sightings[watch as usize].matters[block] |= 1 << lane);
            }
        }
        copy_few(&mut self.cells[seat.in_page() * agent.cells.len()..], &agent.cells);
        self.alarms.set(seat, agent.status.now, agent.status.quiet_until);
    }
}

/// Copies as many as both have. For the two cells of a simple chart, calling `memcpy` costs more.
#[inline(always)]
fn copy_few(to: &mut [Nanos], from: &[Nanos]) {
    match (to.len().min(from.len()), to, from) {
        (2, [a, b, ..], [x, y, ..]) => (*a, *b) = (*x, *y),
        (count, to, from) => to[..count].copy_from_slice(&from[..count]),
    }
}
