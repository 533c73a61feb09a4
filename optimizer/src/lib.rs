//! Validation, symbol tables, constant folding and flow-graph passes for Python.
//!
//! | To | Call |
//! |---|---|
//! | Find all that `compile()` would refuse or warn of | [`check`] |
//! | Check only the structure of a built tree | [`validate`] |
//! | Learn where each name's value is kept | [`symbols::SymbolTable`] |
//! | Fold constants and remove dead code | [`optimize`] |
//! | Optimize bytecode as CPython does | [`flow::optimize`] |

mod check;
pub mod evaluate;
pub mod flow;
mod fold;
mod future;
mod names;
pub mod symbols;
mod validate;

pub use check::{CheckOptions, Checked, Rejected, check, check_program};
pub use fold::{LeftAlone, Options, Report, Rewrite, Rule, Rules, optimize, preprocess};
pub use future::Future;
pub use names::NameMap;
pub use symbols::mangle;
pub use validate::{Malformed, validate};
