//! The guards that a crowd keeps an eye on.
//!
//! A settled agent stays settled until one of its timers falls due, or until a guard of one of its
//! active states changes its value. So a crowd need not know the rules to let an agent sleep: it
//! remembers each guard's last value, and wakes the agents for which that flipped.

use std::collections::HashMap;

use super::program::Program;
use crate::{
    chart::{Chart, Ix, Lock, NodeType},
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
            let mut guards: Vec<&Expr> = eventless
                .clone()
                .filter_map(|transition| transition.guard.as_ref())
                .chain(lock)
                .collect();
            if let Some(tree) = &state.tree {
                tree.root.walk(&mut |node| {
                    if let NodeType::If(guard) = &node.kind {
                        guards.push(guard)
                    }
                });
            }
            let mut add = |program| {
                list.push(program);
                list.len() as u32 - 1
            };
            let mut watches: Vec<u32> = eventless
                .filter_map(|transition| transition.pick.as_deref())
                .map(|pick| add(Program::of_pick(pick, chart)))
                .collect();
            if let Some(motion) =
                chart.motion(state.entering.state).filter(|motion| motion.is_live())
            {
                watches.push(add(Program::of_any_change([&motion.position, &motion.speed], chart)));
            }
            for guard in guards {
                watches.push(
                    *positions
                        .entry((guard, state.entering.slot))
                        .or_insert_with(|| add(Program::of(guard, chart))),
                );
            }
            watches.into()
        });
        let of_state = of_state.collect();
        Self {
            reads_states: list.iter().any(|program| program.reads_states(chart)),
            list,
            of_state,
        }
    }
}
