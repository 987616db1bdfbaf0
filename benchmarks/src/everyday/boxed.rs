//! The tutorials' machine: an object for each state, behind a manager.

use super::{Body, Brain, Mode};

const SECOND: i64 = 1_000_000_000;
const FRAME: i64 = 16_000_000;

/// With `CHECKS_FIRST` it keeps a chart's order: guards, then timers, then the update.
pub struct Boxed<const CHECKS_FIRST: bool> {
    states: Vec<Box<dyn State>>,
    current: usize,
    elapsed: i64,
}

/// The next state, and how long the timer was that led there.
type Change = Option<(Mode, Option<i64>)>;

trait State {
    fn enter(&mut self, body: &mut Body);
    fn update(&mut self, body: &mut Body);
    fn check(&mut self, body: &Body, elapsed: i64) -> Change;
}

/// It has a field, as most states do, so that it takes an allocation.
struct Numbered<const MODE: u64> {
    weight: u64,
}

impl<const MODE: u64> State for Numbered<MODE> {
    fn enter(&mut self, body: &mut Body) {
        body.enter(self.weight);
    }

    fn update(&mut self, body: &mut Body) {
        if MODE != Mode::Dead as u64 {
            body.update(self.weight);
        }
    }

    fn check(&mut self, body: &Body, elapsed: i64) -> Change {
        let after =
            |seconds, next| (elapsed >= seconds * SECOND).then_some((next, Some(seconds * SECOND)));
        match MODE {
            5 => None,
            _ if body.hp <= 0 => Some((Mode::Dead, None)),
            1 | 2 if body.dist < 10.0 => Some((Mode::Rush, None)),
            1 => after(2, Mode::Patrol),
            2 => after(3, Mode::Idle),
            3 if body.dist < 2.0 => Some((Mode::Attack, None)),
            3 => (body.dist > 15.0).then_some((Mode::Idle, None)),
            _ => after(1, Mode::Rush),
        }
    }
}

impl<const CHECKS_FIRST: bool> Boxed<CHECKS_FIRST> {
    pub fn new(body: &mut Body) -> Self {
        let mut states: Vec<Box<dyn State>> = vec![
            Box::new(Numbered::<1> { weight: 1 }),
            Box::new(Numbered::<2> { weight: 2 }),
            Box::new(Numbered::<3> { weight: 3 }),
            Box::new(Numbered::<4> { weight: 4 }),
            Box::new(Numbered::<5> { weight: 5 }),
        ];
        states[0].enter(body);
        Self { states, current: 0, elapsed: 0 }
    }

    fn change(&mut self, next: Mode, elapsed: i64, body: &mut Body) {
        (self.current, self.elapsed) = (next as usize - 1, elapsed);
        self.states[self.current].enter(body);
    }
}

impl<const CHECKS_FIRST: bool> Brain for Boxed<CHECKS_FIRST> {
    #[inline]
    fn think(&mut self, body: &mut Body, _: f32) {
        self.elapsed += FRAME;
        if CHECKS_FIRST {
            while let Some((next, timer)) = self.states[self.current].check(body, self.elapsed) {
                self.change(
                    next,
                    timer.map_or(self.elapsed.min(FRAME), |it| self.elapsed - it),
                    body,
                );
            }
        }
        self.states[self.current].update(body);
        if !CHECKS_FIRST
            && let Some((next, _)) = self.states[self.current].check(body, self.elapsed)
        {
            self.change(next, 0, body);
        }
    }
}
