//! Carries an agent over from a save, or to a changed chart (rules 9 and 10).

use std::collections::{HashMap, VecDeque};

use super::{
    Cause, Goto, Host, Run, active,
    clock::PAST_FIRST_FRAME,
    queues::{Delayed, Request},
};
use crate::{
    chart::{Chart, Events, Identity, Ix, Kind, NONE, ROOT, Tree},
    error::Result,
    save::{
        Adjustment, Queue, Record, RequestRecord, Spelt, StateRecord, Subject, TransitionRecord,
    },
    time::Nanos,
};

/// Puts a state of an earlier chart into `slots` if it is still there, under an active parent.
fn keep(tree: &Tree, slots: &mut [Ix], path: &str, kind: Kind) -> Option<Ix> {
    let state = tree.at_path(path)?;
    let node = &tree[state];
    let has_place =
        state == ROOT || node.kind == kind && super::is_active(tree, slots, node.parent);
    let slot = slots.get_mut(usize::from(node.slot)).filter(|slot| has_place && **slot == NONE)?;
    *slot = state;
    Some(state)
}

/// What an agent takes along from one chart to the next.
pub(crate) struct Luggage {
    record: Record,
    exited: Vec<Adjustment>,
}

impl Run<'_> {
    /// The first half of a reload: exits the states that `next` does not keep.
    pub fn leave_for(&mut self, next: &Chart, host: &mut impl Host) -> Luggage {
        self.agent.status.is_whole = false;
        let tree = &self.chart.tree;
        let mut kept = vec![NONE; next.layout.slots];
        let is_removed = |&state: &Ix| {
            keep(&next.tree, &mut kept, &tree.path(state), tree[state].kind).is_none()
        };
        let removed: Vec<Ix> = active(self.chart, &self.agent.slots).filter(is_removed).collect();
        let exited = removed
            .iter()
            .map(|&state| Adjustment::dropped(Subject::State, tree.path(state)))
            .collect();
        removed.into_iter().rev().for_each(|state| self.exit(state, Cause::NONE, host));
        self.for_each_active(|run, state| {
            let next_shape = || {
                Some(
                    &next.states[usize::from(next.tree.at_path(&tree.path(state))?)]
                        .tree
                        .as_ref()?
                        .shape,
                )
            };
            if let Some(owner) =
                run.owner(state).filter(|owner| next_shape() != Some(&owner.tree.shape))
            {
                run.stop_tree(owner, host);
            }
        });
        let record = self.record();
        self.clear_queues();
        Luggage { record, exited }
    }

    /// The second half of a reload, on an agent that has not started.
    pub fn arrive(&mut self, luggage: Luggage, host: &mut impl Host) -> Result<Vec<Adjustment>> {
        self.work.fired = 0;
        let adjustments =
            [luggage.exited, self.restore(&luggage.record), self.enter_defaults(host)];
        self.settle(host);
        self.end().map(|()| adjustments.concat())
    }

    /// Takes on a save, on an agent that has not started.
    pub fn load(&mut self, record: &Record, host: &mut impl Host) -> Result<Vec<Adjustment>> {
        self.forget_the_last_call();
        let mut adjustments = self.restore(record);
        if record.states.is_empty() {
            return Ok(adjustments);
        }
        adjustments.extend(self.enter_defaults(host));
        for layer in 0..self.chart.animation.layers.len() as u32 {
            self.change_player(layer, host);
        }
        self.update(host, Host::loaded);
        self.put_off_queues();
        self.end().map(|()| adjustments)
    }

    fn enter_defaults(&mut self, host: &mut impl Host) -> Vec<Adjustment> {
        let (tree, kept) = (&self.chart.tree, self.agent.slots.clone());
        self.enter_what_is_missing(host);
        // An agent that had not started lacks nothing: it simply starts.
        let is_new = |&state: &Ix| kept[0] == ROOT && !super::is_active(tree, &kept, state);
        let entered = active(self.chart, &self.agent.slots).filter(is_new);
        entered.map(|state| Adjustment::defaulted(Subject::State, tree.path(state))).collect()
    }

    fn restore(&mut self, record: &Record) -> Vec<Adjustment> {
        let (chart, tree) = (self.chart, &self.chart.tree);
        (self.agent.status.now, self.agent.status.seed) = (record.time, record.seed);
        self.agent.status.previous =
            record.previous.as_ref().and_then(|path| tree.at_path(path)).unwrap_or(ROOT);
        if let Some(cell) = chart.layout.draws.filter(|_| record.draws > 0) {
            self.agent.cells[cell as usize] = record.draws as Nanos;
        }
        let mut adjustments = Vec::new();
        for param in chart.params() {
            match record.params.get(param.name()) {
                Some(Spelt(value)) if value.ty() == param.ty() => {
                    self.agent.params[param.index()] = value.bits()
                }
                _ => adjustments.push(Adjustment::defaulted(Subject::Param, param.name())),
            }
        }
        let mut note = |subject, name: &str, is_kept: bool| {
            adjustments.extend((!is_kept).then(|| Adjustment::dropped(subject, name)))
        };
        record
            .params
            .keys()
            .for_each(|name| note(Subject::Param, name, chart.params.names.first(name).is_some()));
        record.states.iter().for_each(|state| {
            note(Subject::State, &state.path, self.restore_state(state).is_some())
        });
        for (path, inner) in &record.history {
            note(Subject::History, path, self.restore_history(path, inner).is_some());
        }
        for (path, list) in &record.transitions {
            note(Subject::Timers, path, self.restore_transitions(path, list).is_some());
        }
        for (path, tree) in &record.trees {
            note(Subject::Tree, path, self.restore_tree(path, tree).is_some());
        }
        for (name, layer) in &record.layers {
            note(Subject::Layer, name, self.restore_layer(name, layer).is_some());
        }
        for (name, value) in &record.animator {
            note(Subject::Animator, name, self.restore_animator(name, *value).is_some());
        }
        for (queue, request) in &record.waiting {
            let (RequestRecord::Event { name, .. } | RequestRecord::Goto { state: name, .. }) =
                request;
            note(Subject::Event, name, self.restore_waiting(queue, request).is_some());
        }
        adjustments
    }

    fn restore_state(&mut self, record: &StateRecord) -> Option<()> {
        let state = keep(&self.chart.tree, &mut self.agent.slots, &record.path, record.kind)?;
        let table = self.state(state);
        self.agent.cells[usize::from(self.chart.tree[state].slot)] =
            self.agent.status.now - record.elapsed;
        if let Some(mark) = table.frame_mark.filter(|_| record.past_first_frame) {
            self.agent.cells[mark as usize] = PAST_FIRST_FRAME;
        }
        let mut durations = group(record.durations.iter().map(|(label, length)| (label, *length)));
        for drawn in &table.drawn {
            if let Some(length) = durations.get_mut(&drawn.label).and_then(VecDeque::pop_front) {
                self.agent.cells[drawn.cell as usize] = length;
            }
        }
        Some(())
    }

    fn restore_history(&mut self, path: &str, inner: &[String]) -> Option<()> {
        let tree = &self.chart.tree;
        let outer = tree.at_path(path)?;
        let slots = tree[outer].inner_slots();
        let start = self.state(outer).memory?;
        let memory = &mut self.agent.slots[start..][..slots.len()];
        let position = |state: Ix| usize::from(tree[state].slot) - slots.start;
        for state in inner.iter().filter_map(|path| tree.at_path(path)) {
            let parent = tree[state].parent;
            if tree.contains(outer, state)
                && !tree[state].is_history()
                && (parent == outer || memory[position(parent)] == parent)
                && memory[position(state)] == NONE
            {
                memory[position(state)] = state;
            }
        }
        (memory.iter().filter(|&&state| state != NONE).count() == inner.len()).then_some(())
    }

    fn restore_transitions(&mut self, path: &str, records: &[TransitionRecord]) -> Option<()> {
        let (tree, now) = (&self.chart.tree, self.agent.status.now);
        let state = tree.at_path(path)?;
        let targets = |record: &TransitionRecord| {
            let mut targets: Vec<Ix> =
                record.to.iter().map(|path| tree.at_path(path).unwrap_or(NONE)).collect();
            targets.sort_unstable();
            targets
        };
        let mut old: Vec<&TransitionRecord> = records.iter().collect();
        let mut new: Vec<_> = self.chart.timed(state).collect();
        // Those that are unchanged pair up first, then those with other conditions, then the retimed.
        for edits in 0..3 {
            let key = |Identity { trigger, actions, timing, conditions }: &Identity,
                       targets: Vec<Ix>| {
                (
                    trigger.clone(),
                    actions.clone(),
                    (edits < 2).then(|| timing.clone()),
                    (edits < 1).then(|| conditions.clone()),
                    targets,
                )
            };
            let mut unpaired = group(
                old.iter()
                    .enumerate()
                    .map(|(at, record)| (key(&record.identity, targets(record)), at)),
            );
            new.retain(|(transition, timing)| {
                let alike =
                    unpaired.get_mut(&key(&timing.identity, transition.route.targets.to_vec()));
                let Some(record) = alike.and_then(VecDeque::pop_front).map(|at| old[at]) else {
                    return true;
                };
                // A timer that was moved into the future has yet to fire.
                let is_past =
                    self.is_active(state) && (edits < 2 || self.opens(state, timing) <= now);
                if let (Some(cell), Some(ago), true) = (timing.fired, record.fired_ago, is_past) {
                    self.agent.cells[cell as usize] = now - ago;
                }
                if let (Some((_, cell)), Some(left)) = (timing.cooldown, record.cooldown_left) {
                    self.agent.cells[cell as usize] = now.saturating_add(left);
                }
                false
            });
            let mut left: Vec<usize> = unpaired.into_values().flatten().collect();
            left.sort_unstable();
            old = left.into_iter().map(|at| old[at]).collect();
        }
        old.iter().all(|record| record.fired_ago.or(record.cooldown_left).is_none()).then_some(())
    }

    fn restore_waiting(&mut self, queue: &Queue, record: &RequestRecord) -> Option<()> {
        let chart = self.chart;
        match (queue, self.restore_request(record)?) {
            (Queue::Raised, Request::Event(event)) => self.raise(event),
            (Queue::Buffered { left }, Request::Event(event)) => {
                self.buffer(&event, chart.events[event.id].buffer.and(Some(*left))?, false)
            }
            (Queue::Delayed { left, id }, request) => {
                let id = id.as_ref().and_then(|id| chart.send_ids.first(id));
                self.delay(Delayed {
                    request,
                    due: self.agent.status.now.saturating_add(*left),
                    id,
                });
            }
            (_, request) => self.request(request),
        }
        Some(())
    }

    fn restore_request(&self, record: &RequestRecord) -> Option<Request> {
        let (tree, events) = (&self.chart.tree, &self.chart.events);
        let (name, owner, data) = match record {
            RequestRecord::Event { name, owner, data } => (name, owner, data),
            &RequestRecord::Goto { ref state, force, reenter } => {
                return Some(Request::Goto(
                    tree.at_path(state).filter(|&state| state != ROOT)?,
                    Goto { force, reenter },
                ));
            }
        };
        let owned = owner.as_ref().and_then(|path| {
            let state = self.state(tree.at_path(path)?);
            if name.starts_with("failed") { Some(state.tree.as_ref()?.failed) } else { state.done }
        });
        let id = owned.unwrap_or_else(|| events.nearest(name));
        let mut event =
            Some(events[id].blank).filter(|_| id != Events::OTHER || events[id].is_heard)?;
        for (field, Spelt(value)) in data {
            // A field that is gone, or has another type now, is left at its default.
            _ = events.set(&mut event, field, *value);
        }
        Some(Request::Event(event))
    }
}

/// The values of each key, in their order.
fn group<K: Eq + std::hash::Hash, V>(
    pairs: impl Iterator<Item = (K, V)>,
) -> HashMap<K, VecDeque<V>> {
    let mut groups: HashMap<K, VecDeque<V>> = HashMap::new();
    pairs.for_each(|(key, value)| groups.entry(key).or_default().push_back(value));
    groups
}
