//! Transitions that never fire.

use demeanor::{
    Diagnostic,
    def::Text,
    tooling::{Kind, Link, Outline, Wait, Way},
};

use super::{Checker, solver::Goal};
use crate::nesting::Nesting;

/// A transition is compared with this many of those that come before it.
const MOST_RIVALS: usize = 64;

/// In a longer list, rivals are looked for among this many at its start and on either side.
pub(super) const REACH: usize = 128;

/// A transition's way that can be taken.
#[derive(Clone, Copy)]
pub(super) struct Live<'a> {
    pub index: usize,
    pub link: &'a Link<'a>,
    pub way: &'a Way<'a>,
}

/// For each state, its own.
pub(super) type LiveWays<'a> = Vec<Vec<Live<'a>>>;

impl<'a> Checker<'a> {
    pub(super) fn transitions(&mut self) -> LiveWays<'a> {
        let outline = self.outline;
        let mut live = vec![Vec::new(); outline.states.len()];
        let locked: Vec<usize> =
            (0..live.len()).filter(|&it| outline.states[it].def.lock.is_some()).collect();
        let forced: Vec<Vec<usize>> = outline
            .states
            .iter()
            .map(|it| it.links.clone().filter(|&at| outline.links[at].is_forced).collect())
            .collect();
        for (source, state) in
            outline.states.iter().enumerate().filter(|(_, it)| !it.links.is_empty())
        {
            // Those inside it, around it, or in a region beside it can be active with it.
            let widest = outline
                .lineage(source)
                .filter(|&it| outline.states[it].kind == Kind::Parallel)
                .last()
                .unwrap_or(source);
            let inside = locked[locked.partition_point(|&it| it < widest)..]
                .iter()
                .take_while(|&&it| it < outline.states[widest].end);
            let may_be_locked =
                outline.lineage(source).any(|it| outline.states[it].def.lock.is_some())
                    || inside
                        .enumerate()
                        .any(|(count, &other)| count == REACH || !outline.excludes(source, other));
            let outer: Vec<usize> = outline
                .lineage(source)
                .skip(1)
                .flat_map(|it| forced[it].iter().copied())
                .take(REACH)
                .collect();
            for index in state.links.clone() {
                let link = &outline.links[index];
                let goal = (self.solver.guard(link.guard, index), true);
                let nearby = index.saturating_sub(REACH).max(state.links.start + REACH)
                    ..state.links.end.min(index + REACH);
                let rivals =
                    state.links.clone().take(REACH).chain(nearby).chain(outer.iter().copied());
                if self.is_impossible(link, goal)
                    || self.is_shadowed(index, goal, rivals, may_be_locked)
                {
                    continue;
                }
                if !self.swallows_a_press(index, goal) {
                    self.does_nothing(index);
                }
                for way in &link.ways {
                    let own = (self.solver.guard(way.guard, index), true);
                    match way.option.and_then(|option| option.guard.as_ref()) {
                        Some(text) if self.solver.is_impossible(&[goal, own], source) => {
                            self.report("impossible-guard", source, never_true(text));
                        }
                        _ => live[source].push(Live { index, link, way }),
                    }
                }
            }
        }
        live
    }

    fn is_impossible(&mut self, link: &Link, goal: Goal) -> bool {
        let (outline, def) = (self.outline, link.def);
        let can_complete = || {
            let has_final = |it: usize| outline.states[it].kind == Kind::Final;
            outline.states[link.source].def.tree.is_some()
                || (link.source + 1..outline.states[link.source].end).any(has_final)
        };
        let problem = match (&def.guard, link.after, link.before, &def.on[..]) {
            (Some(guard), ..) if self.solver.is_impossible(&[goal], link.source) => {
                never_true(guard)
            }
            (_, after, Wait::Nanos(before), _) if before <= earliest(after) => {
                let problem =
                    Diagnostic::new("this transition's window closes as soon as it opens");
                problem.at(link.place()).help("make `before` later than `after`")
            }
            _ if link.is_never_passed => {
                let problem =
                    Diagnostic::new("the clip starts on this mark, and so never passes it");
                problem.at(link.place()).help("put its actions under `enter`")
            }
            (.., [event]) if event.as_str() == "done" && !can_complete() => {
                let problem = Diagnostic::new(
                    "this state is never `done`, since it has no final child and no tree",
                );
                problem
                    .at(event.place())
                    .help("add a child with `type: final`, or give the event another name")
            }
            _ => return false,
        };
        self.report("impossible-guard", link.source, problem);
        true
    }

    fn is_shadowed(
        &mut self,
        index: usize,
        goal: Goal,
        rivals: impl Iterator<Item = usize>,
        may_be_locked: bool,
    ) -> bool {
        let (outline, links, mut goals) = (self.outline, &self.outline.links, vec![goal]);
        let link = &links[index];
        let beats =
            |&rival: &usize| rival != index && always_beats(outline, rival, index, may_be_locked);
        let rivals: Vec<usize> = rivals.filter(beats).take(MOST_RIVALS).collect();
        goals.extend(
            rivals.iter().map(|&rival| (self.solver.guard(links[rival].guard, rival), false)),
        );
        if rivals.is_empty() || !self.solver.is_impossible(&goals, link.source) {
            return false;
        }
        let alone = (0..rivals.len())
            .find(|&at| self.solver.is_impossible(&[goal, goals[at + 1]], link.source));
        let winner = alone.map_or("earlier transitions cover all of its cases".to_owned(), |at| {
            format!("`{}` always comes first", links[rivals[at]].words())
        });
        let problem = Diagnostic::new(format!("this transition never fires, because {winner}"))
            .at(link.place());
        self.report(
            "shadowed-transition",
            link.source,
            problem.help(
                "narrow or delay what comes first, let this one outrank it, or remove this one; a variant replaces a transition by its `id`",
            ),
        );
        true
    }
}

