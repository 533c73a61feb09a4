//! Floats as text.

use std::fmt;

/// Displays a float as Python's `repr()` does: `1.0`, `1e+16`, `1e-05`, `-inf`, `nan`.
#[derive(Clone, Copy, Debug)]
pub struct FloatRepr(pub f64);

impl fmt::Display for FloatRepr {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_nan() {
            return formatter.write_str("nan");
        }
        if self.0.is_sign_negative() {
            formatter.write_str("-")?;
        }
        // ryu has the same digits, but writes exponents bare and starts using them a decade later.
        let mut buffer = ryu::Buffer::new();
        let text = buffer.format(self.0.abs());
        if let Some((mantissa, exponent)) = text.split_once('e') {
            let (sign, digits) = exponent.strip_prefix('-').map_or(('+', exponent), |digits| ('-', digits));
            return write!(formatter, "{mantissa}e{sign}{digits:0>2}");
        }
        match text.strip_prefix("0.0000").and_then(|digits| digits.split_at_checked(1)) {
            Some((first, "")) => write!(formatter, "{first}e-05"),
            Some((first, rest)) => write!(formatter, "{first}.{rest}e-05"),
            None => formatter.write_str(text),
        }
    }
}
