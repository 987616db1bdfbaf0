//! Files of each format version. They are never changed: every release has to open them whole.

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

fn read_version_2(name: &str) -> Vec<u8> {
    read(&format!("../version-2/{name}"))
}

fn brawler() -> std::sync::Arc<demeanor::Chart> {
    demeanor_formats::load(format!("{FOLDER}/../version-2/chart.yaml")).unwrap()
}

// These were taken 0.5s into a stun, which came 0.1s into a jab. Two taunts wait, and so does the order to taunt again.

#[test]
fn a_machine_resumes_from_version_2_with_its_stack_and_its_orders() {
    let json = serde_json::from_slice(&read_version_2("machine.json")).unwrap();
    for save in [json, postcard::from_bytes(&read_version_2("machine.postcard")).unwrap()] {
        let mut rig = Rig {
            machine: Machine::new(brawler()),
            game: Game::default(),
            start_log: String::new(),
        };
        assert_eq!(rig.machine.load(&save, &mut ()), Ok(Vec::new()));
        assert_eq!(
            (rig.get("stamina"), rig.machine.get_as("stance")),
            (Value::Float(9.5), Ok("high"))
        );
        assert_eq!(
            [0.49, 0.02, 0.13].map(|dt| rig.tick(dt)),
            ["", "-stunned jab) laugh laugh laugh", "strike(2.0)"]
        );
    }
}

#[test]
fn a_crowd_resumes_from_version_2_with_a_paused_agent_and_what_was_unread() {
    let json: (_, [_; 2]) = serde_json::from_slice(&read_version_2("crowd.json")).unwrap();
    for (save, [running, paused]) in
        [json, postcard::from_bytes(&read_version_2("crowd.postcard")).unwrap()]
    {
        let mut crowd = Crowd::new(brawler());
        assert_eq!(crowd.load(&save), Ok(Vec::new()));
        assert!(
            crowd
                .happenings()
                .any(|it| it.agent == running && matches!(it.what, What::Suspended(_)))
        );
        crowd.tick(0.55).unwrap();
        assert!(crowd.is_in(running, "jab") && crowd.is_in(paused, "stunned"));
    }
}

#[test]
fn a_state_object_comes_back_from_version_2() {
    #[derive(Default, serde::Serialize, serde::Deserialize)]
    struct Patrol {
        walked: f32,
    }
    impl demeanor::State<()> for Patrol {}
    let mut guard = demeanor::Fsm::builder()
        .saving_objects()
        .state("patrol", Patrol::default())
        .build()
        .unwrap();
    assert_eq!(
        guard.load(&serde_json::from_slice(&read_version_2("objects.json")).unwrap(), &mut ()),
        Ok(Vec::new())
    );
    assert_eq!(guard.object::<Patrol>("patrol").map(|it| it.walked), Some(1.5));
}
