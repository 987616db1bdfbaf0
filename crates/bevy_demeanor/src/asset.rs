//! Charts as assets.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use bevy_asset::prelude::*;
use bevy_log::{error, warn};
use bevy_reflect::TypePath;
use demeanor::{Chart, ChartDef, Diagnostic};
use demeanor_formats::{FileError, Format, Source};

/// The length of each of a model's clips.
pub(crate) type Lengths = BTreeMap<String, Duration>;

/// A chart file of any format, or a chart that was built in Rust.
#[derive(Asset, TypePath)]
pub struct ChartAsset(pub(crate) Arc<Recipe>);

/// A chart's durations may be shares of its clips, so it is compiled once for each model.
pub(crate) struct Recipe {
    source: Source,
    /// A file that is only for others to include has none.
    def: Option<ChartDef>,
    compiled: Mutex<BTreeMap<Lengths, Option<Arc<Chart>>>>,
}

impl ChartAsset {
    /// Reads a chart from text, as from `include_str!`. The extension of `name` gives the format.
    pub fn parse(name: &str, text: &str) -> Result<Self, FileError> {
        let source = Source::new(name, text);
        let def = source.def(Format::of(name)?)?;
        Self::checked(source, def, |_| Ok(()))
    }

    pub(crate) fn checked(
        source: Source,
        def: ChartDef,
        check: impl FnOnce(&Chart) -> demeanor::Result<()>,
    ) -> Result<Self, FileError> {
        let sketch = demeanor::tooling::with_any_clip_lengths(def.clone());
        sketch.and_then(|chart| check(&chart)).map_err(|error| source.refusal(&error))?;
        if !def.warnings.is_empty() {
            warn!("\n{}", source.report(&def.warnings, false));
        }
        Ok(Self(Arc::new(Recipe { source, def: Some(def), compiled: Mutex::default() })))
    }

    pub(crate) fn piece(source: Source) -> Self {
        Self(Arc::new(Recipe { source, def: None, compiled: Mutex::default() }))
    }
}

impl From<Arc<Chart>> for ChartAsset {
    fn from(chart: Arc<Chart>) -> Self {
        let (source, def) = (Source::new("chart", ""), Some(chart.def().clone()));
        let compiled = Mutex::new([(Lengths::new(), Some(chart))].into());
        Self(Arc::new(Recipe { source, def, compiled }))
    }
}

/// For a chart that needs its clips' lengths from a model.
impl TryFrom<ChartDef> for ChartAsset {
    type Error = FileError;

    fn try_from(def: ChartDef) -> Result<Self, FileError> {
        Self::checked(Source::new("chart", ""), def, |_| Ok(()))
    }
}

impl Recipe {
    fn compile(&self, length: impl Fn(&str) -> Option<Duration>) -> Result<Arc<Chart>, FileError> {
        let problem = || {
            Diagnostic::new("the file has no states")
                .help("check that it is whole, or run a chart that includes it")
        };
        let mut def = self.def.clone().ok_or_else(|| self.source.error([problem()]))?;
        let chart = def.fill_clip_lengths(|name| length(name)).and_then(|()| Chart::new(def));
        chart.map_err(|error| self.source.refusal(&error))
    }

    pub fn chart(&self, lengths: &Lengths) -> Option<Arc<Chart>> {
        let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
        let compile = || self.compile(|name| lengths.get(name).copied());
        let chart = compiled.entry(lengths.clone());
        chart.or_insert_with(|| compile().inspect_err(|error| error!("\n{error}")).ok()).clone()
    }
}
