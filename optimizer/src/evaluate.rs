//! Constant evaluation under CPython's size limits, which keep folding quick and code small.
//!
//! The limits are checked before computing. What has no limit comes from [`pyast::value`] as it is.
//!
//! ```
//! use pyast::{Arena, Operator};
//! use pyast_optimizer::evaluate::{Refusal, binary};
//!
//! let arena = Arena::new();
//! assert!(binary(&arena, 2.into(), Operator::Pow, 64.into()).is_ok());
//! assert_eq!(binary(&arena, 4.into(), Operator::Pow, 64.into()), Err(Refusal::TooLarge));
//! ```

use pyast::value::{self, as_int, bit_length};
pub use pyast::value::{Evaluated, Refusal, compare, frozenset, subscript, truth, unary};
use pyast::{Arena, Constant, Int, Operator, Str, stack};

/// The most bits that a product, power or left shift may be estimated to have.
const MAX_INT_BITS: u64 = 128;
/// The longest repeated tuple.
const MAX_TUPLE_LENGTH: u64 = 256;
/// The most items in a repeated tuple, those of nested tuples included.
const MAX_NESTED_ITEMS: u64 = 1024;
/// The longest repeated string or bytes.
const MAX_TEXT_LENGTH: u64 = 4096;

/// `left op right`, unless CPython would leave it for run time.
pub fn binary<'a>(
    arena: &'a Arena,
    left: Constant<'a>,
    op: Operator,
    right: Constant<'a>,
) -> Evaluated<'a> {
    let is_small = match (as_int(left), op, as_int(right)) {
        (Some(a), _, Some(b)) => is_small_int(a, op, b),
        (Some(count), Operator::Mult, None) => is_small_repeat(right, count),
        (None, Operator::Mult, Some(count)) => is_small_repeat(left, count),
        _ => true,
    };
    if is_small { value::binary(arena, left, op, right) } else { Err(Refusal::TooLarge) }
}

/// `sequence[lower:upper:step]`, if it is no longer than a repeated sequence may be. An absent
/// bound is [`Constant::None`].
pub fn slice<'a>(
    arena: &'a Arena,
    sequence: Constant<'a>,
    bounds: [Constant<'a>; 3],
) -> Evaluated<'a> {
    small(value::slice(arena, sequence, bounds)?)
}

/// The text of the field `{value!conversion:spec}`, if it is no longer than a repeated string may
/// be. Without the limit, each `!r` around a backslash would double it.
pub fn field<'a>(
    arena: &'a Arena,
    value: Constant<'a>,
    conversion: Option<char>,
    spec: Str<'_>,
) -> Evaluated<'a> {
    let value = small(value)?;
    let converted = conversion.map_or(Ok(value), |letter| value::convert(arena, value, letter))?;
    small(value::format(arena, converted, spec)?)
}

fn small(value: Constant<'_>) -> Evaluated<'_> {
    if is_small_repeat(value, 1.into()) { Ok(value) } else { Err(Refusal::TooLarge) }
}

fn is_small_int(a: Int<'_>, op: Operator, b: Int<'_>) -> bool {
    let (a_bits, b_bits) = (bit_length(a), bit_length(b));
    let count = b.as_i64().map_or(u64::MAX, i64::unsigned_abs);
    let estimate = match op {
        _ if a_bits == 0 || b_bits == 0 => 0,
        Operator::Mult => a_bits + b_bits,
        Operator::Pow if !b.is_negative() => a_bits.saturating_mul(count),
        Operator::LShift if !b.is_negative() => a_bits.saturating_add(count),
        _ => 0,
    };
    estimate <= MAX_INT_BITS
}

fn is_small_repeat(sequence: Constant<'_>, count: Int<'_>) -> bool {
    // CPython takes a negative count for a huge one.
    let count = count.as_i64().and_then(|count| u64::try_from(count).ok()).unwrap_or(u64::MAX);
    let length = (value::length(sequence).unwrap_or(0) as u64).saturating_mul(count);
    match sequence {
        _ if length == 0 => true,
        Constant::Tuple(_) => {
            length <= MAX_TUPLE_LENGTH && spend(MAX_NESTED_ITEMS / count, sequence).is_some()
        }
        _ => length <= MAX_TEXT_LENGTH,
    }
}

/// What is left of `budget` after paying one for each item of each tuple in `value`.
fn spend(budget: u64, value: Constant<'_>) -> Option<u64> {
    let Constant::Tuple(items) = value else { return Some(budget) };
    let budget = budget.checked_sub(items.len() as u64)?;
    stack::guard(|| items.iter().copied().try_fold(budget, spend))
}
