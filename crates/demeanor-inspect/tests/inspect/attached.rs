//! What holds for a game that has the inspector attached.

use std::{io::Write, net::TcpStream};

use demeanor::{Chart, Crowd, Machine, from};
use demeanor_inspect::Inspector;
use serde_json::json;

use crate::page::{ask, ask_plainly, view};

fn lamp() -> Machine {
    let chart = Chart::builder()
        .param("watts", 0)
        .state("off")
        .state("on")
        .transition(from("off").on("flip").to("on"));
    Machine::new(chart.build().unwrap())
}

#[test]
fn the_history_is_bounded_and_a_stalled_browser_holds_nothing_up() {
    let (inspector, mut lamp) = (Inspector::on_port(0).unwrap(), lamp());
    let mut stalled = TcpStream::connect(inspector.address()).unwrap();
    stalled.write_all(b"POST /api/do HTTP/1.1\r\nHost: loc").unwrap();
    for _ in 0..8000 {
        lamp.tick(0.01, &mut ()).unwrap();
        inspector.watch("lamp", &mut lamp, &mut ());
    }
    let frame = &view(&inspector)["frame"];
    assert_eq!((&frame["frames"], &frame["span"]), (&json!(7200), &json!([8.01, 80.0])));
    assert!(inspector.address().ip().is_loopback());
    let port = inspector.address().port();
    assert!(Inspector::on_port(port).is_err());
    drop(inspector);
    Inspector::on_port(port).unwrap();
}

#[test]
fn the_games_own_recording_goes_on_and_a_bad_poke_is_only_shown() {
    let (inspector, mut lamp) = (Inspector::on_port(0).unwrap(), lamp());
    lamp.record();
    inspector.watch("lamp", &mut lamp, &mut ());
    ask(&inspector, "POST /api/do", r#"{"do": "send", "event": "flip", "data": {}}"#);
    ask(&inspector, "POST /api/do", r#"{"do": "set", "param": "watts", "value": "0.5"}"#);
    inspector.watch("lamp", &mut lamp, &mut ());
    assert!(view(&inspector)["failure"].as_str().unwrap().contains("`watts` is an int"));
    let own = demeanor_formats::script(&lamp.stop_recording().unwrap());
    assert!(own.ends_with("send flip\nexpect /on\n"));
    assert_eq!(ask(&inspector, "GET /history.script", ""), own);
}

#[test]
fn nothing_is_read_or_poked_without_the_secret_of_this_run() {
    let (inspector, other) = (Inspector::on_port(0).unwrap(), Inspector::on_port(0).unwrap());
    let mut lamp = lamp();
    lamp.start(&mut ()).unwrap();
    inspector.watch("lamp", &mut lamp, &mut ());
    let (url, other_url) = (inspector.url(), other.url());
    let [own, wrong] = [&url, &other_url].map(|url| url.split('/').nth(3).unwrap());
    for start in ["", "/", &format!("/{wrong}"), &format!("/{}", &own[1..])] {
        for path in ["/", "/api/view", "/api/chart", "/history.script", "/chart.yaml"] {
            let response = ask_plainly(&inspector, &format!("GET {start}{path}"), "");
            assert!(response.contains(" 403 ") && !response.contains(own), "{response}");
        }
        let flip = r#"{"do": "send", "event": "flip", "data": {}}"#;
        assert!(ask_plainly(&inspector, &format!("POST {start}/api/do"), flip).contains(" 403 "));
    }
    inspector.watch("lamp", &mut lamp, &mut ());
    assert!(lamp.is_in("off"));
    assert!(ask(&inspector, "GET /", "").contains("<title>"));
}

#[test]
fn what_a_reload_lost_is_shown() {
    let (inspector, mut lamp) = (Inspector::on_port(0).unwrap(), lamp());
    lamp.send("flip", &mut ()).unwrap();
    inspector.watch("lamp", &mut lamp, &mut ());
    lamp.reload(Chart::builder().state("off").build().unwrap(), &mut ()).unwrap();
    inspector.watch("lamp", &mut lamp, &mut ());
    assert!(view(&inspector)["losses"].to_string().contains("dropped the state `on`"));
}

#[test]
fn a_watched_crowd_keeps_its_happenings_for_the_game_and_shows_each_once() {
    let inspector = Inspector::on_port(0).unwrap();
    let mut crowd = Crowd::new(lamp().chart().clone());
    crowd.spawn();
    for _ in 0..3 {
        crowd.tick(0.1).unwrap();
        inspector.watch_crowd("lamps", &mut crowd);
    }
    assert_eq!(view(&inspector)["frame"]["log"].as_array().unwrap().len(), 1);
    assert_eq!(crowd.happenings().count(), 1);
}

#[test]
fn time_follows_the_page() {
    let inspector = Inspector::on_port(0).unwrap();
    let scales = [r#"{"do": "speed", "speed": 0.5}"#, r#"{"do": "pause"}"#, r#"{"do": "step"}"#]
        .map(|command| {
            ask(&inspector, "POST /api/do", command);
            view(&inspector);
            [inspector.next_time_scale(), inspector.next_time_scale()]
        });
    assert_eq!(scales, [[0.5, 0.5], [0.0, 0.0], [1.0, 0.0]]);
}

#[test]
fn the_address_for_a_command_line_works_once() {
    let inspector = Inspector::on_port(0).unwrap();
    let [secret, ticket] = [inspector.url(), inspector.one_time_url()]
        .map(|it| it.split('/').nth(3).unwrap().to_owned());
    let answers = [(); 2].map(|()| ask_plainly(&inspector, &format!("GET /{ticket}/"), ""));
    assert_eq!(answers.map(|it| it.contains(&secret)), [true, false]);
}
