//! From pseudo-instructions, which tell the passes more, to real ones.

use super::remove_redundant_jumps;
use crate::flow::class::Class;
use crate::flow::{Graph, Instruction, Opcode};

/// Spells out `JUMP_IF_FALSE` and `JUMP_IF_TRUE`, which leave their value on the stack.
pub fn expand_keeping_jumps(graph: &mut Graph) {
    graph.for_each_holding(Class::KEEPING_JUMP, |graph, block| {
        let Some(jump) = graph.ending(block, Class::KEEPING_JUMP) else { return };
        let branch = match jump.opcode {
            Opcode::JumpIfTrue => Opcode::PopJumpIfTrue,
            _ => Opcode::PopJumpIfFalse,
        };
        graph.set_last(block, branch, jump.arg);
        let test = [(Opcode::Copy, 1), (Opcode::ToBool, 0)];
        let test = test.map(|(opcode, arg)| Instruction { opcode, arg, ..jump });
        graph.insert(block, graph.instructions(block).len() - 1, &test);
    });
}

/// Removes the setup of handlers, and makes plain loads and stores of the special ones.
///
/// Handlers cannot be found afterwards, so the stack must be measured first.
pub fn lower_pseudo_instructions(graph: &mut Graph) {
    graph.for_each_holding(Class::PSEUDO, |graph, block| {
        let mut added = Class::NONE;
        for instruction in graph.instructions_mut(block) {
            match instruction.opcode {
                Opcode::LoadClosure => instruction.opcode = Opcode::LoadFast,
                Opcode::StoreFastMaybeNull => instruction.opcode = Opcode::StoreFast,
                opcode if opcode.is(Class::SETUP) => instruction.erase(),
                _ => continue,
            }
            added |= instruction.opcode.class();
        }
        graph.note(block, added);
    });
    remove_redundant_jumps(graph);
}

#[cfg(test)]
mod tests {
    use super::super::testing::rewrites;
    use super::*;

    #[test]
    fn tests_a_copy() {
        rewrites(
            expand_keeping_jumps,
            "LOAD_FAST 0; JUMP_IF_TRUE a @2; POP_TOP; a: RETURN_VALUE",
            "LOAD_FAST 0; COPY 1 @2; TO_BOOL @2; POP_JUMP_IF_TRUE a @2; POP_TOP; a: RETURN_VALUE",
        );
    }

    #[test]
    fn leaves_real_instructions() {
        rewrites(
            lower_pseudo_instructions,
            "SETUP_WITH a; LOAD_CLOSURE 1; STORE_FAST_MAYBE_NULL 2; a: RETURN_VALUE",
            "LOAD_FAST 1; STORE_FAST 2; RETURN_VALUE",
        );
    }
}
