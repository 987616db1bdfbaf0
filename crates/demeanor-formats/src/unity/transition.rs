//! Transitions, with Unity's meaning.

use demeanor::def::{Text, TransitionDef};

use super::{ParamKind, Reader, motion::Played, names::Map, objects::Object};

/// A wait that is shorter than this might not take a frame.
const FRAME_SECONDS: f32 = 1.0 / 60.0;

pub(super) enum Source<'a> {
    State {
        path: &'a str,
        exit: &'a str,
        played: &'a Played,
    },
    Any {
        is_wrapped: bool,
    },
    /// An Entry node or a sub-machine, which is passed through at once.
    Node {
        exit: &'a str,
        on: Option<&'a str>,
    },
}

impl Reader<'_> {
    pub(super) fn transitions(
        &mut self,
        listed: Vec<Object>,
        source: &Source,
        name: &str,
        map: &mut Map,
    ) -> Vec<TransitionDef> {
        let has_solo = listed.iter().any(|it| it.flag("m_Solo") && !it.flag("m_Mute"));
        let mut defs = Vec::new();
        for transition in listed {
            let is_muted = transition.flag("m_Mute") || has_solo && !transition.flag("m_Solo");
            let outcome = match is_muted {
                true => Err("a transition that is muted, or stands beside a solo one, is left out"),
                false => self.transition(&transition, source, name, map),
            };
            match outcome {
                Ok(def) => defs.push(def),
                Err(what) => self.note(what, name, &transition),
            }
        }
        defs
    }

    pub(super) fn uses_a_trigger(&self, transition: &Object) -> bool {
        !self.conditions(transition).is_some_and(|(_, triggers)| triggers.is_empty())
    }

    /// Fails with why it is left out.
    fn transition(
        &mut self,
        transition: &Object,
        source: &Source,
        name: &str,
        map: &mut Map,
    ) -> Result<TransitionDef, &'static str> {
        let text = |words: String| Text::new(words, transition.place());
        let yes = || Some(text("true".to_owned()));
        let (mut tests, triggers) = self
            .conditions(transition)
            .ok_or("a transition whose condition does not fit a parameter is left out")?;
        let target = match (source, transition.flag("m_IsExit")) {
            (Source::State { exit, .. } | Source::Node { exit, .. }, true) => {
                Some((*exit).to_owned())
            }
            _ => {
                let object = transition
                    .reference("m_DstState")
                    .or(transition.reference("m_DstStateMachine"));
                object.and_then(|object| map.paths.get(&object.id)).cloned()
            }
        };
        let target = target.ok_or("a transition that leads nowhere is left out")?;
        let has_exit_time = transition.flag("m_HasExitTime");
        let mut def = TransitionDef::default();
        match *source {
            Source::Node { on, .. } => def.on.extend(on.map(Text::from)),
            Source::State { .. } if tests.is_empty() && !has_exit_time => {
                return Err(
                    "a transition with no condition and no exit time is left out, as Unity ignores it",
                );
            }
            Source::Any { .. } if tests.is_empty() => {
                return Err("an Any State transition with no condition is left out");
            }
            Source::State { path, played, .. } => {
                let exit_time = if has_exit_time { transition.number("m_ExitTime") } else { 0.0 };
                def.after = (exit_time > 0.0).then(|| text(share(exit_time, Some(played))));
                if def.after.is_some() && exit_time < 1.0 && !tests.is_empty() {
                    let what = "conditions count from the exit time on, where Unity checks them at that point of each loop";
                    self.note(what, name, transition);
                }
                // Unity takes one transition in a frame, so conditions that fight only flicker.
                let takes_time = exit_time > 0.0 && exit_time * played.seconds >= FRAME_SECONDS;
                def.next_frame = yes().filter(|_| triggers.is_empty() && !takes_time);
                def.reenter = yes().filter(|_| target == path);
                def.fade = Some(text(self.fade(transition, Some(played), name)));
            }
            Source::Any { is_wrapped } => {
                has_exit_time.then(|| {
                    self.note("an Any State transition's exit time is left out", name, transition)
                });
                let restarts = transition.flag("m_CanTransitionToSelf");
                if is_wrapped {
                    tests.extend((!restarts).then(|| format!("not in(`{target}`)")));
                    (def.kind, def.next_frame) =
                        (Some("external".into()), yes().filter(|_| triggers.is_empty()));
                } else {
                    def.reenter = yes().filter(|_| restarts);
                }
                (def.force, def.fade) = (yes(), Some(text(self.fade(transition, None, name))));
            }
        }
        map.targets.insert(target.clone());
        def.start = text(String::new());
        def.guard = (!tests.is_empty()).then(|| text(tests.join(" and ")));
        def.actions = triggers.iter().map(|trigger| format!("{trigger} = false").into()).collect();
        def.to = vec![text(target)];
        Ok(def)
    }

    /// Its conditions as expressions, and the triggers that it uses up.
    fn conditions(&self, transition: &Object) -> Option<(Vec<String>, Vec<String>)> {
        let (mut tests, mut triggers) = (Vec::new(), Vec::new());
        for condition in transition.list("m_Conditions") {
            let (kind, param) = self.params.get(condition.text("m_ConditionEvent"))?;
            let threshold = format!("{:?}", condition.number("m_EventTreshold"));
            let threshold = threshold
                .strip_suffix(".0")
                .filter(|it| it.parse::<i32>().is_ok())
                .unwrap_or(&threshold);
            tests.push(match (kind, condition.number("m_ConditionMode") as u8) {
                (ParamKind::Trigger, 1) => {
                    triggers.push(param.clone());
                    param.clone()
                }
                (ParamKind::Bool, 1) => param.clone(),
                (ParamKind::Bool | ParamKind::Trigger, 2) => format!("not {param}"),
                (ParamKind::Number, 3) => format!("{param} > {threshold}"),
                (ParamKind::Number, 4) => format!("{param} < {threshold}"),
                (ParamKind::Number, 6) => format!("{param} == {threshold}"),
                (ParamKind::Number, 7) => format!("{param} != {threshold}"),
                _ => return None,
            });
        }
        Some((tests, triggers))
    }

    /// `played` is its source's motion, which Any State does not have.
    fn fade(&mut self, transition: &Object, played: Option<&Played>, name: &str) -> String {
        let length = transition.number("m_TransitionDuration").clamp(0.0, 1e6);
        let is_share = length > 0.0 && !transition.flag("m_HasFixedDuration");
        for (applies, what) in [
            (transition.flag("m_TransitionOffset"), "a transition's offset is left out"),
            (
                is_share && played.is_none(),
                "an Any State fade that is a share of a clip takes it to last 1s",
            ),
            (
                length > 0.0 && transition.number("m_InterruptionSource") != 2.0,
                "a fade can be interrupted by its target's transitions, whatever its interruption source",
            ),
        ] {
            applies.then(|| self.note(what, name, transition));
        }
        if is_share { share(length, played) } else { format!("{length}s") }
    }
}

/// A share of a state's motion as a duration.
fn share(share: f32, played: Option<&Played>) -> String {
    let rounded = |number: f32| (f64::from(number.min(1e9)) * 1e4).round() / 1e4;
    match played {
        Some(Played { def: Some(_), .. }) => format!("{}%", rounded(share * 100.0)),
        _ => format!("{}s", rounded(share * played.map_or(1.0, |played| played.seconds))),
    }
}
