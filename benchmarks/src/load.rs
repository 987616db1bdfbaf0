//! Reading and compiling a chart: groups of ten states, each with three transitions.

use crate::race::{self, Entrant, Round};

pub fn entrants<const STATES: usize>() -> Vec<Entrant> {
    let groups = STATES / 10;
    let mut yaml = "params: { dist: 30.0, hp: 100 }\nstates:\n".to_owned();
    for group in 0..groups {
        yaml += &format!("  g{group}:\n    states:\n");
        for state in 0..9 {
            let (next, far) = ((state + 1) % 9, (group * 7 + state) % groups);
            yaml += &format!(
                "      s{state}:
        enter: hp = hp - 1
        transitions:
          - {{ on: e{state}, to: g{far}/s{next} }}
          - {{ if: dist < {state} and hp > 0, to: s{next} }}
          - {{ after: 1.5s, to: s{next} }}\n"
            );
        }
    }
    let (_, bytes) = race::weigh(|| race::chart(&yaml));
    let round = move || Round::time(1, || race::chart(&yaml).states().count() as u64);
    vec![Entrant { library: "demeanor", bytes, round: Box::new(round) }]
}
