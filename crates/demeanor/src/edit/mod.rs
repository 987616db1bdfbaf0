//! Writes a chart in Rust, or changes one.

mod amendments;
mod builder;
mod draft;
mod editor;
mod paths;

pub use builder::ChartBuilder;
