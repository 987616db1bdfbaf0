//! What a state plays.

use std::collections::{HashMap, HashSet};

use demeanor::{ClipDef, Diagnostic, MotionDef};

use super::{
    ParamKind, Reader,
    assets::Asset,
    names::Namer,
    objects::{Object, Reference},
};

const BLEND_TREE: u32 = 206;

/// What Unity gives a state without a clip, and what a clip that is not found is given here.
const STAND_IN_SECONDS: f32 = 1.0;

pub(super) struct Clips {
    assets: HashMap<String, Asset>,
    /// Each with its length in seconds.
    defs: Vec<(ClipDef, f32)>,
    positions: HashMap<Option<Reference>, usize>,
    names: Namer,
}

/// A state's motion, and the fewest seconds that one round of it takes.
pub(super) struct Played {
    pub def: Option<MotionDef>,
    pub seconds: f32,
}

impl Clips {
    pub fn new(assets: HashMap<String, Asset>) -> Self {
        Self { assets, defs: Vec::new(), positions: HashMap::new(), names: Namer::default() }
    }

    pub fn into_defs(self) -> Vec<ClipDef> {
        self.defs.into_iter().map(|(def, _)| def).collect()
    }
}

impl Reader<'_> {
    pub(super) fn motion(
        &mut self,
        state: &Object,
        reference: Option<Reference>,
    ) -> Result<Played, Diagnostic> {
        let name = state.name();
        for (key, what) in [
            ("m_TimeParameterActive", "a state's motion time parameter is left out"),
            ("m_CycleOffset", "a state's cycle offset is left out"),
            ("m_CycleOffsetParameterActive", "a state's cycle offset is left out"),
            ("m_Mirror", "a state's mirroring is left out"),
            ("m_MirrorParameterActive", "a state's mirroring is left out"),
        ] {
            state.flag(key).then(|| self.note(what, &name, state));
        }
        let speed = if state.has("m_Speed") { state.number("m_Speed") } else { 1.0 };
        let per_round =
            |seconds: f32| if speed == 0.0 { f32::INFINITY } else { seconds / speed.abs() };
        if reference.is_none() {
            return Ok(Played { def: None, seconds: per_round(STAND_IN_SECONDS) });
        }
        let tree = reference.clone().filter(|it| self.objects.is_of(BLEND_TREE, it));
        let tree = self.objects.get(tree, state)?;
        let (mut def, seconds) =
            match tree.map(|tree| self.blend(&tree, &name)).transpose()?.flatten() {
                Some(blend) => blend,
                None => self
                    .clip(reference, &name, state)
                    .map(|(clip, seconds)| (MotionDef::new(clip), seconds))?,
            };
        let factor = state
            .flag("m_SpeedParameterActive")
            .then(|| self.number_param(state.text("m_SpeedParameter")));
        def.speed = match (factor.flatten(), speed) {
            (None, 1.0) => None,
            (None, _) => Some(format!("{speed:?}").into()),
            (Some(param), 1.0) => Some(param.into()),
            (Some(param), _) => Some(format!("{speed:?} * {param}").into()),
        };
        Ok(Played { def: Some(def), seconds: per_round(seconds) })
    }

    /// `None` unless it has one dimension.
    fn blend(
        &mut self,
        tree: &Object,
        state: &str,
    ) -> Result<Option<(MotionDef, f32)>, Diagnostic> {
        let position =
            self.number_param(tree.text("m_BlendParameter")).filter(|_| !tree.flag("m_BlendType"));
        let Some(position) = position else { return Ok(None) };
        let (mut points, mut shortest) = (Vec::<(f32, String)>::new(), f32::INFINITY);
        let mut thresholds = HashSet::new();
        for child in tree.list("m_Childs") {
            let at = child.number("m_Threshold");
            if child.number("m_TimeScale") != 1.0
                || child.flag("m_CycleOffset")
                || child.flag("m_Mirror")
            {
                self.note(
                    "the speed, offset or mirroring of a blend's clip is left out",
                    state,
                    &child,
                );
            }
            // Adding zero makes one number of -0.0 and 0.0.
            if !thresholds.insert((at + 0.0).to_bits()) {
                self.note("a blend's second clip at one threshold is left out", state, &child);
                continue;
            }
            let (clip, seconds) =
                self.clip(child.reference("m_Motion"), &format!("{state} {at}"), &child)?;
            points.push((at, clip));
            shortest = shortest.min(seconds);
        }
        Ok((!points.is_empty()).then(|| (MotionDef::blend(&position, points), shortest)))
    }

    /// A clip's name and length. One that is not found is called by its `user`.
    fn clip(
        &mut self,
        reference: Option<Reference>,
        user: &str,
        at: &Object,
    ) -> Result<(String, f32), Diagnostic> {
        if let Some((def, seconds)) =
            self.clips.positions.get(&reference).map(|&at| &self.clips.defs[at])
        {
            return Ok((def.name.to_string(), *seconds));
        }
        let inner = self.objects.get(reference.clone(), at)?;
        let asset = reference
            .as_ref()
            .and_then(|it| Some((it.id, self.clips.assets.get(it.guid.as_ref()?)?)));
        let (name, seconds, loops) = match (&inner, asset) {
            (Some(inner), _) if inner.class != BLEND_TREE => {
                let settings = inner.part("m_AnimationClipSettings");
                let seconds = settings
                    .as_ref()
                    .map(|it| (it.number("m_StopTime") - it.number("m_StartTime")).clamp(0.0, 1e6));
                (inner.name().to_string(), seconds, settings.is_none_or(|it| it.flag("m_LoopTime")))
            }
            (_, Some((_, Asset::Clip { name, seconds, loops }))) => {
                (name.clone(), *seconds, *loops)
            }
            (_, Some((id, Asset::Model { name, clips }))) => {
                (clips.get(&id).unwrap_or(name).clone(), None, true)
            }
            _ => (if reference.is_some() { user } else { "Empty" }.to_owned(), None, true),
        };
        let name = self.clips.names.unique(&name);
        if inner.is_some_and(|inner| inner.class == BLEND_TREE) {
            self.note("a 2D, direct, empty or nested blend tree is one clip of 1s", &name, at);
        } else if seconds.is_none() {
            self.note(
                "a clip whose `.anim` file is not found is taken to loop and to last 1s",
                &name,
                at,
            );
        }
        let seconds = seconds.unwrap_or(STAND_IN_SECONDS);
        let mut def = if loops { ClipDef::new(&name) } else { ClipDef::new(&name).once() };
        def.length = Some(format!("{seconds}s").into());
        self.clips.positions.insert(reference, self.clips.defs.len());
        self.clips.defs.push((def, seconds));
        Ok((name, seconds))
    }

    fn number_param(&self, name: &str) -> Option<String> {
        self.params
            .get(name)
            .filter(|(kind, _)| *kind == ParamKind::Number)
            .map(|(_, written)| written.clone())
    }
}
