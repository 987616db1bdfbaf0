//! Saves, recordings and `why`, from the command line.

use std::{fs, path::Path};

use demeanor::{Cx, EventDef, Fsm, Goto, StateDef, from, from_any};
use fastrand::Rng;
use serde_json::json;

use crate::{REPOSITORY, demeanor, folder};

const CHART: &str = "
params: { gold: 0, dist: 30.0 }
states:
  idle: { transitions: [{ if: dist < 10, to: rush }] }
  rush:";

const SCRIPT: [&str; 5] = ["run", "chart.yaml", "--script", "-", "--json"];

#[test]
fn a_save_file_carries_a_machine_to_another_process() {
    let folder = folder(&[
        ("chart.yaml", CHART),
        ("stdin", "set gold 5\nset dist -inf\ntick 2s\nsave game.json"),
    ]);
    assert_eq!(demeanor(folder.path(), &SCRIPT).status, 0);
    fs::write(folder.path().join("stdin"), "load game.json\nexpect-if gold == 5 and dist < -1e30")
        .unwrap();
    let output = demeanor(folder.path(), &SCRIPT);
    let loaded = &output.objects()[1];
    assert_eq!(
        (output.status, &loaded["time"], &loaded["active"], &loaded["log"]),
        (0, &json!(2.0), &json!(["rush"]), &json!([]))
    );

    let whole = fs::read_to_string(folder.path().join("game.json")).unwrap();
    for (bad, complaint) in [
        (&whole[..whole.len() / 2], "cut short"),
        (&whole.replace("\"5\"", "\"6\""), "corrupt"),
        ("[1]", "cannot load"),
    ] {
        fs::write(folder.path().join("game.json"), bad).unwrap();
        let output = demeanor(folder.path(), &SCRIPT);
        assert!(output.status == 1 && output.err.contains(complaint), "{}", output.err);
        assert_eq!(output.objects()[1]["active"], json!(["idle"]));
    }
}

/// These files are never changed: every release has to open them.
#[test]
fn the_chart_and_the_save_of_format_version_1_open_whole() {
    let folder = Path::new(REPOSITORY).join("crates/demeanor-cli/tests/cli/version-1");
    let output = demeanor(&folder, &["run", "chart.yaml", "--script", "resume.script"]);
    assert_eq!((output.status, output.err.as_str()), (0, ""));
}

#[test]
fn why_answers_in_words_and_in_json() {
    let folder = folder(&[("chart.yaml", CHART), ("stdin", "why rush")]);
    let expected =
        json!([{ "kind": "guard-false", "part": "dist < 10", "values": { "dist": 30.0 } }]);
    assert_eq!(demeanor(folder.path(), &SCRIPT).objects()[1]["why"][0]["obstacles"], expected);
    assert!(
        demeanor(folder.path(), &SCRIPT[..4]).out.contains(
            "idle → rush (if dist < 10): the guard `dist < 10` is false with dist = 30.0"
        )
    );
}

#[test]
fn a_during_line_acts_in_its_hook_and_fails_if_that_does_not_run() {
    let folder = folder(&[
        ("chart.yaml", CHART),
        (
            "stdin",
            "during update idle 3 goto rush\nwait 1s\nexpect rush\nduring exit idle set gold 1\ntick 1s",
        ),
    ]);
    let output = demeanor(folder.path(), &SCRIPT);
    assert!(
        output.status == 1
            && output.err.matches("error").count() == 1
            && output.err.contains("line 4 waits for"),
        "{}",
        output.err
    );
}

/// A game whose hooks roll dice, so that only a faithful recording can follow it.
struct World {
    rng: Rng,
    is_angry: bool,
    entries: Vec<String>,
}

fn meddle(world: &mut World, cx: &mut Cx) {
    match world.rng.u8(..24) {
        0 => cx.goto_with("on \"guard\" #1", Goto::default().reenter()),
        1 => cx.send_with("hit", &[("damage", world.rng.i32(..) % 9)]),
        2 => cx.raise("calm"),
        3 => cx.set("dist", world.rng.f32() * 20.0),
        4 | 5 => world.is_angry ^= true,
        _ => {}
    }
}

#[test]
fn a_recording_replays_the_game_with_what_its_hooks_and_guards_did() {
    let states = ["idle", "on \"guard\" #1", "rush"];
    for seed in 0..10 {
        let mut world = World { rng: Rng::with_seed(seed), is_angry: false, entries: Vec::new() };
        let mut builder = Fsm::builder()
            .seed(seed)
            .param("dist", 30.0)
            .param("hp", 100)
            .event(EventDef::new("hit").field("damage", 0));
        for state in states {
            builder = builder
                .state(StateDef::new(state), ())
                .on_update(state, meddle)
                .on_fixed_update(state, meddle)
                .on_exit(state, meddle);
            builder = builder
                .on_enter(state, |world: &mut World, cx| {
                    world.entries.push(format!("enter {}", cx.state()))
                })
                .on_enter(state, meddle);
        }
        let mut brain = builder
            .on_change(meddle)
            .transition(from_any().on("hit").action("hp -= event.damage").then(meddle))
            .transition(
                from("idle").when(|world: &World| world.is_angry).guard("dist < 15").to("rush"),
            )
            .transition(from("rush").on("calm").to("idle").cooldown(0.1))
            .transition(
                from(states[1]).change(|def| def.after = Some("0.1s..0.3s".into())).to("idle"),
            )
            .build()
            .unwrap();
        let folder = folder(&[]);
        demeanor_formats::write(folder.path().join("chart.yaml"), brain.machine().chart().def())
            .unwrap();

        (0..seed * 5).for_each(|_| brain.tick(1.0 / 60.0, &mut world).unwrap());
        world.entries.clear();
        brain.record();
        for frame in 0..200 {
            world.is_angry ^= world.rng.u8(..10) == 0;
            brain.set("dist", world.rng.f32() * 30.0).unwrap();
            brain.offer(["calm", "hit", "unknown"][frame % 3], &mut world).unwrap();
            brain.fixed_update(0.02, &mut world).unwrap();
            brain.tick(world.rng.f32() / 10.0, &mut world).unwrap();
            if frame == 100 {
                brain.add_transition(from("rush").after(0.2).to(states[1]), &mut world).unwrap();
            }
        }
        fs::write(
            folder.path().join("stdin"),
            demeanor_formats::script(&brain.stop_recording().unwrap()),
        )
        .unwrap();

        let output = demeanor(folder.path(), &SCRIPT);
        assert_eq!((output.status, output.err.as_str()), (0, ""));
        let objects = output.objects();
        let logged = objects[1..]
            .iter()
            .flat_map(|object| object["log"].as_array().unwrap())
            .filter_map(|entry| entry.as_str());
        assert_eq!(
            logged.filter(|entry| entry.starts_with("enter")).collect::<Vec<_>>(),
            world.entries
        );
        assert_eq!(
            objects[objects.len() - 1]["params"]["hp"],
            brain.get("hp").unwrap().as_int().unwrap()
        );
        assert!(world.entries.len() > 20);
    }
}
