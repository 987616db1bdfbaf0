//! A member takes the orders that an agent does, to the same effect.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_demeanor::{demeanor::Save, prelude::*};

use crate::{Distance, ENEMY, Rushing, app, log_after, support::*};

fn member(app: &mut App, entity: Entity) -> Mut<'_, Member> {
    app.world_mut().get_mut(entity).unwrap()
}

fn read<T: 'static>(app: &mut App, read: fn(&Members, &Member) -> T) -> T {
    let system = move |members: Members, member: Single<&Member>| read(&members, &member);
    app.world_mut().run_system_once(system).unwrap()
}

fn lone_member(app: &mut App, yaml: &str) -> Entity {
    let crowd = AgentCrowd::new(chart(app, yaml));
    let crowd = app.world_mut().spawn(crowd).id();
    app.world_mut().spawn((Member::of(crowd), Distance(20.0))).id()
}

macro_rules! story {
    ($app:ident, $entity:ident, $brain:ident, $save:expr) => {{
        $brain(&mut $app, $entity).set("hp", 50);
        $brain(&mut $app, $entity).send_with("hit", &[("damage", 8)]);
        $brain(&mut $app, $entity).send("alarm");
        let mut logs = vec![log_after(&mut $app, 30)];
        $brain(&mut $app, $entity).push("rest");
        let save: Save = $save;
        logs.push(log_after(&mut $app, 1));
        $brain(&mut $app, $entity).pop();
        $brain(&mut $app, $entity).offer("unheard");
        $brain(&mut $app, $entity).goto("idle");
        logs.push(log_after(&mut $app, 1));
        $brain(&mut $app, $entity).stop();
        logs.push(log_after(&mut $app, 2));
        $app.world_mut().get_mut::<Distance>($entity).unwrap().0 = 1.0;
        $brain(&mut $app, $entity).restart();
        logs.push(log_after(&mut $app, 1));
        $brain(&mut $app, $entity).load(save);
        $brain(&mut $app, $entity).pop();
        logs.push(log_after(&mut $app, 69));
        assert!($app.world().get::<Rushing>($entity).is_some());
        logs.push(log_after(&mut $app, 1));
        logs
    }};
}

#[test]
fn a_member_tells_the_story_that_an_agent_does() {
    let (mut alone, mut among) = (app(), app());
    let brain = Agent::new(chart(&mut alone, ENEMY));
    let (hero, extra) =
        (alone.world_mut().spawn((brain, Distance(20.0))).id(), lone_member(&mut among, ENEMY));
    let expected = story!(alone, hero, agent, agent(&mut alone, hero).save().unwrap());
    assert_eq!(
        story!(among, extra, member, read(&mut among, |all, it| all.save(it).unwrap())),
        expected
    );
    assert_eq!(expected[4], "+idle -idle +rush* shout*");
    assert_eq!(read(&mut among, |all, it| all.machine(it).unwrap().get_as::<i32>("hp")), Ok(42));
    assert!(read(&mut among, |all, it| all.is_in(it, "rest")));
}

#[test]
fn a_member_ends_a_task_and_answers_a_guard() {
    let mut app = app();
    let yaml = "states: { a: { tree: { task: dig(3) }, transitions: [{ on: done, if: rich(), to: b }] }, b: { tags: done } }";
    let digger = lone_member(&mut app, yaml);
    app.update();
    assert_eq!(read(&mut app, |all, it| all.task_args(it, "dig").unwrap().to_string()), "(3)");
    let run = read(&mut app, |all, it| all.task_run(it, "dig").unwrap());
    member(&mut app, digger).answer("rich", true);
    member(&mut app, digger).finish_task(run, true);
    app.update();
    assert!(read(&mut app, |all, it| all.has_tag(it, "done")));
}

#[test]
fn a_crowds_save_has_the_orders_that_wait() {
    let mut app = app();
    let soldier = lone_member(&mut app, ENEMY);
    app.update();
    member(&mut app, soldier).send("alarm");
    let save = read(&mut app, |all, it| all.save_crowd(it.crowd(), [it]).unwrap());
    let mut crowd = read(&mut app, |all, it| all.get(it).unwrap().0.clone());
    assert_eq!(crowd.count_in("rush"), Ok(0));
    crowd.load(&save).unwrap();
    assert_eq!(crowd.count_in("rush"), Ok(1));
}
