//! The history, breakpoints and answers of a chart that the page runs.

use std::fs;

use demeanor_formats::{Format, ReadOptions};
use demeanor_inspect::{
    Inspector,
    tooling::{Opening, Player},
};
use serde_json::{Value, json};

use crate::page::{ask, view};

const DOOR: &str = "\
params: { key: 0.0 }
events: { push: { data: { force: 0 } } }
states:
  shut: { transitions: [{ on: push, if: event.force > 2, to: open }, { on: slam, to: broken }] }
  open: { transitions: [{ on: push, to: shut }] }
  broken: { type: final }
";

struct Page<'a> {
    inspector: &'a Inspector,
    player: Player<'a>,
}

impl Page<'_> {
    fn run(&mut self, frames: usize) -> Value {
        (0..frames).for_each(|_| self.player.frame());
        view(self.inspector)
    }

    fn obey(&mut self, command: Value) -> Value {
        ask(self.inspector, "POST /api/do", &command.to_string());
        self.run(2)
    }

    fn send(&mut self, event: &str, data: Value) -> Value {
        self.obey(json!({ "do": "send", "event": event, "data": data }))
    }

    fn edit(&mut self, edit: Value) -> Value {
        let revision = &view(self.inspector)["file"]["revision"];
        let request = json!({ "revision": revision, "do": "edit", "edits": [edit] });
        assert!(
            ask(self.inspector, "POST /api/file", &request.to_string()).contains(r#""errors":[]"#)
        );
        self.run(2)
    }
}

fn play(text: &str, test: impl FnOnce(&mut Page)) {
    let (inspector, folder) = (Inspector::on_port(0).unwrap(), tempfile::tempdir().unwrap());
    let path = folder.path().join("chart.yaml");
    fs::write(&path, text).unwrap();
    let read = |source: &demeanor_formats::Source, _: &_| source.def(Format::Yaml);
    let opening = Opening { path, options: ReadOptions::default(), read, may_write: true };
    let mut page =
        Page { player: Player::new(&inspector, opening, 0).unwrap(), inspector: &inspector };
    page.run(2);
    test(&mut page);
}

#[test]
fn a_finished_machine_keeps_its_run_and_says_that_it_goes_nowhere() {
    play(DOOR, |page| {
        let frames = page.send("slam", json!({}))["frame"]["frames"].take();
        assert_eq!(page.run(8000)["frame"]["frames"], frames);
        let failure = page.obey(json!({ "do": "goto", "state": "shut" }))["failure"].take();
        assert!(failure.as_str().unwrap().contains("has finished"));
    });
}

#[test]
fn a_value_that_is_refused_in_the_past_leaves_the_future() {
    play(DOOR, |page| {
        page.run(50);
        let frames = page.obey(json!({ "do": "pause" }))["frame"]["frames"].take();
        let set = |value| json!({ "do": "resume", "frame": 5, "then": { "do": "set", "param": "key", "value": value } });
        let refused = page.obey(set("many"));
        assert!(refused["failure"].is_string() && refused["frame"]["frames"] == frames);
        let frame = page.obey(set("123456.5"))["frame"].take();
        assert_eq!((&frame["frames"], &frame["params"]), (&json!(6), &json!(["123456.5"])));
    });
}

#[test]
fn the_timeline_has_each_short_stay_and_each_region() {
    play(DOOR, |page| {
        for _ in 0..10 {
            page.run(500);
            page.send("push", json!({ "force": "3" }));
            page.send("push", json!({}));
        }
        let lanes = page.run(1)["frame"]["lanes"].to_string();
        assert_eq!(lanes.matches("open").count(), 10);
    });
    play("type: parallel\nstates: { a: , b: , c: , d: , e: , f: }", |page| {
        assert_eq!(page.run(1)["frame"]["lanes"].as_array().unwrap().len(), 6);
    });
}

#[test]
fn why_uses_the_data_that_is_typed() {
    play(DOOR, |page| {
        let obstacles = |force: u8| {
            let data = format!("%7B%22push%22:%7B%22force%22:%22{force}%22%7D%7D");
            let view: Value =
                ask(page.inspector, &format!("GET /api/view?why=open&data={data}"), "")
                    .parse()
                    .unwrap();
            view["frame"]["why"][0]["obstacles"].to_string()
        };
        assert!(obstacles(1).contains("event.force = 1"));
        assert!(!obstacles(3).contains("event.force"));
    });
}

#[test]
fn a_breakpoint_follows_its_state_through_a_rename() {
    play(DOOR, |page| {
        page.obey(json!({ "do": "breakpoint", "state": "open", "on": true }));
        page.edit(json!({ "edit": "move-state", "state": "open", "to": "wide" }));
        let playback = page.send("push", json!({ "force": "3" }))["playback"].take();
        assert_eq!(
            (&playback["breakpoints"], &playback["isPaused"]),
            (&json!(["wide"]), &json!(true))
        );
    });
}

#[test]
fn the_chart_may_get_another_name_while_it_runs() {
    play(&format!("name: door\n{DOOR}"), |page| {
        let view = page.edit(json!({ "edit": "set", "path": ["name"], "value": "gate" }));
        assert_eq!(
            (&view["failure"], &view["frame"]["chart"]),
            (&Value::Null, &view["file"]["chart"])
        );
    });
}
