//! A whole frame of a Bevy app, in which each enemy's distance is fed from a component, and a system
//! counts those that rush.

use std::time::{Duration, Instant};

use bevy_app::{TaskPoolPlugin, prelude::*};
use bevy_asset::{AssetPlugin, DirectAssetAccessExt};
use bevy_demeanor::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use fastrand::Rng;

use crate::{
    everyday::Mode,
    race::{self, Entrant, Round},
};

const FRAME: Duration = Duration::from_millis(16);

#[derive(Component)]
struct Distance {
    enemy: usize,
    value: f32,
}

#[derive(Component, Default)]
struct Rushing;

#[derive(Resource, Default)]
struct Rushes(u64);

/// The hand-written machine.
#[derive(Component)]
struct Brain {
    mode: Mode,
    elapsed: Duration,
}

impl Brain {
    fn tick(&mut self, dist: f32, dt: Duration) {
        loop {
            let next = match self.mode {
                Mode::Idle | Mode::Patrol if dist < 10.0 => Mode::Rush,
                Mode::Rush if dist < 2.0 => Mode::Attack,
                Mode::Rush if dist > 15.0 => Mode::Idle,
                _ => break,
            };
            (self.mode, self.elapsed) = (next, Duration::ZERO);
        }
        self.elapsed += dt;
        let (seconds, next) = match self.mode {
            Mode::Idle => (2, Mode::Patrol),
            Mode::Patrol => (3, Mode::Idle),
            Mode::Attack => (1, if dist < 2.0 { Mode::Attack } else { Mode::Rush }),
            _ => return,
        };
        if let Some(over) = self.elapsed.checked_sub(Duration::from_secs(seconds)) {
            (self.mode, self.elapsed) = (next, over);
        }
    }
}

fn by_hand(app: &mut App) -> impl FnMut(&mut EntityWorldMut) + use<> {
    let think = |time: Res<Time>, mut enemies: Query<(&Distance, &mut Brain)>| {
        enemies.iter_mut().for_each(|(dist, mut brain)| brain.tick(dist.value, time.delta()));
    };
    let count = |brains: Query<&Brain>, mut rushes: ResMut<Rushes>| {
        rushes.0 += brains.iter().filter(|it| it.mode == Mode::Rush).count() as u64;
    };
    app.add_systems(Update, (think, count).chain());
    |enemy| _ = enemy.insert(Brain { mode: Mode::Idle, elapsed: Duration::ZERO })
}

fn with_plugin(app: &mut App) -> bevy_asset::Handle<ChartAsset> {
    let count = |rushing: Query<(), With<Rushing>>, mut rushes: ResMut<Rushes>| {
        rushes.0 += rushing.count() as u64
    };
    app.add_plugins(DemeanorPlugin::default())
        .add_state_marker::<Rushing>("rush")
        .feed_param("dist", |dist: &Distance| dist.value)
        .add_systems(Update, count.after(DemeanorSystems::Tick));
    app.world_mut().add_asset(ChartAsset::from(race::chart(include_str!("../guard.yaml"))))
}

fn as_agents(app: &mut App) -> impl FnMut(&mut EntityWorldMut) + use<> {
    let chart = with_plugin(app);
    move |enemy| _ = enemy.insert(Agent::new(chart.clone()))
}

fn as_members(app: &mut App) -> impl FnMut(&mut EntityWorldMut) + use<> {
    let chart = with_plugin(app);
    let crowd = app.world_mut().spawn(AgentCrowd::new(chart)).id();
    move |enemy| _ = enemy.insert(Member::of(crowd))
}

pub fn agents() -> Vec<Entrant> {
    vec![frames("demeanor", 10_000, as_agents), frames("enum", 10_000, by_hand)]
}

pub fn members() -> Vec<Entrant> {
    vec![frames("demeanor", 100_000, as_members), frames("enum", 100_000, by_hand)]
}

/// `set_up` returns what gives an enemy its machine.
fn frames<F: FnMut(&mut EntityWorldMut)>(
    library: &'static str,
    enemies: usize,
    set_up: fn(&mut App) -> F,
) -> Entrant {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .init_resource::<Rushes>();
    let mut equip = set_up(&mut app);
    let mut rng = Rng::with_seed(7);
    let mut dists: Vec<f32> = (0..enemies).map(|_| rng.f32() * 40.0).collect();
    let ((), bytes) = race::weigh(|| {
        for (enemy, &value) in dists.iter().enumerate() {
            equip(&mut app.world_mut().spawn(Distance { enemy, value }));
        }
        app.update();
    });
    let frames = 2_000_000 / enemies;
    let round = move || {
        let mut time = Duration::ZERO;
        for _ in 0..frames {
            for dist in &mut dists {
                *dist = (*dist + [-0.25, 0.25][usize::from(rng.bool())]).clamp(0.0, 40.0);
            }
            let world = app.world_mut();
            world
                .query::<&mut Distance>()
                .iter_mut(world)
                .for_each(|mut it| it.value = dists[it.enemy]);
            let start = Instant::now();
            app.update();
            time += start.elapsed();
        }
        Round { time, units: enemies * frames, checksum: app.world().resource::<Rushes>().0 }
    };
    Entrant { library, bytes: bytes / enemies as f64, round: Box::new(round) }
}
