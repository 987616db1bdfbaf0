//! Says what keeps transitions from firing, by watching the executor's own test of them.

use std::{
    collections::HashSet,
    ops::ControlFlow::{Break, Continue},
};

use super::explanation::{Explanation, Obstacle, TransitionInfo};
use crate::{
    arg::Arg,
    chart::{Event, Flags, Guard, Ix, NodeType, Pick, ROOT, Row, Step, Timing, Transition, Verb},
    def::{Text, joined},
    expr::{Expr, Input},
    step::{Chosen, Gate, Host, Reader, View, behaviour::TreeView},
    time::{self, NEVER, Nanos},
};

impl<'a, H: Host> Reader<'a, '_, H> {
    /// Explains each transition that leads to a state, into it, or to a state that starts with it,
    /// and each pop that could resume it. An event that is not `given` has its default data.
    pub fn why_state(self, state: Ix, given: &[Event]) -> Vec<Explanation> {
        let chart = self.view.chart;
        let is_concerned = |&index: &u32| {
            let transition = &chart.transitions[index as usize];
            let options = transition.pick.iter().flat_map(|pick| &pick.options);
            let outcomes = options.map(|option| chart.transition(chart.outcome(option)));
            outcomes.chain([transition]).any(|it| self.view.leads_into(it, state))
        };
        let explain = |index| {
            let with_data = |blank: &Event| given.iter().find(|it| it.id == blank.id);
            let event = chart.first_event(index).map(|blank| with_data(blank).unwrap_or(blank));
            self.explain(chart.table.first_row(index), event, Some(state))
        };
        (0..chart.written).filter(is_concerned).map(explain).collect()
    }

    pub fn why_event(self, event: &Event) -> Vec<Explanation> {
        let chart = self.view.chart;
        let rows = (0..chart.written).flat_map(|index| chart.table.rows_of(index));
        rows.filter(|row| row.takes(event.rank))
            .map(|row| self.explain(row, Some(event), None))
            .collect()
    }

    /// `wanted` is the state that was asked about.
    fn explain(self, row: &'a Row, event: Option<&Event>, wanted: Option<Ix>) -> Explanation {
        let (view, chart) = (self.view, self.view.chart);
        let (transition, def) = (chart.transition(row), chart.transition_def(row.transition));
        let mut shut = Vec::new();
        let note = |gate| {
            shut.push(gate);
            Continue(())
        };
        let outcome = self.test(row, event, note).continue_value().unwrap_or(row);

        let mut obstacles = Vec::from_iter(view.agent.is_finished.then_some(Obstacle::Finished));
        if view.is_active(row.source) {
            obstacles.extend(
                transition
                    .timing
                    .iter()
                    .filter(|_| shut.contains(&Gate::Window))
                    .flat_map(|it| view.closed(row.source, it)),
            );
            let held = transition.timing.as_ref().filter(|_| !shut.contains(&Gate::Guard));
            let left = held.and_then(|timing| view.left_to_hold(timing));
            obstacles.extend(left.map(|left| Obstacle::NotHeldYet { left: time::duration(left) }));
            let holds = shut.contains(&Gate::Holds);
            match &transition.pick {
                Some(_) if holds && wanted.is_none_or(|state| view.is_active(state)) => {
                    obstacles.push(Obstacle::AlreadyThere)
                }
                Some(pick) if outcome.has(Flags::PICK) || !view.is_wanted(outcome, wanted) => {
                    obstacles.extend(self.not_picked(row, pick, event, wanted));
                }
                _ => obstacles.extend(holds.then_some(Obstacle::AlreadyThere)),
            }
            obstacles.extend(shut.iter().filter_map(|gate| match *gate {
                Gate::Lock(state) => Some(view.locked(state)),
                Gate::NoStack => Some(Obstacle::NoStack),
                Gate::Suspended(state) => {
                    Some(Obstacle::TargetSuspended { state: chart.hierarchy.path(state) })
                }
                _ => None,
            }));
        } else if view.is_suspended(row.source) {
            obstacles.push(Obstacle::SourceSuspended);
        } else {
            obstacles.push(if view.is_active(ROOT) {
                Obstacle::SourceNotActive
            } else {
                Obstacle::NotStarted
            });
        }
        if let Some(timing) = transition.timing.as_ref().filter(|_| shut.contains(&Gate::Cooldown))
        {
            obstacles.push(Obstacle::CoolingDown {
                left: time::duration(view.cooled(timing) - view.agent.now),
            });
        }
        if shut.contains(&Gate::Guard) {
            obstacles.extend(self.false_parts(&transition.guard, &def.guard, event));
        }
        if obstacles.is_empty()
            && !transition.is_listener
            && let Some(rival) = self.rival(row, outcome, event)
        {
            let written = chart.transitions[rival as usize].option_of.unwrap_or(rival);
            obstacles
                .push(Obstacle::Outranked { by: Box::new(TransitionInfo::of(chart, written)) });
        }
        if let Some(event) = event.filter(|_| wanted.is_some()) {
            obstacles.extend(view.tree_running(event));
            obstacles.push(Obstacle::NeedsEvent {
                events: def.on.iter().map(ToString::to_string).collect(),
            });
        }
        Explanation { transition: TransitionInfo::of(chart, row.transition), obstacles }
    }

    /// What stands between a pick and the state that was asked about.
    fn not_picked(
        self,
        row: &Row,
        pick: &Pick,
        event: Option<&Event>,
        wanted: Option<Ix>,
    ) -> Vec<Obstacle> {
        let (view, mut obstacles) = (self.view, Vec::new());
        let defs = &view.chart.transition_def(row.transition).among;
        for (option, def) in pick.options.iter().zip(defs) {
            let outcome = view.chart.outcome(option);
            if view.is_wanted(outcome, wanted) {
                obstacles.extend(self.false_parts(&option.guard, &def.guard, event));
                obstacles.extend(self.lock_in_the_way(outcome).map(|state| view.locked(state)));
            }
        }
        let mut scores = vec![0.0; pick.options.len()];
        self.score(pick, &mut scores, event);
        let options = defs
            .iter()
            .zip(scores)
            .map(|(def, score)| (joined(&def.to), (!score.is_nan()).then_some(score)));
        obstacles.push(Obstacle::NotPicked { options: options.collect() });
        obstacles
    }

    /// Each side of an `and` that is false, with the values that it read.
    fn false_parts(
        self,
        guard: &Option<Guard>,
        words: &Option<Text>,
        event: Option<&Event>,
    ) -> Vec<Obstacle> {
        let (Some(guard), Some(words)) = (guard, words) else { return Vec::new() };
        let whole = guard.parts.is_empty().then(|| (words.trim(), &guard.whole));
        let parts = guard.parts.iter().map(|(words, expr)| (&**words, expr)).chain(whole);
        let false_part = |(words, expr): (&str, &Expr)| match self.try_evaluate(expr, event) {
            Some(0) => {
                let read = self.values_in(expr, event);
                let spelt = read.iter().map(|(_, arg)| arg.to_string()).collect();
                let values =
                    read.into_iter().filter_map(|(name, arg)| Some((name, arg.value()?))).collect();
                Some(Obstacle::GuardFalse { part: words.to_owned(), values, spelt })
            }
            Some(_) => None,
            None => Some(Obstacle::Unanswered {
                guard: self.view.chart.guards.get(self.call.unanswered.get() - 1).into(),
            }),
        };
        parts.filter_map(false_part).collect()
    }

    fn values_in(self, expr: &Expr, event: Option<&Event>) -> Vec<(String, Arg<'a>)> {
        let (view, chart) = (self.view, self.view.chart);
        let (mut values, mut seen) = (Vec::new(), HashSet::new());
        expr.for_each_read(&mut |read| {
            values.extend(match read {
                _ if !seen.insert(read) => None,
                Ok(param) => Some((chart.params.names.get(param).to_owned(), view.arg(param))),
                Err(Input::Tag(tag)) => Some((
                    format!("tag({})", chart.tags.get(tag)),
                    view.is_any_active(&chart.tagged[tag as usize]).into(),
                )),
                Err(Input::Time(state)) => Some((
                    format!("time({})", chart.hierarchy.path(state)),
                    self.time_of(state).into(),
                )),
                Err(Input::Progress(owner)) => {
                    Some(("clip.progress".to_owned(), self.clip_progress(owner).into()))
                }
                Err(Input::Was(own, other)) => Some((
                    format!("was({})", chart.hierarchy.path(other)),
                    self.was(own, other).into(),
                )),
                Err(Input::Active(state)) => Some((
                    format!("in({})", chart.hierarchy.path(state)),
                    view.is_active(state).into(),
                )),
                Err(Input::Guard(guard)) => {
                    self.answer(guard).map(|it| (chart.guard_call(guard), it.into()))
                }
                Err(Input::Field(field)) => {
                    let mut fields = event.into_iter().flat_map(|event| chart.events.values(event));
                    let found = fields.find(|(name, _)| *name == chart.events.fields.get(field));
                    found.map(|(name, value)| (format!("event.{name}"), value))
                }
            });
        });
        values
    }

    /// The transition that fires or holds in place of an enabled row, for which `outcome` would fire.
    fn rival(self, row: &Row, outcome: &Row, event: Option<&Event>) -> Option<u32> {
        let (view, table, own) = (self.view, &self.view.chart.table, outcome.transition);
        let mut chosen = Chosen::default();
        self.reconcile(self.choices(event), &mut chosen);
        if chosen.choices().any(|it| it.transition == own) {
            return None;
        }
        let below = view.leaves().filter(|&leaf| view.chart.hierarchy.contains(row.source, leaf));
        let choices = below.chain([row.source]).filter_map(|leaf| self.choose(leaf, event));
        let choices: Vec<u32> = choices.map(|it| it.transition).collect();

        let mut earlier = table
            .own_rows(row.source, table.head(row.source).eventless)
            .take_while(|it| it.transition != row.transition);
        let holder = earlier
            .find(|it| event.is_none() && matches!(self.test(it, None, Break), Break(Gate::Holds)));
        let holder = holder.map(|it| it.transition).filter(|_| !choices.contains(&own));
        let nearest = choices.iter().copied().find(|&other| other != own);
        holder
            .or(nearest)
            .or_else(|| view.scopes(outcome).find_map(|scope| chosen.rivals(scope).next()))
    }
}

