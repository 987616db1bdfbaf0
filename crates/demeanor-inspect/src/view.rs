//! What the page shows of one frame, and of the history around it.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use demeanor::{
    Explanation, Named, Obstacle, StateId,
    tooling::{ChartAccess, MachineAccess, Verb},
};
use serde_json::{Value as Json, json};

use crate::{command::fields, history::Frame};

/// A region's path, and its spans.
type Lane<'a> = (&'a str, Vec<(u64, usize, &'a str)>);

/// The log shows this many entries up to the frame, and a quarter as many after it.
const LOG_LENGTH: usize = 120;

/// The timeline marks at most this many frames in which actions ran.
const MARKS: usize = 400;

/// Clip weights are plotted over this many frames.
const PLOTTED: usize = 240;

/// What is typed beside each event's button.
pub(crate) type EventData = BTreeMap<String, BTreeMap<String, String>>;

/// `why` is the path of a state.
pub(crate) fn view(
    frames: &[Arc<Frame>],
    position: usize,
    why: Option<&str>,
    data: &EventData,
) -> Json {
    let Frame { id, machine, answers, last_move, .. } = &*frames[position];
    let progress = machine.progress(answers);
    let trees = progress.trees.iter().map(|(state, statuses)| {
        (
            state,
            statuses.iter().map(|status| format!("{status:?}").to_lowercase()).collect::<Vec<_>>(),
        )
    });
    let params = machine
        .chart()
        .params()
        .filter_map(|param| Some(param.spell(machine.get(param).ok()?).to_string()));
    let timed =
        |it: Named<StateId>| (it.index(), machine.time_in(it).unwrap_or_default().as_secs_f64());
    let why = why.map(|path| explain(&frames[position], path, data));
    let blends = progress.blends.iter().map(|space| {
    let points = space.points.iter().map(|it| json!({ "at": it.at, "name": it.name, "weight": it.weight }));
    json!({ "state": space.state, "inputs": space.inputs, "points": points.collect::<Vec<_>>() })
});
    let clips = machine.clips().map(|it| json!({ "layer": it.layer.name(), "clip": it.clip.index(), "weight": it.weight * it.layer_weight }));
    json!({
        "id": id,
        "position": position,
        "frames": frames.len(),
        "chart": machine.chart().serial(),
        "time": machine.time().as_secs_f64(),
        "span": ([&frames[0], &frames[frames.len() - 1]].map(|frame| frame.machine.time().as_secs_f64())),
        "isFinished": machine.is_finished(),
        "active": machine.active().map(timed).collect::<Vec<_>>(),
        "suspended": machine.suspended().map(timed).collect::<Vec<_>>(),
        "params": params.collect::<Vec<_>>(),
        "guards": answers.0.iter().map(|&answer| answer == Some(true)).collect::<Vec<_>>(),
        "tasks": machine.running_tasks().into_iter().map(Named::name).collect::<Vec<_>>(),
        "lastMove": last_move,
        "timers": progress.timers,
        "locks": progress.locks,
        "trees": trees.collect::<Vec<_>>(),
        "why": why,
        "clips": clips.collect::<Vec<_>>(),
        "blends": blends.collect::<Vec<_>>(),
        "plot": plot(&frames[(position + 1).saturating_sub(PLOTTED)..=position]),
        "lanes": lanes(frames),
        "actions": actions(frames),
        "log": log(frames, position),
    })
}

/// Those that are nearest to firing come first.
fn explain(Frame { machine, answers, .. }: &Frame, state: &str, data: &EventData) -> Vec<Json> {
    let events: Vec<_> = data.iter().map(|(event, data)| (event.as_str(), fields(data))).collect();
    let state = format!("/{state}");
    let mut found = match machine.why_given(&state, &events, answers) {
        Ok(found) => found,
        Err(_) if machine.chart().state(&state).is_err() => Vec::new(),
        Err(error) => {
            return vec![
                json!({ "transition": "An event's data", "obstacles": [error.to_string()] }),
            ];
        }
    };
    found.sort_by_key(|it| {
        let has = |obstacle| it.obstacles.contains(&obstacle);
        (has(Obstacle::SourceNotActive), has(Obstacle::SourceSuspended), it.obstacles.len())
    });
    found.iter().map(explanation).collect()
}

fn explanation(answer: &Explanation) -> Json {
    json!({
        "transition": answer.transition.to_string(),
        "obstacles": answer.obstacles.iter().map(ToString::to_string).collect::<Vec<_>>(),
    })
}

/// Each clip's weight in each frame, as a percentage, by its number in the last frame's chart.
fn plot(frames: &[Arc<Frame>]) -> Vec<(usize, Vec<u8>)> {
    let mut lines: BTreeMap<usize, Vec<u8>> = BTreeMap::new();
    let chart = frames[frames.len() - 1].machine.chart();
    let known = frames.iter().rev().take_while(|it| Arc::ptr_eq(it.machine.chart(), chart)).count();
    for (at, frame) in frames[frames.len() - known..].iter().enumerate() {
        // A clip that has restarted is listed twice in its layer.
        let clips: Vec<_> = frame.machine.clips().collect();
        for tracks in clips.chunk_by(|a, b| (a.layer, a.clip) == (b.layer, b.clip)) {
            let (playing, weight) = (tracks[0], tracks.iter().map(|it| it.weight).sum::<f32>());
            let percent =
                &mut lines.entry(playing.clip.index()).or_insert_with(|| vec![0; known])[at];
            *percent = (*percent).max((100.0 * weight * playing.layer_weight).round() as u8);
        }
    }
    lines.into_iter().collect()
}

/// For each region, the id of the frame in which each of its leaves begins, and its position.
fn lanes(frames: &[Arc<Frame>]) -> Vec<Lane<'_>> {
    let mut lanes: Vec<Lane<'_>> = Vec::new();
    let mut position = 0;
    for run in frames.chunk_by(|a, b| Arc::ptr_eq(&a.leaves, &b.leaves)) {
        let Frame { id, leaves, .. } = &*run[0];
        for (region, _) in leaves.iter() {
            lanes.extend(
                lanes.iter().all(|lane| lane.0 != region).then_some((region.as_str(), Vec::new())),
            );
        }
        for (region, spans) in &mut lanes {
            let leaf = leaves.iter().find(|it| it.0 == *region).map_or("", |it| &it.1);
            spans.extend(
                spans.last().is_none_or(|last| last.2 != leaf).then_some((*id, position, leaf)),
            );
        }
        position += run.len();
    }
    lanes
}

