//! Removal of redundant jumps.

use super::remove_nops;
use crate::flow::class::Class;
use crate::flow::graph::Block;
use crate::flow::{BlockId, Graph};

/// Removes jumps to the next instruction, and redundant `NOP`s, until there are none of either.
#[inline]
pub fn remove_redundant_jumps(graph: &mut Graph) {
    loop {
        let mut changed = remove_nops(graph);
        if !std::mem::replace(&mut graph.known.jumps_are_needed, true) {
            graph.for_each_holding(Class::GOTO, |graph, block| changed |= erase_jump(graph, block));
        }
        if !changed {
            return;
        }
    }
}

#[inline]
fn erase_jump(graph: &mut Graph, block: BlockId) -> bool {
    let Block { target, next, is_closed, .. } = graph.blocks[block];
    let is_redundant = is_closed
        && graph.skip_empty(target).is_some_and(|target| Some(target) == graph.skip_empty(next));
    if is_redundant {
        graph.erase_last(block);
    }
    is_redundant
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
