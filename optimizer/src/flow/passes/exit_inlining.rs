//! Inlining of small exit blocks.

use crate::flow::class::Class;
use crate::flow::{BlockId, Graph, Opcode};

/// The most instructions that are worth copying to save one jump.
const MAX_COPY: u32 = 4;

/// Replaces a jump with a copy of its target, if that is a small block which returns or raises,
/// or one without lines which does not fall through. Repeats until there is none.
pub fn inline_exits(graph: &mut Graph) {
    let mut may_continue = true;
    while std::mem::take(&mut may_continue) {
        graph.for_each_holding(Class::GOTO, |graph, block| may_continue |= inline(graph, block));
    }
}

/// Tells whether the block may now take part in another inlining.
fn inline(graph: &mut Graph, block: BlockId) -> bool {
    let Some(jump) = graph.ending(block, Class::GOTO) else { return false };
    let target = jump.destination();
    let Some(ending) = graph.ending(target, Class::GOTO | Class::EXIT) else { return false };
    let is_small_exit = ending.opcode.is(Class::EXIT) && graph.blocks[target].len <= MAX_COPY;
    // Copying a block that jumps to itself would never end.
    if !(is_small_exit || graph.has_no_line(target)) || ending.target() == Some(target) {
        return false;
    }
    graph.erase_last(block);
    graph.append_copy(block, target);
    if jump.opcode == Opcode::Jump && ending.opcode == Opcode::JumpNoInterrupt {
        // A loop must stay open to signals.
        graph.set_last(block, Opcode::Jump, ending.arg);
    }
    !ending.opcode.is(Class::EXIT)
        || graph.blocks[block].len <= MAX_COPY
        || graph.has_no_line(block)
}

#[cfg(test)]
mod tests {
    use super::super::testing::{keeps, rewrites};
    use super::*;

    #[test]
    fn copies_small_exits_only() {
        rewrites(
            inline_exits,
            "JUMP a; a: LOAD_FAST 0; RETURN_VALUE",
            "NOP; LOAD_FAST 0; RETURN_VALUE; LOAD_FAST 0; RETURN_VALUE",
        );
        keeps(inline_exits, "JUMP a; a: NOP; NOP; NOP; LOAD_FAST 0; RETURN_VALUE");
        keeps(inline_exits, "JUMP a; a: POP_JUMP_IF_TRUE a; RETURN_VALUE");
    }

    #[test]
    fn follows_blocks_without_lines_and_stays_interruptible() {
        rewrites(
            inline_exits,
            "a: GET_ITER; JUMP b; b: POP_TOP @-; JUMP_NO_INTERRUPT a @-",
            "a: GET_ITER; NOP; POP_TOP @-; JUMP a @-; POP_TOP @-; JUMP_NO_INTERRUPT a @-",
        );
    }

    #[test]
    fn ends_on_a_cycle() {
        rewrites(inline_exits, "a: JUMP b @-; b: JUMP a @-", "a: NOP @-; JUMP a @-; JUMP a @-");
    }
}
