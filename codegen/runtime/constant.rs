//! ASDL's `constant`: an immutable value of any of Python's literal types.

use std::collections::HashSet;
use std::fmt::{self, Write};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem;

use super::arena::Arena;
use super::stack;

/// The value of a literal, or of a folded expression.
///
/// `==` asks whether two constants are the same value of the same type, so `1`, `1.0` and `True`
/// differ, and so do `0.0` and `-0.0`. A NaN equals any NaN, and a frozenset's order is ignored.
#[derive(Clone, Copy)]
pub enum Constant<'a> {
    /// `None`.
    None,
    /// `...`.
    Ellipsis,
    /// `True` or `False`.
    Bool(bool),
    /// An integer of any size.
    Int(Int<'a>),
    /// A float.
    Float(f64),
    /// A complex number: the real part, then the imaginary part.
    Complex(f64, f64),
    /// A string.
    Str(Str<'a>),
    /// A byte string.
    Bytes(&'a [u8]),
    /// A tuple of constants.
    Tuple(&'a [Constant<'a>]),
    /// A frozenset of constants.
    FrozenSet(&'a [Constant<'a>]),
}

impl Constant<'_> {
    /// Copies the value, and all that it refers to, into `arena`.
    pub fn clone_in<'b>(&self, arena: &'b Arena) -> Constant<'b> {
        let clone_all = |items: &[Constant<'_>]| -> &'b [Constant<'b>] {
            stack::guard(|| arena.list(items.iter().map(|item| item.clone_in(arena))))
        };
        match *self {
            Self::None => Constant::None,
            Self::Ellipsis => Constant::Ellipsis,
            Self::Bool(value) => Constant::Bool(value),
            Self::Int(value) => value.clone_in(arena).into(),
            Self::Float(value) => Constant::Float(value),
            Self::Complex(real, imaginary) => Constant::Complex(real, imaginary),
            Self::Str(Str(StrRepr::Text(text))) => arena.str(text).into(),
            Self::Str(Str(StrRepr::WithSurrogates(points))) => {
                Str(StrRepr::WithSurrogates(arena.slice(points))).into()
            }
            Self::Bytes(bytes) => Constant::Bytes(arena.slice(bytes)),
            Self::Tuple(items) => Constant::Tuple(clone_all(items)),
            Self::FrozenSet(items) => Constant::FrozenSet(clone_all(items)),
        }
    }
}

/// The bits by which floats are compared and hashed.
pub(super) fn float_identity(value: f64) -> u64 {
    if value.is_nan() { u64::MAX } else { value.to_bits() }
}

impl PartialEq for Constant<'_> {
    fn eq(&self, other: &Self) -> bool {
        let same = |left, right| float_identity(left) == float_identity(right);
        match (*self, *other) {
            (Self::None, Self::None) | (Self::Ellipsis, Self::Ellipsis) => true,
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::Int(left), Self::Int(right)) => left == right,
            (Self::Float(left), Self::Float(right)) => same(left, right),
            (Self::Complex(a, b), Self::Complex(c, d)) => same(a, c) && same(b, d),
            (Self::Str(left), Self::Str(right)) => left == right,
            (Self::Bytes(left), Self::Bytes(right)) => left == right,
            (Self::Tuple(left), Self::Tuple(right)) => stack::guard(|| left == right),
            (Self::FrozenSet(left), Self::FrozenSet(right)) => stack::guard(|| {
                left.len() == right.len()
                    && HashSet::<_>::from_iter(left) == HashSet::from_iter(right)
            }),
            _ => false,
        }
    }
}

impl Eq for Constant<'_> {}

impl Hash for Constant<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        mem::discriminant(self).hash(state);
        match *self {
            Self::None | Self::Ellipsis => {}
            Self::Bool(value) => value.hash(state),
            Self::Int(value) => value.hash(state),
            Self::Float(value) => float_identity(value).hash(state),
            Self::Complex(real, imaginary) => [real, imaginary].map(float_identity).hash(state),
            Self::Str(value) => value.hash(state),
            Self::Bytes(bytes) => bytes.hash(state),
            Self::Tuple(items) => stack::guard(|| items.hash(state)),
            Self::FrozenSet(items) => {
                let hashes = items.iter().map(|item| {
                    let mut hasher = DefaultHasher::new();
                    stack::guard(|| item.hash(&mut hasher));
                    hasher.finish()
                });
                (hashes.clone().min(), hashes.max()).hash(state);
            }
        }
    }
}

impl fmt::Debug for Constant<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => formatter.write_str("None"),
            Self::Ellipsis => formatter.write_str("Ellipsis"),
            Self::Bool(value) => write!(formatter, "Bool({value})"),
            Self::Int(value) => write!(formatter, "Int({value:?})"),
            Self::Float(value) => write!(formatter, "Float({value:?})"),
            Self::Complex(real, imaginary) => write!(formatter, "Complex({real:?}, {imaginary:?})"),
            Self::Str(value) => write!(formatter, "Str({value:?})"),
            Self::Bytes(bytes) => write!(formatter, "Bytes(b\"{}\")", bytes.escape_ascii()),
            Self::Tuple(items) => stack::guard(|| write!(formatter, "Tuple({items:?})")),
            Self::FrozenSet(items) => stack::guard(|| write!(formatter, "FrozenSet({items:?})")),
        }
    }
}

