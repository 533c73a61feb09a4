//! Python 3.14's operations on constants, with exactly its results.
//!
//! ```
//! use pyast::value::{self, Exception, Refusal};
//! use pyast::{Arena, Operator};
//!
//! let arena = Arena::new();
//! let modulo = |a: i64, b: i64| value::binary(&arena, a.into(), Operator::Mod, b.into());
//! assert_eq!(modulo(-7, 3), Ok(2.into()));
//! assert_eq!(modulo(1, 0), Err(Refusal::Raises(Exception::ZeroDivisionError)));
//! ```

mod comparison;
mod complex;
mod float;
mod format;
mod integer;
mod number;
mod sequence;
mod set;

use std::error::Error;
use std::fmt;

pub use comparison::{compare, has_nan, is_singleton};
pub use format::{convert, format};
pub use integer::bit_length;
pub use sequence::{length, slice, subscript};
pub use set::{frozenset, key};

use self::number::Number;
use crate::{Arena, Constant, Operator, Unaryop};

/// The most bits of an integer, or items of a sequence, that one operation may multiply out.
const MAX_SIZE: u64 = 1 << 24;

/// Why an operation has no constant result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Refusal {
    /// Python raises this exception.
    Raises(Exception),
    /// Python gives this warning, at least under some of its settings.
    Warns(Warning),
    /// The result passes a size limit. Here that is 2<sup>24</sup> bits or items.
    TooLarge,
    /// The result depends on more than values: on objects' identity, hash order or the locale.
    Indeterminate,
    /// The operation is `%` on a string or bytes, or a complex number's format spec.
    Unsupported,
}

/// The class of an exception that an operation on constants can raise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is the Python class of that name")]
pub enum Exception {
    IndexError,
    OverflowError,
    TypeError,
    ValueError,
    ZeroDivisionError,
}

/// The class of a warning that an operation on constants can give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Warning {
    /// For mixing bytes with text or numbers, under `python -b`.
    BytesWarning,
    /// For `~` on a bool.
    DeprecationWarning,
    /// For a literal where the compiler expects none, as in `x is 2`.
    SyntaxWarning,
}

impl From<Exception> for Refusal {
    fn from(exception: Exception) -> Self {
        Self::Raises(exception)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Raises(exception) => write!(formatter, "it would raise {exception:?}"),
            Self::Warns(warning) => write!(formatter, "it would warn with {warning:?}"),
            Self::TooLarge => formatter.write_str("it passes a size limit"),
            Self::Indeterminate => {
                formatter.write_str("it depends on identity, hash order or the locale")
            }
            Self::Unsupported => formatter.write_str("this formatting is left for run time"),
        }
    }
}

impl Error for Refusal {}

/// An operation's result, or why it has none.
pub type Evaluated<'a> = Result<Constant<'a>, Refusal>;

/// `bool(value)`.
pub fn truth(value: Constant<'_>) -> bool {
    match value {
        Constant::None => false,
        Constant::Ellipsis => true,
        Constant::Bool(value) => value,
        Constant::Int(value) => value.as_i64() != Some(0),
        Constant::Float(value) => value != 0.0,
        Constant::Complex(real, imaginary) => real != 0.0 || imaginary != 0.0,
        Constant::Str(text) => !text.is_empty(),
        Constant::Bytes(bytes) => !bytes.is_empty(),
        Constant::Tuple(items) | Constant::FrozenSet(items) => !items.is_empty(),
    }
}

/// `op operand`.
pub fn unary<'a>(arena: &'a Arena, op: Unaryop, operand: Constant<'a>) -> Evaluated<'a> {
    let subtracted_from =
        |first: i64, int| integer::binary(arena, first.into(), Operator::Sub, int);
    match (op, Number::of(operand)) {
        (Unaryop::Not, _) => Ok((!truth(operand)).into()),
        (Unaryop::Invert, _) if matches!(operand, Constant::Bool(_)) => {
            Err(Refusal::Warns(Warning::DeprecationWarning))
        }
        (Unaryop::Invert, Some(Number::Int(int))) => subtracted_from(-1, int),
        (Unaryop::USub, Some(Number::Int(int))) => subtracted_from(0, int),
        (Unaryop::USub, Some(Number::Float(float))) => Ok((-float).into()),
        (Unaryop::USub, Some(Number::Complex(z))) => Ok(Constant::Complex(-z.re, -z.im)),
        (Unaryop::UAdd, Some(Number::Int(int))) => Ok(int.into()),
        (Unaryop::UAdd, Some(_)) => Ok(operand),
        _ => Err(Exception::TypeError.into()),
    }
}

/// `left op right`.
pub fn binary<'a>(
    arena: &'a Arena,
    left: Constant<'a>,
    op: Operator,
    right: Constant<'a>,
) -> Evaluated<'a> {
    match (left, op, right) {
        (Constant::Bool(a), Operator::BitAnd, Constant::Bool(b)) => Ok((a & b).into()),
        (Constant::Bool(a), Operator::BitOr, Constant::Bool(b)) => Ok((a | b).into()),
        (Constant::Bool(a), Operator::BitXor, Constant::Bool(b)) => Ok((a ^ b).into()),
        _ if let (Some(a), Some(b)) = (Number::of(left), Number::of(right)) => {
            number::binary(arena, a, op, b)
        }
        (Constant::FrozenSet(a), _, Constant::FrozenSet(b)) => set::binary(arena, a, op, b),
        (Constant::Str(_) | Constant::Bytes(_), Operator::Mod, _) => Err(Refusal::Unsupported),
        (_, Operator::Add, _) => sequence::concatenate(arena, &[left, right]),
        (Constant::Int(_) | Constant::Bool(_), Operator::Mult, _) => {
            sequence::repeat(arena, right, left)
        }
        (_, Operator::Mult, _) => sequence::repeat(arena, left, right),
        _ => Err(Exception::TypeError.into()),
    }
}

/// `a + b + …` for terms that are all integers, all strings, all bytes or all tuples.
///
/// Unlike repeated [`binary`], it keeps no partial sum in the arena.
pub fn sum<'a>(arena: &'a Arena, terms: &[Constant<'a>]) -> Evaluated<'a> {
    match terms.first().copied().and_then(as_int) {
        Some(_) => integer::sum(arena, terms),
        None => sequence::concatenate(arena, terms),
    }
}

/// The value of an `int`, or of a `bool`, which Python takes wherever it takes an `int`.
pub fn as_int(value: Constant<'_>) -> Option<crate::Int<'_>> {
    match value {
        Constant::Bool(value) => Some(i64::from(value).into()),
        Constant::Int(value) => Some(value),
        _ => None,
    }
}
