use std::fs;

use bevy::{asset::AssetLoadFailedEvent, ecs::entity_disabling::Disabled, prelude::*};
use bevy_demeanor::{demeanor::Value, prelude::*};

use crate::{Distance, Log, Rushing, log_after, observed, support::*};

const PATIENT: &str = "
params: { dist: 30.0, hp: 100 }
states:
  idle: { transitions: [{ on: alarm, if: hp < 100 and dist < 10, to: rush }] }
  rush:
";

#[test]
fn what_is_asked_before_the_chart_has_loaded_is_kept_and_an_edit_keeps_the_state() {
    let folder = tempfile::tempdir().unwrap();
    let write = |text: &str| {
        demeanor_formats::write_atomically(folder.path().join("enemy.yaml"), text.as_bytes())
            .unwrap();
    };
    write(PATIENT);
    let mut app = observed(app_in(folder.path(), DemeanorPlugin::default()));
    app.add_systems(
        Update,
        |mut failures: MessageReader<AssetLoadFailedEvent<ChartAsset>>, mut log: ResMut<Log>| {
            log.0.extend(failures.read().map(|failure| failure.error.to_string()));
        },
    );
    let mut brain = Agent::new(app.world().load_asset("enemy.yaml"));
    (0..10_000).for_each(|_| brain.set("hp", 7));
    brain.send("alarm");
    let enemy = app.world_mut().spawn((brain, Distance(1.0))).id();
    until(&mut app, |app| agent(app, enemy).machine().is_some());
    assert_eq!(log_after(&mut app, 0), "+idle -idle +rush*");

    write(&format!("{PATIENT}    transitions: [{{ on: calm, to: idel }}]"));
    until(&mut app, |app| !app.world().resource::<Log>().0.is_empty());
    let error = log_after(&mut app, 2);
    assert!(error.contains("enemy.yaml:6:") && error.contains("did you mean `idle`?"), "{error}");
    assert!(agent(&mut app, enemy).is_in("rush"));

    write(&format!("{PATIENT}    states: {{ fast: }}"));
    until(&mut app, |app| agent(app, enemy).is_in("rush/fast"));
    assert!(log_after(&mut app, 1).ends_with("+fast*"));
    let brain = agent(&mut app, enemy);
    let machine = brain.machine().unwrap();
    assert_eq!(machine.get("hp"), Ok(Value::Int(7)));
    assert_eq!(machine.time_in("rush"), Some(machine.time()));
}

#[test]
fn a_variant_is_reloaded_when_its_base_changes() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        demeanor_formats::write_atomically(folder.path().join(name), text).unwrap()
    };
    fs::create_dir(folder.path().join("ai")).unwrap();
    write("base.yaml", "states: { idle: }");
    write("ai/archer.yaml", "{ extends: ../base.yaml, states: { kite: } }");
    let mut app = app_in(folder.path(), DemeanorPlugin::default());
    let brain = Agent::new(app.world().load_asset("ai/archer.yaml"));
    let archer = app.world_mut().spawn(brain).id();
    until(&mut app, |app| agent(app, archer).is_in("idle"));
    write("base.yaml", "states: { idle: { transitions: [{ to: kite }] } }");
    until(&mut app, |app| agent(app, archer).is_in("kite"));
}

#[test]
fn another_chart_exits_removed_states_and_a_renamed_one_gets_its_marker() {
    let mut app = crate::app();
    let old = chart(&mut app, "states: { charge: { states: { gone: } } }");
    let new = chart(&mut app, "states: { idle: , rush: { formerly: charge } }");
    let enemy = app.world_mut().spawn(Agent::new(old)).id();
    assert_eq!(log_after(&mut app, 1), "+charge +gone");
    agent(&mut app, enemy).set_chart(new);
    assert_eq!(log_after(&mut app, 1), "-gone");
    assert!(app.world().get::<Rushing>(enemy).is_some());
}

#[test]
fn a_model_is_loaded_from_beside_its_chart() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("ai")).unwrap();
    for file in ["duelist.yaml", "duelist.onnx"] {
        fs::copy(format!("../../charts/{file}"), folder.path().join("ai").join(file)).unwrap();
    }
    let mut app = app_in(folder.path(), DemeanorPlugin::default());
    let mut brain = Agent::new(app.world().load_asset("ai/duelist.yaml"));
    brain.send("turn");
    let duelist = app.world_mut().spawn(brain).id();
    until(&mut app, |app| agent(app, duelist).machine().is_some());
    assert!(agent(&mut app, duelist).is_in("strike"));
}

