//! The followed machine's recent past.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use demeanor::{
    AgentId, Chart, GuardId, Host, Machine, Named, StateId,
    tooling::{MachineAccess, Trace, Verb},
};
use serde::Serialize;

/// Two minutes at 60 frames a second.
const MOST_FRAMES: usize = 7200;

/// The notes and script lines of all frames together.
const MOST_ENTRIES: usize = 300_000;

pub(crate) struct Frame {
    /// Counts up, and is not used again after a rewind.
    pub id: u64,
    pub machine: Machine,
    pub answers: Answers,
    /// What happened since the frame before.
    pub trace: Trace,
    /// The source and the target of the latest transition, in this frame or before it.
    pub last_move: Option<(usize, usize)>,
    /// The paths of its regions and of the leaves in them. Frames share it until it changes.
    pub leaves: Arc<[(String, String)]>,
    /// The latest count of its crowd, if it is in one.
    pub census: Option<Arc<Census>>,
}

#[derive(Serialize)]
pub(crate) struct Census {
    pub agents: usize,
    /// By each state's number.
    pub counts: Vec<usize>,
    #[serde(serialize_with = "index_of")]
    pub followed: Option<AgentId>,
}

fn index_of<S: serde::Serializer>(
    agent: &Option<AgentId>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    agent.map(AgentId::index).serialize(serializer)
}

/// The answer to each of a chart's game guards, if it has one.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Answers(pub Vec<Option<bool>>);

impl Answers {
    pub fn of(machine: &Machine, host: &impl Host) -> Self {
        let guards = machine.chart().guards();
        Self(guards.map(|guard| machine.answer_of(guard, host).ok().flatten()).collect())
    }
}

impl Host for Answers {
    fn try_guard(&self, guard: Named<GuardId>) -> Option<bool> {
        *self.0.get(guard.index())?
    }
}

#[derive(Default)]
pub(crate) struct History {
    pub frames: VecDeque<Arc<Frame>>,
    next_id: u64,
    entries: usize,
}

impl History {
    /// Returns the new frame, unless nothing has changed.
    pub fn push(
        &mut self,
        machine: &Machine,
        answers: Answers,
        trace: Trace,
        census: Option<Arc<Census>>,
    ) -> Option<Arc<Frame>> {
        let last =
            self.frames.back().filter(|last| Arc::ptr_eq(last.machine.chart(), machine.chart()));
        let is_same = |last: &Arc<Frame>| {
            trace.is_idle_after(&last.trace)
                && last.answers == answers
                && (last.machine.checksum() == machine.checksum()
                    || is_over(&last.machine, machine))
        };
        if last.is_some_and(is_same) {
            return None;
        }
        let mut moves = trace.notes.iter().filter_map(|note| match note.verb {
            Verb::Move(source, target) => Some((source, target)),
            _ => None,
        });
        let has_changed =
            trace.notes.iter().any(|note| matches!(note.verb, Verb::Enter | Verb::Resume));
        let last_move =
            moves.next_back().or(last.filter(|_| !has_changed).and_then(|last| last.last_move));
        let is_unmoved = |last: &&Arc<Frame>| last.machine.leaves().eq(machine.leaves());
        let leaves =
            last.filter(is_unmoved).map_or_else(|| leaves(machine), |it| Arc::clone(&it.leaves));
        self.next_id += 1;
        self.entries += trace.size();
        self.frames.push_back(Arc::new(Frame {
            id: self.next_id,
            machine: machine.clone(),
            answers,
            trace,
            last_move,
            leaves,
            census,
        }));
        while self.frames.len() > MOST_FRAMES
            || self.entries > MOST_ENTRIES && self.frames.len() > 1
        {
            self.entries -= self.frames.pop_front().map_or(0, |frame| frame.trace.size());
        }
        self.frames.back().cloned()
    }

    pub fn find(&self, id: u64) -> Option<Arc<Frame>> {
        self.frames.iter().find(|frame| frame.id == id).cloned()
    }

