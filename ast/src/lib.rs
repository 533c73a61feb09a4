//! CPython's syntax tree for Rust, generated from `Python.asdl`.

mod bigint;
mod diagnostic;
mod escape;
#[rustfmt::skip]
mod generated;
mod repr;
mod take;
mod version;

pub use diagnostic::{Class, Diagnostic};
pub use generated::*;
pub use repr::Repr;
