//! Why stored data is not a tree.

use std::error::Error;
use std::fmt;

use super::super::reflect::{FieldInfo, FieldType};
use super::super::{NodeKind, Path};

/// Stored data that is not a tree of this grammar.
#[derive(Clone, Debug, PartialEq)]
pub struct ReadError {
    /// What is wrong.
    pub kind: ReadErrorKind,
    /// Where it is.
    pub path: Path,
}

/// What is wrong with stored data.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ReadErrorKind {
    /// A required field is left out.
    MissingField {
        /// The node that lacks it.
        node: NodeKind,
        /// The field.
        field: &'static FieldInfo,
    },
    /// A field, or an item of it, holds what its type does not allow.
    WrongValue {
        /// The node that has the field.
        node: NodeKind,
        /// The field.
        field: &'static FieldInfo,
        /// What it holds: a kind of node, or a word such as `null`, `list` or `string`.
        found: &'static str,
    },
    /// The root is not of the type asked for.
    WrongRoot {
        /// The type asked for.
        expected: FieldType,
        /// What the root is.
        found: &'static str,
    },
    /// Nodes are nested deeper than [`MAX_DEPTH`](super::super::MAX_DEPTH).
    TooDeep,
    /// Anything else, such as broken syntax, an unknown name or a number out of range.
    Malformed(String),
}

impl fmt::Display for ReadErrorKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        use super::super::reflect::Quantity;
        match self {
            Self::MissingField { node, field } => {
                write!(formatter, "required field \"{}\" missing from {}", field.name, node.name())
            }
            Self::WrongValue { node, field, found } => {
                let is_list = matches!(field.quantity, Quantity::List | Quantity::ListOfOptional);
                let list = if is_list { "a list of " } else { "" };
                let (field, ty, node) = (field.name, field.ty.name(), node.name());
                write!(formatter, "field \"{field}\" of {node} takes {list}{ty}, but got {found}")
            }
            Self::WrongRoot { expected, found } => {
                write!(formatter, "expected {}, but got {found}", expected.name())
            }
            Self::TooDeep => {
                write!(formatter, "the tree is nested more than {} deep", super::super::MAX_DEPTH)
            }
            Self::Malformed(message) => formatter.write_str(message),
        }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} (at {})", self.kind, self.path)
    }
}

impl Error for ReadError {}
