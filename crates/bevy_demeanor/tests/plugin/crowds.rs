use bevy::prelude::*;
use bevy_demeanor::prelude::*;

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
    assert_eq!(log_after(&mut app, 1), "+charge");
}
