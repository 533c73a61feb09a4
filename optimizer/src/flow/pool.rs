//! The constants of one code object, with equal ones merged.

use std::fmt;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use pyast::value::has_nan;
use pyast::{Arena, Constant, stack};
use rustc_hash::FxBuildHasher;

/// Stands for a nested code object. What the number means is up to the compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CodeId(pub u32);

/// What `LOAD_CONST` can load: more than a tree's constants can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Const<'a> {
    /// A literal, or the result of folding.
    Value(Constant<'a>),
    /// A slice: its start, stop and step.
    Slice(&'a [Constant<'a>; 3]),
    /// A tuple that holds something other than values, as the index in `grid[1:, 0]` does.
    Tuple(&'a [Const<'a>]),
    /// A code object.
    Code(CodeId),
}

impl<'a> From<Constant<'a>> for Const<'a> {
    #[inline]
    fn from(value: Constant<'a>) -> Self {
        Self::Value(value)
    }
}

impl<'a> Const<'a> {
    /// The value, if a tree could hold it.
    #[inline]
    pub fn as_value(self) -> Option<Constant<'a>> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    /// The argument by which `LOAD_SMALL_INT` would load the constant.
    #[inline]
    pub(super) fn as_small_int(self) -> Option<u32> {
        let Self::Value(Constant::Int(value)) = self else { return None };
        u8::try_from(value.as_i64()?).ok().map(u32::from)
    }

    #[inline]
    fn holds_nan(&self) -> bool {
        match self {
            Self::Value(value) => has_nan(*value),
            Self::Slice(parts) => parts.iter().copied().any(has_nan),
            Self::Tuple(items) => stack::guard(|| items.iter().any(Self::holds_nan)),
            Self::Code(_) => false,
        }
    }
}

/// Writes what Python's `repr()` does. A code object shows only its number.
impl fmt::Display for Const<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(value) => write!(formatter, "{}", value.repr()),
            Self::Slice([start, stop, step]) => {
                write!(formatter, "slice({}, {}, {})", start.repr(), stop.repr(), step.repr())
            }
            Self::Tuple(items) => {
                formatter.write_str("(")?;
                for (index, item) in items.iter().enumerate() {
                    let separator = if index == 0 { "" } else { ", " };
                    stack::guard(|| write!(formatter, "{separator}{item}"))?;
                }
                formatter.write_str(if items.len() == 1 { ",)" } else { ")" })
            }
            Self::Code(CodeId(number)) => write!(formatter, "<code object {number}>"),
        }
    }
}

/// The constants that a graph's `LOAD_CONST` instructions refer to.
///
/// Equal constants share an index. Equality looks through tuples and frozensets, and keeps apart
/// `1`, `1.0` and `True`, and `0.0` and `-0.0`. A constant that holds a NaN equals no other.
#[derive(Debug)]
pub struct Pool<'a> {
    arena: &'a Arena,
    constants: Vec<Const<'a>>,
    /// The low half of each constant's hash, and its index.
    table: HashTable<(u32, u32)>,
    /// The index of `None`, which is not in `table`.
    none: Option<u32>,
    /// Whether `table` lacks the constants, since they were renumbered.
    is_stale: bool,
    /// Whether a constant that `LOAD_SMALL_INT` could load has been added.
    pub(super) has_small_int: bool,
}

