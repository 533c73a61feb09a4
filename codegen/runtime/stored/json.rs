//! Trees as JSON.
//!
//! Plain `serde_json` also works, with any node and with [`Tree`](super::super::Tree). The
//! functions here read trees of any depth, into an arena of your own.

use std::cell::Cell;
use std::io;

use serde::de::DeserializeSeed;

use super::super::{Arena, Node, Version};
use super::error::ReadError;
use super::item::Readable;
use super::named::Any;
use super::reader::Reader;

/// The JSON Schema of a tree.
pub const SCHEMA: &str = include_str!("../schema.json");

/// Writes a tree as one line of JSON. Give it a buffered writer.
///
/// A field that the grammar added after `version` is left out while it is empty.
///
/// # Errors
///
/// If the writer fails.
pub fn to_writer<'a>(
    mut writer: impl io::Write,
    node: impl Node<'a>,
    version: Option<Version>,
) -> io::Result<()> {
    super::text::write(&mut writer, node.as_node(), version)
}

/// Reads a tree whose root is a `T`.
///
/// Keys may come in any order. An optional field, a list, a position or a field with a default may
/// be left out. A byte order mark is ignored.
///
/// # Errors
///
/// If the text is not JSON, or not such a tree.
pub fn from_str<'a, T: Readable<'a>>(arena: &'a Arena, text: &str) -> Result<T, ReadError> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    read(Reader::new(arena), serde_json::Deserializer::from_str(text))
        .or_else(|_| read_with_care(arena, text))
}

/// Reads what the quick attempt could not: a deep tree, a very large number, or an error.
///
/// serde_json's stream reader is slower, but knows its place at all times. Its slice reader counts
/// lines again at each level that an error passes, which is quadratic in a deep tree.
#[cold]
fn read_with_care<'a, T: Readable<'a>>(arena: &'a Arena, text: &str) -> Result<T, ReadError> {
    let unread = Cell::new(text.as_bytes());
    let was_integer = || {
        let read = &text.as_bytes()[..text.len() - unread.get().len()];
        // The byte that ended the number has been read too.
        let before_digits = read.iter().rev().skip(1).filter(|byte| !b"+-".contains(byte));
        !before_digits
            .copied()
            .find(|byte| !byte.is_ascii_digit())
            .is_some_and(|byte| b".eE".contains(&byte))
    };
    let mut deserializer = serde_json::Deserializer::from_reader(Unread(&unread));
    deserializer.disable_recursion_limit();
    let mut reader = Reader::new(arena);
    reader.was_integer = Some(&was_integer);
    read(reader, deserializer)
}

fn read<'de: 'r, 'r, 'a, T: Readable<'a>>(
    mut reader: Reader<'r, 'a>,
    mut deserializer: serde_json::Deserializer<impl serde_json::de::Read<'de>>,
) -> Result<T, ReadError> {
    let item = Any(&mut reader).deserialize(&mut deserializer);
    reader.finish(item.and_then(|item| deserializer.end().map(|()| item)))
}

/// A reader whose progress can be watched.
struct Unread<'c, 't>(&'c Cell<&'t [u8]>);

impl io::Read for Unread<'_, '_> {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut unread = self.0.get();
        let count = unread.read(buffer);
        self.0.set(unread);
        count
    }
}
