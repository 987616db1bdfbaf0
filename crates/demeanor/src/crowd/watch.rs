//! The guards that a crowd keeps an eye on.
//!
//! A settled agent stays settled until one of its timers falls due, or until a guard of one of its
//! active states changes its value. So a crowd need not know the rules to let an agent sleep: it
//! remembers each guard's last value, and wakes the agents for which that flipped.

use std::collections::HashMap;

use super::program::Program;
use crate::{
    chart::{Chart, Ix, Lock},
    expr::Expr,
};

pub(super) struct Watches {
    pub list: Vec<Program>,
    /// For each state, the watches that matter while it is active.
    pub of_state: Vec<Box<[u32]>>,
    /// Whether any of them reads `in(state)`.
    pub reads_states: bool,
}

impl Watches {
    pub fn of(chart: &Chart) -> Self {
        let mut list: Vec<Program> = Vec::new();
        // States share a watch only if they share a slot, so that at most one of them is active.
        let mut positions: HashMap<(&Expr, Ix), u32> = HashMap::new();
        let of_state = chart.states.iter().map(|state| {
            let eventless = state
                .eventless
                .list
                .iter()
                .map(|candidate| &chart.transitions[candidate.transition as usize]);
            let lock = if let Some(Lock::While(guard)) = &state.lock { Some(guard) } else { None };
            let guards = eventless.filter_map(|transition| transition.guard.as_ref()).chain(lock);
            let watch = |guard| {
                *positions.entry((guard, state.entering.slot)).or_insert_with(|| {
                    list.push(Program::of(guard, chart));
                    list.len() as u32 - 1
                })
            };
            guards.map(watch).collect()
        });
        let of_state = of_state.collect();
        Self {
            reads_states: list.iter().any(|program| program.reads_states(chart)),
            list,
            of_state,
        }
    }
}
