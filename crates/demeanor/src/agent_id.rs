use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// One of a [`Crowd`](crate::Crowd)'s agents. Once that has been despawned, the id is an error.
///
/// Ids depend only on the order of spawns and despawns, so they are the same on every computer.
/// For the same reason one crowd cannot tell another's ids from its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId {
    pub(crate) index: u32,
    /// Odd, since an even one marks a free seat.
    pub(crate) generation: u16,
}

impl AgentId {
    /// Its position in the crowd's columns. It stays the same until the agent is despawned.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The id as a number, for storing it or passing it to another language. It is never 0.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.index)
    }

    /// The id that [`to_bits`](Self::to_bits) gave. Any other number gives an id of no agent.
    pub fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32).try_into().unwrap_or(0) }
    }
}

impl fmt::Display for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}v{}", self.index, self.generation / 2)
    }
}

impl Serialize for AgentId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_bits().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for AgentId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u64::deserialize(deserializer).map(Self::from_bits)
    }
}
