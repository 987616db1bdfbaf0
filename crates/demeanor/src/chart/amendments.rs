//! What code has changed in a chart, kept to be changed in that chart's next version too.

use std::sync::Arc;

use super::Chart;
use crate::def::{Change, ChartDef};

#[derive(Clone)]
pub(crate) struct Amendments {
    /// The chart without them.
    pub base: Arc<Chart>,
    /// Its root has keys, but no states or transitions.
    pub declared: ChartDef,
    /// In order, each with the path of the state that it is made to. One that was undone leaves no trace.
    pub changes: Vec<(String, Change)>,
}
