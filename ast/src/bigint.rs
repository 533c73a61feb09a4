//! Conversion between the arena's integers and `num-bigint`'s, which can compute.

use num_bigint::{BigInt, Sign};

use crate::{Arena, Int};

impl<'a> Int<'a> {
    /// The same value, in a form that can be computed with.
    ///
    /// ```
    /// use pyast::{Arena, Constant, Int};
    ///
    /// let arena = Arena::new();
    /// let power = Int::from_bigint(&arena, &Int::from(2).to_bigint().pow(70));
    /// assert_eq!(Constant::Int(power).repr().to_string(), "1180591620717411303424");
    /// ```
    pub fn to_bigint(self) -> BigInt {
        if let Some(small) = self.as_i64() {
            return small.into();
        }
        let sign = if self.is_negative() { Sign::Minus } else { Sign::Plus };
        let halves = |&limb: &u64| [limb as u32, (limb >> 32) as u32];
        BigInt::new(sign, self.with_limbs(|limbs| limbs.iter().flat_map(halves).collect()))
    }

    /// The same value, kept in `arena` if it does not fit 64 bits.
    pub fn from_bigint(arena: &'a Arena, value: &BigInt) -> Self {
        match i64::try_from(value) {
            Ok(small) => small.into(),
            Err(_) => {
                let (sign, limbs) = value.to_u64_digits();
                Self::from_limbs(arena, sign == Sign::Minus, &limbs)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn converts_both_ways_around_each_limb_boundary() {
        let arena = Arena::new();
        for bits in [0, 31, 32, 63, 64, 65, 127, 128, 1000] {
            for (sign, step) in [(1, -1), (1, 0), (1, 1), (-1, -1), (-1, 0), (-1, 1)] {
                let value = (BigInt::from(sign) << bits) + step;
                let int = Int::from_bigint(&arena, &value);
                assert_eq!(int.to_bigint(), value);
                assert_eq!(int.as_i64(), i64::try_from(&value).ok());
            }
        }
    }
}
