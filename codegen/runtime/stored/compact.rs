//! The compact form, which names nothing: the grammar says what comes next.

use std::fmt;

use serde::de::{self, DeserializeSeed, EnumAccess, SeqAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer, Serializer};

use super::super::reflect::{FieldInfo, Quantity, Repr};
use super::super::{Constant, Int, NodeKind, Span, Step, Str, stack};
use super::error::ReadErrorKind;
use super::item::{FromItem, Item};
use super::named;
use super::reader::{Level, Reader};

pub(super) fn item_quantity(list: Quantity) -> Quantity {
    if list == Quantity::ListOfOptional { Quantity::Optional } else { Quantity::One }
}

/// Writes a constant as a variant, whose number `Part::read_constant` matches.
pub(super) fn write_constant<S: Serializer>(
    constant: &Constant<'_>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    fn variant<S: Serializer>(
        serializer: S,
        number: u32,
        content: impl serde::Serialize,
    ) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_variant("constant", number, "", &content)
    }
    match *constant {
        Constant::None => variant(serializer, 0, ()),
        Constant::Ellipsis => variant(serializer, 1, ()),
        Constant::Bool(value) => variant(serializer, 2, value),
        Constant::Int(value) => match value.as_i64() {
            Some(small) => variant(serializer, 3, small),
            None => value.with_limbs(|limbs| variant(serializer, 4, (value.is_negative(), limbs))),
        },
        Constant::Float(value) => variant(serializer, 5, value),
        Constant::Complex(real, imaginary) => variant(serializer, 6, (real, imaginary)),
        Constant::Str(value) => match value.as_str() {
            Some(text) => variant(serializer, 7, text),
            None => variant(serializer, 8, value.code_points().collect::<Vec<_>>()),
        },
        Constant::Bytes(bytes) => variant(serializer, 9, bytes),
        Constant::Tuple(items) => stack::guard(|| variant(serializer, 10, items)),
        Constant::FrozenSet(items) => stack::guard(|| variant(serializer, 11, items)),
    }
}

/// Reads a field or an item.
pub(super) struct Part<'m, 'r, 'a> {
    reader: &'m mut Reader<'r, 'a>,
    repr: Repr,
    quantity: Quantity,
}

impl<'m, 'r, 'a> Part<'m, 'r, 'a> {
    pub(super) fn root(reader: &'m mut Reader<'r, 'a>) -> Self {
        Self { reader, repr: Repr::Node, quantity: Quantity::One }
    }

    fn read_constant<'de: 'r, A: VariantAccess<'de>>(
        self,
        number: u32,
        content: A,
    ) -> Result<Constant<'a>, A::Error> {
        let arena = self.reader.arena;
        let invalid = || de::Error::custom("invalid constant");
        Ok(match number {
            0 => content.newtype_variant().map(|()| Constant::None)?,
            1 => content.newtype_variant().map(|()| Constant::Ellipsis)?,
            2 => Constant::Bool(content.newtype_variant()?),
            3 => content.newtype_variant::<i64>()?.into(),
            4 => {
                let (negative, limbs): (bool, Vec<u64>) = content.newtype_variant()?;
                Int::from_limbs(arena, negative, &limbs).into()
            }
            5 => Constant::Float(content.newtype_variant()?),
            6 => content
                .newtype_variant()
                .map(|(real, imaginary)| Constant::Complex(real, imaginary))?,
            7 => {
                let text = content.newtype_variant_seed(Self { repr: Repr::Str, ..self })?;
                Constant::from_item(text, arena).map_err(|_| invalid())?
            }
            8 => Str::from_code_points(arena, &content.newtype_variant::<Vec<u32>>()?)
                .ok_or_else(invalid)?
                .into(),
            9 => Constant::Bytes(arena.slice(&content.newtype_variant::<Vec<u8>>()?)),
            10 | 11 => {
                let items =
                    content.newtype_variant_seed(Self { quantity: Quantity::List, ..self })?;
                let items =
                    <&mut [Constant<'a>]>::from_item(items, arena).map_err(|_| invalid())?;
                if number == 10 { Constant::Tuple(items) } else { Constant::FrozenSet(items) }
            }
            _ => return Err(invalid()),
        })
    }
}

