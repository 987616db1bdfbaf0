//! The output for programs: one object on each line.

use demeanor::{Machine, Named, Value};
use serde_json::{Map, Value as Json, json};

use super::game::LogEntry;

pub fn line(machine: &Machine, log: &[LogEntry]) -> String {
    let params = machine
        .chart()
        .params()
        .map(|param| (param.name().to_owned(), machine.get(param).map_or(Json::Null, value)));
    let object = json!({
        "time": machine.time().as_nanos() as f64 / 1e9,
        "active": machine.leaves().map(Named::path).collect::<Vec<_>>(),
        "log": log.iter().map(LogEntry::to_string).collect::<Vec<_>>(),
        "params": params.collect::<Map<_, _>>(),
        "finished": machine.is_finished(),
        "clips": [],
    });
    format!("{object}\n")
}

/// Goes through text so that the float 0.1 stays 0.1. JSON has no infinities, which give `null`.
fn value(value: Value) -> Json {
    value.to_string().parse().unwrap_or(Json::Null)
}
