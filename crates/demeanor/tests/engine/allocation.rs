use demeanor::{Fsm, Machine, Name, from};
use fastrand::Rng;

use crate::support::{
    Blind,
    random::{self, Input},
};

#[test]
fn a_warm_machine_does_not_allocate() {
    let mut measured = 0;
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let mut machine = Machine::with_seed(random::chart(seed, true), seed);
        let inputs: Vec<Input> =
            (0..200).map(|_| Input::random(&mut rng, machine.chart())).collect();
        let mut play = || inputs.iter().all(|input| input.apply(&mut machine, &mut Blind).is_ok());
        // A queue may reach a new length in any round, but not in each of them.
        let mut rounds = Vec::with_capacity(6);
        while rounds.len() < 6 && rounds.iter().all(|(is_fine, _)| *is_fine) {
            let mut is_fine = false;
            let count = allocation_counter::measure(|| is_fine = play()).count_total;
            rounds.push((is_fine, count));
        }
        if rounds.iter().all(|(is_fine, _)| *is_fine) {
            assert!(rounds.iter().any(|(_, count)| *count == 0), "seed {seed}: {rounds:?}");
            measured += 1;
        }
    }
    assert!(measured > 20, "only {measured} charts ran without an endless loop");
}

#[test]
fn a_warm_fsm_does_not_allocate() {
    #[derive(Clone, Copy, Debug, PartialEq, Name)]
    enum Word {
        Idle,
        Rush,
        Rest,
        Unheard,
    }

    let mut count = 0;
    let mut brain = Fsm::builder()
        .state(Word::Idle, ())
        .state(Word::Rush, ())
        .on_update(Word::Idle, |_, cx| cx.goto(Word::Rush))
        .on_change(|count: &mut u32, _| *count += 1)
        .transition(from(Word::Rush).on(Word::Rest).when(|count: &u32| *count > 0).to(Word::Idle))
        .start(&mut count)
        .unwrap();
    let mut frame = || {
        brain.tick(0.016, &mut count).unwrap();
        brain.offer(Word::Unheard, &mut count).unwrap();
        brain.send(Word::Rest, &mut count).unwrap();
        assert_eq!(brain.current(), Some(Word::Idle));
    };
    frame();
    assert_eq!(allocation_counter::measure(frame).count_total, 0);
    assert_eq!(count, 4);
}
