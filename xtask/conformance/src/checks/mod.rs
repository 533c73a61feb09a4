//! The checks. Each file registers its own.

mod repr;
