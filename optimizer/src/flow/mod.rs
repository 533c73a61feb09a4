//! The flow-graph optimizer, for the instruction set of CPython 3.14.
//!
//! A [`Builder`] turns instructions and labels into a [`Graph`] of basic blocks. [`optimize`] runs
//! all the [`passes`] in the order that gives CPython's bytecode, and leaves a graph that an
//! assembler can write out block by block.
//!
//! ```
//! use pyast::{Arena, Constant, Span};
//! use pyast_optimizer::flow::{self, BinaryOp, Builder, Frame, Opcode, Pool};
//!
//! let arena = Arena::new();
//! let mut pool = Pool::new(&arena);
//! let mut builder = Builder::new();
//! let span = Span::new(1, 0, 1, 5);
//! builder.emit(Opcode::LoadConst, pool.add(Constant::from(6)), span);
//! builder.emit(Opcode::LoadConst, pool.add(Constant::from(7)), span);
//! builder.emit(Opcode::BinaryOp, BinaryOp::Multiply as u32, span);
//! builder.emit(Opcode::ReturnValue, 0, span);
//!
//! let mut graph = builder.finish()?;
//! let stack_size = flow::optimize(&mut graph, &mut pool, &Frame::default())?;
//!
//! let code: Vec<_> = graph.all_instructions().map(|it| (it.opcode, it.arg)).collect();
//! assert_eq!(code, [(Opcode::LoadSmallInt, 42), (Opcode::ReturnValue, 0)]);
//! assert_eq!(stack_size, 1);
//! # Ok::<(), flow::Error>(())
//! ```

/// A constant array with an item for each opcode, so that a hot loop needs no branch on the opcode.
macro_rules! per_opcode {
    (|$opcode:ident| $item:expr) => {{
        let $opcode = Opcode::ALL[0];
        let (mut table, mut index) = ([$item; Opcode::ALL.len()], 1);
        while index < table.len() {
            let $opcode = Opcode::ALL[index];
            table[index] = $item;
            index += 1;
        }
        table
    }};
}

mod builder;
mod class;
mod connect;
mod error;
#[rustfmt::skip]
mod generated;
mod graph;
mod instruction;
mod opcode;
pub mod passes;
mod pool;
mod traversal;

pub use builder::{Builder, Label};
pub use error::Error;
pub use generated::{
    BinaryOp, CommonConstant, Intrinsic1, Intrinsic2, MAGIC_NUMBER, Opcode, SpecialMethod, TARGET,
};
pub use graph::{BlockId, Graph, Handler};
pub use instruction::{Instruction, MAX_STACK_ITEMS, NOWHERE, WITH_NEXT};
pub use opcode::Operand;
pub use pool::{CodeId, Const, Pool};

/// The variables of the code that a graph belongs to.
///
/// A frame has one row of slots: the locals, then the cells that are not also locals, then the
/// free variables. Until [`passes::lay_out_frame`], the instructions that work on cells count
/// through `cell_slots` instead.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame<'f> {
    /// The number of locals, parameters included.
    pub locals: u32,
    /// The number of leading locals that are bound on entry.
    pub parameters: u32,
    /// The slot of each cell variable, and then of each free variable.
    pub cell_slots: &'f [u32],
    /// The number of free variables.
    pub free_variables: u32,
    /// For a generator or a coroutine, the line at which it is created.
    pub generator_line: Option<i32>,
}

/// Runs every pass, and returns the size of the stack that the code needs.
///
/// Of the pseudo-instructions, only `JUMP` and `JUMP_NO_INTERRUPT` are left: their direction is
/// the assembler's business.
///
/// # Errors
///
/// If the graph's handlers or its use of the stack are inconsistent.
pub fn optimize(graph: &mut Graph, pool: &mut Pool<'_>, frame: &Frame<'_>) -> Result<u32, Error> {
    passes::assign_handlers(graph)?;
    passes::inline_exits(graph);
    passes::remove_unreachable(graph);
    passes::propagate_lines(graph);

    passes::fold_branches(graph, pool);
    passes::simplify_instructions(graph, pool);
    passes::thread_jumps(graph);
    passes::simplify_swaps(graph);
    passes::remove_unused_values(graph);
    passes::remove_unreachable(graph);
    passes::remove_redundant_jumps(graph);
    passes::remove_unused_constants(graph, pool);

    passes::check_unbound_locals(graph, frame);
    passes::fuse_local_accesses(graph);
    passes::move_cold_blocks(graph);
    passes::propagate_lines(graph);

    passes::expand_keeping_jumps(graph);
    let stack_size = passes::measure_stack(graph)?;
    passes::lay_out_frame(graph, frame);
    passes::lower_pseudo_instructions(graph);
    passes::orient_branches(graph);
    passes::borrow_locals(graph);
    Ok(stack_size)
}
