//! Many agents, each with a distance that drifts and hit points that now and then run out.

pub mod guard;
mod ours;

use std::time::Instant;

use fastrand::Rng;
pub use ours::Ours;

use crate::race::{self, Entrant, Round};

const WARM_UP_FRAMES: usize = 300;
const FRAMES_PER_ROUND: usize = 30;
pub const FRAME_NANOS: i64 = 16_000_000;

/// One library's agents, in its own storage.
pub trait Agents: 'static {
    fn reserve(&mut self, count: usize);
    fn spawn(&mut self, dist: f32);
    fn kill(&mut self, index: usize);
    fn set_dist(&mut self, index: usize, dist: f32);
    fn set_all_dists(&mut self, dists: &[f32]);
    /// Runs a frame, and returns the sum of [`mark`] over what it did.
    fn frame(&mut self) -> u64;
}

#[inline]
pub fn mark(agent: usize, what: usize) -> u64 {
    (agent as u64 * 8 + what as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}

#[derive(Clone, Copy)]
pub struct Scene {
    pub agents: usize,
    /// Whether all agents move in each frame, rather than one in a hundred.
    pub is_busy: bool,
}

impl Scene {
    pub fn entrant<A: Agents>(self, library: &'static str, make: impl FnOnce() -> A) -> Entrant {
        let mut game = Game {
            scene: self,
            rng: Rng::with_seed(7),
            dists: Vec::with_capacity(self.agents),
            moves: Vec::with_capacity(self.agents / 100),
        };
        let (mut agents, bytes) = race::weigh(|| {
            let mut agents = make();
            game.warm_up(&mut agents);
            agents
        });
        let parameters = size_of::<f32>() + size_of::<i32>();
        let bytes = bytes / self.agents as f64 - parameters as f64;
        Entrant { library, bytes, round: Box::new(move || game.round(&mut agents)) }
    }
}

/// Makes the same inputs for every library.
struct Game {
    scene: Scene,
    rng: Rng,
    dists: Vec<f32>,
    moves: Vec<(usize, f32)>,
}

impl Game {
    /// Spawns the agents over many frames, so that their timers differ.
    fn warm_up(&mut self, agents: &mut impl Agents) {
        agents.reserve(self.scene.agents);
        for frame in 1..=WARM_UP_FRAMES {
            while self.dists.len() < self.scene.agents * frame / WARM_UP_FRAMES {
                let dist = self.rng.f32() * 40.0;
                self.dists.push(dist);
                agents.spawn(dist);
            }
            agents.frame();
        }
    }

    fn round(&mut self, agents: &mut impl Agents) -> Round {
        let count = self.scene.agents;
        (0..count / 1000).for_each(|_| agents.kill(self.rng.usize(..count)));
        let mut round =
            Round { time: Default::default(), units: count * FRAMES_PER_ROUND, checksum: 0 };
        for _ in 0..FRAMES_PER_ROUND {
            self.drift(agents);
            let start = Instant::now();
            self.moves.iter().for_each(|&(index, dist)| agents.set_dist(index, dist));
            round.checksum = round.checksum.rotate_left(1) ^ agents.frame();
            round.time += start.elapsed();
        }
        round
    }

    fn drift(&mut self, agents: &mut impl Agents) {
        let step = |dist: &mut f32, is_up: bool| {
            *dist = (*dist + if is_up { 0.25 } else { -0.25 }).clamp(0.0, 40.0)
        };
        if self.scene.is_busy {
            for chunk in self.dists.chunks_mut(32) {
                let bits = self.rng.u32(..);
                chunk
                    .iter_mut()
                    .enumerate()
                    .for_each(|(lane, dist)| step(dist, bits >> lane & 1 == 1));
            }
            return agents.set_all_dists(&self.dists);
        }
        self.moves.clear();
        for _ in 0..self.scene.agents / 100 {
            let index = self.rng.usize(..self.scene.agents);
            step(&mut self.dists[index], self.rng.bool());
            self.moves.push((index, self.dists[index]));
        }
    }
}
