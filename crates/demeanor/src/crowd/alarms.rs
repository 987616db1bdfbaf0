//! When each of a page's agents has to be woken for a timer.
//!
//! An alarm is only 16 bits, counting about a millisecond each and wrapping round, so that looking
//! at all of them reads little. It may ring too early, which merely wakes an agent in vain.

use fearless_simd::Simd;

use super::{
    lanes,
    seats::{BLOCKS, LANES, Seat, ones},
};
use crate::time::{NEVER, Nanos};

const RESOLUTION_BITS: u32 = 20;

/// The furthest that an alarm is set ahead: about a minute.
const HORIZON: Nanos = u16::MAX as Nanos - 1;

pub(super) struct Alarms {
    pub times: Vec<[u16; LANES]>,
    /// For each block, the agents whose alarm is set.
    armed: [u64; BLOCKS],
    /// The blocks in which one may be.
    blocks: u64,
}

clone_reusing!(Alarms { times, armed, blocks });

impl Default for Alarms {
    fn default() -> Self {
        Self { times: Vec::new(), armed: [0; BLOCKS], blocks: 0 }
    }
}

impl Alarms {
    #[inline]
    pub fn set(&mut self, seat: Seat, now: Nanos, due: Nanos) {
        let (block, lane) = (seat.block % BLOCKS, seat.lane % LANES);
        let now = now >> RESOLUTION_BITS;
        self.times[block][lane] = (due >> RESOLUTION_BITS).clamp(now, now + HORIZON) as u16;
        self.armed[block] = self.armed[block] & !(1 << lane) | u64::from(due != NEVER) << lane;
        self.blocks = self.blocks & !(1 << block) | u64::from(self.armed[block] != 0) << block;
    }

    /// Finds the alarms that ring in a tick. Each of them has to be set again afterwards.
    #[inline(always)]
    pub fn ring<S: Simd>(&self, simd: S, now: Nanos, dt: Nanos, ringing: &mut [u64; BLOCKS]) {
        let (first, last) = (now >> RESOLUTION_BITS, (now + dt) >> RESOLUTION_BITS);
        let count = (last - first).min(HORIZON) + 1;
        for block in ones(self.blocks) {
            ringing[block] = self.armed[block]
                & lanes::within(simd, &self.times[block], first as u16, count as u16);
        }
    }
}
