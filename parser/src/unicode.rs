//! Every question whose answer depends on the version of Unicode, which is 16 for Python 3.14.

use unicode_xid::UnicodeXID;

/// The first character that keeps `name` from being an identifier, and its offset.
pub(crate) fn invalid_in_identifier(name: &str) -> Option<(usize, char)> {
    name.char_indices().find(|&(offset, character)| match offset {
        0 => character != '_' && !character.is_xid_start(),
        _ => !character.is_xid_continue(),
    })
}

/// The character that `\N{name}` stands for.
pub(crate) fn character_named(name: &str) -> Option<char> {
    unicode_names2::character(name)
}
