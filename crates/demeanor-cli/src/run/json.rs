//! The output for programs: one object on each line.

use demeanor::{Explanation, Machine, Named, Playing, tooling::MachineAccess};
use serde_json::{Map, Value as Json, json};

use super::{
    game::LogEntry,
    numbers::{seconds, value},
};

pub fn line(machine: &Machine, log: &[LogEntry], why: Option<Vec<Explanation>>) -> String {
    let params = machine.chart().params().map(|param| {
        (
            param.name().to_owned(),
            machine.get(param).map_or(Json::Null, |it| value(param.spell(it))),
        )
    });
    let mut object = json!({
        "time": seconds(machine.time()),
        "active": machine.leaves().map(Named::path).collect::<Vec<_>>(),
        "suspended": machine.suspended_leaves().map(Named::path).collect::<Vec<_>>(),
        "log": log.iter().filter(|entry| entry.is_official()).map(LogEntry::to_string).collect::<Vec<_>>(),
        "params": params.collect::<Map<_, _>>(),
        "finished": machine.is_finished(),
        "clips": machine.clips().map(clip).collect::<Vec<_>>(),
    });
    let animator: Map<_, _> =
        machine.animator().map(|(name, it)| (name.to_owned(), value(it))).collect();
    if !animator.is_empty() {
        object["animator"] = animator.into();
    }
    if let Some(why) = why {
        object["why"] = why.iter().map(super::why::explanation).collect();
    }
    format!("{object}\n")
}

fn clip(playing: Playing) -> Json {
    let mut object = json!({
        "layer": playing.layer.name(),
        "name": playing.clip.name(),
        "weight": value(playing.weight),
        "time": value(playing.time),
    });
    if playing.layer_weight < 1.0 {
        object["layer-weight"] = value(playing.layer_weight);
    }
    object
}
