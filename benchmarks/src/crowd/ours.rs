//! Demeanor's agents, for any chart that has `dist` and `hp`.

use std::{sync::Arc, time::Duration};

use demeanor::{Chart, Crowd, ParamId, What};

use super::{Agents, FRAME_NANOS, mark};

pub struct Ours {
    pub crowd: Crowd,
    dist: ParamId,
}

impl Ours {
    pub fn new(chart: &Arc<Chart>, tune: impl FnOnce(&mut Crowd)) -> Self {
        let mut crowd = Crowd::new(chart.clone());
        tune(&mut crowd);
        Self { crowd, dist: chart.param("dist").expect("the chart has it").id() }
    }
}

impl Agents for Ours {
    fn reserve(&mut self, count: usize) {
        self.crowd.reserve(count);
    }

    fn spawn(&mut self, dist: f32) {
        let agent = self.crowd.spawn();
        self.set_dist(agent.index(), dist);
    }

    fn kill(&mut self, index: usize) {
        let agent = self.crowd.agent_at(index).expect("none is despawned");
        self.crowd.set(agent, "hp", 0).expect("the chart has it");
    }

    #[inline]
    fn set_dist(&mut self, index: usize, dist: f32) {
        let agent = self.crowd.agent_at(index).expect("none is despawned");
        self.crowd.set(agent, self.dist, dist).expect("it is a float");
    }

    fn set_all_dists(&mut self, dists: &[f32]) {
        self.crowd.column_mut(self.dist).expect("it is a float").copy_from_slice(dists);
    }

    fn frame(&mut self) -> u64 {
        self.crowd.tick(Duration::from_nanos(FRAME_NANOS as u64)).expect("it has no endless loop");
        let mut sum = 0_u64;
        for task in self.crowd.chart().tasks() {
            let running = self.crowd.agents_running(task).expect("it is the chart's");
            running.for_each(|agent| sum = sum.wrapping_add(mark(agent.index(), task.index())));
        }
        self.crowd.happenings().fold(sum, |sum: u64, happening| match happening.what {
            What::Entered(state) => sum.wrapping_add(mark(happening.agent.index(), state.index())),
            _ => sum,
        })
    }
}
