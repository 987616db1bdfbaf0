//! Demeanor's state machines in Bevy.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_demeanor::prelude::*;
//!
//! #[derive(Component, Default)]
//! struct Rushing;
//!
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn(Agent::new(assets.load("enemy.yaml")));
//! }
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, DemeanorPlugin::default()))
//!     .add_state_marker::<Rushing>("rush")
//!     .add_systems(Startup, spawn)
//!     .run();
//! ```

mod agent;
#[cfg(feature = "animation")]
mod animation;
mod asset;
mod crowd;
mod events;
mod fed_param;
mod feed;
#[cfg(feature = "inspector")]
mod inspector;
mod loader;
mod log;
mod mailbox;
mod markers;
mod orders;
mod plugin;
mod question;
mod rewind;
#[cfg(feature = "ggrs")]
mod rollback;
mod seeds;
mod sets;
mod subscription;

pub use agent::Agent;
#[cfg(feature = "animation")]
pub use animation::Animated;
pub use asset::ChartAsset;
pub use crowd::{AgentCrowd, Member, Members};
pub use demeanor;
pub use demeanor_formats::FileError;
pub use events::{
    Action, Entered, Exited, Loaded, Resumed, Suspended, TaskAborted, TaskLoaded, TaskStarted,
    TaskUnloaded, Unloaded,
};
pub use feed::DemeanorAppExt;
#[cfg(feature = "inspector")]
pub use inspector::{Inspection, InspectorPlugin};
pub use loader::ChartSettings;
pub use plugin::DemeanorPlugin;
pub use question::GuardCall;
#[cfg(feature = "ggrs")]
pub use rollback::RollbackPlugin;
pub use seeds::Seeds;
pub use sets::DemeanorSystems;

/// All that most games need.
pub mod prelude {
    pub use demeanor::{self, TaskStatus};

    #[cfg(feature = "animation")]
    pub use crate::Animated;
    pub use crate::{
        Action, Agent, AgentCrowd, ChartAsset, DemeanorAppExt, DemeanorPlugin, DemeanorSystems,
        Entered, Exited, GuardCall, Loaded, Member, Members, Resumed, Seeds, Suspended,
        TaskAborted, TaskLoaded, TaskStarted, TaskUnloaded, Unloaded,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
