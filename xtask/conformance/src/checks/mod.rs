//! The checks. Each file registers its own.

mod dump;
mod helpers;
mod json;
mod repr;
mod unparse;
mod unparse_built;
