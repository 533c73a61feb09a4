//! Frozensets.

use std::collections::HashSet;

use num_bigint::BigInt;
use num_traits::FromPrimitive;

use super::{Evaluated, Exception, has_nan};
use crate::{Arena, Constant, Int, Operator, stack};

/// `frozenset(items)`. Of equal items, such as `1` and `1.0`, the first stays, in its place.
///
/// Each NaN counts as an object of its own, and so equals no other item.
pub fn frozenset<'a>(arena: &'a Arena, items: &[Constant<'a>]) -> Constant<'a> {
    let (scratch, mut seen) = (Arena::new(), HashSet::with_capacity(items.len()));
    let is_new = |&item: &Constant<'a>| key(&scratch, item).is_none_or(|key| seen.insert(key));
    let distinct: Vec<_> = items.iter().copied().filter(is_new).collect();
    Constant::FrozenSet(arena.slice(&distinct))
}

/// The one constant that stands for all that Python finds equal to `value`, or `None` for a value
/// that holds a NaN and so equals nothing.
pub fn key<'a>(arena: &'a Arena, value: Constant<'a>) -> Option<Constant<'a>> {
    (!has_nan(value)).then(|| canonical(arena, value))
}

fn canonical<'a>(arena: &'a Arena, value: Constant<'a>) -> Constant<'a> {
    let all = |items: &'a [Constant<'a>]| -> &'a [Constant<'a>] {
        stack::guard(|| arena.list(items.iter().map(|&item| canonical(arena, item))))
    };
    match value {
        Constant::Bool(value) => i64::from(value).into(),
        Constant::Float(real) | Constant::Complex(real, 0.0) => match BigInt::from_f64(real) {
            Some(whole) if real.fract() == 0.0 => Int::from_bigint(arena, &whole).into(),
            _ => real.into(),
        },
        // Adding zero takes the sign off `-0.0`.
        Constant::Complex(real, imaginary) => Constant::Complex(real + 0.0, imaginary),
        Constant::Tuple(items) => Constant::Tuple(all(items)),
        Constant::FrozenSet(items) => Constant::FrozenSet(all(items)),
        _ => value,
    }
}

/// The items of `items` that are in `other`, or with `wanted` false those that are not.
pub(super) fn select<'a>(
    items: &[Constant<'a>],
    wanted: bool,
    other: &[Constant<'a>],
) -> Vec<Constant<'a>> {
    let scratch = Arena::new();
    let keys: HashSet<_> = other.iter().filter_map(|&item| key(&scratch, item)).collect();
    let is_in_other = |item| key(&scratch, item).is_some_and(|key| keys.contains(&key));
    items.iter().copied().filter(|&item| is_in_other(item) == wanted).collect()
}

pub(super) fn binary<'a>(
    arena: &'a Arena,
    a: &[Constant<'a>],
    op: Operator,
    b: &[Constant<'a>],
) -> Evaluated<'a> {
    let items = match op {
        Operator::BitOr => [a, &select(b, false, a)].concat(),
        // Of two equal items, Python keeps that of the smaller set.
        Operator::BitAnd if a.len() < b.len() => select(a, true, b),
        Operator::BitAnd => select(b, true, a),
        Operator::Sub => select(a, false, b),
        Operator::BitXor => [select(a, false, b), select(b, false, a)].concat(),
        _ => return Err(Exception::TypeError.into()),
    };
    Ok(Constant::FrozenSet(arena.slice(&items)))
}
