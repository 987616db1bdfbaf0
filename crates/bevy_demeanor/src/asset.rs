//! Charts as assets.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError, Weak},
    time::Duration,
};

use bevy_asset::{AssetLoader, LoadContext, io::Reader, prelude::*};
use bevy_ecs::prelude::*;
use bevy_log::{error, warn};
use bevy_reflect::TypePath;
use demeanor::{Chart, ChartDef};
use demeanor_formats::{FileError, Format, Severity, Source};

/// The length of each of a model's clips.
pub(crate) type Lengths = BTreeMap<String, Duration>;

/// A chart file of any format, or a chart that was built in Rust.
#[derive(Asset, TypePath)]
pub struct ChartAsset(Arc<Recipe>);

/// A chart's durations may be shares of its clips, so it is compiled once for each model.
struct Recipe {
    source: Source,
    def: ChartDef,
    compiled: Mutex<BTreeMap<Lengths, Option<Arc<Chart>>>>,
}

impl ChartAsset {
    /// Reads a chart from text, as from `include_str!`. The extension of `name` gives the format.
    pub fn parse(name: &str, text: &str) -> Result<Self, FileError> {
        let source = Source::new(name, text);
        let def = source.def(Format::of(name)?)?;
        Self::checked(source, def)
    }

    fn checked(source: Source, def: ChartDef) -> Result<Self, FileError> {
        let recipe = Recipe { source, def, compiled: Mutex::default() };
        // A length that only a model can give is no mistake yet.
        let declared = |name: &str| {
            let clip = recipe.def.clips.iter().find(|clip| clip.name.as_str() == name);
            clip.is_some_and(|clip| clip.length.is_some())
        };
        recipe.compile(|name| (!declared(name)).then_some(Duration::from_secs(1)))?;
        if !recipe.def.warnings.is_empty() {
            let warnings = recipe.def.warnings.iter().map(|warning| (Severity::Warning, warning));
            warn!("\n{}", recipe.source.report(warnings, false));
        }
        Ok(Self(Arc::new(recipe)))
    }
}

impl From<Arc<Chart>> for ChartAsset {
    fn from(chart: Arc<Chart>) -> Self {
        let (source, def) = (Source::new("chart", ""), chart.def().clone());
        let compiled = Mutex::new([(Lengths::new(), Some(chart))].into());
        Self(Arc::new(Recipe { source, def, compiled }))
    }
}

impl Recipe {
    fn compile(&self, length: impl Fn(&str) -> Option<Duration>) -> Result<Arc<Chart>, FileError> {
        let mut def = self.def.clone();
        let chart = def.fill_clip_lengths(|name| length(name)).and_then(|()| Chart::new(def));
        chart.map_err(|error| self.source.refusal(&error))
    }

    fn chart(&self, lengths: &Lengths) -> Option<Arc<Chart>> {
        let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        let compile = || self.compile(|name| lengths.get(name).copied());
        let chart = compiled.entry(lengths.clone());
        chart.or_insert_with(|| compile().inspect_err(|error| error!("\n{error}")).ok()).clone()
    }
}

/// What an entity's chart waits for, and is then compiled with. `None` until the model has loaded.
#[derive(Component, Default, PartialEq)]
pub(crate) struct ClipLengths(pub Option<Lengths>);

/// Follows one asset through its changes.
pub(crate) struct Subscription {
    pub handle: Handle<ChartAsset>,
    seen: Weak<Recipe>,
}

impl Subscription {
    pub fn new(handle: Handle<ChartAsset>) -> Self {
        Self { handle, seen: Weak::new() }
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
        let ChartAsset(recipe) = assets.get(&self.handle)?;
        if self.seen.as_ptr() == Arc::as_ptr(recipe) {
            return None;
        }
        let none = Lengths::new();
        let lengths = lengths.as_ref().map_or(Some(&none), |lengths| lengths.0.as_ref())?;
        self.seen = Arc::downgrade(recipe);
        recipe.chart(lengths)
    }
}

#[derive(TypePath)]
pub(crate) struct ChartLoader;

impl AssetLoader for ChartLoader {
    type Asset = ChartAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<ChartAsset> {
        use bevy_asset::AsyncReadExt;
        let mut bytes = Vec::new();
        reader.take(demeanor_formats::MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).await?;
        let source = Source::decode(context.path().to_string(), &bytes)?;
        let def = source.def(Format::of(context.path().path())?)?;
        #[cfg(feature = "onnx")]
        let def = with_models(def, &source, context).await?;
        Ok(ChartAsset::checked(source, def)?)
    }

    /// Other names work too, since a handle's type picks the loader.
    fn extensions(&self) -> &[&str] {
        &["chart.yaml", "chart.json", "scxml"]
    }
}

#[cfg(feature = "onnx")]
async fn with_models(
    mut def: ChartDef,
    source: &Source,
    context: &mut LoadContext<'_>,
) -> Result<ChartDef> {
    for model in def.models().map_err(|error| source.refusal(&error))? {
        let path = context.path().resolve_embed_str(&model)?;
        let network = demeanor_onnx::Network::from_bytes(context.read_asset_bytes(path).await?);
        let network = network.map_err(|problem| source.error([problem.at(model.place())]))?;
        def.policies.insert(model.as_str(), Arc::new(network));
    }
    Ok(def)
}