    /// Forgets all after a frame.
    pub fn rewind(&mut self, id: u64) {
        let kept = self.frames.partition_point(|frame| frame.id <= id);
        self.entries -= self.frames.drain(kept..).map(|frame| frame.trace.size()).sum::<usize>();
    }

    pub fn clear(&mut self) {
        self.frames.clear();
        self.entries = 0;
    }
}

/// Whether a machine has finished and only its clock goes on. Recording that would push its run out.
fn is_over(last: &Machine, machine: &Machine) -> bool {
    let weights =
        |it: &Machine| it.clips().map(|it| (it.weight, it.layer_weight)).collect::<Vec<_>>();
    let mut params = machine.chart().params();
    last.is_finished()
        && machine.is_finished()
        && weights(last) == weights(machine)
        && params.all(|param| {
            last.get(param).ok().map(|it| it.to_string())
                == machine.get(param).ok().map(|it| it.to_string())
        })
}

fn leaves(machine: &Machine) -> Arc<[(String, String)]> {
    let defs: Vec<_> = machine.chart().def().root.all().collect();
    let is_region = |it: &Named<StateId>| {
        defs[it.parent().map_or(0, Named::index)].kind.as_deref() == Some("parallel")
    };
    let region =
        |leaf| std::iter::successors(Some(leaf), |it: &Named<StateId>| it.parent()).find(is_region);
    machine
        .leaves()
        .map(|leaf| (region(leaf).map(Named::path).unwrap_or_default(), leaf.path()))
        .collect()
}

/// The script that replays these frames, when it is run on `chart`.
pub(crate) fn script(frames: &[Arc<Frame>], chart: &Arc<Chart>) -> String {
    let [first, later @ ..] = frames else { return String::new() };
    let needs_chart = !Arc::ptr_eq(first.machine.chart(), chart);
    let traces = later.iter().map(|it| &it.trace);
    demeanor_formats::script(&first.machine.recording_from(&first.trace, needs_chart, traces))
}

/// The length of a frame in `play`. It is what `wait` takes in a script, so that a run is a few lines.
pub(crate) fn frame_length(chart: &Chart, number: u64) -> Duration {
    let end = |number: u64| Duration::from_nanos((number * 1_000_000_000).div_ceil(60));
    let own = chart.frame().filter(|&it| it == end(1));
    own.unwrap_or(end(number % 60 + 1) - end(number % 60))
}

/// The script of frames that all have one chart, with `wait` for the ticks that it would make.
pub(crate) fn test(frames: &[Arc<Frame>]) -> String {
    let Some(chart) = frames.first().map(|it| it.machine.chart()) else { return String::new() };
    let can_wait = chart.frame().is_none_or(|it| it == frame_length(chart, 0));
    let script = script(frames, chart);
    // A run from the start needs no save, which nobody can read.
    let is_new = Machine::with_seed(Arc::clone(chart), 0).save() == frames[0].machine.save();
    let lines = script
        .lines()
        .enumerate()
        .filter(|(at, line)| !(is_new && *at == 0 && line.starts_with("load ")));
    let lines: Vec<&str> = lines.map(|(_, line)| line).collect();
    let (mut rest, mut test) = (&lines[..], String::new());
    while let Some(line) = rest.first() {
        let lengths = (0..).map(|number| frame_length(chart, number));
        let ticks = lengths.zip(rest).take_while(|(length, line)| {
            can_wait && **line == format!("tick {:.9}s", length.as_secs_f64())
        });
        let (count, length) =
            ticks.fold((0, Duration::ZERO), |(count, sum), (length, _)| (count + 1, sum + length));
        test += &if count > 1 {
            format!("wait {}s\n", length.as_nanos() as f64 / 1e9)
        } else {
            format!("{line}\n")
        };
        rest = &rest[count.max(1)..];
    }
    test
}
