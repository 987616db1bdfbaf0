use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use bevy_demeanor::{demeanor::Crowd, prelude::*};

use crate::{Distance, ENEMY, Rushing, app, log_after, support::chart};

#[test]
fn members_get_parameters_markers_and_events_through_a_reload_and_leave_with_their_entity() {
    let mut app = app();
    let handle = chart(&mut app, ENEMY);
    let army = app.world_mut().spawn(AgentCrowd::new(handle.clone())).id();
    let [near, _] =
        [5.0, 50.0].map(|at| app.world_mut().spawn((Member::of(army), Distance(at))).id());
    assert_eq!(log_after(&mut app, 1), "+idle -idle +rush* shout* +idle");

    let edited = ChartAsset::parse("test.yaml", &ENEMY.replace("rush", "dash")).unwrap();
    app.world_mut().resource_mut::<Assets<ChartAsset>>().insert(&handle, edited).unwrap();
    assert_eq!(log_after(&mut app, 1), "-rush* +idle -idle +dash shout");

    // An agent without an entity takes the seat, and its doings reach no observer.
    app.world_mut().despawn(near);
    assert_eq!(log_after(&mut app, 2), "-dash");
    let mut agents = app.world_mut().get_mut::<AgentCrowd>(army).unwrap();
    assert_eq!(agents.crowd_mut().unwrap().spawn().index(), 0);
    assert_eq!(log_after(&mut app, 1), "");
    let crowd = app.world().get::<AgentCrowd>(army).unwrap().crowd().unwrap();
    assert_eq!(crowd.count_in("idle"), Ok(2));
}

#[test]
fn members_follow_a_renamed_state_and_join_a_crowd_that_replaces_theirs() {
    let mut app = app();
    let [old, new] = ["states: { charge: }", "states: { rush: { formerly: charge } }"]
        .map(|yaml| chart(&mut app, yaml));
    let army = app.world_mut().spawn(AgentCrowd::new(old.clone())).id();
    let soldier = app.world_mut().spawn(Member::of(army)).id();
    assert_eq!(log_after(&mut app, 1), "+charge");
    app.world_mut().get_mut::<AgentCrowd>(army).unwrap().set_chart(new);
    assert_eq!(log_after(&mut app, 1), "");
    assert!(app.world().get::<Rushing>(soldier).is_some());

    app.world_mut().entity_mut(army).insert(AgentCrowd::new(old));
    assert_eq!(log_after(&mut app, 1), "-rush* +charge");
}

fn army_of_one(app: &mut App, yaml: &str) -> (Entity, Entity) {
    let chart = chart(app, yaml);
    let army = app.world_mut().spawn(AgentCrowd::new(chart)).id();
    (army, app.world_mut().spawn(Member::of(army)).id())
}

fn crowd(app: &mut App, army: Entity) -> &mut Crowd {
    app.world_mut().get_mut::<AgentCrowd>(army).unwrap().into_inner().crowd_mut().unwrap()
}

#[test]
fn members_and_markers_follow_a_load_and_a_restore() {
    let mut app = app();
    let (army, soldier) = army_of_one(&mut app, ENEMY);
    let is_rushing = |app: &App, entity| app.world().get::<Rushing>(entity).is_some();
    log_after(&mut app, 1);
    let calm = crowd(&mut app, army).snapshot();
    let recruit = app.world_mut().spawn(Member::of(army)).id();
    app.update();
    crowd(&mut app, army).broadcast("alarm").unwrap();
    log_after(&mut app, 1);
    let (save, id) =
        (crowd(&mut app, army).save(), app.world().get::<Member>(recruit).unwrap().id());

    // The recruit came later, so it gets a new agent.
    crowd(&mut app, army).restore(&calm).unwrap();
    assert_eq!(log_after(&mut app, 1), "+idle");
    assert!(!is_rushing(&app, soldier) && !is_rushing(&app, recruit));

    app.world_mut().despawn(recruit);
    crowd(&mut app, army).load(&save).unwrap();
    let veteran = app.world_mut().spawn(Member::of_agent(army, id.unwrap())).id();
    assert_eq!(log_after(&mut app, 1), "-idle ~idle =rush* =rush*");
    assert!(is_rushing(&app, soldier) && is_rushing(&app, veteran));
    assert_eq!(crowd(&mut app, army).len(), 2);
}

#[test]
fn a_disabled_member_stands_still_and_leaves_no_agent_behind() {
    let mut app = app();
    let (army, soldier) =
        army_of_one(&mut app, "states: { a: { transitions: [{ after: 50ms, to: b }] }, b: }");
    log_after(&mut app, 2);
    app.world_mut().entity_mut(soldier).insert(Disabled);
    assert_eq!(log_after(&mut app, 10), "");
    app.world_mut().entity_mut(soldier).remove::<Disabled>();
    assert_eq!([log_after(&mut app, 2), log_after(&mut app, 1)], ["", "-a +b"]);
    app.world_mut().entity_mut(soldier).insert(Disabled);
    app.world_mut().despawn(soldier);
    assert_eq!((log_after(&mut app, 0), crowd(&mut app, army).len()), ("-b".into(), 0));
}

#[test]
fn guard_and_task_systems_serve_members() {
    let mut app = app();
    app.add_guard("is_placed", |In(it): In<Entity>, all: Query<&Distance>| all.contains(it));
    app.add_task("walk", |_: In<Entity>| TaskStatus::Success);
    let (_, soldier) = army_of_one(
        &mut app,
        "
        states:
          wait: { transitions: [{ if: is_placed(), to: go }] }
          go: { tree: { sequence: [{ task: walk }, { do: arrive }] } }",
    );
    assert_eq!(log_after(&mut app, 2), "+wait");
    app.world_mut().entity_mut(soldier).insert(Distance(1.0));
    assert_eq!(log_after(&mut app, 2), "-wait +go >walk arrive");
}

#[test]
fn observers_hear_what_the_game_has_already_read_from_the_crowd() {
    let mut app = app();
    let (army, soldier) = army_of_one(&mut app, ENEMY);
    assert_eq!(log_after(&mut app, 2), "+idle");
    let id = app.world().get::<Member>(soldier).unwrap().id().unwrap();

    let crowd = crowd(&mut app, army);
    let read = |crowd: &Crowd| crowd.happenings().count();
    crowd.send(id, "alarm").unwrap();
    assert_eq!(read(crowd), 3);
    crowd.goto(id, "rest").unwrap();
    assert_eq!(read(crowd), 2);
    assert_eq!(log_after(&mut app, 1), "-idle +rush* shout* -rush* +rest");
    assert_eq!(read(self::crowd(&mut app, army)), 0);
}
