//! Python's codecs.

use std::borrow::Cow;

pub(super) enum Codec {
    Utf8,
    Latin1,
}

impl Codec {
    pub(super) fn named(name: &str) -> Option<Self> {
        match name {
            "utf8" => Some(Self::Utf8),
            "iso-8859-1" | "latin1" => Some(Self::Latin1),
            _ => None,
        }
    }

    /// The text, or the offset of the first byte that is not part of a character.
    pub(super) fn decode<'s>(&self, bytes: &'s [u8]) -> Result<Cow<'s, str>, usize> {
        match self {
            Self::Utf8 => str::from_utf8(bytes).map(Cow::from).map_err(|error| error.valid_up_to()),
            Self::Latin1 => Ok(bytes.iter().copied().map(char::from).collect()),
        }
    }
}
