//! Trees as stored data, through serde.
//!
//! A human-readable format gets the JSON form: an object for each node, with its fields by name.
//! Any other format gets the compact form: the number of the kind, then the fields in order.

pub mod binary;
mod compact;
mod constant;
mod construct;
mod error;
mod item;
pub mod json;
mod named;
mod reader;
mod text;
mod write;

use serde::de::{DeserializeSeed, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use error::{ReadError, ReadErrorKind};
pub use item::Readable;

use super::Tree;

impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.with(|root| root.serialize(serializer))
    }
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::try_new(|arena| {
            let mut reader = reader::Reader::new(arena);
            let item = if deserializer.is_human_readable() {
                named::Any(&mut reader).deserialize(deserializer)
            } else {
                compact::Part::root(&mut reader).deserialize(deserializer)
            };
            reader.finish(item).map_err(D::Error::custom)
        })
    }
}
