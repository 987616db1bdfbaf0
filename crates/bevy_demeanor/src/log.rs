//! Logs mistakes and losses.

use std::{collections::HashSet, fmt::Display};

use bevy_log::{error, warn};
use demeanor::Adjustment;

/// Says a thing once, even if it holds for thousands of agents, and in every frame.
#[derive(Default)]
pub(crate) struct Log {
    this_frame: HashSet<String>,
    last_frame: HashSet<String>,
    is_silent: bool,
}

impl Log {
    #[cfg(feature = "animation")]
    pub fn silent() -> Self {
        Self { is_silent: true, ..Self::default() }
    }

    pub fn next_frame(&mut self) {
        self.last_frame = std::mem::take(&mut self.this_frame);
    }

    pub fn error<T>(&mut self, who: impl Display, outcome: Result<T, impl Display>) -> Option<T> {
        let error = outcome.as_ref().err().map(ToString::to_string);
        error.filter(|it| self.is_news(it)).inspect(|error| error!("{who}: {error}"));
        outcome.ok()
    }

    pub fn warning(&mut self, who: impl Display, message: impl Display) {
        if self.is_news(&message.to_string()) {
            warn!("{who}: {message}");
        }
    }

    pub fn losses(&mut self, who: impl Display, outcome: demeanor::Result<Vec<Adjustment>>) {
        let losses = self.error(&who, outcome).unwrap_or_default();
        losses.iter().for_each(|loss| self.warning(&who, loss));
    }

    fn is_news(&mut self, message: &str) -> bool {
        !self.is_silent
            && self.this_frame.insert(message.to_owned())
            && !self.last_frame.contains(message)
    }
}
