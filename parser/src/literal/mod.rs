//! The values of names, numbers and strings, from the text of their tokens.

mod escape;
mod number;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use escape::{Text, unescape_bytes};
pub(crate) use number::{check_digits, float, integer};
use pyast::{Class, Diagnostic};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

use crate::unicode::is_plain_letter;

/// Why a token that is well formed has no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum LiteralError {
    /// A decimal integer has this many digits.
    TooManyDigits(usize),
    NonAsciiBytes,
    /// An escape at these positions of a string's text is malformed.
    Escape(Range<usize>, EscapeError),
    /// A `\x` at this position of a bytes literal's text is malformed.
    BytesEscape(usize),
    /// A name is normalized to `None`, `True` or `False`.
    ConstantAsName(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EscapeError {
    /// `\x`, `\u` or `\U` has fewer hexadecimal digits than this.
    Truncated(usize),
    OutOfRange,
    MalformedName,
    UnknownName,
}

impl EscapeError {
    /// The message of Python's `UnicodeDecodeError`.
    pub(crate) fn message(self, range: &Range<usize>) -> String {
        let problem = match self {
            Self::Truncated(2) => r"truncated \xXX escape",
            Self::Truncated(4) => r"truncated \uXXXX escape",
            Self::Truncated(_) => r"truncated \UXXXXXXXX escape",
            Self::OutOfRange => "illegal Unicode character",
            Self::MalformedName => r"malformed \N character escape",
            Self::UnknownName => "unknown Unicode character name",
        };
        let (first, last) = (range.start, range.end - 1);
        format!("'unicodeescape' codec can't decode bytes in position {first}-{last}: {problem}")
    }
}

impl LiteralError {
    /// The class and the message, without a place.
    pub(crate) fn diagnostic(&self) -> Diagnostic {
        let message = match self {
            Self::TooManyDigits(digits) => format!(
                "Exceeds the limit ({} digits) for integer string conversion: value has {digits} \
                 digits; use sys.set_int_max_str_digits() to increase the limit - Consider \
                 hexadecimal for huge integer literals to avoid decimal conversion limits.",
                number::MAX_DIGITS
            ),
            Self::NonAsciiBytes => "bytes can only contain ASCII literal characters".into(),
            Self::BytesEscape(position) => {
                format!("(value error) invalid \\x escape at position {position}")
            }
            Self::Escape(range, error) => format!("(unicode error) {}", error.message(range)),
            Self::ConstantAsName(name) => {
                let message = format!("identifier field can't represent '{name}' constant");
                return Diagnostic::new(Class::ValueError, message);
            }
        };
        Diagnostic::new(Class::SyntaxError, message)
    }
}

/// The NFKC form of a name, by which Python knows it.
pub(crate) fn normalize(name: &str) -> Result<Cow<'_, str>, LiteralError> {
    let is_plain = name.chars().all(|it| is_plain_letter(it) || it.is_ascii_digit());
    if is_plain || is_nfkc_quick(name.chars()) == IsNormalized::Yes {
        return Ok(name.into());
    }
    let name: String = name.nfkc().collect();
    match ["None", "True", "False"].into_iter().find(|&constant| constant == name) {
        Some(constant) => Err(LiteralError::ConstantAsName(constant)),
        None => Ok(name.into()),
    }
}
