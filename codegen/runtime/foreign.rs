//! Fields whose Rust type was chosen by the user of the generator.

use std::any::Any;
use std::fmt::Debug;

use super::reflect::{Reflect, Value};
use super::{Arena, CloneIn, Relocate};

/// A value of a grammar's own primitive type.
///
/// Like everything in an arena it is never dropped, so it should not own heap memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Foreign<T>(pub T);

/// What reflection can do with the content of a [`Foreign`].
pub trait ForeignValue: Any + Debug {
    /// Whether `other` is an equal value of the same type.
    fn equals(&self, other: &dyn ForeignValue) -> bool;

    /// The value as JSON.
    #[cfg(feature = "serde")]
    fn to_json(&self) -> serde_json::Result<serde_json::Value>;
}

#[cfg(feature = "serde")]
use serde::Serialize as Storable;
#[cfg(not(feature = "serde"))]
use std::marker::Sized as Storable;

impl<T: Any + Debug + PartialEq + Storable> ForeignValue for T {
    fn equals(&self, other: &dyn ForeignValue) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }

    #[cfg(feature = "serde")]
    fn to_json(&self) -> serde_json::Result<serde_json::Value> {
        serde_json::to_value(self)
    }
}

impl<'a, T: ForeignValue> Reflect<'a> for Foreign<T> {
    fn value(&self) -> Value<'_, 'a> {
        Value::Foreign(&self.0)
    }
}

impl<'b, T: Clone + 'b> CloneIn<'b> for Foreign<T> {
    type Cloned = Self;

    fn clone_in(&self, _: &'b Arena) -> Self {
        self.clone()
    }
}

impl<'a, T: Clone> Relocate<'a> for Foreign<T> {
    fn relocate(&'a mut self) -> Self {
        self.clone()
    }
}
