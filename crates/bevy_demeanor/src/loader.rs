//! Reads chart files for the asset server.

use bevy_asset::{AssetLoader, LoadContext, io::Reader};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use demeanor_formats::{Format, Source};

use crate::ChartAsset;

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
    mut def: demeanor::ChartDef,
    source: &Source,
    context: &mut LoadContext<'_>,
) -> Result<demeanor::ChartDef> {
    for model in def.models().map_err(|error| source.refusal(&error))? {
        let path = context.path().resolve_embed_str(&model)?;
        let network = demeanor_onnx::Network::from_bytes(context.read_asset_bytes(path).await?);
        let network = network.map_err(|problem| source.error([problem.at(model.place())]))?;
        def.policies.insert(model.as_str(), std::sync::Arc::new(network));
    }
    Ok(def)
}
