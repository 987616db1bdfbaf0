//! Clips, layers and animator values.

mod aim;
mod animate;
mod join;
pub(super) mod marks;
mod mixer;
mod played;
mod playhead;
mod playing;

pub(crate) use animate::Animator;
pub(crate) use mixer::{Mixer, Moments, Ramp, Track};
pub use played::{Played, Stretch};
pub(crate) use playhead::Playhead;
pub use playing::Playing;
pub(crate) use playing::Shown;
