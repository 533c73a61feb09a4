//! Constants, as source that evaluates to exactly their value.

use super::Unparser;
use crate::repr::{push_complex_part, push_display, push_str};
use crate::{Constant, ExprConstant, Int, stack};

/// The first power of ten that overflows a float.
const INFINITY: &str = "1e309";
/// Python refuses a decimal literal with more digits than this.
const MAX_DECIMAL_DIGITS: usize = 4300;
/// An integer with more limbs than this has too many digits, without their being counted.
const MAX_DECIMAL_LIMBS: usize = MAX_DECIMAL_DIGITS / 19;

/// Whether a constant is written with a leading minus, which binds as loosely as any other.
#[inline]
pub(super) fn starts_with_minus(value: Constant<'_>) -> bool {
    match value {
        Constant::Int(value) => value.is_negative(),
        Constant::Float(value) => is_negative(value),
        Constant::Complex(real, _) => real == 0.0 && is_negative(real),
        _ => false,
    }
}

fn is_negative(value: f64) -> bool {
    value.is_sign_negative() && !value.is_nan()
}

impl Unparser<'_> {
    #[inline]
    pub(super) fn kind_prefix(&mut self, node: &ExprConstant<'_>) {
        if node.kind == Some("u") && matches!(node.value, Constant::Str(_)) {
            self.write("u");
        }
    }

    pub(super) fn constant(&mut self, value: Constant<'_>) {
        let item = |this: &mut Self, &item: &Constant<'_>| stack::guard(|| this.constant(item));
        match value {
            Constant::Str(text) => push_str(&mut self.out, text, self.printable),
            Constant::Ellipsis => self.write("..."),
            Constant::Int(value) if value.as_i64().is_none() => self.big_integer(value),
            Constant::Float(value) if !value.is_finite() => self.number(value, ""),
            Constant::Complex(real, imaginary) => self.complex(real, imaginary),
            Constant::Tuple(only @ [_]) => self.bracketed("(", only, item, ",)"),
            Constant::Tuple(items) => self.bracketed("(", items, item, ")"),
            Constant::FrozenSet(items @ [_, ..]) => {
                self.bracketed("frozenset({", items, item, "})")
            }
            _ => value.repr_keeping(self.printable).push_to(&mut self.out),
        }
    }

    fn big_integer(&mut self, value: Int<'_>) {
        let may_fit = value.with_limbs(<[u64]>::len) <= MAX_DECIMAL_LIMBS;
        match may_fit.then(|| value.to_bigint().to_string()) {
            Some(text) if text.trim_start_matches('-').len() <= MAX_DECIMAL_DIGITS => {
                self.write(&text)
            }
            _ => push_display(&mut self.out, format_args!("{value:#x}")),
        }
    }

    /// Writes a float that is not finite, or a part of a complex number.
    fn number(&mut self, value: f64, suffix: &str) {
        if value.is_nan() {
            return push_display(
                &mut self.out,
                format_args!("({INFINITY}{suffix}-{INFINITY}{suffix})"),
            );
        }
        if value.is_sign_negative() {
            self.write("-");
        }
        if value.is_infinite() {
            self.write(INFINITY);
        } else {
            push_complex_part(&mut self.out, value.abs());
        }
        self.write(suffix);
    }

    /// A literal's real part is `0.0` and negation flips both signs, so a zero real part with a
    /// sign unlike the imaginary part's takes a subtraction: `0-1j`.
    fn complex(&mut self, real: f64, imaginary: f64) {
        if real == 0.0 && is_negative(real) {
            self.write("-");
            self.complex(0.0, -imaginary);
        } else if real == 0.0 && !is_negative(imaginary) {
            self.number(imaginary, "j");
        } else {
            self.parenthesized_if(true, |this| this.complex_sum(real, imaginary));
        }
    }

    pub(super) fn complex_sum(&mut self, real: f64, imaginary: f64) {
        self.number(real, "");
        self.write(if is_negative(imaginary) { "-" } else { "+" });
        self.number(imaginary.abs(), "j");
    }
}
