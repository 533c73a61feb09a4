//! Validation, symbol tables, constant folding and flow-graph passes for Python.

pub mod evaluate;
pub mod flow;
