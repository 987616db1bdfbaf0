//! Runs Demeanor beside other libraries and hand-written code, on the same rules and inputs.

mod crowd;
mod events;
mod everyday;
mod flat;
#[cfg(feature = "bevy")]
mod in_bevy;
mod load;
mod memory;
mod nested;
mod race;
mod snapshot;
mod tree;

use std::{hint::black_box, process::ExitCode};

use clap::Parser;
use crowd::{Scene, guard};
use everyday::{boxed::Boxed, each, fsm, making, plain};
use race::{Entrant, Figure, Workload};
use serde_json::json;

#[derive(Parser)]
struct Arguments {
    /// Run only these workloads
    workloads: Vec<String>,
    /// Print an array of `{ workload, library, ns, bytes }`
    #[arg(long)]
    json: bool,
}

const BUSY: Scene = Scene { agents: 100_000, is_busy: true };
const CALM: Scene = Scene { is_busy: false, ..BUSY };
const MILLION: Scene = Scene { agents: 1_000_000, ..BUSY };

fn beside_boxed(ours: Entrant) -> Vec<Entrant> {
    vec![ours, each("boxed", Boxed::<true>::new)]
}

fn beside_making_boxed(ours: Entrant) -> Vec<Entrant> {
    vec![ours, making("boxed", Boxed::<true>::new)]
}

#[rustfmt::skip]
const WORKLOADS: &[Workload] = &[
    Workload { name: "fsm-objects", unit: "frame", entrants: || vec![each("demeanor", fsm::with_objects), each("boxed", Boxed::<false>::new)] },
    Workload { name: "fsm-closures", unit: "frame", entrants: || beside_boxed(each("demeanor", fsm::with_closures)) },
    Workload { name: "fsm-closures-all-different", unit: "frame", entrants: || beside_boxed(each("demeanor", fsm::each_different())) },
    Workload { name: "fsm-template", unit: "frame", entrants: || beside_boxed(each("demeanor", fsm::from_a_template())) },
    Workload { name: "fsm-shared-chart", unit: "frame", entrants: || beside_boxed(each("demeanor", fsm::on_one_chart())) },
    Workload { name: "machine-by-id", unit: "frame", entrants: || beside_boxed(plain::by_id()) },
    Workload { name: "machine-typed", unit: "frame", entrants: || beside_boxed(everyday::typed::machines()) },
    Workload { name: "machine-by-name", unit: "frame", entrants: || beside_boxed(plain::by_name()) },
    Workload { name: "machine-clips", unit: "frame", entrants: || beside_boxed(plain::animated()) },
    Workload { name: "machine-regions", unit: "frame", entrants: || beside_boxed(plain::grown()) },
    Workload { name: "machine-stack-and-rates", unit: "frame", entrants: || beside_boxed(plain::tuned()) },
    Workload { name: "crowd-clips", unit: "frame", entrants: || beside_boxed(plain::crowd()) },
    Workload { name: "make-fsm", unit: "enemy", entrants: || beside_making_boxed(making("demeanor", fsm::with_closures)) },
    Workload { name: "make-fsm-all-different", unit: "enemy", entrants: || beside_making_boxed(making("demeanor", fsm::each_different())) },
    Workload { name: "make-from-template", unit: "enemy", entrants: || beside_making_boxed(making("demeanor", fsm::from_a_template())) },
    Workload { name: "flat", unit: "event", entrants: flat::entrants },
    Workload { name: "nested", unit: "event", entrants: nested::entrants },
    Workload { name: "crowd-busy-100k", unit: "agent", entrants: || guard::entrants(BUSY, |_| ()) },
    Workload { name: "crowd-busy-1m", unit: "agent", entrants: || guard::entrants(MILLION, |_| ()) },
    Workload { name: "crowd-calm-100k", unit: "agent", entrants: || guard::entrants(CALM, |_| ()) },
    Workload { name: "tree", unit: "agent", entrants: || tree::entrants(BUSY) },
    Workload { name: "crowd-busy-1m-2-threads", unit: "agent", entrants: || guard::entrants(MILLION, |crowd| crowd.set_threads(2)) },
    Workload { name: "crowd-busy-100k-portable", unit: "agent", entrants: || guard::entrants(BUSY, |crowd| crowd.set_vectorized(false)) },
    Workload { name: "crowd-parallel-100k", unit: "agent", entrants: || guard::alone(BUSY, guard::RICH_CHART) },
    Workload { name: "crowd-stack-and-rates-100k", unit: "agent", entrants: || guard::alone(BUSY, plain::TUNED) },
    #[cfg(feature = "bevy")]
    Workload { name: "bevy-agents-10k", unit: "agent", entrants: in_bevy::agents },
    #[cfg(feature = "bevy")]
    Workload { name: "bevy-members-100k", unit: "agent", entrants: in_bevy::members },
    Workload { name: "snapshot", unit: "call", entrants: || snapshot::machine(|machine, snapshot| machine.snapshot_into(snapshot)) },
    Workload { name: "restore", unit: "call", entrants: || snapshot::machine(|machine, snapshot| machine.restore(snapshot).expect("it fits")) },
    Workload { name: "snapshot-100k", unit: "agent", entrants: || snapshot::crowd(|crowd, snapshot| crowd.snapshot_into(snapshot)) },
    Workload { name: "restore-100k", unit: "agent", entrants: || snapshot::crowd(|crowd, snapshot| crowd.restore(snapshot).expect("it fits")) },
    Workload { name: "checksum-100k", unit: "agent", entrants: || snapshot::crowd(|crowd, _| _ = black_box(crowd.checksum())) },
    Workload { name: "crowd-save", unit: "agent", entrants: memory::save },
    Workload { name: "crowd-load", unit: "agent", entrants: memory::load },
    Workload { name: "crowd-reload", unit: "agent", entrants: memory::reload },
    Workload { name: "load-500", unit: "chart", entrants: load::entrants::<500> },
    Workload { name: "load-5000", unit: "chart", entrants: load::entrants::<5000> },
];

fn main() -> ExitCode {
    let Arguments { workloads, json } = Arguments::parse();
    let is_wanted = |workload: &&Workload| {
        workloads.is_empty() || workloads.iter().any(|name| name == workload.name)
    };
    if !json {
        println!(
            "{:<28}{:<11}{:>13}  {:<7}{:>7}{:>17}",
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
                println!("{name:<28}{library:<11}{ns:>13.2}  {unit:<7}{bytes:>7.0}{ratio:>17.2}");
            }
        }
    }
    if json {
        println!("{:#}", json!(objects));
    }
    ExitCode::SUCCESS
}
