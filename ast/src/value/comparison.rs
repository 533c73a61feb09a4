//! Comparison and membership.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::FromPrimitive;

use super::number::Number;
use super::{Exception, Refusal, Warning, as_int, set};
use crate::{Cmpop, Constant, Int, stack};

const BYTES_WARNING: Refusal = Refusal::Warns(Warning::BytesWarning);

/// `left op right`. `is` has an answer only if an operand is a singleton.
pub fn compare<'a>(left: Constant<'a>, op: Cmpop, right: Constant<'a>) -> Result<bool, Refusal> {
    let ordered = |holds: fn(Ordering) -> bool| Ok(order(left, right)?.is_some_and(holds));
    match op {
        Cmpop::Eq => equals(left, right),
        Cmpop::NotEq => Ok(!equals(left, right)?),
        Cmpop::Lt => ordered(Ordering::is_lt),
        Cmpop::LtE => ordered(Ordering::is_le),
        Cmpop::Gt => ordered(Ordering::is_gt),
        Cmpop::GtE => ordered(Ordering::is_ge),
        Cmpop::Is | Cmpop::IsNot if is_singleton(left) || is_singleton(right) => {
            Ok((left == right) == (op == Cmpop::Is))
        }
        Cmpop::Is | Cmpop::IsNot => Err(Refusal::Indeterminate),
        Cmpop::In => contains(right, left),
        Cmpop::NotIn => Ok(!contains(right, left)?),
    }
}

/// Whether the value is `None`, `...`, `True` or `False`, of which Python has one object each.
pub fn is_singleton(value: Constant<'_>) -> bool {
    matches!(value, Constant::None | Constant::Ellipsis | Constant::Bool(_))
}

/// Whether the value is or holds a NaN, which containers compare by identity.
pub fn has_nan(value: Constant<'_>) -> bool {
    any_leaf(value, &|leaf| match leaf {
        Constant::Float(value) => value.is_nan(),
        Constant::Complex(real, imaginary) => real.is_nan() || imaginary.is_nan(),
        _ => false,
    })
}

fn any_leaf(value: Constant<'_>, test: &impl Fn(Constant<'_>) -> bool) -> bool {
    match value {
        Constant::Tuple(items) | Constant::FrozenSet(items) => {
            stack::guard(|| items.iter().any(|&item| any_leaf(item, test)))
        }
        leaf => test(leaf),
    }
}

fn equals<'a>(left: Constant<'a>, right: Constant<'a>) -> Result<bool, Refusal> {
    match (left, right) {
        _ if let (Some(a), Some(b)) = (Number::of(left), Number::of(right)) => {
            let ((a, a_imaginary), (b, b_imaginary)) = (parts(a), parts(b));
            Ok(a_imaginary == b_imaginary && order_reals(a, b)? == Some(Ordering::Equal))
        }
        (Constant::Bytes(_), other) | (other, Constant::Bytes(_)) if warns_beside_bytes(other) => {
            Err(BYTES_WARNING)
        }
        (Constant::Tuple(a), Constant::Tuple(b)) => {
            Ok(first_difference(a, b)?.is_none() && a.len() == b.len())
        }
        (Constant::FrozenSet(a), Constant::FrozenSet(b)) => {
            Ok(order_sets(a, b)? == Some(Ordering::Equal))
        }
        _ => Ok(left == right),
    }
}

fn warns_beside_bytes(value: Constant<'_>) -> bool {
    matches!(value, Constant::Str(_) | Constant::Int(_) | Constant::Bool(_))
}

fn parts(number: Number<'_>) -> (Number<'_>, f64) {
    match number {
        Number::Complex(z) => (Number::Float(z.re), z.im),
        real => (real, 0.0),
    }
}

/// Equality as containers see it: there an object equals itself, even a NaN.
fn items_match<'a>(a: Constant<'a>, b: Constant<'a>) -> Result<bool, Refusal> {
    if Number::of(a).is_some() && has_nan(a) && a == b {
        return Err(Refusal::Indeterminate);
    }
    stack::guard(|| equals(a, b))
}