fn never_true(guard: &Text) -> Diagnostic {
    let problem =
        Diagnostic::new(format!("the guard `{guard}` is never true here")).at(guard.place());
    problem.help("check its numbers and states, and whether an `and` should be an `or`")
}

fn earliest(wait: Wait) -> i64 {
    if let Wait::Nanos(length) = wait { length } else { 0 }
}

/// Whether `link` cannot fire while the guard of `rival`, from its list or a forced one from
/// further out, holds.
fn always_beats(outline: &Outline, rival: usize, link: usize, may_be_locked: bool) -> bool {
    let (covers, outranks) = (outline.takes_events_of(rival, link), outline.outranks(rival, link));
    let (rival, link) = (&outline.links[rival], &outline.links[link]);
    let (is_own, is_eventless) = (rival.source == link.source, rival.events.is_empty());
    // Whether these are enabled depends on what has gone before.
    let has_memory = rival.pushes || rival.pops || rival.is_mark || rival.held != Wait::None;
    if !(is_eventless || covers) || rival.is_listener || has_memory {
        return false;
    }
    let ([way], Wait::None, Wait::None) = (&rival.ways[..], rival.cooldown, rival.every) else {
        return false;
    };
    let opens = earliest(if link.after == Wait::None { link.every } else { link.after });
    let is_open = match rival.after {
        Wait::None => true,
        Wait::Nanos(after) => is_own && after <= opens && (!is_eventless || way.leaves_source),
        Wait::Varies => false,
    } && match (rival.before, link.before) {
        (Wait::None, _) => true,
        (Wait::Nanos(closes), Wait::Nanos(own)) => is_own && own <= closes,
        _ => false,
    } && (!rival.is_next_frame || is_own && link.is_next_frame);
    // A lock that stops one of two that exit the same states stops the other too.
    let exits_the_same = || {
        !link.is_forced && way.exits.is_some() && link.ways.iter().all(|own| own.exits == way.exits)
    };
    let is_free = rival.is_forced || !may_be_locked || way.targets.is_empty() || exits_the_same();
    let outranks = outranks && !link.is_listener;
    let comes_first = match is_eventless {
        false => outranks,
        // It has left before the other gets its turn.
        true if way.leaves_source && is_own => {
            let is_sooner = rival.guard.is_none()
                && earliest(rival.after) < opens
                && !rival.is_next_frame
                && !may_be_locked;
            outranks || !link.events.is_empty() || is_sooner
        }
        // It never holds, so it fires for as long as its guard is true.
        true if way.restarts && !way.targets.is_empty() => outranks && link.events.is_empty(),
        // It fires, or else holds and so passes over those that have a target.
        true => {
            is_own
                && outranks
                && link.events.is_empty()
                && !link.is_forced
                && link.ways.iter().all(|it| !it.targets.is_empty())
        }
    };
    way.option.is_none() && is_open && is_free && comes_first
}
