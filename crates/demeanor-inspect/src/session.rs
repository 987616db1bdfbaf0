//! What the game's thread and the server share. Neither holds its lock for more than a copy.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use demeanor::{
    Chart, Machine,
    tooling::{ChartAccess, Trace, Verb},
};
use serde::Serialize;

use crate::{
    command::{Command, Poke},
    history::{Answers, Census, History},
    problem::Problem,
};

const MOST_NAMES: usize = 5000;
const MOST_POKES: usize = 256;
const MOST_CHARTS: usize = 16;

/// A machine that the game has not shown for this long is gone, and so is a page that has not asked.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Default)]
pub(crate) struct Shared(Arc<Mutex<Session>>);

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, Session> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub(crate) struct Session {
    /// When the game last showed each machine.
    names: BTreeMap<String, Instant>,
    selected: Option<String>,
    pub history: History,
    pub pokes: Vec<Poke>,
    pub playback: Playback,
    pub census: Option<Arc<Census>>,
    /// Whether the page has asked since the census was taken.
    pub wants_census: bool,
    /// How far a crowd's happenings have been shown.
    pub happenings_seen: u64,
    /// What the latest load or reload did not keep.
    pub losses: Vec<String>,
    /// Whether the page stands in for the game.
    pub is_play: bool,
    pub file: Option<FileStatus>,
    /// What the file has become, in order, until the game takes it.
    pub charts: VecDeque<Arc<Chart>>,
    /// How many pages hold a request open. A hidden one may not ask for a minute.
    pub listeners: usize,
    /// Why the latest poke or tick failed.
    pub failure: Option<String>,
    pub last_asked: Option<Instant>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Playback {
    pub is_paused: bool,
    pub speed: f32,
    /// Whether the game takes its time from the inspector.
    pub is_heeded: bool,
    /// The paths of states.
    pub breakpoints: BTreeSet<String>,
    /// The frame in which a breakpoint paused it.
    pub hit: Option<u64>,
    #[serde(skip)]
    steps: u32,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FileStatus {
    pub revision: u64,
    /// The serial number of the chart that was offered last.
    pub chart: u32,
    /// Why it does not load.
    pub errors: Vec<Problem>,
    pub may_write: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self {
            is_paused: false,
            speed: 1.0,
            is_heeded: false,
            breakpoints: BTreeSet::new(),
            hit: None,
            steps: 0,
        }
    }
}

impl Session {
    pub fn offer(&mut self, charts: impl Iterator<Item = Arc<Chart>>) {
        self.charts.extend(charts);
        self.charts.drain(..self.charts.len().saturating_sub(MOST_CHARTS));
    }

    /// Notes that the game has this machine, and returns whether it is the one to follow.
    pub fn announce(&mut self, name: &str) -> bool {
        let now = Instant::now();
        if let Some(seen) = self.names.get_mut(name) {
            *seen = now;
        } else if self.names.len() < MOST_NAMES {
            self.names.insert(name.to_owned(), now);
        }
        self.selected.get_or_insert_with(|| name.to_owned()) == name
    }

    /// The page asks: returns the machines to choose from, and the one that is chosen.
    pub fn roll_call(&mut self) -> (Vec<String>, Option<String>) {
        (self.last_asked, self.wants_census) = (Some(Instant::now()), true);
        // A game that stands in a debugger loses none.
        let newest = self.names.values().max().copied();
        self.names.retain(|_, seen| newest.is_some_and(|newest| newest - *seen < PATIENCE));
        (self.names.keys().cloned().collect(), self.selected.clone())
    }

    pub fn obey(&mut self, command: Command) {
        let playback = &mut self.playback;
        self.failure = None;
        match command {
            Command::Select { name } => {
                (self.selected, self.census) = (Some(name), None);
                self.playback.breakpoints.clear();
                self.pokes.clear();
                (self.happenings_seen, self.losses) = Default::default();
                self.history.clear();
            }
            Command::Pause => playback.is_paused = true,
            Command::Run => (playback.is_paused, playback.hit) = (false, None),
            Command::Step => {
                (playback.is_paused, playback.hit, playback.steps) =
                    (true, None, (playback.steps + 1).min(60))
            }
            Command::Speed { speed } => playback.speed = speed.clamp(0.01, 16.0),
            Command::Breakpoint { state, on: true } if playback.breakpoints.len() < MOST_NAMES => {
                _ = playback.breakpoints.insert(state)
            }
            Command::Breakpoint { state, .. } => _ = playback.breakpoints.remove(&state),
            Command::Poke(poke) => {
                self.pokes.extend((self.pokes.len() < MOST_POKES).then_some(poke))
            }
        }
    }

    /// How fast time should pass in this frame. A game goes on when its page is closed.
    pub fn next_time_scale(&mut self) -> f32 {
        let is_abandoned = !self.is_play
            && self.listeners == 0
            && self.last_asked.is_none_or(|it| it.elapsed() > PATIENCE);
        let playback = &mut self.playback;
        playback.is_heeded = true;
        if is_abandoned {
            (playback.is_paused, playback.speed, playback.hit) = (false, 1.0, None);
        }
        match playback.steps.checked_sub(1) {
            Some(left) => {
                playback.steps = left;
                1.0
            }
            None if playback.is_paused => 0.0,
            None => playback.speed,
        }
    }

    pub fn record(&mut self, name: &str, machine: &Machine, answers: Answers, trace: Trace) {
        // The page may have chosen another since the game asked.
        if self.selected.as_deref() != Some(name) {
            return;
        }
        if let Some(adjustments) = &trace.adjustments {
            self.losses = adjustments.iter().map(ToString::to_string).collect();
        }
        let (playback, chart) = (&mut self.playback, machine.chart());
        if let Some(old) = self
            .history
            .frames
            .back()
            .map(|it| it.machine.chart())
            .filter(|old| !Arc::ptr_eq(old, chart))
        {
            let follow =
                |path: &String| chart.follow(path, Some(old)).map_or(path.clone(), |it| it.path());
            playback.breakpoints = playback.breakpoints.iter().map(follow).collect();
        }
        let Some(frame) = self.history.push(machine, answers, trace, self.census.clone()) else {
            return;
        };
        let mut entries = frame.trace.notes.iter().filter(|note| note.verb == Verb::Enter);
        // A game that does not pause cannot be told to run on, so there the next entry counts too.
        if (playback.hit.is_none() || !playback.is_heeded && self.listeners == 0)
            && entries.any(|note| playback.breakpoints.contains(&note.subject))
        {
            (playback.is_paused, playback.hit, playback.steps) = (true, Some(frame.id), 0);
        }
    }
}
