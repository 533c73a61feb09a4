//! The memory that a tree lives in.

use std::alloc::Layout;

use bumpalo::Bump;

/// The bounds on a new block of memory, which is otherwise at most a quarter of what the arena has.
const SMALL_BLOCK: usize = 8 << 10;
const LARGE_BLOCK: usize = 8 << 20;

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
        self.with_room::<T>(1).alloc_with(|| value)
    }

    /// Moves items into the arena as a list.
    #[inline]
    pub fn list<T>(
        &self,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
    ) -> &mut [T] {
        let items = items.into_iter();
        self.with_room::<T>(items.len()).alloc_slice_fill_iter(items)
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
        let items = items.into_iter();
        self.with_room::<T>(items.len()).alloc_slice_try_fill_iter(items)
    }

    /// Copies a slice into the arena.
    #[inline]
    pub fn slice<T: Copy>(&self, items: &[T]) -> &mut [T] {
        self.with_room::<T>(items.len()).alloc_slice_copy(items)
    }

    /// Copies text into the arena.
    #[inline]
    pub fn str(&self, text: &str) -> &str {
        self.with_room::<u8>(text.len()).alloc_str(text)
    }

    /// Frees every tree, and keeps as much memory as they took for the next one.
    pub fn reset(&mut self) {
        if self.0.iter_allocated_chunks().count() > 1 {
            *self = Self::with_capacity(self.reserved_bytes());
        }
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

    #[inline(always)]
    fn with_room<T>(&self, count: usize) -> &Bump {
        if self.0.chunk_capacity()
            < size_of::<T>().wrapping_mul(count).wrapping_add(align_of::<T>())
        {
            self.grow();
        }
        &self.0
    }

    /// Starts a modest block. Left to itself bumpalo doubles each, and a third of the memory is idle.
    #[cold]
    #[inline(never)]
    fn grow(&self) {
        let (reserved, left) = (self.reserved_bytes(), self.0.chunk_capacity());
        if left < SMALL_BLOCK / 8
            && let Ok(too_much) = Layout::array::<u8>(left + 1)
        {
            self.0.set_allocation_limit(Some(
                reserved + (reserved / 4).clamp(SMALL_BLOCK, LARGE_BLOCK),
            ));
            // If this fails, the allocation that follows gets a block of the usual size.
            let _ = self.0.try_alloc_layout(too_much);
            self.0.set_allocation_limit(None);
        }
    }
}
