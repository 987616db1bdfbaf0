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

#![cfg_attr(
    not(all(feature = "csv", feature = "scxml", feature = "unity", feature = "xlsx")),
    allow(dead_code, unused_imports, reason = "what only a format that is left out needs")
)]

mod characters;
mod decode;
mod document;
mod error;
mod files;
mod format;
#[cfg(not(all(feature = "csv", feature = "scxml", feature = "unity", feature = "xlsx")))]
mod left_out;
mod link;
mod problems;
mod read;
mod render;
mod saves;
#[cfg(feature = "scxml")]
mod scxml;
mod source;
mod table;
#[cfg(feature = "unity")]
mod unity;

pub use document::schema;
pub use error::FileError;
pub use files::{load, read, write, write_atomically};
pub use format::Format;
#[cfg(not(feature = "scxml"))]
use left_out::scxml;
#[cfg(not(feature = "unity"))]
use left_out::unity;
pub use read::{MAX_FILE_BYTES, MAX_SAVE_BYTES, ReadOptions};
pub use render::render;
pub use saves::script;
pub use source::Source;

/// For the command, which is released together with this crate. Later releases need not keep it.
#[doc(hidden)]
pub mod tooling {
    /// The bytes that the C# engine loads.
    pub fn bake(def: demeanor::ChartDef) -> demeanor::Result<Vec<u8>> {
        demeanor::tooling::bake(def, crate::document::to_json_line)
    }

    pub use crate::{
        document::draft::{Draft, Entry, Path, def_value, line_end},
        files::{check_sheets, check_writable, overwrite},
        read::{def_beside, read_bytes, sketch, source_at, unchecked_def},
        saves::save_text,
    };
}

/// The manual's Rust examples are compiled and run as tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../README.md")]
    struct Readme;
    #[doc = include_str!("../../../docs/animation.md")]
    struct Animation;
    #[doc = include_str!("../../../docs/crowds.md")]
    struct Crowds;
    #[doc = include_str!("../../../docs/decisions.md")]
    struct Decisions;
    #[doc = include_str!("../../../docs/recipes.md")]
    struct Recipes;
    #[doc = include_str!("../../../docs/variants.md")]
    struct Variants;
    #[doc = include_str!("../../../docs/saves.md")]
    struct Saves;
}
