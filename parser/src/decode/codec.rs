//! Python's codecs, by their names.

use std::borrow::Cow;

use super::multibyte::{self, Multibyte};

/// The names of the codecs, and the characters of those that have one byte a character.
const TABLE: &str = include_str!("codecs.txt");

pub(super) enum Codec {
    Utf8,
    /// The codec's name, and the characters of the bytes from 0x80 on.
    SingleByte(&'static str, Vec<char>),
    Multibyte(&'static Multibyte),
    Iso2022Jp,
}

/// Bytes that are not a character, as Python's `UnicodeDecodeError` describes them.
pub(super) struct Undecodable {
    pub(super) codec: &'static str,
    pub(super) offset: usize,
    pub(super) length: usize,
    pub(super) reason: &'static str,
}

impl Codec {
    /// Finds a codec as Python does: case is ignored, and a run of `-` and `_` is one separator.
    pub(super) fn named(name: &str) -> Option<Self> {
        let words: Vec<&str> = name.split(['-', '_']).filter(|word| !word.is_empty()).collect();
        let name = words.join("_").to_ascii_lowercase();
        let undotted = name.replace('.', "_");
        TABLE.lines().filter(|line| !line.starts_with('#')).find_map(|line| {
            let (names, points) = line.split_once(" : ").unwrap_or((line, ""));
            let mut names = names.split(' ');
            let codec = names.next()?;
            let is_named = codec == name || names.any(|alias| alias == name || alias == undotted);
            is_named.then(|| Self::new(codec, points))?
        })
    }

    fn new(name: &'static str, points: &str) -> Option<Self> {
        match name {
            "utf_8" | "utf_8_sig" => return Some(Self::Utf8),
            "iso2022_jp" => return Some(Self::Iso2022Jp),
            _ if points.is_empty() => return Multibyte::named(name).map(Self::Multibyte),
            _ => {}
        }
        let character = |digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?);
        let mut upper_half = Vec::new();
        for run in points.split(' ') {
            let (first, last) = run.split_once('-').unwrap_or((run, run));
            upper_half.extend(character(first)?..=character(last)?);
        }
        Some(Self::SingleByte(name, upper_half))
    }

    pub(super) fn decode<'s>(&self, bytes: &'s [u8]) -> Result<Cow<'s, str>, Undecodable> {
        match self {
            Self::Utf8 => utf8(bytes).map(Cow::Borrowed),
            Self::SingleByte(name, upper_half) => single_byte(name, upper_half, bytes),
            Self::Multibyte(codec) => codec.decode(bytes).map(Cow::Owned),
            Self::Iso2022Jp => multibyte::iso2022_jp(bytes).map(Cow::Owned),
        }
    }
}

pub(super) fn utf8(bytes: &[u8]) -> Result<&str, Undecodable> {
    str::from_utf8(bytes).map_err(|error| {
        let offset = error.valid_up_to();
        let reason = match bytes[offset] {
            0xc2..=0xf4 => "invalid continuation byte",
            _ => "invalid start byte",
        };
        let length = error.error_len().unwrap_or(bytes.len() - offset);
        Undecodable { codec: "utf-8", offset, length, reason }
    })
}

fn single_byte<'s>(
    name: &str,
    upper_half: &[char],
    bytes: &[u8],
) -> Result<Cow<'s, str>, Undecodable> {
    let (codec, reason) = match name {
        "ascii" => ("ascii", "ordinal not in range(128)"),
        _ => ("charmap", "character maps to <undefined>"),
    };
    let character = |(offset, &byte): (usize, &u8)| match byte.checked_sub(0x80) {
        None => Ok(char::from(byte)),
        Some(index) => (upper_half.get(usize::from(index)).copied())
            .filter(|&character| character != char::REPLACEMENT_CHARACTER)
            .ok_or(Undecodable { codec, offset, length: 1, reason }),
    };
    bytes.iter().enumerate().map(character).collect()
}
