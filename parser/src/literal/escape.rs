//! The values of strings and bytes.

use std::ops::Range;

use pyast::{Arena, Str, Version};

use super::{EscapeError, LiteralError};
use crate::unicode;

/// What follows the backslash of a literal's first escape that CPython warns about.
type Suspect = Option<Range<usize>>;

/// A string being put together, which may come to hold surrogates.
#[derive(Default)]
pub(crate) struct Text {
    /// Everything up to and including the last surrogate.
    head: Vec<u32>,
    tail: String,
}

impl Text {
    #[inline]
    pub(crate) fn push_str(&mut self, text: &str) {
        self.tail.push_str(text);
    }

    pub(crate) fn push_code_points(&mut self, points: impl Iterator<Item = u32>) {
        points.for_each(|point| self.unit(point));
    }

    /// Appends the value of a string literal's text.
    pub(crate) fn push_unescaped(
        &mut self,
        text: &str,
        version: Version,
    ) -> Result<Suspect, LiteralError> {
        unescape(text, self, version)
    }

    /// A measure that changes with each addition.
    pub(crate) fn extent(&self) -> (usize, usize) {
        (self.head.len(), self.tail.len())
    }

    /// Moves the string to the arena, and leaves this empty.
    pub(crate) fn take<'a>(&mut self, arena: &'a Arena) -> Str<'a> {
        let value = if self.head.is_empty() {
            arena.str(&self.tail).into()
        } else {
            self.head.extend(self.tail.chars().map(u32::from));
            Str::from_code_points(arena, &self.head).unwrap_or("".into())
        };
        self.head.clear();
        self.tail.clear();
        value
    }
}

/// Appends the value of a bytes literal's text, which must be ASCII.
pub(crate) fn unescape_bytes(text: &str, bytes: &mut Vec<u8>) -> Result<Suspect, LiteralError> {
    unescape(text, bytes, Version::DEFAULT)
}

trait Sink {
    /// Whether `\u`, `\U` and `\N` are escapes.
    const IS_UNICODE: bool;

    fn verbatim(&mut self, text: &str);
    fn unit(&mut self, value: u32);
}

impl Sink for Text {
    const IS_UNICODE: bool = true;

    fn verbatim(&mut self, text: &str) {
        self.push_str(text);
    }

    #[inline]
    fn unit(&mut self, value: u32) {
        match char::from_u32(value) {
            Some(character) => self.tail.push(character),
            None => self.head.extend(self.tail.drain(..).map(u32::from).chain([value])),
        }
    }
}

impl Sink for Vec<u8> {
    const IS_UNICODE: bool = false;

    fn verbatim(&mut self, text: &str) {
        self.extend_from_slice(text.as_bytes());
    }

    fn unit(&mut self, value: u32) {
        self.push(value as u8);
    }
}

fn unescape<S: Sink>(text: &str, sink: &mut S, version: Version) -> Result<Suspect, LiteralError> {
    let (bytes, mut done, mut suspect) = (text.as_bytes(), 0, None);
    loop {
        if bytes.get(done) != Some(&b'\\') {
            let Some(distance) = memchr::memchr(b'\\', &bytes[done..]) else {
                sink.verbatim(&text[done..]);
                return Ok(suspect);
            };
            sink.verbatim(&text[done..done + distance]);
            done += distance;
        }
        let (backslash, rest) = (done, &text[done + 1..]);
        let malformed = |error| malformed(text, backslash, error, S::IS_UNICODE);
        let (value, length) = match rest.as_bytes().first().copied().unwrap_or(0x80) {
            b'\n' => {
                done += 2;
                continue;
            }
            byte @ (b'\\' | b'\'' | b'"') => (byte.into(), 1),
            b'a' => (0x07, 1),
            b'b' => (0x08, 1),
            b't' => (0x09, 1),
            b'n' => (0x0a, 1),
            b'v' => (0x0b, 1),
            b'f' => (0x0c, 1),
            b'r' => (0x0d, 1),
            b'0'..=b'7' => {
                let (value, length) = octal(rest);
                if value > 0o377 {
                    suspect.get_or_insert(backslash + 1..backslash + 1 + length);
                }
                (value, length)
            }
            b'x' => hexadecimal(rest, 2).map_err(malformed)?,
            b'u' if S::IS_UNICODE => hexadecimal(rest, 4).map_err(malformed)?,
            b'U' if S::IS_UNICODE => hexadecimal(rest, 8).map_err(malformed)?,
            b'N' if S::IS_UNICODE => named(rest, version).map_err(malformed)?,
            byte => {
                if byte.is_ascii() {
                    suspect.get_or_insert(backslash + 1..backslash + 2);
                }
                (b'\\'.into(), 0)
            }
        };
        sink.unit(value);
        done += 1 + length;
    }
}

/// The error for the escape at `backslash`, with the positions that CPython's codec gives.
#[cold]
fn malformed(text: &str, backslash: usize, error: EscapeError, is_unicode: bool) -> LiteralError {
    if !is_unicode {
        return LiteralError::BytesEscape(backslash);
    }
    let rest = &text[backslash + 2..];
    let length = match error {
        EscapeError::Truncated(_) => rest.bytes().take_while(u8::is_ascii_hexdigit).count(),
        EscapeError::OutOfRange => 8,
        EscapeError::MalformedName if rest.starts_with("{}") => 1,
        EscapeError::MalformedName if !rest.starts_with('{') => 0,
        _ => rest.find('}').map_or(rest.len(), |brace| brace + 1),
    };
    let position = |offset| ascii_length(&text[..offset]);
    LiteralError::Escape(position(backslash)..position(backslash + 2 + length), error)
}

/// The length of a literal's text once CPython has spelled all that is not ASCII as escapes.
fn ascii_length(text: &str) -> usize {
    let (mut length, mut is_escaped) = (0, false);
    for character in text.chars() {
        length += match character {
            ..='\x7f' => 1,
            _ if is_escaped => r"u005c\U00000000".len(),
            _ => r"\U00000000".len(),
        };
        is_escaped = character == '\\' && !is_escaped;
    }
    length
}

// Each of these takes the text after the backslash, and returns a value and the length it used.

fn octal(text: &str) -> (u32, usize) {
    let digits = text.bytes().take(3).map_while(|byte| char::from(byte).to_digit(8));
    digits.fold((0, 0), |(value, length), digit| (value * 8 + digit, length + 1))
}

#[inline(always)]
fn hexadecimal(text: &str, count: usize) -> Result<(u32, usize), EscapeError> {
    let append = |value, &byte| Some(value << 4 | char::from(byte).to_digit(16)?);
    match text.as_bytes().get(1..=count).and_then(|digits| digits.iter().try_fold(0, append)) {
        Some(value @ ..=0x10_ffff) => Ok((value, count + 1)),
        Some(_) => Err(EscapeError::OutOfRange),
        None => Err(EscapeError::Truncated(count)),
    }
}

fn named(text: &str, version: Version) -> Result<(u32, usize), EscapeError> {
    let braced = text.strip_prefix("N{").and_then(|rest| rest.split_once('}'));
    let (name, _) =
        braced.filter(|(name, _)| !name.is_empty()).ok_or(EscapeError::MalformedName)?;
    let character = unicode::character_named(name, version).ok_or(EscapeError::UnknownName)?;
    Ok((character.into(), "N{}".len() + name.len()))
}
