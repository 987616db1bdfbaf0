//! Checksums that are the same on every computer and in every release.

use std::collections::BTreeMap;

use super::{
    CrowdRecord, LayerRecord, Queue, Record, RequestRecord, Spelt, StateRecord, TrackRecord,
    TransitionRecord, TreeRecord,
};
use crate::{chart::Identity, random};

/// Finds accidents, not cheats.
#[derive(Default)]
pub(crate) struct Digest(pub u64);

impl Digest {
    #[inline]
    pub fn word(&mut self, word: u64) {
        self.0 = random::mix(self.0.rotate_left(5) ^ word).wrapping_add(1);
    }

    fn add(&mut self, part: &impl Part) {
        part.feed(self);
    }
}

/// 32 bits, which a number in any JSON reader holds.
pub(super) fn of_machine(record: &Record) -> u32 {
    let mut digest = Digest::default();
    digest.add(record);
    digest.0 as u32
}

pub(super) fn of_crowd(CrowdRecord { time, seed, generations, free, agents }: &CrowdRecord) -> u32 {
    let mut digest = Digest::default();
    digest.add(&((time, seed), (generations, free)));
    agents.iter().for_each(|agent| digest.add(&(&agent.machine, &agent.true_guards)));
    digest.0 as u32
}

/// Unlike `Hash`, this promises what it feeds.
trait Part {
    fn feed(&self, digest: &mut Digest);
}

macro_rules! part {
    ($($type:ty, |$part:pat_param, $digest:ident| $body:expr;)*) => {$(
        impl Part for $type {
            fn feed(&self, $digest: &mut Digest) {
                let $part = self;
                $body;
            }
        }
    )*};
}

part! {
    bool, |value, digest| digest.word((*value).into());
    u16, |value, digest| digest.word((*value).into());
    u32, |value, digest| digest.word((*value).into());
    u64, |value, digest| digest.word(*value);
    i64, |value, digest| digest.word(*value as u64);
    String, |text, digest| text.bytes().map(u64::from).chain([u64::MAX]).for_each(|word| digest.word(word));
    Spelt, |Spelt(value), digest| digest.add(&(value.ty() as u32, value.bits()));
    Identity, |Identity { trigger, actions, timing, conditions }, digest| digest.add(&((trigger, actions), (timing, conditions)));
    Record, |Record { time, seed, draws, previous, params, states, history, transitions, trees, waiting, layers, animator }, digest| {
        digest.add(&(trees, (layers, animator)));
        digest.add(&((time, seed), (draws, previous)));
        digest.add(&((params, states), (history, (transitions, waiting))));
    };
    StateRecord, |StateRecord { path, kind, elapsed, past_first_frame, durations }, digest| {
        digest.add(&((path, *kind as u32), (elapsed, (past_first_frame, durations))));
    };
    TransitionRecord, |TransitionRecord { identity, to, fired_ago, cooldown_left }, digest| {
        digest.add(&((identity, to), (fired_ago, cooldown_left)));
    };
    TreeRecord, |TreeRecord { shape, flags, nodes }, digest| digest.add(&(shape, (flags, nodes)));
    LayerRecord, |LayerRecord { player, fade_elapsed, fade_length, weight, times_ago, clips }, digest| {
        digest.add(&((player, (fade_elapsed, fade_length)), (weight, (times_ago, clips))));
    };
    TrackRecord, |TrackRecord { weight, time, rate }, digest| digest.add(&(weight, (time, rate)));
    Queue, |queue, digest| match queue {
        Queue::Raised => digest.word(0),
        Queue::Sent => digest.word(1),
        Queue::Buffered { left } => digest.add(&(2_u64, left)),
        Queue::Delayed { left, id } => digest.add(&(3_u64, (left, id))),
    };
    RequestRecord, |request, digest| match request {
        RequestRecord::Event { name, owner, data } => digest.add(&((0_u64, name), (owner, data))),
        RequestRecord::Goto { state, force, reenter } => digest.add(&((1_u64, state), (force, reenter))),
    };
}

impl<T: Part> Part for &T {
    fn feed(&self, digest: &mut Digest) {
        (**self).feed(digest);
    }
}

impl<A: Part, B: Part> Part for (A, B) {
    fn feed(&self, digest: &mut Digest) {
        digest.add(&self.0);
        digest.add(&self.1);
    }
}

fn feed_all(parts: impl ExactSizeIterator<Item = impl Part>, digest: &mut Digest) {
    digest.word(parts.len() as u64);
    parts.for_each(|part| digest.add(&part));
}

impl<T: Part> Part for Option<T> {
    fn feed(&self, digest: &mut Digest) {
        feed_all(self.iter(), digest);
    }
}

impl<T: Part> Part for Vec<T> {
    fn feed(&self, digest: &mut Digest) {
        feed_all(self.iter(), digest);
    }
}

impl<T: Part> Part for BTreeMap<String, T> {
    fn feed(&self, digest: &mut Digest) {
        feed_all(self.iter(), digest);
    }
}
