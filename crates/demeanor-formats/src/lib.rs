//! Reads and writes Demeanor charts: YAML, JSON and state tables both ways, and SCXML and
//! Unity's Animator controllers in.
//!
//! ```
//! use demeanor_formats::{Format, Source};
//!
//! // From a file: `demeanor_formats::load("enemy.yaml")?`
//! let chart = Source::new("enemy.yaml", "states: { idle: {}, rush: {} }").chart(Format::Yaml)?;
//! assert_eq!(chart.states().count(), 2);
//! # Ok::<(), demeanor_formats::FileError>(())
//! ```

mod decode;
mod document;
mod error;
mod files;
mod format;
mod problems;
mod read;
mod render;
mod saves;
mod scxml;
mod source;
mod table;
mod unity;

pub use document::schema;
pub use error::FileError;
pub use files::{check_sheets, check_writable, load, overwrite, read, write, write_atomically};
pub use format::Format;
pub use read::{MAX_FILE_BYTES, MAX_SAVE_BYTES, ReadOptions};
pub use render::render;
pub use saves::{save_text, script};
pub use source::Source;

/// The manual's Rust examples are compiled and run as tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../README.md")]
    struct Readme;
    #[doc = include_str!("../../../docs/getting-started.md")]
    struct GettingStarted;
    #[doc = include_str!("../../../docs/animation.md")]
    struct Animation;
    #[doc = include_str!("../../../docs/crowds.md")]
    struct Crowds;
    #[doc = include_str!("../../../docs/decisions.md")]
    struct Decisions;
    #[doc = include_str!("../../../docs/saves.md")]
    struct Saves;
}
