//! All that one agent knows.

use super::{rest::Rest, waiting::Waiting};
use crate::{
    chart::{Cell, Chart, Ix, NONE, Step, UNSET},
    time::Nanos,
    value::Bits,
};

/// The bit of a parameter's cell that says that it was written. Until then, it follows its default on a reload.
const WRITTEN: i64 = 1 << Bits::BITS;

#[derive(Debug, Default)]
pub(crate) struct Agent {
    /// As the chart's [`Layout`](crate::chart::Layout) says.
    pub cells: Box<[i64]>,
    pub now: Nanos,
    pub rest: Rest,
    /// The state that was entered last, which without regions is the one active leaf.
    pub leaf: Ix,
    /// The leaf that was exited last, or the root.
    pub previous: Ix,
    /// False before the start, and from a call's start to its end, so also after a hook panicked.
    pub is_whole: bool,
    /// Whether it ignores input: the root is complete, or it was stopped and has no active state.
    pub is_finished: bool,
    pub waiting: Waiting,
    pub seed: u64,
    /// The answers that were given to game guards. Empty until the first is.
    pub answers: Vec<Option<bool>>,
}

clone_reusing!(Agent {
    cells,
    now,
    rest,
    leaf,
    previous,
    is_whole,
    is_finished,
    waiting,
    seed,
    answers
});

impl Agent {
    /// An agent that has not started.
    #[inline]
    pub fn new(chart: &Chart, seed: u64) -> Self {
        Self { cells: chart.blank.clone(), seed, ..Self::default() }
    }

    /// The active state in a slot, or [`Step::NONE`].
    #[inline(always)]
    pub fn step(&self, slot: usize) -> Step {
        Step(self.slot(slot)[0])
    }

    /// When the state in a slot was entered.
    #[inline(always)]
    pub fn entered(&self, slot: usize) -> Nanos {
        self.slot(slot)[1]
    }

    #[inline(always)]
    fn slot(&self, slot: usize) -> &[i64; 2] {
        &self.cells.as_chunks().0[slot]
    }

    #[inline(always)]
    pub fn fill_slot(&mut self, slot: usize, step: Step, entered: Nanos) {
        self.cells.as_chunks_mut().0[slot] = [step.0, entered];
    }

    #[inline(always)]
    pub fn clear_slot(&mut self, slot: usize) {
        self.fill_slot(slot, Step::NONE, UNSET);
    }

    /// `None` if it is unset.
    #[inline]
    pub fn cell(&self, cell: Cell) -> Option<i64> {
        Some(self[cell]).filter(|&value| value != UNSET)
    }

    #[inline(always)]
    pub fn param(&self, chart: &Chart, param: u32) -> Bits {
        self.cells[chart.layout.first_param + param as usize] as Bits
    }

    #[inline]
    pub fn is_written(&self, chart: &Chart, param: u32) -> bool {
        self.cells[chart.layout.first_param + param as usize] & WRITTEN != 0
    }

    #[inline(always)]
    pub fn set_param(&mut self, chart: &Chart, param: u32, bits: Bits, is_written: bool) {
        let cell = &mut self.cells[chart.layout.first_param + param as usize];
        let old = std::mem::replace(cell, i64::from(bits) | if is_written { WRITTEN } else { 0 });
        if chart.table.thresholds[param as usize].are_crossed(old as Bits, bits) {
            self.rest.disturb();
        }
    }

    /// Says of every parameter that it was written, or that it was not.
    pub fn set_all_written(&mut self, chart: &Chart, is_written: bool) {
        for param in 0..chart.params.types.len() as u32 {
            self.set_param(chart, param, self.param(chart, param), is_written);
        }
    }

    /// Returns whether that changed the answer.
    pub fn set_answer(&mut self, chart: &Chart, guard: u32, answer: bool) -> bool {
        self.answers.resize(chart.guards.len(), None);
        let has_changed = self.answers[guard as usize].replace(answer) != Some(answer);
        if has_changed {
            self.rest.disturb();
        }
        has_changed
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.is_finished && self.step(0) == Step::NONE
    }

    /// Forgets all but its clock, its parameters and its count of runs.
    pub fn become_stopped(&mut self, chart: &Chart) {
        let (runs, end) = (self.runs(chart), chart.layout.first_param);
        self.cells[..end].copy_from_slice(&chart.blank[..end]);
        self.set_runs(chart, runs);
        (self.leaf, self.is_finished, self.is_whole) = (NONE, true, true);
    }

    /// How many runs of tasks it has started.
    pub fn runs(&self, chart: &Chart) -> u32 {
        chart.layout.runs.map_or(0, |cell| self[cell].max(0) as u32)
    }

    pub fn set_runs(&mut self, chart: &Chart, runs: u32) {
        if let Some(cell) = chart.layout.runs.filter(|_| runs > 0) {
            self[cell] = runs.into();
        }
    }

    /// The id of a new run of a task. Ids count from 1, and start over after 2³² runs.
    pub fn next_run(&mut self, chart: &Chart) -> i64 {
        let run = self.runs(chart).checked_add(1).unwrap_or(1);
        self.set_runs(chart, run);
        run.into()
    }

    /// How many random numbers it has used.
    pub fn draws(&self, chart: &Chart) -> u64 {
        chart.layout.draws.map_or(0, |cell| self[cell].max(0) as u64)
    }

    pub fn set_draws(&mut self, chart: &Chart, draws: u64) {
        if let Some(cell) = chart.layout.draws.filter(|_| draws > 0) {
            self[cell] = draws as i64;
        }
    }

    /// Uses up a random number.
    pub fn draw(&mut self, chart: &Chart) -> u64 {
        let count = self.draws(chart);
        self.set_draws(chart, count.saturating_add(1));
        crate::random::number(self.seed, count)
    }
}

impl std::ops::Index<Cell> for Agent {
    type Output = i64;

    #[inline(always)]
    fn index(&self, cell: Cell) -> &i64 {
        &self.cells[cell as usize]
    }
}

impl std::ops::IndexMut<Cell> for Agent {
    #[inline(always)]
    fn index_mut(&mut self, cell: Cell) -> &mut i64 {
        &mut self.cells[cell as usize]
    }
}
