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
    postcard::to_extend(&node.as_node(), [MAGIC, &GRAMMAR_FINGERPRINT].concat())
        .map_err(io::Error::other)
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
