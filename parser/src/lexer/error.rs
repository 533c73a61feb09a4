//! The ways in which the lexer fails.

use std::ops::Range;

use pyast::{Class, Diagnostic};

use super::Style;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LexError {
    pub(crate) kind: LexErrorKind,
    /// From the start of the token or character at fault to where the lexer gave up.
    pub(crate) range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LexErrorKind {
    InvalidCharacter(char),
    /// A malformed number, and the name of its form, such as "decimal".
    InvalidNumber(&'static str),
    /// A digit that is too large for an "octal" or "binary" number.
    InvalidDigit(char, &'static str),
    LeadingZeros,
    /// Two letters that cannot be in the same string prefix.
    IncompatiblePrefixes(char, char),
    UnterminatedString(Style),
    NewlineInFormatSpec,
    SingleClosingBrace,
    FieldsTooDeep,
    FormatStringsTooDeep,
    BracketsTooDeep,
    UnmatchedBracket(char),
    MismatchedBracket {
        opening: char,
        closing: char,
    },
    UnclosedBracket(char),
    TextAfterContinuation,
    EndAfterContinuation,
    IndentationTooDeep,
    UnmatchedDedent,
    InconsistentTabs,
}

impl LexErrorKind {
    /// The class and the message, without a place.
    pub(crate) fn diagnostic(self) -> Diagnostic {
        let class = match self {
            Self::IndentationTooDeep | Self::UnmatchedDedent => Class::IndentationError,
            Self::InconsistentTabs => Class::TabError,
            _ => Class::SyntaxError,
        };
        Diagnostic::new(class, self.message())
    }

    fn message(self) -> String {
        match self {
            Self::InvalidCharacter(character) => {
                format!("invalid character {character:?} (U+{:04X})", u32::from(character))
            }
            Self::InvalidNumber(form) => format!("invalid {form} literal"),
            Self::InvalidDigit(digit, form) => format!("invalid digit '{digit}' in {form} literal"),
            Self::LeadingZeros => "leading zeros in decimal integer literals are not permitted; \
                                   use an 0o prefix for octal integers"
                .into(),
            Self::IncompatiblePrefixes(first, second) => {
                format!("'{first}' and '{second}' prefixes are incompatible")
            }
            Self::UnterminatedString(style) => {
                let triple = if style.quote_length == 3 { "triple-quoted " } else { "" };
                format!("unterminated {triple}string literal")
            }
            Self::NewlineInFormatSpec => "f-string: newlines are not allowed in format specifiers \
                                          for single quoted f-strings"
                .into(),
            Self::SingleClosingBrace => "f-string: single '}' is not allowed".into(),
            Self::FieldsTooDeep => "f-string: expressions nested too deeply".into(),
            Self::FormatStringsTooDeep => "too many nested f-strings or t-strings".into(),
            Self::BracketsTooDeep => "too many nested parentheses".into(),
            Self::UnmatchedBracket(closing) => format!("unmatched '{closing}'"),
            Self::MismatchedBracket { opening, closing } => format!(
                "closing parenthesis '{closing}' does not match opening parenthesis '{opening}'"
            ),
            Self::UnclosedBracket(opening) => format!("'{opening}' was never closed"),
            Self::TextAfterContinuation => {
                "unexpected character after line continuation character".into()
            }
            Self::EndAfterContinuation => "unexpected EOF while parsing".into(),
            Self::IndentationTooDeep => "too many levels of indentation".into(),
            Self::UnmatchedDedent => "unindent does not match any outer indentation level".into(),
            Self::InconsistentTabs => "inconsistent use of tabs and spaces in indentation".into(),
        }
    }
}
