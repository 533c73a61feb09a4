//! A node's place in its source.

use std::fmt;

/// The attributes `lineno`, `col_offset`, `end_lineno` and `end_col_offset`.
///
/// Lines count from 1, and columns from 0 in UTF-8 bytes. Each of the four can be missing by
/// itself, and then holds [`Span::UNSET`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The first line.
    pub lineno: i32,
    /// The column of the first byte.
    pub col_offset: i32,
    /// The last line.
    pub end_lineno: i32,
    /// The column after the last byte.
    pub end_col_offset: i32,
}

impl Span {
    /// The value of an attribute that is missing.
    pub const UNSET: i32 = i32::MIN;

    /// The position of a new node: all four attributes are missing.
    pub const MISSING: Self = Self::new(Self::UNSET, Self::UNSET, Self::UNSET, Self::UNSET);

    /// Makes a span from its attributes, in the grammar's order.
    #[inline]
    pub const fn new(lineno: i32, col_offset: i32, end_lineno: i32, end_col_offset: i32) -> Self {
        Self { lineno, col_offset, end_lineno, end_col_offset }
    }

    /// The span from the start of this one to the end of `last`.
    #[inline]
    pub const fn to(self, last: Self) -> Self {
        Self::new(self.lineno, self.col_offset, last.end_lineno, last.end_col_offset)
    }

    /// This span, with the start in place of each end attribute that is missing.
    #[inline]
    pub fn closed(self) -> Self {
        let or = |end, start| if end == Self::UNSET { start } else { end };
        Self {
            end_lineno: or(self.end_lineno, self.lineno),
            end_col_offset: or(self.end_col_offset, self.col_offset),
            ..self
        }
    }

    /// The attributes in the grammar's order, with `None` for each that is missing.
    #[inline]
    pub fn attributes(self) -> [Option<i32>; 4] {
        [self.lineno, self.col_offset, self.end_lineno, self.end_col_offset]
            .map(|value| (value != Self::UNSET).then_some(value))
    }

    /// The inverse of [`Span::attributes`].
    pub fn from_attributes(attributes: [Option<i32>; 4]) -> Self {
        let [lineno, col_offset, end_lineno, end_col_offset] =
            attributes.map(|value| value.unwrap_or(Self::UNSET));
        Self { lineno, col_offset, end_lineno, end_col_offset }
    }
}

impl Default for Span {
    fn default() -> Self {
        Self::MISSING
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (separator, value) in ["", ":", "-", ":"].into_iter().zip(self.attributes()) {
            match value {
                Some(value) => write!(formatter, "{separator}{value}")?,
                None => write!(formatter, "{separator}?")?,
            }
        }
        Ok(())
    }
}
