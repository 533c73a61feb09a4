//! The wording and the place of the lexer's errors.

use pyast::{Class, Diagnostic, Version, unicode};

use super::placement::Places;
use super::syntax_error;
use crate::lexer::{LexError, LexErrorKind, Style};

/// `open_bracket` is where the innermost open bracket is.
pub(super) fn lexical_error(
    places: &Places<'_>,
    error: &LexError,
    open_bracket: Option<usize>,
    version: Version,
) -> Diagnostic {
    use LexErrorKind::*;
    let (start, end) = (error.range.start, error.range.end.min(places.source.len()));
    let class = match error.kind {
        IndentationTooDeep | UnmatchedDedent => Class::IndentationError,
        InconsistentTabs => Class::TabError,
        _ => Class::SyntaxError,
    };
    let diagnostic = Diagnostic::new(class, message(places, error, version));
    let at_character = |offset| (places.character_at(offset), places.character_at(offset));
    let line = places.at(start).0;
    let line_end =
        places.source[start..].find('\n').map_or(places.source.len(), |at| start + at + 1);
    let (from, to) = match (error.kind, open_bracket) {
        (UnclosedBracket | EndAfterContinuation, Some(bracket)) => {
            return unclosed_bracket(places, bracket);
        }
        (EndAfterContinuation | UnmatchedDedent, _) => {
            return places.place(diagnostic, places.before(line_end), (line, -1), line);
        }
        (IndentationTooDeep | InconsistentTabs, _) => ((line, 1), (line, 0)),
        (TextAfterContinuation, _) => {
            // CPython counts the column from the first of the lines that are joined.
            let line = places.at(end - 1).0;
            let column = end - start + usize::from(end < places.source.len());
            return places.place(diagnostic, (line, column as i32), (line, 0), line);
        }
        (IncompatiblePrefixes(..), _) => (places.character_at(start), places.character_at(end)),
        (LeadingZeros, _) => {
            let zeros = places.source[start..end].find(|digit| !matches!(digit, '0' | '_'));
            (places.character_at(start), places.character_at(start + zeros.unwrap_or(0)))
        }
        (UnterminatedString(_) | UnterminatedField { .. } | NewlineInFormatSpec(_), _) => {
            at_character(start)
        }
        (FieldsTooDeep(_), _) => at_character(start - 1),
        _ => at_character(end - 1),
    };
    diagnostic.between(from, to)
}

pub(super) fn unclosed_bracket(places: &Places<'_>, offset: usize) -> Diagnostic {
    let (line, column) = places.character_at(offset);
    let message = format!("'{}' was never closed", &places.source[offset..=offset]);
    syntax_error(message).between((line, column), (line, 0))
}

fn message(places: &Places<'_>, error: &LexError, version: Version) -> String {
    use LexErrorKind::*;
    let line = places.at(error.range.start).0;
    let character = |offset: usize| char::from(places.source.as_bytes()[offset]);
    let in_format = |style: Style, problem: &str| format!("{}-string: {problem}", style.letter());
    match error.kind {
        InvalidCharacter(character) => {
            let point = u32::from(character);
            match unicode::is_printable(character, version) {
                true => format!("invalid character '{character}' (U+{point:04X})"),
                false => format!("invalid non-printable character U+{point:04X}"),
            }
        }
        InvalidNumber(form) => format!("invalid {form} literal"),
        InvalidDigit(digit, form) => format!("invalid digit '{digit}' in {form} literal"),
        LeadingZeros => "leading zeros in decimal integer literals are not permitted; \
                         use an 0o prefix for octal integers"
            .into(),
        IncompatiblePrefixes(first, second) => {
            format!("'{first}' and '{second}' prefixes are incompatible")
        }
        UnterminatedString(style) => unterminated(places, error, style),
        UnterminatedField { style, opening } => match places.at(opening).0 {
            opened if opened != line && version >= Version::PYTHON_3_15 => {
                in_format(style, &format!("expecting '}}' to close '{{' on line {opened}"))
            }
            _ => in_format(style, "expecting '}'"),
        },
        NewlineInFormatSpec(style) => {
            let problem = "newlines are not allowed in format specifiers for single quoted";
            in_format(style, &format!("{problem} {}-strings", style.letter()))
        }
        SingleClosingBrace(style) => in_format(style, "single '}' is not allowed"),
        FieldsTooDeep(style) => in_format(style, "expressions nested too deeply"),
        UnmatchedInField(style) => {
            in_format(style, &format!("unmatched '{}'", character(error.range.start)))
        }
        FormatStringsTooDeep => "too many nested f-strings or t-strings".into(),
        BracketsTooDeep => "too many nested parentheses".into(),
        UnmatchedBracket => format!("unmatched '{}'", character(error.range.start)),
        MismatchedBracket { opening } => {
            let (opened, closing) = (places.at(opening).0, character(error.range.start));
            let place = if opened == line { String::new() } else { format!(" on line {opened}") };
            let opening = character(opening);
            format!(
                "closing parenthesis '{closing}' does not match opening parenthesis \
                 '{opening}'{place}"
            )
        }
        TextAfterContinuation => "unexpected character after line continuation character".into(),
        UnclosedBracket | EndAfterContinuation => "unexpected EOF while parsing".into(),
        IndentationTooDeep => "too many levels of indentation".into(),
        UnmatchedDedent => "unindent does not match any outer indentation level".into(),
        InconsistentTabs => "inconsistent use of tabs and spaces in indentation".into(),
    }
}

fn unterminated(places: &Places<'_>, error: &LexError, style: Style) -> String {
    let end = error.range.end.min(places.source.len() - 1);
    let detected = format!("string literal (detected at line {})", places.at(end).0);
    let triple = if style.quote_length == 3 { "triple-quoted " } else { "" };
    if style.has(Style::FORMAT | Style::TEMPLATE) {
        return format!("unterminated {triple}{}-{detected}", style.letter());
    }
    // An unescaped quote would have ended a string that is not triple-quoted.
    let body = error.range.start + usize::from(style.prefix_length) + 1;
    let mut text = places.source.as_bytes().iter().take(error.range.end).skip(body);
    let escapes_quote = triple.is_empty() && text.any(|&byte| byte == style.quote);
    let advice = if escapes_quote { "; perhaps you escaped the end quote?" } else { "" };
    format!("unterminated {triple}{detected}{advice}")
}
