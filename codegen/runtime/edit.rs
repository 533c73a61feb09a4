//! How a transformer's answers are applied to fields and lists.

use std::error::Error;
use std::{fmt, mem};

use super::transform::Transformer;
use super::{Arena, Relocate};

/// What becomes of a node that a [`Transformer`] was given.
#[derive(Debug)]
pub enum Edit<'a, T> {
    /// It stays, with any changes made in place.
    Keep,
    /// Another node takes its place.
    Replace(T),
    /// It is removed from its list or optional field.
    Delete,
    /// These nodes take its place in its list. They are not transformed again.
    Splice(&'a mut [T]),
}

/// What a [`Transformer`]'s methods return.
pub type Edited<'a, T> = Result<Edit<'a, T>, EditError>;

/// An edit that its field cannot hold: a required node deleted, or several nodes outside a list.
///
/// The field keeps its node, and earlier edits stay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EditError {
    /// The field, such as `BinOp.left`.
    pub field: &'static str,
}

impl fmt::Display for EditError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "an edit leaves the wrong number of nodes in {}", self.field)
    }
}

impl Error for EditError {}

/// Transforms a node, an optional node or a list of nodes in place.
///
/// # Errors
///
/// If an edit does not fit its field.
#[inline]
pub fn apply<'a, X: Transformer<'a> + ?Sized>(
    transformer: &mut X,
    slot: &mut impl Slot<'a>,
) -> Result<(), EditError> {
    slot.edit(transformer, "the place given to `apply`")
}

/// A place that holds nodes: one, an optional one, or a list.
pub trait Slot<'a> {
    /// Transforms what the place holds, and applies the edits. An error names it as `field`.
    fn edit<X: Transformer<'a> + ?Sized>(
        &mut self,
        transformer: &mut X,
        field: &'static str,
    ) -> Result<(), EditError>;
}

/// A node type that a [`Transformer`] has a method for.
pub trait Editable<'a>: Relocate<'a> + 'a {
    /// Calls that method.
    fn transform<X: Transformer<'a> + ?Sized>(&mut self, transformer: &mut X) -> Edited<'a, Self>;

    /// What stands for no node, if the type has such a value.
    fn absent() -> Option<Self> {
        None
    }
}

impl<'a, T: Relocate<'a>> Edit<'a, T> {
    #[cold]
    fn wrapped<U>(self, arena: &'a Arena, wrap: impl Fn(T) -> U) -> Edit<'a, U> {
        match self {
            Self::Keep => Edit::Keep,
            Self::Replace(node) => Edit::Replace(wrap(node)),
            Self::Delete => Edit::Delete,
            Self::Splice(nodes) => {
                Edit::Splice(arena.list(nodes.iter_mut().map(|node| wrap(node.relocate()))))
            }
        }
    }
}

impl<'a, T: Editable<'a>> Editable<'a> for Option<T> {
    #[inline]
    fn transform<X: Transformer<'a> + ?Sized>(&mut self, transformer: &mut X) -> Edited<'a, Self> {
        match self.as_mut().map(|node| node.transform(transformer)) {
            None | Some(Ok(Edit::Keep)) => Ok(Edit::Keep),
            Some(edited) => Ok(edited?.wrapped(transformer.arena(), Some)),
        }
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl<'a, T: Editable<'a>> Editable<'a> for &'a mut T {
    #[inline]
    fn transform<X: Transformer<'a> + ?Sized>(&mut self, transformer: &mut X) -> Edited<'a, Self> {
        let arena = transformer.arena();
        match T::transform(self, transformer) {
            Ok(Edit::Keep) => Ok(Edit::Keep),
            edited => Ok(edited?.wrapped(arena, |node| arena.alloc(node))),
        }
    }
}

impl<'a, T: Editable<'a>> Slot<'a> for T {
    #[inline(always)]
    fn edit<X: Transformer<'a> + ?Sized>(
        &mut self,
        transformer: &mut X,
        field: &'static str,
    ) -> Result<(), EditError> {
        match self.transform(transformer) {
            Ok(Edit::Keep) => Ok(()),
            edited => edit_one(self, edited, field),
        }
    }
}

#[cold]
fn edit_one<'a, T: Editable<'a>>(
    node: &mut T,
    edited: Edited<'a, T>,
    field: &'static str,
) -> Result<(), EditError> {
    match edited? {
        Edit::Keep => {}
        Edit::Replace(new) => *node = new,
        Edit::Splice([new]) => *node = new.relocate(),
        Edit::Delete | Edit::Splice([]) => *node = T::absent().ok_or(EditError { field })?,
        Edit::Splice(_) => return Err(EditError { field }),
    }
    Ok(())
}

impl<'a, T: Editable<'a>> Slot<'a> for &'a mut [T] {
    #[inline(always)]
    fn edit<X: Transformer<'a> + ?Sized>(
        &mut self,
        transformer: &mut X,
        _: &'static str,
    ) -> Result<(), EditError> {
        let mut nodes = self.iter_mut();
        while let Some(node) = nodes.next() {
            match node.transform(transformer) {
                Ok(Edit::Keep) => {}
                edited => {
                    let after = nodes.len();
                    return edit_rest(self, self.len() - after - 1, edited, transformer);
                }
            }
        }
        Ok(())
    }
}

/// Goes on with a list from its first edit, at `start`, and reallocates it only if it must.
#[cold]
fn edit_rest<'a, T: Editable<'a>, X: Transformer<'a> + ?Sized>(
    list: &mut &'a mut [T],
    start: usize,
    first: Edited<'a, T>,
    transformer: &mut X,
) -> Result<(), EditError> {
    let mut first = Some(first);
    let mut splices = Vec::new();
    let outcome = list.iter_mut().enumerate().skip(start).try_for_each(|(index, node)| {
        match first.take().unwrap_or_else(|| node.transform(transformer))? {
            Edit::Keep => {}
            Edit::Replace(new) => *node = new,
            Edit::Delete => splices.push((index, Default::default())),
            Edit::Splice(nodes) => splices.push((index, nodes)),
        }
        Ok(())
    });
    if !splices.is_empty() {
        let mut splices = splices.into_iter().peekable();
        let mut nodes = Vec::with_capacity(list.len());
        for (index, node) in mem::take(list).iter_mut().enumerate() {
            match splices.next_if(|&(place, _)| place == index) {
                Some((_, spliced)) => nodes.extend(spliced.iter_mut().map(T::relocate)),
                None => nodes.push(node.relocate()),
            }
        }
        *list = transformer.arena().list(nodes);
    }
    outcome
}
