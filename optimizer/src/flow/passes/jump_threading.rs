//! Jump threading.

use crate::flow::{BlockId, Graph, Opcode};

/// Sends a jump that lands on another jump straight to where that one leads.
pub fn thread_jumps(graph: &mut Graph) {
    graph.for_each_block(|graph, block| {
        let edge = graph.blocks[block].target;
        let onward = *graph.blocks.end_of(edge);
        if !((onward.len == 1) & onward.target.is_some()) {
            return;
        }
        // On a cycle of jumps there is no end to arrive at. It shows as a return to the landmark,
        // which moves up each time that the number of hops doubles.
        let (mut landmark, mut hops) = (None, 0u32);
        while let Some(target) = hop(graph, block).filter(|&target| Some(target) != landmark) {
            hops += 1;
            if hops.is_power_of_two() {
                landmark = Some(target);
            }
        }
    });
}

/// Shortens a block's jump by one step, and returns its new target.
#[inline]
fn hop(graph: &mut Graph, block: BlockId) -> Option<BlockId> {
    use Opcode::*;
    let target = graph.blocks[block].target?;
    let &[onward] = graph.instructions(target) else { return None };
    let jump = *graph.last(block)?;
    let opcode = match (jump.opcode, onward.opcode) {
        (JumpIfFalse, JumpIfTrue) | (JumpIfTrue, JumpIfFalse) => {
            // The same value cannot pass both tests.
            let next = graph.blocks[target].next?;
            graph.set_last(block, jump.opcode, next.number());
            return Some(next);
        }
        (JumpNoInterrupt, Jump) => Jump,
        (Jump | JumpNoInterrupt, Jump | JumpNoInterrupt)
        | (PopJumpIfFalse | PopJumpIfTrue | PopJumpIfNone | PopJumpIfNotNone, Jump)
        | (JumpIfFalse, Jump | JumpIfFalse)
        | (JumpIfTrue, Jump | JumpIfTrue) => jump.opcode,
        _ => return None,
    };
    if onward.destination() == target {
        return None;
    }
    // Both lines are kept, for tracers.
    graph.erase_last(block);
    graph.push(block, opcode, onward.arg, onward.span);
    Some(onward.destination())
}

#[cfg(test)]
mod tests {
    use super::super::testing::{graph_of, keeps, rewrites};
    use super::*;

    #[test]
    fn follows_chains_and_keeps_their_lines() {
        rewrites(
            thread_jumps,
            "POP_JUMP_IF_TRUE a; RERAISE 0; a: JUMP b @2; b: JUMP c @3; c: RETURN_VALUE",
            "NOP; NOP @2; POP_JUMP_IF_TRUE a @3; RERAISE 0; NOP @2; JUMP a @3; JUMP a @3;
             a: RETURN_VALUE",
        );
        keeps(thread_jumps, "FOR_ITER a; RERAISE 0; a: JUMP b; b: RETURN_VALUE");
    }

    #[test]
    fn knows_the_outcome_of_a_second_test_of_one_value() {
        rewrites(
            thread_jumps,
            "JUMP_IF_FALSE a; NOP; a: JUMP_IF_TRUE b; POP_TOP; b: RETURN_VALUE",
            "JUMP_IF_FALSE a; NOP; JUMP_IF_TRUE b; a: POP_TOP; b: RETURN_VALUE",
        );
        rewrites(
            thread_jumps,
            "JUMP_IF_TRUE a; NOP; a: JUMP_IF_TRUE b; POP_TOP; b: RETURN_VALUE",
            "NOP; JUMP_IF_TRUE a; NOP; JUMP_IF_TRUE a; POP_TOP; a: RETURN_VALUE",
        );
    }

    #[test]
    fn ends_on_cycles() {
        keeps(thread_jumps, "JUMP a; a: JUMP a");
        let mut graph = graph_of("JUMP a; a: JUMP b; b: JUMP c; c: JUMP a");
        thread_jumps(&mut graph);
        assert!(graph.blocks().all(|block| graph.blocks[block].target.is_some()));
        assert!(graph.all_instructions().count() < 30);
    }
}
