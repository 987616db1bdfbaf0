//! Which transition a state takes (rules 4, 5 and 6).

use super::{Agent, Host, Run};
use crate::chart::{Candidates, Event, Ix, Lock, NONE, Poll, Scope, Transition};

/// What a transition does when its event, if it has one, comes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Verdict {
    Enabled,
    /// It is enabled, and this option of its pick fires in its place.
    Picked(u32),
    NoOption,
    /// Its targets are active already.
    Holds,
    Closed,
    GuardFalse,
    CoolingDown,
    LockedBy(Ix),
}

impl Verdict {
    #[inline(always)]
    pub fn is_enabled(self) -> bool {
        self == Self::Enabled
    }
}

impl<'a> Run<'a> {
    /// Fires the enabled eventless transitions. Returns whether there were any.
    #[inline(always)]
    pub(super) fn poll(&mut self, host: &mut impl Host) -> bool {
        let Agent { status, cells, params, .. } = &*self.agent;
        let Some(leaf) = self.chart.shortcuts.leaves.get(usize::from(status.leaf)) else {
            return self.take(None, host);
        };
        let passes = |poll: &&Poll| {
            (status.now - cells[usize::from(poll.source_slot)] >= poll.opens)
                & poll.bounds.holds(params)
        };
        match leaf.polls.iter().find(passes).map(|poll| &poll.direct) {
            None => false,
            Some(None) => self.take(None, host),
            Some(Some(direct)) => {
                if self.may_fire(direct.source) {
                    self.work.fired += 1;
                    self.fire_direct(direct, None, host);
                }
                true
            }
        }
    }

    /// Fires the transitions that the event, or no event, enables. Returns whether there were any.
    #[inline(never)]
    pub(super) fn take(&mut self, event: Option<&Event>, host: &mut impl Host) -> bool {
        if self.chart.uses.regions {
            return self.take_in_regions(event, host);
        }
        let Some(transition) = self.choose(self.agent.status.leaf, event, host) else {
            return false;
        };
        self.fire_one(&self.chart.transitions[transition as usize], event, host);
        true
    }

    /// The leaf's first enabled forced transition, looking outward, or else its first enabled one.
    #[inline(always)]
    pub(super) fn choose(&self, leaf: Ix, event: Option<&Event>, host: &impl Host) -> Option<u32> {
        let rank = event.map_or(0, |event| self.chart.events[event.id].rank);
        let mut unforced = None;
        let mut state = leaf;
        while state != NONE {
            let Candidates { list, outer, has_forced } = match event {
                Some(_) => &self.state(state).on_event,
                None => &self.state(state).eventless,
            };
            let mut is_held = false;
            let elapsed = self.agent.status.now - self.entered(state);
            for candidate in list {
                if !(candidate.takes(rank)
                    & (elapsed >= candidate.opens)
                    & candidate.bounds.holds(&self.agent.params))
                {
                    continue;
                }
                let transition = &self.chart.transitions[candidate.transition as usize];
                let is_passed_over = unforced.is_some()
                    || is_held
                        && (transition.pick.is_some() || !transition.route.targets.is_empty());
                if is_passed_over && !transition.force {
                    continue;
                }
                let verdict = if candidate.is_decisive {
                    Verdict::Enabled
                } else {
                    self.judge(transition, event, host)
                };
                let enabled = match verdict {
                    Verdict::Enabled => candidate.transition,
                    Verdict::Picked(option) => option,
                    _ => {
                        is_held |= verdict == Verdict::Holds;
                        continue;
                    }
                };
                if transition.force || !has_forced {
                    return Some(enabled);
                }
                unforced = Some(enabled);
            }
            state = *outer;
        }
        unforced
    }

    pub(super) fn judge(
        &self,
        transition: &Transition,
        event: Option<&Event>,
        host: &impl Host,
    ) -> Verdict {
        let timing = transition.timing.as_deref();
        if timing.is_some_and(|timing| !self.is_open(transition.source, timing)) {
            Verdict::Closed
        } else if transition
            .guard
            .as_ref()
            .is_some_and(|guard| self.evaluate(guard, event, host) == 0)
        {
            Verdict::GuardFalse
        } else if let Some(pick) = &transition.pick {
            let is_cooling =
                timing.is_some_and(|timing| self.agent.status.now < self.cooled(timing));
            match self.pick(pick, event, host) {
                Verdict::Picked(_) if is_cooling => Verdict::CoolingDown,
                verdict => verdict,
            }
        } else if transition.can_hold && self.scopes(transition).next().is_none() {
            Verdict::Holds
        } else if timing.is_some_and(|timing| self.agent.status.now < self.cooled(timing)) {
            Verdict::CoolingDown
        } else if self.chart.uses.locks && !transition.force {
            self.lock_in_the_way(transition, host).map_or(Verdict::Enabled, Verdict::LockedBy)
        } else {
            Verdict::Enabled
        }
    }

    pub(super) fn lock_in_the_way(&self, transition: &Transition, host: &impl Host) -> Option<Ix> {
        let exited = self.scopes(transition).flat_map(|scope| &self.agent.slots[scope.slots()]);
        exited.copied().filter(|&state| state != NONE).find(|&state| {
            match &self.state(state).lock {
                None => false,
                Some(Lock::For(length)) => self.agent.status.now < self.after_entry(state, *length),
                Some(Lock::While(guard)) => self.try_evaluate(guard, None, host) != Some(0),
            }
        })
    }

    /// What a transition would exit, in file order. Targets that it leaves as they are add none.
    #[inline]
    pub(super) fn scopes<'t>(&'t self, transition: &'t Transition) -> impl Iterator<Item = Scope> {
        let route = &transition.route;
        let unknown = if route.scope.is_some() { &[][..] } else { &route.targets };
        let mut last = None;
        let found = unknown.iter().filter_map(move |&target| self.scope(transition, target));
        route
            .scope
            .into_iter()
            .chain(found.filter(move |&scope| last.replace(scope) != Some(scope)))
    }

    #[inline]
    pub(super) fn scope(&self, transition: &Transition, target: Ix) -> Option<Scope> {
        transition.least_change(&self.chart.tree, target, |state| self.is_active(state))
    }
}
