//! Shows state machines live in a browser, where they can be poked and rewound.
//!
//! ```no_run
//! # let mut enemy = demeanor::Machine::new(demeanor::Chart::builder().state("idle").build()?);
//! let inspector = demeanor_inspect::Inspector::start()?;
//! loop {
//!     enemy.tick(1.0 / 60.0, &mut ())?;
//!     inspector.watch("enemy", &mut enemy, &mut ());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! It draws with `demeanor-tools`, so its note on the EPL-2.0 applies here too.

mod command;
mod copy;
mod describe;
mod edit;
mod file;
mod history;
mod inspector;
mod play;
mod problem;
mod server;
mod session;
mod view;

pub use inspector::Inspector;

/// For the command and the C interface, which are released together with this crate.
#[doc(hidden)]
pub mod tooling {
    pub use crate::{
        copy::{follows_copy, show_copy},
        file::Opening,
        play::Player,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/inspector.md")]
#[doc = include_str!("../../../docs/editor.md")]
struct Manual;
