//! What a load or a reload reports.

use std::{collections::BTreeMap, fmt};

use crate::{agent_id::AgentId, def::joined};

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
    /// In a crowd, the agents concerned. It is empty if it concerns the chart as a whole.
    pub agents: Vec<AgentId>,
    /// For a state object or a named value that no longer fits its type, what is in the way.
    pub reason: Option<String>,
}

/// What an [`Adjustment`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// An active or a suspended state.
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
    /// An answer that was given to a game guard.
    Guard,
    /// An object or a closure of an [`Fsm`](crate::Fsm).
    Code,
    /// A field of a waiting event, as `event.field`.
    Field,
    /// An event that the game could send, and that the chart no longer knows.
    Input,
    /// A happening that the game had not read.
    Happening,
    /// A cooldown that transitions share.
    Cooldown,
    /// The fields of a state object.
    Object,
}

impl Adjustment {
    pub(crate) fn dropped(subject: Subject, name: impl Into<String>) -> Self {
        Self { is_dropped: true, subject, name: name.into(), agents: Vec::new(), reason: None }
    }

    pub(crate) fn defaulted(subject: Subject, name: impl Into<String>) -> Self {
        Self { is_dropped: false, subject, name: name.into(), agents: Vec::new(), reason: None }
    }
}

/// Each adjustment of a crowd once, with its agents.
#[derive(Default)]
pub(crate) struct Tally(BTreeMap<Adjustment, Vec<AgentId>>);

impl Tally {
    pub fn add(&mut self, adjustment: Adjustment, agent: AgentId) {
        let agents = self.0.entry(adjustment).or_default();
        if agents.last() != Some(&agent) {
            agents.push(agent);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn into_list(self) -> Vec<Adjustment> {
        self.0.into_iter().map(|(it, agents)| Adjustment { agents, ..it }).collect()
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::State => "state",
            Self::Param => "parameter",
            Self::History => "history of",
            Self::Timers => "cooldown or spent timer of",
            Self::Tree => "tree progress of",
            Self::Layer => "clips of the layer",
            Self::Animator => "animator value",
            Self::Event => "waiting event",
            Self::Guard => "game guard",
            Self::Code => "code for",
            Self::Field => "event field",
            Self::Input => "event",
            Self::Happening => "unread happening",
            Self::Cooldown => "cooldown",
            Self::Object => "saved object of",
        })
    }
}

impl fmt::Display for Adjustment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { subject, name, agents, .. } = self;
        let reason = self.reason.as_deref();
        match subject {
            Subject::Input => write!(f, "the event `{name}` is gone, so sending it is an error"),
            Subject::Object if let Some(reason) = reason => {
                write!(f, "dropped the {subject} `{name}`: {reason}")
            }
            Subject::Object if !self.is_dropped => {
                write!(f, "the save has no object for `{name}`, so that stays as it is")
            }
            _ if self.is_dropped => {
                write!(f, "dropped the {subject} `{name}`, which the chart has no place for")
            }
            _ => {
                let reason = reason.unwrap_or("the chart needs it");
                write!(f, "took the {subject} `{name}` by default, since {reason}")
            }
        }?;
        const SHOWN: usize = 5;
        let first = joined(agents.iter().take(SHOWN));
        match agents.len() {
            0 => Ok(()),
            1 => write!(f, " (agent {first})"),
            2..=SHOWN => write!(f, " (agents {first})"),
            count => write!(f, " (agents {first} and {} more)", count - SHOWN),
        }
    }
}
