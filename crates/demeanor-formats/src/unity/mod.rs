//! Unity's Animator controllers.

mod assets;
mod clip;
mod layer;
mod library;
mod locks;
mod map;
mod motion;
mod names;
mod objects;
mod params;
mod timing;
mod transition;

use std::collections::HashSet;

use demeanor::{ChartDef, Diagnostic, Place, StateDef, def::Text, tooling::move_to_file};
use library::{Library, Overrides};
use objects::{Object, Objects};
use params::Params;

use crate::{FileError, ReadOptions, Source};

const CONTROLLER: u32 = 91;
const OVERRIDE_CONTROLLER: u32 = 221;

/// A binary file has the version of Unity that wrote it, such as `2019.4.21f1`, near its start.
pub(crate) fn refuse_binary(bytes: &[u8]) -> Result<(), Diagnostic> {
    let is_version = |word: &[u8]| {
        word.len() > 6
            && word[0].is_ascii_digit()
            && word.iter().filter(|&&byte| byte == b'.').count() == 2
    };
    if bytes.starts_with(&[0, 0])
        && bytes[..bytes.len().min(64)].split(|&byte| byte == 0).any(is_version)
    {
        let help = "in Unity, set Project Settings > Editor > Asset Serialization to Force Text, and save again";
        return Err(Diagnostic::new("Unity saved this file in its binary form").help(help));
    }
    Ok(())
}

/// An override controller is read as its base, with other clips.
pub(crate) fn read(source: &Source) -> Result<ChartDef, FileError> {
    let refuse = |problem| source.error([problem]);
    let objects = Objects::split(source.text()).map_err(refuse)?;
    let variant = objects.first_of(OVERRIDE_CONTROLLER).map_err(refuse)?;
    let Some(variant) = variant.filter(|_| !objects.has_kind("AnimatorController")) else {
        return read_controller(objects, Overrides::new(), source).map_err(refuse);
    };
    let guid = variant.reference("m_Controller").and_then(|it| it.guid);
    let found = assets::find(source.path(), HashSet::from_iter(guid.as_deref()), &["controller"])
        .into_values()
        .next();
    let path = found.ok_or_else(|| {
        let help =
            "keep both files and their `.meta` files in one `Assets` folder, or in one folder";
        refuse(variant.problem("the controller that this one overrides is not found").help(help))
    })?;
    let base = Source::open_with(path, &ReadOptions::default())?;
    source.linked().push(base.clone());
    let pairs = variant
        .list("m_Clips")
        .filter_map(|it| it.reference("m_OriginalClip").zip(it.reference("m_OverrideClip")));
    let def = Objects::split(base.text())
        .and_then(|objects| read_controller(objects, pairs.collect(), source));
    let mut def = def.map_err(|problem| base.error([problem]))?;
    move_to_file(&mut def, source.linked().len() as u16, "");
    def.name = Some(variant.name()).filter(|name| !name.is_empty());
    Ok(def)
}

/// Its clips are looked for around `source`.
fn read_controller(
    objects: Objects,
    overrides: Overrides,
    source: &Source,
) -> Result<ChartDef, Diagnostic> {
    let controller = objects.first_of(CONTROLLER)?.ok_or_else(|| {
        Diagnostic::new("the file holds no Animator controller")
            .help("give a `.controller` or an `.overrideController` file")
    })?;
    if objects.has_kind("State") || objects.has_kind("StateMachine") {
        let help = "open it in Unity 5 or later, and save the project again";
        return Err(controller.problem("this controller is in the format of Unity 4").help(help));
    }
    let library = Library::new(&objects, overrides, source);
    let (params, notes, states, exit_events, has_lost_a_reader) = Default::default();
    let mut reader =
        Reader { objects, library, params, notes, states, exit_events, has_lost_a_reader };
    for param in controller.list("m_AnimatorParameters") {
        if !reader.params.add(&param) {
            reader.note(
                "a parameter whose name is empty, repeated or has a backtick is left out",
                &param.name(),
                &param,
            );
        }
    }
    let listener = reader.params.carry_triggers(&reader.objects);
    let mut def = ChartDef::default();
    def.name = Some(controller.name()).filter(|name| !name.is_empty());
    def.root = reader.layers(&controller)?;
    def.root.transitions.extend(listener);
    def.root.allow.extend(reader.has_lost_a_reader.then(|| "unused-param".into()));
    layer::shorten_paths(&mut def.root);
    (def.params, def.clips) = (reader.params.defs, reader.library.into_defs());
    def.warnings = reader.notes.into_iter().map(Note::into_warning).collect();
    Ok(def)
}

