//! Floats.

use super::complex::{self, Complex};
use super::{Evaluated, Exception};
use crate::{Constant, Operator};

pub(super) fn binary<'a>(a: f64, op: Operator, b: f64) -> Evaluated<'a> {
    Ok(Constant::Float(match op {
        Operator::Div | Operator::FloorDiv | Operator::Mod if b == 0.0 => {
            return Err(Exception::ZeroDivisionError.into());
        }
        Operator::Add => a + b,
        Operator::Sub => a - b,
        Operator::Mult => a * b,
        Operator::Div => a / b,
        Operator::FloorDiv => floor_divide(a, b),
        Operator::Mod => modulo(a, b),
        Operator::Pow => return power(a, b),
        _ => return Err(Exception::TypeError.into()),
    }))
}

/// Whether truncating division, which left `remainder`, stopped one step above the floor.
fn overshoots(remainder: f64, divisor: f64) -> bool {
    remainder != 0.0 && (remainder < 0.0) != (divisor < 0.0)
}

/// The remainder, with the divisor's sign.
fn modulo(a: f64, b: f64) -> f64 {
    match a % b {
        0.0 => 0f64.copysign(b),
        remainder if overshoots(remainder, b) => remainder + b,
        remainder => remainder,
    }
}

/// The quotient that goes with [`modulo`]: `1 // 0.1` is 9, though `1 / 0.1` rounds to 10.
fn floor_divide(a: f64, b: f64) -> f64 {
    let remainder = a % b;
    let nearly_whole = (a - remainder) / b - f64::from(overshoots(remainder, b));
    match nearly_whole.floor() {
        _ if nearly_whole == 0.0 => 0f64.copysign(a / b),
        floor if nearly_whole - floor > 0.5 => floor + 1.0,
        floor => floor,
    }
}

fn power<'a>(base: f64, exponent: f64) -> Evaluated<'a> {
    let result = base.powf(exponent);
    if result.is_finite() || !base.is_finite() || !exponent.is_finite() {
        Ok(result.into())
    } else if result.is_nan() {
        complex::power(Complex::real(base), Complex::real(exponent)).map(Constant::from)
    } else if base == 0.0 {
        Err(Exception::ZeroDivisionError.into())
    } else {
        Err(Exception::OverflowError.into())
    }
}
