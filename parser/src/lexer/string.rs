//! Finding the end of a string, and the pieces of an f-string or a t-string.

use std::ops::Range;

use super::block::find;
use super::{Kind, LexErrorKind, Lexer, Style};
use crate::warning;

/// How deep f-strings can be nested in one another.
pub(crate) const MAX_FORMAT_DEPTH: usize = 149;
/// How deep fields can be nested through their format specs.
pub(crate) const MAX_FIELD_DEPTH: usize = 3;

/// Where in an f-string some literal text is, which decides what a doubled brace means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextContext {
    /// Outside any field: `{{` and `}}` are escapes.
    Body,
    /// In a format spec, before any nested field: neither is.
    Spec,
    /// In a format spec, after a nested field: CPython takes `{{` as an escape again.
    SpecAfterField,
}

const PREFIXES: [(char, u8); 5] = [
    ('u', Style::UNICODE),
    ('b', Style::BYTES),
    ('r', Style::RAW),
    ('f', Style::FORMAT),
    ('t', Style::TEMPLATE),
];

/// The first two letters of a prefix that cannot go together.
fn incompatible_letters(flags: u8) -> Option<(char, char)> {
    let pairs_well = flags & (Style::RAW | Style::UNICODE) == Style::RAW;
    let flags = if pairs_well { flags & !Style::RAW } else { flags };
    let mut letters = PREFIXES.iter().filter(|(_, flag)| flags & flag != 0);
    Some((letters.next()?.0, letters.next()?.0))
}

