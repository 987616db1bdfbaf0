//! Unity's Animator controllers.

mod assets;
mod layer;
mod motion;
mod names;
mod objects;
mod transition;

use std::{collections::HashMap, path::Path};

use demeanor::{
    ChartDef, Diagnostic, Place, StateDef, Value,
    def::{Text, VariableDef},
};
use motion::Clips;
use objects::{Object, Objects};

const CONTROLLER: u32 = 91;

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

/// `path` is where the controller lies, for finding its clips.
pub(crate) fn read(text: &str, path: Option<&Path>) -> Result<ChartDef, Diagnostic> {
    let objects = Objects::split(text)?;
    let controller = objects.first_of(CONTROLLER)?.ok_or_else(|| {
        let help =
            "give a `.controller` file; for an override controller, the one that it overrides";
        Diagnostic::new("the file holds no Animator controller").help(help)
    })?;
    if objects.has_kind("State") || objects.has_kind("StateMachine") {
        let help = "open it in Unity 5 or later, and save the project again";
        return Err(controller.problem("this controller is in the format of Unity 4").help(help));
    }
    let clips =
        Clips::new(path.map(|path| assets::find(path, objects.guids())).unwrap_or_default());
    let mut reader =
        Reader { objects, clips, params: HashMap::new(), notes: Vec::new(), states: 0 };
    let mut def = ChartDef::default();
    def.name = Some(controller.name()).filter(|name| !name.is_empty());
    def.params =
        controller.list("m_AnimatorParameters").filter_map(|it| reader.param(&it)).collect();
    def.root = reader.layers(&controller)?;
    layer::shorten_paths(&mut def.root);
    def.clips = reader.clips.into_defs();
    def.warnings = reader.notes.into_iter().map(Note::into_warning).collect();
    Ok(def)
}

struct Reader<'a> {
    objects: Objects<'a>,
    clips: Clips,
    /// Each parameter's kind, and its name as an expression writes it.
    params: HashMap<String, (ParamKind, String)>,
    notes: Vec<Note>,
    /// How many have been read.
    states: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum ParamKind {
    Number,
    Bool,
    Trigger,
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
        self.subjects.dedup();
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

    fn param(&mut self, param: &Object) -> Option<VariableDef> {
        let name = param.name();
        let (kind, default) = match param.number("m_Type") as u8 {
            1 => (ParamKind::Number, Value::Float(param.number("m_DefaultFloat"))),
            3 => (ParamKind::Number, Value::Int(param.text("m_DefaultInt").parse().unwrap_or(0))),
            4 => (ParamKind::Bool, param.flag("m_DefaultBool").into()),
            _ => (ParamKind::Trigger, param.flag("m_DefaultBool").into()),
        };
        if name.is_empty() || name.contains('`') || self.params.contains_key(name.as_str()) {
            self.note(
                "a parameter whose name is empty, repeated or has a backtick is left out",
                &name,
                param,
            );
            return None;
        }
        let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !name.starts_with(|c: char| c.is_ascii_digit())
            && !["and", "or", "not", "true", "false", "event"].contains(&&*name.to_lowercase());
        let written = if is_word { name.to_string() } else { format!("`{name}`") };
        self.params.insert(name.to_string(), (kind, written));
        let mut def = VariableDef::new("", default);
        def.name = name;
        Some(def)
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
