//! What the workloads of a single machine share.

use std::hint::black_box;

use demeanor::Machine;

use crate::race::{self, Checksum, Entrant, Round};

#[derive(Clone, Copy, PartialEq)]
pub enum Event {
    Next,
    Noise,
}

/// Too many for a branch predictor to learn by heart.
pub fn inputs(percent_next: u8) -> Vec<Event> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..1_000_000)
        .map(|_| if rng.u8(..100) < percent_next { Event::Next } else { Event::Noise })
        .collect()
}

/// Feeds the events to a machine that `make` gives.
pub fn entrant<M: 'static, E: Copy + 'static>(
    library: &'static str,
    events: Vec<E>,
    make: impl FnOnce() -> M,
    handle: impl Fn(&mut M, E, &mut Checksum) + 'static,
) -> Entrant {
    let (mut machine, bytes) = race::weigh(make);
    let round = move || {
        Round::time(events.len(), || {
            let mut checksum = Checksum::default();
            let machine = black_box(&mut machine);
            events.iter().for_each(|&event| handle(machine, event, &mut checksum));
            checksum.0
        })
    };
    Entrant { library, bytes, round: Box::new(round) }
}

pub fn demeanor(yaml: &str, events: &[Event]) -> Entrant {
    let chart = race::chart(yaml);
    let ids = ["next", "noise"].map(|name| chart.event(name).expect("the chart has it").id());
    let make = || {
        let mut machine = Machine::new(chart.clone());
        machine.start(&mut ()).expect("it starts");
        machine
    };
    entrant("demeanor", events.to_vec(), make, move |machine, event, checksum| {
        machine.send(ids[event as usize], checksum).expect("it has no endless loop");
    })
}
