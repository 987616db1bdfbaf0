//! Decides what plays in each layer, and sets the animator values.

use std::cmp::Reverse;

use super::{
    Played, Shown,
    mixer::{Cue, Mixer, Moments, Ramp, Track},
};
use crate::{
    chart::{Appearance, DEFAULT_FADE, Duration, Ix, Layer, Motion, NONE, ROOT, WHOLE, rescaled},
    step::{context::Context, cx::Cause, durations::measure, host::Host},
    time::Nanos,
    value::{Type, Value},
};

pub(crate) struct Animator<'a, H> {
    pub context: Context<'a>,
    pub host: &'a H,
}

impl<'a, H: Host> Animator<'a, H> {
    pub fn enter(&mut self, state: Ix, appearance: &Appearance, cause: &Cause) {
        let animation = &self.context.chart.animation;
        for (index, value, ty) in &appearance.values {
            let value = Value::from_bits(self.context.reader(self.host).evaluate(value, None), *ty);
            let bits = value.bits_as(animation.value_types[*index as usize]).unwrap_or(0);
            self.context.agent[animation.first_value + index] = bits.into();
        }
        let Some(motion) = &appearance.motion else { return };
        self.context.agent.rest.disturb();
        if self.player(motion.layer) == state {
            // A transition's fade carries on through states that play nothing.
            let carried = self.mixer(motion.layer).replace_cue(None).filter(|cue| cue.is_override);
            let cue = carried.filter(|_| self.fade_of(cause).is_none());
            let cue = cue.unwrap_or_else(|| self.cue(state, cause));
            self.mixer(motion.layer).replace_cue(Some(cue));
        }
    }

    pub fn exit(&mut self, state: Ix, appearance: &Appearance, cause: &Cause) {
        if !self.context.view().is_suspended(state) {
            self.clear_values(appearance);
        }
        if let Some(&Motion { layer, .. }) = appearance.motion.as_ref()
            && (self.mixer(layer).player() == Some(state) || self.player(layer) == state)
        {
            let cue = self.cue(cause.target().unwrap_or(state), cause);
            let mut mixer = self.mixer(layer);
            mixer.replace_cue(Some(cue));
            mixer.set_player(mixer.player().filter(|&player| player != state));
            self.context.agent.rest.disturb();
        }
    }

    /// The clip stays on show until something that was pushed has one.
    pub fn suspend(&mut self, appearance: &Appearance) {
        self.clear_values(appearance);
        self.context.agent.rest.disturb();
    }

    pub fn resume(&mut self, state: Ix, appearance: &Appearance, cause: &Cause) {
        self.enter(state, appearance, cause);
        let Some(motion) = appearance.motion.as_ref().filter(|it| self.player(it.layer) == state)
        else {
            return;
        };
        let has_stayed = self.mixer(motion.layer).player() == Some(state);
        let Some(playhead) = self.context.view().playhead(state).filter(|_| !has_stayed) else {
            return;
        };
        // Another state may have played the same looping clip meanwhile, whose time would otherwise go on.
        let (clips, now) = (&self.context.chart.animation.clips, self.context.agent.now);
        self.rebase(motion.layer);
        let mut mixer = self.mixer(motion.layer);
        for point in motion.points.iter().filter(|point| clips[point.clip as usize].loops) {
            let time = clips[point.clip as usize].fold(rescaled(
                playhead.phase_at(now),
                WHOLE,
                point.span,
            ));
            mixer.set_track(
                point.track,
                mixer.track(point.track).map(|track| Track { time, ..track }),
            );
        }
    }

    fn clear_values(&mut self, appearance: &Appearance) {
        for (index, ..) in appearance.values.iter().filter(|(.., ty)| *ty == Type::Bool) {
            self.context.agent[self.context.chart.animation.first_value + index] = 0;
        }
    }

    /// The fade that leads to `target`.
    fn cue(&mut self, target: Ix, cause: &Cause) -> Cue {
        let chart = self.context.chart;
        let own = |state: Ix| chart.states[usize::from(state)].appearance.as_ref()?.fade.as_ref();
        let fade = self.fade_of(cause).or_else(|| chart.hierarchy.lineage(target).find_map(own));
        let length =
            fade.map_or(DEFAULT_FADE, |fade| measure(&mut self.context, self.host, fade, None));
        Cue { length, is_override: self.fade_of(cause).is_some() }
    }

    /// Brings each layer in line with the active states. Waiting for the machine to settle keeps
    /// a state that is only passed through from being seen.
    #[inline(never)]
    pub fn animate(mut self) {
        for layer in 0..self.context.chart.animation.layers.len() as u32 {
            if let Some(player) = self.change_player(layer) {
                self.aim(player, false);
            }
        }
        for slot in 0..self.context.chart.layout.slots {
            let state = self.context.agent.step(slot).state();
            if let Some(motion) = self.context.chart.motion(state)
                && self.mixer(motion.layer).player() != Some(state)
            {
                self.steer(state, motion, &self.context.reader(self.host).pace(motion));
            }
        }
    }

