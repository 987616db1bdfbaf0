//! A selector of three sequences, each a condition and a running task. In every frame the game
//! does a little work for each agent's task.

use bonsai_bt::{Action, BT, Event, RUNNING, Select, Sequence, Status, UpdateArgs};

use crate::{
    crowd::{Agents, FRAME_NANOS, Ours, Scene, mark},
    race::{self, Entrant},
};

const CHART: &str = "
params: { dist: 30.0, hp: 100 }
tree:
  reactive-selector:
    - reactive-sequence: [{ if: hp < 20 }, { task: flee }]
    - reactive-sequence: [{ if: dist < 10 }, { task: attack }]
    - reactive-sequence: [{ if: dist >= 10 }, { task: patrol }]";

pub fn entrants(scene: Scene) -> Vec<Entrant> {
    let chart = race::chart(CHART);
    vec![
        scene.entrant("demeanor", || Ours::new(&chart, |_| ())),
        scene.entrant("bonsai-bt", || Grove(Vec::new())),
    ]
}

#[derive(Clone, Copy)]
enum Leaf {
    IsHurt,
    IsNear,
    IsFar,
    Task(usize),
}

struct Senses {
    dist: f32,
    hp: i32,
}

struct Grove(Vec<BT<Leaf, Senses>>);

impl Agents for Grove {
    fn reserve(&mut self, count: usize) {
        self.0.reserve_exact(count);
    }

    fn spawn(&mut self, dist: f32) {
        let branch = |(task, condition)| {
            Sequence(vec![Action(condition), Action(Leaf::Task(task))]).memory(false)
        };
        let branches =
            [Leaf::IsHurt, Leaf::IsNear, Leaf::IsFar].into_iter().enumerate().map(branch);
        self.0.push(BT::new(Select(branches.collect()).memory(false), Senses { dist, hp: 100 }));
    }

    fn kill(&mut self, index: usize) {
        self.0[index].blackboard_mut().hp = 0;
    }

    fn set_dist(&mut self, index: usize, dist: f32) {
        self.0[index].blackboard_mut().dist = dist;
    }

    fn set_all_dists(&mut self, dists: &[f32]) {
        self.0.iter_mut().zip(dists).for_each(|(tree, dist)| tree.blackboard_mut().dist = *dist);
    }

    fn frame(&mut self) -> u64 {
        let update: Event = UpdateArgs { dt: FRAME_NANOS as bonsai_bt::Float / 1e9 }.into();
        let mut sum = 0_u64;
        for (agent, tree) in self.0.iter_mut().enumerate() {
            tree.tick(&update, &mut |call, senses| {
                let holds = match *call.action {
                    Leaf::IsHurt => senses.hp < 20,
                    Leaf::IsNear => senses.dist < 10.0,
                    Leaf::IsFar => senses.dist >= 10.0,
                    Leaf::Task(task) => {
                        sum = sum.wrapping_add(mark(agent, task));
                        return RUNNING;
                    }
                };
                (if holds { Status::Success } else { Status::Failure }, call.dt)
            });
        }
        sum
    }
}
