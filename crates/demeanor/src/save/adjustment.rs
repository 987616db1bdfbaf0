//! What a load or a reload reports.

use std::fmt;

/// Something that did not carry over in a load or a reload.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Adjustment {
    /// `true` if the agent had it and the chart has no place for it; `false` if the chart needed it
    /// and it got its default.
    pub is_dropped: bool,
    /// What kind of thing it is.
    pub subject: Subject,
    /// Its name or path.
    pub name: String,
}

/// What an [`Adjustment`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// An active state.
    State,
    /// A parameter's value.
    Param,
    /// What a state's history nodes remember.
    History,
    /// The cooldowns and spent timers of a state's transitions.
    Timers,
    /// How far a state's tree has come.
    Tree,
    /// The clips that a layer plays.
    Layer,
    /// An animator value.
    Animator,
    /// An event or a `goto` that waits for its turn.
    Event,
    /// A crowd's answer to a game guard.
    Guard,
    /// An object or a closure of an [`Fsm`](crate::Fsm).
    Code,
}

impl Adjustment {
    pub(crate) fn dropped(subject: Subject, name: impl Into<String>) -> Self {
        Self { is_dropped: true, subject, name: name.into() }
    }

    pub(crate) fn defaulted(subject: Subject, name: impl Into<String>) -> Self {
        Self { is_dropped: false, subject, name: name.into() }
    }
}

impl fmt::Display for Adjustment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let subject = match self.subject {
            Subject::State => "state",
            Subject::Param => "parameter",
            Subject::History => "history of",
            Subject::Timers => "cooldown or spent timer of",
            Subject::Tree => "tree progress of",
            Subject::Layer => "clips of the layer",
            Subject::Animator => "animator value",
            Subject::Event => "waiting event",
            Subject::Guard => "game guard",
            Subject::Code => "code for",
        };
        if self.is_dropped {
            write!(f, "dropped the {subject} `{}`, which the chart has no place for", self.name)
        } else {
            write!(f, "took the {subject} `{}` by default, since the chart needs it", self.name)
        }
    }
}
