//! Which parts of its clips an agent plays, for a binding whose clips have events of their own.

use super::{mixer::Ramp, playing::Shown};
use crate::{chart::ClipId, time::Nanos};

/// A part of a clip that was played at one speed.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    /// The clip.
    pub clip: ClipId,
    /// When it began and ended, by the agent's clock.
    pub moments: [Nanos; 2],
    /// The clip's time at those moments. It neither wraps round nor stops at the clip's ends.
    pub times: [Nanos; 2],
    /// The most weight that it had.
    pub weight: f32,
}

/// A layer that has played on since its last change.
#[derive(Clone, Copy)]
pub struct Played<'a> {
    pub(crate) shown: Shown<'a>,
    pub(crate) layer: u32,
}

impl Played<'_> {
    /// What had weight from `since`, or from that change if it is later, until now.
    pub(crate) fn stretches(self, since: Nanos) -> impl Iterator<Item = Stretch> {
        let (chart, now) = (self.shown.chart, self.shown.now);
        let layer = &chart.animation.layers[self.layer as usize];
        let mixer = self.shown.mixer(layer);
        layer.clips.iter().enumerate().filter_map(move |(position, &clip)| {
            let (moments, track) = (mixer.moments()?, mixer.track(position)?);
            let ramps: [Ramp; 2] = [track.weight, mixer.presence()];
            let (start, mut end) = (since.max(moments.anchor), moments.clock(now));
            if ramps.iter().any(|it| it.to == 0.0) {
                end = end.min(moments.fade_start.saturating_add(moments.fade_length));
            }
            let weight_at =
                |moment| ramps.iter().map(|it| it.at(moments.progress(moment))).product::<f32>();
            let weight = weight_at(start).max(weight_at(end));
            (start < end && weight > 0.0).then(|| Stretch {
                clip: chart.named::<ClipId>(clip).id(),
                moments: [start, end],
                times: [start, end].map(|moment| moments.unfolded_time(track, moment)),
                weight,
            })
        })
    }
}
