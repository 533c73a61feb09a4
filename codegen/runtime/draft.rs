//! Building nodes a field at a time.

use super::{Arena, Constructor};

/// Makes nodes in an arena, with a method for each constructor.
///
/// A method takes the required fields and returns a [`Draft`]. Optional fields start absent, lists
/// empty, and the position missing.
#[derive(Clone, Copy, Debug)]
pub struct Builder<'a> {
    arena: &'a Arena,
}

impl<'a> Builder<'a> {
    /// Makes a builder of nodes in `arena`.
    pub fn new(arena: &'a Arena) -> Self {
        Self { arena }
    }

    /// Starts from a constructor's struct, with all its fields given.
    pub fn draft<T>(self, node: T) -> Draft<'a, T> {
        Draft { arena: self.arena, node }
    }
}

/// A node being built, with a setter for each field that has a default.
///
/// It can be passed wherever a builder wants a node.
#[derive(Debug)]
#[must_use]
pub struct Draft<'a, T> {
    pub(super) arena: &'a Arena,
    pub(super) node: T,
}

impl<'a, T: Constructor<'a>> Draft<'a, T> {
    /// Returns the node, as its sum type if it has one.
    pub fn finish(self) -> T::Held {
        self.arena.node(self.node)
    }
}

impl Arena {
    /// Moves items into the arena as a list, converting each, as builders do.
    pub fn collect<T>(&self, items: impl IntoIterator<Item: Into<T>>) -> &mut [T] {
        self.list(items.into_iter().map(Into::into).collect::<Vec<T>>())
    }
}
