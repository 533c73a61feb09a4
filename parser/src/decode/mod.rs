//! From the bytes of a file to its text.

mod codec;

use std::borrow::Cow;

use pyast::{Class, Diagnostic};

use self::codec::Codec;

/// Decodes a source file as CPython does: as UTF-8, unless one of its first two lines declares a
/// coding. A byte order mark is dropped.
///
/// ```
/// assert_eq!(pyast_parser::decode(b"\xef\xbb\xbfpass")?, "pass");
/// assert!(pyast_parser::decode(b"# coding: latin-1\n'\xe9'")?.ends_with("'é'"));
/// # Ok::<(), pyast::Diagnostic>(())
/// ```
///
/// # Errors
///
/// If the codec is unknown, or the bytes are not text in it.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Diagnostic> {
    if let Some(encoding) = wide_encoding(bytes) {
        return Err(error(format!(
            "source code string cannot contain null bytes: the file is {encoding}, \
             and must be saved as UTF-8"
        )));
    }
    let after_mark = bytes.strip_prefix(b"\xef\xbb\xbf");
    let bytes = after_mark.unwrap_or(bytes);
    let Some((name, line)) = declared_coding(bytes) else {
        return utf8(bytes, "; declare the file's encoding in a coding line, or save it as UTF-8");
    };
    let name = common_spelling(name);
    let at_declaration = |message| Diagnostic { lineno: Some(line), ..error(message) };
    if name == "utf-8" {
        return utf8(bytes, "");
    }
    if after_mark.is_some() {
        return Err(at_declaration(format!("encoding problem: {name} with BOM")));
    }
    let codec =
        Codec::named(name).ok_or_else(|| at_declaration(format!("unknown encoding: {name}")))?;
    codec.decode(bytes).map_err(|offset| undecodable(name, bytes, offset, ""))
}

fn error(message: String) -> Diagnostic {
    Diagnostic::new(Class::SyntaxError, message)
}

fn utf8<'s>(bytes: &'s [u8], advice: &str) -> Result<Cow<'s, str>, Diagnostic> {
    let text = str::from_utf8(bytes).map(Cow::Borrowed);
    text.map_err(|error| undecodable("utf-8", bytes, error.valid_up_to(), advice))
}

#[cold]
fn undecodable(codec: &str, bytes: &[u8], offset: usize, advice: &str) -> Diagnostic {
    let byte = bytes.get(offset).copied().unwrap_or_default();
    let message =
        format!("'{codec}' codec can't decode byte {byte:#04x} in position {offset}{advice}");
    Diagnostic { lineno: lines(&bytes[..offset]).count().try_into().ok(), ..error(message) }
}

/// Recognizes UTF-16 and UTF-32, by a byte order mark or by the zeros between ASCII characters.
fn wide_encoding(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Some("UTF-32"),
        [0xff, 0xfe, ..]
        | [0xfe, 0xff, ..]
        | [1..=127, 0, 1..=127, 0, ..]
        | [0, 1..=127, 0, 1..=127, ..] => Some("UTF-16"),
        _ => None,
    }
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = Some(bytes);
    std::iter::from_fn(move || {
        let text = rest?;
        let end = memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len());
        rest = text[end..].strip_prefix(b"\r\n").or(text.get(end + 1..));
        Some(&text[..end])
    })
}

/// The name in the coding line, and that line's number. No code may come before it.
fn declared_coding(bytes: &[u8]) -> Option<(&str, i32)> {
    for (line, number) in lines(bytes).zip(1..=2) {
        if line.iter().find(|byte| !b" \t\x0c".contains(byte)).is_some_and(|&byte| byte != b'#') {
            return None;
        }
        let mut mentions = memchr::memmem::find_iter(line, "coding");
        if let Some(name) = mentions.find_map(|at| coding_name(&line[at + "coding".len()..])) {
            return Some((name, number));
        }
    }
    None
}

fn coding_name(after_keyword: &[u8]) -> Option<&str> {
    let [b':' | b'=', rest @ ..] = after_keyword else { return None };
    let rest = &rest[rest.iter().position(|byte| !b" \t".contains(byte))?..];
    let name = rest.split(|byte| !byte.is_ascii_alphanumeric() && !b"-_.".contains(byte)).next()?;
    str::from_utf8(name).ok().filter(|name| !name.is_empty())
}

/// UTF-8 and Latin-1 may have any suffix, such as the `-unix` that Emacs writes.
fn common_spelling(name: &str) -> &str {
    let dashed = name.to_ascii_lowercase().replace('_', "-") + "-";
    if dashed.starts_with("utf-8-") {
        "utf-8"
    } else if ["latin-1-", "iso-8859-1-", "iso-latin-1-"].iter().any(|it| dashed.starts_with(it)) {
        "iso-8859-1"
    } else {
        name
    }
}
