//! How an entity follows its chart through loading and changes.

use std::sync::{Arc, Weak};

use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use demeanor::Chart;

use crate::{
    ChartAsset,
    asset::{Lengths, Recipe},
};

/// What an entity's chart waits for, and is then compiled with. `None` until the model has loaded.
#[derive(Component, Clone, Default, PartialEq)]
pub(crate) struct ClipLengths(pub Option<Lengths>);

/// Follows one asset through its changes.
#[derive(Clone)]
pub(crate) struct Subscription {
    pub handle: Handle<ChartAsset>,
    seen: Weak<Recipe>,
}

impl Subscription {
    pub fn new(handle: Handle<ChartAsset>) -> Self {
        Self { handle, seen: Weak::new() }
    }

    /// Whether it has not been given a chart yet, for this asset and these clips.
    #[inline]
    pub fn is_waiting(&self) -> bool {
        self.seen.ptr_eq(&Weak::new())
    }

    /// The chart, if it is new since the last call.
    pub fn poll(
        &mut self,
        assets: &Assets<ChartAsset>,
        lengths: Option<Ref<ClipLengths>>,
    ) -> Option<Arc<Chart>> {
        if lengths.as_ref().is_some_and(DetectChanges::is_changed) {
            self.seen = Weak::new();
        }
        let recipe = &assets.get(&self.handle)?.0;
        if self.seen.as_ptr() == Arc::as_ptr(recipe) {
            return None;
        }
        let none = Lengths::new();
        let lengths = lengths.as_ref().map_or(Some(&none), |lengths| lengths.0.as_ref())?;
        self.seen = Arc::downgrade(recipe);
        recipe.chart(lengths)
    }
}
