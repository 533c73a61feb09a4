//! The benchmarks. Each file registers its own.

mod dump;
mod json;
mod tooling;
mod transform;
mod unparse;
mod walk;