struct Reader<'a> {
    objects: Objects<'a>,
    library: Library,
    params: Params,
    notes: Vec<Note>,
    /// How many have been read.
    states: usize,
    /// How many events stand for the later tries of an exit time.
    exit_events: usize,
    /// Whether something was left out that may read a parameter, which would then seem to be unused.
    has_lost_a_reader: bool,
}

/// One kind of thing that is approximated or left out, and where it occurs.
struct Note {
    what: &'static str,
    place: Option<Place>,
    subjects: Vec<String>,
}

impl Note {
    fn into_warning(mut self) -> Diagnostic {
        const SHOWN: usize = 6;
        let mut seen = HashSet::new();
        self.subjects.retain(|it| seen.insert(it.clone()));
        let shown: Vec<String> =
            self.subjects.iter().take(SHOWN).map(|name| format!("`{name}`")).collect();
        let more = self
            .subjects
            .len()
            .checked_sub(SHOWN + 1)
            .map(|more| format!(" and {} more", more + 1));
        Diagnostic::new(format!("{}: {}{}", self.what, shown.join(", "), more.unwrap_or_default()))
            .at(self.place)
    }
}

impl Reader<'_> {
    fn note(&mut self, what: &'static str, subject: &str, object: &Object) {
        let position = self.notes.iter().position(|note| note.what == what).unwrap_or_else(|| {
            self.notes.push(Note { what, place: object.place(), subjects: Vec::new() });
            self.notes.len() - 1
        });
        self.notes[position].subjects.push(subject.to_owned());
    }

    /// Notes that something is left out that may read a parameter.
    fn lose(&mut self, what: &'static str, subject: &str, object: &Object) {
        self.has_lost_a_reader = true;
        self.note(what, subject, object);
    }

    /// Several layers are the regions of a parallel root.
    fn layers(&mut self, controller: &Object) -> Result<StateDef, Diagnostic> {
        let layers: Vec<Object> = controller.list("m_AnimatorLayers").collect();
        let mut root = StateDef::default();
        root.name = Text::new("", controller.place());
        let mut names = names::Namer::default();
        let mut layer_names = names::Namer::default();
        layer_names.unique("base");
        for (position, layer) in layers.iter().enumerate() {
            let name = layer.name();
            let synced =
                layer.text("m_SyncedLayerIndex").parse().ok().and_then(|at: usize| layers.get(at));
            let is_partial = position > 0 && layer.number("m_DefaultWeight") != 1.0;
            for (applies, what) in [
                (synced.is_some(), "a synced layer is a copy of its source, with its own timing"),
                (layer.reference("m_Mask").is_some(), "a layer's avatar mask is left out"),
                (layer.flag("m_BlendingMode"), "an additive layer is read as an ordinary one"),
                (layer.flag("m_IKPass"), "a layer's IK pass is left out"),
                (is_partial, "a layer's weight is left out"),
            ] {
                applies.then(|| self.note(what, &name, layer));
            }
            let own_name = Text::new(names.unique(&name), name.place());
            let mut region =
                self.layer(layer, synced.unwrap_or(layer), own_name, layers.len() > 1)?;
            region.layer = (position > 0).then(|| layer_names.unique(&name).into());
            root.states.push(region);
        }
        Ok(match layers.len() {
            0 => return Err(controller.problem("the controller has no layers")),
            1 if !root.states[0].states.is_empty() => {
                let mut only = root.states.remove(0);
                only.name = root.name;
                only
            }
            _ => root.parallel(),
        })
    }
}
