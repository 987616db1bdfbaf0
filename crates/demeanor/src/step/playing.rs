//! What an agent shows: its clips and its animator values.

use super::mixer::Mixer;
use crate::{
    chart::{Chart, ClipId, LayerId, Named},
    time::{self, Nanos},
    value::Value,
};

/// A clip that has weight, or is about to gain some.
///
/// ```
/// use demeanor::{Chart, Machine, StateDef};
///
/// let chart = Chart::builder()
///     .state(StateDef::new("stand").clip("Stand"))
///     .state(StateDef::new("walk").clip("Walk").fade(0.4))
///     .build()?;
/// let mut hero = Machine::new(chart);
/// hero.goto("walk", &mut ())?;
/// hero.tick(0.1, &mut ())?;
/// let weights: Vec<_> = hero.clips().map(|playing| (playing.clip.name(), playing.weight)).collect();
/// assert_eq!(weights, [("Stand", 0.75), ("Walk", 0.25)]);
/// # Ok::<(), demeanor::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playing<'a> {
    /// The layer that it plays in.
    pub layer: Named<'a, LayerId>,
    /// The clip.
    pub clip: Named<'a, ClipId>,
    /// Its share of the layer. The weights of a layer's clips add up to 1.
    pub weight: f32,
    /// The seconds into the clip. If its length is known, this wraps round or stops at the end.
    pub time: f32,
    /// How much the layer counts as a whole. It fades to 0 when no active state has a clip in it.
    pub layer_weight: f32,
    /// The weight that it is fading to.
    pub target_weight: f32,
    /// The seconds until it is there.
    pub fade_left: f32,
}

pub(crate) fn clips<'a>(
    chart: &'a Chart,
    cells: &'a [Nanos],
    now: Nanos,
) -> impl Iterator<Item = Playing<'a>> {
    let animation = &chart.animation;
    animation.layers.iter().zip(0_u32..).flat_map(move |(layer, index)| {
        let mixer = Mixer::of(layer, cells);
        layer.clips.iter().enumerate().filter_map(move |(position, &clip)| {
            let (track, moments) = (mixer.track(position)?, mixer.moments()?);
            let (progress, presence) = (moments.progress(now), mixer.presence());
            let (weight, layer_weight) = (track.weight.at(progress), presence.at(progress));
            let is_seen = weight + track.weight.to > 0.0 && layer_weight + presence.to > 0.0;
            is_seen.then(|| Playing {
                layer: chart.named(index),
                clip: chart.named(clip),
                weight,
                time: time::seconds(moments.time(track, animation.clips[clip as usize], now)),
                layer_weight,
                target_weight: track.weight.to,
                fade_left: time::seconds((moments.fade_length - (now - moments.fade_start)).max(0)),
            })
        })
    })
}

pub(crate) fn animator_values<'a>(
    chart: &'a Chart,
    cells: &'a [Nanos],
) -> impl Iterator<Item = (&'a str, Value)> {
    let animation = &chart.animation;
    let values = cells[animation.first_value as usize..].iter().zip(&animation.value_types);
    animation.value_names.iter().zip(values.map(|(&cell, &ty)| Value::from_bits(cell as u32, ty)))
}
