//! Saves, snapshots and recordings, which an [`Fsm`] passes on to its machine.

use super::{Fsm, Lend};
use crate::{
    debug::Recording,
    error::Result,
    machine::Snapshot,
    persist::{Adjustment, Save},
};

impl<T: 'static, L: Lend<T>> Fsm<T, L> {
    /// Describes all that the machine knows. The state objects' own fields are the game's to save;
    /// reach them with [`object`](Self::object).
    pub fn save(&self) -> Save {
        self.machine.save()
    }

    /// Takes on a save as [`Machine::load`](crate::Machine::load) does. The states that it
    /// replaces get [`unloaded`](super::State::unloaded), and the saved ones [`loaded`](super::State::loaded).
    pub fn load(&mut self, save: &Save, owner: &mut L::Owner<'_>) -> Result<Vec<Adjustment>> {
        let (machine, mut host) = self.split(owner);
        machine.load(save, &mut host)
    }

    /// A snapshot of this moment, without the state objects.
    pub fn snapshot(&self) -> Snapshot {
        self.machine.snapshot()
    }

    /// Overwrites an older snapshot, which allocates nothing.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        self.machine.snapshot_into(snapshot);
    }

    /// The machine's [`checksum`](crate::Machine::checksum), which leaves out the state objects.
    pub fn checksum(&self) -> u64 {
        self.machine.checksum()
    }

    /// Goes back to a snapshot, without touching the state objects.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.machine.restore(snapshot)
    }

    /// Starts a new [`Recording`] from this moment.
    pub fn record(&mut self) {
        self.machine.record();
    }

    /// Stops recording.
    pub fn stop_recording(&mut self) -> Option<Recording> {
        self.machine.stop_recording()
    }
}
