//! Clips, layers and animator values.

mod animate;
mod mixer;
mod playing;

pub(crate) use animate::Animator;
pub(crate) use mixer::{Mixer, Moments, Ramp, Track};
pub use playing::Playing;
pub(crate) use playing::Shown;
