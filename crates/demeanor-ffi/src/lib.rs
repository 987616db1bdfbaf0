//! Demeanor for C, and so for any language. `include/demeanor.h` is the header.
//!
//! # Safety
//!
//! Every pointer is null, or valid for its type and count during the call. Text ends in a zero
//! byte. Handles are checked, so any number may be passed for one.

#![allow(unsafe_code, reason = "C passes pointers")]
#![allow(clippy::missing_safety_doc, reason = "all functions share the rules above")]

mod boundary;
mod chart;
mod crowd;
mod draft;
mod handles;
mod host;
mod input;
mod inspector;
mod query;
mod runner;
mod save;
mod types;

pub use boundary::*;
pub use chart::*;
pub use crowd::*;
pub use draft::*;
pub use handles::*;
pub use input::*;
pub use inspector::*;
pub use query::*;
pub use runner::*;
pub use save::*;
pub use types::*;
