//! How a visitor stops early.

use std::ops::ControlFlow;

/// What a visitor's methods return: `()` to visit everything, or [`ControlFlow`] to stop at the
/// first `Break`.
pub trait Flow: Sized {
    /// The result that lets the walk go on.
    fn proceed() -> Self;

    /// Whether this result ends the walk.
    fn stops(&self) -> bool;

    /// Goes on to `next`, unless this result ends the walk.
    #[inline(always)]
    fn then(self, next: impl FnOnce() -> Self) -> Self {
        if self.stops() { self } else { next() }
    }

    /// Visits items until one ends the walk.
    #[inline(always)]
    fn each<T>(items: impl IntoIterator<Item = T>, mut visit: impl FnMut(T) -> Self) -> Self {
        for item in items {
            let result = visit(item);
            if result.stops() {
                return result;
            }
        }
        Self::proceed()
    }
}

impl Flow for () {
    #[inline(always)]
    fn proceed() {}

    #[inline(always)]
    fn stops(&self) -> bool {
        false
    }
}

impl<B> Flow for ControlFlow<B> {
    #[inline(always)]
    fn proceed() -> Self {
        Self::Continue(())
    }

    #[inline(always)]
    fn stops(&self) -> bool {
        self.is_break()
    }
}
