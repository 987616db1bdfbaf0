//! Pairs charts with the scripts beside them.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use demeanor::Diagnostic;
use demeanor_formats::{FileError, Format, Source};
use walkdir::{DirEntry, WalkDir};

#[derive(Default)]
pub struct Found {
    /// By chart.
    pub suites: BTreeMap<PathBuf, Suite>,
    /// The scripts that have no chart.
    pub orphans: BTreeSet<PathBuf>,
}

#[derive(Default)]
pub struct Suite {
    pub scripts: Vec<PathBuf>,
    /// Whether the chart was asked for by name, and not only met in a folder.
    pub was_named: bool,
}

pub fn find(paths: &[PathBuf]) -> Result<Found, FileError> {
    let mut found = Found::default();
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0
            || !name.starts_with('.') && !["target", "node_modules"].contains(&&*name)
    };
    for path in paths {
        for entry in WalkDir::new(path).into_iter().filter_entry(is_wanted) {
            let entry = entry.map_err(|error| unreadable(path, &error))?;
            let path = entry.path().strip_prefix(".").unwrap_or(entry.path());
            if entry.path().is_dir() {
                found.add_folder(path, None)?;
            } else if entry.depth() == 0 {
                found.add_folder(&path.with_file_name(""), Some(path))?;
            }
        }
    }
    for suite in found.suites.values_mut() {
        suite.scripts.sort();
        suite.scripts.dedup();
    }
    Ok(found)
}

impl Found {
    /// Adds a folder's files, or only what belongs to one of them.
    fn add_folder(&mut self, folder: &Path, only: Option<&Path>) -> Result<(), FileError> {
        let entries = fs::read_dir(Path::new(".").join(folder))
            .map_err(|error| unreadable(folder, &error))?;
        let files = entries
            .flatten()
            .map(|it| folder.join(it.file_name()))
            .filter(|it| it.is_file() && !stem(it).starts_with('.'));
        let (scripts, others): (Vec<_>, Vec<_>) = files.partition(|it| extension(it) == "script");
        let mut charts: BTreeMap<String, Vec<&PathBuf>> = BTreeMap::new();
        for chart in others.iter().filter(|it| only == Some(it) || may_be_chart(it)) {
            charts.entry(stem(chart)).or_default().push(chart);
        }
        for script in &scripts {
            // `boss.phase2.script` is for `boss.phase2.yaml` if there is one, and else for `boss.yaml`.
            let name = stem(script);
            let mut stems =
                std::iter::successors(Some(name.as_str()), |it| Some(it.rsplit_once('.')?.0));
            let own = stems.find_map(|it| charts.get(it)).map_or(&[][..], Vec::as_slice);
            let is_asked_for = only.is_none_or(|it| it == script);
            self.orphans.extend((own.is_empty() && is_asked_for).then(|| script.clone()));
            for &chart in own.iter().filter(|chart| is_asked_for || only == Some(chart)) {
                self.suites.entry(chart.clone()).or_default().scripts.push(script.clone());
            }
        }
        // A chart that a script reloads is part of that test.
        let texts: Vec<String> =
            scripts.iter().filter_map(|it| fs::read_to_string(it).ok()).collect();
        let reloads: Vec<&str> = texts
            .iter()
            .flat_map(|it| it.lines())
            .filter(|it| it.trim_start().starts_with("reload "))
            .collect();
        for &chart in charts.values().flatten() {
            let name = chart.file_name().unwrap_or_default().to_string_lossy();
            if only.map_or_else(|| !reloads.iter().any(|it| it.contains(&*name)), |it| it == chart)
            {
                self.suites.entry(chart.clone()).or_default().was_named |= only.is_some();
            }
        }
        Ok(())
    }
}

fn may_be_chart(path: &Path) -> bool {
    let is_save = || Source::open(path).is_ok_and(|it| it.read_save().is_ok());
    match extension(path).as_str() {
        "md" | "txt" => false,
        "json" => !is_save(),
        _ => Format::of(path).is_ok(),
    }
}

/// Without its extension, which may be Bevy's `.chart.yaml`.
fn stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.strip_suffix(".chart").unwrap_or(&stem).to_owned()
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn unreadable(path: &Path, error: &dyn std::error::Error) -> FileError {
    let cause = error.source().unwrap_or(error);
    FileError::about(path, Diagnostic::new(format!("cannot read this path: {cause}")))
}
