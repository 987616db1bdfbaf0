//! Decides what plays in each layer, and sets the animator values.

use super::mixer::{Cue, Mixer, Moments, Ramp, Track};
use crate::{
    chart::{Appearance, DEFAULT_FADE, Duration, Ix, Layer, Motion, NONE, Point, ROOT},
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
        if let Some(motion) = appearance.motion.as_ref().filter(|it| self.player(it.layer) == state)
        {
            // A transition's fade carries on through states that play nothing.
            let carried = self.mixer(motion.layer).replace_cue(None).filter(|cue| cue.is_override);
            let cue = carried.filter(|_| self.fade_of(cause).is_none());
            let cue = cue.unwrap_or_else(|| self.cue(state, cause));
            self.mixer(motion.layer).replace_cue(Some(cue));
            self.context.agent.rest.disturb();
        }
    }

    pub fn exit(&mut self, state: Ix, appearance: &Appearance, cause: &Cause) {
        for (index, ..) in appearance.values.iter().filter(|(.., ty)| *ty == Type::Bool) {
            self.context.agent[self.context.chart.animation.first_value + index] = 0;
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
            if !self.change_player(layer) {
                let player = self.player(layer);
                self.aim(player, false);
            }
        }
    }

    /// Starts a fade if another state is to play, and returns whether it did.
    pub fn change_player(&mut self, layer: u32) -> bool {
        let player = self.player(layer);
        let cued = self.mixer(layer).replace_cue(None);
        if self.mixer(layer).player() == Some(player) {
            return false;
        }
        let target = if player == NONE { ROOT } else { player };
        let Cue { length, .. } = cued.unwrap_or_else(|| self.cue(target, &Cause::NONE));
        self.start_fade(layer, player, length);
        self.aim(player, true);
        true
    }

    /// The innermost active state with a clip in this layer, and the first of those.
    fn player(&self, layer: u32) -> Ix {
        let motions = self
            .context
            .view()
            .active()
            .filter_map(|state| Some((state, self.context.chart.motion(state)?)));
        let in_layer = motions.rev().filter(|(_, motion)| motion.layer == layer);
        in_layer.max_by_key(|(_, motion)| motion.depth).map_or(NONE, |(state, _)| state)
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
        mixer.set_moments(Moments { fade_start: now, fade_length, anchor: now });
    }

    /// Gives a player's clips the weights and rates that its expressions now call for.
    fn aim(&mut self, player: Ix, is_new: bool) {
        let Some(motion) = self.context.chart.motion(player) else { return };
        let (clips, now) = (&self.context.chart.animation.clips, self.context.agent.now);
        let (mix, speed) = self.context.reader(self.host).read_motion(motion);
        let cycle = motion.cycle(mix, clips).filter(|&cycle| cycle > 0.0);
        // Its length in cycles. Where lengths are unknown, all clips keep the same time.
        let scale = |point: &Point| {
            cycle.zip(clips[point.clip as usize].length).map_or(1.0, |(all, own)| own as f64 / all)
        };
        let goal = |point: &Point| {
            let shares = mix.iter().filter(|(other, _)| other.track == point.track);
            let weight = shares.fold(0.0, |sum, (_, share)| sum + share);
            (weight, (f64::from(speed) * scale(point)) as f32)
        };
        let mixer = self.mixer(motion.layer);
        let is_aimed = |point: &Point| {
            mixer
                .track(point.track)
                .is_some_and(|track| (track.weight.to, track.rate) == goal(point))
        };
        if !is_new && motion.points.iter().all(is_aimed) {
            return;
        }

        let Some(moments) = self.rebase(motion.layer) else { return };
        let tracks = self.layer(motion.layer).clips.len();
        let mut mixer = self.mixer(motion.layer);
        // With nothing to fade from, the first clip has its full weight at once.
        let is_steady =
            (0..tracks).filter_map(|at| mixer.track(at)).all(|it| it.weight.from == it.weight.to);
        // The heaviest clip that goes on sets the phase for the others.
        let going_on = motion.points.iter().filter_map(|point| {
            let goes_on = scale(point) > 0.0 && (!is_new || clips[point.clip as usize].loops);
            Some((point, mixer.track(point.track).filter(|_| goes_on)?))
        });
        let weight =
            |track: &Track| track.weight.at(if is_new { 0.0 } else { moments.progress(now) });
        let leader = going_on.max_by(|(_, a), (_, b)| weight(a).total_cmp(&weight(b)));
        let start = if speed < 0.0 { cycle.unwrap_or(0.0) } else { 0.0 };
        let phase = leader.map_or(start, |(point, track)| track.time as f64 / scale(point));
        for point in &motion.points {
            let (to, rate) = goal(point);
            let kept = mixer.track(point.track).map_or(0.0, |track| track.weight.from);
            let weight = Ramp { from: if is_steady { to } else { kept }, to };
            let time = (phase * scale(point)).round() as Nanos;
            mixer.set_track(point.track, Some(Track { weight, time, rate }));
        }
    }

    /// Moves each track's `time` on to now, so that its rate can change.
    fn rebase(&mut self, layer: u32) -> Option<Moments> {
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
        mixer.set_moments(Moments { anchor: now, ..moments });
        Some(moments)
    }

    /// The fade that the transition under way gives.
    fn fade_of(&self, cause: &Cause) -> Option<&'a Duration> {
        self.context.chart.transitions.get(cause.row?.transition as usize)?.fade.as_deref()
    }

    fn layer(&self, layer: u32) -> &'a Layer {
        &self.context.chart.animation.layers[layer as usize]
    }

    fn mixer(&mut self, layer: u32) -> Mixer<&mut [Nanos]> {
        Mixer::of_mut(self.layer(layer), &mut self.context.agent.cells)
    }
}
