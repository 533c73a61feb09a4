//! The benchmarks. Each file registers its own.

mod check;
mod commands;
mod compile;
mod dump;
mod json;
mod optimize;
mod parse;
mod scaling;
mod tooling;
mod transform;
mod unparse;
mod walk;
