//! Constants as Python's `repr()` and `ascii()` write them.

use std::fmt::{self, Write};

use crate::escape::{Printable, as_plain, push_escape, push_escaped};
use crate::{Constant, FloatRepr, Int, Str, stack};

/// Displays a constant as Python does. [`Constant::repr`] and [`Constant::ascii`] return it.
#[derive(Clone, Copy, Debug)]
pub struct Repr<'a> {
    value: Constant<'a>,
    printable: Printable,
}

impl<'a> Constant<'a> {
    /// Displays the value as Python 3.14's `repr()` does, with no limit on an integer's digits.
    ///
    /// A frozenset's items keep the order in which they are stored.
    ///
    /// ```
    /// use pyast::Constant;
    ///
    /// let value = Constant::Tuple(&["it's é".into(), 1e16.into(), Constant::Complex(1.0, -2.0)]);
    /// assert_eq!(value.repr().to_string(), r#"("it's é", 1e+16, (1-2j))"#);
    /// assert_eq!(value.ascii().to_string(), r#"("it's \xe9", 1e+16, (1-2j))"#);
    /// ```
    pub fn repr(&self) -> Repr<'a> {
        self.repr_keeping(Printable::Unicode16)
    }

    pub(crate) fn repr_keeping(&self, printable: Printable) -> Repr<'a> {
        Repr { value: *self, printable }
    }

    /// Displays the value as Python's `ascii()` does: as [`Constant::repr`], in ASCII alone.
    pub fn ascii(&self) -> Repr<'a> {
        self.repr_keeping(Printable::Ascii)
    }

    /// The name of the value's Python type, such as `NoneType` or `int`.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::None => "NoneType",
            Self::Ellipsis => "ellipsis",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Float(_) => "float",
            Self::Complex(..) => "complex",
            Self::Str(_) => "str",
            Self::Bytes(_) => "bytes",
            Self::Tuple(_) => "tuple",
            Self::FrozenSet(_) => "frozenset",
        }
    }
}

impl fmt::Display for Repr<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.push_to(&mut text);
        formatter.pad(&text)
    }
}

impl Repr<'_> {
    pub(crate) fn push_to(self, out: &mut String) {
        match self.value {
            Constant::None => out.push_str("None"),
            Constant::Ellipsis => out.push_str("Ellipsis"),
            Constant::Bool(true) => out.push_str("True"),
            Constant::Bool(false) => out.push_str("False"),
            Constant::Int(value) => push_int(out, value),
            Constant::Float(value) => push_display(out, FloatRepr(value)),
            Constant::Complex(real, imaginary) => push_complex(out, real, imaginary),
            Constant::Str(text) => push_str(out, text, self.printable),
            Constant::Bytes(bytes) => push_bytes(out, bytes),
            Constant::Tuple(items @ [_]) => self.push_items(out, "(", items, ",)"),
            Constant::Tuple(items) => self.push_items(out, "(", items, ")"),
            Constant::FrozenSet([]) => out.push_str("frozenset()"),
            Constant::FrozenSet(items) => self.push_items(out, "frozenset({", items, "})"),
        }
    }

    fn push_items(self, out: &mut String, open: &str, items: &[Constant<'_>], close: &str) {
        out.push_str(open);
        for (index, &value) in items.iter().enumerate() {
            if index > 0 {
                out.push_str(", ");
            }
            stack::guard(|| Repr { value, printable: self.printable }.push_to(out));
        }
        out.push_str(close);
    }
}

pub(crate) fn push_display(out: &mut String, value: impl fmt::Display) {
    // Writing to a `String` cannot fail.
    let _ = write!(out, "{value}");
}

#[inline]
pub(crate) fn push_i64(out: &mut String, value: i64) {
    out.push_str(itoa::Buffer::new().format(value));
}

fn push_int(out: &mut String, value: Int<'_>) {
    match value.as_i64() {
        Some(small) => push_i64(out, small),
        None => push_display(out, value.to_bigint()),
    }
}

