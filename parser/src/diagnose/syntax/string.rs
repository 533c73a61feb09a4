//! Strings, bytes, f-strings and t-strings.

use pyast::Version;

use super::expression::value;
use super::*;
use crate::lexer::Style;
use crate::literal::LiteralError;

/// One or more string tokens in a row.
pub(super) fn strings(search: &mut Recognizer<'_>) -> Found {
    let template =
        rule(|search| search.remembered(Memo::Template, rule(|it| format_string(it, true))));
    let mixed = Any((mixed(ordinary_string, template), mixed(template, ordinary_string)));
    search.remembered(Memo::Strings, Any((mistake(mixed), concatenation, some(template))))
}

/// Raises the error for t-strings beside other strings.
fn mixed(first: impl Rule, second: impl Rule) -> impl Rule {
    rule(move |search| {
        let last = std::iter::from_fn(|| search.take(first)).last()?;
        let pair = last.to(search.take(second)?);
        search.reject(
            Blame::Phrase(pair),
            "cannot mix t-string literals with string or bytes literals",
        )
    })
}

fn concatenation(search: &mut Recognizer<'_>) -> Found {
    let (mut whole, mut is_mixed) = (search.take(ordinary_string)?, false);
    while let Some(next) = search.take(ordinary_string) {
        is_mixed |= (whole.form == Form::Bytes) != (next.form == Form::Bytes);
        whole =
            whole.to(next).of(if next.form == Form::FormatString { next.form } else { whole.form });
    }
    if is_mixed {
        return search.reject(Blame::Furthest, "cannot mix bytes and nonbytes literals");
    }
    Some(whole)
}

fn ordinary_string(search: &mut Recognizer<'_>) -> Found {
    let Some(string) = search.take(Kind::String) else { return format_string(search, false) };
    let (text, style) =
        (search.text(string.first as usize), search.token(string.first as usize).style);
    let (opening, closing) = (style.prefix_length + style.quote_length, style.quote_length);
    match check_text(search, &text[opening.into()..text.len() - usize::from(closing)], style) {
        Ok(()) => {
            Some(string.of(if style.has(Style::BYTES) { Form::Bytes } else { Form::Literal }))
        }
        Err(error) => {
            let is_placed = matches!(error, LiteralError::NonAsciiBytes)
                || search.options.feature_version >= Version::PYTHON_3_15;
            search.raise(
                if is_placed { Blame::Phrase(string) } else { Blame::Furthest },
                error.diagnostic(),
            )
        }
    }
}

fn check_text(search: &Recognizer<'_>, text: &str, style: Style) -> Result<(), LiteralError> {
    match (style.has(Style::BYTES), style.has_escapes()) {
        (true, _) if !text.is_ascii() => Err(LiteralError::NonAsciiBytes),
        (_, false) => Ok(()),
        (true, true) => literal::unescape_bytes(text, &mut Vec::new()).map(drop),
        (false, true) => {
            literal::Text::default().push_unescaped(text, search.options.feature_version).map(drop)
        }
    }
}

/// Raises the error of a `FormatText` that has a malformed escape.
fn check_format_text(search: &mut Recognizer<'_>, piece: Phrase) -> Found {
    let index = piece.first as usize;
    let (text, style) = (search.text(index), search.token(index).style);
    let text = &text[..text.len() - usize::from(style.has(Style::DOUBLED_BRACE))];
    match check_text(search, text, style) {
        Ok(()) => Some(piece),
        Err(error) => search.raise(Blame::Furthest, error.diagnostic()),
    }
}

fn format_string(search: &mut Recognizer<'_>, is_template: bool) -> Found {
    let (start, style) = (search.position, search.token(search.position).style);
    search.take((FormatStart, given(style.has(Style::TEMPLATE) == is_template)))?;
    let mut texts = Vec::new();
    while search.take(FormatEnd).is_none() {
        match search.take(FormatText) {
            Some(text) => texts.push(text),
            None => drop(search.take(rule(|search| field(search, style)))?),
        }
    }
    texts.into_iter().try_for_each(|text| check_format_text(search, text).map(drop))?;
    let whole = search.since(start);
    match is_template {
        true => {
            search.take(new_in(14, "t-strings are", ())).map(|_| whole.of(Form::TemplateString))
        }
        false => Some(whole.of(Form::FormatString)),
    }
}

fn field(search: &mut Recognizer<'_>, style: Style) -> Found {
    let spec = format_spec(style, true);
    let conversion = maybe(rule(move |search| conversion(search, style)));
    search.nested(Any((
        (LeftBrace, value, maybe(Equal), conversion, maybe(spec), RightBrace),
        mistake(rule(move |search| mistaken_field(search, style))),
    )))
}

fn format_spec(style: Style, takes_text: bool) -> impl Rule {
    let text =
        rule(|search| search.take(FormatText).and_then(|text| check_format_text(search, text)));
    (Colon, many(Any(((given(takes_text), text), rule(move |search| field(search, style))))))
}

fn reject(search: &mut Recognizer<'_>, blame: Blame, style: Style, problem: &str) -> Found {
    search.reject(blame, format!("{}-string: {problem}", style.letter()))
}

fn conversion(search: &mut Recognizer<'_>, style: Style) -> Found {
    let (mark, letter) = (search.take(Exclamation)?, search.take(name)?);
    let (first, last) = (mark.first as usize, letter.first as usize);
    if search.token(first).end() != search.token(last).start() {
        let problem = "conversion type must come right after the exclamation mark";
        return reject(search, Blame::Phrase(mark.to(letter)), style, problem);
    }
    match &*literal::normalize(search.text(last)).ok()? {
        "s" | "r" | "a" => Some(letter),
        other => {
            let problem =
                format!("invalid conversion character '{other}': expected 's', 'r', or 'a'");
            reject(search, Blame::Phrase(letter), style, &problem)
        }
    }
}

fn mistaken_field(search: &mut Recognizer<'_>, style: Style) -> Found {
    search.take(LeftBrace)?;
    if let Some(sign) = search.take([Equal, Exclamation, Colon, RightBrace]) {
        let problem =
            format!("valid expression required before '{}'", search.text(sign.first as usize));
        return reject(search, Blame::Phrase(sign), style, &problem);
    }
    let problem = unfinished_field(search, style)?;
    reject(search, Blame::Next, style, problem)
}

/// Passes what is right in a field, and says what is missing after that.
fn unfinished_field(search: &mut Recognizer<'_>, style: Style) -> Option<&'static str> {
    if search.take(value).is_none() {
        return Some("expecting a valid expression after '{'");
    }
    let has_equal_sign = search.take(Equal).is_some();
    if !matches!(search.peek(), Exclamation | Colon | RightBrace) {
        return Some(match has_equal_sign {
            true => "expecting '!', or ':', or '}'",
            false => "expecting '=', or '!', or ':', or '}'",
        });
    }
    if search.take(Exclamation).is_some() && search.take(name).is_none() {
        return Some(match search.peek() {
            Colon | RightBrace => "missing conversion character",
            _ => "invalid conversion character",
        });
    }
    // In a t-string, CPython puts the blame on the spec's first text.
    let has_spec = search.take(format_spec(style, !style.has(Style::TEMPLATE))).is_some();
    let problem = if has_spec { "expecting '}', or format specs" } else { "expecting ':' or '}'" };
    (search.peek() != RightBrace).then_some(problem)
}
