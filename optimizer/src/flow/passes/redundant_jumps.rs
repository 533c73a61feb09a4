//! Removal of redundant jumps.

use super::remove_nops;
use crate::flow::Graph;
use crate::flow::opcode::Class;

/// Removes jumps to the next instruction, and redundant `NOP`s, until there are none of either.
pub fn remove_redundant_jumps(graph: &mut Graph) {
    loop {
        let mut changed = remove_nops(graph);
        graph.for_each_holding(Class::GOTO, |graph, block| {
            if let Some(jump) = graph.ending(block, Class::GOTO)
                && let target @ Some(_) = graph.skip_empty(Some(jump.destination()))
                && target == graph.skip_empty(graph.blocks[block].next)
            {
                graph.erase_last(block);
                changed = true;
            }
        });
        if !changed {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{keeps, rewrites};
    use super::*;

    #[test]
    fn one_removal_leads_to_the_next() {
        rewrites(
            remove_redundant_jumps,
            "POP_TOP; JUMP b; NOP; JUMP b; b: RETURN_VALUE",
            "POP_TOP; RETURN_VALUE",
        );
    }

    #[test]
    fn keeps_the_line_of_the_jump() {
        rewrites(remove_redundant_jumps, "JUMP a @2; a: RETURN_VALUE", "NOP @2; RETURN_VALUE");
    }

    #[test]
    fn keeps_jumps_that_pop_or_skip() {
        keeps(remove_redundant_jumps, "POP_JUMP_IF_TRUE a; a: JUMP b; POP_TOP; b: RETURN_VALUE");
    }
}
