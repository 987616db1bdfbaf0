//! The `demeanor` command.

mod check;
mod console;
mod input;
mod output;
mod play;
mod run;
mod script;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// State machines for games.
#[derive(Parser)]
#[command(name = "demeanor", version, after_help = EXIT_STATUS)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const EXIT_STATUS: &str = "Exit status: 0 fine, or warnings only; 1 a bad chart, script or save, \
    an error finding, an endless loop or a failed expectation; 2 wrong usage.";

#[derive(Subcommand)]
enum Command {
    /// Runs a chart, from a script or at a prompt
    #[command(after_help = script::help())]
    Run(run::Options),
    /// Finds mistakes in charts
    Check(check::Options),
    /// Writes a chart in another format
    Convert(output::Convert),
    /// Draws a chart's diagram
    Draw(output::Draw),
    /// Runs a chart in the inspector, in a browser
    Play(play::Options),
    /// Prints the JSON Schema of chart files, for editors
    Schema,
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Run(options) => run::run(&options),
        Command::Check(options) => Ok(check::check(&options)),
        Command::Convert(options) => output::convert(&options).map(|()| true),
        Command::Draw(options) => output::draw(&options).map(|()| true),
        Command::Play(options) => play::play(&options),
        Command::Schema => {
            console::print(&demeanor_formats::schema());
            Ok(true)
        }
    };
    if let Err(error) = &outcome {
        console::report(&error.render(true));
    }
    if matches!(outcome, Ok(true)) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
