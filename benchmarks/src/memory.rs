//! The most memory that a crowd needs while it is saved, loaded or reloaded.

use demeanor::{Crowd, CrowdSave};

use crate::race::{self, Entrant, Round};

const AGENTS: usize = 100_000;
const PLAYER: &str = include_str!("../../charts/player.yaml");

fn played() -> Crowd {
    let mut crowd = Crowd::with_seed(race::chart(PLAYER), 1);
    crowd.reserve(AGENTS);
    (0..AGENTS).for_each(|_| _ = crowd.spawn());
    for _ in 0..3 {
        crowd.tick(0.1).expect("it has no endless loop");
        crowd.happenings().for_each(drop);
    }
    crowd
}

/// Demeanor's bytes are the peak, with the crowd and what `prepare` gives. Beside it is the crowd alone.
fn entrants<T: 'static>(prepare: fn(&Crowd) -> T, work: fn(&mut Crowd, &T)) -> Vec<Entrant> {
    let (mut crowd, own) = race::weigh(played);
    let (input, held) = race::weigh(|| prepare(&crowd));
    let more = allocation_counter::measure(|| work(&mut crowd, &input)).bytes_max as f64;
    let round = move || {
        crowd.happenings().for_each(drop);
        Round::time(AGENTS, || {
            work(&mut crowd, &input);
            0
        })
    };
    let bytes = (own + held + more) / AGENTS as f64;
    vec![
        Entrant { library: "demeanor", bytes, round: Box::new(round) },
        Entrant {
            library: "the crowd",
            bytes: own / AGENTS as f64,
            round: Box::new(|| Round::time(AGENTS, || 0)),
        },
    ]
}

pub fn save() -> Vec<Entrant> {
    entrants(|_| (), |crowd, ()| drop(crowd.save()))
}

pub fn load() -> Vec<Entrant> {
    entrants(Crowd::save, |crowd, save: &CrowdSave| drop(crowd.load(save).expect("it fits")))
}

pub fn reload() -> Vec<Entrant> {
    entrants(
        |_| race::chart(PLAYER),
        |crowd, chart| drop(crowd.reload(chart.clone()).expect("it has no loop")),
    )
}
