//! The values of names, numbers and strings, from the text of their tokens.

mod escape;
mod number;

pub(crate) use escape::{Text, unescape_bytes};
pub(crate) use number::{float, integer};
use pyast::{Arena, Class, Diagnostic};
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

/// Why a token that is well formed has no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum LiteralError {
    /// A decimal integer has this many digits.
    TooManyDigits(usize),
    NonAsciiBytes,
    /// An escape at this offset of the literal's text is malformed.
    Escape(usize, EscapeError),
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

impl LiteralError {
    /// The class and the message, without a place.
    pub(crate) fn diagnostic(&self) -> Diagnostic {
        let message = match self {
            Self::TooManyDigits(digits) => format!(
                "Exceeds the limit ({} digits) for integer string conversion: value has {digits} digits",
                number::MAX_DIGITS
            ),
            Self::NonAsciiBytes => "bytes can only contain ASCII literal characters".into(),
            Self::Escape(offset, error) => {
                let problem = match error {
                    EscapeError::Truncated(digits) => &format!("it needs {digits} hex digits"),
                    EscapeError::OutOfRange => "illegal Unicode character",
                    EscapeError::MalformedName => "malformed \\N character escape",
                    EscapeError::UnknownName => "unknown Unicode character name",
                };
                format!("cannot decode the escape in position {offset}: {problem}")
            }
            Self::ConstantAsName(name) => {
                let message = format!("identifier field can't represent '{name}' constant");
                return Diagnostic::new(Class::ValueError, message);
            }
        };
        Diagnostic::new(Class::SyntaxError, message)
    }
}

/// The NFKC form of a name, by which Python knows it.
pub(crate) fn normalize<'a>(arena: &'a Arena, name: &'a str) -> Result<&'a str, LiteralError> {
    if is_nfkc_quick(name.chars()) == IsNormalized::Yes {
        return Ok(name);
    }
    let name: String = name.nfkc().collect();
    match ["None", "True", "False"].into_iter().find(|&constant| constant == name) {
        Some(constant) => Err(LiteralError::ConstantAsName(constant)),
        None => Ok(arena.str(&name)),
    }
}
