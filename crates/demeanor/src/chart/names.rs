use std::{
    collections::{BTreeSet, HashMap},
    hash::{BuildHasherDefault, Hasher},
};

use crate::{error::Diagnostic, name::Key};

/// The names of one kind of thing in a chart, by index. A name may occur more than once.
#[derive(Clone, Default)]
pub(crate) struct Names {
    list: Vec<(Box<str>, Key)>,
    by_text: HashMap<Box<str>, Vec<u32>>,
    /// `None` where several entries have the key, so that the text has to decide.
    by_key: HashMap<Key, Option<u32>, BuildHasherDefault<KeyHasher>>,
    lengths: BTreeSet<usize>,
    /// The names that entries had in earlier charts.
    former: HashMap<Box<str>, u32>,
}

impl Names {
    pub fn push(&mut self, name: &str) -> u32 {
        let index = self.push_unlisted(name);
        self.by_text.entry(name.into()).or_default().push(index);
        self.by_key.entry(self.key(index)).and_modify(|only| *only = None).or_insert(Some(index));
        index
    }

    /// Adds an entry that cannot be looked up.
    pub fn push_unlisted(&mut self, name: &str) -> u32 {
        self.list.push((name.into(), Key::of(name)));
        self.lengths.insert(name.len());
        self.list.len() as u32 - 1
    }

    pub fn intern(&mut self, name: &str) -> u32 {
        self.first(name).unwrap_or_else(|| self.push(name))
    }

    pub fn all(&self, name: &str) -> &[u32] {
        self.by_text.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn first(&self, name: &str) -> Option<u32> {
        self.all(name).first().copied()
    }

    /// Returns `false` if another entry had the name too.
    pub fn add_former(&mut self, name: &str, index: u32) -> bool {
        self.lengths.insert(name.len());
        self.former.insert(name.into(), index).is_none_or(|other| other == index)
    }

    /// The entry that had this name in an earlier chart.
    pub fn formerly(&self, name: &str) -> Option<u32> {
        self.former.get(name).copied()
    }

    /// The entry that has this name, or had it.
    pub fn now_or_formerly(&self, name: &str) -> Option<u32> {
        self.first(name).or_else(|| self.formerly(name))
    }

    /// Has an enum's variant look this entry up by its text, as a string does.
    pub fn forget_key(&mut self, index: u32) {
        self.by_key
            .entry(self.key(index))
            .and_modify(|only| only.take_if(|only| *only == index).map_or((), drop));
    }

    /// The first entry of this name, or a problem that calls it a `what`.
    pub fn find(&self, what: &str, name: &str) -> Result<u32, Diagnostic> {
        self.first(name).ok_or_else(|| Diagnostic::unknown(what, name, self.iter()))
    }

    #[inline]
    pub fn only(&self, key: Key) -> Option<u32> {
        *self.by_key.get(&key)?
    }

    #[inline]
    pub fn get(&self, index: impl Into<u32>) -> &str {
        &self.list[index.into() as usize].0
    }

    #[inline]
    pub fn key(&self, index: u32) -> Key {
        self.list[index as usize].1
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Whether any name is as long as this one, which is quicker to tell than whether it is there.
    pub fn may_have(&self, name: &str) -> bool {
        self.lengths.contains(&name.len())
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.list.iter().map(|(name, _)| &**name)
    }
}

/// A key is a hash already, so it needs only its halves mixed.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = key ^ (key << 32) ^ (key >> 32);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
