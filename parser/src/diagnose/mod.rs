//! Turns the parser's failure into an error for the user. Nothing here runs on valid source.

use std::ops::Range;

use pyast::{Arena, Class, ColumnUnit, Diagnostic, LineIndex, MAX_DEPTH, Version};

use crate::failure::{Failure, Reason};
use crate::lexer::{Kind, LexError, TokenStream};
use crate::{MAX_SOURCE_LENGTH, Options, grammar};

/// The error for a source that the parser refused.
///
/// Lines of `source` end in `\n` alone, unless it was refused for its length or for a NUL.
#[cold]
#[inline(never)]
pub(crate) fn diagnose(source: &str, options: &Options, failure: &Failure) -> Diagnostic {
    let error = explain(source, options, failure);
    if is_3_15_syntax(source, options, failure) {
        return error.with_hint("this is valid in Python 3.15: use --feature-version 3.15");
    }
    error
}

/// Whether Python 3.15 has no fault to find in the line of the failure.
fn is_3_15_syntax(source: &str, options: &Options, failure: &Failure) -> bool {
    let is_candidate =
        matches!(failure.reason, Reason::Syntax | Reason::Lexer(_) | Reason::Literal(_));
    if !is_candidate || options.feature_version >= Version::PYTHON_3_15 {
        return false;
    }
    let newer = Options { feature_version: Version::PYTHON_3_15, ..*options };
    let Err(later) = grammar::parse(&Arena::new(), source, &newer) else { return true };
    source.get(failure.range.end..later.range.start).is_some_and(|between| between.contains('\n'))
}

fn explain(source: &str, options: &Options, failure: &Failure) -> Diagnostic {
    let syntax_error = |message: String| Diagnostic::new(Class::SyntaxError, message);
    let error = match &failure.reason {
        Reason::NullByte => {
            return crate::decode::null_byte();
        }
        Reason::TooLong => {
            return syntax_error(format!("source is longer than {MAX_SOURCE_LENGTH} bytes"));
        }
        Reason::TooDeep => {
            let message = format!("source is nested more than {MAX_DEPTH} levels deep");
            Diagnostic::new(Class::RecursionError, message)
        }
        Reason::Syntax => match first_lexer_error(source, options) {
            Some(error) => return place(error.kind.diagnostic(), source, &error.range),
            None => syntax_error("invalid syntax".into()),
        },
        Reason::Lexer(error) => error.kind.diagnostic(),
        Reason::Literal(error) => error.diagnostic(),
        Reason::TooNew { subject, since } => {
            syntax_error(format!("{subject} only supported in Python {since} and greater"))
        }
        Reason::MultipleStatements => {
            syntax_error("multiple statements found while compiling a single statement".into())
        }
    };
    place(error, source, &failure.range)
}

/// A bracket or quote that is left open explains more than the token that the parser stopped at.
fn first_lexer_error(source: &str, options: &Options) -> Option<LexError> {
    let mut tokens = TokenStream::new(source, options);
    loop {
        match tokens.next_token() {
            Ok(token) if token.kind == Kind::End => return None,
            Ok(_) => {}
            Err(error) => return Some(error),
        }
    }
}

fn place(error: Diagnostic, source: &str, range: &Range<usize>) -> Diagnostic {
    let lines = LineIndex::new(source);
    let locate = |offset| {
        let position = lines.position(source.floor_char_boundary(offset), ColumnUnit::Char);
        position.map(|position| (position.line as i32, position.column as i32 + 1)).unzip()
    };
    let ((lineno, offset), (end_lineno, end_offset)) = (locate(range.start), locate(range.end));
    Diagnostic { lineno, offset, end_lineno, end_offset, ..error }
}
