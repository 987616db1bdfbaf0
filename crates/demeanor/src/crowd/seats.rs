//! Which of a crowd's seats the next agent gets.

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
