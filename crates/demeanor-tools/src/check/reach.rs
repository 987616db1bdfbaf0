//! States that nothing enters, and states that nothing leaves.

use std::collections::HashMap;

use demeanor::{Diagnostic, tooling::Kind};

use super::{
    Checker,
    transitions::{Live, LiveWays},
};
use crate::nesting::{Nesting, ROOT};

/// A transition with more targets is taken to leave every state, rather than tried against each.
const MOST_TARGETS: usize = 64;

impl Checker<'_> {
    /// Returns which states can be active.
    pub(super) fn reach(&mut self, live: &LiveWays) -> Vec<bool> {
        let reached = self.flood(live);
        let has_stack = self.stacks(live, &reached);
        // A pop that never has a stack is reported by itself.
        let pops = |leaf: usize, it: &Live| {
            it.link.pops && (has_stack[leaf] || !has_stack[it.link.source])
        };
        let outline = self.outline;
        // The ways that leave a region, by the parallel state that it is in.
        let mut crossing: HashMap<usize, Vec<Live>> = HashMap::new();
        for live in live.iter().flatten().filter(|it| reached[it.link.source]) {
            for &[region, outer] in
                outline.lineage(live.link.source).collect::<Vec<_>>().array_windows()
            {
                let is_outside = |&it: &usize| it == region || !outline.covers(region, it);
                if outline.is_parallel(outer)
                    && (live.link.pops || live.way.targets.iter().any(is_outside))
                {
                    crossing.entry(outer).or_default().push(*live);
                }
            }
        }
        // A variant that names a nested state at the top adds a new one.
        let is_variant = !outline.chart.def().files.is_empty();
        let namesakes =
            outline.states.iter().enumerate().filter(|&(at, _)| is_variant && reached[at]);
        let namesakes: HashMap<&str, usize> =
            namesakes.map(|(at, it)| (it.def.name.as_str(), at)).collect();
        for (state, def) in outline.states.iter().enumerate().skip(1) {
            let (name, at) = (&def.def.name, def.def.name.place());
            let has_alternative = || {
                let exclusive =
                    outline.lineage(state).skip(1).filter(|&it| !outline.is_parallel(it));
                exclusive.into_iter().any(|it| outline.children(it).nth(1).is_some())
            };
            let mut ways = outline
                .lineage(state)
                .flat_map(|it| live[it].iter().chain(crossing.get(&it).into_iter().flatten()));
            if !reached[state] && def.parent.is_some_and(|parent| reached[parent]) {
                let help = match namesakes.get(name.as_str()) {
                    Some(&other) => format!("to change the base's `{}`, nest this state in the same way; or else add a transition to it", outline.path(other)),
                    None => "add a transition to it, or `allow: unreachable-state` if the game uses `goto` or `push`".to_owned(),
                };
                self.report(
                    "unreachable-state",
                    state,
                    Diagnostic::new(format!("nothing leads to `{name}`")).at(at).help(help),
                );
            } else if reached[state]
                && def.kind == Kind::Ordinary
                && outline.is_leaf(state)
                && has_alternative()
                && !ways.any(|it| self.may_leave(state, it) || pops(state, it))
            {
                let help = "add a transition out of it, or `type: final` or `allow: dead-end` if it is the end";
                self.report(
                    "dead-end",
                    state,
                    Diagnostic::new(format!("nothing leads out of `{name}`")).at(at).help(help),
                );
            }
        }
        reached
    }

    /// Whether the game is said to go there by itself.
    pub(super) fn is_entry(&self, state: usize) -> bool {
        self.outline.states[state].def.allow.iter().any(|it| it.as_str() == "unreachable-state")
    }

    fn may_leave(&self, leaf: usize, live: &Live) -> bool {
        let outline = self.outline;
        live.way.targets.len() > MOST_TARGETS
            || live.way.targets.iter().any(|&target| {
                let restarts = live.way.restarts
                    || target != live.link.source && outline.covers(target, live.link.source);
                outline.excludes(leaf, target)
                    || restarts && target != leaf && outline.covers(target, leaf)
            })
    }

    /// It errs towards too many: a region may be entered by default whenever another is entered.
    fn flood(&self, live: &LiveWays) -> Vec<bool> {
        let (outline, count) = (self.outline, self.outline.states.len());
        let (mut reached, mut targeted) = (vec![false; count], vec![false; count]);

        let mut open: Vec<usize> = (0..count)
            .filter(|&state| self.is_entry(state))
            .flat_map(|it| it..outline.states[it].end)
            .chain([ROOT])
            .collect();
        while let Some(target) = open.pop() {
            if std::mem::replace(&mut targeted[target], true) {
                continue;
            }
            open.extend(outline.defaults(target));
            for state in outline.lineage(target) {
                if !std::mem::replace(&mut reached[state], true) {
                    open.extend(live[state].iter().flat_map(|it| &it.way.targets));
                    open.extend(outline.children(state).filter(|_| outline.is_parallel(state)));
                }
            }
        }
        reached
    }
}