fn push_complex(out: &mut String, real: f64, imaginary: f64) {
    let has_real_part = real.to_bits() != 0;
    if has_real_part {
        out.push('(');
        push_complex_part(out, real);
        if imaginary.is_nan() || imaginary.is_sign_positive() {
            out.push('+');
        }
    }
    push_complex_part(out, imaginary);
    out.push_str(if has_real_part { "j)" } else { "j" });
}

/// Appends a float without the `.0` of a whole number.
pub(crate) fn push_complex_part(out: &mut String, value: f64) {
    push_display(out, FloatRepr(value));
    if out.ends_with(".0") {
        out.truncate(out.len() - 2);
    }
}

/// The quote of a literal: single, unless double quotes save all escaping.
fn quote_for(contains: impl Fn(u8) -> bool) -> char {
    if contains(b'\'') && !contains(b'"') { '"' } else { '\'' }
}

#[inline(never)]
pub(crate) fn push_str(out: &mut String, text: Str<'_>, printable: Printable) {
    if let Some(plain) = as_plain(text, b'\'', b' ') {
        out.push('\'');
        out.push_str(plain);
        return out.push('\'');
    }
    push_str_with_escapes(out, text, printable);
}

#[inline(never)]
fn push_str_with_escapes(out: &mut String, text: Str<'_>, printable: Printable) {
    let quote = quote_for(|quote| match text.as_str() {
        Some(text) => text.as_bytes().contains(&quote),
        None => text.code_points().any(|point| point == u32::from(quote)),
    });
    out.push(quote);
    push_escaped(out, text, printable, |out, character| {
        if character == quote {
            out.push('\\');
        }
        false
    });
    out.push(quote);
}

fn push_bytes(out: &mut String, bytes: &[u8]) {
    let quote = quote_for(|quote| bytes.contains(&quote));
    out.extend(['b', quote]);
    for character in bytes.iter().map(|&byte| char::from(byte)) {
        if character != quote && character != '\\' && Printable::Ascii.contains(character) {
            out.push(character);
        } else {
            push_escape(out, character.into());
        }
    }
    out.push(quote);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Arena;

    #[track_caller]
    fn shows<'a>(value: impl Into<Constant<'a>>, expected: &str) {
        assert_eq!(value.into().repr().to_string(), expected);
    }

    #[test]
    fn complex_numbers_keep_signed_zeros() {
        shows(Constant::Complex(0.0, 2.0), "2j");
        shows(Constant::Complex(0.0, -0.0), "-0j");
        shows(Constant::Complex(-0.0, -1.5), "(-0-1.5j)");
        shows(Constant::Complex(1e16, f64::INFINITY), "(1e+16+infj)");
        shows(Constant::Complex(f64::NAN, -f64::NAN), "(nan+nanj)");
    }

    #[test]
    fn strings_take_the_quote_that_needs_no_escape() {
        shows("", "''");
        shows("it's", r#""it's""#);
        shows(r#"it's "so""#, r#"'it\'s "so"'"#);
        shows(&b"it's\xff\\\n"[..], r#"b"it's\xff\\\n""#);
        shows(&b"'\""[..], r#"b'\'"'"#);
    }

    #[test]
    fn printability_follows_unicode_16() {
        shows("a long run of plain text\t{|}~\x7f\0", r"'a long run of plain text\t{|}~\x7f\x00'");
        shows("é\u{a0}\u{ad}\u{2028}\u{e000}", r"'é\xa0\xad\u2028\ue000'");
        // The first was added by Unicode 16, and the second by Unicode 17.
        shows("\u{1fae9}\u{1faea}", "'\u{1fae9}\\U0001faea'");
    }

    #[test]
    fn surrogates_stay_apart() {
        let arena = Arena::new();
        let text = Str::from_code_points(&arena, &[0xd83d, 0xde00, 0x27]).unwrap();
        shows(text, r#""\ud83d\ude00'""#);
    }

    #[test]
    fn containers() {
        shows(Constant::Tuple(&[]), "()");
        shows(Constant::Tuple(&[Constant::Ellipsis]), "(Ellipsis,)");
        shows(Constant::FrozenSet(&[]), "frozenset()");
        shows(Constant::FrozenSet(&[true.into(), (-1).into()]), "frozenset({True, -1})");
    }
}
