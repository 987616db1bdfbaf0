//! Applies rates to whole columns, for the agents that a tick has no other reason to step.

use fearless_simd::{Simd, dispatch};

use super::{
    Crowd,
    columns::{Column, Columns},
    lanes::{self, Blocks, Scratch},
    page::Page,
    program::Rate,
    seats::{BLOCKS, LANES, ones},
};
use crate::{
    chart::Chart,
    step::after_rate,
    time::{self, Nanos},
};

/// The sum of one parameter's rates in a block, and the agents that have any.
#[derive(Clone)]
pub(super) struct Sum {
    rates: [f32; LANES],
    agents: u64,
}

impl Crowd {
    pub(super) fn apply_rates(&mut self, dt: Nanos) {
        let (world, worker) = (&mut self.world, &mut self.workers[0]);
        worker.sums.resize(world.chart.params.rated.len(), Sum { rates: [0.0; _], agents: 0 });
        let mut job = Job {
            chart: &world.chart,
            rates: &world.rates,
            columns: &mut world.columns,
            scratch: &mut worker.scratch,
            sums: &mut worker.sums,
            seconds: time::seconds(dt),
        };
        for (number, page) in self.pages.iter_mut().enumerate() {
            dispatch!(world.level, simd => job.page(simd, page, number * BLOCKS));
        }
    }
}

struct Job<'a> {
    chart: &'a Chart,
    rates: &'a [Rate],
    columns: &'a mut Columns,
    scratch: &'a mut Scratch,
    sums: &'a mut [Sum],
    seconds: f32,
}

impl Job<'_> {
    #[inline(always)]
    fn page<S: Simd>(&mut self, simd: S, page: &mut Page, first: usize) {
        for block in ones(page.blocks()) {
            // Every rate is read before any is applied.
            self.sum(simd, page, first, block);
            self.apply(page, first, block);
        }
    }

    #[inline(always)]
    fn sum<S: Simd>(&mut self, simd: S, page: &Page, first: usize, block: usize) {
        let exempt = page.exempt.as_ref().map_or(0, |it| it.stepped[block] | it.finished[block])
            | page.paused[block];
        let blocks = Blocks {
            slots: &page.slots,
            rows: page.slots_per_agent,
            columns: self.columns,
            first,
            wanted: 1 << block,
        };
        for Rate { state, position, formula } in self.rates {
            let agents = lanes::active(simd, page.slots(block), *state) & !exempt;
            if agents != 0 {
                let (values, sum) = (
                    self.scratch.evaluate(simd, formula, blocks, block),
                    &mut self.sums[*position],
                );
                for ((total, &value), is_in) in
                    sum.rates.iter_mut().zip(values).zip(lanes::spread(agents))
                {
                    *total = if is_in != 0 { *total + f32::from_bits(value) } else { *total };
                }
                sum.agents |= agents;
            }
        }
    }

    #[inline(always)]
    fn apply(&mut self, page: &mut Page, first: usize, block: usize) {
        for (&param, sum) in
            self.chart.params.rated.iter().zip(&mut *self.sums).filter(|(_, sum)| sum.agents != 0)
        {
            let (param, Sum { rates, agents }) =
                (param as usize, std::mem::replace(sum, Sum { rates: [0.0; _], agents: 0 }));
            let (Column::Float(values), limits) =
                (&mut self.columns[param], self.chart.params.variables[param].float_limits())
            else {
                continue;
            };
            for ((value, rate), is_in) in
                values[first + block].iter_mut().zip(rates).zip(lanes::spread(agents))
            {
                let new = after_rate(*value, rate, self.seconds, limits);
                *value = if is_in != 0 { new } else { *value };
            }
            page.written[param][block] |= agents;
            page.changed[param] |= 1 << block;
        }
    }
}
