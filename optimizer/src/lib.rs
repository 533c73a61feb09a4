//! Validation, symbol tables, constant folding and flow-graph passes for Python.

pub mod evaluate;
pub mod flow;
mod fold;

pub use fold::{LeftAlone, Options, Report, Rewrite, Rule, Rules, optimize, preprocess};
