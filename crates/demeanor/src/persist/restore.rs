//! Fills an agent from a record, which may be from an earlier chart (rules 9 and 10). No hook runs.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use super::{
    adjustment::{Adjustment, Subject},
    carry::{Placement, pair_timers},
    format::{Queue, Record, RequestRecord, SavedValue, StateRecord, TransitionRecord},
};
use crate::{
    chart::{Event, Events, Ix, Moves, NONE, ROOT},
    step::{Context, Delayed, Goto, PAST_FIRST_FRAME, Request},
    time::Nanos,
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

        let homes = self.restore_states(&record.states, moves);
        let saved = || record.states.iter().map(|state| &*state.path).zip(&homes);
        saved().for_each(|(path, home)| note(Subject::State, path, home.is_some()));
        let kept: HashSet<&str> = saved().filter_map(|(path, home)| home.and(Some(path))).collect();
        for (path, inner) in &record.history {
            note(Subject::History, path, self.restore_history(path, inner, moves).is_some());
        }
        for (path, list) in &record.transitions {
            let restore = |state| self.restore_timers(state, kept.contains(&**path), list, moves);
            note(Subject::Timers, path, moves.follow(path).is_some_and(restore));
        }
        for (path, tree) in &record.trees {
            let restore = |state| self.restore_tree(state, kept.contains(&**path), tree);
            note(Subject::Tree, path, moves.follow(path).and_then(restore).is_some());
        }
        for (name, layer) in &record.layers {
            note(Subject::Layer, name, self.restore_layer(name, layer, moves).is_some());
        }
        for (name, value) in &record.animator {
            note(Subject::Animator, name, self.restore_animator(name, *value).is_some());
        }
        for (name, &answer) in record.answers.iter().flatten() {
            let found = chart.guards.first(name).map(|it| self.agent.set_answer(chart, it, answer));
            note(Subject::Guard, name, found.is_some() || !answer);
        }
        for (queue, request) in &record.waiting {
            let (RequestRecord::Event { name, .. } | RequestRecord::Goto { state: name, .. }) =
                request;
            let mut lose = |field: &str| note(Subject::Field, &format!("{name}.{field}"), false);
            let restored = self.restore_request(request, moves, &mut lose);
            note(Subject::Event, name, restored.and_then(|it| self.enqueue(queue, it)).is_some());
        }
        (homes, adjustments)
    }

    fn restore_params(
        &mut self,
        saved: &BTreeMap<String, SavedValue>,
        unwritten: &[String],
    ) -> Vec<Adjustment> {
        let params = &self.chart.params;
        let unwritten: HashSet<&String> = unwritten.iter().collect();
        let mut is_restored = vec![false; params.names.len()];
        let mut dropped = Vec::new();
        // A parameter's own name wins over one that it had.
        let (own, former): (Vec<_>, Vec<_>) =
            saved.iter().partition(|(name, _)| params.names.first(name).is_some());
        for (name, SavedValue(value)) in own.into_iter().chain(former) {
            let found = params.names.now_or_formerly(name).map(|param| param as usize);
            match found.filter(|&param| !is_restored[param]) {
                Some(param) if unwritten.contains(name) => is_restored[param] = true,
                Some(param) if let Some(bits) = value.bits_as(params.types[param]) => {
                    self.assign(param as u32, bits);
                    is_restored[param] = true;
                }
                // It has another type now, and is reported for taking its default.
                Some(_) => {}
                None => dropped.push(Adjustment::dropped(Subject::Param, name)),
            }
        }
        self.call.has_assigned = true;
        let missing = params.names.iter().zip(is_restored).filter(|(_, is_restored)| !is_restored);
        missing
            .map(|(name, _)| Adjustment::defaulted(Subject::Param, name))
            .chain(dropped)
            .collect()
    }

    fn restore_states(&mut self, records: &[StateRecord], moves: &Moves) -> Vec<Option<Ix>> {
        let (tree, now) = (&self.chart.hierarchy, self.agent.now);
        let paths: Vec<&str> = records.iter().map(|record| &*record.path).collect();
        let Placement { slots, homes } = Placement::of(&paths, ROOT, moves);
        let slot = |state: Ix| usize::from(tree[state].slot);
        let (mut entered, mut is_kept) = (vec![now; slots.len()], vec![false; slots.len()]);
        for (record, state) in records.iter().zip(&homes).filter_map(|(it, at)| Some((it, (*at)?)))
        {
            (entered[slot(state)], is_kept[slot(state)]) = (now - record.elapsed, true);
            self.restore_state(state, record);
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
        homes
    }

    fn restore_state(&mut self, state: Ix, record: &StateRecord) {
        let table = self.chart.resolved(state);
        if let Some(mark) = table.frame_mark.filter(|_| record.past_first_frame) {
            self.agent[mark] = PAST_FIRST_FRAME;
        }
        let mut durations: HashMap<String, VecDeque<Nanos>> = HashMap::new();
        for (label, length) in &record.durations {
            durations.entry(self.chart.with_current_names(label)).or_default().push_back(*length);
        }
        for drawn in &table.drawn {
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
                (Some((_, cell)), Some(left)) => self.agent[*cell] = now.saturating_add(left),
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
                self.buffer(&event, chart.events[event.id].buffer.and(Some(*left))?, false)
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
            &RequestRecord::Goto { ref state, force, reenter } => {
                let target = moves.follow(state).filter(|&state| state != ROOT)?;
                Some(Request::Goto(target, Goto { force, reenter }))
            }
            RequestRecord::Event { name, owner, data } => {
                let mut event = self.find_event(name, owner.as_deref(), moves)?;
                for (field, SavedValue(value)) in data {
                    if self.chart.events.set(&mut event, field, *value).is_err() {
                        lose(field);
                    }
                }
                Some(Request::Event(event))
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