impl Lexer<'_> {
    /// Reads a string, if the letters from `start` to the quote at `quote` are a prefix.
    pub(super) fn prefixed_string(&mut self, start: usize, quote: usize) -> bool {
        let mut flags = 0;
        for letter in &self.bytes()[start..quote] {
            let letter = char::from(letter.to_ascii_lowercase());
            match PREFIXES.iter().find(|prefix| prefix.0 == letter) {
                Some((_, flag)) if flags & flag == 0 => flags |= flag,
                _ => return false,
            }
        }
        if quote - start > 1
            && let Some((first, second)) = incompatible_letters(flags)
        {
            self.fail(LexErrorKind::IncompatiblePrefixes(first, second), start..quote);
        } else {
            self.string(quote, flags);
        }
        true
    }

    /// Reads a string whose opening quote is at `opening`, or only that quote if it has fields.
    #[inline(never)]
    pub(super) fn string(&mut self, opening: usize, flags: u8) {
        let quote = self.byte(opening);
        let quote_length = if self.has_two_more(opening, quote) { 3 } else { 1 };
        let prefix_length = (opening - self.token.start) as u8;
        self.token.style = Style { flags, quote, quote_length, prefix_length };
        let mut offset = opening + usize::from(quote_length);
        if self.token.style.has(Style::FORMAT | Style::TEMPLATE) {
            return self.emit(Kind::FormatStart, offset);
        }
        if quote_length == 3 {
            return self.triple_quoted(offset, quote);
        }
        loop {
            offset = find(self.bytes(), offset, [quote, b'\\', b'\n']);
            match self.byte(offset) {
                byte if byte == quote => return self.emit(Kind::String, offset + 1),
                b'\\' => offset = self.pass_escape(offset),
                _ => return self.unterminated(offset),
            }
        }
    }

    /// Long text is common here, so lines are counted in one go at the end.
    #[inline(never)]
    fn triple_quoted(&mut self, start: usize, quote: u8) {
        let (bytes, mut offset) = (self.bytes(), start);
        loop {
            let found = bytes.get(offset..).and_then(|rest| memchr::memchr2(quote, b'\\', rest));
            let Some(distance) = found else { return self.unterminated(bytes.len()) };
            offset += distance;
            if bytes[offset] == b'\\' {
                self.token.style.flags |= Style::BACKSLASH;
                offset += 2;
            } else if self.has_two_more(offset, quote) {
                break;
            } else {
                offset += 1;
            }
        }
        if let Some(last) = memchr::memrchr(b'\n', &bytes[start..offset]) {
            self.token.line +=
                memchr::memchr_iter(b'\n', &bytes[start..start + last]).count() as i32;
            self.begin_line(start + last + 1);
        }
        self.emit(Kind::String, offset + 3);
    }

    #[inline(always)]
    fn has_two_more(&self, offset: usize, quote: u8) -> bool {
        self.bytes().get(offset + 1..offset + 3) == Some(&[quote, quote])
    }

    /// Passes a backslash and the byte after it.
    #[inline(always)]
    fn pass_escape(&mut self, backslash: usize) -> usize {
        self.token.style.flags |= Style::BACKSLASH;
        if self.byte(backslash + 1) == b'\n' {
            self.begin_line(backslash + 2);
        }
        backslash + 2
    }

    #[cold]
    fn unterminated(&mut self, end: usize) {
        self.fail(LexErrorKind::UnterminatedString(self.token.style), self.token.start..end);
    }

    /// Whether the token, if it is directly in a field, starts a format spec. It splits a `:=`.
    #[inline]
    pub(crate) fn starts_format_spec(&mut self) -> bool {
        if self.token.kind == Kind::Walrus {
            self.emit(Kind::Colon, self.token.start + 1);
        }
        self.token.kind == Kind::Colon
    }

    /// Moves to the next token in the literal part of an f-string of the given style: a
    /// `FormatText`, a `FormatEnd`, or the brace that starts or ends a field.
    ///
    /// A `FormatText` is never empty. It ends after a doubled brace, with both in it, and after a
    /// `\N{…}`.
    pub(crate) fn format_text(&mut self, style: Style, context: TextContext) {
        let start = self.token.end;
        self.token.previous_end = self.place_of(start);
        self.begin_token(start);
        self.token.style = style;
        let (mut offset, mut in_character_name) = (start, false);
        let stop = loop {
            offset = find(self.bytes(), offset, [style.quote, b'{', b'}', b'\\', b'\n']);
            let (byte, next) = (self.byte(offset), self.byte(offset + 1));
            match byte {
                b'{' if next == b'{' && context != TextContext::Spec => {
                    return self.end_with_doubled_brace(offset);
                }
                b'}' if in_character_name => return self.emit(Kind::FormatText, offset + 1),
                b'}' if next == b'}' && context == TextContext::Body => {
                    return self.end_with_doubled_brace(offset);
                }
                b'{' | b'}' => break byte,
                b'\\' if matches!(next, b'{' | b'}') => {
                    self.backslash_before_brace(offset);
                    offset += 1;
                }
                b'\\' => {
                    offset = self.pass_escape(offset);
                    if next == b'N' && self.byte(offset) == b'{' && !style.has(Style::RAW) {
                        (offset, in_character_name) = (offset + 1, true);
                    }
                }
                b'\n' if style.quote_length == 3 => {
                    offset += 1;
                    self.begin_line(offset);
                }
                b'\n' if context == TextContext::Spec => {
                    return self.fail(LexErrorKind::NewlineInFormatSpec(style), offset..offset);
                }
                b'\n' | 0 => return self.unterminated(offset),
                _ if style.quote_length == 1 || self.has_two_more(offset, byte) => break byte,
                _ => offset += 1,
            }
        };
        match stop {
            _ if offset > start => self.emit(Kind::FormatText, offset),
            b'{' => self.open(Kind::LeftBrace, start),
            b'}' if context == TextContext::Body => {
                self.fail(LexErrorKind::SingleClosingBrace(style), start..start + 1);
            }
            b'}' => self.close(Kind::RightBrace, start),
            _ => self.emit(Kind::FormatEnd, start + usize::from(style.quote_length)),
        }
    }

    fn end_with_doubled_brace(&mut self, first: usize) {
        self.token.style.flags |= Style::DOUBLED_BRACE;
        self.emit(Kind::FormatText, first + 2);
    }

    /// The text of a `FormatText`, without the second of a doubled brace.
    #[inline(always)]
    pub(crate) fn format_text_body(&self) -> Range<usize> {
        self.token.start..self.token.end - usize::from(self.token.style.has(Style::DOUBLED_BRACE))
    }

    #[cold]
    fn backslash_before_brace(&mut self, backslash: usize) {
        if !self.token.style.has(Style::RAW) {
            let brace = &self.source[backslash + 1..backslash + 2];
            self.warnings.push(warning::invalid_escape(brace, self.token.line));
        }
    }

    /// The text of a `String` between its quotes.
    #[inline(always)]
    pub(crate) fn string_body(&self) -> Range<usize> {
        let Style { quote_length, prefix_length, .. } = self.token.style;
        self.token.start + usize::from(prefix_length + quote_length)
            ..self.token.end - usize::from(quote_length)
    }
}
