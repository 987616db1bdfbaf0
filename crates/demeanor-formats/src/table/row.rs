//! What both a list and a matrix come to.

use demeanor::def::Text;

/// A transition, some keys of a state, or both.
#[derive(Default)]
pub(super) struct Row {
    /// With none, it repeats the row above.
    pub state: Option<Text>,
    /// Each key with its cell.
    pub cells: Vec<(&'static str, Text)>,
}
