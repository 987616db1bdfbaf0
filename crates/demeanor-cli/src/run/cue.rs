use demeanor::{Chart, def::Text};

use crate::script::{Hook, Request};

/// A `during` line, which waits for the next command.
pub struct Cue {
    pub hook: Hook,
    pub subject: Text,
    /// How many more runs of the hook to let pass.
    pub skip: usize,
    pub request: Request,
}

impl Cue {
    pub fn is_for(&self, hook: Hook, chart: &Chart, subject: &str) -> bool {
        let means_state =
            || chart.state(self.subject.as_str()).is_ok_and(|state| state.path() == subject);
        self.hook == hook
            && if hook.is_about_a_state() {
                means_state()
            } else {
                self.subject.as_str() == subject
            }
    }
}
