//! What the conformance run and the benchmarks share: CPython and the corpus.

mod corpus;
mod python;
mod worker;

use std::path::Path;

pub use corpus::{Input, cases, python_files};
pub use python::{PYTHON_3_13, PYTHON_3_14, PYTHON_3_15, Python};
pub use worker::Worker;

/// The folder of the workspace's `Cargo.toml`.
pub fn workspace_root() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.ancestors().nth(2).unwrap_or(package)
}
