//! Constants in the JSON form.

use std::fmt::{self, Display};
use std::mem;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::super::{Arena, Constant, FloatRepr, Int, Str, stack};
use super::compact;
use super::item::{FromItem, Item, Mismatch};

/// Integers below this are exact in every JSON reader.
const EXACT_INTEGERS: u64 = 1 << 53;

impl Serialize for Constant<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return compact::write_constant(self, serializer);
        }
        match *self {
            Self::None => serializer.serialize_unit(),
            Self::Ellipsis => tagged(serializer, "ellipsis", ()),
            Self::Bool(value) => serializer.serialize_bool(value),
            Self::Int(value) => match value.as_i64() {
                Some(small) if small.unsigned_abs() < EXACT_INTEGERS => {
                    serializer.serialize_i64(small)
                }
                _ => tagged(serializer, "int", Text(format_args!("{value:x}"))),
            },
            Self::Float(value) => tagged(serializer, "float", Text(FloatRepr(value))),
            Self::Complex(real, imaginary) => {
                tagged(serializer, "complex", [real, imaginary].map(|part| Text(FloatRepr(part))))
            }
            Self::Str(value) => match value.as_str() {
                Some(text) => serializer.serialize_str(text),
                None => tagged(serializer, "str", value.code_points().collect::<Vec<_>>()),
            },
            Self::Bytes(bytes) => {
                let hex =
                    fmt::from_fn(|out| bytes.iter().try_for_each(|byte| write!(out, "{byte:02x}")));
                tagged(serializer, "bytes", Text(hex))
            }
            Self::Tuple(items) => stack::guard(|| tagged(serializer, "tuple", items)),
            Self::FrozenSet(items) => stack::guard(|| tagged(serializer, "frozenset", items)),
        }
    }
}

fn tagged<S: Serializer>(
    serializer: S,
    tag: &str,
    value: impl Serialize,
) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(Some(1))?;
    map.serialize_entry(tag, &value)?;
    map.end()
}

struct Text<T>(T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

pub(super) const INEXACT_INTEGER: &str =
    r#"an integer of 2**53 or more is written as {"int": "0x…"}"#;

impl<'a> FromItem<'a> for Constant<'a> {
    fn from_item(item: Item<'a>, arena: &'a Arena) -> Result<Self, Mismatch> {
        match item {
            Item::Null => Ok(Self::None),
            Item::Bool(value) => Ok(value.into()),
            Item::Int(value) if value.unsigned_abs() < EXACT_INTEGERS => Ok(value.into()),
            Item::Int(_) | Item::Uint(_) => Err(Mismatch::malformed(INEXACT_INTEGER)),
            Item::Float(value) => Ok(value.into()),
            Item::Str(text) => Ok(text.into()),
            Item::Constant(value) => Ok(value),
            Item::Map(mut entries) if entries.len() == 1 => {
                let (tag, content) = mem::take(&mut entries[0]);
                from_tagged(&tag, content, arena)
            }
            Item::List(_) | Item::Map(_) | Item::Node(_) => Err(item.mismatch()),
        }
    }
}

fn from_tagged<'a>(
    tag: &str,
    content: Item<'a>,
    arena: &'a Arena,
) -> Result<Constant<'a>, Mismatch> {
    let float = |item: &Item<'_>| if let Item::Str(text) = item { text.parse().ok() } else { None };
    let items = |content| {
        let items = stack::guard(|| <&mut [Constant<'a>]>::from_item(content, arena));
        items.map_err(|mismatch| Mismatch { index: None, ..mismatch })
    };
    let constant = match (tag, &content) {
        ("ellipsis", Item::Null) => Some(Constant::Ellipsis),
        ("int", Item::Str(text)) => int_from_hex(text, arena).map(Constant::Int),
        ("float", _) => float(&content).map(Constant::Float),
        ("complex", Item::List(parts)) if parts.len() == 2 => float(&parts[0])
            .zip(float(&parts[1]))
            .map(|(real, imaginary)| Constant::Complex(real, imaginary)),
        ("bytes", Item::Str(text)) if text.len() % 2 == 0 => {
            let bytes = text
                .as_bytes()
                .chunks(2)
                .map(|pair| from_hex(pair).map(|byte| byte as u8).ok_or(()));
            arena.try_list(bytes).ok().map(|bytes| Constant::Bytes(bytes))
        }
        ("str", Item::List(_)) => {
            let points = <&mut [u32]>::from_item(content, arena).ok();
            points.and_then(|points| Str::from_code_points(arena, points)).map(Constant::Str)
        }
        ("tuple", Item::List(_)) => Some(Constant::Tuple(items(content)?)),
        ("frozenset", Item::List(_)) => Some(Constant::FrozenSet(items(content)?)),
        _ => None,
    };
    constant.ok_or_else(|| {
        Mismatch::malformed(format_args!("{{{tag:?}: …}} is not a well-formed constant"))
    })
}

fn int_from_hex<'a>(text: &str, arena: &'a Arena) -> Option<Int<'a>> {
    let magnitude = text.strip_prefix('-');
    let digits =
        magnitude.unwrap_or(text).strip_prefix("0x").filter(|digits| !digits.is_empty())?;
    let limbs: Vec<u64> = digits.as_bytes().rchunks(16).map(from_hex).collect::<Option<_>>()?;
    Some(Int::from_limbs(arena, magnitude.is_some(), &limbs))
}

fn from_hex(digits: &[u8]) -> Option<u64> {
    digits
        .iter()
        .try_fold(0, |value, &digit| Some(value << 4 | u64::from(char::from(digit).to_digit(16)?)))
}
