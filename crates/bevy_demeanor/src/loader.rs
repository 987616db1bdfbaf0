//! Reads chart files for the asset server.

use std::{
    collections::HashMap,
    pin::pin,
    sync::{Arc, Mutex, PoisonError},
    task::{Context, Poll, Waker},
};

use bevy_asset::{AssetLoader, AssetPath, AssetServer, LoadContext, io::Reader};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use demeanor::Chart;
use demeanor_formats::{Format, ReadOptions, Source};
use serde::{Deserialize, Serialize};

use crate::ChartAsset;

/// How a chart file is read, for the asset server's `with_settings` or the file's `.meta`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ChartSettings {
    /// The encoding of text without a byte order mark, such as `gbk`. The default is UTF-8.
    pub encoding: Option<String>,
    /// The sheet of a workbook.
    pub sheet: Option<String>,
}

type Check = fn(&Chart) -> demeanor::Result<()>;

/// What the game asks of its chart files. The loader runs on other threads, and shares this.
#[derive(Resource, Clone, Default)]
pub(crate) struct Checks(Arc<Mutex<HashMap<AssetPath<'static>, Vec<Check>>>>);

impl Checks {
    pub fn add(&self, path: AssetPath<'static>, check: Check) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(path).or_default().push(check);
    }

    fn of(&self, path: &AssetPath<'static>) -> Vec<Check> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(path).cloned().unwrap_or_default()
    }
}

#[derive(TypePath)]
pub(crate) struct ChartLoader {
    checks: Checks,
    extensions: Vec<&'static str>,
}

const OWN_EXTENSIONS: [&str; 7] =
    ["chart.yaml", "chart.yml", "chart.json", "chart.csv", "chart.xlsx", "chart.md", "scxml"];

impl ChartLoader {
    /// It leaves an extension to a loader that has it already. One that comes later takes it anyway.
    pub fn new(world: &mut World, wanted: &[&'static str]) -> Self {
        let is_free = |extension: &&str| {
            let loader = world.resource::<AssetServer>().get_asset_loader_with_extension(extension);
            matches!(
                pin!(loader).poll(&mut Context::from_waker(Waker::noop())),
                Poll::Ready(Err(_))
            )
        };
        let extensions = wanted.iter().copied().filter(is_free).chain(OWN_EXTENSIONS).collect();
        Self { checks: world.get_resource_or_init::<Checks>().clone(), extensions }
    }
}

impl AssetLoader for ChartLoader {
    type Asset = ChartAsset;
    type Settings = ChartSettings;
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &ChartSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<ChartAsset> {
        use bevy_asset::AsyncReadExt;
        let mut bytes = Vec::new();
        reader.take(demeanor_formats::MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).await?;
        let mut options = ReadOptions::default();
        (options.encoding, options.sheet) = (settings.encoding.clone(), settings.sheet.clone());
        let source = Source::decode_with(context.path().to_string(), &bytes, &options)?;
        let def = match linked(&source, context).await {
            // A folder that has such a file must still load.
            Err(_) if is_piece(&source) => return Ok(ChartAsset::piece(source)),
            def => def?,
        };
        #[cfg(feature = "onnx")]
        let def = with_models(def, &source, context).await?;
        let checks = self.checks.of(context.path());
        Ok(ChartAsset::checked(source, def, |chart| {
            checks.iter().try_for_each(|check| check(chart))
        })?)
    }

    /// Other names work too, since a handle's type picks the loader.
    fn extensions(&self) -> &[&str] {
        &self.extensions
    }
}

/// Whether a file has no states, but something for other charts to include.
fn is_piece(source: &Source) -> bool {
    let def = Format::of(source.name())
        .and_then(|it| demeanor_formats::tooling::unchecked_def(source, it));
    def.is_ok_and(|it| {
        it.root.states.is_empty()
            && it.extends.is_none()
            && !(it.templates.is_empty() && it.consts.is_empty())
    })
}

/// Reading a chart cannot wait for a file, so it starts again with each one that it turns out to
/// need. Bevy reloads it when any of them changes.
async fn linked(source: &Source, context: &mut LoadContext<'_>) -> Result<demeanor::ChartDef> {
    let (format, mut files) = (Format::of(context.path().path())?, HashMap::new());
    loop {
        let mut wanted = None;
        let def = source.def_with(format, |name| {
            files.get(name).cloned().unwrap_or_else(|| Err(wanted.insert(name.to_owned()).clone()))
        });
        let Some(name) = wanted else { return Ok(def?) };
        let bytes = context.read_asset_bytes(AssetPath::try_parse(&name)?.into_owned()).await;
        files.insert(name, bytes.map_err(|error| error.to_string()));
    }
}

#[cfg(feature = "onnx")]
async fn with_models(
    mut def: demeanor::ChartDef,
    source: &Source,
    context: &mut LoadContext<'_>,
) -> Result<demeanor::ChartDef> {
    use demeanor_onnx::Network;
    for model in def.models().map_err(|error| source.refusal(&error))? {
        let path = context.path().resolve_embed_str(&model)?;
        let refuse = |problem: demeanor::Diagnostic| source.error([problem.at(model.place())]);
        let (bytes, mut files) = (context.read_asset_bytes(&path).await?, Vec::new());
        for name in Network::weight_files(&bytes).map_err(refuse)? {
            let contents = context.read_asset_bytes(path.resolve_embed_str(&name)?).await?;
            files.push((name, contents));
        }
        let network = Network::with_weights(&bytes, files).map_err(refuse)?;
        def.policies.insert(model.as_str(), std::sync::Arc::new(network));
    }
    Ok(def)
}
