//! The values of numbers.

use std::borrow::Cow;

use num_bigint::BigInt;
use pyast::{Arena, Int};

use super::LiteralError;

/// The most digits of a decimal integer, whose conversion takes quadratic time.
pub(super) const MAX_DIGITS: usize = 4300;

fn without_underscores(text: &str) -> Cow<'_, str> {
    if text.bytes().any(|byte| byte == b'_') { text.replace('_', "").into() } else { text.into() }
}

/// Refuses an `Integer` token that is too long to convert.
pub(crate) fn check_digits(text: &str) -> Result<(), LiteralError> {
    // One that starts with a zero is either zero or not decimal.
    match text.bytes().filter(u8::is_ascii_digit).count() {
        count if count > MAX_DIGITS && !text.starts_with('0') => {
            Err(LiteralError::TooManyDigits(count))
        }
        _ => Ok(()),
    }
}

/// The value of an `Integer` token.
pub(crate) fn integer<'a>(arena: &'a Arena, text: &str) -> Result<Int<'a>, LiteralError> {
    let text = without_underscores(text);
    let (radix, digits) = match text.as_bytes() {
        [_, b'x' | b'X', ..] => (16, &text[2..]),
        [_, b'o' | b'O', ..] => (8, &text[2..]),
        [_, b'b' | b'B', ..] => (2, &text[2..]),
        _ => (10, &text[..]),
    };
    if let Ok(small) = i64::from_str_radix(digits, radix) {
        return Ok(small.into());
    }
    check_digits(&text)?;
    Ok(Int::from_bigint(arena, &BigInt::parse_bytes(digits.as_bytes(), radix).unwrap_or_default()))
}

/// The value of a `Float` token, or of an `Imaginary` one without its `j`.
pub(crate) fn float(text: &str) -> f64 {
    text.parse().or_else(|_| without_underscores(text).parse()).unwrap_or(f64::NAN)
}
