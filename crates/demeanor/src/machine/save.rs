//! Saves and snapshots of a machine.

use std::sync::Arc;

use super::Machine;
use crate::{
    chart::{Chart, Edits, NONE},
    error::{Diagnostic, ErrorKind, Result},
    save::{Adjustment, ChartRecord, Digest, Order, Save},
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
    orders: Vec<Order>,
}

clone_reusing!(Snapshot { chart, agent, orders });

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
        self.save_with(self.orders.clone())
    }

    pub(super) fn save_with(&self, orders: Vec<Order>) -> Save {
        let saved = self.agent.slots.iter().copied().filter(|&state| state != NONE);
        let chart = ChartRecord::of(&self.chart, self.first_edits.as_deref(), saved);
        Save::new(self.clone().run().record(), chart, orders)
    }

    /// Takes on a save, which may be from an older chart, and returns what did not fit.
    ///
    /// Each state that was active gets [`Host::unloaded`], and each saved one [`Host::loaded`].
    /// Only what the save lacks is entered, by default, and the machine does not settle.
    ///
    /// A save is refused if it is corrupt, is from a chart with another name, or is from a machine
    /// with [edits](Save::without_edits) that this one lacks. The machine then stays as it was.
    pub fn load(&mut self, save: &Save, host: &mut impl Host) -> Result<Vec<Adjustment>> {
        let (file, chart) = (save.open()?, Arc::clone(&self.chart));
        let moves = file.chart.admit(&chart)?;
        self.run().unload(host);
        let mut answers = std::mem::take(&mut self.agent.answers);
        if file.machine.answers.is_some() {
            answers.iter_mut().flatten().for_each(|answer| *answer = false);
        }
        self.agent = Agent::new(&chart, 0);
        (self.agent.answers, self.orders) = (answers, file.orders.clone());
        self.agent.written.fill(true);
        let outcome = self.run().load(&file.machine, &moves, host);
        self.record_jump();
        outcome.inspect(|adjustments| self.note_adjustments(adjustments))
    }

    /// A snapshot of this moment.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            chart: Some(self.chart.tag),
            agent: self.agent.clone(),
            orders: self.orders.clone(),
        }
    }

    /// Overwrites an older snapshot, which allocates nothing.
    #[inline]
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        snapshot.chart = Some(self.chart.tag);
        snapshot.agent.clone_from(&self.agent);
        snapshot.orders.clone_from(&self.orders);
    }

    /// Goes back to a snapshot, without running any hook.
    #[inline]
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.chart.check_snapshot(snapshot.chart)?;
        self.agent.clone_from(&snapshot.agent);
        self.orders.clone_from(&snapshot.orders);
        self.record_jump();
        Ok(())
    }

    /// A number that is the same for machines with the same future, on any computer that runs
    /// the same chart and the same release.
    pub fn checksum(&self) -> u64 {
        let mut digest = Digest::default();
        self.agent.digest(&self.chart, &mut digest);
        digest.orders(&self.orders);
        digest.0
    }

    pub(crate) fn from_agent(
        chart: Arc<Chart>,
        agent: Agent,
        first_edits: Option<Arc<Edits>>,
    ) -> Self {
        Self {
            chart,
            agent,
            work: Default::default(),
            recorder: None,
            orders: Vec::new(),
            first_edits,
        }
    }
}
