//! Rule 3: timers, windows and cooldowns.

use std::time::Duration;

use demeanor::{ErrorKind, Seconds};

use crate::support::Rig;

fn timer(after: &str) -> String {
    format!(
        "{{ params: {{ delay: 0.1, n: 2 }}, states: {{ a: {{ transitions: [{{ after: {after}, to: b }}] }}, b: }} }}"
    )
}

/// The exact time at which the timer fired.
fn fires_after(after: &str, seed: u64) -> Duration {
    let mut rig = Rig::seeded(&timer(after), seed);
    rig.tick(100.0);
    rig.machine.time() - rig.machine.time_in("b").unwrap()
}

#[test]
fn durations_are_exact_in_every_spelling() {
    let spellings = [
        ("0.28s", 280),
        ("280ms", 280),
        ("0.28", 280),
        ("280 ms", 280),
        ("delay", 100),
        ("n", 2000),
        ("delay + 0.5s", 600),
        ("0 - n", 0),
        ("0 / 0", 0),
    ];
    for (after, millis) in spellings {
        assert_eq!(fires_after(after, 0), Duration::from_millis(millis), "{after}");
    }
}

#[test]
fn a_whole_number_of_frames_reaches_its_second_and_no_sooner() {
    for fps in 1..=1000_u32 {
        for frame in
            [(1.0 / fps as f32).duration().unwrap(), (1.0 / f64::from(fps)).duration().unwrap()]
        {
            assert!(
                frame * fps >= Duration::from_secs(1) && frame * (fps - 1) < Duration::from_secs(1),
                "{fps}"
            );
        }
    }
}

#[test]
fn a_range_is_drawn_from_the_seed() {
    let draws: Vec<Duration> = (0..50).map(|seed| fires_after("1s..3s", seed)).collect();
    assert!(draws.iter().all(|draw| (1.0..=3.0).contains(&draw.as_secs_f64())));
    assert!(
        draws.iter().any(|draw| draw.as_secs_f64() < 1.4)
            && draws.iter().any(|draw| draw.as_secs_f64() > 2.6)
    );
    assert_eq!(draws[7], fires_after("1s..3s", 7));
}

#[test]
fn an_expression_is_evaluated_on_entry_only() {
    let mut rig = Rig::new(&timer("delay"));
    rig.set("delay", 50.0);
    assert_eq!(rig.tick(0.1), "-a +b");
}

#[test]
fn a_window_includes_its_start_and_excludes_its_end() {
    for (wait, log) in [(0.399999999, ""), (0.4, "hit"), (0.599999999, "hit"), (0.6, "")] {
        let mut rig = Rig::new("transitions: [{ on: e, after: 0.4s, before: 0.6s, do: hit }]");
        rig.tick(wait);
        assert_eq!(rig.send("e"), log, "{wait}");
    }
}

#[test]
fn after_fires_once_per_entry_as_soon_as_its_guard_allows() {
    let mut rig = Rig::new(
        "{ params: { ok: false }, states: { a: { transitions: [{ after: 1s, if: ok, do: ping }] }, b: } }",
    );
    assert_eq!(rig.tick(2.0), "");
    assert_eq!(rig.set("ok", true), "ping");
    assert_eq!(rig.tick(5.0), "");
    rig.goto("b");
    rig.goto("a");
    assert_eq!(rig.tick(5.0), "ping");
}

#[test]
fn every_counts_from_when_it_fired() {
    let mut rig = Rig::new(
        "{ params: { ok: false }, transitions: [{ every: 1s, before: 4s, if: ok, do: ping }] }",
    );
    rig.tick(1.5);
    assert_eq!(rig.set("ok", true), "ping");
    assert_eq!([rig.tick(0.9), rig.tick(0.1), rig.tick(10.0)], ["", "ping", "ping"]);
}

#[test]
fn a_cooldown_that_ends_inside_a_tick_is_seen_there() {
    let mut rig = Rig::new("transitions: [{ cooldown: 2s, do: bark }]");
    assert_eq!(
        [rig.start_log.clone(), rig.tick(5.0), rig.tick(1.0)],
        ["bark", "bark bark", "bark"]
    );
}

#[test]
fn next_frame_first_fires_in_the_call_after_its_sources_first_tick() {
    let mut rig = Rig::new(
        "events: { e: }\nstates: { a: { transitions: [{ next-frame: true, to: b }] }, b: { transitions: [{ next-frame: true, to: a }] } }",
    );
    assert_eq!(
        [rig.send("e"), rig.tick(9.0), rig.send("e"), rig.tick(0.1), rig.tick(0.1)],
        ["", "", "-a +b", "", "-b +a"]
    );
}

#[test]
fn a_bad_tick_is_refused_and_a_year_is_fine() {
    let mut rig = Rig::new("transitions: [{ after: 31536000s, do: birthday }]");
    for dt in [-0.1, f64::NAN, f64::INFINITY, 1e30] {
        assert_eq!(rig.machine.tick(dt, &mut ()).unwrap_err().kind(), ErrorKind::InvalidValue);
    }
    assert_eq!([rig.tick(31535999.999), rig.tick(0.001)], ["", "birthday"]);
}
