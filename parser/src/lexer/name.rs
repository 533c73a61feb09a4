//! Names and keywords.

use super::block::{Block, WIDTH};
use super::{Kind, LexErrorKind, Lexer};
use crate::unicode;

#[rustfmt::skip]
const KEYWORDS: [(&str, Kind); 38] = [
    ("False", Kind::False), ("None", Kind::None), ("True", Kind::True), ("and", Kind::And),
    ("as", Kind::As), ("assert", Kind::Assert), ("async", Kind::Async), ("await", Kind::Await),
    ("break", Kind::Break), ("case", Kind::Case), ("class", Kind::Class),
    ("continue", Kind::Continue), ("def", Kind::Def), ("del", Kind::Del), ("elif", Kind::Elif),
    ("else", Kind::Else), ("except", Kind::Except), ("finally", Kind::Finally), ("for", Kind::For),
    ("from", Kind::From), ("global", Kind::Global), ("if", Kind::If), ("import", Kind::Import),
    ("in", Kind::In), ("is", Kind::Is), ("lambda", Kind::Lambda), ("match", Kind::Match),
    ("nonlocal", Kind::Nonlocal), ("not", Kind::Not), ("or", Kind::Or), ("pass", Kind::Pass),
    ("raise", Kind::Raise), ("return", Kind::Return), ("try", Kind::Try), ("type", Kind::Type),
    ("while", Kind::While), ("with", Kind::With), ("yield", Kind::Yield),
];

const SLOTS: usize = 128;

/// A perfect hash of the keywords, each of which fits one word.
const fn slot(word: u64) -> usize {
    (word.wrapping_mul(0x8afd_2973_f863_3959) >> (64 - SLOTS.ilog2())) as usize
}

static KEYWORD_TABLE: ([u64; SLOTS], [Kind; SLOTS]) = {
    let (mut words, mut kinds) = ([0; SLOTS], [Kind::Name; SLOTS]);
    let mut index = 0;
    while index < KEYWORDS.len() {
        let (text, kind) = KEYWORDS[index];
        let mut bytes = [0; 8];
        bytes.split_at_mut(text.len()).0.copy_from_slice(text.as_bytes());
        let word = u64::from_le_bytes(bytes);
        assert!(words[slot(word)] == 0, "two keywords share a slot: choose another multiplier");
        (words[slot(word)], kinds[slot(word)]) = (word, kind);
        index += 1;
    }
    (words, kinds)
};

/// For each length, the bits of a word that a keyword so long would fill.
static KEYWORD_MASKS: [u64; WIDTH] = {
    let mut masks = [0; WIDTH];
    let mut length = 1;
    while length <= 8 {
        masks[length] = u64::MAX >> (64 - 8 * length);
        length += 1;
    }
    masks
};

/// The kind of the name that fills the first `length` bytes of `block`. It takes no branch.
#[inline(always)]
fn keyword_or_name(block: Block, length: usize) -> Kind {
    let word = block.first_word() & KEYWORD_MASKS[length % WIDTH];
    let (words, kinds) = &KEYWORD_TABLE;
    std::hint::select_unpredictable(words[slot(word)] == word, kinds[slot(word)], Kind::Name)
}

/// Whether the byte is taken as part of a name, before the name is checked.
pub(super) const fn continues_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

const STARTS: u8 = 1;
/// After the ASCII start of a name, the byte means that it is longer or is a string's prefix.
const PROLONGS: u8 = 2;

static ROLES: [u8; 256] = {
    let mut roles = [0; 256];
    let mut index = 0;
    while index < roles.len() {
        roles[index] = match index as u8 {
            b'0'..=b'9' | b'"' | b'\'' => PROLONGS,
            byte if continues_name(byte) => STARTS | PROLONGS,
            _ => 0,
        };
        index += 1;
    }
    roles
};

#[inline(always)]
pub(super) fn starts_name(byte: u8) -> bool {
    ROLES[usize::from(byte)] & STARTS != 0
}

impl Lexer<'_> {
    #[inline(always)]
    pub(super) fn name(&mut self, start: usize) {
        let block = Block::at(self.bytes(), start);
        let length = block.name_length();
        if ROLES[usize::from(self.byte(start + length))] & PROLONGS != 0 {
            return self.long_name_or_string(start, start + length);
        }
        self.emit(keyword_or_name(block, length), start + length);
    }

    #[inline(never)]
    fn long_name_or_string(&mut self, start: usize, mut end: usize) {
        while self.byte(end).is_ascii() && continues_name(self.byte(end)) {
            end += Block::at(self.bytes(), end).name_length();
        }
        match self.byte(end) {
            0x80.. => self.unicode_name(start, end),
            _ if end - start >= WIDTH => self.emit(Kind::Name, end),
            b'"' | b'\'' if self.prefixed_string(start, end) => {}
            _ => self.emit(keyword_or_name(Block::at(self.bytes(), start), end - start), end),
        }
    }

    fn unicode_name(&mut self, start: usize, mut end: usize) {
        while continues_name(self.byte(end)) {
            end += 1;
        }
        match unicode::invalid_in_identifier(&self.source[start..end], self.options.feature_version)
        {
            None => self.emit(Kind::UnicodeName, end),
            Some((offset, character)) => {
                let range = start + offset..start + offset + character.len_utf8();
                self.fail(LexErrorKind::InvalidCharacter(character), range);
            }
        }
    }
}
