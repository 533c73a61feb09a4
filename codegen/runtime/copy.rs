//! Copying nodes into an arena, and moving them within one.

use super::{Arena, Constant, Int, stack};

/// A deep copy that borrows nothing from the original.
pub trait CloneIn<'b> {
    /// This type, with the lifetime of the new arena.
    type Cloned: 'b;

    /// Copies the value, and all that it refers to, into `arena`.
    fn clone_in(&self, arena: &'b Arena) -> Self::Cloned;
}

/// A move out of a place that will not be used again, such as an item of a list taken with
/// [`std::mem::take`].
pub trait Relocate<'a>: Sized {
    /// Returns the value, with the same children, and without allocating.
    fn relocate(&'a mut self) -> Self;
}

impl<'b, T: CloneIn<'b>> CloneIn<'b> for Option<T> {
    type Cloned = Option<T::Cloned>;

    fn clone_in(&self, arena: &'b Arena) -> Self::Cloned {
        self.as_ref().map(|value| value.clone_in(arena))
    }
}

/// Copies a node that is held by reference. Were this `CloneIn` for `&mut T`, it would be chosen
/// whenever a visitor called the method on the node that it is lent.
#[allow(dead_code, reason = "not every grammar holds a node by reference")]
pub(super) fn boxed<'b, T: CloneIn<'b>>(node: &T, arena: &'b Arena) -> &'b mut T::Cloned {
    arena.alloc(stack::guard(|| node.clone_in(arena)))
}

impl<'b, T: CloneIn<'b>> CloneIn<'b> for &mut [T] {
    type Cloned = &'b mut [T::Cloned];

    fn clone_in(&self, arena: &'b Arena) -> Self::Cloned {
        stack::guard(|| arena.list(self.iter().map(|item| item.clone_in(arena))))
    }
}

impl<'a, T: Relocate<'a>> Relocate<'a> for Option<T> {
    fn relocate(&'a mut self) -> Self {
        self.take()
    }
}

impl<'a, T: ?Sized> Relocate<'a> for &'a mut T {
    fn relocate(&'a mut self) -> Self {
        self
    }
}

/// Implements both traits for `Copy` types.
macro_rules! copy_traits {
    ($($name:ty),* $(,)?) => {$(
        copy_traits!($name => $name, |value, _arena| *value);
    )*};
    ($name:ty => $cloned:ty, |$value:ident, $arena:ident| $clone:expr) => {
        impl<'b> CloneIn<'b> for $name {
            type Cloned = $cloned;

            #[inline]
            fn clone_in(&self, $arena: &'b Arena) -> Self::Cloned {
                let $value = self;
                $clone
            }
        }

        impl<'a> Relocate<'a> for $name {
            #[inline]
            fn relocate(&'a mut self) -> Self {
                *self
            }
        }
    };
}

copy_traits!(bool, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, f32, f64, super::Span);
copy_traits!(&str => &'b str, |text, arena| arena.str(text));
copy_traits!(&[u8] => &'b [u8], |bytes, arena| arena.slice(bytes));
copy_traits!(Int<'_> => Int<'b>, |int, arena| Int::clone_in(*int, arena));
copy_traits!(Constant<'_> => Constant<'b>, |constant, arena| Constant::clone_in(constant, arena));
