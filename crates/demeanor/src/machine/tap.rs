//! Lets an inspector hear what a machine does, whichever host the game passes to it.

use std::{collections::BTreeMap, time::Duration};

use super::{
    Machine, Recording,
    recording::{Line, Recorder},
};
use crate::{
    save::Adjustment,
    step::{Host, Progress},
};

/// What a machine did between two takes.
#[doc(hidden)]
#[derive(Default)]
pub struct Piece {
    pub notes: Vec<Note>,
    /// What the latest load or reload in it did not keep.
    pub adjustments: Option<Vec<Adjustment>>,
    pub(super) lines: Vec<Line>,
    /// What the game's guards and tasks had answered by its end.
    answers: BTreeMap<String, String>,
}

#[doc(hidden)]
pub struct Note {
    pub time: Duration,
    pub verb: Verb,
    /// A state's path, or the name of an action or a task.
    pub subject: String,
}

#[doc(hidden)]
#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Enter,
    Exit,
    Do,
    StartTask,
    AbortTask,
    /// A transition is complete. It has the numbers of its source and first target.
    Move(usize, usize),
}

impl Piece {
    /// A tap that nobody empties is closed once it holds this much.
    pub(super) const LARGEST: usize = 100_000;

    pub fn size(&self) -> usize {
        self.notes.len() + self.lines.len()
    }

    /// Whether leaving it out after `earlier` loses nothing, if the machine has not changed.
    pub fn is_idle_after(&self, earlier: &Self) -> bool {
        self.notes.is_empty() && self.answers == earlier.answers
    }

    /// A recording that starts where this piece ends, with `machine` as it was then.
    pub fn recording<'a>(
        &self,
        machine: &Machine,
        needs_chart: bool,
        later: impl Iterator<Item = &'a Self>,
    ) -> Recording {
        let chart = needs_chart.then(|| Line::Reload(machine.chart.clone()));
        let answers =
            self.answers.iter().map(|(command, answer)| Line::Text(format!("{command} {answer}")));
        let start = chart.into_iter().chain([Line::load(machine)]).chain(answers);
        Recording {
            lines: start.chain(later.flat_map(|piece| piece.lines.iter().cloned())).collect(),
        }
    }
}

#[doc(hidden)]
impl Machine {
    /// What happened since the last take. The first opens the tap.
    pub fn take_piece(&mut self) -> Piece {
        let Recorder { tap, answers, .. } = &mut **self.recorder.get_or_insert_default();
        let (piece, answers) = (tap.replace(Piece::default()), answers.clone());
        let lines = || vec![Line::load(self)];
        Piece { answers, ..piece.unwrap_or_else(|| Piece { lines: lines(), ..Piece::default() }) }
    }

    pub(super) fn note_adjustments(&mut self, adjustments: &[Adjustment]) {
        if let Some(tap) = self.recorder.as_mut().and_then(|recorder| recorder.tap.as_mut()) {
            tap.adjustments = Some(adjustments.to_vec());
        }
    }

    pub fn close_tap(&mut self) {
        self.recorder.iter_mut().for_each(|recorder| recorder.tap = None);
        self.drop_idle_recorder();
    }

    pub fn progress(&self, host: &impl Host) -> Progress {
        self.clone().run().progress(host)
    }
}
