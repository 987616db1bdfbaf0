use std::time::Duration;

use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_demeanor::{demeanor::Value, prelude::*};

use crate::{Distance, ENEMY, Log, Rushing, app, log_after, observed, support::*};

fn spawn(app: &mut App, yaml: &str) -> Entity {
    let chart = chart(app, yaml);
    app.world_mut().spawn(Agent::new(chart)).id()
}

#[test]
fn a_component_feeds_a_parameter_and_observers_see_the_marker_from_entry_to_exit() {
    let mut app = app();
    let enemy = spawn(&mut app, ENEMY);
    assert_eq!(log_after(&mut app, 2), "+idle");
    app.world_mut().entity_mut(enemy).insert(Distance(5.0));
    assert_eq!(log_after(&mut app, 99), "-idle +rush* shout*");
    assert_eq!(log_after(&mut app, 1), "-rush* +rest");
    assert!(app.world().get::<Rushing>(enemy).is_none());
}

#[test]
fn mistakes_are_passed_over_and_the_rest_is_carried_out_in_order() {
    let mut app = app();
    let enemy = spawn(&mut app, ENEMY);
    app.update();
    let mut brain = agent(&mut app, enemy);
    brain.set("hpp", 1);
    brain.send("alram");
    brain.goto("nowhere");
    brain.send_with("hit", &[("damage", 30)]);
    brain.set("hp", 50);
    brain.send_with("hit", &[("damage", 5)]);
    brain.goto("rest");
    assert_eq!(log_after(&mut app, 1), "+idle -idle +rest");
    assert_eq!(agent(&mut app, enemy).machine().unwrap().get("hp"), Ok(Value::Int(45)));
}

#[test]
fn systems_answer_guards_and_work_on_tasks() {
    let mut app = app();
    app.add_guard("is_far", |In(entity): In<Entity>, all: Query<&Distance>| {
        all.get(entity).is_ok_and(|distance| distance.0 > 2.0)
    });
    app.add_task("walk", |In(entity): In<Entity>, mut all: Query<&mut Distance>| {
        let mut distance = all.get_mut(entity).unwrap();
        distance.0 -= 1.0;
        if distance.0 > 0.0 { TaskStatus::Running } else { TaskStatus::Success }
    });
    let walker = spawn(
        &mut app,
        "
        params: { dist: 0.0 }
        states:
          wait: { transitions: [{ if: is_far(), to: go }] }
          go: { tree: { task: walk }, transitions: [{ on: [done, stop], to: there }] }
          there:",
    );
    assert_eq!(log_after(&mut app, 3), "+wait");
    app.world_mut().entity_mut(walker).insert(Distance(3.0));
    assert_eq!(log_after(&mut app, 3), "-wait +go >walk");
    assert_eq!(log_after(&mut app, 1), "-go +there");

    app.world_mut().entity_mut(walker).insert(Distance(9.0));
    agent(&mut app, walker).goto("go");
    frames(&mut app, 2);
    agent(&mut app, walker).send("stop");
    assert_eq!(log_after(&mut app, 5), "-there +go >walk -go !walk +there");
    assert_eq!(app.world().get::<Distance>(walker).unwrap().0, 7.0);
}

#[test]
fn a_loaded_save_moves_the_markers_and_enters_nothing() {
    let mut app = app();
    let first = spawn(&mut app, ENEMY);
    agent(&mut app, first).send("alarm");
    log_after(&mut app, 50);
    let save = agent(&mut app, first).machine().unwrap().save();
    app.world_mut().despawn(first);
    assert_eq!(log_after(&mut app, 0), "-rush*");

    let second = spawn(&mut app, ENEMY);
    agent(&mut app, second).load(save);
    assert_eq!(log_after(&mut app, 49), "=rush*");
    assert!(app.world().get::<Rushing>(second).is_some());
    assert_eq!(log_after(&mut app, 1), "-rush* +rest");
}

#[test]
fn a_marker_for_two_states_is_there_while_either_is_active() {
    let mut app = app();
    app.add_state_marker::<Rushing>("charge");
    let enemy = spawn(&mut app, "states: { charge: , rush: , idle: }");
    for (state, is_marked) in [("rush", true), ("charge", true), ("idle", false), ("rush", true)] {
        agent(&mut app, enemy).goto(state);
        app.update();
        assert_eq!(app.world().get::<Rushing>(enemy).is_some(), is_marked, "in {state}");
    }
}

#[test]
fn an_observer_may_despawn_the_agent() {
    let mut app = app();
    let enemy = spawn(&mut app, ENEMY);
    app.world_mut().entity_mut(enemy).observe(|exited: On<Exited>, mut commands: Commands| {
        if exited.is("idle") {
            commands.entity(exited.entity).despawn();
        }
    });
    agent(&mut app, enemy).send("alarm");
    assert_eq!(log_after(&mut app, 2), "+idle -idle +rush shout -rush");
    assert!(app.world().get_entity(enemy).is_err());
}

#[test]
fn an_agent_stops_while_its_entity_has_its_components_even_if_it_is_disabled() {
    let mut app = app();
    let enemy = spawn(&mut app, "states: { rush: { tree: { task: run }, exit: release } }");
    app.world_mut().entity_mut(enemy).insert(Distance(3.0));
    app.add_observer(
        |it: On<Action>, all: Query<&Distance, Allow<Disabled>>, mut log: ResMut<Log>| {
            log.0.push(all.get(it.entity).unwrap().0.to_string());
        },
    );
    log_after(&mut app, 1);
    app.world_mut().entity_mut(enemy).insert(Disabled);
    app.world_mut().despawn(enemy);
    let log = log_after(&mut app, 0);
    assert!(log.starts_with("-rush !run") && log.contains("release") && log.contains('3'), "{log}");
}

