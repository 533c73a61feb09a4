//! Why and where the parser stopped, before that is worded as CPython would.

use std::ops::Range;

use pyast::Version;

use crate::lexer::LexError;
use crate::literal::LiteralError;

/// The first fault that the parser met.
#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub(crate) reason: Reason,
    /// The bytes at fault, which are usually one token.
    pub(crate) range: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) enum Reason {
    /// The grammar does not allow this token here, or what came just before it.
    Syntax,
    Lexer(LexError),
    Literal(LiteralError),
    /// The syntax is newer than the feature version. `subject` ends in "is" or "are".
    TooNew {
        subject: &'static str,
        since: Version,
    },
    /// More follows the statement, in the mode `Single`.
    MultipleStatements,
    /// The tree would be deeper than `MAX_DEPTH`.
    TooDeep,
    TooLong,
    NullByte,
}

/// The message for syntax that is newer than the feature version.
pub(crate) fn too_new(subject: &str, since: Version) -> String {
    format!("{subject} only supported in Python {since} and greater")
}