/// Spreads half a hash over a whole one, whose top bits the table also uses.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl<'a> Pool<'a> {
    /// Makes an empty pool. The results of folding go in `arena`.
    pub fn new(arena: &'a Arena) -> Self {
        let (constants, table) = (Vec::with_capacity(32), HashTable::with_capacity(28));
        Self { arena, constants, table, none: None, is_stale: false, has_small_int: false }
    }

    /// Returns the index of a constant, adding it if it is new.
    #[inline]
    pub fn add(&mut self, constant: impl Into<Const<'a>>) -> u32 {
        self.add_const(constant.into())
    }

    fn add_const(&mut self, constant: Const<'a>) -> u32 {
        if self.is_stale {
            self.rebuild_table();
        }
        let fresh = self.constants.len() as u32;
        let index = self.find_or_enter(&constant, fresh);
        if index == fresh {
            self.constants.push(constant);
        }
        index
    }

    #[inline(always)]
    fn find_or_enter(&mut self, constant: &Const<'a>, fresh: u32) -> u32 {
        // The commonest kinds go round the general test, hash and comparison, which recurse.
        match *constant {
            Const::Value(Constant::Str(text)) if let Some(plain) = text.as_str() => {
                let is_same = |other: &Const<'a>| match other {
                    Const::Value(Constant::Str(other)) => *other == text,
                    _ => false,
                };
                self.enter(FxBuildHasher.hash_one(plain), is_same, fresh)
            }
            Const::Value(Constant::None) => *self.none.get_or_insert(fresh),
            Const::Code(id) => {
                self.enter(FxBuildHasher.hash_one(id), |other| other == constant, fresh)
            }
            _ => self.find_or_enter_any(constant, fresh),
        }
    }

    #[inline(never)]
    fn find_or_enter_any(&mut self, constant: &Const<'a>, fresh: u32) -> u32 {
        if constant.holds_nan() {
            return fresh;
        }
        self.has_small_int |= constant.as_small_int().is_some();
        self.enter(FxBuildHasher.hash_one(constant), |other| other == constant, fresh)
    }

    #[inline(always)]
    fn enter(&mut self, hash: u64, is_same: impl Fn(&Const<'a>) -> bool, fresh: u32) -> u32 {
        let hash = hash as u32;
        let is_it = |&(other, index): &(u32, u32)| {
            other == hash && is_same(&self.constants[index as usize])
        };
        match self.table.find(widen(hash), is_it) {
            Some(&(_, index)) => index,
            None => {
                self.table
                    .insert_unique(widen(hash), (hash, fresh), |&(hash, _)| widen(hash))
                    .get()
                    .1
            }
        }
    }

    #[cold]
    fn rebuild_table(&mut self) {
        (self.none, self.is_stale) = (None, false);
        self.table.clear();
        for index in 0..self.constants.len() {
            let constant = self.constants[index];
            self.find_or_enter(&constant, index as u32);
        }
    }

    /// The constants, in the order of their indexes.
    #[inline]
    pub fn constants(&self) -> &[Const<'a>] {
        &self.constants
    }

    /// Empties the pool, and keeps its memory unless that is much.
    pub fn clear(&mut self) {
        // Clearing takes time in proportion to the capacity, which one long table can leave huge.
        if self.table.capacity() > 1024 {
            self.table = HashTable::new();
        }
        self.table.clear();
        self.constants.clear();
        (self.none, self.is_stale, self.has_small_int) = (None, false, false);
    }

    pub(super) fn arena(&self) -> &'a Arena {
        self.arena
    }

    #[inline]
    pub(super) fn get(&self, index: u32) -> Option<Const<'a>> {
        self.constants.get(index as usize).copied()
    }

    /// Takes an index for a constant that is not yet computed.
    pub(super) fn reserve(&mut self) -> u32 {
        if self.is_stale {
            self.rebuild_table();
        }
        self.constants.push(Constant::None.into());
        self.constants.len() as u32 - 1
    }

    /// Puts a constant at a reserved index, and returns that, or else that of an equal one.
    pub(super) fn fill(&mut self, reserved: u32, constant: Const<'a>) -> u32 {
        self.constants[reserved as usize] = constant;
        self.find_or_enter(&constant, reserved)
    }

    /// Keeps the constants whose index `keep` accepts, and closes the gaps.
    pub(super) fn retain(&mut self, mut keep: impl FnMut(usize) -> bool) {
        let mut indexes = 0..;
        self.constants.retain(|_| indexes.next().is_some_and(&mut keep));
        self.is_stale = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merges<'a>(arena: &'a Arena, left: Constant<'a>, right: Constant<'a>) -> bool {
        let mut pool = Pool::new(arena);
        pool.add(left) == pool.add(right)
    }

    #[test]
    fn merges_equal_values_of_one_type_at_any_depth() {
        let arena = &Arena::new();
        let nest = |value| {
            let set = Constant::FrozenSet(arena.slice(&[value, Constant::None]));
            Constant::Tuple(arena.slice(&[Constant::Tuple(arena.slice(&[set]))]))
        };
        let distinct = [
            Constant::from(0),
            Constant::Bool(false),
            Constant::Float(0.0),
            Constant::Float(-0.0),
            Constant::Complex(0.0, 0.0),
            Constant::Complex(0.0, -0.0),
            Constant::from(""),
            Constant::Bytes(b""),
        ];
        for (i, left) in distinct.into_iter().enumerate() {
            for (j, right) in distinct.into_iter().enumerate() {
                assert_eq!(merges(arena, left, right), i == j);
                assert_eq!(merges(arena, nest(left), nest(right)), i == j);
            }
        }
        let nan = Constant::Float(f64::NAN);
        assert!(!merges(arena, nan, nan));
        assert!(!merges(arena, nest(nan), nest(nan)));
    }

    #[test]
    fn ignores_the_order_of_a_frozenset() {
        let (one, two) = (Constant::from(1), Constant::from(2));
        let (forward, backward) = ([one, two], [two, one]);
        let arena = &Arena::new();
        assert!(merges(arena, Constant::FrozenSet(&forward), Constant::FrozenSet(&backward)));
        assert!(!merges(arena, Constant::Tuple(&forward), Constant::Tuple(&backward)));
    }

    #[test]
    fn finds_constants_after_they_are_renumbered() {
        let arena = Arena::new();
        let mut pool = Pool::new(&arena);
        for text in ["a", "b", "c"] {
            pool.add(Constant::from(text));
        }
        pool.retain(|index| index != 1);
        assert_eq!([pool.add(Constant::from("c")), pool.add(Constant::from("b"))], [1, 2]);
    }
}
