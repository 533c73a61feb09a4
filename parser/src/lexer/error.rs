//! The ways in which the lexer fails.

use std::ops::Range;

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
    /// An f-string's closing quote comes in the field that starts at `opening`.
    UnterminatedField {
        style: Style,
        opening: usize,
    },
    NewlineInFormatSpec(Style),
    SingleClosingBrace(Style),
    FieldsTooDeep(Style),
    /// A `)` or a `]` is directly in a field.
    UnmatchedInField(Style),
    FormatStringsTooDeep,
    BracketsTooDeep,
    UnmatchedBracket,
    /// A closing bracket does not match the one at the offset `opening`.
    MismatchedBracket {
        opening: usize,
    },
    UnclosedBracket,
    TextAfterContinuation,
    EndAfterContinuation,
    IndentationTooDeep,
    UnmatchedDedent,
    InconsistentTabs,
}