const SENTRY: &str = "
params: { dist: 30.0 }
states:
  idle: { transitions: [{ on: alarm, if: sees() and dist < 10, to: rush }] }
  rush:";

#[test]
fn an_agent_can_be_despawned_in_a_world_without_the_plugin() {
    let mut world = World::new();
    let enemy = world.spawn(Agent::new(default())).id();
    assert!(world.despawn(enemy));
}

#[test]
fn waiting_orders_and_answers_are_saved() {
    let mut app = app();
    let first = spawn(&mut app, SENTRY);
    log_after(&mut app, 1);
    let mut brain = agent(&mut app, first);
    brain.answer("sees", true);
    brain.offer("unheard-of");
    brain.set("dist", 1.0);
    brain.send("alarm");
    let save = brain.machine().unwrap().save();
    app.world_mut().despawn(first);
    let second = spawn(&mut app, SENTRY);
    agent(&mut app, second).load(save.clone());
    assert_eq!(agent(&mut app, second).save(), Some(save));
    assert_eq!(log_after(&mut app, 1), "-idle =idle -idle +rush*");
}

#[test]
fn a_restarted_agent_is_fed_and_answered_before_it_starts() {
    let mut app = app();
    app.add_guard("sees", |_: In<Entity>| true);
    let sentry = spawn(&mut app, &SENTRY.replace("on: alarm, ", ""));
    app.world_mut().entity_mut(sentry).insert(Distance(1.0));
    log_after(&mut app, 1);
    agent(&mut app, sentry).restart();
    assert_eq!(log_after(&mut app, 1), "-rush* +idle -idle +rush*");
}

#[test]
fn seeds_differ_unless_the_plugin_fixes_them_and_a_rollback_repeats_them() {
    let seed_of_next = |app: &mut App| {
        let enemy = spawn(app, ENEMY);
        app.update();
        agent(app, enemy).machine().unwrap().seed()
    };
    let fixed =
        || app_in(env!("CARGO_MANIFEST_DIR").as_ref(), DemeanorPlugin::default().with_seed(7));
    let (mut first, mut second) = (fixed(), fixed());
    let seeds = *first.world().resource::<Seeds>();
    let drawn = [seed_of_next(&mut first), seed_of_next(&mut first)];
    first.insert_resource(seeds);
    assert_eq!([seed_of_next(&mut first), seed_of_next(&mut second)], [drawn[0]; 2]);
    assert!(drawn[0] != drawn[1] && seed_of_next(&mut app()) != seed_of_next(&mut app()));
}

/// What Bevy logs in some frames.
fn logged(app: &mut App, count: usize) -> String {
    use bevy::{ecs::schedule::SingleThreadedExecutor, log};
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    // With only one subscriber, `tracing` lets another test's thread decide that a line is never logged.
    let _second = log::tracing::Dispatch::new(log::tracing::subscriber::NoSubscriber::new());
    let file = tempfile::NamedTempFile::new().unwrap();
    let subscriber = log::tracing_subscriber::fmt().with_writer(file.reopen().unwrap()).finish();
    log::tracing::subscriber::with_default(subscriber, || frames(app, count));
    std::fs::read_to_string(file).unwrap()
}

#[test]
fn losses_unanswered_guards_and_failing_systems_are_logged_once() {
    let mut app = app();
    app.add_guard("hears", |_: In<Entity>, _: Single<&Distance>| true);
    let [old, new] =
        ["states: { gone: }", "states: { a: { transitions: [{ if: hears() or sees(), to: a }] } }"]
            .map(|yaml| chart(&mut app, yaml));
    let agents = [(); 2].map(|()| app.world_mut().spawn(Agent::new(old.clone())).id());
    app.update();
    agents.into_iter().for_each(|it| agent(&mut app, it).set_chart(new.clone()));
    let text = logged(&mut app, 5);
    let counts = ["dropped the state `gone`", "guard `sees()`", "the guard `hears`"]
        .map(|it| text.matches(it).count());
    assert_eq!(counts, [1; 3], "{text}");
}

#[test]
fn in_fixed_update_the_clock_moves_in_fixed_steps() {
    let folder = env!("CARGO_MANIFEST_DIR").as_ref();
    let mut app = observed(app_in(folder, DemeanorPlugin::new(FixedUpdate)));
    app.insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(40)));
    let enemy = spawn(&mut app, ENEMY);
    app.world_mut().entity_mut(enemy).insert(Distance(1.0));
    assert_eq!(log_after(&mut app, 11), "+idle -idle +rush* shout*");
    assert_eq!(agent(&mut app, enemy).machine().unwrap().time(), Duration::from_millis(80));
}

#[test]
fn a_marker_stays_while_any_state_of_its_name_is_active_and_goes_with_the_agent() {
    let mut app = app();
    let twins = spawn(
        &mut app,
        "
        type: parallel
        states:
          left: { states: { rush: { transitions: [{ on: calm, to: rest }] }, rest: } }
          right: { states: { rush: } }",
    );
    agent(&mut app, twins).send("calm");
    app.update();
    assert!(agent(&mut app, twins).is_in("rest") && app.world().get::<Rushing>(twins).is_some());
    app.world_mut().entity_mut(twins).remove::<Agent>();
    app.update();
    assert!(app.world().get::<Rushing>(twins).is_none());
}
