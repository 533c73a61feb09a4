//! The `SyntaxWarning`s that reading a source can give.

use pyast::{Class, Diagnostic};

fn warning(message: String, line: i32) -> Diagnostic {
    Diagnostic { lineno: Some(line), ..Diagnostic::new(Class::SyntaxWarning, message) }
}

/// For a backslash that escapes nothing. `escape` is the character or octal number after it.
#[cold]
pub(crate) fn invalid_escape(escape: &str, line: i32) -> Diagnostic {
    let octal = if escape.len() == 3 { "octal " } else { "" };
    let message = format!(
        "\"\\{escape}\" is an invalid {octal}escape sequence. Such sequences will not work in the \
         future. Did you mean \"\\\\{escape}\"? A raw string is also an option."
    );
    warning(message, line)
}

/// For a number that runs into a keyword, as in `1if x else y`.
#[cold]
pub(crate) fn number_touches_keyword(form: &str, line: i32) -> Diagnostic {
    warning(format!("invalid {form} literal"), line)
}

/// For `from . lazy import x`, which imports from a module named `lazy`.
#[cold]
pub(crate) fn misplaced_lazy(level: usize, line: i32) -> Diagnostic {
    let dots = ".".repeat(level);
    let message = format!(
        "'from {dots} lazy import' is the same as 'from {dots}lazy import'; \
         did you mean 'lazy from {dots} import'?"
    );
    warning(message, line)
}
