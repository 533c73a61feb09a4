//! Line propagation.

use crate::flow::class::Class;
use crate::flow::graph::Block;
use crate::flow::{BlockId, Graph, Instruction, NOWHERE};

/// Gives an instruction without a position that of the instruction which must run before it.
///
/// A frame needs a line when it exits or is interrupted, so a block that does either and has no
/// line is first copied for each jump to it. This relies on the edges that
/// [`remove_unreachable`](super::remove_unreachable) counted.
pub fn propagate_lines(graph: &mut Graph) {
    if !graph.holds.meets(Class::UNLOCATED) {
        return;
    }
    if mark_exits(graph) {
        locate_exits(graph);
    }
    graph.holds.remove(Class::UNLOCATED);
    graph.for_each_block(|graph, block| {
        let [target, next] = graph.blocks[block].edges();
        let mut holds = graph.blocks[block].holds | graph.blocks.end_of(next).holds;
        holds |= graph.blocks.end_of(target).holds;
        if holds.meets(Class::UNLOCATED)
            | (target.is_some() & (graph.blocks.end_of(target).len == 0))
        {
            propagate_within(graph, block);
            propagate_from(graph, block);
        }
    });
}

/// Marks the blocks that need a line and have none, and tells whether there is one.
fn mark_exits(graph: &mut Graph) -> bool {
    let mut any = false;
    for block in &mut graph.blocks.0 {
        block.seen = block.holds.meets(Class::UNLOCATED) && {
            let code = &graph.code[block.range()];
            code.iter().all(|it| it.line() < 0)
                && code.iter().any(|it| it.opcode.is(Class::EXIT | Class::INTERRUPTIBLE))
        };
        any |= block.seen;
    }
    any
}

fn locate_exits(graph: &mut Graph) {
    graph.for_each_block(|graph, block| {
        let edge = graph.blocks[block].target;
        let Block { seen, len, .. } = *graph.blocks.end_of(edge);
        if seen | (edge.is_some() & (len == 0))
            && let Some(target) = graph.skip_empty(edge)
            && let Block { seen: true, is_closed: true, predecessors: 2.., .. } =
                graph.blocks[target]
        {
            copy_shared_exit(graph, block, target);
        }
    });
    graph.for_each_block(|graph, block| {
        let edge = graph.blocks[block].fallthrough();
        if graph.blocks.end_of(edge).seen
            && let Some((next, last)) = edge.zip(graph.last(block))
        {
            graph.instructions_mut(next)[0].span = last.span;
        }
    });
}

/// Has a block that ends in a jump lead to its own copy of `target`.
fn copy_shared_exit(graph: &mut Graph, block: BlockId, target: BlockId) {
    let Some(&jump) = graph.last(block) else { return };
    let copy = graph.insert_block_after(target);
    graph.append_copy(copy, target);
    graph.instructions_mut(copy)[0].span = jump.span;
    graph.set_last(block, jump.opcode, copy.number());
    graph.blocks[target].predecessors -= 1;
    graph.blocks[copy].predecessors = 1;
    graph.blocks[copy].is_labelled = true;
}

fn propagate_within(graph: &mut Graph, block: BlockId) {
    if !graph.blocks[block].holds.meets(Class::UNLOCATED) {
        return;
    }
    let mut previous = &NOWHERE;
    let mut any_left = false;
    for instruction in graph.instructions_mut(block) {
        if instruction.line() < 0 {
            if instruction.is_unlocated() {
                instruction.span = *previous;
            }
            any_left |= instruction.line() < 0;
        }
        previous = &instruction.span;
    }
    graph.blocks[block].holds.remove(Class::UNLOCATED);
    if any_left {
        graph.note(block, Class::UNLOCATED);
    }
}

#[inline]
fn propagate_from(graph: &mut Graph, block: BlockId) {
    if let Some(next) = graph.blocks[block].fallthrough() {
        offer(graph, block, next);
    }
    if let Some(mut target) = graph.blocks[block].target {
        while let Block { len: 0, predecessors: 1, next: Some(next), .. } = graph.blocks[target] {
            target = next;
        }
        offer(graph, block, target);
    }
}

/// Passes the last position of `source` on to a block that can be reached in no other way.
#[inline]
fn offer(graph: &mut Graph, source: BlockId, block: BlockId) {
    if graph.blocks[block].holds.meets(Class::UNLOCATED)
        && graph.blocks[block].predecessors == 1
        && let Some(&Instruction { span, .. }) = graph.last(source)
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
