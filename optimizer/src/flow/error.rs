//! What can be wrong with a graph.

use std::fmt;

/// A fault of whatever built the graph: no valid program leads to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// An instruction refers to a label that has no instruction after it.
    UnboundLabel,
    /// The last instruction neither jumps nor leaves the code.
    FallsOffTheEnd,
    /// A `POP_BLOCK` has no handler to end.
    UnbalancedHandlers,
    /// An instruction takes more from the stack than is there.
    StackUnderflow,
    /// The stack grows past what a code object can ask for.
    StackOverflow,
    /// Two paths reach one block with different depths of stack.
    InconsistentStack {
        /// The depth on the path that was followed first.
        first: u32,
        /// The depth on the other.
        second: u32,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::UnboundLabel => "a label has no instruction after it",
            Self::FallsOffTheEnd => "the code runs past its last instruction",
            Self::UnbalancedHandlers => "POP_BLOCK has no handler to end",
            Self::StackUnderflow => "an instruction takes more from the stack than is there",
            Self::StackOverflow => "the stack grows too deep",
            Self::InconsistentStack { first, second } => {
                return write!(
                    formatter,
                    "a block is reached at stack depths {first} and {second}"
                );
            }
        })
    }
}

impl std::error::Error for Error {}
