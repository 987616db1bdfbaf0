//! The answers to "why does it not fire?".

use std::{fmt, time::Duration};

use crate::{
    chart::Chart,
    def::{TransitionDef, joined},
    time::{self, NEVER},
    value::Value,
};

/// What keeps one transition from firing now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The transition.
    pub transition: TransitionInfo,
    /// All that is in its way. With nothing, it fires.
    pub obstacles: Vec<Obstacle>,
}

/// One of a chart's transitions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TransitionInfo {
    /// The path of its source, which is empty for the root.
    pub source: String,
    /// Its position in the source's list, from 0.
    pub position: usize,
    /// Its keys, and its place in the file.
    pub def: TransitionDef,
}

/// One reason why a transition does not fire.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Obstacle {
    /// The machine has not started.
    NotStarted,
    /// The machine has finished.
    Finished,
    /// Its source is not active.
    SourceNotActive,
    /// Its source is suspended.
    SourceSuspended,
    /// It waits for an event. The other obstacles suppose that the first came, with default data.
    #[non_exhaustive]
    NeedsEvent {
        /// The events in its `on`.
        events: Vec<String>,
    },
    /// Its guard is false.
    #[non_exhaustive]
    GuardFalse {
        /// The guard, or a side of its `and`.
        part: String,
        /// What that part read.
        values: Vec<(String, Value)>,
        /// The same values as a chart spells them, so that a named value has its name.
        spelt: Vec<String>,
    },
    /// Its guard has not been true for as long as its `for` says.
    #[non_exhaustive]
    NotHeldYet {
        /// The time until it will have been, if it stays true.
        left: Duration,
    },
    /// It pops, and nothing is suspended.
    NoStack,
    /// It pushes a state that is suspended, or lies in one.
    #[non_exhaustive]
    TargetSuspended {
        /// The suspended state's path.
        state: String,
    },
    /// Its guard asks a game guard that nothing answers.
    #[non_exhaustive]
    Unanswered {
        /// The game guard.
        guard: String,
    },
    /// Its window has not opened.
    #[non_exhaustive]
    NotOpenYet {
        /// The time until it does.
        left: Duration,
    },
    /// Its clip is at none of its marks.
    #[non_exhaustive]
    NotAtMark {
        /// The time until it passes one, if it plays on as it does now.
        left: Option<Duration>,
    },
    /// Its window has closed.
    #[non_exhaustive]
    WindowClosed {
        /// The time since it did.
        ago: Duration,
    },
    /// It has fired once since its source was entered, or since its held guard became true.
    Spent,
    /// Its source has not been through a whole tick.
    NextFrame,
    /// It was taken not long ago.
    #[non_exhaustive]
    CoolingDown {
        /// The time until it opens again.
        left: Duration,
    },
    /// It would exit a locked state.
    #[non_exhaustive]
    Locked {
        /// That state's path.
        by: String,
        /// The time until the lock ends, unless the lock is a guard.
        left: Option<Duration>,
    },
    /// Its targets are active, so it holds.
    AlreadyThere,
    /// It waits for its source's tree to end.
    #[non_exhaustive]
    TreeRunning {
        /// The tasks that are running.
        tasks: Vec<String>,
    },
    /// Its pick has no option left, or takes one that leads elsewhere.
    #[non_exhaustive]
    NotPicked {
        /// Each option's targets and its weight or score, which is `None` if it cannot be picked.
        options: Vec<(String, Option<f32>)>,
    },
    /// It is enabled, but another transition fires or holds first.
    #[non_exhaustive]
    Outranked {
        /// The other.
        by: Box<TransitionInfo>,
    },
}

impl TransitionInfo {
    pub(crate) fn of(chart: &Chart, index: u32) -> Self {
        let source = chart.transitions[index as usize].source;
        let position = (index - chart.states[usize::from(source)].transitions.start) as usize;
        Self {
            source: chart.hierarchy.path(source),
            position,
            def: chart.transition_def(index).clone(),
        }
    }
}

