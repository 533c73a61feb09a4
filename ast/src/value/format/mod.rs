//! `format()`, and the conversions of a replacement field.

mod digits;
mod spec;

use std::iter;

use self::spec::Spec;
use super::sequence::string;
use super::{Evaluated, Exception, Refusal, Warning, as_int, bit_length};
use crate::{Arena, Constant, Str, stack};

/// No setting of `sys.set_int_max_str_digits` refuses an integer of this many bits: 640 digits.
const MAX_PRINTABLE_BITS: u64 = 2126;

/// `str(value)`, `repr(value)` or `ascii(value)`, for the conversion `s`, `r` or `a`.
pub fn convert<'a>(arena: &'a Arena, value: Constant<'a>, conversion: char) -> Evaluated<'a> {
    check_printable(value)?;
    let repr = match (conversion, value) {
        ('s', Constant::Str(_)) => return Ok(value),
        ('s', Constant::Bytes(_)) => return Err(Refusal::Warns(Warning::BytesWarning)),
        ('s' | 'r', _) => value.repr(),
        ('a', _) => value.ascii(),
        _ => return Err(Exception::ValueError.into()),
    };
    Ok(arena.str(&repr.to_string()).into())
}

fn check_printable(value: Constant<'_>) -> Result<(), Refusal> {
    match value {
        Constant::Int(int) if bit_length(int) > MAX_PRINTABLE_BITS => Err(Refusal::TooLarge),
        Constant::FrozenSet([_, _, ..]) => Err(Refusal::Indeterminate),
        Constant::Tuple(items) | Constant::FrozenSet(items) => {
            stack::guard(|| items.iter().copied().try_for_each(check_printable))
        }
        _ => Ok(()),
    }
}

/// `format(value, spec)`. A width or precision above 4,096 is too large.
///
/// ```
/// let arena = pyast::Arena::new();
/// let text = pyast::value::format(&arena, 1234.5.into(), "*>+12,.2f".into());
/// assert_eq!(text, Ok("***+1,234.50".into()));
/// ```
pub fn format<'a>(arena: &'a Arena, value: Constant<'a>, spec: Str<'_>) -> Evaluated<'a> {
    if spec.is_empty() {
        return convert(arena, value, 's');
    }
    check_printable(value)?;
    let points = match value {
        Constant::Str(text) => format_text(text, &Spec::parse(spec, '<')?)?,
        Constant::Float(float) => digits::of_float(float, &Spec::parse(spec, '>')?)?,
        Constant::Complex(..) => return Err(Refusal::Unsupported),
        _ => digits::of_int(as_int(value).ok_or(Exception::TypeError)?, &Spec::parse(spec, '>')?)?,
    };
    string(arena, points.into_iter())
}

fn format_text(text: Str<'_>, spec: &Spec) -> Result<Vec<u32>, Refusal> {
    let is_numeric = spec.sign.is_some()
        || spec.drops_negative_zero
        || spec.is_alternate
        || spec.grouping.is_some()
        || spec.align == '=';
    if is_numeric || !matches!(spec.kind, None | Some('s')) {
        return Err(Exception::ValueError.into());
    }
    let shown = text.code_points().take(spec.precision.unwrap_or(usize::MAX));
    Ok(pad("", shown.collect(), spec))
}

/// Fills the width around a number's sign and prefix, which are `lead`, and the rest.
fn pad(lead: &str, rest: Vec<u32>, spec: &Spec) -> Vec<u32> {
    let room = spec.width.saturating_sub(lead.len() + rest.len());
    let (before, between) = match spec.align {
        '<' => (0, 0),
        '^' => (room / 2, 0),
        '=' => (0, room),
        _ => (room, 0),
    };
    let fill = |count| iter::repeat_n(spec.fill, count);
    let start = fill(before).chain(lead.chars().map(u32::from)).chain(fill(between));
    start.chain(rest).chain(fill(room - before - between)).collect()
}
