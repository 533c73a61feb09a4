//! A map from names, which keeps them in order and numbers them.

use std::borrow::Cow;
use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// Up to this many entries are found through `buckets`, which costs no allocation and no reading
/// of whole names. Most scopes have no more.
const FEW: usize = 64;
const BUCKETS: usize = 2 * FEW;

/// A map from names that numbers them in the order of their insertion, as `co_names` does.
#[derive(Clone, Debug)]
pub struct NameMap<'a, V> {
    entries: Vec<Entry<'a, V>>,
    /// An open-addressed table of numbers that count from 1.
    buckets: [u8; BUCKETS],
    index: HashTable<u32>,
}

#[derive(Clone, Debug)]
struct Entry<'a, V> {
    name: Cow<'a, str>,
    value: V,
}

impl<V> Default for NameMap<'_, V> {
    fn default() -> Self {
        Self { entries: Vec::new(), buckets: [0; BUCKETS], index: HashTable::new() }
    }
}

#[inline]
fn hash_of(name: &str) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(name.as_bytes());
    hasher.finish()
}

/// A bucket that tells most names apart, and takes no branch on their length.
#[inline]
fn bucket_of(name: &str) -> usize {
    let (bytes @ [first, ..], Some(last)) = (name.as_bytes(), name.as_bytes().last()) else {
        return 0;
    };
    let [first, middle, last] = [*first, bytes[bytes.len() / 2], *last].map(usize::from);
    (first * 9 + middle * 5 + last * 3 + bytes.len() * 8) % BUCKETS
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
        self.find(name).ok()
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
        let position =
            self.find(&name).unwrap_or_else(|bucket| self.push(bucket, Entry { name, value }));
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

    /// Removes every name. The entries keep their memory, while the index is dropped, since
    /// clearing it would take time in proportion to the largest it has been.
    #[inline]
    pub fn clear(&mut self) {
        if !self.entries.is_empty() {
            self.entries.clear();
            (self.buckets, self.index) = ([0; BUCKETS], HashTable::new());
        }
    }

    /// The number of `name`, or else the bucket that is free for it.
    #[inline(always)]
    fn find(&self, name: &str) -> Result<usize, usize> {
        if self.entries.len() > FEW {
            return self.indexed_position(name).ok_or(0);
        }
        let mut bucket = bucket_of(name);
        loop {
            let position = usize::from(self.buckets[bucket]).wrapping_sub(1);
            match self.entries.get(position) {
                None => return Err(bucket),
                Some(entry) if entry.name == name => return Ok(position),
                Some(_) => bucket = (bucket + 1) % BUCKETS,
            }
        }
    }

    #[inline(never)]
    fn indexed_position(&self, name: &str) -> Option<usize> {
        let is_it = |&position: &u32| self.entries[position as usize].name == name;
        self.index.find(hash_of(name), is_it).map(|&position| position as usize)
    }

    #[inline]
    fn push(&mut self, bucket: usize, entry: Entry<'a, V>) -> usize {
        let position = self.entries.len();
        if position == self.entries.capacity() {
            self.entries.reserve(position.max(FEW / 8));
        }
        self.entries.push(entry);
        if position < FEW {
            self.buckets[bucket % BUCKETS] = position as u8 + 1;
        } else {
            self.extend_index();
        }
        position
    }

    #[inline(never)]
    fn extend_index(&mut self) {
        let hash_at = |&position: &u32| hash_of(&self.entries[position as usize].name);
        if self.index.is_empty() {
            self.index.reserve(3 * FEW, hash_at);
        }
        for position in self.index.len() as u32..self.entries.len() as u32 {
            self.index.insert_unique(hash_at(&position), position, hash_at);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_any_count_of_names_that_share_a_bucket() {
        let names: Vec<_> = (0..3 * FEW).map(|number| format!("a{number:03}_middle_a")).collect();
        let mut map = NameMap::default();
        for _ in 0..2 {
            for (number, name) in names.iter().enumerate() {
                assert_eq!(map.position(name), None);
                assert_eq!(map.get_or_insert(name.into(), ()).0, number);
                assert!((0..=number).all(|known| map.position(&names[known]) == Some(known)));
            }
            map.clear();
        }
    }
}
