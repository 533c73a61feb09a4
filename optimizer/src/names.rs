//! A map from names, which keeps them in order and numbers them.

use std::borrow::Cow;
use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;
use wide::u8x16;

/// Up to this many entries are found by their tags, with no table. Most scopes have no more.
const UNINDEXED: usize = 16;

/// A map from names that numbers them in the order of their insertion, as `co_names` does.
#[derive(Clone, Debug)]
pub struct NameMap<'a, V> {
    entries: Vec<Entry<'a, V>>,
    tags: [u8; UNINDEXED],
    index: HashTable<u32>,
}

#[derive(Clone, Debug)]
struct Entry<'a, V> {
    name: Cow<'a, str>,
    value: V,
}

impl<V> Default for NameMap<'_, V> {
    fn default() -> Self {
        Self { entries: Vec::new(), tags: [0; UNINDEXED], index: HashTable::new() }
    }
}

#[inline]
fn hash_of(name: &str) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(name.as_bytes());
    hasher.finish()
}

/// A byte that tells most names apart, and takes no branch on their length.
#[inline]
fn tag_of(name: &str) -> u8 {
    let (bytes @ [first, ..], Some(last)) = (name.as_bytes(), name.as_bytes().last()) else {
        return 0;
    };
    let [first, middle, last] = [*first, bytes[bytes.len() / 2], *last].map(usize::from);
    (first * 9 + middle * 5 + last * 3 + bytes.len() * 8) as u8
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
    #[inline(always)]
    pub fn position(&self, name: &str) -> Option<usize> {
        let is_it =
            |position: usize| self.entries.get(position).is_some_and(|entry| entry.name == name);
        if self.entries.len() > UNINDEXED {
            return self.indexed_position(name);
        }
        let equal = u8x16::from_array(self.tags).simd_eq(u8x16::splat(tag_of(name)));
        let mut candidates = equal.to_bitmask() & ((1 << self.entries.len()) - 1);
        while candidates != 0 {
            let position = candidates.trailing_zeros() as usize;
            if is_it(position) {
                return Some(position);
            }
            candidates &= candidates - 1;
        }
        None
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
    #[inline(always)]
    pub fn get_or_insert(&mut self, name: Cow<'a, str>, value: V) -> (usize, &mut V) {
        let position = self.position(&name).unwrap_or_else(|| self.push(name, value));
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

    #[inline(never)]
    fn indexed_position(&self, name: &str) -> Option<usize> {
        let is_it = |&position: &u32| self.entries[position as usize].name == name;
        self.index.find(hash_of(name), is_it).map(|&position| position as usize)
    }

    #[inline(never)]
    fn push(&mut self, name: Cow<'a, str>, value: V) -> usize {
        let position = self.entries.len();
        if position < UNINDEXED {
            self.tags[position] = tag_of(&name);
        }
        if position == 0 {
            self.entries.reserve(UNINDEXED / 2);
        }
        self.entries.push(Entry { name, value });
        if position >= UNINDEXED {
            self.extend_index();
        }
        position
    }

    fn extend_index(&mut self) {
        let hash_at = |&position: &u32| hash_of(&self.entries[position as usize].name);
        if self.index.is_empty() {
            self.index.reserve(4 * UNINDEXED, hash_at);
        }
        for position in self.index.len() as u32..self.entries.len() as u32 {
            self.index.insert_unique(hash_at(&position), position, hash_at);
        }
    }
}
