//! Decides what plays in each layer, and sets the animator values.

use super::{
    Cause, Host, Run, active,
    mixer::{Cue, Mixer, Moments, Ramp, Track},
};
use crate::{
    chart::{DEFAULT_FADE, Ix, Layer, Look, Motion, NONE, Point, ROOT, time_to_play},
    expr::Expr,
    time::Nanos,
    value::{Type, Value},
};

/// Keeps a clip's time within reach of the clock's type.
const FASTEST: f32 = 1e6;

impl<'a> Run<'a> {
    pub(super) fn enter_look(&mut self, state: Ix, look: &Look, cause: Cause, host: &impl Host) {
        let animation = &self.chart.animation;
        for (index, value, ty) in &look.values {
            let value = Value::from_bits(self.evaluate(value, None, host), *ty);
            let bits = value.bits_as(animation.value_types[*index as usize]).unwrap_or(0);
            self.agent.cells[(animation.first_value + index) as usize] = bits.into();
        }
        if let Some(motion) = look.motion.as_ref().filter(|it| self.player(it.layer) == state) {
            // A transition's fade carries on through states that play nothing.
            let carried = self.mixer(motion.layer).replace_cue(None).filter(|cue| cue.is_override);
            let cue = carried.filter(|_| cause.fade.is_none());
            let cue = cue.unwrap_or_else(|| self.cue(state, cause, host));
            self.mixer(motion.layer).replace_cue(Some(cue));
            self.agent.status.is_settled = false;
        }
    }

    pub(super) fn exit_look(&mut self, state: Ix, look: &Look, cause: Cause, host: &impl Host) {
        for (index, ..) in look.values.iter().filter(|(.., ty)| *ty == Type::Bool) {
            self.agent.cells[(self.chart.animation.first_value + index) as usize] = 0;
        }
        if let Some(&Motion { layer, .. }) = look.motion.as_ref()
            && (self.mixer(layer).player() == Some(state) || self.player(layer) == state)
        {
            let cue = self.cue(cause.targets.first().copied().unwrap_or(state), cause, host);
            let mut mixer = self.mixer(layer);
            mixer.replace_cue(Some(cue));
            mixer.set_player(mixer.player().filter(|&player| player != state));
            self.agent.status.is_settled = false;
        }
    }

    /// The fade that leads to `target`.
    fn cue(&mut self, target: Ix, cause: Cause, host: &impl Host) -> Cue {
        let chart = self.chart;
        let own = |state: Ix| chart.states[usize::from(state)].look.as_ref()?.fade.as_ref();
        let fade = cause.fade.or_else(|| chart.tree.lineage(target).find_map(own));
        let length = fade.map_or(DEFAULT_FADE, |fade| self.measure(fade, None, host));
        Cue { length, is_override: cause.fade.is_some() }
    }

    /// Brings each layer in line with the active states. Waiting for the machine to settle keeps
    /// a state that is only passed through from being seen.
    #[inline(never)]
    pub(super) fn animate(&mut self, host: &impl Host) {
        for layer in 0..self.chart.animation.layers.len() as u32 {
            if !self.change_player(layer, host) {
                let player = self.player(layer);
                self.aim(player, false, host);
            }
        }
    }

    /// Starts a fade if another state is to play, and returns whether it did.
    pub(super) fn change_player(&mut self, layer: u32, host: &impl Host) -> bool {
        let player = self.player(layer);
        let cued = self.mixer(layer).replace_cue(None);
        if self.mixer(layer).player() == Some(player) {
            return false;
        }
        let target = if player == NONE { ROOT } else { player };
        let Cue { length, .. } = cued.unwrap_or_else(|| self.cue(target, Cause::NONE, host));
        self.start_fade(layer, player, length);
        self.aim(player, true, host);
        true
    }

    /// The innermost active state with a clip in this layer, and the first of those.
    fn player(&self, layer: u32) -> Ix {
        let motions = active(self.chart, &self.agent.slots)
            .filter_map(|state| Some((state, self.chart.motion(state)?)));
        let in_layer = motions.rev().filter(|(_, motion)| motion.layer == layer);
        in_layer.max_by_key(|(_, motion)| motion.depth).map_or(NONE, |(state, _)| state)
    }

    /// Takes the weights of this moment as the start. With no player they stay as they are, and
    /// the layer fades as a whole.
    fn start_fade(&mut self, layer: u32, player: Ix, fade_length: Nanos) {
        let (now, table) = (self.agent.status.now, self.layer(layer));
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
    fn aim(&mut self, player: Ix, is_new: bool, host: &impl Host) {
        let Some(motion) = self.chart.motion(player) else { return };
        let (clips, now) = (&self.chart.animation.clips, self.agent.status.now);
        let (mix, speed) = self.read_motion(motion, host);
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
        let (clips, now) = (&self.chart.animation.clips, self.agent.status.now);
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

    /// How long a share of a state's motion takes, as its expressions stand now.
    pub(super) fn measure_share(&self, share: f64, state: Ix, host: &impl Host) -> Option<Nanos> {
        let motion = self.chart.motion(state)?;
        let (mix, speed) = self.read_motion(motion, host);
        Some(time_to_play(share, motion.cycle(mix, &self.chart.animation.clips)?, speed))
    }

    fn read_motion(&self, motion: &Motion, host: &impl Host) -> ([(Point, f32); 2], f32) {
        let read = |expr: &Expr| f32::from_bits(self.evaluate(expr, None, host));
        let speed = Some(read(&motion.speed)).filter(|speed| !speed.is_nan()).unwrap_or(0.0);
        (motion.mix(read(&motion.position)), speed.clamp(-FASTEST, FASTEST))
    }

    fn layer(&self, layer: u32) -> &'a Layer {
        &self.chart.animation.layers[layer as usize]
    }

    pub(super) fn mixer(&mut self, layer: u32) -> Mixer<&mut [Nanos]> {
        Mixer::of_mut(self.layer(layer), &mut self.agent.cells)
    }
}
