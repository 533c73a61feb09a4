//! CPython's syntax tree for Rust, generated from `Python.asdl`, and the functions of Python's `ast`
//! module. Nodes have CPython's names, and live in an [`Arena`]. `pyast-parser` makes them from
//! source.
//!
//! ```
//! use pyast::{Arena, Builder, DumpOptions, Operator, dump, unparse};
//!
//! let arena = Arena::new();
//! let b = Builder::new(&arena);
//! let sum = b.bin_op(b.name("a"), Operator::Add, b.constant(1)).finish();
//! assert_eq!(unparse(&sum), "a + 1");
//! assert!(dump(&sum, &DumpOptions::default()).starts_with("BinOp(left=Name(id='a'"));
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Read a tree | [`visit::Visitor`], or [`walk`] |
//! | Change one | [`transform::Transformer`], or [`visit_mut::VisitorMut`] |
//! | Keep one without a lifetime | [`Tree`] |
//! | Store one | The modules `json` and `binary`, with the feature `serde` |

mod bigint;
mod diagnostic;
mod docstring;
mod dump;
mod escape;
pub mod future;
#[rustfmt::skip]
mod generated;
mod inspect;
mod lines;
mod literal_eval;
mod locations;
#[cfg(feature = "serde")]
mod read_error;
mod repr;
mod take;
pub mod unicode;
mod unparse;
pub mod value;
mod version;
pub mod view;

pub use diagnostic::{Class, Diagnostic};
pub use docstring::{compiled_docstring, docstring_error, docstring_of, get_docstring};
pub use dump::{DumpOptions, dump, dump_to};
pub use generated::*;
pub use inspect::{compare, iter_child_nodes, iter_fields, walk};
pub use lines::{ColumnUnit, LineIndex, Position, get_source_segment};
pub use literal_eval::{Literal, LiteralError, literal_eval};
pub use locations::{copy_location, fix_missing_locations, increment_lineno};
pub use repr::Repr;
pub use unparse::{unparse, unparse_annotation, unparse_for};
