//! Describes an agent by names.

use super::format::{Queue, Record, RequestRecord, SavedValue, StateRecord, TransitionRecord};
use crate::{
    chart::{Event, Ix, NONE, ROOT, UNSET},
    step::{CallState, PAST_FIRST_FRAME, Request, View},
};

impl View<'_, '_> {
    pub fn record(self) -> Record {
        self.record_in(&CallState::default())
    }

    /// With the events that are queued in a call.
    pub(super) fn record_in(self, call: &CallState) -> Record {
        let (chart, tree) = (self.chart, &self.chart.hierarchy);
        let every_state = || 0..chart.states.len() as Ix;
        let params = chart
            .params()
            .map(|param| (param.name().to_owned(), SavedValue(self.value(param.index() as u32))));
        let answers = chart.guards.iter().zip(&self.agent.answers);
        let answers = answers.filter_map(|(guard, answer)| Some((guard.to_owned(), (*answer)?)));
        Record {
            time: self.agent.now,
            seed: self.agent.seed,
            draws: self.agent.draws(chart),
            previous: (self.agent.previous != ROOT).then(|| tree.path(self.agent.previous)),
            params: params.collect(),
            states: self.active().map(|state| self.record_state(state)).collect(),
            history: every_state().filter_map(|state| self.record_history(state)).collect(),
            transitions: every_state().filter_map(|state| self.record_transitions(state)).collect(),
            trees: every_state().filter_map(|state| self.record_tree(state)).collect(),
            waiting: self.record_waiting(call),
            layers: self.record_layers(),
            animator: self.record_animator(),
            runs: self.agent.runs(chart),
            answers: Some(answers.collect()),
            is_stopped: self.agent.is_stopped(),
        }
    }

    fn record_state(self, state: Ix) -> StateRecord {
        let table = self.chart.resolved(state);
        let durations =
            table.drawn.iter().map(|drawn| (drawn.label.clone(), self.agent[drawn.cell]));
        StateRecord {
            path: self.chart.hierarchy.path(state),
            kind: self.chart.hierarchy[state].kind,
            elapsed: self.agent.now - self.entered(state),
            past_first_frame: match table.frame_mark {
                Some(mark) => self.agent[mark] == PAST_FIRST_FRAME,
                // Nothing kept track, but only a tick lets time pass.
                None => self.agent.now > self.entered(state),
            },
            durations: durations.filter(|(_, length)| *length != UNSET).collect(),
        }
    }

    fn record_history(self, state: Ix) -> Option<(String, Vec<String>)> {
        let tree = &self.chart.hierarchy;
        let first = self.chart.layout.first_memory + self.chart.resolved(state).memory?;
        let memory =
            self.agent.cells[first..][..tree[state].inner_slots().len()].iter().map(|&it| it as Ix);
        let inner: Vec<String> =
            memory.filter(|&inner| inner != NONE).map(|inner| tree.path(inner)).collect();
        (!inner.is_empty()).then(|| (tree.path(state), inner))
    }

    fn record_transitions(self, state: Ix) -> Option<(String, Vec<TransitionRecord>)> {
        let (tree, now) = (&self.chart.hierarchy, self.agent.now);
        let marks = || {
            self.chart.timed(state).map(|(transition, timing)| {
                let fired =
                    timing.fired.filter(|_| self.is_active(state)).map(|cell| self.agent[cell]);
                let fired_ago = fired.filter(|&fired| fired != UNSET).map(|fired| now - fired);
                let cooldown_left =
                    Some(self.cooled(timing)).filter(|&over| over > now).map(|over| over - now);
                (transition, timing, fired_ago, cooldown_left)
            })
        };
        marks().find(|(.., fired_ago, cooldown_left)| fired_ago.or(*cooldown_left).is_some())?;
        let records =
            marks().map(|(transition, timing, fired_ago, cooldown_left)| TransitionRecord {
                identity: self.chart.identity((transition, timing)).clone(),
                to: self.chart.transitions[transition as usize]
                    .route
                    .targets
                    .iter()
                    .map(|&target| tree.path(target))
                    .collect(),
                fired_ago,
                cooldown_left,
            });
        Some((tree.path(state), records.collect()))
    }

    fn record_waiting(self, call: &CallState) -> Vec<(Queue, RequestRecord)> {
        let now = self.agent.now;
        let raised = call
            .used_scratch()
            .into_iter()
            .flat_map(|it| &it.raised)
            .map(|event| (Queue::Raised, self.record_event(event)));
        let sent = call
            .used_scratch()
            .into_iter()
            .flat_map(|it| &it.sent)
            .map(|request| (Queue::Sent, self.record_request(request)));
        let buffered = self.agent.waiting.buffered.iter();
        let buffered = buffered.map(|(event, until)| {
            (Queue::Buffered { left: until - now }, self.record_event(event))
        });
        let delayed = self.agent.waiting.delayed.iter().map(|delayed| {
            let id = delayed.id.map(|id| self.chart.send_ids.get(id).to_owned());
            (Queue::Delayed { left: delayed.due - now, id }, self.record_request(&delayed.request))
        });
        raised.chain(sent).chain(buffered).chain(delayed).collect()
    }

    fn record_request(self, request: &Request) -> RequestRecord {
        match request {
            Request::Event(event) => self.record_event(event),
            Request::Goto(target, how) => RequestRecord::Goto {
                state: self.chart.hierarchy.path(*target),
                force: how.force,
                reenter: how.reenter,
            },
        }
    }

    fn record_event(self, event: &Event) -> RequestRecord {
        let events = &self.chart.events;
        RequestRecord::Event {
            name: events.names.get(event.id).to_owned(),
            owner: events[event.id].owner.map(|owner| self.chart.hierarchy.path(owner)),
            data: events
                .values(event)
                .map(|(field, value)| (field.to_owned(), SavedValue(value)))
                .collect(),
        }
    }
}
