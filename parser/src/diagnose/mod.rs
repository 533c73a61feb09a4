//! Turns the parser's failure into CPython's error. Nothing here runs on valid source.
//!
//! The parser only says where it stopped. The source is then read again by a backtracking
//! recognizer, which skips the statements that the parser accepted.

mod lexical;
mod phrase;
mod placement;
mod recognizer;
mod rule;
mod syntax;
mod tokens;

use std::borrow::Cow;

use pyast::{Arena, Class, Diagnostic, MAX_DEPTH, Version};

use self::lexical::{lexical_error, unclosed_bracket};
use self::phrase::Phrase;
use self::placement::Places;
use self::recognizer::{Blame, Halt, Recognizer};
use self::tokens::Tokens;
use crate::failure::{Failure, Reason, too_new};
use crate::lexer::Kind;
use crate::{MAX_SOURCE_LENGTH, Mode, Options, grammar};

fn syntax_error(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Class::SyntaxError, message)
}

/// The error for a source that the parser refused.
///
/// Lines of `source` end in `\n` alone, unless it was refused for its length or for a NUL.
#[cold]
#[inline(never)]
pub(crate) fn diagnose(source: &str, options: &Options, failure: &Failure) -> Diagnostic {
    let error = match failure.reason {
        Reason::NullByte => return crate::decode::null_byte(),
        Reason::TooLong => {
            return syntax_error(format!("source is longer than {MAX_SOURCE_LENGTH} bytes"));
        }
        Reason::TooDeep => return plain_error(&Places::new(source), options, failure),
        _ => explain(source, options, failure),
    };
    if is_3_15_syntax(source, options, failure) {
        return error.with_hint("this is valid in Python 3.15: use --feature-version 3.15");
    }
    error
}

/// Whether Python 3.15 has no fault to find in the line of the failure.
fn is_3_15_syntax(source: &str, options: &Options, failure: &Failure) -> bool {
    let is_candidate = match failure.reason {
        // A lazy import, unpacking in a comprehension and a sign in a pattern stop 3.14 at these.
        Reason::Syntax => matches!(
            source.get(failure.range.clone()),
            Some("import" | "from" | "for" | "async" | "+")
        ),
        Reason::Lexer(_) | Reason::Literal(_) => true,
        _ => false,
    };
    if !is_candidate || options.feature_version >= Version::PYTHON_3_15 {
        return false;
    }
    let newer = Options { feature_version: Version::PYTHON_3_15, ..*options };
    let Err(later) = grammar::parse(&Arena::new(), source, &newer) else { return true };
    source.get(failure.range.end..later.range.start).is_some_and(|between| between.contains('\n'))
}

fn explain(source: &str, options: &Options, failure: &Failure) -> Diagnostic {
    let source = match options.mode == Mode::Exec && !source.ends_with('\n') {
        true => Cow::Owned(format!("{source}\n")),
        false => Cow::Borrowed(source),
    };
    let (places, tokens) = (Places::new(&source), Tokens::of(&source, options));
    let mut search = Recognizer::new(&places, &tokens, options, failure.range.start);
    if search.take(syntax::root).is_some() && search.halt.is_none() {
        let error = plain_error(&places, options, failure);
        return search.place(Blame::Furthest, error);
    }
    let stopped_at = search.furthest;
    if search.halt.is_none() {
        search.begin_second_pass();
        search.take(syntax::root);
    }
    let last = search.token(search.furthest);
    let has_seen_end = last.end() == source.len() && last.kind != Kind::String;
    let indentation_error = |message| Diagnostic::new(Class::IndentationError, message);
    let error = match (search.halt.take(), search.token(stopped_at).kind) {
        (Some(Halt::Lexical(error)), _) => return error,
        // CPython reads no further once its tokenizer has peeked at the end of the source.
        (Some(Halt::Rejected(error)), _) if has_seen_end => return error,
        (Some(Halt::Rejected(error)), _) => error,
        (Some(Halt::Exhausted), _) => plain_error(&places, options, failure),
        (None, Kind::Indent) => {
            return search.place(Blame::Furthest, indentation_error("unexpected indent"));
        }
        (None, Kind::Dedent) => {
            return search.place(Blame::Furthest, indentation_error("unexpected unindent"));
        }
        (None, _) => {
            let token = Phrase::new(stopped_at, stopped_at);
            search.place(Blame::Phrase(token), syntax_error("invalid syntax"))
        }
    };
    later_lexical_error(&search).filter(|_| error.class != Class::ValueError).unwrap_or(error)
}

/// The error further on in the source that CPython gives in place of the parser's.
fn later_lexical_error(search: &Recognizer<'_>) -> Option<Diagnostic> {
    let (places, tokens) = (search.places, search.tokens);
    if tokens.in_format_string || tokens.error.is_none() {
        return None;
    }
    if let Some(error) = tokens.overriding_error() {
        return Some(lexical_error(places, error, None, search.options.feature_version));
    }
    let bracket = tokens.open_bracket?;
    (places.at(bracket).0 < search.line_of(search.furthest))
        .then(|| unclosed_bracket(places, bracket))
}

/// The error in the parser's own terms, at the token that it stopped at.
fn plain_error(places: &Places<'_>, options: &Options, failure: &Failure) -> Diagnostic {
    let error = match &failure.reason {
        Reason::Lexer(error) => return lexical_error(places, error, None, options.feature_version),
        Reason::Literal(error) => error.diagnostic(),
        Reason::TooNew { subject, since } => syntax_error(too_new(subject, *since)),
        Reason::MultipleStatements => {
            syntax_error("multiple statements found while compiling a single statement")
        }
        Reason::TooDeep => {
            let message = format!("source is nested more than {MAX_DEPTH} levels deep");
            Diagnostic::new(Class::RecursionError, message)
        }
        Reason::Syntax | Reason::TooLong | Reason::NullByte => syntax_error("invalid syntax"),
    };
    error.between(places.character_at(failure.range.start), places.character_at(failure.range.end))
}
