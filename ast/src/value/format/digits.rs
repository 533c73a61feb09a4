//! Integers and floats under a format spec.

use super::{Spec, pad};
use crate::value::{Exception, Refusal, integer};
use crate::{FloatRepr, Int};

const INVALID: Refusal = Refusal::Raises(Exception::ValueError);
const DEFAULT_PRECISION: usize = 6;

pub(super) fn of_int(value: Int<'_>, spec: &Spec) -> Result<Vec<u32>, Refusal> {
    let (radix, prefix) = match spec.kind.unwrap_or('d') {
        'e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%' => {
            return of_float(integer::to_float(value)?, spec);
        }
        'n' => return Err(Refusal::Indeterminate),
        _ if spec.precision.is_some() || spec.drops_negative_zero => return Err(INVALID),
        'c' => return of_code_point(value, spec),
        'd' => (10, ""),
        _ if spec.grouping == Some(',') => return Err(INVALID),
        'b' => (2, "0b"),
        'o' => (8, "0o"),
        'x' | 'X' => (16, "0x"),
        _ => return Err(INVALID),
    };
    let digits = value.to_bigint().magnitude().to_str_radix(radix);
    let lead = [sign(value.is_negative(), spec), if spec.is_alternate { prefix } else { "" }];
    Ok(lay_out(&lead.concat(), &digits, if radix == 10 { 3 } else { 4 }, "", spec))
}

fn of_code_point(value: Int<'_>, spec: &Spec) -> Result<Vec<u32>, Refusal> {
    match value.as_i64() {
        _ if spec.sign.is_some() || spec.is_alternate || spec.grouping.is_some() => Err(INVALID),
        Some(point @ 0..=0x10_ffff) => Ok(pad("", vec![point as u32], spec)),
        _ => Err(Exception::OverflowError.into()),
    }
}

pub(super) fn of_float(value: f64, spec: &Spec) -> Result<Vec<u32>, Refusal> {
    let magnitude = if spec.kind == Some('%') { value.abs() * 100.0 } else { value.abs() };
    let precision = spec.precision.unwrap_or(DEFAULT_PRECISION);
    let text = match spec.kind {
        Some('n') => return Err(Refusal::Indeterminate),
        Some(kind) if !"eEfFgG%".contains(kind) => return Err(INVALID),
        _ if !magnitude.is_finite() => FloatRepr(magnitude).to_string(),
        Some('e' | 'E') => scientific(magnitude, precision).0,
        Some('f' | 'F' | '%') => format!("{magnitude:.precision$}"),
        None if spec.precision.is_none() => FloatRepr(magnitude).to_string(),
        _ => general(magnitude, precision.max(1), spec),
    };
    let (whole, rest) = split_digits(&text);
    let (fraction, ending) = split_digits(rest.trim_start_matches('.'));
    let is_zero = magnitude.is_finite() && whole.chars().chain(fraction.chars()).all(|c| c == '0');
    let is_negative = value.is_sign_negative() && !value.is_nan();
    let is_negative = is_negative && !(is_zero && spec.drops_negative_zero);

    let has_point = !fraction.is_empty() || spec.is_alternate && magnitude.is_finite();
    let tail = [
        if has_point { "." } else { "" },
        &grouped(fraction.chars(), 3, spec.fraction_grouping),
        ending,
        if spec.kind == Some('%') { "%" } else { "" },
    ];
    Ok(lay_out(sign(is_negative, spec), whole, 3, &tail.concat(), spec))
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// The text, and its exponent.
fn scientific(magnitude: f64, precision: usize) -> (String, i64) {
    let text = format!("{magnitude:.precision$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, ""));
    let exponent: i64 = exponent.parse().unwrap_or(0);
    (format!("{mantissa}e{exponent:+03}"), exponent)
}

/// The type `g`, and no type, which differs by always showing a fraction or an exponent.
fn general(magnitude: f64, significant: usize, spec: &Spec) -> String {
    let (text, exponent) = scientific(magnitude, significant - 1);
    let places = significant as i64 - 1 - exponent;
    let is_fixed = exponent >= -4 && places >= i64::from(spec.kind.is_none());
    let text = if is_fixed { format!("{magnitude:.*}", places as usize) } else { text };
    if spec.is_alternate || !text.contains('.') {
        return text;
    }
    let (mantissa, ending) = text.split_at(text.find('e').unwrap_or(text.len()));
    let mantissa = mantissa.trim_end_matches('0');
    let needs_zero = is_fixed && spec.kind.is_none() && mantissa.ends_with('.');
    [mantissa, if needs_zero { "0" } else { ending }].concat()
}

fn sign(is_negative: bool, spec: &Spec) -> &'static str {
    match spec.sign {
        _ if is_negative => "-",
        Some('+') => "+",
        Some(' ') => " ",
        _ => "",
    }
}

fn grouped(digits: impl Iterator<Item = char>, size: usize, separator: Option<char>) -> String {
    let separator_before =
        |index: usize| separator.filter(|_| index > 0 && index.is_multiple_of(size));
    digits
        .enumerate()
        .flat_map(|(index, digit)| separator_before(index).into_iter().chain([digit]))
        .collect()
}

/// Zeros that fill the width are digits of the number, and so are grouped with the others.
fn lay_out(lead: &str, digits: &str, group_size: usize, tail: &str, spec: &Spec) -> Vec<u32> {
    let is_zero_filled = spec.fill == u32::from('0') && spec.align == '=' && !digits.is_empty();
    let room = if is_zero_filled { spec.width.saturating_sub(lead.len() + tail.len()) } else { 0 };
    let separators = spec.grouping.map_or(0, |_| room.saturating_sub(1) / (group_size + 1));
    let zeros = std::iter::repeat_n('0', (room - separators).saturating_sub(digits.len()));
    let backwards = grouped(digits.chars().rev().chain(zeros), group_size, spec.grouping);

    let is_upper = spec.kind.is_some_and(|kind| kind.is_ascii_uppercase());
    let cased = |c: char| if is_upper { c.to_ascii_uppercase() } else { c };
    let rest = backwards.chars().rev().chain(tail.chars()).map(|c| cased(c).into());
    pad(&lead.chars().map(cased).collect::<String>(), rest.collect(), spec)
}
