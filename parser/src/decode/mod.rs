//! From the bytes of a file to its text.

mod codec;
mod multibyte;

use std::borrow::Cow;

use pyast::{Class, Diagnostic};

use self::codec::{Codec, Undecodable};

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
        let hint = format!("the file is {encoding}, and must be saved as UTF-8");
        return Err(null_byte().with_hint(hint));
    }
    decode_narrow(bytes).map_err(|error| if bytes.contains(&0) { null_byte() } else { error })
}

fn decode_narrow(bytes: &[u8]) -> Result<Cow<'_, str>, Diagnostic> {
    let after_mark = bytes.strip_prefix(b"\xef\xbb\xbf");
    let bytes = after_mark.unwrap_or(bytes);
    let declared = declared_coding(bytes).map(|(name, line)| (common_spelling(name), line));
    let Some((name, line)) = declared.filter(|&(name, _)| name != "utf-8") else {
        return codec::utf8(bytes).map(Cow::Borrowed).map_err(|fault| not_utf8(bytes, &fault));
    };
    if after_mark.is_some() {
        let length = lines(bytes).nth(line as usize - 1).map_or(0, <[u8]>::len);
        let error = error(format!("encoding problem: {name} with BOM"));
        // On the second line, CPython also counts the first one's ending.
        return Err(error.between((line, 0), (line, length as i32 + line - 1)));
    }
    let codec = Codec::named(name).ok_or_else(|| nowhere(format!("unknown encoding: {name}")))?;
    codec.decode(bytes).map_err(|fault| undecodable(bytes, &fault))
}

fn error(message: String) -> Diagnostic {
    Diagnostic::new(Class::SyntaxError, message)
}

pub(crate) fn null_byte() -> Diagnostic {
    error("source code string cannot contain null bytes".into())
}

/// An error with the place that CPython gives to those of a codec.
fn nowhere(message: String) -> Diagnostic {
    Diagnostic { lineno: Some(0), offset: Some(-1), ..error(message) }
}

#[cold]
fn not_utf8(bytes: &[u8], fault: &Undecodable) -> Diagnostic {
    let (last, line) = lines(&bytes[..fault.offset]).zip(1..=i32::MAX).last().unwrap_or_default();
    let column = i32::try_from(String::from_utf8_lossy(last).chars().count() + 1).unwrap_or(0);
    let message = format!(
        "Non-UTF-8 code starting with '\\x{:02x}' on line {line}, but no encoding declared; \
         see https://peps.python.org/pep-0263/ for details",
        bytes[fault.offset]
    );
    error(message).between((line, column), (line, column))
}

#[cold]
fn undecodable(bytes: &[u8], fault: &Undecodable) -> Diagnostic {
    let &Undecodable { codec, offset, length, reason } = fault;
    // CPython has made each line ending one byte by now.
    let position = offset - memchr::memmem::find_iter(&bytes[..offset], "\r\n").count();
    let what = match length {
        1 => format!("byte {:#04x} in position {position}", bytes[offset]),
        _ => format!("bytes in position {position}-{}", position + length - 1),
    };
    nowhere(format!("'{codec}' codec can't decode {what}: {reason}"))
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
