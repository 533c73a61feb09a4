//! The framework of the conformance run, which compares pyast with real CPython.
//!
//! A check is a file in `src/checks/`, named by a `mod` line there, and a script in `reference/`.
//! The script's functions take an input's `bytes` and return a `str`, or raise `support.Skip`.
//!
//! ```no_run
//! use xtask_conformance::{Check, PYTHON_3_14, Run};
//!
//! inventory::submit!(Check { name: "size", about: "The length of each file", run });
//!
//! fn run(run: &Run) -> anyhow::Result<()> {
//!     // reference/sizes.py holds `def length(source: bytes) -> str`.
//!     let reference = run.reference(PYTHON_3_14, "sizes", "length")?;
//!     run.compare("length", &reference, run.corpus()?, |input| Ok(input.bytes.len().to_string()))
//! }
//! # fn main() {}
//! ```

mod cache;
mod difference;
mod mutation;
mod parsing;
mod random_programs;
mod random_runs;
mod random_source;
mod reference;
mod run;
mod scoped_programs;
mod suites;
mod tally;
mod tree_mutation;
mod trees;
mod verdict;

pub use difference::first_difference;
pub use fastrand::Rng;
pub use mutation::{damaged_files, jumble, mutations, snippets};
pub use parsing::{
    compare_parsing, describe, extracted, program_samples, syntax_samples, with_options,
};
pub use random_programs::{random_constant_expression, random_literal};
pub use random_runs::{random_printed_expression, random_program};
pub use random_source::{random_expression, random_module};
pub use reference::{Answer, Reference};
pub use run::{Options, Run};
pub use scoped_programs::random_scoped_program;
pub use suites::compare_suites;
pub use tally::Outcome;
pub use tree_mutation::tree_mutations;
pub use trees::{parse, parse_with, round_trip, source};
pub use verdict::verdict;
pub use xtask_harness::{Input, PYTHON_3_13, PYTHON_3_14, PYTHON_3_15, Python, cases};

/// A check, which its file registers with `inventory::submit!`.
#[derive(Debug)]
pub struct Check {
    /// The name that selects it on the command line.
    pub name: &'static str,
    /// What it compares, in one line.
    pub about: &'static str,
    /// Runs it. An error means that it could not run; mismatches are recorded in the [`Run`].
    pub run: fn(&Run) -> anyhow::Result<()>,
}

inventory::collect!(Check);

/// The manual's examples run here, where every library crate is at hand.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/python-ast.md")]
struct PythonAstPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/tree.md")]
struct TreePage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/generator.md")]
struct GeneratorPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/optimizer.md")]
struct OptimizerPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/checking.md")]
struct CheckingPage;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/compiler.md")]
struct CompilerPage;

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct ReadmePage;
