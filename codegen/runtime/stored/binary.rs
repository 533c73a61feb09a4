//! Trees in a compact binary format, for caches and pipes.
//!
//! The data is `ASDL`, eight bytes that identify the grammar, and the tree in postcard's encoding.
//! Only code generated from the same declarations reads it. Use JSON to keep a tree for longer.

use std::io;

use serde::de::DeserializeSeed;

use super::super::{Arena, Node};
use super::compact::Part;
use super::construct::GRAMMAR_FINGERPRINT;
use super::error::ReadError;
use super::item::Readable;
use super::reader::Reader;

const MAGIC: &[u8] = b"ASDL";

/// Encodes a tree.
///
/// # Errors
///
/// Only if a [`Foreign`](super::super::Foreign) value fails to serialize.
pub fn to_vec<'a>(node: impl Node<'a>) -> io::Result<Vec<u8>> {
    let output = Output([MAGIC, &GRAMMAR_FINGERPRINT].concat());
    postcard::serialize_with_flavor(&node.as_node(), output).map_err(io::Error::other)
}

/// Most pieces are numbers of a byte or two, which postcard's own outputs would copy with a call.
struct Output(Vec<u8>);

impl postcard::ser_flavors::Flavor for Output {
    type Output = Vec<u8>;

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.try_extend(&[byte])
    }

    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        match *bytes {
            [only] => self.0.push(only),
            [low, high] => self.0.extend([low, high]),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Vec<u8>> {
        Ok(self.0)
    }
}

/// Decodes a tree whose root is a `T`.
///
/// # Errors
///
/// If the bytes are not such a tree, or were written for another grammar.
pub fn from_slice<'a, T: Readable<'a>>(arena: &'a Arena, bytes: &[u8]) -> Result<T, ReadError> {
    let mut reader = Reader::new(arena);
    let mut read = || {
        let bytes = bytes.strip_prefix(MAGIC).ok_or("not a tree in the binary format")?;
        let bytes = bytes
            .strip_prefix(&GRAMMAR_FINGERPRINT)
            .ok_or("the tree was written for another grammar")?;
        let mut deserializer = postcard::Deserializer::from_bytes(bytes);
        let item =
            Part::root(&mut reader).deserialize(&mut deserializer).map_err(
                |error| match error {
                    postcard::Error::DeserializeUnexpectedEnd => "the data ends too soon",
                    _ => "the data is damaged",
                },
            )?;
        match deserializer.finalize() {
            Ok([]) => Ok(item),
            _ => Err("there is more data after the tree"),
        }
    };
    let item: Result<_, &str> = read();
    reader.finish(item)
}
