//! Two duelists and their sparks under bevy_ggrs's sync test, which rolls back in every frame and
//! compares checksums: `cargo run -p bevy_demeanor --example sync_test`. It needs no window and no network.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_demeanor::{RollbackPlugin, prelude::*};
use bevy_ggrs::{LocalInputs, LocalPlayers, prelude::*};

type Config = GgrsConfig<bool>;

const DUELIST: &str = "
states:
  idle: { transitions: [{ on: attack, to: swing }] }
  swing:
    transitions:
      - { after: 0.1s, do: strike }
      - { after: 0.2s, pick: random, among: [{ to: idle }, { to: stumble }] }
  stumble: { transitions: [{ after: 0.15s, to: idle }] }
";

const SPARK: &str = "states: { glow: { transitions: [{ after: 0.05s, do: vanish }] } }";

#[derive(Component)]
#[require(Rollback)]
struct Player(usize);

#[derive(Component, Clone, Copy, Default, Hash)]
struct Lunge(u32);

#[derive(Component, Default)]
struct Swinging;

#[derive(Resource)]
struct Spark(Handle<ChartAsset>);

fn main() -> Result {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), GgrsPlugin::<Config>::default()))
        // Every player's game needs the same seed.
        .add_plugins((DemeanorPlugin::new(GgrsSchedule).with_seed(7), RollbackPlugin))
        .add_state_marker::<Swinging>("swing")
        .rollback_component_with_copy::<Lunge>()
        .checksum_component_with_hash::<Lunge>()
        .add_systems(ReadInputs, read_inputs)
        .add_systems(
            GgrsSchedule,
            (attack.in_set(DemeanorSystems::Feed), lunge.after(DemeanorSystems::Tick)),
        )
        .add_observer(act)
        .add_observer(|mismatch: On<SyncTestMismatch>| panic!("{:?}", mismatch.event()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));

    // The charts are there before the session starts, so that all players' agents start in the same frame.
    let world = app.world_mut();
    let duelist = world.add_asset(ChartAsset::parse("duelist.yaml", DUELIST)?);
    let spark = world.add_asset(ChartAsset::parse("spark.yaml", SPARK)?);
    world.insert_resource(Spark(spark));
    for number in 0..2 {
        world.spawn((Player(number), Lunge::default(), Agent::new(duelist.clone())));
    }
    let session = SessionBuilder::<Config>::new().with_num_players(2)?.with_check_distance(7);
    world.insert_resource(Session::SyncTest(session.start_synctest_session()?));

    (0..600).for_each(|_| app.update());
    let world = app.world_mut();
    let lunges: Vec<u32> = world.query::<&Lunge>().iter(world).map(|it| it.0).collect();
    assert!(lunges.iter().all(|&it| it > 0));
    println!("600 frames agreed. The duelists have lunged for {lunges:?} of them.");
    Ok(())
}

fn read_inputs(mut commands: Commands, players: Res<LocalPlayers>, mut frame: Local<usize>) {
    *frame += 1;
    let presses = players.0.iter().map(|&number| (number, frame.is_multiple_of(17 + 6 * number)));
    commands.insert_resource(LocalInputs::<Config>(presses.collect()));
}

fn attack(inputs: Res<PlayerInputs<Config>>, mut players: Query<(&Player, &mut Agent)>) {
    for (_, mut agent) in players.iter_mut().filter(|(player, _)| inputs[player.0].0) {
        agent.send("attack");
    }
}

fn lunge(mut swinging: Query<&mut Lunge, With<Swinging>>) {
    swinging.iter_mut().for_each(|mut lunge| lunge.0 += 1);
}

fn act(action: On<Action>, mut commands: Commands, spark: Res<Spark>) {
    if action.is("strike") {
        commands.spawn((Rollback, Agent::new(spark.0.clone())));
    } else {
        commands.entity(action.entity).despawn();
    }
}

#[test]
fn it_passes_its_sync_test() {
    main().unwrap();
}
