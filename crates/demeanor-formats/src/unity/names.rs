//! What states are called, and where they are.

use std::collections::{HashMap, HashSet};

use super::objects::Object;

/// Makes names fit for states, and different from each other.
#[derive(Default)]
pub(super) struct Namer(HashMap<String, usize>);

impl Namer {
    pub fn unique(&mut self, name: &str) -> String {
        let name =
            if name.is_empty() { "Unnamed".to_owned() } else { name.replace(['/', '`'], "_") };
        loop {
            let count = self.0.entry(name.clone()).or_default();
            *count += 1;
            let candidate = if *count == 1 { return name } else { format!("{name} {count}") };
            if !self.0.contains_key(&candidate) {
                self.0.insert(candidate.clone(), 1);
                return candidate;
            }
        }
    }
}

/// Where a layer's transitions can lead.
pub(super) struct Map {
    /// By the id of a state or a machine.
    pub paths: HashMap<i64, String>,
    /// Each state's motion, where a synced layer has its own.
    pub motions: Option<HashMap<i64, Object>>,
    /// The paths that a transition leads to so far.
    pub targets: HashSet<String>,
}
