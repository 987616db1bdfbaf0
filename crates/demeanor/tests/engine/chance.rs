//! Seeds, and durations that are drawn or worked out.

use std::collections::HashSet;

use demeanor::{Crowd, ErrorKind, Fsm, Machine};

use crate::support::{Game, Rig, chart};

const FIDGET: &str = "transitions: [{ every: 1s..3s, do: fidget }]";

/// The tenths of a second in which it acts.
fn moments(machine: &mut Machine) -> Vec<usize> {
    let mut game = Game::default();
    let mut acts = || machine.tick(0.1, &mut game).is_ok() && game.log.pop().is_some();
    (0..300).filter(|_| acts()).collect()
}

#[test]
fn each_has_a_seed_of_its_own_that_repeats_its_run() {
    let chart = chart(FIDGET);
    let fsm = || Fsm::<()>::builder().state("idle", ()).build().unwrap().machine().seed();
    let seeds = (0..10).flat_map(|_| {
        [Machine::new(chart.clone()).seed(), Crowd::new(chart.clone()).seed(), fsm()]
    });
    assert_eq!(seeds.collect::<HashSet<_>>().len(), 30);
    for mut machine in [Machine::new(chart.clone()), Machine::with_seed(chart.clone(), 0)] {
        let mut twin = Machine::with_seed(chart.clone(), machine.seed());
        let first_life = moments(&mut machine);
        assert_eq!(first_life, moments(&mut twin));
        [&mut machine, &mut twin].into_iter().for_each(|it| it.restart(&mut ()).unwrap());
        let second_life = moments(&mut machine);
        assert!(second_life != first_life && second_life == moments(&mut twin));
    }
}

#[test]
fn only_a_chart_that_draws_has_its_seed_in_the_checksum() {
    for (yaml, is_same) in [("states: { idle: }", true), (FIDGET, false)] {
        let machine = |seed| Machine::with_seed(chart(yaml), seed).checksum();
        let crowd = |seed| {
            let mut crowd = Crowd::with_seed(chart(yaml), seed);
            crowd.spawn();
            crowd.checksum()
        };
        assert_eq!([machine(1) == machine(2), crowd(1) == crowd(2)], [is_same; 2]);
    }
}

#[test]
fn every_is_drawn_anew_for_each_period() {
    let moments = moments(&mut Machine::with_seed(chart(FIDGET), 1));
    let gaps: HashSet<usize> = moments.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert!(gaps.len() > 4 && gaps.iter().all(|gap| (10..=30).contains(gap)), "{gaps:?}");
}

#[test]
fn a_cooldown_takes_the_value_that_it_has_as_it_starts() {
    let mut rig =
        Rig::new("{ params: { cd: 5.0 }, transitions: [{ on: fire, cooldown: cd, do: bang }] }");
    rig.set("cd", 1.0);
    assert_eq!(rig.send("fire"), "bang");
    rig.set("cd", 9.0);
    assert_eq!(
        [rig.tick(0.5), rig.send("fire"), rig.tick(0.5), rig.send("fire")],
        ["", "", "", "bang"]
    );
    assert_eq!(
        [rig.tick(8.0), rig.send("fire"), rig.tick(1.0), rig.send("fire")],
        ["", "", "", "bang"]
    );
}

#[test]
fn an_endless_loop_leaves_delayed_events_alone() {
    let mut rig = Rig::new(
        "
enter: { send: respawn, after: 5s }
transitions: [{ on: respawn, do: appear }, { on: spin, do: raise spin }]",
    );
    assert_eq!(rig.machine.send("spin", &mut ()).unwrap_err().kind(), ErrorKind::EndlessLoop);
    assert_eq!(rig.tick(5.0), "appear");
}
