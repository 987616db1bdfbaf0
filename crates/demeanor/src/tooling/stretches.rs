//! Looks ahead at what a tick will play.

use std::{cell::RefCell, time::Duration};

use crate::{
    machine::Machine,
    step::{
        Host,
        animation::{Played, Shown, Stretch},
    },
    time::Nanos,
};

struct Collector {
    since: Nanos,
    stretches: RefCell<Vec<Stretch>>,
}

impl Host for Collector {
    fn layer_will_change(&self, played: Played) {
        self.stretches.borrow_mut().extend(played.stretches(self.since));
    }
}

/// All that a tick plays, even in states that begin and end inside it. `machine` is a copy, of one
/// whose guards are answered in it and whose hooks change nothing.
pub fn stretches_in_tick(mut machine: Machine, dt: Duration) -> Vec<Stretch> {
    // The real tick reports the mistakes.
    _ = machine.carry_out_waiting_orders(&mut ());
    let mut collector =
        Collector { since: machine.view().agent.now, stretches: RefCell::default() };
    _ = machine.tick(dt, &mut collector);
    for layer in 0..machine.chart().animation.layers.len() as u32 {
        collector.layer_will_change(Played { shown: Shown::of(machine.view()), layer });
    }
    collector.stretches.into_inner()
}
