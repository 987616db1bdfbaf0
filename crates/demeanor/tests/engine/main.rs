//! The engine's behaviour, through its public API. Each module covers one rule or feature.

mod allocation;
mod amending;
mod animation;
mod choosing;
mod classic;
mod crowd;
mod editing;
mod events;
mod expressions;
mod extremes;
mod history;
mod limits;
mod mistakes;
mod picks;
mod properties;
mod reloading;
mod saving;
mod stored;
mod support;
mod targets;
mod templates;
mod time;
mod together;
mod trees;
mod why;
