//! Removal of values that are pushed only to be popped.

use super::nops;
use crate::flow::class::Class;
use crate::flow::graph::Block;
use crate::flow::{BlockId, Graph, Instruction, Opcode};

/// Removes a constant or a `COPY 1` together with the `POP_TOP` after it, and redundant `NOP`s,
/// until there are no more such pairs.
pub fn remove_unused_values(graph: &mut Graph) {
    let mut changed = true;
    while std::mem::take(&mut changed) {
        // The block whose last instruction is certain to be the one that ran before.
        let mut before = None;
        graph.holds.remove(Class::NOP);
        graph.for_each_block(|graph, block| {
            nops::remove_in_block(graph, block);
            if graph.blocks[block].holds.meets(Class::UNUSED_VALUE) {
                changed |= erase_pairs(graph, block);
            }
            let Block { len, target, is_labelled, is_closed, .. } = graph.blocks[block];
            before.take_if(|_| is_labelled);
            if let Some(before) = before {
                changed |= erase_split_pair(graph, before, block);
            }
            if len > 0 {
                before = (target.is_none() & !is_closed).then_some(block);
            }
        });
        if changed {
            graph.known.loaded_constants = 0;
        }
    }
}

#[inline]
fn is_pair(first: &Instruction, second: &Instruction) -> bool {
    second.opcode == Opcode::PopTop
        && (first.opcode.is(Class::CONSTANT) || (first.opcode, first.arg) == (Opcode::Copy, 1))
}

fn erase_pairs(graph: &mut Graph, block: BlockId) -> bool {
    let code = graph.instructions_mut(block);
    let mut changed = false;
    for index in 1..code.len() {
        if is_pair(&code[index - 1], &code[index]) {
            code[index - 1..=index].iter_mut().for_each(Instruction::erase);
            changed = true;
        }
    }
    if changed {
        graph.note(block, Class::NOP);
    }
    changed
}

fn erase_split_pair(graph: &mut Graph, before: BlockId, block: BlockId) -> bool {
    let pair = graph.last(before).zip(graph.instructions(block).first());
    let found = pair.is_some_and(|(first, second)| is_pair(first, second));
    if found {
        graph.erase_last(before);
        graph.instructions_mut(block)[0].erase();
        graph.note(block, Class::NOP);
    }
    found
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
