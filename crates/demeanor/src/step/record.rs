//! Describes an agent by names.

use super::{Run, active, clock::PAST_FIRST_FRAME, queues::Request};
use crate::{
    chart::{Event, Ix, NONE, ROOT, UNSET},
    save::{Queue, Record, RequestRecord, Spelt, StateRecord, TransitionRecord},
    value::Value,
};

impl Run<'_> {
    pub fn record(&self) -> Record {
        let (chart, tree) = (self.chart, &self.chart.tree);
        let every_state = || 0..chart.states.len() as Ix;
        let params = chart.params().map(|param| {
            (
                param.name().to_owned(),
                Spelt(Value::from_bits(self.agent.params[param.index()], param.ty())),
            )
        });
        let answers = chart.guards.iter().zip(&self.agent.answers);
        let answers = answers.filter_map(|(guard, answer)| Some((guard.to_owned(), (*answer)?)));
        Record {
            time: self.agent.status.now,
            seed: self.agent.status.seed,
            draws: self.draws(),
            previous: (self.agent.status.previous != ROOT)
                .then(|| tree.path(self.agent.status.previous)),
            params: params.collect(),
            states: active(chart, &self.agent.slots)
                .map(|state| self.record_state(state))
                .collect(),
            history: every_state().filter_map(|state| self.record_history(state)).collect(),
            transitions: every_state().filter_map(|state| self.record_transitions(state)).collect(),
            trees: every_state().filter_map(|state| self.record_tree(state)).collect(),
            waiting: self.record_waiting(),
            layers: self.record_layers(),
            animator: self.record_animator(),
            runs: self.agent.runs(chart),
            answers: Some(answers.collect()),
            is_stopped: self.agent.is_stopped(),
        }
    }

    fn record_state(&self, state: Ix) -> StateRecord {
        let table = self.state(state);
        let durations = table
            .drawn
            .iter()
            .map(|drawn| (drawn.label.clone(), self.agent.cells[drawn.cell as usize]));
        StateRecord {
            path: self.chart.tree.path(state),
            kind: self.chart.tree[state].kind,
            elapsed: self.agent.status.now - self.entered(state),
            past_first_frame: match table.frame_mark {
                Some(mark) => self.agent.cells[mark as usize] == PAST_FIRST_FRAME,
                // Nothing kept track, but only a tick lets time pass.
                None => self.agent.status.now > self.entered(state),
            },
            durations: durations.filter(|(_, length)| *length != UNSET).collect(),
        }
    }

    fn record_history(&self, state: Ix) -> Option<(String, Vec<String>)> {
        let tree = &self.chart.tree;
        let memory =
            &self.agent.slots[self.state(state).memory?..][..tree[state].inner_slots().len()];
        let inner: Vec<String> =
            memory.iter().filter(|&&inner| inner != NONE).map(|&inner| tree.path(inner)).collect();
        (!inner.is_empty()).then(|| (tree.path(state), inner))
    }

    fn record_transitions(&self, state: Ix) -> Option<(String, Vec<TransitionRecord>)> {
        let (tree, now) = (&self.chart.tree, self.agent.status.now);
        let marks = || {
            self.chart.timed(state).map(|(transition, timing)| {
                let fired = timing
                    .fired
                    .filter(|_| self.is_active(state))
                    .map(|cell| self.agent.cells[cell as usize]);
                let fired_ago = fired.filter(|&fired| fired != UNSET).map(|fired| now - fired);
                let cooldown_left =
                    Some(self.cooled(timing)).filter(|&over| over > now).map(|over| over - now);
                (transition, timing, fired_ago, cooldown_left)
            })
        };
        marks().find(|(.., fired_ago, cooldown_left)| fired_ago.or(*cooldown_left).is_some())?;
        let records =
            marks().map(|(transition, timing, fired_ago, cooldown_left)| TransitionRecord {
                identity: timing.identity.clone(),
                to: transition.route.targets.iter().map(|&target| tree.path(target)).collect(),
                fired_ago,
                cooldown_left,
            });
        Some((tree.path(state), records.collect()))
    }

    fn record_waiting(&self) -> Vec<(Queue, RequestRecord)> {
        let now = self.agent.status.now;
        let raised = self.work.raised.iter().map(|event| (Queue::Raised, self.record_event(event)));
        let sent = self.work.sent.iter().map(|request| (Queue::Sent, self.record_request(request)));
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

    fn record_request(&self, request: &Request) -> RequestRecord {
        match request {
            Request::Event(event) => self.record_event(event),
            Request::Goto(target, how) => RequestRecord::Goto {
                state: self.chart.tree.path(*target),
                force: how.force,
                reenter: how.reenter,
            },
        }
    }

    fn record_event(&self, event: &Event) -> RequestRecord {
        let events = &self.chart.events;
        RequestRecord::Event {
            name: events.names.get(event.id).to_owned(),
            owner: events[event.id].owner.map(|owner| self.chart.tree.path(owner)),
            data: events
                .values(event)
                .map(|(field, value)| (field.to_owned(), Spelt(value)))
                .collect(),
        }
    }
}
