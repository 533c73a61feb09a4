//! Reads the JSON form from a self-describing format.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::super::NodeKind;
use super::super::Step;
use super::constant::INEXACT_INTEGER;
use super::error::ReadErrorKind;
use super::item::{Item, Nested};
use super::reader::{Level, Reader};

/// Reads any value.
pub(super) struct Any<'m, 'r, 'a>(pub(super) &'m mut Reader<'r, 'a>);

impl<'de: 'r, 'r, 'a> DeserializeSeed<'de> for Any<'_, 'r, 'a> {
    type Value = Item<'a>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Item<'a>, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de: 'r, 'r, 'a> Visitor<'de> for Any<'_, 'r, 'a> {
    type Value = Item<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a node, a list or a constant")
    }

    fn visit_unit<E>(self) -> Result<Item<'a>, E> {
        Ok(Item::Null)
    }

    fn visit_none<E>(self) -> Result<Item<'a>, E> {
        Ok(Item::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Item<'a>, E> {
        Ok(Item::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Item<'a>, E> {
        Ok(Item::Int(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Item<'a>, E> {
        Ok(value.try_into().map_or(Item::Uint(value), Item::Int))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Item<'a>, E> {
        // serde_json also reports `-0`, and integers past 64 bits, as floats.
        let is_negative_zero = value == 0.0 && value.is_sign_negative();
        if !is_negative_zero && value.abs() < i64::MAX as f64 {
            return Ok(Item::Float(value));
        }
        let message = match self.0.was_integer.map(|was_integer| was_integer()) {
            Some(false) => return Ok(Item::Float(value)),
            Some(true) if is_negative_zero => return Ok(Item::Int(0)),
            Some(true) => INEXACT_INTEGER.into(),
            None => format!(
                r#"{value:e} may be an integer or a float: write {{"int": "0x…"}} or {{"float": "…"}}"#
            ),
        };
        Err(self.0.fail(ReadErrorKind::Malformed(message)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Item<'a>, E> {
        Ok(Item::Str(self.0.arena.str(text)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Item<'a>, A::Error> {
        self.0.list(|reader| items.next_element_seed(Any(reader)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Item<'a>, A::Error> {
        self.0.nested(Level::Object, |reader| {
            let start = reader.members.len();
            let mut kind = None;
            while let Some(key) = map.next_key_seed(Name)? {
                if key == "_type" && kind.is_none() {
                    let name = map.next_value_seed(Name)?;
                    let unknown = || {
                        ReadErrorKind::Malformed(format!("there is no kind of node named {name:?}"))
                    };
                    kind = Some(
                        NodeKind::from_name(&name)
                            .ok_or_else(|| reader.fail::<A::Error>(unknown()))?,
                    );
                    continue;
                }
                match map.next_value_seed(Any(reader)) {
                    Ok(item) => reader.members.push((key, item)),
                    Err(error) => return Err(reader.within(Step::Field(key.into()), error)),
                }
            }
            match kind {
                Some(kind) => reader.node(kind, start, None),
                None => {
                    let entries =
                        reader.members.drain(start..).map(|(key, item)| (key.into(), item));
                    Ok(Item::Map(Nested(entries.collect())))
                }
            }
        })
    }
}

/// Reads a key or the name of a kind, without copying it where the format allows.
struct Name;

impl<'de> DeserializeSeed<'de> for Name {
    type Value = Cow<'de, str>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'de> Visitor<'de> for Name {
    type Value = Cow<'de, str>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a name")
    }

    fn visit_borrowed_str<E>(self, name: &'de str) -> Result<Self::Value, E> {
        Ok(name.into())
    }

    fn visit_str<E>(self, name: &str) -> Result<Self::Value, E> {
        Ok(name.to_owned().into())
    }
}