impl fmt::Display for TransitionInfo {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.source.is_empty() { "any state" } else { &self.source })?;
        let targets = self.def.destinations();
        if !targets.is_empty() {
            write!(f, " → {}", joined(targets))?;
        }
        Some(self.def.label())
            .filter(|label| !label.is_empty())
            .map_or(Ok(()), |label| write!(f, " ({label})"))
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotStarted => write!(f, "the machine has not started"),
            Self::Finished => write!(f, "the machine has finished"),
            Self::SourceNotActive => write!(f, "its source is not active"),
            Self::NeedsEvent { events } => {
                write!(f, "it waits for the event `{}`", events.join("` or `"))
            }
            Self::SourceSuspended => write!(f, "its source is suspended"),
            Self::NotHeldYet { left } => {
                write!(f, "its guard has to hold {}", for_another(*left))
            }
            Self::NoStack => write!(f, "nothing is suspended, so there is nothing to pop"),
            Self::TargetSuspended { state } => {
                write!(f, "`{state}` is suspended, and cannot be pushed again")
            }
            Self::GuardFalse { part, values, .. }
                if values.iter().all(|(name, _)| name == part) =>
            {
                write!(f, "the guard `{part}` is false")
            }
            Self::GuardFalse { part, values, spelt } => {
                let values = joined(
                    values.iter().zip(spelt).map(|((name, _), value)| format!("{name} = {value}")),
                );
                write!(f, "the guard `{part}` is false with {values}")
            }
            Self::Unanswered { guard } if guard.ends_with(')') => {
                write!(f, "nothing answers the game guard `{guard}`")
            }
            Self::Unanswered { guard } => write!(f, "nothing answers the game guard `{guard}()`"),
            Self::NotOpenYet { left } => {
                write!(f, "its window is not open {}", for_another(*left))
            }
            Self::NotAtMark { left: Some(left) } => {
                write!(f, "its clip passes the mark in {}s", seconds(*left))
            }
            Self::NotAtMark { left: None } => write!(f, "its clip is not on the way to the mark"),
            Self::WindowClosed { ago } => write!(f, "its window closed {}s ago", seconds(*ago)),
            Self::Spent => write!(f, "it has already fired"),
            Self::NextFrame => write!(f, "it is not open until the next frame"),
            Self::CoolingDown { left } => {
                write!(f, "it is cooling down: its cooldown has {}s left", seconds(*left))
            }
            Self::Locked { by, left: Some(left) } => {
                write!(f, "`{by}` is locked {}", for_another(*left))
            }
            Self::Locked { by, left: None } => write!(f, "`{by}` is locked by its guard"),
            Self::TreeRunning { tasks } if tasks.is_empty() => write!(f, "its tree has not ended"),
            Self::TreeRunning { tasks } => {
                write!(f, "its tree is running the task `{}`", tasks.join("` and `"))
            }
            Self::NotPicked { options } => {
                let score = |(to, score): &(String, Option<f32>)| {
                    score.map_or(format!("{to} is ruled out"), |score| format!("{to} = {score}"))
                };
                write!(f, "it is not picked: {}", joined(options.iter().map(score)))
            }
            Self::AlreadyThere => write!(f, "its target is already active"),
            Self::Outranked { by } => write!(f, "it is outranked by {by}"),
        }
    }
}

/// Only a share of a clip that is frozen lasts as long as the clock can run.
fn for_another(left: Duration) -> String {
    match left >= time::duration(NEVER / 2) {
        true => "until its clip plays on".to_owned(),
        false => format!("for another {}s", seconds(left)),
    }
}

/// To the millisecond, unless that would be nothing.
fn seconds(length: Duration) -> f32 {
    let rounded = Duration::from_millis((length + Duration::from_micros(500)).as_millis() as u64);
    match rounded.is_zero() {
        true => length.as_secs_f32(),
        false => rounded.as_secs_f64() as f32,
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let obstacles: Vec<String> = self.obstacles.iter().map(Obstacle::to_string).collect();
        let answer = if obstacles.is_empty() {
            "nothing is in its way".to_owned()
        } else {
            obstacles.join("; ")
        };
        write!(f, "{}: {answer}", self.transition)
    }
}
