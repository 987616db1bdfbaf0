//! Taking and restoring snapshots that are used again.

use std::hint::black_box;

use demeanor::{Crowd, CrowdSnapshot, Machine, Snapshot};

use crate::{
    crowd::guard::{CHART, RICH_CHART},
    race::{self, Entrant, Round},
};

/// A machine on the nested, parallel chart.
pub fn machine(work: fn(&mut Machine, &mut Snapshot)) -> Vec<Entrant> {
    const CALLS: usize = 100_000;
    let mut machine = Machine::new(race::chart(RICH_CHART));
    machine.tick(1.0, &mut ()).expect("it has no endless loop");
    let (mut snapshot, bytes) = race::weigh(|| machine.snapshot());
    let round = move || {
        Round::time(CALLS, || {
            (0..CALLS).for_each(|_| work(black_box(&mut machine), black_box(&mut snapshot)));
            machine.checksum()
        })
    };
    vec![Entrant { library: "demeanor", bytes, round: Box::new(round) }]
}

/// A crowd on the guard chart. The bytes include the parameters.
pub fn crowd(work: fn(&mut Crowd, &mut CrowdSnapshot)) -> Vec<Entrant> {
    const AGENTS: usize = 100_000;
    const CALLS: usize = 10;
    let mut crowd = Crowd::new(race::chart(CHART));
    (0..AGENTS).for_each(|_| _ = crowd.spawn());
    crowd.tick(1.0).expect("it has no endless loop");
    crowd.happenings().for_each(drop);
    let (mut snapshot, bytes) = race::weigh(|| crowd.snapshot());
    let round = move || {
        Round::time(CALLS * AGENTS, || {
            (0..CALLS).for_each(|_| work(black_box(&mut crowd), black_box(&mut snapshot)));
            crowd.len() as u64
        })
    };
    vec![Entrant { library: "demeanor", bytes: bytes / AGENTS as f64, round: Box::new(round) }]
}
