//! `Serialize` for nodes, in both forms.

use serde::ser::{Error as _, SerializeStruct, SerializeTupleVariant};
use serde::{Serialize, Serializer};

use super::super::reflect::{FieldInfo, Quantity, Reach, Value};
use super::super::{Constant, NodeRef, Version, stack};

/// Leaves out a field that the grammar marks with `@since` while it is empty.
impl Serialize for NodeRef<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::root(*self, None).serialize(serializer)
    }
}

/// A value with what is needed to write it.
pub(super) struct Stored<'t, 'a> {
    value: Value<'t, 'a>,
    quantity: Quantity,
    version: Option<Version>,
}

impl<'t, 'a> Stored<'t, 'a> {
    fn root(node: NodeRef<'t, 'a>, version: Option<Version>) -> Self {
        Self { value: Value::Node(node), quantity: Quantity::One, version }
    }

    pub(super) fn primitive(value: Value<'t, 'a>) -> Self {
        Self { value, quantity: Quantity::One, version: None }
    }

    fn inner(&self, value: Value<'t, 'a>, quantity: Quantity) -> Self {
        Self { value, quantity, version: self.version }
    }

    fn write_named<S: Serializer>(
        &self,
        node: NodeRef<'t, 'a>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let kind = node.kind();
        let is_newer = |field: &FieldInfo| field.since > self.version;
        let mut length = 1 + kind.fields().len() + kind.attributes().len();
        if kind.fields().iter().any(is_newer) {
            length -=
                node.fields().filter(|(field, value)| is_newer(field) && value.is_empty()).count();
        }
        let mut object = serializer.serialize_struct(kind.name(), length)?;
        object.serialize_field("_type", kind.name())?;
        for (field, value) in node.fields() {
            if !(is_newer(field) && value.is_empty()) {
                object.serialize_field(field.name, &self.inner(value, field.quantity))?;
            }
        }
        for (attribute, value) in node.attributes() {
            object.serialize_field(attribute.name, &self.inner(value, attribute.quantity))?;
        }
        object.end()
    }
}

/// A node, for the compact form.
struct Compact<'t, 'a>(NodeRef<'t, 'a>);

impl Serialize for Compact<'_, '_> {
    #[inline(never)]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !stack::has_room() {
            return stack::make_room(|| self.serialize(serializer));
        }
        let node = self.0;
        node.prefetch(Reach::Expression);
        let kind = node.kind();
        let length = kind.fields().len() + kind.attributes().len();
        let mut tuple =
            serializer.serialize_tuple_variant("node", kind as u32, kind.name(), length)?;
        node.try_each_field(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |_, field, value| match (value, field.quantity) {
                // The commonest values go round a second test of their type.
                (Value::None, _) => tuple.serialize_field(&None::<()>),
                (Value::Str(text), Quantity::One) => tuple.serialize_field(text),
                (Value::Node(node), Quantity::One) => tuple.serialize_field(&Compact(node)),
                _ => tuple.serialize_field(&Stored {
                    value,
                    quantity: field.quantity,
                    version: None,
                }),
            },
        )?;
        if let Some(span) = node.span() {
            let position = [span.lineno, span.col_offset, span.end_lineno, span.end_col_offset];
            for part in position.into_iter().take(kind.attributes().len()) {
                tuple.serialize_field(&i64::from(part))?;
            }
        } else {
            for (attribute, value) in node.attributes() {
                tuple.serialize_field(&Stored {
                    value,
                    quantity: attribute.quantity,
                    version: None,
                })?;
            }
        }
        tuple.end()
    }
}

impl Serialize for Stored<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let named = serializer.is_human_readable();
        match self.value {
            Value::None => serializer.serialize_none(),
            value if !named && self.quantity == Quantity::Optional => {
                serializer.serialize_some(&self.inner(value, Quantity::One))
            }
            Value::Node(node) if named => stack::guard(|| self.write_named(node, serializer)),
            Value::Node(node) => Compact(node).serialize(serializer),
            Value::List(list) => {
                let quantity = super::compact::item_quantity(self.quantity);
                serializer.collect_seq(list.iter().map(|item| self.inner(item, quantity)))
            }
            Value::Str(text) => serializer.serialize_str(text),
            Value::Int(value) => serializer.serialize_i64(value),
            Value::Uint(value) => serializer.serialize_u64(value),
            Value::Bool(value) => Constant::Bool(value).serialize(serializer),
            Value::Bytes(bytes) => Constant::Bytes(bytes).serialize(serializer),
            Value::BigInt(value) => Constant::Int(value).serialize(serializer),
            Value::Float(value) => Constant::Float(value).serialize(serializer),
            Value::Constant(value) => value.serialize(serializer),
            Value::Foreign(value) => {
                let json = value.to_json().map_err(S::Error::custom)?;
                if named { json.serialize(serializer) } else { serializer.collect_str(&json) }
            }
        }
    }
}
