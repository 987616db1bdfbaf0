//! Runs Demeanor beside other libraries and hand-written code, on the same rules and inputs.

mod events;
mod flat;
mod load;
mod nested;
mod race;

use std::process::ExitCode;

use clap::Parser;
use race::{Figure, Workload};
use serde_json::json;

#[derive(Parser)]
struct Arguments {
    /// Run only the workloads whose names contain one of these
    workloads: Vec<String>,
    /// Print an array of `{ workload, library, ns, bytes }`
    #[arg(long)]
    json: bool,
}

const WORKLOADS: &[Workload] = &[
    Workload { name: "flat", unit: "event", entrants: flat::entrants },
    Workload { name: "nested", unit: "event", entrants: nested::entrants },
    Workload { name: "load-500", unit: "chart", entrants: load::entrants::<500> },
    Workload { name: "load-5000", unit: "chart", entrants: load::entrants::<5000> },
];

fn main() -> ExitCode {
    let Arguments { workloads, json } = Arguments::parse();
    let is_wanted = |workload: &&Workload| {
        workloads.is_empty() || workloads.iter().any(|part| workload.name.contains(part))
    };
    if !json {
        println!(
            "{:<24}{:<11}{:>13}  {:<7}{:>7}{:>17}",
            "workload", "library", "ns", "per", "bytes", "÷ demeanor's ns"
        );
    }
    let mut objects = Vec::new();
    for workload in WORKLOADS.iter().filter(is_wanted) {
        let figures = match race::race(workload) {
            Ok(figures) => figures,
            Err(disagreement) => {
                eprintln!("error: {disagreement}");
                return ExitCode::FAILURE;
            }
        };
        for Figure { library, ns, bytes } in &figures {
            objects.push(
                json!({ "workload": workload.name, "library": library, "ns": ns, "bytes": bytes }),
            );
            if !json {
                let (name, unit, ratio) = (workload.name, workload.unit, ns / figures[0].ns);
                println!("{name:<24}{library:<11}{ns:>13.2}  {unit:<7}{bytes:>7.0}{ratio:>17.2}");
            }
        }
    }
    if json {
        println!("{:#}", json!(objects));
    }
    ExitCode::SUCCESS
}
