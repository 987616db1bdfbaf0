//! What an inspector hears of a machine, whichever host the game passes to it.

use std::{collections::BTreeMap, time::Duration};

use super::recording::{Line, Recording};
use crate::persist::Adjustment;

/// What a machine did between two takes.
#[derive(Default)]
pub struct Trace {
    pub notes: Vec<Note>,
    /// What the latest load or reload in it did not keep.
    pub adjustments: Option<Vec<Adjustment>>,
    pub(crate) lines: Vec<Line>,
    /// What the game's guards and tasks had answered by its end.
    pub(crate) answers: BTreeMap<String, String>,
}

pub struct Note {
    pub time: Duration,
    pub verb: Verb,
    /// A state's path, or an event, an action or a task with its arguments.
    pub subject: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    /// The game sends an event, or a transition takes one that came from elsewhere.
    Event,
    Enter,
    Exit,
    Suspend,
    Resume,
    Do,
    StartTask,
    AbortTask,
    /// A transition is complete. It has the numbers of its source and first target.
    Move(usize, usize),
}

impl Trace {
    /// A tap that nobody empties is closed once it holds this much.
    pub(super) const LARGEST: usize = 100_000;

    pub fn size(&self) -> usize {
        self.notes.len() + self.lines.len()
    }

    /// Whether leaving it out after `earlier` loses nothing, if the machine has not changed.
    pub fn is_idle_after(&self, earlier: &Self) -> bool {
        self.notes.is_empty() && self.answers == earlier.answers
    }

    /// A recording that starts where this trace ends, with the lines that bring a machine there.
    pub(crate) fn recording<'a>(
        &self,
        start: impl Iterator<Item = Line>,
        later: impl Iterator<Item = &'a Self>,
    ) -> Recording {
        let answers =
            self.answers.iter().map(|(command, answer)| Line::Text(format!("{command} {answer}")));
        Recording {
            lines: start
                .chain(answers)
                .chain(later.flat_map(|it| it.lines.iter().cloned()))
                .collect(),
        }
    }
}