    /// Starts a fade if another state is to play, and freezes the layer while that is suspended.
    /// Returns the player if it simply goes on.
    pub fn change_player(&mut self, layer: u32) -> Option<Ix> {
        let (player, view) = (self.player(layer), self.context.view());
        let is_frozen =
            player != NONE && view.agent.waiting.has_stack() && view.is_suspended(player);
        // A frozen fade would never bring a suspended clip back on show.
        let is_back = is_frozen && view.time_in(player) > Some(0);
        let cued = self.mixer(layer).replace_cue(None);
        let is_new = self.mixer(layer).player() != Some(player);
        if is_new {
            let target = if player == NONE { ROOT } else { player };
            let length = if is_back {
                0
            } else {
                cued.unwrap_or_else(|| self.cue(target, &Cause::NONE)).length
            };
            self.start_fade(layer, player, length);
            self.aim(player, true);
        }
        if self.mixer(layer).moments().is_some_and(|it| it.is_frozen != is_frozen)
            && let Some(moments) = self.rebase(layer)
        {
            self.mixer(layer).set_moments(Moments { is_frozen, ..moments });
        }
        (!is_new && !is_frozen).then_some(player)
    }

    /// The innermost state with a clip in this layer, and the first of those. A suspended one counts
    /// until a state with a clip is pushed over it.
    fn player(&self, layer: u32) -> Ix {
        let view = self.context.view();
        let depth = |state: Ix| {
            Some((view.chart.motion(state).filter(|it| it.layer == layer)?.depth, Reverse(state)))
        };
        let best = view.active().filter_map(depth).max();
        if !view.agent.waiting.has_stack() {
            return best.map_or(NONE, |(_, Reverse(state))| state);
        }
        let suspended =
            view.agent.waiting.stack.all().map(|it| it.state).filter(|&it| depth(it).is_some());
        let rivals = view.active().filter(|&it| depth(it).is_some()).chain(suspended.clone());
        let seen = suspended
            .filter(|&state| !rivals.clone().any(|other| view.is_pushed_over(other, state)));
        seen.filter_map(depth).chain(best).max().map_or(NONE, |(_, Reverse(state))| state)
    }

    /// Takes the weights of this moment as the start. With no player they stay as they are, and
    /// the layer fades as a whole.
    fn start_fade(&mut self, layer: u32, player: Ix, fade_length: Nanos) {
        let (now, table) = (self.context.agent.now, self.layer(layer));
        let old = self.rebase(layer);
        let mut mixer = self.mixer(layer);
        let goal = if player == NONE { 0.0 } else { 1.0 };
        let presence = old.map_or(goal, |old| mixer.presence().at(old.progress(now)));
        for position in 0..table.clips.len() {
            let frozen = mixer.track(position).zip(old).and_then(|(track, old)| {
                let from = track.weight.at(old.progress(now));
                let weight = Ramp { from, to: if player == NONE { from } else { 0.0 } };
                (from > 0.0 && presence > 0.0).then_some(Track { weight, ..track })
            });
            mixer.set_track(position, frozen);
        }
        mixer.set_player(Some(player));
        mixer.set_presence(Ramp { from: presence, to: goal });
        mixer.set_moments(Moments { fade_start: now, fade_length, anchor: now, is_frozen: false });
    }

    /// Moves each track's `time` on to now, so that its rate can change.
    pub(super) fn rebase(&mut self, layer: u32) -> Option<Moments> {
        self.host.layer_will_change(Played { shown: Shown::of(self.context.view()), layer });
        let (clips, now) = (&self.context.chart.animation.clips, self.context.agent.now);
        let table = self.layer(layer);
        let mut mixer = self.mixer(layer);
        let moments = mixer.moments()?;
        for (position, &clip) in table.clips.iter().enumerate() {
            if let Some(track) = mixer.track(position) {
                let time = moments.time(track, clips[clip as usize], now);
                mixer.set_track(position, Some(Track { time, ..track }));
            }
        }
        // A frozen fade goes on from where it stood.
        let moments = Moments {
            fade_start: moments.fade_start + (now - moments.clock(now)),
            anchor: now,
            ..moments
        };
        mixer.set_moments(moments);
        Some(moments)
    }

    /// The fade that the transition under way gives.
    fn fade_of(&self, cause: &Cause) -> Option<&'a Duration> {
        self.context.chart.transitions.get(cause.row?.transition as usize)?.fade.as_deref()
    }

    pub(super) fn layer(&self, layer: u32) -> &'a Layer {
        &self.context.chart.animation.layers[layer as usize]
    }

    pub(super) fn mixer(&mut self, layer: u32) -> Mixer<&mut [Nanos]> {
        Mixer::of_mut(self.layer(layer), &mut self.context.agent.cells)
    }
}
