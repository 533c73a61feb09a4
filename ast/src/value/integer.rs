//! Integers of any size.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::{Evaluated, Exception, MAX_SIZE, Refusal, as_int, float};
use crate::{Arena, Constant, Int, Operator};

/// The place of the last bit of the smallest float.
const LOWEST_PLACE: i64 = -1074;
const FLOAT_BITS: i64 = f64::MANTISSA_DIGITS as i64;

/// `value.bit_length()`.
pub fn bit_length(value: Int<'_>) -> u64 {
    value.with_limbs(|limbs| {
        limbs.last().map_or(0, |top| 64 * limbs.len() as u64 - u64::from(top.leading_zeros()))
    })
}

pub(super) fn to_float(value: Int<'_>) -> Result<f64, Refusal> {
    let float = value.as_i64().map_or_else(|| value.to_bigint().to_f64(), |v| Some(v as f64));
    float.filter(|float| float.is_finite()).ok_or(Exception::OverflowError.into())
}

pub(super) fn binary<'a>(
    arena: &'a Arena,
    left: Int<'a>,
    op: Operator,
    right: Int<'a>,
) -> Evaluated<'a> {
    if let Some(result) = left.as_i64().zip(right.as_i64()).and_then(|(a, b)| small(a, op, b)) {
        return Ok(result.into());
    }
    let (a, b) = (left.to_bigint(), right.to_bigint());
    let result = match op {
        Operator::Div | Operator::FloorDiv | Operator::Mod if b.is_zero() => {
            return Err(Exception::ZeroDivisionError.into());
        }
        Operator::LShift | Operator::RShift if right.is_negative() => {
            return Err(Exception::ValueError.into());
        }
        Operator::Pow if right.is_negative() => {
            return float::binary(to_float(left)?, op, to_float(right)?);
        }
        Operator::Div => {
            let magnitude = divide(a.magnitude(), b.magnitude())?;
            let is_negative = left.is_negative() != right.is_negative();
            return Ok(if is_negative { -magnitude } else { magnitude }.into());
        }
        Operator::MatMult => return Err(Exception::TypeError.into()),
        Operator::Add => a + b,
        Operator::Sub => a - b,
        Operator::Mult => a * b,
        Operator::FloorDiv => a.div_floor(&b),
        Operator::Mod => a.mod_floor(&b),
        Operator::BitAnd => a & b,
        Operator::BitOr => a | b,
        Operator::BitXor => a ^ b,
        Operator::LShift if a.is_zero() => a,
        Operator::LShift => a << bounded(&b, 1)?,
        Operator::RShift => &a >> b.to_u64().unwrap_or(u64::MAX).min(a.bits()),
        // The powers of 0, 1 and -1 repeat, however large the exponent.
        Operator::Pow if a.bits() <= 1 && !b.is_zero() => a.pow(1 + u32::from(b.is_even())),
        Operator::Pow => a.pow(bounded(&b, a.bits())?),
    };
    Ok(Int::from_bigint(arena, &result).into())
}

pub(super) fn sum<'a>(arena: &'a Arena, terms: &[Constant<'a>]) -> Evaluated<'a> {
    let mut total = BigInt::ZERO;
    for &term in terms {
        total += as_int(term).ok_or(Exception::TypeError)?.to_bigint();
    }
    Ok(Int::from_bigint(arena, &total).into())
}

/// The commonest operations, where they need no allocation.
fn small(a: i64, op: Operator, b: i64) -> Option<i64> {
    match op {
        Operator::Add => a.checked_add(b),
        Operator::Sub => a.checked_sub(b),
        Operator::Mult => a.checked_mul(b),
        Operator::BitOr => Some(a | b),
        Operator::LShift if (0..63).contains(&b) => a.checked_mul(1 << b),
        _ => None,
    }
}

/// A count of steps that each add `bits` to the result, unless that grows too large.
fn bounded(count: &BigInt, bits: u64) -> Result<u32, Refusal> {
    let fits = |&count: &u32| u64::from(count).saturating_mul(bits) <= MAX_SIZE;
    count.to_u32().filter(fits).ok_or(Refusal::TooLarge)
}

/// The float nearest to the exact quotient. Converting the operands first would round twice.
fn divide(a: &BigUint, b: &BigUint) -> Result<f64, Refusal> {
    let scaled = |place: i64| (a << (-place).max(0), b << place.max(0));
    let estimate = a.bits() as i64 - b.bits() as i64;
    let (high, low) = scaled(estimate);
    let first_place = estimate - i64::from(high < low);
    let last_place = (first_place + 1 - FLOAT_BITS).max(LOWEST_PLACE);

    let (dividend, divisor) = scaled(last_place);
    let (digits, remainder) = dividend.div_rem(&divisor);
    let rounds_up = (remainder << 1u8) + u8::from(digits.is_odd()) > divisor;
    let digits = (digits + u8::from(rounds_up)).to_f64().unwrap_or(f64::INFINITY);
    // Two steps, since the whole power of two may be out of range where the product is not.
    let power_of_two = |exponent: i64| f64::from_bits(((1023 + exponent.min(1023)) as u64) << 52);
    let quotient =
        digits * power_of_two(last_place / 2) * power_of_two(last_place - last_place / 2);
    if quotient.is_finite() { Ok(quotient) } else { Err(Exception::OverflowError.into()) }
}