impl<'de: 'r, 'r, 'a> DeserializeSeed<'de> for Part<'_, 'r, 'a> {
    type Value = Item<'a>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Item<'a>, D::Error> {
        match (self.quantity, self.repr) {
            (Quantity::Optional, _) => deserializer.deserialize_option(self),
            (Quantity::List | Quantity::ListOfOptional, _) => deserializer.deserialize_seq(self),
            (_, Repr::Node) => deserializer.deserialize_enum("node", &[], self),
            (_, Repr::Str) => deserializer.deserialize_str(named::Any(self.reader)),
            (_, Repr::Int) => i64::deserialize(deserializer).map(Item::Int),
            (_, Repr::Uint) => deserializer.deserialize_u64(named::Any(self.reader)),
            (_, Repr::Bool | Repr::Bytes | Repr::BigInt | Repr::Float | Repr::Constant) => {
                deserializer.deserialize_enum("constant", &[], self)
            }
            (_, Repr::Foreign) => {
                let json =
                    serde_json::from_str::<serde_json::Value>(&String::deserialize(deserializer)?);
                json.and_then(|json| named::Any(self.reader).deserialize(json))
                    .map_err(de::Error::custom)
            }
        }
    }
}

impl<'de: 'r, 'r, 'a> Visitor<'de> for Part<'_, 'r, 'a> {
    type Value = Item<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a part of a tree")
    }

    fn visit_none<E>(self) -> Result<Item<'a>, E> {
        Ok(Item::Null)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Item<'a>, D::Error> {
        Self { quantity: Quantity::One, ..self }.deserialize(deserializer)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Item<'a>, A::Error> {
        let (repr, quantity) = (self.repr, item_quantity(self.quantity));
        self.reader.list(|reader| items.next_element_seed(Part { reader, repr, quantity }))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, variant: A) -> Result<Item<'a>, A::Error> {
        let (number, content) = variant.variant::<u32>()?;
        if self.repr != Repr::Node {
            return self.read_constant(number, content).map(Item::Constant);
        }
        let Some(&kind) = NodeKind::ALL.get(number as usize) else {
            let message = format!("there is no kind of node numbered {number}");
            return Err(self.reader.fail(ReadErrorKind::Malformed(message)));
        };
        let length = kind.fields().len() + kind.attributes().len();
        self.reader
            .nested(Level::Object, |reader| content.tuple_variant(length, Fields { reader, kind }))
    }
}

/// Reads a field, and adds it to the reader's members.
struct Member<'m, 'r, 'a> {
    reader: &'m mut Reader<'r, 'a>,
    field: &'static FieldInfo,
}

impl<'de: 'r, 'r> DeserializeSeed<'de> for Member<'_, 'r, '_> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let Self { reader, field } = self;
        let part = Part { reader, repr: field.ty.repr(), quantity: field.quantity };
        let item = part.deserialize(deserializer)?;
        reader.members.push((field.name.into(), item));
        Ok(())
    }
}

/// Reads the fields and attributes of a node.
struct Fields<'m, 'r, 'a> {
    reader: &'m mut Reader<'r, 'a>,
    kind: NodeKind,
}

impl<'de: 'r, 'r, 'a> Visitor<'de> for Fields<'_, 'r, 'a> {
    type Value = Item<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the fields of {}", self.kind.name())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<Item<'a>, A::Error> {
        let Self { reader, kind } = self;
        let start = reader.members.len();
        let other_attributes = if kind.has_span() { &[] } else { kind.attributes() };
        for field in kind.fields().iter().chain(other_attributes) {
            if let Err(error) = values.next_element_seed(Member { reader, field }) {
                return Err(reader.within(Step::Field(field.name.into()), error));
            }
        }
        let mut position = [None; 4];
        for part in position.iter_mut().take(kind.attributes().len() - other_attributes.len()) {
            *part = values.next_element()?;
        }
        reader.node(kind, start, Some(Span::from_attributes(position)))
    }
}
