//! What happened, as a list to read after a call.

use demeanor::{Happening, What};

use crate::{
    DmHandle, DmHappening, DmKind, DmStatus, DmWhat,
    boundary::{give_all, guarded},
    host::Game,
    runner::{Body, with_runner},
};

/// What a machine's latest call caused, or a crowd's latest tick with the calls that led up to
/// it. It writes what fits, and counts all. A machine's list starts anew with each call that can
/// run it, and so not with `dm_set`, `dm_answer`, `dm_finish_task` or a question.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dm_happenings(
    runner: DmHandle,
    happenings: *mut DmHappening,
    capacity: usize,
    count: *mut usize,
) -> DmStatus {
    guarded(|| {
        with_runner(runner, |body, game| unsafe {
            match body {
                Body::Machine(_) => {
                    give_all(happenings, capacity, count, game.happenings.iter().copied())
                }
                Body::Crowd(crowd) => {
                    let all = crowd.happenings().filter_map(|happening| plain(happening, game));
                    give_all(happenings, capacity, count, all)
                }
            }
        })
    })
}

fn plain(Happening { agent, what, time, .. }: Happening, game: &Game) -> Option<DmHappening> {
    // Around a reload, some are about an earlier chart, whose numbers mean nothing now.
    [&game.chart].into_iter().chain(&game.other_charts).enumerate().find_map(|(age, loaded)| {
        let chart = &loaded.chart;
        let (what, kind, index) = match what {
            What::Entered(it) => (DmWhat::Entered, DmKind::State, chart.state(it).ok()?.index()),
            What::Exited(it) => (DmWhat::Exited, DmKind::State, chart.state(it).ok()?.index()),
            What::Action(it) => (DmWhat::Action, DmKind::Action, chart.action(it).ok()?.index()),
            What::TaskStarted(it) => {
                (DmWhat::TaskStarted, DmKind::Task, chart.task(it).ok()?.index())
            }
            What::TaskAborted(it) => {
                (DmWhat::TaskAborted, DmKind::Task, chart.task(it).ok()?.index())
            }
            _ => return None,
        };
        let plain = DmHappening::new(loaded, what, kind, index);
        let index = if age == 0 { plain.index } else { -1 };
        Some(DmHappening { agent: agent.to_bits(), time: time.as_secs_f64(), index, ..plain })
    })
}
