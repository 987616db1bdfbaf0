//! The names of one kind of thing in a chart.

use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, Hasher},
};

use smallvec::SmallVec;
use smol_str::SmolStr;

use crate::{error::Diagnostic, name::Key};

/// A map whose keys are hashes or small numbers already.
pub(crate) type QuickMap<K, V> = HashMap<K, V, BuildHasherDefault<Spreader>>;

/// Names by index. A name may occur more than once, and an entry may have had others before.
#[derive(Clone, Default)]
pub(crate) struct Names {
    list: Vec<(SmolStr, Key)>,
    /// A name whose key another name has taken is under the next free key.
    meanings: QuickMap<Key, Meaning>,
    /// The keys of the former names, each with its entry.
    former: Vec<(u32, Key)>,
}

#[derive(Clone)]
struct Meaning {
    name: SmolStr,
    now: SmallVec<[u32; 2]>,
    formerly: SmallVec<[u32; 2]>,
    /// The entry, if the key can stand for nothing else.
    only: Option<u32>,
}

impl Names {
    pub fn push(&mut self, name: &str) -> u32 {
        let index = self.push_unlisted(name);
        self.add_meaning(name, index).now.push(index);
        index
    }

    /// Adds an entry that cannot be looked up.
    pub fn push_unlisted(&mut self, name: &str) -> u32 {
        self.list.push((name.into(), Key::of(name)));
        self.list.len() as u32 - 1
    }

    pub fn intern(&mut self, name: &str) -> u32 {
        self.first(name).unwrap_or_else(|| self.push(name))
    }

    /// Notes a name that an entry had in an earlier chart. Returns `false` if another had it too.
    pub fn add_former(&mut self, name: &str, index: u32) -> bool {
        self.former.push((index, Key::of(name)));
        let formerly = &mut self.add_meaning(name, index).formerly;
        formerly.extend((formerly.last() != Some(&index)).then_some(index));
        formerly.len() == 1
    }

    fn add_meaning(&mut self, name: &str, index: u32) -> &mut Meaning {
        let mut key = Key::of(name);
        while let Some(other) = self.meanings.get_mut(&key).filter(|it| it.name != name) {
            (other.only, key) = (None, Key(key.0.wrapping_add(1)));
        }
        let new = || Meaning {
            name: name.into(),
            now: SmallVec::new(),
            formerly: SmallVec::new(),
            only: Some(index),
        };
        let meaning = self.meanings.entry(key).or_insert_with(new);
        meaning.only.take_if(|only| *only != index);
        meaning
    }

    /// Keeps [`only`](Self::only) from finding an entry by its name.
    pub fn hide(&mut self, index: u32) {
        let meaning = self.meanings.get_mut(&self.key(index));
        meaning.and_then(|meaning| meaning.only.take_if(|only| *only == index));
    }

    fn meaning(&self, name: &str) -> Option<&Meaning> {
        let keys = (Key::of(name).0..=u64::MAX).chain(0..).map(Key);
        keys.map_while(|key| self.meanings.get(&key)).find(|meaning| meaning.name == name)
    }

    /// The entries that have this name, in order.
    pub fn all(&self, name: &str) -> &[u32] {
        self.meaning(name).map_or(&[], |meaning| &meaning.now)
    }

    /// The entries that had this name in an earlier chart.
    pub fn all_formerly(&self, name: &str) -> &[u32] {
        self.meaning(name).map_or(&[], |meaning| &meaning.formerly)
    }

    /// The entries that have or had the name with this key.
    pub fn all_with(&self, key: Key) -> impl Iterator<Item = u32> + Clone {
        self.meanings
            .get(&key)
            .into_iter()
            .flat_map(|it| it.now.iter().chain(&it.formerly))
            .copied()
    }

    pub fn former_keys(&self, index: u32) -> impl Iterator<Item = Key> {
        self.former.iter().filter(move |(entry, _)| *entry == index).map(|(_, key)| *key)
    }

    pub fn first(&self, name: &str) -> Option<u32> {
        self.all(name).first().copied()
    }

    pub fn formerly(&self, name: &str) -> Option<u32> {
        self.all_formerly(name).first().copied()
    }

    pub fn now_or_formerly(&self, name: &str) -> Option<u32> {
        self.first(name).or_else(|| self.formerly(name))
    }

    /// The first entry of this name, or a problem that calls it a `what`.
    pub fn find(&self, what: &str, name: &str) -> Result<u32, Diagnostic> {
        self.first(name).ok_or_else(|| Diagnostic::unknown(what, name, self.iter()))
    }

    /// The entry that has or had the name with this key, if there is just one.
    #[inline]
    pub fn only(&self, key: Key) -> Option<u32> {
        self.meanings.get(&key)?.only
    }

    /// Like [`only`](Self::only), for text that may come from anywhere, and so is compared too.
    #[inline(always)]
    pub fn only_called(&self, name: &str) -> Option<u32> {
        self.meanings.get(&Key::of(name)).filter(|meaning| meaning.name.as_str() == name)?.only
    }

    #[inline]
    pub fn get(&self, index: impl Into<u32>) -> &str {
        &self.list[index.into() as usize].0
    }

    #[inline]
    pub fn key(&self, index: impl Into<u32>) -> Key {
        self.list[index.into() as usize].1
    }

    #[inline]
    pub fn try_key(&self, index: u32) -> Option<Key> {
        Some(self.list.get(index as usize)?.1)
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.list.iter().map(|(name, _)| name.as_str())
    }
}

/// Spreads a number's bits, since a map looks only at the highest and the lowest.
#[derive(Default)]
pub(crate) struct Spreader(u64);

impl Hasher for Spreader {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    #[inline]
    fn write_u64(&mut self, number: u64) {
        self.0 = (self.0 ^ number).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
