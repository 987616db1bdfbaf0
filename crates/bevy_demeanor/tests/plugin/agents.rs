use std::time::Duration;

use bevy::prelude::*;
use bevy_demeanor::{demeanor::Value, prelude::*};

use crate::{Distance, ENEMY, Rushing, app, log_after, observed, support::*};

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

    let second = spawn(&mut app, ENEMY);
    agent(&mut app, second).load(save);
    assert_eq!(log_after(&mut app, 49), "");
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
    assert_eq!(log_after(&mut app, 2), "+idle -idle +rush shout");
    assert!(app.world().get_entity(enemy).is_err());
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
