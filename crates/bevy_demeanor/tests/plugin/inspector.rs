use std::{
    io::{Read, Write},
    net::TcpStream,
};

use bevy::prelude::*;
use bevy_demeanor::{Inspection, InspectorPlugin, prelude::*};

use crate::{ENEMY, log_after, observed, support::*};

fn ask(app: &App, request: &str, body: &str) -> String {
    let mut stream = TcpStream::connect(app.world().resource::<Inspection>().address()).unwrap();
    let url = app.world().resource::<Inspection>().url();
    let request = request.replacen('/', &format!("/{}/", url.split('/').nth(3).unwrap()), 1);
    let head = "HTTP/1.0\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length";
    write!(stream, "{request} {head}: {}\r\n\r\n{body}", body.len()).unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    response
}

#[test]
fn the_page_lists_agents_and_its_events_reach_observers_while_time_is_paused() {
    let mut app = observed(app_in(
        env!("CARGO_MANIFEST_DIR").as_ref(),
        (DemeanorPlugin::default(), InspectorPlugin::on_port(0)),
    ));
    let chart = chart(&mut app, ENEMY);
    let enemy = app.world_mut().spawn((Agent::new(chart.clone()), Name::new("Orc"))).id();
    app.world_mut().spawn((AgentCrowd::new(chart), Name::new("Horde")));
    log_after(&mut app, 1);
    let view = ask(&app, "GET /api/view", "");
    assert!(view.contains("\"Orc ") && view.contains("\"Horde "), "{view}");

    ask(&app, "POST /api/do", &format!(r#"{{"do": "select", "name": "Orc {enemy}"}}"#));
    ask(&app, "POST /api/do", r#"{"do": "send", "event": "alarm", "data": {}}"#);
    ask(&app, "POST /api/do", r#"{"do": "pause"}"#);
    assert_eq!(log_after(&mut app, 2), "-idle +rush* shout*");
    assert_eq!(agent(&mut app, enemy).machine().unwrap().time(), FRAME);
}

#[test]
fn the_page_is_answered_while_fixed_ticks_are_paused() {
    let plugins = (DemeanorPlugin::new(FixedUpdate), InspectorPlugin::on_port(0));
    let mut app = observed(app_in(env!("CARGO_MANIFEST_DIR").as_ref(), plugins));
    let chart = chart(&mut app, ENEMY);
    app.world_mut().spawn(Agent::new(chart));
    assert_eq!(log_after(&mut app, 4), "+idle");
    ask(&app, "GET /api/view", "");
    ask(&app, "POST /api/do", r#"{"do": "pause"}"#);
    frames(&mut app, 2);
    ask(&app, "POST /api/do", r#"{"do": "send", "event": "alarm", "data": {}}"#);
    assert_eq!(log_after(&mut app, 1), "-idle +rush* shout*");
}
