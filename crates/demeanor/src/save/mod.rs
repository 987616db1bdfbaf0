//! Saves: agents described by names and by elapsed or remaining times, so that they fit a chart
//! that has changed since.

mod adjustment;
mod check;
mod digest;
mod record;

pub use adjustment::{Adjustment, Subject};
pub(crate) use digest::Digest;
pub(crate) use record::*;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{
    error::{Diagnostic, Error, ErrorKind, Result},
    time::Nanos,
};

/// All that a [`Machine`](crate::Machine) knows, for any serde format.
///
/// ```
/// # use demeanor::{Chart, Machine, Save};
/// let chart = Chart::builder().state("idle").state("rush").build()?;
/// let mut enemy = Machine::new(chart.clone());
/// enemy.goto("rush", &mut ())?;
/// let text = serde_json::to_string(&enemy.save())?;
///
/// let mut later = Machine::new(chart);
/// later.load(&serde_json::from_str::<Save>(&text)?, &mut ())?;
/// assert!(later.is_in("rush"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Save {
    version: Version,
    /// `None` in a save that was edited on purpose.
    checksum: Option<u32>,
    machine: Record,
}

/// All that a [`Crowd`](crate::Crowd) knows, for any serde format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CrowdSave {
    version: Version,
    checksum: Option<u32>,
    crowd: CrowdRecord,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CrowdRecord {
    pub time: Nanos,
    pub seed: u64,
    /// For each seat. An odd one has an agent.
    pub generations: Vec<u16>,
    pub free: Vec<u32>,
    pub agents: Vec<CrowdAgent>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CrowdAgent {
    pub machine: Record,
    /// The game guards that it answers with `true`.
    pub true_guards: Vec<String>,
}

impl Save {
    pub(crate) fn new(machine: Record) -> Self {
        Self { version: Version(VERSION), checksum: Some(digest::of_machine(&machine)), machine }
    }

    /// The contents, if they are whole and possible.
    pub(crate) fn open(&self) -> Result<&Record> {
        check::checksum(self.checksum, || digest::of_machine(&self.machine))
            .and_then(|()| check::machine(&self.machine))
            .map(|()| &self.machine)
            .map_err(refusal)
    }
}

impl CrowdSave {
    pub(crate) fn new(crowd: CrowdRecord) -> Self {
        Self { version: Version(VERSION), checksum: Some(digest::of_crowd(&crowd)), crowd }
    }

    pub(crate) fn open(&self) -> Result<&CrowdRecord> {
        check::checksum(self.checksum, || digest::of_crowd(&self.crowd))
            .and_then(|()| check::crowd(&self.crowd))
            .map(|()| &self.crowd)
            .map_err(refusal)
    }
}

fn refusal(reason: String) -> Error {
    let problem = Diagnostic::new(format!("the save is corrupt: {reason}"));
    problem.help("load an earlier one").into_error(ErrorKind::InvalidSave)
}

const VERSION: u32 = 1;

/// Comes first, so that a newer save is refused for being newer and not for its new fields.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(transparent)]
struct Version(u32);

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            VERSION => Ok(Self(VERSION)),
            other => Err(de::Error::custom(format!(
                "the save has format version {other}, and this release reads {VERSION}; a newer save needs a newer game"
            ))),
        }
    }
}
