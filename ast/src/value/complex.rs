//! Complex numbers, by the rules of Annex G of the C standard, which Python 3.14 follows.
//!
//! A real operand is not made complex first: its absent imaginary part would turn `-0.0` into
//! `0.0`, and an infinity into NaN.

use super::number::Number;
use super::{Exception, Refusal};
use crate::{Constant, Operator};

/// Python multiplies out whole exponents up to this one.
const LARGEST_MULTIPLIED_EXPONENT: f64 = 100.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Complex {
    pub(super) re: f64,
    pub(super) im: f64,
}

impl From<Complex> for Constant<'_> {
    fn from(z: Complex) -> Self {
        Self::Complex(z.re, z.im)
    }
}

impl Complex {
    const ZERO: Self = Self::real(0.0);
    const ONE: Self = Self::real(1.0);

    pub(super) const fn real(re: f64) -> Self {
        Self { re, im: 0.0 }
    }

    fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self { re: change(self.re), im: change(self.im) }
    }

    fn is_infinite(self) -> bool {
        self.re.is_infinite() || self.im.is_infinite()
    }

    fn is_finite(self) -> bool {
        self.re.is_finite() && self.im.is_finite()
    }

    fn is_all_nan(self) -> bool {
        self.re.is_nan() && self.im.is_nan()
    }

    /// Where an infinite number points: each infinite part is ±1, and each other part ±0.
    fn direction(self) -> Self {
        self.map(|part| f64::from(part.is_infinite()).copysign(part))
    }

    fn plain_product(self, w: Self) -> Self {
        Self { re: self.re * w.re - self.im * w.im, im: self.re * w.im + self.im * w.re }
    }

    fn times_conjugate(self, w: Self) -> Self {
        Self { re: self.re * w.re + self.im * w.im, im: self.im * w.re - self.re * w.im }
    }
}

pub(super) fn binary(
    left: Number<'_>,
    op: Operator,
    right: Number<'_>,
) -> Result<Complex, Refusal> {
    let split = |number: Number<'_>| match number {
        Number::Complex(z) => Ok((z, false)),
        real => real.to_float().map(|re| (Complex::real(re), true)),
    };
    let ((z, z_is_real), (w, w_is_real)) = (split(left)?, split(right)?);
    Ok(match op {
        Operator::Add if z_is_real => Complex { re: z.re + w.re, im: w.im },
        Operator::Add if w_is_real => Complex { re: z.re + w.re, im: z.im },
        Operator::Add => Complex { re: z.re + w.re, im: z.im + w.im },
        Operator::Sub if z_is_real => Complex { re: z.re - w.re, im: -w.im },
        Operator::Sub => Complex { re: z.re - w.re, im: z.im - w.im },
        Operator::Mult if z_is_real => w.map(|part| part * z.re),
        Operator::Mult if w_is_real => z.map(|part| part * w.re),
        Operator::Mult => multiply(z, w),
        Operator::Div if w == Complex::ZERO => return Err(Exception::ZeroDivisionError.into()),
        Operator::Div if z_is_real => divide_real(z.re, w),
        Operator::Div if w_is_real => z.map(|part| part / w.re),
        Operator::Div => divide(z, w),
        Operator::Pow => power(z, w)?,
        _ => return Err(Exception::TypeError.into()),
    })
}

fn multiply(z: Complex, w: Complex) -> Complex {
    let product = z.plain_product(w);
    let overflows = || {
        [z.re * w.re, z.im * w.im, z.re * w.im, z.im * w.re].iter().any(|term| term.is_infinite())
    };
    if !product.is_all_nan() || !(z.is_infinite() || w.is_infinite() || overflows()) {
        return product;
    }
    // The product is an infinity that NaNs have hidden.
    let without_nan = |factor: Complex| match factor.is_infinite() {
        true => factor.direction(),
        false => factor.map(|part| if part.is_nan() { 0f64.copysign(part) } else { part }),
    };
    without_nan(z).plain_product(without_nan(w)).map(|part| part * f64::INFINITY)
}

/// Smith's method scales a divisor by its larger part, so that no square overflows. This gives
/// whether that is the real part, the ratio of the other part to it, and the scaled norm.
fn scale(w: Complex) -> (bool, f64, f64) {
    let is_wide = w.re.abs() >= w.im.abs();
    let (large, small) = if is_wide { (w.re, w.im) } else { (w.im, w.re) };
    (is_wide, small / large, large + small * (small / large))
}

fn divide(z: Complex, w: Complex) -> Complex {
    let (is_wide, ratio, norm) = scale(w);
    let scaled =
        if is_wide { Complex { re: 1.0, im: ratio } } else { Complex { re: ratio, im: 1.0 } };
    match z.times_conjugate(scaled).map(|part| part / norm) {
        quotient if !quotient.is_all_nan() => quotient,
        _ if z.is_infinite() && w.is_finite() => {
            z.direction().times_conjugate(w).map(|part| part * f64::INFINITY)
        }
        _ if z.is_finite() && w.is_infinite() => {
            z.times_conjugate(w.direction()).map(|part| part * 0.0)
        }
        undefined => undefined,
    }
}

fn divide_real(x: f64, w: Complex) -> Complex {
    let (is_wide, ratio, norm) = scale(w);
    let (re, im) = if is_wide { (x, -x * ratio) } else { (x * ratio, -x) };
    let quotient = Complex { re, im }.map(|part| part / norm);
    if quotient.is_all_nan() && x.is_finite() && w.is_infinite() {
        let Complex { re, im } = w.direction();
        return Complex { re: x * re, im: -x * im }.map(|part| part * 0.0);
    }
    quotient
}

pub(super) fn power(base: Complex, exponent: Complex) -> Result<Complex, Refusal> {
    let Complex { re, im } = exponent;
    let result = if im == 0.0 && re.fract() == 0.0 && re.abs() <= LARGEST_MULTIPLIED_EXPONENT {
        match whole_power(base, re.abs() as u32) {
            result if re > 0.0 => Some(result),
            result => (result != Complex::ZERO).then(|| divide(Complex::ONE, result)),
        }
    } else if base == Complex::ZERO {
        (im == 0.0 && (re >= 0.0 || re.is_nan())).then_some(Complex::ZERO)
    } else {
        polar_power(base, exponent)
    };
    match result {
        None => Err(Exception::ZeroDivisionError.into()),
        Some(result) if result.is_infinite() => Err(Exception::OverflowError.into()),
        Some(result) => Ok(result),
    }
}

fn whole_power(base: Complex, exponent: u32) -> Complex {
    let squares = std::iter::successors(Some(base), |&square| Some(multiply(square, square)));
    let bits = (0..u32::BITS - exponent.leading_zeros()).map(|place| exponent >> place & 1 == 1);
    let factors = bits.zip(squares).filter_map(|(is_set, square)| is_set.then_some(square));
    factors.fold(Complex::ONE, multiply)
}

/// `None` for an infinite angle, which Python reports as it does a division by zero.
fn polar_power(base: Complex, exponent: Complex) -> Option<Complex> {
    let (radius, angle) = (base.re.hypot(base.im), base.im.atan2(base.re));
    let (mut new_radius, mut new_angle) = (radius.powf(exponent.re), angle * exponent.re);
    if exponent.im != 0.0 {
        new_radius *= (-angle * exponent.im).exp();
        new_angle += exponent.im * radius.ln();
    }
    let result = Complex { re: new_radius * new_angle.cos(), im: new_radius * new_angle.sin() };
    (!new_angle.is_infinite()).then_some(result)
}
