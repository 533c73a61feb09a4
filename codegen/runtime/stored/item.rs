//! Values that have been read, before their field says what type they must be.
//!
//! JSON may name a node's kind after its fields, so trees are built from the leaves up.

use std::mem;
use std::ops::{Deref, DerefMut};

use serde::de::DeserializeOwned;

use super::super::reflect::FieldType;
use super::super::{Arena, Constant, Foreign, Int, stack};
use super::construct::AnyNode;

/// A type of node that can be read as the root of stored data.
pub trait Readable<'a>: FromItem<'a> {
    /// The type in the grammar.
    const TYPE: FieldType;
}

// With a tag of one byte, moves of an item straddle the writes that made it, and stall.
#[derive(Default)]
#[repr(u64)]
#[allow(unreachable_pub, reason = "it is named by `Readable`, which it seals")]
pub enum Item<'a> {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    /// An integer above `i64::MAX`.
    Uint(u64),
    Float(f64),
    Str(&'a str),
    Constant(Constant<'a>),
    List(Nested<Item<'a>>),
    /// An object that is not a node.
    Map(Nested<(String, Item<'a>)>),
    Node(AnyNode<'a>),
}

/// A `Vec` that is dropped under the stack guard.
#[allow(unreachable_pub, reason = "it is named by `Item`")]
pub struct Nested<T>(pub(super) Vec<T>);

impl<T> Drop for Nested<T> {
    fn drop(&mut self) {
        if !self.0.is_empty() {
            stack::guard(|| self.0.clear());
        }
    }
}

impl<T> Deref for Nested<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Nested<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

/// Why an item is not of the type wanted.
#[allow(unreachable_pub, reason = "it is named by `FromItem`")]
pub struct Mismatch {
    pub(super) problem: Problem,
    /// The item's place, if it is within a list.
    pub(super) index: Option<usize>,
}

pub(super) enum Problem {
    Found(&'static str),
    Malformed(String),
}

impl Mismatch {
    pub(super) fn malformed(message: impl ToString) -> Self {
        Self { problem: Problem::Malformed(message.to_string()), index: None }
    }
}

impl Item<'_> {
    #[cold]
    pub(super) fn mismatch(&self) -> Mismatch {
        let found = match self {
            Self::Null => "null",
            Self::Bool(_) => "boolean",
            Self::Int(_) | Self::Uint(_) => "integer",
            Self::Float(_) => "float",
            Self::Str(_) => "string",
            Self::Constant(_) => "constant",
            Self::List(_) => "list",
            Self::Map(_) => "object without \"_type\"",
            Self::Node(node) => node.kind().name(),
        };
        Mismatch { problem: Problem::Found(found), index: None }
    }

    fn to_json(&self, depth_left: u8) -> Result<serde_json::Value, Mismatch> {
        let inner =
            |item: &Self| item.to_json(depth_left.checked_sub(1).ok_or_else(|| self.mismatch())?);
        Ok(match self {
            Self::Null => serde_json::Value::Null,
            Self::Bool(value) => (*value).into(),
            Self::Int(value) => (*value).into(),
            Self::Uint(value) => (*value).into(),
            Self::Float(value) => (*value).into(),
            Self::Str(text) => (*text).into(),
            Self::List(items) => items.iter().map(inner).collect::<Result<_, _>>()?,
            Self::Map(entries) => {
                let entries = entries.iter().map(|(key, item)| Ok((key.as_str(), inner(item)?)));
                entries.collect::<Result<_, _>>()?
            }
            Self::Constant(_) | Self::Node(_) => return Err(self.mismatch()),
        })
    }
}

/// The type of a field.
#[allow(unreachable_pub, reason = "it seals `Readable`")]
pub trait FromItem<'a>: Sized {
    fn from_item(item: Item<'a>, arena: &'a Arena) -> Result<Self, Mismatch>;
}

impl<'a, T: FromItem<'a>> FromItem<'a> for Option<T> {
    fn from_item(item: Item<'a>, arena: &'a Arena) -> Result<Self, Mismatch> {
        match item {
            Item::Null => Ok(None),
            item => T::from_item(item, arena).map(Some),
        }
    }
}

impl<'a, T: FromItem<'a>> FromItem<'a> for &'a mut T {
    fn from_item(item: Item<'a>, arena: &'a Arena) -> Result<Self, Mismatch> {
        Ok(arena.alloc(T::from_item(item, arena)?))
    }
}

impl<'a, T: FromItem<'a>> FromItem<'a> for &'a mut [T] {
    fn from_item(item: Item<'a>, arena: &'a Arena) -> Result<Self, Mismatch> {
        let Item::List(mut items) = item else { return Err(item.mismatch()) };
        arena.try_list(items.iter_mut().enumerate().map(|(index, item)| {
            T::from_item(mem::take(item), arena)
                .map_err(|mismatch| Mismatch { index: Some(index), ..mismatch })
        }))
    }
}

impl<'a> FromItem<'a> for &'a str {
    fn from_item(item: Item<'a>, _: &'a Arena) -> Result<Self, Mismatch> {
        if let Item::Str(text) = item { Ok(text) } else { Err(item.mismatch()) }
    }
}

impl<'a, T: DeserializeOwned> FromItem<'a> for Foreign<T> {
    fn from_item(item: Item<'a>, _: &'a Arena) -> Result<Self, Mismatch> {
        serde_json::from_value(item.to_json(128)?).map(Foreign).map_err(Mismatch::malformed)
    }
}

macro_rules! integers {
    ($($name:ty),*) => {$(
        impl<'a> FromItem<'a> for $name {
            fn from_item(item: Item<'a>, _: &'a Arena) -> Result<Self, Mismatch> {
                let value = match item {
                    Item::Int(value) => i128::from(value),
                    Item::Uint(value) => i128::from(value),
                    _ => return Err(item.mismatch()),
                };
                value.try_into().map_err(|_| Mismatch::malformed(format_args!("{value} is out of range")))
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

/// Implements `FromItem` for primitives that are stored as constants.
macro_rules! constants {
    ($($name:ty: $($pattern:pat => $value:expr),+;)*) => {$(
        impl<'a> FromItem<'a> for $name {
            fn from_item(item: Item<'a>, arena: &'a Arena) -> Result<Self, Mismatch> {
                let mismatch = item.mismatch();
                match Constant::from_item(item, arena)? {
                    $($pattern => $value,)+
                    _ => None,
                }
                .ok_or(mismatch)
            }
        }
    )*};
}

constants! {
    bool: Constant::Bool(value) => Some(value);
    f64: Constant::Float(value) => Some(value), Constant::Int(value) => value.as_i64().map(|value| value as f64);
    &'a [u8]: Constant::Bytes(bytes) => Some(bytes);
    Int<'a>: Constant::Int(value) => Some(value);
}

impl<'a> FromItem<'a> for f32 {
    fn from_item(item: Item<'a>, arena: &'a Arena) -> Result<Self, Mismatch> {
        f64::from_item(item, arena).map(|value| value as f32)
    }
}
