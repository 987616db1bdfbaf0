use bevy_asset::uuid::Uuid;
use bevy_ecs::prelude::*;
use demeanor::tooling::next_seed;
use serde::{Deserialize, Serialize};

/// Where each new [`Agent`](crate::Agent) and [`AgentCrowd`](crate::AgentCrowd) gets its seed, in
/// the order in which they are spawned. A rollback copies it and puts it back.
///
/// It is another in each run of the game, unless [the plugin](crate::DemeanorPlugin::with_seed)
/// fixes it.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Seeds(u64);

impl Seeds {
    /// The seeds that follow from this one, the same on every computer.
    pub fn new(seed: u64) -> Self {
        Self(next_seed(seed))
    }

    /// Takes the next seed.
    pub fn draw(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(1);
        next_seed(self.0)
    }
}

impl Default for Seeds {
    fn default() -> Self {
        // Unlike the standard library, this has a source of randomness in a browser too.
        Self::new(Uuid::new_v4().as_u64_pair().1)
    }
}
