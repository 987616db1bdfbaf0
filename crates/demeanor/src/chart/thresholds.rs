//! Which changes of a parameter can end an agent's rest.

use crate::{
    expr::{Bounds, sortable},
    value::{Bits, Type},
};

/// Few enough to compare at once.
const MOST: usize = 8;

/// The values at which some guard on a parameter turns. Most changes, such as a distance from
/// 30 to 29.75, cross none of them, and so need no new look at any transition.
#[derive(Clone, Copy)]
pub(crate) struct Thresholds {
    /// In [`sortable`] form. Each is the least value of its side, so `i32::MIN` is never crossed.
    values: [i32; MOST],
    flip: Bits,
    /// Whether it is read in another way, so that any change counts.
    is_exact: bool,
}

impl Thresholds {
    /// For a parameter that nothing waits on.
    pub fn none(ty: Type) -> Self {
        Self { values: [i32::MIN; MOST], flip: Bounds::flip_for(ty), is_exact: false }
    }

    /// Notes that something reads the parameter: through these bounds, or else as it is.
    pub fn add(&mut self, bounds: Option<Bounds>) {
        let Some(Bounds { first, span, .. }) = bounds else { return self.is_exact = true };
        for value in [first, first.wrapping_add(span).wrapping_add(1)].map(|it| it as i32) {
            match self.values.iter_mut().find(|it| **it == value || **it == i32::MIN) {
                Some(place) => *place = value,
                None => self.is_exact = true,
            }
        }
    }

    #[inline(always)]
    pub fn are_crossed(&self, old: Bits, new: Bits) -> bool {
        let [from, to] = [old, new].map(|bits| sortable(bits, self.flip) as i32);
        let crossed = self
            .values
            .iter()
            .fold(0, |all, &it| all | (-i32::from(from < it) ^ -i32::from(to < it)));
        (crossed != 0) | (self.is_exact & (old != new))
    }
}
