//! Equality and hashing of trees, with or without positions.

use std::hash::{Hash, Hasher};
use std::mem;

use super::constant::float_identity;
use super::reflect::Value;
use super::{NodeRef, stack};

/// Compares and hashes a tree without its positions, or any other attributes.
///
/// A node's own `==` and `Hash` include them.
#[derive(Clone, Copy, Debug)]
pub struct WithoutPositions<'t, 'a>(pub NodeRef<'t, 'a>);

#[derive(Clone, Copy, PartialEq)]
enum Attributes {
    Included,
    Ignored,
}

macro_rules! equality {
    ($name:ident $(.$inner:tt)?, $attributes:expr) => {
        impl PartialEq<$name<'_, '_>> for $name<'_, '_> {
            fn eq(&self, other: &$name<'_, '_>) -> bool {
                equal(Value::Node((*self)$(.$inner)?), Value::Node((*other)$(.$inner)?), $attributes)
            }
        }

        impl Eq for $name<'_, '_> {}

        impl Hash for $name<'_, '_> {
            fn hash<H: Hasher>(&self, state: &mut H) {
                hash(Value::Node((*self)$(.$inner)?), $attributes, state);
            }
        }
    };
}

equality!(NodeRef, Attributes::Included);
equality!(WithoutPositions.0, Attributes::Ignored);

fn equal(left: Value<'_, '_>, right: Value<'_, '_>, attributes: Attributes) -> bool {
    let same = |left, right| equal(left, right, attributes);
    match (left, right) {
        (Value::None, Value::None) => true,
        (Value::Node(left), Value::Node(right)) => stack::guard(|| {
            left.kind() == right.kind()
                && (attributes == Attributes::Ignored
                    || left.attributes().zip(right.attributes()).all(|(a, b)| same(a.1, b.1)))
                && left.fields().zip(right.fields()).all(|(a, b)| same(a.1, b.1))
        }),
        (Value::List(left), Value::List(right)) => {
            left.len() == right.len() && left.iter().zip(right.iter()).all(|(a, b)| same(a, b))
        }
        (Value::Str(left), Value::Str(right)) => left == right,
        (Value::Bytes(left), Value::Bytes(right)) => left == right,
        (Value::Bool(left), Value::Bool(right)) => left == right,
        (Value::Int(left), Value::Int(right)) => left == right,
        (Value::Uint(left), Value::Uint(right)) => left == right,
        (Value::BigInt(left), Value::BigInt(right)) => left == right,
        (Value::Float(left), Value::Float(right)) => float_identity(left) == float_identity(right),
        (Value::Constant(left), Value::Constant(right)) => left == right,
        (Value::Foreign(left), Value::Foreign(right)) => left.equals(right),
        _ => false,
    }
}

fn hash(value: Value<'_, '_>, attributes: Attributes, state: &mut impl Hasher) {
    mem::discriminant(&value).hash(state);
    match value {
        // A foreign type need not implement `Hash`.
        Value::None | Value::Foreign(_) => {}
        Value::Node(node) => stack::guard(|| {
            node.kind().hash(state);
            node.fields().for_each(|(_, value)| hash(value, attributes, state));
            if attributes == Attributes::Included {
                node.attributes().for_each(|(_, value)| hash(value, attributes, state));
            }
        }),
        Value::List(list) => {
            list.len().hash(state);
            list.iter().for_each(|item| hash(item, attributes, state));
        }
        Value::Str(text) => text.hash(state),
        Value::Bytes(bytes) => bytes.hash(state),
        Value::Bool(value) => value.hash(state),
        Value::Int(value) => value.hash(state),
        Value::Uint(value) => value.hash(state),
        Value::BigInt(value) => value.hash(state),
        Value::Float(value) => float_identity(value).hash(state),
        Value::Constant(value) => value.hash(state),
    }
}
