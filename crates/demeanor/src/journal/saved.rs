//! Unread happenings in saves.
//!
//! The game knows only what it has read. So a load tells it that those states are unloaded which it
//! takes to be active, and that those are loaded which it took to be active when it saved.

use std::collections::{HashMap, HashSet};

use super::Journal;
use crate::{
    agent_id::AgentId,
    chart::{Chart, Ix, Moves},
    happening::{Deed, Entry},
    save::{Adjustment, HappeningRecord, Save, Subject},
};

/// A state of one agent, or a run of one of its tasks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Topic {
    State { agent: AgentId, chart: u32, state: u32 },
    Run(AgentId, u32),
}

impl<X: Copy + Default> Journal<X> {
    pub(crate) fn record(&self, current: &Chart) -> Vec<HappeningRecord> {
        let record = |entry: &Entry<X>| {
            let (chart, &Entry { agent, deed, run, time, subject, .. }) =
                (self.chart_of(entry, current), entry);
            let name = match deed {
                Deed::Action => chart.actions.get(subject).to_owned(),
                _ if deed.is_about_a_state() => chart.tree.path(subject as Ix),
                _ => chart.tasks.get(subject).to_owned(),
            };
            HappeningRecord { agent, deed, name, run, time }
        };
        self.unread().map(record).collect()
    }

    /// Puts the unread happenings into a machine's save.
    pub fn add_to(&self, save: Save, current: &Chart) -> Save {
        save.change(|file| file.happenings = self.record(current))
    }

    /// Takes on the happenings of a machine's save. `told` is what the load told its host.
    pub fn take_on_save(
        &mut self,
        save: &Save,
        told: Vec<Entry<X>>,
        is_whole: bool,
        chart: &Chart,
    ) -> Vec<Adjustment> {
        let moves = Moves::new(&chart.tree, &save.0.chart.namesakes);
        let lost = self.take_on(&save.0.happenings, told, is_whole, chart, &moves);
        lost.into_iter().map(|(adjustment, _)| adjustment).collect()
    }

    /// Replaces the entries. `is_whole` says that the load kept all. Returns the saved happenings
    /// that the chart has no place for.
    pub(crate) fn take_on(
        &mut self,
        saved: &[HappeningRecord],
        told: Vec<Entry<X>>,
        is_whole: bool,
        chart: &Chart,
        moves: &Moves,
    ) -> Vec<(Adjustment, AgentId)> {
        let mut lost = Vec::new();
        let restore = |record: &HappeningRecord| {
            let entry = restored(record, chart, moves);
            let dropped = || (Adjustment::dropped(Subject::Happening, &record.name), record.agent);
            lost.extend(entry.is_none().then(dropped));
            entry
        };
        let mut saved: Vec<Entry<X>> = saved.iter().filter_map(restore).collect();
        let unread: Vec<Entry<X>> = self.unread().copied().collect();
        let of_kind = |kinds: &[Deed]| -> Vec<Entry<X>> {
            told.iter().filter(|entry| kinds.contains(&entry.deed)).copied().collect()
        };
        let unloading = [Deed::Unloaded, Deed::TaskUnloaded];
        let loading = [Deed::Loaded, Deed::TaskLoaded];
        let loaded = of_kind(&loading);

        let retired: HashMap<u32, (&Chart, Moves)> = (self.retired.iter())
            .map(|old| (old.tag, (&**old, Moves::between(&old.tree, &chart.tree))))
            .collect();
        let topic = |entry: &Entry<X>| {
            let &Entry { agent, subject, .. } = entry;
            let followed = || {
                let (old, moves) = retired.get(&entry.chart)?;
                Some((chart.tag, moves.follow(&old.tree.path(subject as Ix))?.into()))
            };
            match entry.deed {
                Deed::Action => None,
                deed if deed.is_about_a_state() => {
                    let (chart, state) = followed().unwrap_or((entry.chart, subject));
                    Some(Topic::State { agent, chart, state })
                }
                _ => Some(Topic::Run(agent, entry.run)),
            }
        };
        if !is_whole {
            // What the load did not keep would never end, so the game must not hear that it began.
            let mut has_an_end: HashSet<Topic> = loaded.iter().filter_map(topic).collect();
            saved.reverse();
            saved.retain(|entry| {
                topic(entry).is_none_or(|it| !has_an_end.insert(it) || entry.deed.ends())
            });
            saved.reverse();
        }
        let (over, left) = as_known(of_kind(&unloading), &unread, unloading, topic);
        let mut entries = [over, left].concat();
        let (over, left) = as_known(loaded, &saved, loading, topic);
        entries.extend(left.into_iter().chain(over.into_iter().rev()).chain(saved));
        entries.extend(
            told.iter().filter(|it| !unloading.contains(&it.deed) && !loading.contains(&it.deed)),
        );

        drop(retired);
        self.entries = entries.into();
        self.start_over();
        self.has_claims = self.entries.iter().any(|entry| entry.is_claimed);
        lost
    }
}

/// What a game takes to be going on while it has not read `unread`: those that ended unnoticed, as
/// one of `deeds`, and those of `going_on` whose start it knows of.
fn as_known<X: Copy>(
    mut going_on: Vec<Entry<X>>,
    unread: &[Entry<X>],
    [for_a_state, for_a_task]: [Deed; 2],
    topic: impl Fn(&Entry<X>) -> Option<Topic>,
) -> (Vec<Entry<X>>, Vec<Entry<X>>) {
    let mut changed = HashSet::new();
    let firsts = unread.iter().filter(|entry| topic(entry).is_some_and(|it| changed.insert(it)));
    let over = firsts.filter(|entry| entry.deed.ends()).map(|&entry| Entry {
        deed: if entry.deed.is_about_a_state() { for_a_state } else { for_a_task },
        ..entry
    });
    let over = over.collect();
    going_on.retain(|entry| topic(entry).is_none_or(|it| !changed.contains(&it)));
    (over, going_on)
}

fn restored<X: Default>(
    record: &HappeningRecord,
    chart: &Chart,
    moves: &Moves,
) -> Option<Entry<X>> {
    let &HappeningRecord { agent, deed, ref name, run, time } = record;
    let subject = match deed {
        Deed::Action => chart.actions.first(name)?,
        _ if deed.is_about_a_state() => moves.follow(name)?.into(),
        _ => chart.tasks.first(name)?,
    };
    let extra = X::default();
    Some(Entry { time, agent, chart: chart.tag, subject, run, deed, is_claimed: false, extra })
}
