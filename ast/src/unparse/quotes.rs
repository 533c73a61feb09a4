//! Choosing the quotes of docstrings and f-strings, so that few characters need escaping.

use crate::Str;
use crate::escape::{Printable, as_plain, push_escaped};

const SINGLE: &str = "'";
const DOUBLE: &str = "\"";
const TRIPLE_DOUBLE: &str = "\"\"\"";
pub(super) const TRIPLE_SINGLE: &str = "'''";

/// Appends a docstring, which keeps its line breaks and tabs.
pub(super) fn push_docstring(out: &mut String, text: Str<'_>, printable: Printable) {
    let opening = out.len();
    out.push_str(TRIPLE_DOUBLE);
    let start = out.len();
    let mut has_double_quote = false;
    if let Some(plain) = as_plain(text, b'\\', b'\n') {
        has_double_quote = holds(plain, DOUBLE);
        out.push_str(plain);
    } else {
        push_escaped(out, text, printable, |out, character| {
            has_double_quote |= character == '"';
            out.push(character);
            true
        });
    }
    if !has_double_quote {
        return out.push_str(TRIPLE_DOUBLE);
    }
    let mut quotes = Quotes(vec![TRIPLE_DOUBLE, TRIPLE_SINGLE]);
    if !quotes.fit_text(out, start) {
        out.truncate(start);
        push_quoted_by(out, text, printable, '\'', false);
        quotes.0 = vec![TRIPLE_SINGLE];
    }
    out.replace_range(opening..start, quotes.best());
    out.push_str(quotes.best());
}

/// Appends the literal text of an f-string, or the inside of a plain string, escaping `quote`.
pub(super) fn push_quoted_by(
    out: &mut String,
    text: Str<'_>,
    printable: Printable,
    quote: char,
    doubles_braces: bool,
) {
    push_escaped(out, text, printable, |out, character| {
        match character {
            '{' | '}' if doubles_braces => out.push(character),
            _ if character == quote => out.push('\\'),
            _ => {}
        }
        false
    });
}

#[inline]
fn is_quote(byte: u8) -> bool {
    matches!(byte, b'\'' | b'"')
}

/// `str::contains` spends more on preparing its search than these texts need.
fn holds(text: &str, quote: &str) -> bool {
    memchr::memchr_iter(quote.as_bytes()[0], text.as_bytes())
        .any(|at| text[at..].starts_with(quote))
}

/// The quotes that can still enclose a literal, best first. There is always one.
pub(super) struct Quotes(Vec<&'static str>);

impl Quotes {
    pub(super) fn all() -> Self {
        Self(vec![SINGLE, DOUBLE, TRIPLE_DOUBLE, TRIPLE_SINGLE])
    }

    pub(super) fn best(&self) -> &'static str {
        self.0[0]
    }

    /// Keeps the quotes that pass a test, and returns `true`, unless none does.
    fn narrow(&mut self, passes: impl Fn(&str) -> bool) -> bool {
        let any_passes = self.0.iter().any(|quote| passes(quote));
        self.0.retain(|quote| !any_passes || passes(quote));
        any_passes
    }

    /// Narrows the choice to what can enclose the text of `out` from `start`, if anything can.
    fn fit_text(&mut self, out: &mut String, start: usize) -> bool {
        let text = &out[start..];
        if !text.bytes().any(is_quote) {
            return true;
        }
        if !self.narrow(|quote| !holds(text, quote)) {
            return false;
        }
        // A last character that is the quote's own would close the literal too soon.
        let clashes = |quote: &str| text.ends_with(&quote[..1]);
        self.0.sort_by_key(|quote| clashes(quote));
        if clashes(self.best()) {
            out.insert(out.len() - 1, '\\');
        }
        true
    }

    /// Appends literal text of an f-string, and returns whether any quote is left for it.
    pub(super) fn push_text(
        &mut self,
        out: &mut String,
        text: Str<'_>,
        printable: Printable,
    ) -> bool {
        let start = out.len();
        push_quoted_by(out, text, printable, '\0', true);
        if self.fit_text(out, start) {
            return true;
        }
        let written = &out[start..];
        let escaped = if written.contains('\'') && !written.contains('"') { '"' } else { '\'' };
        out.truncate(start);
        push_quoted_by(out, text, printable, escaped, true);
        let Some(&quote) = self.0.iter().find(|quote| quote.starts_with(escaped)) else {
            return false;
        };
        self.0 = vec![quote];
        true
    }

    /// Prefers quotes that a replacement field does not hold, though it may hold any.
    pub(super) fn avoid(&mut self, field: &str) {
        if !field.bytes().any(|byte| is_quote(byte) | (byte == b'\n')) {
            return;
        }
        if field.contains('\n') {
            self.narrow(|quote| quote.len() == 3);
        }
        self.narrow(|quote| !holds(field, quote));
    }
}
