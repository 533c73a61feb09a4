//! A tree that owns its memory.

use std::convert::Infallible;
use std::fmt;

use super::{Arena, CloneIn, Node, Root};

self_cell::self_cell!(
    struct Owned {
        owner: Arena,
        #[not_covariant]
        dependent: Root,
    }
);

/// A tree together with its arena. It has no lifetime, so it can be stored, sent to another thread
/// and deserialized with plain serde.
pub struct Tree(Owned);

impl Tree {
    /// Makes a tree from what `build` puts in a new arena.
    pub fn new(build: impl for<'a> FnOnce(&'a Arena) -> Root<'a>) -> Self {
        let Ok(tree) = Self::try_new::<Infallible>(|arena| Ok(build(arena)));
        tree
    }

    /// Makes a tree from what `build` puts in a new arena.
    ///
    /// # Errors
    ///
    /// If `build` fails.
    pub fn try_new<E>(
        build: impl for<'a> FnOnce(&'a Arena) -> Result<Root<'a>, E>,
    ) -> Result<Self, E> {
        Owned::try_new(Arena::new(), build).map(Self)
    }

    /// Lends the root.
    pub fn with<'t, R>(&'t self, read: impl for<'a> FnOnce(&'t Root<'a>) -> R) -> R {
        self.0.with_dependent(|_, root| read(root))
    }

    /// Lends the root for change, with the arena in which to make new nodes.
    pub fn with_mut<R>(&mut self, change: impl for<'a> FnOnce(&'a Arena, &mut Root<'a>) -> R) -> R {
        self.0.with_dependent_mut(|arena, root| change(arena, root))
    }
}

impl Clone for Tree {
    fn clone(&self) -> Self {
        Self::new(|arena| self.with(|root| root.clone_in(arena)))
    }
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        self.with(|left| other.with(|right| left.as_node() == right.as_node()))
    }
}

impl Eq for Tree {}

impl std::hash::Hash for Tree {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.with(|root| root.hash(state));
    }
}

impl fmt::Debug for Tree {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.with(|root| root.fmt(formatter))
    }
}
