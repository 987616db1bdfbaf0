//! A crowd's happenings stay until they are read, within limits.

use demeanor::{Crowd, ErrorKind, limits};

use crate::support::{chart, story};

const WORKER: &str = "
states:
  idle: { transitions: [{ on: job, do: reserve, to: work }] }
  work: { transitions: [{ after: 1s, do: release, to: idle }] }";

fn one_worker() -> (Crowd, demeanor::AgentId) {
    let mut crowd = Crowd::new(chart(WORKER));
    let worker = crowd.spawn();
    crowd.start().unwrap();
    story(&crowd);
    (crowd, worker)
}

#[test]
fn they_outlast_sends_and_ticks_until_they_are_read() {
    let (mut crowd, worker) = one_worker();
    crowd.send(worker, "job").unwrap();
    [1.0, 1.0].into_iter().for_each(|dt| crowd.tick(dt).unwrap());
    assert_eq!(crowd.happenings().take(3).count(), 3);
    crowd.send(worker, "job").unwrap();
    let rest = "-work release +idle -idle reserve +work";
    assert_eq!([story(&crowd), story(&crowd)], [rest, rest]);
    crowd.tick(0.1).unwrap();
    assert_eq!(story(&crowd), "");
}

#[test]
fn unread_ones_are_in_snapshots_and_saves_and_not_in_the_checksum() {
    let (mut crowd, worker) = one_worker();
    crowd.send(worker, "job").unwrap();
    let (snapshot, save, checksum) = (crowd.snapshot(), crowd.save(), crowd.checksum());
    story(&crowd);
    crowd.start().unwrap();
    assert_eq!((story(&crowd), crowd.checksum()), (String::new(), checksum));
    crowd.restore(&snapshot).unwrap();
    assert_eq!(story(&crowd), "-idle reserve +work");

    let mut later = Crowd::new(chart(WORKER));
    later.load(&serde_json::from_value(serde_json::json!(save)).unwrap()).unwrap();
    assert_eq!(story(&later), "=idle -idle reserve +work");
}

#[test]
fn past_the_bound_the_oldest_are_counted_and_go_but_never_the_latest_ticks() {
    let mut crowd = Crowd::new(chart("transitions: [{ every: 1s, do: beat }]"));
    (0..10).for_each(|_| _ = crowd.spawn());
    let bound = limits::UNREAD_HAPPENINGS;
    [6000.0, 6000.0].into_iter().for_each(|dt| crowd.tick(dt).unwrap());
    assert_eq!((crowd.happenings().len(), crowd.dropped_happenings()), (bound, 20_000));
    crowd.tick(15_000.0).unwrap();
    assert_eq!((crowd.happenings().len(), crowd.dropped_happenings()), (150_000, 120_000));
}

#[test]
fn thousands_of_endless_loops_or_a_tick_of_hours_are_errors_and_the_crowd_goes_on() {
    let yaml = "
params: { spins: false }
states:
  a: { transitions: [{ if: spins, to: b }, { after: 0.1s, to: b }] }
  b: { transitions: [{ if: spins, to: a }, { after: 0.1s, to: a }] }";
    for (spins, dt) in [(true, 0.01), (false, 8.0 * 3600.0)] {
        let mut crowd = Crowd::new(chart(yaml));
        (0..7000).for_each(|_| _ = crowd.spawn());
        crowd.column_mut("spins").unwrap().fill(spins);
        let memory = allocation_counter::measure(|| {
            assert_eq!(crowd.tick(dt).unwrap_err().kind(), ErrorKind::EndlessLoop);
            assert!(crowd.happenings().count() < 2 * limits::HAPPENINGS_PER_CALL);
            crowd.column_mut("spins").unwrap().fill(false);
            (0..3).for_each(|_| _ = crowd.tick(0.0).map(|()| story(&crowd)).unwrap());
        });
        assert!(memory.bytes_max < 400 << 20 && memory.bytes_current < 8 << 20, "{memory:?}");
        crowd.tick(0.1).unwrap();
        assert_eq!(crowd.happenings().count(), 2 * 7000);
    }
}

#[test]
fn a_crowd_refuses_a_reload_that_loops() {
    let (mut crowd, worker) = one_worker();
    let looping =
        "states: { idle: { transitions: [{ to: b }] }, b: { transitions: [{ to: idle }] } }";
    assert_eq!(crowd.reload(chart(looping)).unwrap_err().kind(), ErrorKind::EndlessLoop);
    assert_eq!((story(&crowd), crowd.send(worker, "job")), ("+idle".into(), Ok(true)));
}

#[test]
fn a_paused_agents_time_stands_still() {
    let (mut crowd, worker) = one_worker();
    crowd.send(worker, "job").unwrap();
    crowd.tick(0.5).unwrap();
    crowd.set_paused(worker, true).unwrap();
    crowd.tick(9.0).unwrap();
    crowd.load(&crowd.save()).unwrap();
    crowd.tick(9.0).unwrap();
    crowd.set_paused(worker, false).unwrap();
    let is_working = [0.25, 0.25].map(|dt| crowd.tick(dt).is_ok() && crowd.is_in(worker, "work"));
    assert_eq!(is_working, [true, false]);
}
