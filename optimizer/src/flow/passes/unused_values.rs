//! Removal of values that are pushed only to be popped.

use super::nops;
use crate::flow::opcode::Class;
use crate::flow::{BlockId, Graph, Instruction, Opcode};

/// Removes a constant or a `COPY 1` together with the `POP_TOP` after it, and redundant `NOP`s,
/// until there are no more such pairs.
pub fn remove_unused_values(graph: &mut Graph) {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        // The block whose last instruction is certain to be the one that ran before.
        let mut before = None;
        graph.for_each_block(|graph, block| {
            if graph.blocks[block].holds.meets(Class::NOP) {
                nops::remove_in_block(graph, block);
            }
            if graph.blocks[block].is_labelled {
                before = None;
            }
            if graph.blocks[block].holds.meets(Class::POP) {
                changed |= erase_pairs(graph, block, before);
            }
            if let Some(last) = graph.last(block) {
                before = is_droppable(last).then_some(block);
            }
        });
    }
}

#[inline]
fn is_droppable(instruction: &Instruction) -> bool {
    instruction.opcode.is(Class::CONSTANT)
        || (instruction.opcode, instruction.arg) == (Opcode::Copy, 1)
}

fn erase_pairs(graph: &mut Graph, block: BlockId, before: Option<BlockId>) -> bool {
    let may_hold_pairs = graph.blocks[block].holds.meets(Class::CONSTANT | Class::COPY);
    let code = graph.instructions_mut(block);
    let mut changed = false;
    if may_hold_pairs {
        for index in 1..code.len() {
            if (code[index].opcode == Opcode::PopTop) & is_droppable(&code[index - 1]) {
                code[index - 1..=index].iter_mut().for_each(Instruction::erase);
                changed = true;
            }
        }
    }
    if let Some(before) = before
        && let Some(first) = code.first_mut().filter(|first| first.opcode == Opcode::PopTop)
    {
        first.erase();
        graph.erase_last(before);
        changed = true;
    }
    if changed {
        graph.note(block, Class::NOP);
    }
    changed
}

#[cfg(test)]
mod tests {
    use super::super::testing::{keeps, rewrites};
    use super::*;

    #[test]
    fn removes_nested_pairs() {
        rewrites(
            remove_unused_values,
            "LOAD_CONST 'x'; COPY 1; NOP; POP_TOP; POP_TOP; RETURN_VALUE",
            "RETURN_VALUE",
        );
    }

    #[test]
    fn keeps_loads_that_may_raise_and_pops_that_are_jumped_to() {
        keeps(remove_unused_values, "LOAD_NAME 0; POP_TOP; COPY 2; POP_TOP; RETURN_VALUE");
        keeps(remove_unused_values, "LOAD_CONST 'x'; a: POP_TOP; JUMP a");
    }
}
