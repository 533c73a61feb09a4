//! The benchmarks. Each file registers its own.
mod tooling;
