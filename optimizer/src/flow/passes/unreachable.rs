//! Removal of unreachable blocks.

use crate::flow::class::Class;
use crate::flow::{BlockId, Graph};

/// Empties each block that no path from the entry leads to, and counts the edges into the others.
pub fn remove_unreachable(graph: &mut Graph) {
    if std::mem::replace(&mut graph.known.edges_are_counted, true) {
        return;
    }
    graph.blocks.0.iter_mut().for_each(|block| block.predecessors = 0);
    graph.blocks[BlockId::ENTRY].predecessors = 1;
    let reach = |graph: &mut Graph, edge: Option<BlockId>| {
        graph.blocks.end_of(edge).predecessors += 1;
        graph.discover(edge);
    };
    graph.start_traversal();
    while let Some(block) = graph.next_discovered() {
        if graph.blocks[block].holds.meets(Class::SETUP) {
            for slot in graph.blocks[block].range() {
                if graph.code[slot].opcode.is(Class::SETUP) {
                    reach(graph, graph.code[slot].target());
                }
            }
        }
        graph.blocks[block].edges().into_iter().for_each(|edge| reach(graph, edge));
    }
    for block in graph.blocks.0.iter_mut().filter(|block| !block.seen & (block.len > 0)) {
        if block.holds.meets(Class::CONSTANT) {
            graph.known.loaded_constants = 0;
        }
        graph.known.jumps_are_needed = false;
        (block.len, block.holds, block.is_handler) = (0, Class::NONE, false);
        (block.target, block.is_closed) = (None, false);
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{keeps, rewrites};
    use super::*;

    #[test]
    fn removes_dead_code_and_dead_loops() {
        rewrites(
            remove_unreachable,
            "JUMP b; a: POP_TOP; JUMP a; b: RETURN_VALUE; RERAISE 0",
            "JUMP a; a: RETURN_VALUE",
        );
    }

    #[test]
    fn a_handler_lives_as_long_as_its_setup() {
        keeps(remove_unreachable, "SETUP_FINALLY a; RETURN_VALUE; a: RERAISE 0");
        rewrites(
            remove_unreachable,
            "RETURN_VALUE; SETUP_FINALLY a; RETURN_VALUE; a: RERAISE 0",
            "RETURN_VALUE",
        );
    }
}
