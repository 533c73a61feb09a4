//! The memory that a tree lives in.

use bumpalo::Bump;

/// Owns the nodes, lists and text of any number of trees, and frees them all at once.
///
/// Nothing in an arena is dropped, so freeing a tree takes no stack however deep it is.
#[derive(Debug, Default)]
pub struct Arena(Bump);

/// A constructor's struct, which [`Arena::node`] wraps in the enum of its sum type.
pub trait Constructor<'a>: Sized {
    /// The form in which the tree holds this node: its sum type, or the struct itself.
    type Held;

    /// Puts the node in the form in which the tree holds it.
    fn into_held(self, arena: &'a Arena) -> Self::Held;
}

#[allow(clippy::mut_from_ref, reason = "each call returns fresh memory")]
impl Arena {
    /// Makes an empty arena, without allocating.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes an arena with room for `bytes` before it allocates again.
    pub fn with_capacity(bytes: usize) -> Self {
        Self(Bump::with_capacity(bytes))
    }

    /// Moves a constructor's struct into the arena and returns it as its sum type.
    #[inline(always)]
    pub fn node<'a, T: Constructor<'a>>(&'a self, node: T) -> T::Held {
        node.into_held(self)
    }

    /// Moves a value into the arena.
    #[inline(always)]
    pub fn alloc<T>(&self, value: T) -> &mut T {
        self.0.alloc_with(|| value)
    }

    /// Moves items into the arena as a list.
    #[inline]
    pub fn list<T>(
        &self,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
    ) -> &mut [T] {
        self.0.alloc_slice_fill_iter(items)
    }

    /// Moves items into the arena as a list.
    ///
    /// # Errors
    ///
    /// The first error among the items.
    #[inline]
    pub fn try_list<T, E>(
        &self,
        items: impl IntoIterator<Item = Result<T, E>, IntoIter: ExactSizeIterator>,
    ) -> Result<&mut [T], E> {
        self.0.alloc_slice_try_fill_iter(items)
    }

    /// Copies a slice into the arena.
    #[inline]
    pub fn slice<T: Copy>(&self, items: &[T]) -> &mut [T] {
        self.0.alloc_slice_copy(items)
    }

    /// Copies text into the arena.
    #[inline]
    pub fn str(&self, text: &str) -> &str {
        self.0.alloc_str(text)
    }

    /// Frees every tree, and keeps the largest block of memory for the next one.
    pub fn reset(&mut self) {
        self.0.reset();
    }

    /// The bytes taken from the allocator.
    pub fn reserved_bytes(&self) -> usize {
        self.0.allocated_bytes()
    }

    /// The bytes in use, padding included.
    pub fn used_bytes(&mut self) -> usize {
        self.0.iter_allocated_chunks().map(<[_]>::len).sum()
    }
}
