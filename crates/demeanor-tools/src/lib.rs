//! Finds mistakes in Demeanor charts, and draws them.
//!
//! ```
//! use demeanor::{Chart, from};
//!
//! let chart = Chart::builder()
//!     .param("dist", 30.0)
//!     .state("idle")
//!     .state("rush")
//!     .transition(from("idle").guard("dist < 10").to("rush"))
//!     .transition(from("rush").guard("dist > 8").to("idle"))
//!     .build()?;
//! let findings = demeanor_tools::check(chart.def())?;
//! assert_eq!(findings[0].problem.message, "endless loop through `idle` and `rush` with dist = 9");
//! assert!(demeanor_tools::Diagram::of(&chart).svg()?.starts_with("<svg"));
//! # Ok::<(), demeanor::Error>(())
//! ```
//!
//! The layout comes from a port of the Eclipse Layout Kernel, which is under the EPL-2.0. Keep this
//! crate out of what a game ships, or pass on that licence and where its source is.

mod check;
#[cfg(feature = "draw")]
mod draw;
mod nesting;

pub use check::{Finding, check, check_chart, losses};
#[cfg(feature = "draw")]
pub use draw::{Diagram, Scene};
