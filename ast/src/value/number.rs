//! The numeric tower: which type's arithmetic serves two numbers.

use super::complex::{self, Complex};
use super::{Evaluated, Exception, Refusal, as_int, float, integer};
use crate::{Arena, Constant, Int, Operator};

#[derive(Clone, Copy)]
pub(super) enum Number<'a> {
    Int(Int<'a>),
    Float(f64),
    Complex(Complex),
}

impl<'a> Number<'a> {
    pub(super) fn of(value: Constant<'a>) -> Option<Self> {
        match value {
            Constant::Float(value) => Some(Self::Float(value)),
            Constant::Complex(re, im) => Some(Self::Complex(Complex { re, im })),
            _ => as_int(value).map(Self::Int),
        }
    }

    /// `float(self)`.
    pub(super) fn to_float(self) -> Result<f64, Refusal> {
        match self {
            Self::Int(value) => integer::to_float(value),
            Self::Float(value) => Ok(value),
            Self::Complex(_) => Err(Exception::TypeError.into()),
        }
    }
}

pub(super) fn binary<'a>(
    arena: &'a Arena,
    left: Number<'a>,
    op: Operator,
    right: Number<'a>,
) -> Evaluated<'a> {
    use Operator::{Add, Div, FloorDiv, Mod, Mult, Pow, Sub};
    // The operator is looked at first: `huge & 1.0` is a type error, not an overflow.
    let is_complex_operator = matches!(op, Add | Sub | Mult | Div | Pow);
    match (left, right) {
        (Number::Int(a), Number::Int(b)) => integer::binary(arena, a, op, b),
        (Number::Complex(_), _) | (_, Number::Complex(_)) if is_complex_operator => {
            complex::binary(left, op, right).map(Constant::from)
        }
        (Number::Complex(_), _) | (_, Number::Complex(_)) => Err(Exception::TypeError.into()),
        _ if is_complex_operator || matches!(op, FloorDiv | Mod) => {
            float::binary(left.to_float()?, op, right.to_float()?)
        }
        _ => Err(Exception::TypeError.into()),
    }
}
