//! Fills an agent from a record, which may be from an earlier chart (rules 9 and 10). No hook runs.

use std::collections::{BTreeMap, HashSet, VecDeque};

use super::{
    adjustment::{Adjustment, Subject},
    carry::{Placement, pair_timers},
    format::{DetailsRecord, Queue, Record, RequestRecord, StateRecord, TransitionRecord},
};
use crate::{
    chart::{Event, Events, Ix, Moves, NONE, ROOT, Verb},
    step::{Context, Delayed, PAST_FIRST_FRAME, Request},
    time::NEVER,
    variable::Literal,
};

impl Context<'_> {
    /// Returns what each of the record's states is kept as, and what did not fit. The parameters
    /// in `unwritten` keep their defaults.
    pub(super) fn restore(
        &mut self,
        record: &Record,
        unwritten: &[String],
        moves: &Moves,
    ) -> (Vec<Option<Ix>>, Vec<Adjustment>) {
        let chart = self.chart;
        (self.agent.now, self.agent.seed) = (record.time, record.seed);
        self.agent.previous =
            record.previous.as_ref().and_then(|path| moves.follow(path)).unwrap_or(ROOT);
        self.agent.set_draws(chart, record.draws);
        self.agent.set_runs(chart, record.runs);
        let mut adjustments = self.restore_params(&record.params, unwritten);
        let mut note = |subject, name: &str, is_kept: bool| {
            adjustments.extend((!is_kept).then(|| Adjustment::dropped(subject, name)))
        };

        let paths: Vec<&str> = record.states.iter().map(|state| &*state.path).collect();
        let (placement, mut lost) = (Placement::of(&paths, ROOT, moves), Vec::new());
        let suspended = self.restore_stack(record, &placement, moves, &mut lost);
        self.fill_slots(&record.states, &placement);
        let homes = placement.homes;
        for (saved, state) in
            record.states.iter().zip(&homes).filter_map(|(it, home)| Some((it, (*home)?)))
        {
            self.restore_state(state, saved, record, moves, &mut lost);
        }
        let saved = || {
            paths
                .iter()
                .zip(&homes)
                .map(|(path, home)| (*path, home.is_some()))
                .chain(suspended.iter().copied())
        };
        saved().for_each(|(path, is_kept)| note(Subject::State, path, is_kept));
        for (path, inner) in &record.history {
            note(Subject::History, path, self.restore_history(path, inner, moves).is_some());
        }
        // Other states have only their cooldowns.
        let mut seen: HashSet<&str> =
            saved().filter_map(|(path, is_kept)| is_kept.then_some(path)).collect();
        for path in
            record.transitions.keys().chain(record.trees.keys()).filter(|path| seen.insert(path))
        {
            self.restore_marks(moves.follow(path), path, false, record, moves, &mut lost);
        }
        lost.sort();
        lost.into_iter().for_each(|(subject, path)| note(subject, path, false));
        for (name, left) in &record.cooldowns {
            let cell = chart.cooldowns.first(name).map(|cooldown| chart.shared_cooldown(cooldown));
            note(
                Subject::Cooldown,
                name,
                cell.map(|cell| self.agent[cell] = record.time.saturating_add(*left)).is_some(),
            );
        }
        for (name, layer) in &record.layers {
            let is_frozen = layer
                .player
                .as_ref()
                .is_some_and(|(player, _)| suspended.iter().any(|(path, _)| path == player));
            let restarted = record.restarted.get(name).cloned().unwrap_or_default();
            note(
                Subject::Layer,
                name,
                self.restore_layer(name, layer, &restarted, is_frozen, moves).is_some(),
            );
        }
        for (name, value) in &record.animator {
            note(Subject::Animator, name, self.restore_animator(name, *value).is_some());
        }
        for (name, &answer) in record.answers.iter().flatten() {
            let found = chart.guards.first(name).map(|it| self.agent.set_answer(chart, it, answer));
            note(Subject::Guard, name, found.is_some() || !answer);
        }
        for (queue, request) in &record.waiting {
            let (name, _) = request.subject();
            let mut lose = |field: &str| note(Subject::Field, &format!("{name}.{field}"), false);
            let restored = self.restore_request(request, moves, &mut lose);
            note(Subject::Event, name, restored.and_then(|it| self.enqueue(queue, it)).is_some());
        }
        (homes, adjustments)
    }

    fn restore_params(
        &mut self,
        saved: &BTreeMap<String, Literal>,
        unwritten: &[String],
    ) -> Vec<Adjustment> {
        let params = &self.chart.params;
        let unwritten: HashSet<&String> = unwritten.iter().collect();
        let mut is_restored = vec![false; params.names.len()];
        let (mut dropped, mut reasons) = (Vec::new(), BTreeMap::new());
        // A parameter's own name wins over one that it had.
        let (own, former): (Vec<_>, Vec<_>) =
            saved.iter().partition(|(name, _)| params.names.first(name).is_some());
        for (name, value) in own.into_iter().chain(former) {
            let found = params.names.now_or_formerly(name).map(|param| param as usize);
            match found.filter(|&param| !is_restored[param]) {
                Some(param) if unwritten.contains(name) => is_restored[param] = true,
                Some(param) if let Some(bits) = params.variables[param].ty.restore(value) => {
                    self.assign(param as u32, params.variables[param].clamp(bits));
                    is_restored[param] = true;
                }
                // It has another type now or has lost that named value, and is reported for taking its default.
                Some(param) if let Literal::Word(word) = value => {
                    reasons.insert(param, format!("it can no longer be `{word}`"));
                }
                Some(_) => {}
                None => dropped.push(Adjustment::dropped(Subject::Param, name)),
            }
        }
        self.call.has_assigned = true;
        let missing = params.names.iter().enumerate().filter(|&(param, _)| !is_restored[param]);
        let defaulted = |(param, name)| Adjustment {
            reason: reasons.remove(&param),
            ..Adjustment::defaulted(Subject::Param, name)
        };
        missing.map(defaulted).chain(dropped).collect()
    }

    /// Each suspended state is restored in its slot and put away again, so this comes before the
    /// active ones. Returns their paths, each with whether it is kept.
    fn restore_stack<'r>(
        &mut self,
        record: &'r Record,
        active: &Placement,
        moves: &Moves,
        lost: &mut Vec<(Subject, &'r str)>,
    ) -> Vec<(&'r str, bool)> {
        let chart = self.chart;
        let paths =
            record.stack.iter().map(|layer| layer.iter().map(|state| &*state.path).collect());
        let homes = active.of_stack(&paths.collect::<Vec<Vec<&str>>>(), moves);
        let saved = || record.stack.iter().flatten().zip(homes.iter().flatten());
        for (saved, (state, layer)) in saved().filter_map(|(saved, home)| Some((saved, (*home)?))) {
            let (step, resolved) = (chart.table.head(state).step, chart.resolved(state));
            self.agent.fill_slot(step.slot(), step, self.agent.now - saved.elapsed);
            self.restore_state(state, saved, record, moves, lost);
            let completion = match record.details.get(&saved.path).and_then(|it| it.completion) {
                Some(false) => resolved.tree.as_ref().map(|tree| tree.failed),
                succeeded => succeeded.and(resolved.done),
            };
            self.agent.put_away(chart, state, layer, completion);
        }
        saved().map(|(saved, home)| (&*saved.path, home.is_some())).collect()
    }

    fn fill_slots(&mut self, records: &[StateRecord], Placement { slots, homes }: &Placement) {
        let (tree, now) = (&self.chart.hierarchy, self.agent.now);
        let slot = |state: Ix| usize::from(tree[state].slot);
        let (mut entered, mut is_kept) = (vec![now; slots.len()], vec![false; slots.len()]);
        for (record, state) in records.iter().zip(homes).filter_map(|(it, at)| Some((it, (*at)?))) {
            (entered[slot(state)], is_kept[slot(state)]) = (now - record.elapsed, true);
        }
        // No state is older than its parent, so a new parent is as old as its oldest child.
        let inner = || slots.iter().copied().filter(|&state| state != NONE && state != ROOT);
        for state in inner().rev().filter(|&state| !is_kept[slot(tree[state].parent)]) {
            let parent = slot(tree[state].parent);
            entered[parent] = entered[parent].min(entered[slot(state)]);
        }
        for state in inner() {
            entered[slot(state)] = entered[slot(state)].max(entered[slot(tree[state].parent)]);
        }
        for &state in slots.iter().filter(|&&state| state != NONE) {
            self.agent.fill_slot(
                slot(state),
                self.chart.table.head(state).step,
                entered[slot(state)],
            );
        }
    }

    /// Restores all about a state that is in its slot, and adds what does not fit to `lost`.
    fn restore_state<'r>(
        &mut self,
        state: Ix,
        saved: &'r StateRecord,
        record: &Record,
        moves: &Moves,
        lost: &mut Vec<(Subject, &'r str)>,
    ) {
        let details = record.details.get(&saved.path);
        if let Some(playhead) = details.and_then(|it| it.playhead.as_ref()) {
            let mut players = record.layers.values().flat_map(|layer| &layer.player);
            self.restore_playhead(state, playhead, players.any(|(path, _)| *path == saved.path));
        }
        self.restore_durations(state, saved);
        self.restore_marks(Some(state), &saved.path, true, record, moves, lost);
        details.into_iter().for_each(|details| self.restore_details(state, details, moves));
    }

    /// Restores the timers and the tree of the state that had this path.
    fn restore_marks<'r>(
        &mut self,
        state: Option<Ix>,
        path: &'r str,
        is_kept: bool,
        record: &Record,
        moves: &Moves,
        lost: &mut Vec<(Subject, &'r str)>,
    ) {
        if let Some(list) = record.transitions.get(path)
            && !state.is_some_and(|state| self.restore_timers(state, is_kept, list, moves))
        {
            lost.push((Subject::Timers, path));
        }
        let task_args = record.details.get(path).map_or(&[][..], |details| &details.task_args);
        if let Some(tree) = record.trees.get(path)
            && state.and_then(|state| self.restore_tree(state, is_kept, tree, task_args)).is_none()
        {
            lost.push((Subject::Tree, path));
        }
    }

    fn restore_details(&mut self, state: Ix, details: &DetailsRecord, moves: &Moves) {
        let chart = self.chart;
        for pair in pair_timers(&details.held, state, chart, moves).0 {
            if let Some((held, ago)) = pair.timing.held.zip(pair.record.fired_ago) {
                self.agent[held.since] = self.agent.now - ago;
            }
        }
        let was: HashSet<Ix> = details.was.iter().filter_map(|path| moves.follow(path)).collect();
        chart
            .resolved(state)
            .was
            .iter()
            .filter(|(it, _)| was.contains(it))
            .for_each(|&(_, cell)| self.agent[cell] = 1);
        self.restore_counts(state, &details.on_clip);
    }

    fn restore_durations(&mut self, state: Ix, record: &StateRecord) {
        let table = self.chart.resolved(state);
        if let Some(mark) = table.frame_mark.filter(|_| record.past_first_frame) {
            self.agent[mark] = PAST_FIRST_FRAME;
        }
        let mut durations = self.by_label(&record.durations);
        for drawn in table.drawn.iter().filter(|it| it.duration.owner().is_none()) {
            if let Some(length) = durations.get_mut(&drawn.label).and_then(VecDeque::pop_front) {
                self.agent[drawn.cell] = length;
            }
        }
    }

    fn restore_history(&mut self, path: &str, inner: &[String], moves: &Moves) -> Option<()> {
        let outer = moves.follow(path)?;
        let (start, inside) =
            (self.chart.resolved(outer).memory?, self.chart.hierarchy[outer].inner_slots());
        let memory =
            &mut self.agent.cells[self.chart.layout.first_memory + start..][..inside.len()];
        // Two states may have become one, which can only remember one's children.
        memory.iter().all(|&state| state as Ix == NONE).then_some(())?;
        let Placement { slots, homes } = Placement::of(inner, outer, moves);
        memory.iter_mut().zip(&slots[inside]).for_each(|(cell, &state)| *cell = state.into());
        homes.iter().all(Option::is_some).then_some(())
    }

    /// Returns whether every mark was kept.
    fn restore_timers(
        &mut self,
        state: Ix,
        is_kept: bool,
        records: &[TransitionRecord],
        moves: &Moves,
    ) -> bool {
        let now = self.agent.now;
        let (pairs, mut is_whole) = pair_timers(records, state, self.chart, moves);
        for pair in pairs {
            let (timing, record) = (pair.timing, pair.record);
            // A timer that was moved into the future has yet to fire.
            let is_past = is_kept && (!pair.is_retimed || self.view().opens(state, timing) <= now);
            if let (Some(cell), Some(ago), true) = (timing.fired, record.fired_ago, is_past) {
                self.agent[cell] = now - ago;
            }
            match (&timing.cooldown, record.cooldown_left) {
                (Some((_, cell)), Some(left)) => {
                    self.agent[*cell] = self.agent[*cell].max(now.saturating_add(left))
                }
                (_, left) => is_whole &= left.is_none(),
            }
        }
        is_whole
    }

    fn enqueue(&mut self, queue: &Queue, request: Request) -> Option<()> {
        let chart = self.chart;
        match (queue, request) {
            (Queue::Raised, Request::Event(event)) => self.raise(event),
            (Queue::Buffered { left }, Request::Event(event)) => {
                let length = chart.events[event.id].buffer?;
                self.buffer(
                    &event,
                    if length == NEVER || *left == NEVER { length } else { *left },
                    false,
                )
            }
            (Queue::Delayed { left, id }, request) => {
                let id = id.as_ref().and_then(|id| chart.send_ids.first(id));
                let due = self.agent.now.saturating_add(*left);
                self.delay(Delayed { request, due, id });
            }
            (_, request) => self.request(request),
        }
        Some(())
    }

    /// Calls `lose` with each field that is gone, or that cannot take its value any more.
    fn restore_request(
        &self,
        record: &RequestRecord,
        moves: &Moves,
        lose: &mut impl FnMut(&str),
    ) -> Option<Request> {
        match record {
            RequestRecord::Event { name, owner, data } => {
                let mut event = self.find_event(name, owner.as_deref(), moves)?;
                for (field, value) in data {
                    if self.chart.events.restore_field(&mut event, field, value).is_none() {
                        lose(field);
                    }
                }
                Some(Request::Event(event))
            }
            _ => {
                let (path, how) = record.subject();
                let (state, how) = (moves.follow(path)?, how?);
                let is_possible = how.verb == Verb::Pop
                    || state != ROOT && how.checked(self.chart, state).is_ok();
                is_possible.then_some(Request::Goto(state, how))
            }
        }
    }

    fn find_event(&self, name: &str, owner: Option<&str>, moves: &Moves) -> Option<Event> {
        let events = &self.chart.events;
        let owned = owner.and_then(|path| {
            let state = self.chart.resolved(moves.follow(path)?);
            if name.starts_with("failed") { Some(state.tree.as_ref()?.failed) } else { state.done }
        });
        let id = owned.unwrap_or_else(|| events.nearest(&events.current_name(name)));
        Some(events[id].blank).filter(|_| id != Events::OTHER || events[id].is_heard)
    }
}
