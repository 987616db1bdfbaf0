//! The lines of a script for `demeanor run`.

use crate::{
    chart::{Chart, Event},
    def::Text,
    step::{Call, Goto, Runs},
    time,
    value::{Bits, Value},
};

pub(super) fn call_line(chart: &Chart, call: Call) -> String {
    let length = |length| Text::of_seconds(time::duration(length));
    match call {
        Call::Tick(dt) => format!("tick {}", length(dt)),
        Call::FixedUpdate(dt) => format!("fixed-update {}", length(dt)),
        Call::Send(event) if chart.events[event.id].is_heard => send_line(chart, event),
        Call::Goto(target, how) => goto_line(&chart.hierarchy.path(target), how),
        Call::FinishTask(runs, succeeded) => {
            let result = if succeeded { "success" } else { "failure" };
            match runs {
                Runs::Of(task) => format!("finish {} {result}", word(chart.tasks.get(task))),
                Runs::One(run) => format!("finish-run {run} {result}"),
            }
        }
        Call::Stop => "stop".to_owned(),
        Call::Settle | Call::Send(_) => "settle".to_owned(),
    }
}

pub(super) fn set_line(chart: &Chart, param: u32, bits: Bits) -> String {
    let value = Value::from_bits(bits, chart.params.types[param as usize]);
    format!("set {} {value}", word(chart.params.names.get(param)))
}

pub(super) fn answer_command(guard: &str) -> String {
    format!("set {}", word(&format!("{guard}()")))
}

pub(super) fn send_line(chart: &Chart, event: &Event) -> String {
    let data: String = chart
        .events
        .values(event)
        .map(|(field, value)| format!(" {}={value}", word(field)))
        .collect();
    format!("send {}{data}", word(chart.events.names.get(event.id)))
}

pub(super) fn goto_line(path: &str, Goto { force, reenter }: Goto) -> String {
    format!(
        "goto {}{}{}",
        word(&format!("/{path}")),
        if force { " force" } else { "" },
        if reenter { " reenter" } else { "" }
    )
}

/// A name as one word of a script.
pub(super) fn word(name: &str) -> String {
    if name.chars().all(|c| c.is_alphanumeric() || "_-./()".contains(c)) {
        return name.to_owned();
    }
    format!(
        "\"{}\"",
        name.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r")
    )
}