#[test]
fn weights_beside_a_model_and_a_named_encoding_are_read() {
    let mut app = app_in("../demeanor-cli/tests/cli/inputs".as_ref(), DemeanorPlugin::default());
    let server = app.world().resource::<AssetServer>().clone();
    let in_gbk =
        |settings: &mut bevy_demeanor::ChartSettings| settings.encoding = Some("gbk".into());
    let charts = [
        (server.load("external.yaml"), "think"),
        (server.load_builder().with_settings(in_gbk).load("declared-gbk.scxml"), "关闭"),
    ];
    for (chart, state) in charts {
        let entity = app.world_mut().spawn(Agent::new(chart)).id();
        until(&mut app, |app| agent(app, entity).machine().is_some());
        assert!(agent(&mut app, entity).machine().unwrap().chart().state(state).is_ok());
    }
}

#[test]
fn what_is_asked_after_a_change_of_chart_waits_for_it() {
    let mut app = crate::app();
    let old = chart(&mut app, "states: { idle: , rest: }");
    let new = app.world().resource::<Assets<ChartAsset>>().reserve_handle();
    let enemy = app.world_mut().spawn(Agent::new(old)).id();
    app.update();
    let mut brain = agent(&mut app, enemy);
    brain.goto("rest");
    brain.set_chart(new.clone());
    brain.goto("rush");
    assert_eq!(log_after(&mut app, 3), "+idle -idle +rest");

    let late = ChartAsset::parse("late.yaml", "states: { rest: , rush: }").unwrap();
    app.world_mut().resource_mut::<Assets<ChartAsset>>().insert(&new, late).unwrap();
    assert_eq!(log_after(&mut app, 1), "-rest +rush*");
}

#[test]
fn an_agent_that_was_disabled_during_an_edit_gets_the_new_chart() {
    let mut app = crate::app();
    let handle = chart(&mut app, "states: { old: }");
    let enemy = app.world_mut().spawn(Agent::new(handle.clone())).id();
    assert_eq!(log_after(&mut app, 3), "+old");

    app.world_mut().entity_mut(enemy).insert(Disabled);
    let edited = ChartAsset::parse("test.yaml", "states: { new: }").unwrap();
    app.world_mut().resource_mut::<Assets<ChartAsset>>().insert(&handle, edited).unwrap();
    assert_eq!(log_after(&mut app, 3), "");

    // It comes back after the charts were looked at, and before the tick.
    let enable = move |mut commands: Commands| _ = commands.entity(enemy).remove::<Disabled>();
    app.add_systems(Update, enable.in_set(DemeanorSystems::Feed));
    assert_eq!(log_after(&mut app, 2), "-old +new");
}

#[test]
fn an_agent_that_was_disabled_in_a_pause_gets_an_edit_before_its_next_tick() {
    let mut app = crate::app();
    #[derive(Resource)]
    struct Paused;
    app.configure_sets(Update, DemeanorSystems::Tick.run_if(not(resource_exists::<Paused>)));
    let handle = chart(&mut app, "states: { old: }");
    let enemy = app.world_mut().spawn(Agent::new(handle.clone())).id();
    assert_eq!(log_after(&mut app, 3), "+old");

    app.insert_resource(Paused).world_mut().entity_mut(enemy).insert(Disabled);
    let edited = ChartAsset::parse("test.yaml", "states: { new: }").unwrap();
    app.world_mut().resource_mut::<Assets<ChartAsset>>().insert(&handle, edited).unwrap();
    frames(&mut app, 3);
    app.world_mut().entity_mut(enemy).remove::<Disabled>();
    app.world_mut().remove_resource::<Paused>();
    assert_eq!(log_after(&mut app, 1), "-old +new");
}

#[test]
fn a_chart_that_is_set_just_before_a_tick_is_taken_on_in_the_next_frame() {
    let mut app = crate::app();
    let [old, new] = ["states: { old: }", "states: { new: }"].map(|it| chart(&mut app, it));
    app.world_mut().spawn(Agent::new(old));
    assert_eq!(log_after(&mut app, 3), "+old");

    let swap = move |mut agent: Single<&mut Agent>| agent.set_chart(new.clone());
    app.add_systems(Update, swap.run_if(run_once).in_set(DemeanorSystems::Feed));
    assert_eq!(log_after(&mut app, 2), "-old +new");
}
