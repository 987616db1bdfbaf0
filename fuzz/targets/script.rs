//! Scripts, carried out by the command line's own code.
#![no_main]

#[path = "../../crates/demeanor-cli/src"]
#[allow(dead_code, unused_imports)]
mod cli {
    pub mod console;
    pub mod input;
    pub mod overwrite;
    pub mod script;
    pub mod run {
        pub mod cue;
        pub mod expect;
        pub mod game;
        pub mod requests;
        pub mod session;
    }
}

use std::{path::PathBuf, sync::Arc};

use clap::Parser;
use cli::{
    console, input, overwrite,
    run::session::{Session, Settings},
    script,
};
use demeanor_formats::render;
use script::{Command, Contents};

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    settings: Settings,
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Arguments { settings } = Arguments::parse_from(["script", "--fps", "10"]);
    let mut session =
        Session::new(Arc::clone(&demeanor_fuzz::CHART), PathBuf::new(), PathBuf::new(), &settings);
    for (line, number) in text.lines().zip(1..) {
        match script::parse(line, number) {
            Err(problem) => _ = render(&problem, "script", Some(line), false),
            Ok(Some((name, command))) if is_harmless(&command, session.machine.chart()) => {
                _ = session.execute(&name, command)
            }
            Ok(_) => {}
        }
        session.take_log();
    }
    demeanor_fuzz::use_machine(&session.machine);
});

/// Whether it touches no file, and asks for little work.
fn is_harmless(command: &Command, chart: &demeanor::Chart) -> bool {
    match command {
        Command::Save(Some(_))
        | Command::Load { contents: Some(Contents::File(_)), .. }
        | Command::Reload(Contents::File(_)) => false,
        Command::Tick(length) | Command::Wait(length) => {
            !chart.duration(length).is_ok_and(|it| it.as_secs() >= 100)
        }
        _ => true,
    }
}