impl View<'_, '_> {
    fn is_wanted(self, outcome: &Row, wanted: Option<Ix>) -> bool {
        wanted.is_none_or(|state| self.leads_into(self.chart.transition(outcome), state))
    }

    fn leads_into(self, transition: &Transition, state: Ix) -> bool {
        let (tree, targets) = (&self.chart.hierarchy, &transition.route.targets);
        if let (Verb::Pop, Some(suspended)) =
            (transition.route.verb, self.agent.waiting.stack.get(state))
        {
            let (owner, source) = (suspended.layer.owner, transition.source);
            return [owner, source].contains(&tree.common_ancestor(owner, source));
        }
        targets.iter().any(|&target| {
            let top = if tree[target].is_history() { tree[target].parent } else { target };
            let enters = || {
                let mut entries = Vec::new();
                self.plan(tree.including(top), targets, &mut entries);
                entries.iter().any(|step| step.state() == state && !step.has(Step::INITIAL))
            };
            let comes_from_outside =
                state != transition.source && !tree.contains(state, transition.source);
            target == state
                || tree.contains(state, target) && comes_from_outside
                || tree.contains(top, state) && enters()
        })
    }

    fn closed(self, source: Ix, timing: &Timing) -> impl Iterator<Item = Obstacle> + use<> {
        let now = self.agent.now;
        let has_fired = timing.fired.and_then(|cell| self.agent.cell(cell)).is_some();
        let mark = timing.at.as_ref().filter(|marks| !marks.is_open(self.agent)).map(|marks| {
            let next = Some(self.next_mark(marks)).filter(|&moment| moment != NEVER);
            Obstacle::NotAtMark { left: next.map(|moment| time::duration(moment - now)) }
        });
        let window = match (self.opens(source, timing), self.closes(source, timing)) {
            (_, closes) if closes <= now => {
                Some(Obstacle::WindowClosed { ago: time::duration(now - closes) })
            }
            (NEVER, _) if has_fired && timing.every.is_none() => Some(Obstacle::Spent),
            (opens, _) => {
                (opens > now).then(|| Obstacle::NotOpenYet { left: time::duration(opens - now) })
            }
        };
        window.into_iter().chain(mark).chain(
            (timing.next_frame && self.is_in_first_frame(source)).then_some(Obstacle::NextFrame),
        )
    }

    /// For how much longer a held guard that is true now has to stay so.
    fn left_to_hold(self, timing: &Timing) -> Option<Nanos> {
        let held = timing.held?;
        // Until the machine next settles, it has not seen that the guard is true.
        let end = self.end(self.agent.cell(held.since).unwrap_or(self.agent.now), held.length);
        Some(end - self.agent.now).filter(|&left| left > 0)
    }

    fn locked(self, state: Ix) -> Obstacle {
        let left = self.unlocks(state).map(|end| time::duration(end - self.agent.now));
        Obstacle::Locked { by: self.chart.hierarchy.path(state), left }
    }

    fn tree_running(self, event: &Event) -> Option<Obstacle> {
        let tree =
            TreeView::of(self.chart.events[event.id].owner?, self).filter(|it| it.is_running())?;
        let mut tasks = Vec::new();
        tree.walk_running(&mut |node| {
            if let NodeType::Task { task, .. } = node.kind {
                tasks.push(self.chart.tasks.get(task).to_owned());
            }
        });
        Some(Obstacle::TreeRunning { tasks })
    }
}