macro_rules! constant_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl<'a> From<$source> for Constant<'a> {
            #[inline]
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

constant_from!(bool => Bool, i64 => Int, Int<'a> => Int, f64 => Float, &'a str => Str, Str<'a> => Str, &'a [u8] => Bytes);

/// An integer of any size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Int<'a>(IntRepr<'a>);

/// A value has one form: `Big` never holds what fits `Small`, nor a leading zero limb.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum IntRepr<'a> {
    Small(i64),
    Big(&'a (bool, &'a [u64])),
}

impl<'a> Int<'a> {
    /// Makes an integer from its sign and its magnitude, least significant limb first.
    pub fn from_limbs(arena: &'a Arena, negative: bool, limbs: &[u64]) -> Self {
        let length = limbs.iter().rposition(|&limb| limb != 0).map_or(0, |last| last + 1);
        let small = match limbs[..length] {
            [] => Some(0),
            [limb] if negative => 0i64.checked_sub_unsigned(limb),
            [limb] => i64::try_from(limb).ok(),
            _ => None,
        };
        Self(match small {
            Some(value) => IntRepr::Small(value),
            None => IntRepr::Big(arena.alloc((negative, &*arena.slice(&limbs[..length])))),
        })
    }

    /// Copies the integer into `arena`.
    pub fn clone_in(self, arena: &Arena) -> Int<'_> {
        self.with_limbs(|limbs| Int::from_limbs(arena, self.is_negative(), limbs))
    }

    /// The value, if it fits.
    #[inline]
    pub fn as_i64(self) -> Option<i64> {
        match self.0 {
            IntRepr::Small(value) => Some(value),
            IntRepr::Big(_) => None,
        }
    }

    /// Whether the value is below zero.
    pub fn is_negative(self) -> bool {
        match self.0 {
            IntRepr::Small(value) => value < 0,
            IntRepr::Big(&(negative, _)) => negative,
        }
    }

    /// Lends the magnitude, least significant limb first. Zero has no limbs.
    pub fn with_limbs<R>(self, read: impl FnOnce(&[u64]) -> R) -> R {
        match self.0 {
            IntRepr::Small(0) => read(&[]),
            IntRepr::Small(value) => read(&[value.unsigned_abs()]),
            IntRepr::Big(&(_, limbs)) => read(limbs),
        }
    }
}

impl From<i64> for Int<'_> {
    #[inline]
    fn from(value: i64) -> Self {
        Self(IntRepr::Small(value))
    }
}

/// Writes what Python's `hex()` does, with the sign and the `0x`.
impl fmt::LowerHex for Int<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_negative() { "-" } else { "" };
        self.with_limbs(|limbs| {
            let (first, rest) = limbs.split_last().unwrap_or((&0, &[]));
            write!(formatter, "{sign}{first:#x}")?;
            rest.iter().rev().try_for_each(|limb| write!(formatter, "{limb:016x}"))
        })
    }
}

impl fmt::Debug for Int<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_i64() {
            Some(value) => write!(formatter, "{value}"),
            None => write!(formatter, "{self:x}"),
        }
    }
}

/// A sequence of code points which, unlike `str`, may hold surrogates.
///
/// Two surrogates in a row stay two code points.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Str<'a>(StrRepr<'a>);

/// A value has one form: `WithSurrogates` holds at least one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum StrRepr<'a> {
    Text(&'a str),
    WithSurrogates(&'a [u32]),
}

impl<'a> Str<'a> {
    /// Makes a string from code points, or returns `None` if one is above U+10FFFF.
    pub fn from_code_points(arena: &'a Arena, points: &[u32]) -> Option<Self> {
        if let Some(text) =
            points.iter().map(|&point| char::from_u32(point)).collect::<Option<String>>()
        {
            return Some(arena.str(&text).into());
        }
        let in_range = points.iter().all(|&point| point <= u32::from(char::MAX));
        in_range.then(|| Self(StrRepr::WithSurrogates(arena.slice(points))))
    }

    /// The text, unless it holds a surrogate.
    #[inline]
    pub fn as_str(self) -> Option<&'a str> {
        match self.0 {
            StrRepr::Text(text) => Some(text),
            StrRepr::WithSurrogates(_) => None,
        }
    }

    /// The code points, in order.
    pub fn code_points(self) -> impl DoubleEndedIterator<Item = u32> + Clone + use<'a> {
        let (text, points) = match self.0 {
            StrRepr::Text(text) => (text, &[][..]),
            StrRepr::WithSurrogates(points) => ("", points),
        };
        text.chars().map(u32::from).chain(points.iter().copied())
    }

    /// The number of code points, as Python's `len()` counts. It takes linear time.
    pub fn len(self) -> usize {
        match self.0 {
            StrRepr::Text(text) => text.chars().count(),
            StrRepr::WithSurrogates(points) => points.len(),
        }
    }

    /// Whether the string is empty.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.as_str().is_some_and(str::is_empty)
    }
}

impl<'a> From<&'a str> for Str<'a> {
    #[inline]
    fn from(text: &'a str) -> Self {
        Self(StrRepr::Text(text))
    }
}

impl fmt::Debug for Str<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_char('"')?;
        for point in self.code_points() {
            match char::from_u32(point) {
                Some('\'') => formatter.write_char('\'')?,
                Some(character) => write!(formatter, "{}", character.escape_debug())?,
                None => write!(formatter, "\\u{{{point:x}}}")?,
            }
        }
        formatter.write_char('"')
    }
}
