//! Finding the end and the kind of a number.

use super::name::continues_name;
use super::{Kind, LexErrorKind, Lexer};
use crate::warning;

/// So many decimal digits always fit an `i64`.
const SMALL_DIGITS: usize = 18;

/// The result of reading part of a number, or what is wrong and the offset of that.
type Scan<T> = Result<T, (LexErrorKind, usize)>;

impl Lexer<'_> {
    #[inline(never)]
    pub(super) fn number(&mut self, start: usize) {
        let (mut end, mut value) = (start, 0_i64);
        while let digit @ b'0'..=b'9' = self.byte(end) {
            value = value.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
            end += 1;
        }
        let (next, length) = (self.byte(end), end - start);
        let has_leading_zero = (self.byte(start) == b'0') & (length > 1);
        if continues_name(next) || next == b'.' || has_leading_zero || length > SMALL_DIGITS {
            return self.general_number(start);
        }
        self.token.integer = value;
        self.emit(Kind::SmallInteger, end);
    }

    #[inline(never)]
    fn general_number(&mut self, start: usize) {
        let scanned = match (self.byte(start), self.byte(start + 1).to_ascii_lowercase()) {
            (b'0', b'x') => self.prefixed_integer(start + 2, 16, "hexadecimal"),
            (b'0', b'o') => self.prefixed_integer(start + 2, 8, "octal"),
            (b'0', b'b') => self.prefixed_integer(start + 2, 2, "binary"),
            _ => self.decimal(start),
        };
        match scanned {
            Ok((kind, end)) => self.emit(kind, end),
            Err((error, end)) => self.fail(error, start..end),
        }
    }

    fn prefixed_integer(
        &mut self,
        at: usize,
        radix: u32,
        form: &'static str,
    ) -> Scan<(Kind, usize)> {
        let scanned = self.digits(at + usize::from(self.byte(at) == b'_'), radix, form);
        let (Ok(end) | Err((_, end))) = scanned;
        if self.byte(end).is_ascii_digit() {
            return Err((LexErrorKind::InvalidDigit(self.byte(end).into(), form), end + 1));
        }
        self.check_end(scanned?, form)?;
        Ok((Kind::Integer, end))
    }

    fn decimal(&mut self, start: usize) -> Scan<(Kind, usize)> {
        const FORM: &str = "decimal";
        let (mut kind, mut end) = (Kind::Integer, start);
        if self.byte(end) != b'.' {
            end = self.digits(end, 10, FORM)?;
        }
        if self.byte(end) == b'.' {
            (kind, end) = (Kind::Float, end + 1);
            if self.byte(end).is_ascii_digit() {
                end = self.digits(end, 10, FORM)?;
            }
        }
        let at_letter_e = matches!(self.byte(end), b'e' | b'E');
        if at_letter_e && matches!(self.byte(end + 1), b'+' | b'-' | b'0'..=b'9') {
            let sign = usize::from(!self.byte(end + 1).is_ascii_digit());
            (kind, end) = (Kind::Float, self.digits(end + 1 + sign, 10, FORM)?);
        }
        if matches!(self.byte(end), b'j' | b'J') {
            self.check_end(end + 1, "imaginary")?;
            return Ok((Kind::Imaginary, end + 1));
        }
        let digits = &self.bytes()[start..end];
        if kind == Kind::Integer && digits[0] == b'0' && digits.iter().any(|b| !b"0_".contains(b)) {
            if !at_letter_e {
                return Err((LexErrorKind::LeadingZeros, end));
            }
            // CPython reads the `01` of `01else` as a float.
            kind = Kind::Float;
        }
        self.check_end(end, FORM)?;
        Ok((kind, end))
    }

    /// Passes one or more digits, with single underscores between them.
    #[inline(always)]
    fn digits(&self, mut offset: usize, radix: u32, form: &'static str) -> Scan<usize> {
        let is_digit = |offset| char::from(self.byte(offset)).is_digit(radix);
        loop {
            if !is_digit(offset) {
                return Err((LexErrorKind::InvalidNumber(form), offset));
            }
            while is_digit(offset) {
                offset += 1;
            }
            if self.byte(offset) != b'_' {
                return Ok(offset);
            }
            offset += 1;
        }
    }

    /// A letter may touch a number only if it starts a keyword that could follow one.
    fn check_end(&mut self, end: usize, form: &'static str) -> Scan<()> {
        if !self.byte(end).is_ascii() || !continues_name(self.byte(end)) {
            return Ok(());
        }
        let word = self.bytes()[end..].split(|&byte| !continues_name(byte)).next();
        match word.unwrap_or_default() {
            b"and" | b"else" | b"for" | b"not" | b"or" | [b'i', b'f' | b'n' | b's', ..] => {
                self.warnings.push(warning::number_touches_keyword(form, self.token.line));
                Ok(())
            }
            _ => Err((LexErrorKind::InvalidNumber(form), end)),
        }
    }
}
