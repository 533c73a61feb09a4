//! The slots of cells, and the instructions that set up a frame.

use pyast::Span;

use crate::flow::class::Class;
use crate::flow::{BlockId, Frame, Graph, Instruction, NOWHERE, Opcode};

/// Points the instructions that work on cells at their slots, and starts the code by copying the
/// free variables, making the cells and returning the generator, as far as there are any.
pub fn lay_out_frame(graph: &mut Graph, frame: &Frame<'_>) {
    graph.for_each_holding(Class::CELL, |graph, block| {
        for it in graph.instructions_mut(block).iter_mut().filter(|it| it.opcode.is(Class::CELL)) {
            it.arg = frame.cell_slots.get(it.arg as usize).copied().unwrap_or(it.arg);
        }
    });

    if frame.cell_slots.is_empty() && frame.free_variables == 0 && frame.generator_line.is_none() {
        return;
    }
    let mut prologue = std::mem::take(&mut graph.scratch.instructions);
    prologue.clear();
    if frame.free_variables > 0 {
        prologue.push(Instruction::new(Opcode::CopyFreeVars, frame.free_variables, NOWHERE));
    }
    let first_cell = prologue.len();
    let cells = frame.cell_slots.iter().rev().skip(frame.free_variables as usize);
    prologue.extend(cells.map(|&slot| Instruction::new(Opcode::MakeCell, slot, NOWHERE)));
    prologue[first_cell..].sort_unstable_by_key(|make_cell| make_cell.arg);
    if let Some(line) = frame.generator_line {
        let span = Span::new(line, -1, line, -1);
        prologue.extend(
            [Opcode::ReturnGenerator, Opcode::PopTop].map(|it| Instruction::new(it, 0, span)),
        );
    }
    graph.insert(BlockId::ENTRY, 0, &prologue);
    graph.scratch.instructions = prologue;
}

#[cfg(test)]
mod tests {
    use super::super::testing::{keeps, rewrites};
    use super::*;

    #[test]
    fn sets_up_a_closure_that_is_a_generator() {
        let frame = Frame {
            locals: 2,
            parameters: 1,
            cell_slots: &[2, 0, 3],
            free_variables: 1,
            generator_line: Some(7),
        };
        rewrites(
            |graph| lay_out_frame(graph, &frame),
            "LOAD_DEREF 0; STORE_DEREF 1; LOAD_CLOSURE 2; LOAD_FAST 1; RETURN_VALUE",
            "COPY_FREE_VARS 1 @-; MAKE_CELL 0 @-; MAKE_CELL 2 @-; RETURN_GENERATOR @7; POP_TOP @7;
             LOAD_DEREF 2; STORE_DEREF 0; LOAD_CLOSURE 3; LOAD_FAST 1; RETURN_VALUE",
        );
    }

    #[test]
    fn a_plain_function_needs_nothing() {
        keeps(|graph| lay_out_frame(graph, &Frame::default()), "LOAD_FAST 0; RETURN_VALUE");
    }
}
