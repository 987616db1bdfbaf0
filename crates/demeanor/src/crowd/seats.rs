//! Where a crowd's agents are stored, and which seat the next one gets.

/// The agents in a block, so that a `u64` is a set of them.
pub(super) const LANES: usize = 64;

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
    pub fn in_page(self) -> usize {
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

#[derive(Default)]
pub(super) struct Seats {
    /// How many were ever used.
    pub count: u32,
    /// How many have an agent.
    pub taken: usize,
    /// Those that can be used again, last freed first.
    pub free: Vec<u32>,
    /// Those whose agents' exits the game may yet have to read: until the next tick ends, and until
    /// the one after it does. Counting ticks and not reads keeps ids the same on every computer.
    pub resting: (Vec<u32>, Vec<u32>),
}

impl Seats {
    pub fn end_tick(&mut self) {
        let (soon, later) = &mut self.resting;
        self.free.append(soon);
        std::mem::swap(soon, later);
    }
}

impl Clone for Seats {
    fn clone(&self) -> Self {
        Self { free: self.free.clone(), resting: self.resting.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        (self.count, self.taken) = (source.count, source.taken);
        self.free.clone_from(&source.free);
        self.resting.0.clone_from(&source.resting.0);
        self.resting.1.clone_from(&source.resting.1);
    }
}
