//! The clips that a controller plays, and the actions of their events.

use std::collections::{BTreeSet, HashMap};

use demeanor::ClipDef;

use super::{
    assets,
    clip::{Asset, CLIP, Clip, ClipEvent},
    names::{Namer, is_word},
    objects::{Objects, Reference},
};
use crate::Source;

/// What an override controller plays in place of its base's clips.
pub(super) type Overrides = HashMap<Reference, Reference>;

pub(super) struct Library {
    /// The clips in the controller's own file.
    inner: HashMap<i64, Clip>,
    assets: HashMap<String, Asset>,
    overrides: Overrides,
    /// For each function, whether any event gives it a float, an int and a text.
    arguments: HashMap<String, [bool; 3]>,
    /// Those that have been asked for, each under a name of its own.
    played: Vec<Clip>,
    positions: HashMap<Option<Reference>, usize>,
    names: Namer,
}

impl Library {
    /// It notes in `source` which files it has read.
    pub fn new(objects: &Objects, overrides: Overrides, source: &Source) -> Self {
        let mut guids = objects.guids();
        guids.extend(overrides.values().filter_map(|it| it.guid.as_deref()));
        let files = assets::find(source.path(), guids, assets::CLIPS);
        let with_meta = files.values().flat_map(|it| [it.clone(), it.with_added_extension("meta")]);
        *source.clip_files() =
            BTreeSet::from_iter(with_meta).into_iter().filter(|it| it.is_file()).collect();
        let assets: HashMap<_, _> =
            files.into_iter().map(|(guid, path)| (guid, Asset::read(&path))).collect();
        let inner: HashMap<_, _> =
            objects.all_of(CLIP).map(|it| (it.id, Clip::of(&it.name(), &it))).collect();
        let mut arguments: HashMap<String, [bool; 3]> = HashMap::new();
        for event in
            inner.values().chain(assets.values().flat_map(Asset::clips)).flat_map(|it| &it.events)
        {
            let given = [event.float != 0.0, event.int != 0, !event.text.is_empty()];
            let known = arguments.entry(event.function.clone()).or_default();
            *known = std::array::from_fn(|it| known[it] || given[it]);
        }
        let (played, positions, names) = Default::default();
        Self { inner, assets, overrides, arguments, played, positions, names }
    }

    /// One that is not found is called by its `user`. A blend's point without a clip has one of no length.
    pub fn clip(&mut self, reference: Option<Reference>, user: &str) -> Clip {
        let reference = reference.map(|it| self.overrides.get(&it).cloned().unwrap_or(it));
        let position = *self.positions.entry(reference).or_insert_with_key(|reference| {
            let found = reference.as_ref().map(|Reference { id, guid }| match guid {
                None => self.inner.get(id),
                Some(guid) => self.assets.get(guid).map(|asset| asset.clip(*id)),
            });
            let clip = match found {
                Some(found) => found.cloned().unwrap_or_else(|| Clip::unknown(user)),
                None => Clip { seconds: Some(0.0), ..Clip::unknown("Empty") },
            };
            self.played.push(Clip { name: self.names.unique(&clip.name), ..clip });
            self.played.len() - 1
        });
        self.played[position].clone()
    }

    /// `None` if a chart cannot spell it. Each call of a function has the same arguments.
    pub fn action(
        &self,
        ClipEvent { function, float, int, text, .. }: &ClipEvent,
    ) -> Option<String> {
        let quote = ['\'', '"'].into_iter().find(|&quote| !text.contains(quote))?;
        let all = [format!("{float:?}"), int.to_string(), format!("{quote}{text}{quote}")];
        let given =
            all.into_iter().zip(self.arguments.get(function)?).filter(|(_, is_given)| **is_given);
        let list = given.map(|(value, _)| value).collect::<Vec<_>>().join(", ");
        (is_word(function) && function != "raise")
            .then(|| if list.is_empty() { function.clone() } else { format!("{function}({list})") })
    }

    pub fn into_defs(self) -> Vec<ClipDef> {
        let def = |clip: Clip| {
            let mut def =
                if clip.loops { ClipDef::new(&clip.name) } else { ClipDef::new(&clip.name).once() };
            def.length = clip.seconds.map(|seconds| format!("{seconds}s").into());
            def
        };
        self.played.into_iter().map(def).collect()
    }
}
