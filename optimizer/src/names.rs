//! A map from names, which keeps them in order and numbers them.

use std::borrow::Cow;
use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// Up to this many entries are searched one by one. Most scopes have no more.
const UNINDEXED: usize = 12;

/// A map from names that numbers them in the order of their insertion, as `co_names` does.
#[derive(Clone, Debug)]
pub struct NameMap<'a, V> {
    entries: Vec<Entry<'a, V>>,
    index: HashTable<u32>,
}

#[derive(Clone, Debug)]
struct Entry<'a, V> {
    name: Cow<'a, str>,
    hash: u32,
    value: V,
}

impl<V> Default for NameMap<'_, V> {
    fn default() -> Self {
        Self { entries: Vec::new(), index: HashTable::new() }
    }
}

#[inline]
fn hash_of(name: &str) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(name.as_bytes());
    hasher.finish() as u32
}

/// The table reads both ends of a hash.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<'a, V> NameMap<'a, V> {
    /// The number of names.
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no names.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The number of `name`.
    #[inline]
    pub fn position(&self, name: &str) -> Option<usize> {
        self.find(name, hash_of(name))
    }

    /// The value of `name`.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&V> {
        self.position(name).map(|position| &self.entries[position].value)
    }

    /// The value of `name`, to change.
    #[inline]
    pub fn get_mut(&mut self, name: &str) -> Option<&mut V> {
        self.position(name).map(|position| &mut self.entries[position].value)
    }

    /// The name and value with a number.
    #[inline]
    pub fn at(&self, position: usize) -> Option<(&Cow<'a, str>, &V)> {
        self.entries.get(position).map(|entry| (&entry.name, &entry.value))
    }

    /// The number and value of `name`, which is added with `value` if it is new.
    #[inline]
    pub fn get_or_insert(&mut self, name: Cow<'a, str>, value: V) -> (usize, &mut V) {
        let hash = hash_of(&name);
        let position =
            self.find(&name, hash).unwrap_or_else(|| self.push(Entry { name, hash, value }));
        (position, &mut self.entries[position].value)
    }

    /// Each name and value, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Cow<'a, str>, &V)> + Clone {
        self.entries.iter().map(|entry| (&entry.name, &entry.value))
    }

    /// Each name and value, in order, with the value to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&Cow<'a, str>, &mut V)> {
        self.entries.iter_mut().map(|entry| (&entry.name, &mut entry.value))
    }

    /// Removes every name, and keeps the memory.
    pub fn clear(&mut self) {
        self.entries.clear();
        self.index.clear();
    }

    #[inline]
    fn find(&self, name: &str, hash: u32) -> Option<usize> {
        let is_it = |entry: &Entry<'a, V>| entry.hash == hash && entry.name == name;
        if self.entries.len() <= UNINDEXED {
            return self.entries.iter().position(is_it);
        }
        let found =
            self.index.find(widen(hash), |&position| is_it(&self.entries[position as usize]));
        found.map(|&position| position as usize)
    }

    #[inline]
    fn push(&mut self, entry: Entry<'a, V>) -> usize {
        self.entries.push(entry);
        if self.entries.len() > UNINDEXED {
            self.extend_index();
        }
        self.entries.len() - 1
    }

    fn extend_index(&mut self) {
        let hash_at = |&position: &u32| widen(self.entries[position as usize].hash);
        if self.index.is_empty() {
            self.index.reserve(4 * UNINDEXED, hash_at);
        }
        for position in self.index.len() as u32..self.entries.len() as u32 {
            self.index.insert_unique(hash_at(&position), position, hash_at);
        }
    }
}
