//! Transitions, with Unity's meaning.

use demeanor::def::{Text, TransitionDef};

use super::{Reader, map::Map, motion::Played, objects::Object};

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
        let mut taken = Vec::new();
        for transition in listed {
            let is_muted = transition.flag("m_Mute") || has_solo && !transition.flag("m_Solo");
            let outcome = match is_muted {
                true => Err("a transition that is muted, or stands beside a solo one, is left out"),
                false => self.transition(&transition, source, name, map),
            };
            match outcome {
                Ok(def) => taken.push((def, exit_time(&transition))),
                Err(what) => self.lose(what, name, &transition),
            }
        }
        let mut later = Vec::new();
        if let Source::State { played, .. } = source {
            let sure = taken.iter().filter(|(def, _)| def.guard.is_none());
            let left_by = sure.filter_map(|(_, time)| *time).fold(f32::INFINITY, f32::min);
            for (def, time) in &taken {
                let event = format!("exit_time_{}", self.exit_events + 1);
                let tries = time
                    .filter(|time| time + 1.0 < left_by)
                    .and_then(|time| played.later_tries(def, time, &event));
                self.exit_events += usize::from(tries.is_some());
                later.extend(tries.into_iter().flatten());
            }
        }
        taken.into_iter().map(|(def, _)| def).chain(later).collect()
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
        let conditions = self.params.conditions(transition, matches!(source, Source::Node { .. }));
        let conditions = conditions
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
        let (exit_time, uses_a_trigger) = (exit_time(transition), conditions.use_a_trigger());
        let mut def = TransitionDef::default();
        def.guard = (!conditions.tests.is_empty()).then(|| text(conditions.tests.join(" and ")));
        (def.start, def.to, def.actions) =
            (text(String::new()), vec![text(target.clone())], conditions.actions);
        match *source {
            Source::Node { on, .. } => {
                def.on.extend(on.map(Text::from));
                map.locks.pass_on_to(&target);
            }
            Source::State { .. } if def.guard.is_none() && exit_time.is_none() => {
                return Err(
                    "a transition with no condition and no exit time is left out, as Unity ignores it",
                );
            }
            Source::Any { .. } if def.guard.is_none() => {
                return Err("an Any State transition with no condition is left out");
            }
            Source::State { path, played, .. } => {
                let takes_a_frame = exit_time.is_some_and(|time| played.time_exit(&mut def, time));
                // Unity takes one transition in a frame, so conditions that fight only flicker.
                def.next_frame = yes().filter(|_| !uses_a_trigger && !takes_a_frame);
                def.reenter = yes().filter(|_| target == path);
                self.add_fade(&mut def, transition, Some(played), name, map);
            }
            Source::Any { is_wrapped } => {
                exit_time.inspect(|_| {
                    self.note("an Any State transition's exit time is left out", name, transition)
                });
                let restarts = transition.flag("m_CanTransitionToSelf");
                if is_wrapped {
                    def.guard = def.guard.map(|it| {
                        if restarts { it } else { text(format!("{it} and not in(`{target}`)")) }
                    });
                    (def.kind, def.next_frame) =
                        (Some("external".into()), yes().filter(|_| !uses_a_trigger));
                } else {
                    def.reenter = yes().filter(|_| restarts);
                }
                def.force = yes();
                self.add_fade(&mut def, transition, None, name, map);
            }
        }
        def.at
            .iter_mut()
            .chain(&mut def.after)
            .chain(&mut def.fade)
            .for_each(|it| *it = text(it.to_string()));
        map.targets.insert(target);
        Ok(def)
    }

    /// `played` is its source's motion, which Any State does not have.
    fn add_fade(
        &mut self,
        def: &mut TransitionDef,
        transition: &Object,
        played: Option<&Played>,
        name: &str,
        map: &mut Map,
    ) {
        let length = transition.number("m_TransitionDuration").clamp(0.0, 1e6);
        let is_share = length > 0.0 && !transition.flag("m_HasFixedDuration");
        let share_of = played.filter(|_| is_share);
        let seconds = share_of.map_or(Some(length), |played| Some(length * played.round()?));
        // The interruption sources are none, its source, its target, and both in either order.
        let interruption =
            if length > 0.0 { transition.number("m_InterruptionSource") as u8 } else { 2 };
        for (applies, what) in [
            (transition.flag("m_TransitionOffset"), "a transition's offset is left out"),
            (
                is_share && played.is_none(),
                "an Any State fade that is a share of a clip takes it to last 1s",
            ),
            (
                !matches!(interruption, 0 | 2),
                "a fade is never interrupted by its source's transitions",
            ),
            (
                interruption < 2 && seconds.is_none(),
                "a fade that is a share of a clip of unknown length can be interrupted",
            ),
        ] {
            applies.then(|| self.note(what, name, transition));
        }
        def.fade = Some(
            share_of.map_or_else(|| format!("{length}s").into(), |played| played.duration(length)),
        );
        def.actions.push(
            map.locks.arrive(&def.to[0], seconds.filter(|_| interruption < 2).unwrap_or(0.0)),
        );
    }
}

/// A clip starts on 0, so it has to come round to that.
fn exit_time(transition: &Object) -> Option<f32> {
    let time = transition.number("m_ExitTime");
    transition.flag("m_HasExitTime").then_some(if time > 0.0 { time } else { 1.0 })
}
