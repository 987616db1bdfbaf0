//! The output for programs: one object on each line.

use std::time::Duration;

use demeanor::{Explanation, Machine, Named, Value};
use serde_json::{Map, Value as Json, json};

use super::game::LogEntry;

pub fn line(machine: &Machine, log: &[LogEntry], why: Option<Vec<Explanation>>) -> String {
    let params = machine
        .chart()
        .params()
        .map(|param| (param.name().to_owned(), machine.get(param).map_or(Json::Null, value)));
    let mut object = json!({
        "time": seconds(machine.time()),
        "active": machine.leaves().map(Named::path).collect::<Vec<_>>(),
        "log": log.iter().filter(|entry| entry.is_official()).map(LogEntry::to_string).collect::<Vec<_>>(),
        "params": params.collect::<Map<_, _>>(),
        "finished": machine.is_finished(),
        "clips": [],
    });
    if let Some(why) = why {
        object["why"] = why.iter().map(super::why::explanation).collect();
    }
    format!("{object}\n")
}

pub fn seconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e9
}

/// Goes through text so that the float 0.1 stays 0.1. JSON has no infinities, which give `null`.
pub fn value(value: Value) -> Json {
    value.to_string().parse().unwrap_or(Json::Null)
}
