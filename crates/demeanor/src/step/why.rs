//! Says what keeps transitions from firing, by asking the code that chooses them.

use std::{collections::HashSet, sync::atomic::Ordering};

use super::{Host, Run, choose::Verdict, leaves};
use crate::{
    chart::{self, Entry, Event, Ix, Lock, NodeType, ROOT, Timing, Transition},
    def::joined,
    explanation::{Explanation, Obstacle, TransitionInfo},
    expr::{self, Input},
    time::{self, NEVER},
    value::Value,
};

impl Run<'_> {
    /// Explains each transition that leads to a state, into it, or to a state that starts with it.
    pub fn why_state(&mut self, state: Ix, host: &impl Host) -> Vec<Explanation> {
        let chart = self.chart;
        let concerned =
            |&index: &u32| self.routes(index).any(|route| self.leads_into(route, state));
        (0..chart.rows)
            .filter(concerned)
            .map(|index| self.explain(index, chart.first_event(index), Some(state), host))
            .collect()
    }

    /// A transition, and the options of its pick.
    fn routes(&self, index: u32) -> impl Iterator<Item = &Transition> {
        let transition = &self.chart.transitions[index as usize];
        let options = transition.pick.iter().flat_map(|pick| &pick.options);
        options.map(|option| self.chart.outcome(option).1).chain([transition])
    }

    fn row_of(&self, index: u32) -> u32 {
        self.chart.transitions[index as usize].option_of.unwrap_or(index)
    }

    /// What stands between a pick and the state in question, or else the option that it takes.
    fn picked(
        &self,
        index: u32,
        event: Option<&Event>,
        wanted: Option<Ix>,
        host: &impl Host,
    ) -> Result<u32, Vec<Obstacle>> {
        let (transition, def) =
            (&self.chart.transitions[index as usize], self.chart.transition_def(index));
        let Some(pick) = &transition.pick else { return Ok(index) };
        let is_wanted =
            |outcome: &Transition| wanted.is_none_or(|state| self.leads_into(outcome, state));
        let mut obstacles = match self.pick(pick, event, host) {
            Verdict::Picked(option) if is_wanted(&self.chart.transitions[option as usize]) => {
                return Ok(option);
            }
            Verdict::Holds if wanted.is_none_or(|state| self.is_active(state)) => {
                return Err(vec![Obstacle::AlreadyThere]);
            }
            _ => Vec::new(),
        };
        for (option, def) in pick.options.iter().zip(&def.among) {
            let outcome = self.chart.outcome(option).1;
            if is_wanted(outcome) {
                obstacles.extend(
                    def.guard
                        .iter()
                        .flat_map(|guard| self.false_parts(guard, transition.source, event, host)),
                );
                obstacles.extend(
                    self.lock_in_the_way(outcome, host)
                        .filter(|_| !outcome.force)
                        .map(|state| self.locked(state)),
                );
            }
        }
        let mut scores = vec![0.0; pick.options.len()];
        self.score(pick, &mut scores, event, host);
        let options = def
            .among
            .iter()
            .zip(scores)
            .map(|(option, score)| (joined(&option.to), (!score.is_nan()).then_some(score)));
        obstacles.push(Obstacle::NotPicked { options: options.collect() });
        Err(obstacles)
    }

    fn tree_running(&self, event: &Event) -> Option<Obstacle> {
        let owner = self
            .owner(self.chart.events[event.id].owner?)
            .filter(|&owner| self.is_active(owner.state) && self.is_tree_running(owner))?;
        let mut tasks = Vec::new();
        self.walk_running(owner, &mut |node| {
            if let NodeType::Task { task, .. } = node.kind {
                tasks.push(self.chart.tasks.get(task).to_owned());
            }
        });
        Some(Obstacle::TreeRunning { tasks })
    }

    pub fn why_event(&mut self, event: &Event, host: &impl Host) -> Vec<Explanation> {
        let rank = self.chart.events[event.id].rank;
        let candidates = self
            .chart
            .states
            .iter()
            .flat_map(|state| state.listeners.iter().chain(&state.on_event.list));
        let mut concerned: Vec<u32> = candidates
            .filter(|candidate| candidate.takes(rank))
            .map(|candidate| candidate.transition)
            .collect();
        concerned.sort_unstable();
        concerned.into_iter().map(|index| self.explain(index, Some(event), None, host)).collect()
    }

    fn leads_into(&self, transition: &Transition, state: Ix) -> bool {
        let tree = &self.chart.tree;
        transition.route.targets.iter().any(|&target| {
            let top = if tree[target].is_history() { tree[target].parent } else { target };
            let enters = || {
                let mut entries = Vec::new();
                self.plan(tree.including(top), &transition.route.targets, &mut entries);
                entries
                    .iter()
                    .any(|entry| matches!(entry, Entry::State(step) if step.state == state))
            };
            let comes_from_outside =
                state != transition.source && !tree.contains(state, transition.source);
            target == state
                || tree.contains(state, target) && comes_from_outside
                || tree.contains(top, state) && enters()
        })
    }

    fn explain(
        &self,
        index: u32,
        event: Option<&Event>,
        wanted: Option<Ix>,
        host: &impl Host,
    ) -> Explanation {
        let transition = &self.chart.transitions[index as usize];
        let def = self.chart.transition_def(index);
        let mut obstacles = Vec::new();
        obstacles.extend(self.agent.status.is_finished.then_some(Obstacle::Finished));
        let mut fires = index;
        if self.is_active(transition.source) {
            obstacles.extend(
                transition.timing.iter().flat_map(|timing| self.closed(transition.source, timing)),
            );
            match self.picked(index, event, wanted, host) {
                Ok(option) => fires = option,
                Err(reasons) => obstacles.extend(reasons),
            }
            if transition.can_hold
                && transition.pick.is_none()
                && self.scopes(transition).next().is_none()
            {
                obstacles.push(Obstacle::AlreadyThere);
            }
            obstacles.extend(
                self.lock_in_the_way(transition, host)
                    .filter(|_| !transition.force)
                    .map(|state| self.locked(state)),
            );
        } else if self.is_active(ROOT) {
            obstacles.push(Obstacle::SourceNotActive);
        } else {
            obstacles.push(Obstacle::NotStarted);
        }
        if let Some(Some(over)) = transition
            .timing
            .as_deref()
            .map(|timing| self.cooled(timing).checked_sub(self.agent.status.now))
        {
            obstacles
                .extend((over > 0).then(|| Obstacle::CoolingDown { left: time::duration(over) }));
        }
        obstacles.extend(
            def.guard
                .iter()
                .flat_map(|guard| self.false_parts(guard, transition.source, event, host)),
        );
        if obstacles.is_empty() && !self.chart.is_listener(index) {
            obstacles.extend(self.rival(fires, event, host).map(|rival| Obstacle::Outranked {
                by: Box::new(TransitionInfo::of(self.chart, self.row_of(rival))),
            }));
        }
        if let Some(event) = event.filter(|_| wanted.is_some()) {
            obstacles.extend(self.tree_running(event));
            obstacles.push(Obstacle::NeedsEvent {
                events: def.on.iter().map(|event| event.to_string()).collect(),
            });
        }
        Explanation { transition: TransitionInfo::of(self.chart, index), obstacles }
    }

    fn closed(&self, source: Ix, timing: &Timing) -> impl Iterator<Item = Obstacle> {
        let now = self.agent.status.now;
        let window = match (self.opens(source, timing), self.closes(source, timing)) {
            (_, closes) if closes <= now => {
                Some(Obstacle::WindowClosed { ago: time::duration(now - closes) })
            }
            (NEVER, _) => Some(Obstacle::Spent),
            (opens, _) => {
                (opens > now).then(|| Obstacle::NotOpenYet { left: time::duration(opens - now) })
            }
        };
        window
            .into_iter()
            .chain(self.awaits_next_frame(source, timing).then_some(Obstacle::NextFrame))
    }

    fn locked(&self, state: Ix) -> Obstacle {
        let left = match self.state(state).lock {
            Some(Lock::For(length)) => {
                Some(time::duration(self.after_entry(state, length) - self.agent.status.now))
            }
            _ => None,
        };
        Obstacle::Locked { by: self.chart.tree.path(state), left }
    }

    /// Each side of an `and` that is false, with the values that it read.
    pub(super) fn false_parts(
        &self,
        guard: &str,
        state: Ix,
        event: Option<&Event>,
        host: &impl Host,
    ) -> Vec<Obstacle> {
        let chart = self.chart;
        let false_part = |part: &str| {
            let expr = chart::standalone(
                chart,
                &part.into(),
                state,
                event.map(|event| event.id).as_slice(),
            )
            .ok()?
            .expr;
            match self.try_evaluate(&expr, event, host) {
                Some(0) => {}
                Some(_) => return None,
                None => {
                    let guard = self.work.unanswered.load(Ordering::Relaxed) - 1;
                    return Some(Obstacle::Unanswered { guard: chart.guards.get(guard).into() });
                }
            }
            let (mut values, mut seen) = (Vec::new(), HashSet::new());
            expr.for_each_read(&mut |read| {
                let named = match read {
                    _ if !seen.insert(read) => None,
                    Ok(param) => Some((
                        chart.params.names.get(param).to_owned(),
                        Value::from_bits(
                            self.agent.params[param as usize],
                            chart.params.types[param as usize],
                        ),
                    )),
                    Err(Input::Active(state)) => Some((
                        format!("in({})", chart.tree.path(state)),
                        self.is_active(state).into(),
                    )),
                    Err(Input::Guard(guard)) => self
                        .agent
                        .answer(chart.named(guard), host)
                        .map(|answer| (format!("{}()", chart.guards.get(guard)), answer.into())),
                    Err(Input::Field(field)) => {
                        let mut fields =
                            event.into_iter().flat_map(|event| chart.events.values(event));
                        fields
                            .find(|(name, _)| *name == chart.events.fields.get(field))
                            .map(|(name, value)| (format!("event.{name}"), value))
                    }
                };
                values.extend(named);
            });
            Some(Obstacle::GuardFalse { part: part.to_owned(), values })
        };
        expr::conjuncts(guard).into_iter().filter_map(false_part).collect()
    }

    /// The transition that fires or holds in place of an enabled one.
    fn rival(&self, index: u32, event: Option<&Event>, host: &impl Host) -> Option<u32> {
        let (chart, transition) = (self.chart, &self.chart.transitions[index as usize]);
        let mut chosen = super::regions::Chosen::default();
        if !self.choose_in_regions(&mut chosen, event, host) || !chosen.contains(index) {
            let below = leaves(chart, &self.agent.slots).filter(|&leaf| {
                leaf == transition.source || chart.tree.contains(transition.source, leaf)
            });
            let choices: Vec<u32> = below
                .chain([transition.source])
                .filter_map(|leaf| self.choose(leaf, event, host))
                .collect();
            let holds = |&earlier: &u32| {
                event.is_none()
                    && self.judge(&chart.transitions[earlier as usize], None, host)
                        == Verdict::Holds
            };
            let holder =
                (self.state(transition.source).transitions.start..self.row_of(index)).find(holds);
            let in_conflict = self.scopes(transition).find_map(|scope| chosen.owner_of(scope));
            let nearest = choices.iter().copied().find(|&other| other != index);
            return holder.filter(|_| !choices.contains(&index)).or(nearest).or(in_conflict);
        }
        None
    }
}
