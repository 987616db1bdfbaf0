//! Saves and snapshots of a machine.

use std::sync::Arc;

use super::Machine;
use crate::{
    chart::Chart,
    error::{Diagnostic, ErrorKind, Result},
    save::{Adjustment, Digest, Save},
    step::{Agent, Host},
};

/// A machine at one moment, for rollback. Unlike a [`Save`] it is quick, lives only in memory, and
/// fits only the very chart that it was taken with.
///
/// ```
/// # use demeanor::{Chart, Machine};
/// let mut enemy = Machine::new(Chart::builder().state("idle").state("rush").build()?);
/// enemy.start(&mut ())?;
/// let (snapshot, checksum) = (enemy.snapshot(), enemy.checksum());
/// enemy.goto("rush", &mut ())?;
/// enemy.restore(&snapshot)?;
/// assert!(enemy.is_in("idle") && enemy.checksum() == checksum);
/// # Ok::<(), demeanor::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Snapshot {
    chart: Option<u32>,
    agent: Agent,
}

clone_reusing!(Snapshot { chart, agent });

impl Chart {
    pub(crate) fn check_snapshot(&self, tag: Option<u32>) -> Result<()> {
        if tag == Some(self.tag) {
            return Ok(());
        }
        let problem = Diagnostic::new("the snapshot was not taken with this chart");
        Err(problem.help("use a save to cross a reload").into_error(ErrorKind::InvalidSave))
    }
}

impl Machine {
    /// Describes all that the machine knows, by names.
    pub fn save(&self) -> Save {
        Save::new(self.clone().run().record())
    }

    /// Takes on a save, which may be from an older chart, and returns what did not fit.
    ///
    /// No state exits, no saved state enters, and the machine does not settle. What the save
    /// lacks is entered by default, and then each active state gets [`Host::loaded`]. A save that
    /// is refused leaves the machine as it was.
    pub fn load(&mut self, save: &Save, host: &mut impl Host) -> Result<Vec<Adjustment>> {
        let record = save.open()?;
        self.agent = Agent::new(&self.chart, 0);
        let outcome = self.run().load(record, host);
        self.record_jump();
        outcome
    }

    /// A snapshot of this moment.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { chart: Some(self.chart.tag), agent: self.agent.clone() }
    }

    /// Overwrites an older snapshot, which allocates nothing.
    #[inline]
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.chart = Some(self.chart.tag);
        snapshot.agent.clone_from(&self.agent);
    }

    /// Goes back to a snapshot, without running any hook.
    #[inline]
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.chart.check_snapshot(snapshot.chart)?;
        self.agent.clone_from(&snapshot.agent);
        self.record_jump();
        Ok(())
    }

    /// A number that is the same for machines with the same future, on any computer that runs
    /// the same chart and the same release.
    pub fn checksum(&self) -> u64 {
        let mut digest = Digest::default();
        self.agent.digest(&self.chart, &mut digest);
        digest.0
    }

    pub(crate) fn from_agent(chart: Arc<Chart>, agent: Agent) -> Self {
        Self { chart, agent, work: Default::default(), recorder: None }
    }
}
