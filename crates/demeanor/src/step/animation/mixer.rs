//! One layer's clips, as they stand in an agent's cells.
//!
//! Weights and times are straight lines from the last change. So nothing is written as time
//! passes, an agent can sleep while it fades, and the frame rate makes no difference.

use crate::{
    chart::{Clip, Ix, Layer, UNSET},
    time::{NEVER, Nanos},
};

// The cells before those of the tracks.
/// The state whose motion plays. `NONE` if none does, and `UNSET` if that has to be found anew.
const PLAYER: usize = 0;
/// The [`Cue`] that the changes of this instant gave. An override is stored as its complement.
const CUE: usize = 1;
const FADE_START: usize = 2;
/// In a frozen layer, it is stored as its complement.
const FADE_LENGTH: usize = 3;
/// The moment at which the tracks had their `time`.
const ANCHOR: usize = 4;
const PRESENCE: usize = 5;
/// A bit for each of the first tracks that is set, so that reading passes the others by. The
/// highest bit is always set, as it is in `UNSET`, and stands for all later tracks.
const IN_USE: usize = 6;
pub(super) const LISTED_TRACKS: usize = 63;

pub(crate) struct Mixer<C> {
    cells: C,
}

/// A weight at the start and at the end of the fade.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Ramp {
    pub from: f32,
    pub to: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Track {
    pub weight: Ramp,
    pub time: Nanos,
    /// Seconds of the clip in each second.
    pub rate: f32,
}

/// The length of a fade that starts once the machine has settled.
#[derive(Clone, Copy)]
pub(crate) struct Cue {
    pub length: Nanos,
    /// Whether a transition gave it, rather than a state.
    pub is_override: bool,
}

/// When a layer last changed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Moments {
    pub fade_start: Nanos,
    pub fade_length: Nanos,
    pub anchor: Nanos,
    /// Whether its clips and its fade stand still, as they were at `anchor`.
    pub is_frozen: bool,
}

impl Ramp {
    #[inline]
    pub fn at(self, progress: f32) -> f32 {
        self.from * (1.0 - progress) + self.to * progress
    }

    #[inline]
    fn from_cell(cell: Nanos) -> Self {
        Self { from: f32::from_bits((cell >> 32) as u32), to: f32::from_bits(cell as u32) }
    }

    fn to_cell(self) -> Nanos {
        Nanos::from(self.from.to_bits()) << 32 | Nanos::from(self.to.to_bits())
    }
}

impl Moments {
    /// The moment that it shows.
    #[inline]
    pub fn clock(self, now: Nanos) -> Nanos {
        if self.is_frozen { self.anchor } else { now }
    }

    /// How far the fade has come, from 0 to 1.
    #[inline]
    pub fn progress(self, now: Nanos) -> f32 {
        match self.clock(now) - self.fade_start {
            elapsed if elapsed >= self.fade_length => 1.0,
            elapsed => (elapsed as f64 / self.fade_length as f64) as f32,
        }
    }

    #[inline]
    pub fn time(self, track: Track, clip: Clip, now: Nanos) -> Nanos {
        clip.fold(self.unfolded_time(track, now))
    }

    #[inline]
    pub fn unfolded_time(self, track: Track, now: Nanos) -> Nanos {
        let played = (self.clock(now) - self.anchor) as f64 * f64::from(track.rate);
        // The same as `round`, which is a call into the C library on most processors.
        let played = (played + 0.5_f64.next_down().copysign(played)) as Nanos;
        track.time.saturating_add(played)
    }
}

impl Mixer<()> {
    /// `cells` start with the layer's.
    #[inline]
    pub(super) fn of(cells: &[Nanos]) -> Mixer<&[Nanos]> {
        Mixer { cells }
    }

    pub fn of_mut<'a>(layer: &Layer, cells: &'a mut [Nanos]) -> Mixer<&'a mut [Nanos]> {
        Mixer { cells: &mut cells[layer.first_cell as usize..][..layer.cells()] }
    }
}

impl<C: std::ops::Deref<Target = [Nanos]>> Mixer<C> {
    #[inline]
    pub fn player(&self) -> Option<Ix> {
        self.cells[PLAYER].try_into().ok()
    }

    /// `None` until the layer has first been looked at.
    #[inline]
    pub fn moments(&self) -> Option<Moments> {
        let [fade_start, fade_length, anchor] =
            [FADE_START, FADE_LENGTH, ANCHOR].map(|cell| self.cells[cell]);
        (anchor != UNSET).then_some(Moments {
            fade_start,
            fade_length: fade_length.max(!fade_length),
            anchor,
            is_frozen: fade_length < 0,
        })
    }

    #[inline]
    pub(super) fn tracks_in_use(&self) -> u64 {
        self.cells[IN_USE] as u64
    }

    /// How much the layer counts as a whole.
    #[inline]
    pub fn presence(&self) -> Ramp {
        Ramp::from_cell(self.cells[PRESENCE])
    }

    #[inline]
    pub fn track(&self, track: usize) -> Option<Track> {
        let &[time, weight, rate] =
            self.cells[Layer::HEADER + Layer::PER_TRACK * track..].first_chunk()?;
        let rate = f32::from_bits(rate as u32);
        (time != UNSET).then(|| Track { weight: Ramp::from_cell(weight), time, rate })
    }
}

impl Mixer<&mut [Nanos]> {
    pub fn set_player(&mut self, player: Option<Ix>) {
        self.cells[PLAYER] = player.map_or(UNSET, Nanos::from);
    }

    pub fn replace_cue(&mut self, cue: Option<Cue>) -> Option<Cue> {
        let encode =
            |cue: Cue| if cue.is_override { !cue.length.min(NEVER - 1) } else { cue.length };
        let old = std::mem::replace(&mut self.cells[CUE], cue.map_or(UNSET, encode));
        (old != UNSET).then_some(Cue { length: old.max(!old), is_override: old < 0 })
    }

    pub fn set_moments(&mut self, Moments { fade_start, fade_length, anchor, is_frozen }: Moments) {
        let fade_length = if is_frozen { !fade_length } else { fade_length };
        self.cells[FADE_START..=ANCHOR].copy_from_slice(&[fade_start, fade_length, anchor]);
    }

    pub fn set_presence(&mut self, presence: Ramp) {
        self.cells[PRESENCE] = presence.to_cell();
    }

    pub fn set_track(&mut self, position: usize, track: Option<Track>) {
        let cells = track.map_or([UNSET; Layer::PER_TRACK], |Track { weight, time, rate }| {
            [time, weight.to_cell(), rate.to_bits().into()]
        });
        if position < LISTED_TRACKS {
            self.cells[IN_USE] =
                self.cells[IN_USE] & !(1 << position) | i64::from(track.is_some()) << position;
        }
        self.cells[Layer::HEADER + Layer::PER_TRACK * position..][..Layer::PER_TRACK]
            .copy_from_slice(&cells);
    }
}
