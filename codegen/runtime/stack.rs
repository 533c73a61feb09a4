//! Recursion over trees of any depth, on a thread stack of any size.

use std::cell::Cell;

/// The deepest nesting of nodes that a reader of source or of a stored tree accepts.
pub const MAX_DEPTH: usize = 100_000;

/// The stack that may be used between two guards. Unoptimized frames are large.
const RED_ZONE: usize = 256 << 10;
const SEGMENT: usize = 4 << 20;

thread_local! {
    /// The lowest address and the length of the stack range that is known to be safe.
    static SAFE_RANGE: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

/// Calls `descend`, on a fresh stack segment if the current one is nearly full.
///
/// Wrap one function of each recursive cycle in this. It usually costs one comparison.
#[inline(always)]
pub fn guard<R>(descend: impl FnOnce() -> R) -> R {
    if has_room() { descend() } else { make_room(descend) }
}

/// Whether a recursive function may go on without calling itself through [`make_room`].
#[inline(always)]
pub fn has_room() -> bool {
    let (lowest, length) = SAFE_RANGE.get();
    stack_address().wrapping_sub(lowest) <= length
}

/// The slow half of [`guard`]. Within `descend`, [`has_room`] is true at first.
#[cold]
#[inline(never)]
pub fn make_room<R>(descend: impl FnOnce() -> R) -> R {
    let (mut descend, mut result) = (Some(descend), None);
    with_room(&mut || result = descend.take().map(|descend| descend()));
    result.expect("`with_room` calls its argument once")
}

// Never inlined, so that all of `descend` runs below the address that is recorded here.
#[inline(never)]
fn with_room(descend: &mut dyn FnMut()) {
    struct Restore((usize, usize));

    impl Drop for Restore {
        fn drop(&mut self) {
            SAFE_RANGE.set(self.0);
        }
    }

    stacker::maybe_grow(2 * RED_ZONE, SEGMENT, || {
        let length = stacker::remaining_stack().unwrap_or(SEGMENT).saturating_sub(RED_ZONE);
        let _restore = Restore(SAFE_RANGE.replace((stack_address().wrapping_sub(length), length)));
        descend();
    });
}

#[inline(always)]
fn stack_address() -> usize {
    let marker = std::mem::MaybeUninit::<u8>::uninit();
    marker.as_ptr().addr()
}
