//! CPython's syntax tree for Rust, generated from `Python.asdl`.

mod diagnostic;
#[rustfmt::skip]
mod generated;
mod version;

pub use diagnostic::{Class, Diagnostic};
pub use generated::*;
