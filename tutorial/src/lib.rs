//! The steps of the tutorial, as `build.rs` has cut them out of its page.

#[cfg(test)]
include!(concat!(env!("OUT_DIR"), "/steps.rs"));
