//! Identifiers and the names of characters, in the Unicode of each version of Python.

use pyast::Version;
use pyast::unicode::is_new_in_unicode_17;
use unicode_xid::UnicodeXID;

/// The aliases that Unicode 17 gave to older characters.
const ALIASES_OF_17: [(&str, char); 4] = [
    ("BAMUM LETTER PHASE-B PUNGGAAM", '\u{16881}'),
    ("BAMUM LETTER PHASE-B NGGOM", '\u{1688e}'),
    ("BAMUM LETTER PHASE-C SHETFON", '\u{168dc}'),
    ("BAMUM LETTER PHASE-E NGGOP", '\u{1697d}'),
];

/// Whether a character is among the common letters that can start a name and that NFKC leaves alone.
///
/// Most names need no other look-up.
#[inline]
pub(crate) fn is_plain_letter(character: char) -> bool {
    match character {
        ..='\x7f' => character.is_ascii_alphabetic() || character == '_',
        '\u{80}'..='\u{7ff}' => {
            matches!(character, 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ı' | 'Α'..='Ρ' | 'Σ'..='ώ' | 'Ѐ'..='ҁ')
        }
        _ => matches!(character, '\u{4e00}'..='\u{9fff}' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '가'..='힣'),
    }
}

/// The first character that keeps `name` from being an identifier, and its offset.
pub(crate) fn invalid_in_identifier(name: &str, version: Version) -> Option<(usize, char)> {
    let is_new = |character| version >= Version::PYTHON_3_15 && is_new_in_unicode_17(character);
    name.char_indices().find(|&(offset, c)| match offset {
        _ if is_plain_letter(c) => false,
        0 => !(c == '_' || c.is_xid_start() || is_new(c) && unicode_ident::is_xid_start(c)),
        _ => !(c.is_xid_continue() || is_new(c) && unicode_ident::is_xid_continue(c)),
    })
}

/// The character that `\N{name}` stands for.
pub(crate) fn character_named(name: &str, version: Version) -> Option<char> {
    let name = name.to_ascii_uppercase();
    let is_unicode_17 = version >= Version::PYTHON_3_15;
    if let Some(digits) = name.strip_prefix("TANGUT IDEOGRAPH-") {
        let point = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 5)?;
        let is_tangut = matches!(point, 0x17000..=0x187ff | 0x18d00..=0x18d1e);
        return char::from_u32(point)
            .filter(|&c| is_tangut && (is_unicode_17 || !is_new_in_unicode_17(c)));
    }
    is_unicode_17.then(|| named_since_17(&name)).flatten().or_else(|| named_in_16(&name))
}

fn named_in_16(name: &str) -> Option<char> {
    let character = unicode_16_names::character(name)?;
    let Some(proper) = unicode_16_names::name(character).map(|proper| proper.to_string()) else {
        return Some(character);
    };
    // The crate can match a name that merely starts with the proper one, and a padded number.
    let is_loose = name.starts_with(&proper) || name.starts_with("CJK UNIFIED");
    (name == proper || !is_loose).then_some(character)
}

fn named_since_17(name: &str) -> Option<char> {
    if let Some(&(_, character)) = ALIASES_OF_17.iter().find(|alias| alias.0 == name) {
        return Some(character);
    }
    // The crate overflows on a leading hyphen, and ignores spacing, which Python does not.
    let character = unicode_17_names::character(Some(name).filter(|name| !name.starts_with('-'))?)?;
    (unicode_17_names::name(character)?.to_string() == name).then_some(character)
}

#[cfg(test)]
mod tests {
    use unicode_normalization::char::canonical_combining_class;
    use unicode_normalization::{IsNormalized, is_nfkc_quick};

    use super::*;

    #[test]
    fn plain_letters_start_names_and_are_normalized_in_any_order() {
        for letter in ('\0'..=char::MAX).filter(|&letter| is_plain_letter(letter)) {
            assert!(letter == '_' || letter.is_xid_start(), "{letter}");
            assert_eq!(is_nfkc_quick([letter].into_iter()), IsNormalized::Yes, "{letter}");
            assert_eq!(canonical_combining_class(letter), 0, "{letter}");
        }
    }
}
