//! What the page can ask for.

use std::collections::BTreeMap;

use demeanor::{AgentId, Arg, Crowd, Diagnostic, Error, ErrorKind, Goto, Host, Machine, Result};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub(crate) enum Command {
    Select {
        name: String,
    },
    Pause,
    Run,
    Step,
    Speed {
        speed: f32,
    },
    Breakpoint {
        state: String,
        on: bool,
    },
    #[serde(untagged)]
    Poke(Poke),
}

/// What only the thread that owns the machine can do. Values are spelt as in a script.
#[derive(Deserialize, Serialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub(crate) enum Poke {
    Send {
        event: String,
        data: BTreeMap<String, String>,
    },
    Set {
        param: String,
        value: String,
    },
    Goto {
        state: String,
    },
    Push {
        state: String,
    },
    Pop,
    Finish {
        task: String,
        succeeded: bool,
    },
    /// Not for a game's machine, whose guards the game answers.
    Answer {
        guard: String,
        answer: bool,
    },
    /// The crowd's agent with this index, as it was typed, or the first one in this state.
    Follow {
        index: Option<String>,
        state: Option<String>,
    },
    /// Only in `play`, as is `Restart`. It goes back only if the machine there takes `then`.
    Resume {
        frame: u64,
        then: Option<Box<Poke>>,
    },
    Restart,
}

impl Poke {
    pub fn apply(&self, machine: &mut Machine, host: &mut impl Host) -> Result<()> {
        match self {
            Self::Send { .. } | Self::Goto { .. } | Self::Push { .. } | Self::Pop
                if machine.is_finished() =>
            {
                Err(finished())
            }
            Self::Send { event, data } => {
                machine.send_with(event.as_str(), &fields(data), host).map(drop)
            }
            Self::Set { param, value } => machine.set(param.as_str(), arg(value)),
            Self::Goto { state } => {
                machine.goto_with(state.as_str(), Goto::default().force(), host).map(drop)
            }
            Self::Push { state } => {
                machine.push_with(state.as_str(), Goto::default().force(), host).map(drop)
            }
            Self::Pop => machine.pop_with(Goto::default().force(), host).map(drop),
            Self::Finish { task, succeeded } => {
                machine.finish_task(task.as_str(), *succeeded).map(drop)
            }
            Self::Answer { .. } | Self::Follow { .. } | Self::Resume { .. } | Self::Restart => {
                Ok(())
            }
        }
    }

    pub fn apply_in(&self, crowd: &mut Crowd, agent: AgentId) -> Result<()> {
        match self {
            Self::Send { .. } | Self::Goto { .. } | Self::Push { .. } | Self::Pop
                if crowd.machine(agent)?.is_finished() =>
            {
                Err(finished())
            }
            Self::Send { event, data } => {
                crowd.send_with(agent, event.as_str(), &fields(data)).map(drop)
            }
            Self::Set { param, value } => crowd.set(agent, param.as_str(), arg(value)),
            Self::Goto { state } => {
                crowd.goto_with(agent, state.as_str(), Goto::default().force()).map(drop)
            }
            Self::Push { state } => {
                crowd.push_with(agent, state.as_str(), Goto::default().force()).map(drop)
            }
            Self::Pop => crowd.pop_with(agent, Goto::default().force()).map(drop),
            Self::Finish { task, succeeded } => {
                crowd.finish_task(agent, task.as_str(), *succeeded).map(drop)
            }
            Self::Answer { guard, answer } => crowd.answer(agent, guard.as_str(), *answer),
            Self::Follow { .. } | Self::Resume { .. } | Self::Restart => Ok(()),
        }
    }
}

/// The engine would take such a call and do nothing.
fn finished() -> Error {
    let problem =
        Diagnostic::new("the machine has finished, so it goes nowhere until it starts again");
    Error::new(ErrorKind::InvalidValue, [problem])
}

fn arg(text: &str) -> Arg<'_> {
    text.parse().map_or(Arg::Text(text), Arg::Value)
}

pub(crate) fn fields(data: &BTreeMap<String, String>) -> Vec<(&str, Arg<'_>)> {
    data.iter().map(|(field, value)| (field.as_str(), arg(value))).collect()
}
