//! Finds the clips that a controller refers to, in the project around it.

use std::{
    collections::{HashMap, HashSet},
    fs::File,
    io::{BufRead, BufReader, Read},
    path::Path,
};

use walkdir::WalkDir;

/// The search gives up after this many files and folders.
const MOST_ENTRIES: usize = 200_000;

/// Curves make a clip's file large, and its settings come after them.
const MOST_BYTES: u64 = 256 << 20;

/// The clips in one file.
pub(super) enum Asset {
    Clip {
        name: String,
        seconds: Option<f32>,
        loops: bool,
    },
    /// A model, whose clips' lengths only Unity can read.
    Model {
        name: String,
        clips: HashMap<i64, String>,
    },
}

/// Looks in the `Assets` folder that the controller is in, or else in the controller's own.
pub(super) fn find(controller: &Path, mut guids: HashSet<&str>) -> HashMap<String, Asset> {
    let controller = controller.canonicalize().unwrap_or_default();
    let project = controller.ancestors().find(|folder| folder.ends_with("Assets"));
    let files =
        project.or(controller.parent()).into_iter().flat_map(WalkDir::new).take(MOST_ENTRIES);
    let mut found = HashMap::new();
    for meta in files
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
    {
        if guids.is_empty() {
            break;
        }
        let asset = meta.with_extension("");
        let kind = asset.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        if meta.extension().is_some_and(|it| it == "meta")
            && ["anim", "fbx", "blend", "dae"].contains(&&*kind)
            && let Some(guid) = lines(&meta).take(5).find_map(|line| field(&line, "guid"))
            && guids.remove(&*guid)
        {
            let name = asset.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            found
                .insert(guid, if kind == "anim" { clip(&asset, name) } else { model(&meta, name) });
        }
    }
    found
}

fn clip(path: &Path, name: String) -> Asset {
    let settings = lines(path).skip_while(|line| !line.contains("m_AnimationClipSettings:"));
    let settings: Vec<String> = settings.take(24).collect();
    let number = |key| settings.iter().find_map(|line| field(line, key)?.parse::<f32>().ok());
    let seconds = number("m_StopTime").map(|stop| stop - number("m_StartTime").unwrap_or(0.0));
    Asset::Clip {
        name,
        seconds: seconds.filter(|it| (0.0..1e6).contains(it)),
        loops: number("m_LoopTime") != Some(0.0),
    }
}

/// An older file lists `7400000: Run`, and a newer one `74: 7400000` and then `second: Run`.
fn model(meta: &Path, name: String) -> Asset {
    let (mut clips, mut pending) = (HashMap::new(), None);
    for line in lines(meta) {
        let Some((key, value)) = line.trim_start_matches([' ', '-']).split_once(": ") else {
            continue;
        };
        let id =
            if key == "second" { pending.take() } else { key.parse().ok().filter(|&id| id != 74) };
        pending = value.trim().parse().ok().filter(|_| key == "74");
        clips.extend(id.map(|id| (id, value.trim().trim_matches(['\'', '"']).to_owned())));
    }
    Asset::Model { name, clips }
}

fn lines(path: &Path) -> impl Iterator<Item = String> + use<> {
    let file = path.is_file().then(|| File::open(path).ok()).flatten();
    file.into_iter()
        .flat_map(|file| BufReader::new(file.take(MOST_BYTES)).lines().map_while(Result::ok))
}

fn field(line: &str, key: &str) -> Option<String> {
    Some(line.trim().strip_prefix(key)?.strip_prefix(": ")?.to_owned())
}
