//! What happened, as a list to read after a call.

use demeanor::{
    TaskRun,
    tooling::{Deed, Entry, Journal},
};

use crate::{
    DmHandle, DmHappening, DmKind, DmStatus, DmTaskRun, DmWhat,
    boundary::{Result, bad_argument, give, give_all, guarded},
    chart::Loaded,
    host::Game,
    runner::{Body, with_runner},
};

/// What has happened. It writes what fits, and counts all.
///
/// A happening stays, in saves too, until this has given the whole list. The next call that runs the
/// machine or crowd then drops it. One that a hook has heard is not saved, and stays for one tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_happenings(
    runner: DmHandle,
    happenings: *mut DmHappening,
    capacity: usize,
    count: *mut usize,
) -> DmStatus {
    unsafe fn give_list<X: Copy + Into<Details>>(
        journal: &Journal<X>,
        game: &Game,
        (out, capacity, count): (*mut DmHappening, usize, *mut usize),
    ) -> Result {
        if !out.is_null() && journal.entries().len() <= capacity {
            journal.mark_all_as_read();
        }
        unsafe { give_all(out, capacity, count, journal.entries().map(|it| plain(it, game))) }
    }
    guarded(|| {
        with_runner(runner, |body, game| unsafe {
            match body {
                Body::Machine(_) => give_list(&game.journal, game, (happenings, capacity, count)),
                Body::Crowd(crowd) => {
                    give_list(crowd.journal(), game, (happenings, capacity, count))
                }
            }
        })
    })
}

/// The run of a task that the happening at this position in `dm_happenings` is about, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_happening_run(
    runner: DmHandle,
    position: usize,
    run: *mut DmTaskRun,
) -> DmStatus {
    guarded(|| {
        let found = with_runner(runner, |body, game| match body {
            Body::Machine(_) => Ok(game.journal.entries().nth(position).map(Entry::run)),
            Body::Crowd(crowd) => Ok(crowd.journal().entries().nth(position).map(Entry::run)),
        })?;
        let found = found.ok_or_else(|| bad_argument("the list has no such position"))?;
        unsafe { give(run, found.map_or(0, TaskRun::to_bits)) }
    })
}

/// How many happenings went unread, because too many were waiting.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_dropped_happenings(runner: DmHandle, count: *mut u64) -> DmStatus {
    guarded(|| {
        with_runner(runner, |body, game| unsafe {
            match body {
                Body::Machine(_) => give(count, game.journal.dropped()),
                Body::Crowd(crowd) => give(count, crowd.dropped_happenings()),
            }
        })
    })
}

/// What only a machine says of a happening, and only until it is saved.
#[derive(Clone, Copy)]
pub(crate) struct Details {
    pub source: i32,
    pub target: i32,
    pub event: i32,
    pub dt: f32,
    pub time_in_state: f32,
}

impl Default for Details {
    fn default() -> Self {
        Self { source: -1, target: -1, event: -1, dt: 0.0, time_in_state: 0.0 }
    }
}

impl From<()> for Details {
    fn from((): ()) -> Self {
        Self::default()
    }
}

impl DmHappening {
    pub(crate) fn new(chart: &Loaded, what: DmWhat, index: usize, details: Details) -> Self {
        let Details { source, target, event, dt, time_in_state } = details;
        let (name, index) = (chart.name(what.kind(), index), index as i32);
        Self { agent: 0, time: 0.0, name, what, index, source, target, event, dt, time_in_state }
    }
}

const LISTED: [(Deed, DmWhat); 9] = [
    (Deed::Entered, DmWhat::Entered),
    (Deed::Exited, DmWhat::Exited),
    (Deed::Action, DmWhat::Action),
    (Deed::TaskStarted, DmWhat::TaskStarted),
    (Deed::TaskAborted, DmWhat::TaskAborted),
    (Deed::Loaded, DmWhat::Loaded),
    (Deed::Unloaded, DmWhat::Unloaded),
    (Deed::TaskLoaded, DmWhat::TaskLoaded),
    (Deed::TaskUnloaded, DmWhat::TaskUnloaded),
];

impl DmWhat {
    /// `None` if only a hook hears of it.
    pub(crate) fn deed(self) -> Option<Deed> {
        LISTED.iter().find(|(_, what)| *what == self).map(|(deed, _)| *deed)
    }

    fn kind(self) -> DmKind {
        use DmWhat::*;
        match self {
            Action => DmKind::Action,
            Guard => DmKind::Guard,
            TaskStarted | TaskAborted | TickTask | TaskLoaded | TaskUnloaded | TaskKept => {
                DmKind::Task
            }
            _ => DmKind::State,
        }
    }
}

fn plain<X: Copy + Into<Details>>(entry: &Entry<X>, game: &Game) -> DmHappening {
    let mut earlier = game.other_charts.iter().filter(|_| entry.chart != game.chart.chart.tag());
    let earlier = earlier.find(|it| it.chart.tag() == entry.chart);
    let (chart, (_, what)) = (earlier.unwrap_or(&game.chart), LISTED[entry.deed as usize]);
    let mut plain = DmHappening::new(chart, what, entry.subject as usize, entry.extra.into());
    let happening = entry.happening(&chart.chart);
    (plain.agent, plain.time) = (happening.agent.to_bits(), happening.time.as_secs_f64());
    if earlier.is_some() {
        // A reload has made the numbers mean nothing.
        [plain.index, plain.source, plain.target, plain.event] = [-1; 4];
    }
    plain
}
