//! The ways to refer to one of the game's tasks while it runs.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{
    chart::{Chart, Lookup, TaskId},
    error::Result,
};

/// One run of a task, from its start until it ends or is aborted.
///
/// Keep it with work that ends elsewhere, and pass it to `finish_task`. A late result then never
/// ends a later run of the same task. It belongs to one machine or agent, and is in its saves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TaskRun(pub(crate) u32);

impl TaskRun {
    /// The id as a number, for passing it to another language. It is never 0.
    pub fn to_bits(self) -> u32 {
        self.0
    }

    /// The id that [`to_bits`](Self::to_bits) gave.
    pub fn from_bits(bits: u32) -> Self {
        Self(bits)
    }
}

impl fmt::Display for TaskRun {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What `finish_task` takes: a [`TaskRun`], or a task's name or id, which means each current run of it.
pub trait TaskRef: sealed::TaskRef {}

impl<T: sealed::TaskRef> TaskRef for T {}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Runs {
    One(TaskRun),
    Of(u32),
}

// This trait cannot be named outside the crate, so its signature may use private types.
#[allow(private_interfaces)]
mod sealed {
    use super::*;

    pub trait TaskRef {
        fn runs(self, chart: &Chart) -> Result<Runs>;
    }

    impl TaskRef for TaskRun {
        fn runs(self, _: &Chart) -> Result<Runs> {
            Ok(Runs::One(self))
        }
    }

    impl<L: Lookup<TaskId>> TaskRef for L {
        fn runs(self, chart: &Chart) -> Result<Runs> {
            self.index_in(chart).map(Runs::Of)
        }
    }
}
