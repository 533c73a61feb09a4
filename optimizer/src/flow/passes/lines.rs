//! Line propagation.

use std::hint::select_unpredictable;

use pyast::Span;

use crate::flow::graph::Block;
use crate::flow::opcode::Class;
use crate::flow::{BlockId, Graph, NOWHERE};

/// Gives an instruction without a position that of the instruction which must run before it.
///
/// A frame needs a line when it exits or is interrupted, so a block that does either and has no
/// line is first copied for each jump to it. This relies on the edges that
/// [`remove_unreachable`](super::remove_unreachable) counted.
pub fn propagate_lines(graph: &mut Graph) {
    if !graph.holds.meets(Class::UNLOCATED) {
        return;
    }
    // Most blocks start with a line, and so need nothing from those before them.
    let is_waiting = |block: &Block| block.len > 0 && graph.code[block.start as usize].line() < 0;
    let mut waiting = (0..).zip(&graph.blocks.0).filter(|(_, block)| is_waiting(block)).peekable();
    let crosses_blocks = waiting.peek().is_some();
    if waiting.any(|(number, _)| needs_line(graph, BlockId::new(number))) {
        locate_exits(graph);
    }
    graph.holds.remove(Class::UNLOCATED);
    graph.for_each_block(|graph, block| {
        propagate_within(graph, block);
        if crosses_blocks {
            propagate_from(graph, block);
        }
    });
}

fn locate_exits(graph: &mut Graph) {
    graph.for_each_holding(Class::JUMP, copy_shared_exit);
    graph.for_each_block(|graph, block| {
        if let Some(next) = graph.blocks[block].next
            && needs_line(graph, next)
            && let Some(last) = graph.last(block).filter(|last| last.opcode.falls_through())
        {
            graph.instructions_mut(next)[0].span = last.span;
        }
    });
}

#[inline]
fn needs_line(graph: &Graph, block: BlockId) -> bool {
    graph.blocks[block].holds.meets(Class::UNLOCATED)
        && graph.has_no_line(block)
        && graph
            .instructions(block)
            .iter()
            .any(|it| it.opcode.is(Class::EXIT | Class::INTERRUPTIBLE))
}

fn copy_shared_exit(graph: &mut Graph, block: BlockId) {
    let Some(jump) = graph.ending(block, Class::JUMP) else { return };
    let Some(target) = graph.skip_empty(Some(jump.destination())) else { return };
    let is_shared = graph.blocks[target].predecessors > 1;
    if !is_shared || !needs_line(graph, target) || graph.fallthrough(target).is_some() {
        return;
    }
    let copy = graph.insert_block_after(target);
    graph.append_copy(copy, target);
    graph.instructions_mut(copy)[0].span = jump.span;
    graph.last_mut(block).arg = copy.number();
    graph.blocks[target].predecessors -= 1;
    graph.blocks[copy].predecessors = 1;
    graph.blocks[copy].is_labelled = true;
}

fn propagate_within(graph: &mut Graph, block: BlockId) {
    if graph.blocks[block].holds.meets(Class::UNLOCATED) {
        let mut previous = NOWHERE;
        let mut any_left = false;
        for instruction in graph.instructions_mut(block) {
            previous = select_unpredictable(instruction.is_unlocated(), previous, instruction.span);
            instruction.span = previous;
            any_left |= previous.lineno < 0;
        }
        if any_left {
            graph.holds |= Class::UNLOCATED;
        } else {
            graph.blocks[block].holds.remove(Class::UNLOCATED);
        }
    }
}

fn propagate_from(graph: &mut Graph, block: BlockId) {
    let Some(&last) = graph.last(block) else { return };
    if let Some(next) = graph.fallthrough(block) {
        offer(graph, next, last.span);
    }
    if last.opcode.is(Class::JUMP) {
        let mut target = last.destination();
        while let (0, 1, Some(next)) = {
            let block = &graph.blocks[target];
            (block.len, block.predecessors, block.next)
        } {
            target = next;
        }
        offer(graph, target, last.span);
    }
}

/// Passes a position on to a block that can be reached in no other way.
#[inline]
fn offer(graph: &mut Graph, block: BlockId, span: Span) {
    if graph.blocks[block].holds.meets(Class::UNLOCATED)
        && graph.blocks[block].predecessors == 1
        && let Some(first) = graph.instructions_mut(block).first_mut()
        && first.is_unlocated()
    {
        first.span = span;
    }
}

#[cfg(test)]
mod tests {
    use super::super::remove_unreachable;
    use super::super::testing::{keeps, rewrites};
    use super::*;

    fn propagate(graph: &mut Graph) {
        remove_unreachable(graph);
        propagate_lines(graph);
    }

    #[test]
    fn carries_a_line_along_single_edges() {
        rewrites(
            propagate,
            "NOP @3; POP_JUMP_IF_TRUE a @-; NOP @-; RERAISE 0 @4; a: NOP @-; RETURN_VALUE @5",
            "NOP @3; POP_JUMP_IF_TRUE a @3; NOP @3; RERAISE 0 @4; a: NOP @3; RETURN_VALUE @5",
        );
        keeps(propagate, "POP_JUMP_IF_TRUE a @2; NOP @3; a: NOP @-; RETURN_VALUE @4");
    }

    #[test]
    fn gives_each_path_its_own_exit() {
        rewrites(
            propagate,
            "POP_JUMP_IF_TRUE a @2; NOP @3; a: LOAD_CONST None @-; RETURN_VALUE @-",
            "POP_JUMP_IF_TRUE a @2; NOP @3; LOAD_CONST None @3; RETURN_VALUE @3;
             a: LOAD_CONST None @2; RETURN_VALUE @2",
        );
    }
}
