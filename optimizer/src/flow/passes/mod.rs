//! The passes over a [`Graph`](super::Graph), one a file.
//!
//! [`optimize`](super::optimize) gives their order. A pass that removes an instruction leaves a
//! `NOP` with its line, so that tracers still see the line; [`remove_nops`] drops those that add
//! nothing.

mod borrowed_locals;
mod branch_direction;
mod cold_blocks;
mod constant_branches;
mod constant_folding;
mod exit_inlining;
mod frame_layout;
mod handlers;
mod jump_threading;
mod lines;
mod nops;
mod peephole;
mod pseudo_instructions;
mod redundant_jumps;
mod stack_depth;
mod superinstructions;
mod swaps;
#[cfg(test)]
pub(super) mod testing;
#[cfg(test)]
mod tests;
mod unbound_locals;
mod unreachable;
mod unused_constants;
mod unused_values;

pub use borrowed_locals::borrow_locals;
pub use branch_direction::orient_branches;
pub use cold_blocks::move_cold_blocks;
pub use constant_branches::fold_branches;
pub use exit_inlining::inline_exits;
pub use frame_layout::lay_out_frame;
pub use handlers::assign_handlers;
pub use jump_threading::thread_jumps;
pub use lines::propagate_lines;
pub use nops::remove_nops;
pub use peephole::simplify_instructions;
pub(super) use peephole::simplify_pair;
pub use pseudo_instructions::{expand_keeping_jumps, lower_pseudo_instructions};
pub use redundant_jumps::remove_redundant_jumps;
pub use stack_depth::measure_stack;
pub use superinstructions::fuse_local_accesses;
pub use swaps::simplify_swaps;
pub use unbound_locals::check_unbound_locals;
pub use unreachable::remove_unreachable;
pub use unused_constants::remove_unused_constants;
pub use unused_values::remove_unused_values;

use super::traversal::Traversal;
use super::{BlockId, Instruction};

/// Buffers that stay with a graph, so that a builder which reuses it allocates nothing.
#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    /// The builder's labels.
    pub(super) labels: Vec<Option<BlockId>>,
    pub(super) traversal: Traversal,
    blocks: Vec<BlockId>,
    numbers: Vec<u32>,
    masks: Vec<u64>,
    instructions: Vec<Instruction>,
    handler_scopes: Vec<handlers::Scope>,
    references: Vec<borrowed_locals::Reference>,
}

/// Makes `buffer` hold `len` copies of `value`.
fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}