/// The positions of frames in which the game's actions ran.
fn actions(frames: &[Arc<Frame>]) -> Vec<usize> {
    let acts = |frame: &Arc<Frame>| frame.trace.notes.iter().any(|note| note.verb == Verb::Do);
    let size = frames.len().div_ceil(MARKS);
    frames
        .chunks(size)
        .enumerate()
        .filter_map(|(at, chunk)| Some(at * size + chunk.iter().position(acts)?))
        .collect()
}

fn log(frames: &[Arc<Frame>], position: usize) -> Vec<Json> {
    let entries = |frames| {
        notes(frames).map(|(frame, time, verb, subject)| {
            json!({ "frame": frame, "time": time.as_secs_f64(), "verb": verb, "subject": subject })
        })
    };
    let mut log: Vec<Json> = entries(&frames[..=position]).rev().take(LOG_LENGTH).collect();
    log.reverse();
    log.extend(entries(&frames[position + 1..]).take(LOG_LENGTH / 4));
    log
}

fn notes(frames: &[Arc<Frame>]) -> impl DoubleEndedIterator<Item = (u64, Duration, &str, &str)> {
    frames.iter().flat_map(|frame| {
        frame.trace.notes.iter().filter_map(|note| {
            let verb = match note.verb {
                Verb::Event => "event",
                Verb::Enter => "enter",
                Verb::Exit => "exit",
                Verb::Suspend => "suspend",
                Verb::Resume => "resume",
                Verb::Do => "do",
                Verb::StartTask => "start",
                Verb::AbortTask => "abort",
                Verb::Move(..) => return None,
            };
            Some((frame.id, note.time, verb, note.subject.as_str()))
        })
    })
}
