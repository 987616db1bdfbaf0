//! Reads the chart, and puts it in the program.

use std::{
    path::{MAIN_SEPARATOR, Path, PathBuf},
    sync::Arc,
};

use demeanor::{Chart, ChartDef, Diagnostic, tooling::with_any_clip_lengths};
use demeanor_formats::{FileError, Format, Source};
use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};

use crate::input::Input;

pub struct ChartFile {
    source: Source,
    def: ChartDef,
    models: Vec<TokenStream>,
    has_clip_lengths: bool,
    pub chart: Arc<Chart>,
}

fn package() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
}

/// Keeps the builder's folders out of messages and of the program.
fn relative(text: &str) -> String {
    let folder = format!("{}{MAIN_SEPARATOR}", package().display());
    text.replace(&folder, "").replace(&folder.replace('\\', "/"), "")
}

/// The compiler puts its own `error: ` first.
fn report(error: FileError) -> String {
    relative(error.to_string().trim_start_matches("error: "))
}

/// Including a file is how a macro has the compiler watch it. Bytes that nothing uses stay out of the program.
fn include(path: &Path) -> TokenStream {
    let path = path.display().to_string();
    quote!(::core::include_bytes!(#path))
}

impl ChartFile {
    pub fn read(input: &Input) -> Result<Self, String> {
        let path = package().join(input.path.value());
        let source = Source::open_with(&path, &input.options).map_err(|error| match path.exists() {
            true => report(error),
            false => report(error) + "\n  = help: the path starts in the folder that has the package's Cargo.toml",
        })?;
        let def = Format::of(&path).and_then(|format| source.def(format)).map_err(report)?;
        let compile = || {
            let mut def = def.expanded()?;
            def.files.iter_mut().for_each(|name| *name = relative(name));
            let models = add_models(&mut def, &path)?;
            let whole = Chart::new(def.clone());
            let has_clip_lengths = whole.is_ok();
            let chart = whole.or_else(|_| with_any_clip_lengths(def.clone()))?;
            Ok(Self { source: source.clone(), def, models, has_clip_lengths, chart })
        };
        compile().map_err(|error| report(source.refusal(&error)))
    }

    pub fn report(&self, problem: Diagnostic) -> String {
        report(self.source.error([problem]))
    }

    pub fn embed(&self, input: &Input) -> TokenStream {
        let Self { source, def, models, has_clip_lengths, .. } = self;
        let bytes = postcard::to_allocvec(def).expect("a definition has only lists and text");
        let (bytes, paths) = (Literal::byte_string(&bytes), source.paths());
        let watched = paths.iter().map(|it| include(it));
        let lengths =
            has_clip_lengths.then(|| quote!(impl ::demeanor_typed::HasClipLengths for Types {}));
        let warnings = self.warnings(input);
        quote! {
            #(const _: &[u8] = #watched;)*
            #lengths
            #warnings

            fn embedded() -> &'static support::Embedded {
                static EMBEDDED: support::Embedded = support::Embedded {
                    def: #bytes,
                    models: &[#(#models),*],
                    has_clip_lengths: #has_clip_lengths,
                    compiled: ::std::sync::OnceLock::new(),
                };
                &EMBEDDED
            }
        }
    }

    /// What the reader had to guess or leave out, and names that look misspelt, which would become
    /// types unnoticed. Using a deprecated item is the only way in which a macro can warn.
    fn warnings(&self, input: &Input) -> Option<TokenStream> {
        let findings = demeanor_tools::check_chart(&self.chart, &self.def).into_iter();
        let findings = findings.filter(|it| matches!(it.code, "reading" | "likely-typo"));
        let warnings: Vec<Diagnostic> = findings.map(|it| it.problem).collect();
        if warnings.is_empty() {
            return None;
        }
        let note = relative(&format!("\n{}", self.source.report(&warnings, false)));
        Some(quote_spanned! {input.path.span()=>
            #[deprecated(note = #note)]
            const READ_WITH_WARNINGS: () = ();
            const _: () = READ_WITH_WARNINGS;
        })
    }
}

/// Supplies the chart's models, and returns the code that puts each in the program.
#[cfg(feature = "onnx")]
fn add_models(def: &mut ChartDef, chart: &Path) -> demeanor::Result<Vec<TokenStream>> {
    demeanor_onnx::add_models(def, chart)?;
    let embed = |model: &demeanor::def::Text| {
        let (name, path) = (model.as_str(), chart.with_file_name("").join(model.as_str()));
        // The model has just been read whole.
        let bytes = std::fs::read(&path).unwrap_or_default();
        let names = demeanor_onnx::Network::weight_files(&bytes).unwrap_or_default();
        let (bytes, weights) =
            (include(&path), names.iter().map(|it| include(&path.with_file_name(it))));
        quote!(support::Model { name: #name, bytes: #bytes, weights: &[#((#names, #weights)),*] })
    };
    Ok(def.models()?.iter().map(embed).collect())
}

#[cfg(not(feature = "onnx"))]
fn add_models(def: &mut ChartDef, _: &Path) -> demeanor::Result<Vec<TokenStream>> {
    let Some(model) = def.models()?.into_iter().next() else { return Ok(Vec::new()) };
    let problem = Diagnostic::new(format!("cannot use the model `{model}`")).at(model.place());
    let problem = problem.help("turn on the feature `onnx` of `demeanor-typed`");
    Err(demeanor::Error::new(demeanor::ErrorKind::InvalidChart, [problem]))
}
