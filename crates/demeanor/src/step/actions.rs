//! Runs actions.

use super::{
    context::Context,
    cx::Cause,
    durations::measure,
    host::Host,
    waiting::{Delayed, Request},
};
use crate::{
    chart::{Action, Event, Ix, Send},
    value::Value,
};

/// Runs actions that belong to `state`.
pub(super) fn perform(
    context: &mut Context,
    host: &mut impl Host,
    actions: &[Action],
    state: Ix,
    cause: &Cause,
) {
    let chart = context.chart;
    for action in actions {
        match action {
            Action::Game(action) => {
                host.action(chart.named(*action), &mut context.cx(state, cause))
            }
            &Action::Assign { param, ref value } => {
                if let Some(bits) = context.reader(host).try_evaluate(value, cause.event) {
                    context.assign(
                        param,
                        Value::from_bits(bits, chart.params.types[param as usize]).bits(),
                    );
                }
            }
            Action::Raise(event) => context.raise(chart.events[*event].blank),
            Action::Send(send) => post(context, host, send, cause.event),
            Action::Cancel(id) => {
                context.agent.waiting.retain_delayed(|delayed| delayed.id != Some(*id))
            }
            Action::If(branch) => {
                match context.reader(host).try_evaluate(&branch.guard, cause.event) {
                    Some(0) => perform(context, host, &branch.otherwise, state, cause),
                    Some(_) => perform(context, host, &branch.then, state, cause),
                    None => {}
                }
            }
        }
    }
}

fn post(context: &mut Context, host: &impl Host, send: &Send, cause: Option<&Event>) {
    let mut event = context.chart.events[send.event].blank;
    for (position, ty, value) in &send.data {
        event.data[*position] =
            Value::from_bits(context.reader(host).evaluate(value, cause), *ty).bits();
    }
    let request = Request::Event(event);
    match send.after.as_ref().map_or(0, |after| measure(context, host, after, cause)) {
        0 => context.request(request),
        delay => context.delay(Delayed {
            request,
            due: context.agent.now.saturating_add(delay),
            id: send.id,
        }),
    }
}
