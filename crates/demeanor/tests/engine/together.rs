//! Features that each have tests of their own, all at once.

use demeanor::{AgentId, Crowd, CrowdSave, Named, What};

use crate::support::chart;

const BOSS: &str = "
type: parallel
params: { hp: 100, speed: 0.0 }
clips: { Slam: { length: 1s, loop: false }, Walk: { length: 1s }, Run: { length: 0.5s } }
states:
  legs: { clip: { blend: speed, points: { 0: Walk, 4: Run } } }
  arms:
    layer: arms
    states:
      hunt:
        clip: Aim
        tree: { sequence: [{ task: close_in }, { wait: 1s }, { do: roar }] }
        transitions: [{ on: done, if: sees(), to: slam }]
      slam:
        clip: Slam
        fade: 0.5s
        lock: 100%
        transitions: [{ if: hp < 50, to: hunt }]";

fn story(crowd: &Crowd, boss: AgentId) -> String {
    let own = crowd.happenings().filter(|it| it.agent == boss);
    let words = own.map(|it| match it.what {
        What::Entered(state) => format!("+{state}"),
        What::Exited(state) => format!("-{state}"),
        What::Action(action) => action.to_string(),
        What::TaskStarted(task) => format!(">{task}"),
        other => format!("{other:?}"),
    });
    words.collect::<Vec<_>>().join(" ")
}

fn weights(crowd: &Crowd, boss: AgentId) -> Vec<(&str, f32)> {
    crowd.clips(boss).unwrap().map(|it| (it.clip.name(), it.weight)).collect()
}

#[test]
fn a_tree_in_a_region_with_clips_runs_in_a_crowd_and_is_saved_reloaded_and_explained() {
    let mut crowd = Crowd::new(chart(BOSS));
    let boss = (0..100).map(|_| crowd.spawn()).last().unwrap();
    crowd.set(boss, "speed", 1.0).unwrap();
    crowd.answer(boss, "sees", true).unwrap();
    crowd.tick(0.1).unwrap();
    assert_eq!(
        crowd.why(boss, "slam").unwrap()[0].to_string(),
        "arms/hunt → slam (on done, if sees()): its tree is running the task `close_in`; it waits for the event `done`"
    );
    assert_eq!(crowd.finish_task(boss, "close_in", true), Ok(true));
    [0.1, 0.5].into_iter().for_each(|dt| crowd.tick(dt).unwrap());
    assert_eq!(story(&crowd, boss), "+legs +arms +hunt >close_in");

    // Half-way through the wait, the game is saved, loaded and patched.
    let text = serde_json::to_string(&(crowd.save(), boss)).unwrap();
    let (save, boss): (CrowdSave, AgentId) = serde_json::from_str(&text).unwrap();
    let mut later = Crowd::new(chart(BOSS));
    assert_eq!((later.load(&save), later.checksum()), (Ok(Vec::new()), crowd.checksum()));
    assert_eq!(story(&later, boss), "Loaded(legs) Loaded(arms) Loaded(hunt)");
    let patched = BOSS
        .replace("  hunt:\n", "  stalk:\n        formerly: hunt\n")
        .replace("to: hunt", "to: stalk");
    assert_eq!(later.reload(chart(&patched)), Ok(Vec::new()));

    later.tick(0.5).unwrap();
    assert_eq!(story(&later, boss), "roar -stalk +slam");
    later.set(boss, "hp", 10).unwrap();
    later.tick(0.25).unwrap();
    assert_eq!(weights(&later, boss), [("Walk", 0.75), ("Run", 0.25), ("Aim", 0.5), ("Slam", 0.5)]);
    assert_eq!(
        later.why(boss, "stalk").unwrap()[0].to_string(),
        "arms/slam → stalk (if hp < 50): `arms/slam` is locked for another 0.75s"
    );
    assert_eq!(later.current(boss).map(Named::name), Some("legs"));
    assert_eq!(later.agents_running("close_in").unwrap().count(), 99);
}
