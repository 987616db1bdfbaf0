//! Two armies fight until one is dead: `cargo run --release --example battle 50000`.

use std::{error::Error, sync::Arc, time::Instant};

use demeanor::{AgentId, Chart, Crowd, What};
use demeanor_formats::{Format, Source};

const FRAME: f32 = 1.0 / 30.0;
const STATES: [&str; 7] = ["muster", "march", "charge", "fight", "celebrate", "stand", "dead"];

struct Army {
    crowd: Crowd,
    /// By agent index, as are the foes.
    places: Vec<[f32; 2]>,
    foes: Vec<usize>,
    /// In the order of the line of battle.
    living: Vec<AgentId>,
    rng: fastrand::Rng,
}

impl Army {
    /// `facing` is 1 or -1.
    fn new(chart: &Arc<Chart>, size: usize, facing: f32, seed: u64) -> Self {
        let mut crowd = Crowd::with_seed(chart.clone(), seed);
        let living = (0..size).map(|_| crowd.spawn()).collect();
        let ranks = (size.isqrt() / 4).max(1);
        let place = |n| [-facing * (25.0 + (n % ranks) as f32), (n / ranks) as f32];
        Self {
            crowd,
            places: (0..size).map(place).collect(),
            foes: (0..size).collect(),
            living,
            rng: fastrand::Rng::with_seed(seed),
        }
    }

    /// Writes what the soldiers see into the crowd's column.
    fn look(&mut self, enemy: &Army) -> demeanor::Result<()> {
        let (enemy_hp, dists) =
            (enemy.crowd.column::<i32>("hp")?, self.crowd.column_mut::<f32>("dist")?);
        for soldier in self.living.iter().map(|soldier| soldier.index()) {
            if enemy_hp[self.foes[soldier]] <= 0 && !enemy.living.is_empty() {
                let opposite = enemy.living.partition_point(|foe| foe.index() < soldier);
                let nearby = (opposite + self.rng.usize(..16)).saturating_sub(8);
                self.foes[soldier] = enemy.living[nearby.min(enemy.living.len() - 1)].index();
            }
            let ([x, y], [foe_x, foe_y]) = (self.places[soldier], enemy.places[self.foes[soldier]]);
            dists[soldier] = (foe_x - x).hypot(foe_y - y);
        }
        Ok(())
    }

    /// Runs each state's logic over the soldiers that are in it.
    fn act(&mut self, enemy: &mut Army) -> demeanor::Result<()> {
        let (speeds, dists) =
            (self.crowd.column::<f32>("speed")?, self.crowd.column::<f32>("dist")?);
        for soldier in self
            .crowd
            .agents_in("march")?
            .chain(self.crowd.agents_in("charge")?)
            .map(AgentId::index)
        {
            let share = speeds[soldier] * FRAME / dists[soldier].max(1.0);
            for (own, foe) in self.places[soldier].iter_mut().zip(enemy.places[self.foes[soldier]])
            {
                *own += (foe - *own) * share;
            }
        }

        let enemy_hp = enemy.crowd.column_mut::<i32>("hp")?;
        let mut has_losses = false;
        for happening in self.crowd.happenings() {
            match happening.what {
                What::Action(_) => {
                    enemy_hp[self.foes[happening.agent.index()]] -= self.rng.i32(10..40)
                }
                What::Entered(state) => has_losses |= state.is_final(),
                _ => {}
            }
        }
        if has_losses {
            self.living = self.crowd.agents_in("alive")?.collect();
        }
        Ok(())
    }

    fn census(&self) -> demeanor::Result<String> {
        STATES.iter().map(|state| Ok(format!("{:>10}", self.crowd.count_in(state)?))).collect()
    }
}

/// Fights until every survivor stands, and returns the armies.
fn battle(size: usize) -> Result<[Army; 2], Box<dyn Error>> {
    let chart = Source::new("battle.yaml", include_str!("../../../charts/battle.yaml"))
        .chart(Format::Yaml)?;
    let (mut red, mut blue) = (Army::new(&chart, size, 1.0, 1), Army::new(&chart, size, -1.0, 2));
    println!("{:11}{}", "", STATES.map(|state| format!("{state:>10}")).concat());
    let mut is_decided = false;
    for frame in 0.. {
        red.look(&blue)?;
        blue.look(&red)?;
        red.crowd.tick(FRAME)?;
        blue.crowd.tick(FRAME)?;
        red.act(&mut blue)?;
        blue.act(&mut red)?;
        if !is_decided && (red.living.is_empty() || blue.living.is_empty()) {
            is_decided = true;
            red.crowd.broadcast("victory")?;
            blue.crowd.broadcast("victory")?;
        }

        let standing = red.crowd.count_in("stand")? + blue.crowd.count_in("stand")?;
        let is_over = is_decided && standing == red.living.len() + blue.living.len();
        if frame % 150 == 0 || is_over {
            println!(
                "{:4.0}s  red {}\n       blue{}",
                red.crowd.time().as_secs_f32(),
                red.census()?,
                blue.census()?
            );
        }
        if is_over {
            break;
        }
    }
    Ok([red, blue])
}

fn main() -> Result<(), Box<dyn Error>> {
    let size = std::env::args().nth(1).map_or(Some(5000), |size| size.parse().ok());
    let size = size
        .filter(|size| (1..=10_000_000).contains(size))
        .ok_or("give a side's size, from 1 to 10000000")?;
    let start = Instant::now();
    let [red, blue] = battle(size)?;
    println!(
        "{} red and {} blue soldiers are left. That took {:.1?}.",
        red.living.len(),
        blue.living.len(),
        start.elapsed()
    );
    Ok(())
}

#[test]
fn one_side_dies_and_the_survivors_end_up_standing() {
    for size in [1, 300] {
        let armies = battle(size).unwrap();
        let dead = armies.each_ref().map(|army| army.crowd.count_in("dead").unwrap());
        assert!(dead.contains(&size), "{dead:?}");
        assert_eq!(armies.map(|army| size - army.crowd.count_in("stand").unwrap()), dead);
    }
}
