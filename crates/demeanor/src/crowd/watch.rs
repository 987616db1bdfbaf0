//! The guards that a crowd keeps an eye on.
//!
//! A settled agent stays settled until one of its timers falls due, or until a guard of one of its
//! active states changes its value. So a crowd need not know the rules to let an agent sleep: it
//! remembers each guard's last value, and wakes the agents for which that flipped.

use std::collections::HashMap;

use fearless_simd::Simd;

use super::lanes::{self, LANES, Program};
use crate::{
    chart::{Chart, Ix, Lock, ROOT, Tree},
    expr::Expr,
};

pub(super) struct Watches {
    pub list: Vec<Watch>,
    /// Whether any of them reads `in(state)`.
    pub reads_states: bool,
    /// The states that have a use for the event being broadcast.
    pub audience: Vec<States>,
}

pub(super) struct Watch {
    pub program: Program,
    /// The states in which it matters.
    pub sources: Vec<States>,
}

/// The states `first..first + count`, as far as they are kept in one slot.
#[derive(Clone, Copy)]
pub(super) struct States {
    slot: Ix,
    first: Ix,
    count: Ix,
}

impl States {
    pub fn only(tree: &Tree, state: Ix) -> Self {
        Self { slot: tree[state].slot, first: state, count: 1 }
    }

    /// The agents of a block that are in one of these states.
    #[inline(always)]
    pub fn active_in<S: Simd>(self, simd: S, slots: &[[Ix; LANES]]) -> u64 {
        lanes::within(simd, &slots[usize::from(self.slot)], self.first, self.count)
    }
}

/// Adds a state to a short list, in file order. The list may come to cover too many, which only
/// wakes agents in vain.
fn cover(list: &mut Vec<States>, tree: &Tree, state: Ix) {
    const MOST: usize = 8;
    let (new, is_full) = (States::only(tree, state), list.len() >= MOST);
    if list.first().is_some_and(|first| first.first == ROOT) {
        return;
    }
    let is_neighbour = |other: &&mut States| {
        other.slot == new.slot && (is_full || tree[other.first + other.count - 1].end >= state)
    };
    match list.iter_mut().rfind(is_neighbour) {
        Some(other) => other.count = state + 1 - other.first,
        None if is_full => *list = vec![States::only(tree, ROOT)],
        None => list.push(new),
    }
}

impl Watches {
    pub fn of(chart: &Chart) -> Self {
        let mut list: Vec<Watch> = Vec::new();
        let mut positions: HashMap<&Expr, usize> = HashMap::new();
        for (state, table) in (ROOT..).zip(&chart.states) {
            let eventless = table
                .eventless
                .list
                .iter()
                .map(|candidate| &chart.transitions[candidate.transition as usize]);
            let lock = if let Some(Lock::While(guard)) = &table.lock { Some(guard) } else { None };
            for guard in eventless.filter_map(|transition| transition.guard.as_ref()).chain(lock) {
                let position = *positions.entry(guard).or_insert_with(|| {
                    list.push(Watch { program: Program::of(guard, chart), sources: Vec::new() });
                    list.len() - 1
                });
                cover(&mut list[position].sources, &chart.tree, state);
            }
        }
        let reads_states = list.iter().any(|watch| watch.program.reads_states());
        Self { list, reads_states, audience: Vec::new() }
    }

    pub fn aim_at(&mut self, chart: &Chart, event: u32) {
        let kind = &chart.events[event];
        self.audience.clear();
        for (state, table) in (ROOT..).zip(&chart.states) {
            let mut candidates = table.on_event.list.iter().chain(&table.listeners);
            if kind.buffer.is_some() && state == ROOT
                || candidates.any(|candidate| candidate.takes(kind.rank))
            {
                cover(&mut self.audience, &chart.tree, state);
            }
        }
    }
}
