//! Where a layer's transitions can lead.

use std::collections::{HashMap, HashSet};

use demeanor::def::Text;

use super::{locks::Locks, objects::Object};

pub(super) struct Map {
    /// By the id of a state or a machine.
    pub paths: HashMap<i64, String>,
    /// Each state's motion, where a synced layer has its own.
    pub motions: Option<HashMap<i64, Object>>,
    /// The paths that a transition leads to so far.
    pub targets: HashSet<String>,
    pub locks: Locks,
    /// The layer's name in the controller.
    pub layer: Text,
    /// How many of its states have each name there.
    pub namesakes: HashMap<String, usize>,
}