fn first_difference<'a>(
    left: &[Constant<'a>],
    right: &[Constant<'a>],
) -> Result<Option<(Constant<'a>, Constant<'a>)>, Refusal> {
    for (&a, &b) in left.iter().zip(right) {
        if !items_match(a, b)? {
            return Ok(Some((a, b)));
        }
    }
    Ok(None)
}

/// `None` for values that are neither less, equal nor greater.
fn order<'a>(left: Constant<'a>, right: Constant<'a>) -> Result<Option<Ordering>, Refusal> {
    match (left, right) {
        _ if let (Some(a), Some(b)) = (Number::of(left), Number::of(right)) => order_reals(a, b),
        (Constant::Str(a), Constant::Str(b)) => Ok(Some(a.code_points().cmp(b.code_points()))),
        (Constant::Bytes(a), Constant::Bytes(b)) => Ok(Some(a.cmp(b))),
        (Constant::Tuple(a), Constant::Tuple(b)) => match first_difference(a, b)? {
            Some((a, b)) => stack::guard(|| order(a, b)),
            None => Ok(Some(a.len().cmp(&b.len()))),
        },
        (Constant::FrozenSet(a), Constant::FrozenSet(b)) => order_sets(a, b),
        _ => Err(Exception::TypeError.into()),
    }
}

fn order_reals(left: Number<'_>, right: Number<'_>) -> Result<Option<Ordering>, Refusal> {
    Ok(match (left, right) {
        (Number::Int(a), Number::Int(b)) => Some(a.to_bigint().cmp(&b.to_bigint())),
        (Number::Float(a), Number::Float(b)) => a.partial_cmp(&b),
        (Number::Int(a), Number::Float(b)) => order_exactly(a, b),
        (Number::Float(a), Number::Int(b)) => order_exactly(b, a).map(Ordering::reverse),
        _ => return Err(Exception::TypeError.into()),
    })
}

/// Compares without rounding the integer to a float.
fn order_exactly(int: Int<'_>, float: f64) -> Option<Ordering> {
    match BigInt::from_f64(float) {
        Some(whole) => Some(int.to_bigint().cmp(&whole).then(0f64.partial_cmp(&float.fract())?)),
        None => 0f64.partial_cmp(&float),
    }
}

fn order_sets<'a>(a: &[Constant<'a>], b: &[Constant<'a>]) -> Result<Option<Ordering>, Refusal> {
    let shared = shared_count(a, b)?;
    Ok((shared == a.len().min(b.len())).then(|| a.len().cmp(&b.len())))
}

/// Which items of two sets meet depends on their hashes, so any that could warn are refused.
fn shared_count<'a>(a: &[Constant<'a>], b: &[Constant<'a>]) -> Result<usize, Refusal> {
    let sides = [Constant::Tuple(a), Constant::Tuple(b)];
    let both = Constant::Tuple(&sides);
    if sides.into_iter().all(has_nan) {
        Err(Refusal::Indeterminate)
    } else if any_leaf(both, &|leaf| matches!(leaf, Constant::Bytes(_)))
        && any_leaf(both, &warns_beside_bytes)
    {
        Err(BYTES_WARNING)
    } else {
        Ok(set::select(a, true, b).len())
    }
}

fn contains<'a>(container: Constant<'a>, item: Constant<'a>) -> Result<bool, Refusal> {
    let search = |all: &[u8], part: &[u8]| memchr::memmem::find(all, part).is_some();
    match (container, item) {
        (Constant::Str(text), Constant::Str(part)) => {
            // The separator is no byte of a code point, so a match starts at a whole one.
            let encode = |point: u32| {
                [0xff, (point >> 14) as u8, (point >> 7 & 127) as u8, (point & 127) as u8]
            };
            let [text, part] =
                [text, part].map(|text| Vec::from_iter(text.code_points().flat_map(encode)));
            Ok(search(&text, &part))
        }
        (Constant::Bytes(bytes), Constant::Bytes(part)) => Ok(search(bytes, part)),
        (Constant::Bytes(bytes), _) if let Some(int) = as_int(item) => {
            let byte = int.as_i64().and_then(|small| u8::try_from(small).ok());
            Ok(bytes.contains(&byte.ok_or(Exception::ValueError)?))
        }
        (Constant::Tuple(items), _) => {
            let mut matches = items.iter().map(|&other| items_match(other, item));
            matches.find(|outcome| *outcome != Ok(false)).unwrap_or(Ok(false))
        }
        (Constant::FrozenSet(items), _) => Ok(shared_count(items, &[item])? > 0),
        _ => Err(Exception::TypeError.into()),
    }
}
