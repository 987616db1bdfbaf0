//! Files of format version 1. They are never changed: every release has to open them whole.

use demeanor::{Crowd, Machine, Value, What};

use crate::support::{Game, Rig};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engine/version-1");

fn read(name: &str) -> Vec<u8> {
    std::fs::read(format!("{FOLDER}/{name}")).unwrap()
}

// Both saves were taken 1.75s into a hunt, after a stun, a hit of 20 and a taunt, with `close_in` done.

#[test]
fn a_machine_resumes_from_a_binary_save_under_the_chart_in_each_format() {
    for file in ["chart.yaml", "chart.csv", "chart.xlsx"] {
        let machine = Machine::new(demeanor_formats::load(format!("{FOLDER}/{file}")).unwrap());
        let game = Game { true_guards: ["sees".to_owned()].into(), ..Game::default() };
        let mut rig = Rig { machine, game, start_log: String::new() };
        let save = postcard::from_bytes(&read("machine.postcard")).unwrap();
        assert_eq!(rig.machine.load(&save, &mut ()), Ok(Vec::new()), "{file}");
        assert_eq!((rig.get("hp"), rig.send("stun")), (Value::Int(80), String::new()));
        let logs = [0.25, 0.5, 1.5].map(|dt| rig.tick(dt));
        assert_eq!(logs, ["", "-hunt +slam crash laugh", "-slam +hunt roar >close_in"]);
    }
}

#[test]
fn a_crowd_resumes_from_a_save_in_json() {
    let mut crowd = Crowd::new(demeanor_formats::load(format!("{FOLDER}/chart.yaml")).unwrap());
    let (save, boss) = serde_json::from_slice(&read("crowd.json")).unwrap();
    assert_eq!((crowd.load(&save), crowd.len()), (Ok(Vec::new()), 1));
    assert_eq!((crowd.get(boss, "hp"), crowd.send(boss, "stun")), (Ok(Value::Int(80)), Ok(false)));
    [0.25, 0.5].into_iter().for_each(|dt| crowd.tick(dt).unwrap());
    let actions = crowd.happenings().filter(|it| matches!(it.what, What::Action(_)));
    assert_eq!(
        format!("{:?}", actions.map(|it| it.what).collect::<Vec<_>>()),
        "[Action(crash), Action(laugh)]"
    );
    assert_eq!(crowd.spawn().index(), 0);
}
