use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_demeanor::{RollbackPlugin, demeanor::Save, prelude::*};
use bevy_ggrs::{LocalInputs, RollbackFrameCount, prelude::*};

use crate::{Rushing, support::*};

type Config = GgrsConfig<u8>;

const WANDERER: &str = "
states:
  idle: { transitions: [{ after: 0.05s, pick: random, among: [{ to: rush }, { to: rest }] }] }
  rush: { transitions: [{ on: calm, to: idle }, { after: 0.1s, do: split }] }
  rest: { transitions: [{ after: 0.07s, pick: random, among: [{ to: idle, weight: 3 }, { to: gone }] }] }
  gone: { enter: vanish }";

/// It depends on all that observers and markers have shown, and on the order.
#[derive(Resource, Clone, Copy, Debug, Default, Hash, PartialEq)]
struct Story(u64);

impl Story {
    fn add(&mut self, number: usize) {
        self.0 = self.0.wrapping_mul(31).wrapping_add(number as u64);
    }
}

#[derive(Resource)]
struct Wanderer(Handle<ChartAsset>);

fn game() -> App {
    let story = |app: &mut App| {
        _ = app.rollback_resource_with_copy::<Story>().checksum_resource_with_hash::<Story>()
    };
    let plugins = (
        GgrsPlugin::<Config>::default(),
        DemeanorPlugin::new(GgrsSchedule).with_seed(3),
        RollbackPlugin,
    );
    let mut app = app_in(env!("CARGO_MANIFEST_DIR").as_ref(), (plugins, story));
    let count = |rushing: Query<&Rushing>, mut story: ResMut<Story>| story.add(rushing.count());
    let calm = |frame: Res<RollbackFrameCount>,
                mut agents: Query<&mut Agent>,
                mut members: Query<&mut Member>| {
        if frame.0 % 10 == 0 {
            agents.iter_mut().for_each(|mut it| it.send("calm"));
            members.iter_mut().for_each(|mut it| it.send("calm"));
        }
    };
    let act = |action: On<Action>,
               members: Query<&Member>,
               chart: Res<Wanderer>,
               mut commands: Commands| {
        match members.get(action.entity) {
            _ if action.is("vanish") => commands.entity(action.entity).despawn(),
            Ok(member) => _ = commands.spawn((Rollback, Member::of(member.crowd()))),
            Err(_) => _ = commands.spawn((Rollback, Agent::new(chart.0.clone()))),
        }
    };
    let wanderer = Wanderer(chart(&mut app, WANDERER));
    app.insert_resource(wanderer)
        .init_resource::<Story>()
        .add_state_marker::<Rushing>("rush")
        .add_systems(ReadInputs, |mut commands: Commands| {
            commands.insert_resource(LocalInputs::<Config>([(0, 0), (1, 0)].into_iter().collect()))
        })
        .add_systems(
            GgrsSchedule,
            (count.before(DemeanorSystems::Load), calm.after(DemeanorSystems::Tick)),
        )
        .add_observer(act)
        .add_observer(|it: On<Exited>, mut story: ResMut<Story>| story.add(it.state().index()))
        .add_observer(|mismatch: On<SyncTestMismatch>| panic!("{:?}", mismatch.event()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
    app
}

fn play(app: &mut App, frames_back: usize) -> Story {
    let session = SessionBuilder::<Config>::new().with_check_distance(frames_back);
    app.insert_resource(Session::SyncTest(session.start_synctest_session().unwrap()));
    frames(app, 90);
    *app.world().resource()
}

fn with_agents() -> App {
    let mut app = game();
    let chart = app.world().resource::<Wanderer>().0.clone();
    app.world_mut().spawn_batch((0..12).map(|_| (Rollback, Agent::new(chart.clone())))).count();
    app
}

#[test]
fn agents_that_come_and_go_tell_the_same_story_however_far_they_roll_back() {
    let story = play(&mut with_agents(), 0);
    assert_ne!(story, Story(0));
    assert_eq!([2, 7].map(|it| play(&mut with_agents(), it)), [story; 2]);
}

#[test]
fn members_do_too() {
    let stories = [0, 2, 7].map(|frames_back| {
        let mut app = game();
        let chart = app.world().resource::<Wanderer>().0.clone();
        let crowd = app.world_mut().spawn((Rollback, AgentCrowd::new(chart))).id();
        app.world_mut().spawn_batch((0..12).map(|_| (Rollback, Member::of(crowd)))).count();
        play(&mut app, frames_back)
    });
    assert_eq!(stories, [stories[0]; 3]);
}

#[test]
fn players_who_start_from_the_same_saves_stay_together() {
    let mut host = with_agents();
    play(&mut host, 2);
    let world = host.world_mut();
    let saves: Vec<Save> = world.query::<&Agent>().iter(world).filter_map(Agent::save).collect();
    assert!(!saves.is_empty());
    let message = serde_json::to_string(&(world.resource::<Seeds>(), saves)).unwrap();

    let stories = [0, 5].map(|frames_back| {
        let (mut app, (seeds, saves)): (_, (Seeds, Vec<Save>)) =
            (game(), serde_json::from_str(&message).unwrap());
        app.insert_resource(seeds);
        for save in saves {
            let mut agent = Agent::new(app.world().resource::<Wanderer>().0.clone());
            agent.load(save);
            app.world_mut().spawn((Rollback, agent));
        }
        play(&mut app, frames_back)
    });
    assert_eq!(stories[0], stories[1]);
}
