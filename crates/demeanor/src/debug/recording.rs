//! A machine's inputs, as a script that `demeanor run` replays.

use std::sync::Arc;

use crate::{chart::Chart, persist::Save};

/// All that a game gave a machine since [`record`](crate::Machine::record): calls, parameters, what its hooks
/// asked for and what its guards answered. `demeanor_formats::script` makes a script of it.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    pub(crate) lines: Vec<Line>,
}

#[derive(Clone, Debug)]
pub(crate) enum Line {
    Text(String),
    Load(Box<Save>),
    Reload(Arc<Chart>),
}
