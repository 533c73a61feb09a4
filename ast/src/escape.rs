//! The backslash escapes of Python's string literals.

use unicode_general_category::{GeneralCategory, get_general_category};

use crate::unicode::is_new_in_unicode_17;
use crate::{Str, Version};

/// How many bytes a vector instruction tests.
const BLOCK: usize = 16;

/// The characters that may stand for themselves in a literal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Printable {
    /// Those that `ascii()` keeps.
    Ascii,
    /// Those that Python 3.14's `repr()` keeps.
    #[default]
    Unicode16,
    /// Those that Python 3.15's `repr()` keeps.
    Unicode17,
}

impl Printable {
    pub(crate) fn of(version: Version) -> Self {
        if version < Version::PYTHON_3_15 { Self::Unicode16 } else { Self::Unicode17 }
    }

    #[inline]
    pub(crate) fn contains(self, character: char) -> bool {
        use GeneralCategory as Category;
        match self {
            _ if character.is_ascii() => !character.is_ascii_control(),
            Self::Ascii => false,
            Self::Unicode17 => {
                Self::Unicode16.contains(character) || is_new_in_unicode_17(character)
            }
            Self::Unicode16 => !matches!(
                get_general_category(character),
                Category::Control
                    | Category::Format
                    | Category::PrivateUse
                    | Category::Unassigned
                    | Category::LineSeparator
                    | Category::ParagraphSeparator
                    | Category::SpaceSeparator
            ),
        }
    }
}

/// A quick test for Latin, Greek, Cyrillic, Han and Hangul, whose ranges have no gaps.
#[inline]
fn is_common_letter(character: char) -> bool {
    matches!(character, '\u{ae}'..='\u{377}' | '\u{3a3}'..='\u{52f}' | '\u{4e00}'..='\u{9fff}' | '\u{ac00}'..='\u{d7a3}')
}

/// Appends the text of a literal, with backslashes and unprintable characters escaped.
///
/// `special` sees each quote, brace, tab and line feed first, and returns `true` if it wrote it.
#[inline]
pub(crate) fn push_escaped(
    out: &mut String,
    text: Str<'_>,
    printable: Printable,
    mut special: impl FnMut(&mut String, char) -> bool,
) {
    let mut push = |out: &mut String, character: char| match character {
        '\'' | '"' | '{' | '}' | '\t' | '\n' if special(out, character) => {}
        _ if character != '\\' && printable.contains(character) => out.push(character),
        _ => push_escape(out, character.into()),
    };
    let Some(mut rest) = text.as_str() else {
        return text.code_points().for_each(|point| match char::from_u32(point) {
            Some(character) => push(out, character),
            None => push_escape(out, point),
        });
    };
    loop {
        let mut tail = &rest[plain_prefix(rest.as_bytes())..];
        if printable != Printable::Ascii && tail.starts_with(is_common_letter) {
            tail = tail.trim_start_matches(|it| {
                is_common_letter(it) || u8::try_from(it).is_ok_and(is_tame)
            });
        }
        out.push_str(&rest[..rest.len() - tail.len()]);
        let mut characters = tail.chars();
        let Some(character) = characters.next() else { return };
        push(out, character);
        rest = characters.as_str();
    }
}

/// The text, if it is all printable ASCII or `extra`, and has no backslash or `quote`. Most is.
#[inline(always)]
pub(crate) fn as_plain(text: Str<'_>, quote: u8, extra: u8) -> Option<&str> {
    // No branches, so that vector instructions test it.
    let is_plain = |byte: u8| {
        ((b' '..=b'~').contains(&byte) | (byte == extra)) & (byte != b'\\') & (byte != quote)
    };
    let are_plain =
        |bytes: &[u8; BLOCK]| bytes.iter().fold(true, |all, &byte| all & is_plain(byte));
    let text = text.as_str()?;
    let is_all_plain = match text.as_bytes().last_chunk() {
        Some(last) => are_plain(last) && text.as_bytes().as_chunks().0.iter().all(are_plain),
        None => text.bytes().all(|byte| IS_TAME[usize::from(byte)] || is_plain(byte)),
    };
    is_all_plain.then_some(text)
}

/// The bytes that stand for themselves in every kind of literal.
static IS_TAME: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 128 {
        table[byte as usize] = is_tame(byte);
        byte += 1;
    }
    table
};

/// No branches, so that vector instructions can test a block.
#[inline(always)]
const fn is_tame(byte: u8) -> bool {
    matches!(byte, b' '..=b'z') & (byte != b'\\') & (byte != b'\'') & (byte != b'"')
}

/// The number of leading bytes that stand for themselves in every kind of literal.
#[inline]
fn plain_prefix(bytes: &[u8]) -> usize {
    let is_all_plain = |block: &&[u8; BLOCK]| block.iter().fold(true, |all, &b| all & is_tame(b));
    let start = BLOCK * bytes.as_chunks().0.iter().take_while(is_all_plain).count();
    start + bytes[start..].iter().take_while(|&&byte| IS_TAME[usize::from(byte)]).count()
}

/// Appends the escape that `repr()` gives a code point, whether or not it needs one.
pub(crate) fn push_escape(out: &mut String, point: u32) {
    let (prefix, digits) = match point {
        0x09 => ("\\t", 0),
        0x0a => ("\\n", 0),
        0x0d => ("\\r", 0),
        0x22 => ("\\\"", 0),
        0x27 => ("\\'", 0),
        0x5c => ("\\\\", 0),
        ..=0xff => ("\\x", 2),
        0x100..=0xffff => ("\\u", 4),
        _ => ("\\U", 8),
    };
    out.push_str(prefix);
    out.extend(
        (0..digits).rev().filter_map(|place| char::from_digit(point >> (4 * place) & 15, 16)),
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_letters_are_assigned_and_visible() {
        for letter in ('\0'..=char::MAX).filter(|&it| is_common_letter(it)) {
            let category = get_general_category(letter).abbreviation();
            assert!(!category.starts_with(['C', 'Z']), "{letter:?}");
        }
    }

    #[test]
    fn one_special_byte_anywhere_makes_text_not_plain() {
        for len in 0..50 {
            let plain = "a".repeat(len);
            assert_eq!(as_plain(plain.as_str().into(), b'"', b' '), Some(&*plain));
            for at in 0..len {
                let text = format!("{}\"{}", &plain[..at], &plain[at + 1..]);
                assert_eq!(as_plain(text.as_str().into(), b'"', b' '), None, "{text}");
            }
        }
    }
}
