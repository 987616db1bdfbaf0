//! Keeps happenings until the game has read them.

use std::{
    collections::VecDeque,
    ops::Range,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use super::entry::{Entries, Entry, Happening, NO_ARGS};
use crate::chart::{ArgBits, Chart};

#[derive(Default)]
pub struct Journal<X = ()> {
    pub(super) entries: VecDeque<Entry<X>>,
    /// The entries' arguments in the same order, among those of entries that are gone.
    pub(super) args: Vec<ArgBits>,
    /// How many at the front have been read. Reading takes a shared reference.
    read: AtomicUsize,
    /// How many of those a call would have dropped, had they been offered to the binding.
    kept_for_binding: usize,
    /// What `added` was at the latest [`claim`](Self::claim), if there is a binding.
    offered: Option<u64>,
    /// The entries of the latest tick, with those of the calls that led up to it.
    latest_tick: Range<usize>,
    /// Whether any of those may be claimed.
    pub(super) has_claims: bool,
    /// How many entries were ever added, so that an onlooker can tell which are new.
    added: u64,
    dropped: u64,
    /// The charts that reloads replaced, while entries may be about them.
    pub(super) retired: Vec<Arc<Chart>>,
}

impl<X: Copy> Journal<X> {
    /// Takes over new entries, which are all claimed or none.
    #[inline]
    pub fn append(&mut self, new: &mut Entries<X>) {
        if !new.args.is_empty() {
            let first = self.args.len() as u32;
            new.list.iter_mut().for_each(|entry| entry.args = entry.args.saturating_add(first));
            self.args.append(&mut new.args);
        }
        self.has_claims |= new.list.last().is_some_and(|entry| entry.is_claimed);
        self.added += new.list.len() as u64;
        self.entries.extend(&new.list);
        new.list.clear();
    }

    /// Drops the arguments of the entries that are gone, once those are most.
    #[inline]
    fn tidy_args(&mut self) {
        if self.args.len() > 2 * self.entries.len() {
            let mut kept = 0;
            for entry in self.entries.iter_mut().filter(|entry| entry.args != NO_ARGS) {
                self.args[kept] = self.args[entry.args as usize];
                (entry.args, kept) = (kept as u32, kept + 1);
            }
            self.args.truncate(kept);
        }
    }

    /// An entry as the game sees it.
    #[inline]
    pub fn happening<'a>(&'a self, entry: &Entry<X>, current: &'a Chart) -> Happening<'a> {
        entry.happening(self.chart_of(entry, current), &self.args)
    }

    /// Starts a call, and drops what has been read. Past `bound`, it drops unread entries too.
    #[inline]
    pub fn open(&mut self, bound: usize) {
        let is_flooded = |it: &Self| it.entries.len() - it.latest_tick.end > 2 * bound;
        let seen = self.offered.filter(|_| !is_flooded(self));
        let offered = seen.map_or(usize::MAX, |seen| self.first_new(seen));
        self.kept_for_binding = *self.read.get_mut();
        self.remove_first(self.kept_for_binding.min(offered));
        self.tidy_args();
        // Without ticks, nothing else would ever limit these.
        if is_flooded(self) {
            let since_tick = self.latest_tick.end..self.entries.len();
            let excess = self.entries.drain(since_tick.start..since_tick.end - bound);
            self.dropped += excess.filter(|entry| !entry.is_claimed).count() as u64;
        }
    }

    /// Starts a tick. Claimed entries stay until now, for a game that also reads after each tick.
    pub fn open_tick(&mut self, bound: usize) {
        self.open(bound);
        if self.has_claims {
            let Range { start, end } = self.latest_tick;
            let mut kept = start;
            for position in start..end {
                self.entries[kept] = self.entries[position];
                kept += usize::from(!self.entries[position].is_claimed);
            }
            self.entries.drain(kept..end);
            self.latest_tick.end = kept;
        }
    }

    /// Ends a tick. Past `bound`, the oldest entries go, but never the tick's own.
    pub fn close_tick(&mut self, bound: usize) {
        self.latest_tick = self.latest_tick.end..self.entries.len();
        let excess = self.entries.len().saturating_sub(bound).min(self.latest_tick.start);
        self.remove_first(excess);
        self.dropped += excess as u64;
        if self.entries.capacity() > (4 * self.entries.len()).max(bound) {
            self.entries.shrink_to(2 * self.entries.len());
        }
    }

    #[inline]
    fn remove_first(&mut self, count: usize) {
        self.entries.drain(..count);
        self.kept_for_binding = self.kept_for_binding.saturating_sub(count);
        *self.read.get_mut() = self.kept_for_binding;
        let Range { start, end } = self.latest_tick;
        self.latest_tick = start.saturating_sub(count)..end.saturating_sub(count);
        if self.entries.is_empty() {
            self.retired.clear();
        }
    }

    /// Keeps a chart that a reload has replaced.
    pub fn retire(&mut self, chart: Arc<Chart>) {
        self.retired.push(chart);
        self.retired.retain(|chart| self.entries.iter().any(|entry| entry.chart == chart.tag));
    }

    /// The chart that an entry is about.
    #[inline]
    pub fn chart_of<'a>(&'a self, entry: &Entry<X>, current: &'a Chart) -> &'a Chart {
        self.retired.iter().find(|chart| chart.tag == entry.chart).map_or(current, |chart| chart)
    }

    pub fn retired(&self) -> &[Arc<Chart>] {
        &self.retired
    }

    /// How many unread entries have been dropped.
    pub fn dropped(&self) -> u64 {
        self.dropped
    }

    /// Every entry. None is marked as read.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Entry<X>> {
        self.entries.iter()
    }

    pub fn mark_all_as_read(&self) {
        self.read.store(self.entries.len(), Ordering::Relaxed);
    }

    /// Every happening. Those that the iterator gives are marked as read.
    #[inline]
    pub fn read<'a>(&'a self, current: &'a Chart) -> impl ExactSizeIterator<Item = Happening<'a>> {
        let mut mark = Mark { read: &self.read, count: self.kept_for_binding };
        self.entries.range(self.kept_for_binding..).map(move |entry| {
            mark.advance();
            self.happening(entry, current)
        })
    }

    /// The happenings that were added since an onlooker last asked. None is marked as read.
    pub fn news<'a>(
        &'a self,
        current: &'a Chart,
        seen: &mut u64,
    ) -> impl Iterator<Item = Happening<'a>> + use<'a, X> {
        let entries = self.entries.range(self.first_new(std::mem::replace(seen, self.added))..);
        entries.map(move |entry| self.happening(entry, current))
    }

    /// Offers what is new to a binding, which returns whether it has told the game. From the first
    /// call on, an entry stays until it has been offered, even if the game has read it.
    pub fn claim(
        &mut self,
        current: &Arc<Chart>,
        mut tell: impl FnMut(Happening, &Arc<Chart>) -> bool,
    ) {
        let seen = self.offered.replace(self.added).unwrap_or(0);
        for position in self.first_new(seen)..self.entries.len() {
            let entry = &mut self.entries[position];
            let chart = self.retired.iter().find(|it| it.tag == entry.chart).unwrap_or(current);
            entry.is_claimed = tell(entry.happening(chart, &self.args), chart);
            self.has_claims |= entry.is_claimed;
        }
    }

    #[inline]
    fn first_new(&self, seen: u64) -> usize {
        let count = self.added.wrapping_sub(seen);
        self.entries.len().saturating_sub(count.try_into().unwrap_or(usize::MAX))
    }

    pub(super) fn unread(&self) -> impl Iterator<Item = &Entry<X>> {
        let later = self.entries.range(self.read.load(Ordering::Relaxed)..);
        later.filter(|entry| !entry.is_claimed)
    }

    /// Takes the unread entries of another journal, in place of its own.
    pub fn copy_unread(&mut self, source: &Self) {
        self.entries.clear();
        self.entries.extend(source.entries.range(source.read.load(Ordering::Relaxed)..));
        if source.has_claims {
            self.entries.retain(|entry| !entry.is_claimed);
        }
        self.args.clone_from(&source.args);
        self.retired.clone_from(&source.retired);
        self.start_over();
    }

    /// Drops all that has been read, and frees its room.
    pub(crate) fn shrink_to_unread(&mut self) {
        self.open(usize::MAX / 2);
        self.entries.shrink_to_fit();
    }

    /// Makes the entries count as new, unread, and from a call that leads up to the next tick.
    pub(super) fn start_over(&mut self) {
        (*self.read.get_mut(), self.kept_for_binding) = (0, 0);
        (self.latest_tick, self.has_claims) = (0..0, false);
        self.added += self.entries.len() as u64;
    }
}

impl<X: Copy + Default> Clone for Journal<X> {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.copy_unread(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.copy_unread(source);
    }
}

/// Stores how far an iterator got, once it is dropped.
struct Mark<'a> {
    read: &'a AtomicUsize,
    count: usize,
}

impl Mark<'_> {
    #[inline]
    fn advance(&mut self) {
        self.count += 1;
    }
}

impl Drop for Mark<'_> {
    fn drop(&mut self) {
        self.read.fetch_max(self.count, Ordering::Relaxed);
    }
}
