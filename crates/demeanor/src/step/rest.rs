//! Whether an agent is at rest, and until when.

use crate::time::Nanos;

/// It may understate the rest, which only costs time, but never overstates it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rest {
    /// Nothing opens, closes or falls due before this. Zero if that has to be worked out anew.
    until: Nanos,
    state: State,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum State {
    /// Settling again would change nothing.
    Settled,
    /// The same, unless the game's guards give other answers, as they may at any time.
    Polling,
    #[default]
    Unsettled,
}

impl Rest {
    #[inline(always)]
    pub fn is_settled(self) -> bool {
        self.state == State::Settled
    }

    /// For a caller that notices by itself when the game's answers change.
    #[inline]
    pub fn is_settled_but_for_the_game(self) -> bool {
        self.state != State::Unsettled
    }

    #[inline(always)]
    pub fn until(self) -> Nanos {
        self.until
    }

    /// Notes that a look at every transition has found nothing to do.
    #[inline(always)]
    pub fn settle(&mut self, asked_the_game: bool) {
        self.state = if asked_the_game { State::Polling } else { State::Settled };
    }

    /// Notes a change that may enable a transition.
    #[inline(always)]
    pub fn disturb(&mut self) {
        self.state = State::Unsettled;
    }

    #[inline(always)]
    pub fn set_next_moment(&mut self, moment: Nanos) {
        self.until = moment;
    }

    /// Notes that a timer was started or stopped.
    #[inline(always)]
    pub fn forget_next_moment(&mut self) {
        self.until = 0;
    }
}
