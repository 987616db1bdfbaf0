//! The `demeanor` command.

mod bake;
mod check;
mod console;
mod input;
mod output;
mod overwrite;
mod play;
mod run;
mod script;
mod test;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

/// Runs, checks, converts and draws the state machines of games.
#[derive(Parser)]
#[command(name = "demeanor", version, after_help = OVERVIEW)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const OVERVIEW: &str = "\
A chart is a .yaml, .json or .scxml file, a state table in .csv, .tsv or .xlsx,
or a Unity .controller. The smallest is one line of YAML:
  states: { idle: { transitions: [{ after: 1s, to: rush }] }, rush: {} }

Examples:
  demeanor edit enemy.yaml                       draw it in a browser while it runs
  demeanor play enemy.yaml                       watch it and poke it in a browser
  demeanor run enemy.yaml --script enemy.script  replay a script
  demeanor test charts                           run every chart's scripts
  demeanor check charts/*.yaml                   find mistakes
  demeanor convert enemy.yaml -o enemy.xlsx      edit it as a spreadsheet
  demeanor draw enemy.yaml -o enemy.svg          draw its diagram
  demeanor bake enemy.yaml -o enemy.demeanor     prepare it for Unity

Exit status:
  0  fine, or warnings only
  1  a bad chart, script or save, an error finding, an endless loop or a failed expectation
  2  wrong usage";

#[derive(Subcommand)]
enum Command {
    /// Runs a chart, from a script or at a prompt
    #[command(after_help = script::help())]
    Run(run::Options),
    /// Runs the scripts beside charts, and lists what none of them reached
    Test(test::Options),
    /// Finds mistakes in charts
    Check(check::Options),
    /// Writes a chart in another format
    Convert(output::Convert),
    /// Writes a chart for Unity and C#, which then need no native library
    Bake(bake::Options),
    /// Draws a chart's diagram
    Draw(output::Draw),
    /// Runs a chart in the inspector, in a browser
    Play(play::Options),
    /// Edits a chart in a browser while it runs, or starts a new one
    Edit(play::Options),
    /// Prints the JSON Schema of chart files, for editors
    Schema,
    /// Prints a shell's completions for this command
    #[command(
        after_help = "For bash, put this in ~/.bashrc:\n  source <(demeanor completions bash)"
    )]
    Completions {
        /// The shell
        shell: Shell,
    },
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Run(options) => run::run(&options),
        Command::Test(options) => test::test(&options),
        Command::Check(options) => check::check(&options),
        Command::Convert(options) => output::convert(&options).map(|()| true),
        Command::Bake(options) => bake::bake(&options).map(|()| true),
        Command::Draw(options) => output::draw(&options).map(|()| true),
        Command::Play(options) => play::play(&options, false),
        Command::Edit(options) => play::play(&options, true),
        Command::Schema => {
            console::print(&demeanor_formats::schema());
            Ok(true)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "demeanor", &mut script);
            console::print(&String::from_utf8_lossy(&script));
            Ok(true)
        }
    };
    if let Err(error) = &outcome {
        console::report(&error.render(true));
    }
    if matches!(outcome, Ok(true)) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
