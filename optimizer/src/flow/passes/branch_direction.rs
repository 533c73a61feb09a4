//! The direction of conditional jumps.

use crate::flow::class::Class;
use crate::flow::{Graph, Opcode};

/// Makes every conditional jump go forward, and follows it with `NOT_TAKEN`.
///
/// One that went backward is inverted, to skip a plain jump.
pub fn orient_branches(graph: &mut Graph) {
    if !graph.holds.meets(Class::BRANCH) {
        return;
    }
    graph.clear_marks();
    graph.for_each_block(|graph, block| {
        graph.blocks[block].seen = true;
        let Some(branch) = graph.ending(block, Class::BRANCH) else { return };
        let goes_back = graph.blocks[branch.destination()].seen;
        let Some(next) = graph.blocks[block].next.filter(|_| goes_back) else {
            return graph.push(block, Opcode::NotTaken, 0, branch.span);
        };
        let inverse = match branch.opcode {
            Opcode::PopJumpIfFalse => Opcode::PopJumpIfTrue,
            Opcode::PopJumpIfTrue => Opcode::PopJumpIfFalse,
            Opcode::PopJumpIfNone => Opcode::PopJumpIfNotNone,
            _ => Opcode::PopJumpIfNone,
        };
        graph.set_last(block, inverse, next.number());
        let back = graph.insert_block_after(block);
        graph.push(back, Opcode::NotTaken, 0, branch.span);
        graph.push(back, Opcode::Jump, branch.arg, branch.span);
    });
}

#[cfg(test)]
mod tests {
    use super::super::testing::rewrites;
    use super::*;

    #[test]
    fn marks_the_way_on() {
        rewrites(
            orient_branches,
            "POP_JUMP_IF_TRUE a @2; POP_TOP; a: RETURN_VALUE",
            "POP_JUMP_IF_TRUE a @2; NOT_TAKEN @2; POP_TOP; a: RETURN_VALUE",
        );
    }

    #[test]
    fn inverts_a_backward_branch() {
        rewrites(
            orient_branches,
            "a: LOAD_FAST 0; POP_JUMP_IF_NONE a; RETURN_VALUE",
            "a: LOAD_FAST 0; POP_JUMP_IF_NOT_NONE b; NOT_TAKEN; JUMP a; b: RETURN_VALUE",
        );
    }
}
