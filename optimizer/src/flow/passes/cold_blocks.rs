//! Cold blocks: those that run only after an exception.

use super::{refill, remove_redundant_jumps};
use crate::flow::class::Class;
use crate::flow::{BlockId, Graph, NOWHERE, Opcode};

const WARM: u32 = 1;
const COLD: u32 = 2;

/// Moves the blocks that only a handler leads to after all others, and then removes the jumps that
/// went round them.
pub fn move_cold_blocks(graph: &mut Graph) {
    if graph.holds.meets(Class::SETUP) {
        take_temperatures(graph);
        partition(graph);
    }
    if graph.blocks[BlockId::ENTRY].next.is_some() {
        remove_redundant_jumps(graph);
    }
}

fn take_temperatures(graph: &mut Graph) {
    let block_count = graph.block_capacity();
    refill(&mut graph.scratch.numbers, block_count, 0);
    let flood = |graph: &mut Graph, temperature| {
        while let Some(block) = graph.next_discovered() {
            graph.scratch.numbers[block.index()] = temperature;
            graph.discover_successors(block);
        }
    };
    graph.start_traversal();
    flood(graph, WARM);
    graph.for_each_block(|graph, block| {
        graph.discover(graph.blocks[block].is_handler.then_some(block));
    });
    flood(graph, COLD);
}

fn partition(graph: &mut Graph) {
    let mut cold = std::mem::take(&mut graph.scratch.blocks);
    let mut last = BlockId::ENTRY;
    let mut current = graph.blocks[last].next;
    while let Some(block) = current {
        current = graph.blocks[block].next;
        if graph.scratch.numbers[block.index()] != COLD {
            graph.blocks[last].next = Some(block);
            last = block;
            continue;
        }
        cold.push(block);
        if let Some(next) = graph.fallthrough(block)
            && graph.scratch.numbers[next.index()] == WARM
        {
            let bridge = graph.insert_block_after(block);
            graph.push(bridge, Opcode::JumpNoInterrupt, next.number(), NOWHERE);
            graph.blocks[bridge].predecessors = 1;
            cold.push(bridge);
        }
    }
    for block in cold.drain(..) {
        graph.blocks[last].next = Some(block);
        last = block;
    }
    graph.blocks[last].next = None;
    graph.forget_edges();
    graph.scratch.blocks = cold;
}

#[cfg(test)]
mod tests {
    use super::super::testing::rewrites;
    use super::*;

    #[test]
    fn moves_a_handler_and_jumps_back_from_it() {
        rewrites(
            move_cold_blocks,
            "SETUP_FINALLY a; GET_ITER; JUMP c; a: POP_JUMP_IF_TRUE b; RERAISE 0; b: POP_EXCEPT;
             c: RETURN_VALUE",
            "SETUP_FINALLY b; GET_ITER; a: RETURN_VALUE; b: POP_JUMP_IF_TRUE c; RERAISE 0;
             c: POP_EXCEPT; JUMP_NO_INTERRUPT a @-",
        );
    }
}
