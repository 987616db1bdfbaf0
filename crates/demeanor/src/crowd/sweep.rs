//! One call on all agents: finds those that may change, and steps them.

use fearless_simd::{Simd, dispatch};

use super::{
    lanes::{self, Lanes},
    page::{BLOCKS, Page, Seat, ones},
    watch::States,
    worker::{Call, Worker, World},
};

#[derive(Clone, Copy)]
pub(super) struct Sweep<'a> {
    pub world: &'a World,
    pub call: Call<'a>,
}

/// For each block of a page, the agents to step.
struct Awake {
    /// Those that may have a transition to take at once.
    unsettled: [u64; BLOCKS],
    /// Those that only the call itself concerns.
    called: [u64; BLOCKS],
}

impl Sweep<'_> {
    /// Gives each worker a run of pages, so that their journals follow the order of the agents.
    pub fn run(self, pages: &mut [Page], workers: &mut [Worker]) {
        let share = pages.len().div_ceil(workers.len()).max(1);
        let work = |(position, (pages, worker)): (usize, (&mut [Page], &mut Worker))| {
            (position * share..)
                .zip(pages)
                .for_each(|(number, page)| self.page(number, page, worker));
        };
        #[cfg(feature = "threads")]
        if pages.len() > share {
            use rayon::prelude::*;
            return pages.par_chunks_mut(share).zip(workers).enumerate().for_each(work);
        }
        pages.chunks_mut(share).zip(workers).enumerate().for_each(work);
    }

    fn page(self, number: usize, page: &mut Page, worker: &mut Worker) {
        let mut awake = Awake {
            unsettled: std::mem::replace(&mut page.restless, [0; BLOCKS]),
            called: [0; BLOCKS],
        };
        let registers = &mut worker.registers;
        let blocks = dispatch!(self.world.level, simd => self.find(simd, number, page, registers, &mut awake));
        for block in ones(blocks) {
            for lane in ones(awake.unsettled[block] | awake.called[block]) {
                let is_settled = awake.unsettled[block] >> lane & 1 == 0;
                worker.step(
                    self.world,
                    page,
                    Seat { page: number, block, lane },
                    self.call,
                    is_settled,
                );
            }
        }
    }

    /// Fills `awake`, and returns the blocks that have anyone in it.
    #[inline(always)]
    fn find<S: Simd>(
        self,
        simd: S,
        number: usize,
        page: &mut Page,
        registers: &mut Vec<Lanes>,
        awake: &mut Awake,
    ) -> u64 {
        let mut truths = std::mem::take(&mut page.truths);
        for (watch, truths) in self.world.watches.list.iter().zip(&mut truths) {
            let program = &watch.program;
            let blocks =
                program.columns.iter().fold(0, |blocks, &column| blocks | page.changed[column]);
            if registers.len() < program.registers {
                registers.resize(program.registers, [0; _]);
            }
            let (mut flips, mut flipped) = ([0; BLOCKS], 0);
            let inputs = (&*self.world.columns, number * BLOCKS, blocks & page.blocks());
            program.run(
                simd,
                inputs,
                |block| page.slots(block),
                registers,
                #[inline(always)]
                |block, truth| {
                    flips[block] = truth ^ std::mem::replace(&mut truths[block], truth);
                    flipped |= u64::from(flips[block] != 0) << block;
                },
            );
            for block in ones(flipped) {
                awake.unsettled[block] |=
                    flips[block] & active_in_any(simd, &watch.sources, page, block);
            }
        }
        page.truths = truths;
        page.changed.fill(0);

        match self.call {
            Call::Tick(dt) => {
                let end = self.world.now + dt;
                for block in ones(lanes::due_by(simd, &page.earliest, end).0) {
                    (awake.called[block], page.earliest[block]) =
                        lanes::due_by(simd, &page.due[block], end);
                }
            }
            Call::Send(_) => {
                for block in ones(page.blocks()) {
                    awake.called[block] =
                        active_in_any(simd, &self.world.watches.audience, page, block);
                }
            }
            Call::Settle | Call::Goto(..) => {}
        }
        let is_awake =
            |block: usize| u64::from(awake.unsettled[block] | awake.called[block] != 0) << block;
        (0..BLOCKS).fold(0, |blocks, block| blocks | is_awake(block))
    }
}

#[inline(always)]
fn active_in_any<S: Simd>(simd: S, list: &[States], page: &Page, block: usize) -> u64 {
    let mut active = 0;
    for states in list {
        active |= states.active_in(simd, page.slots(block));
    }
    active
}
