//! Stack-depth computation.

use std::hint::select_unpredictable;

use crate::flow::class::Class;
use crate::flow::graph::Block;
use crate::flow::{BlockId, Error, Graph, Instruction, Opcode};

/// Finds the depth of the stack at the start of each block, and returns the greatest anywhere.
///
/// # Errors
///
/// If the stack would go below empty, or two paths to a block disagree about its depth.
pub fn measure_stack(graph: &mut Graph) -> Result<u32, Error> {
    graph.start_traversal();
    graph.blocks[BlockId::ENTRY].depth = 0;
    let mut deepest = 0;
    while let Some(block) = graph.next_discovered() {
        let Block { depth, holds, target, .. } = graph.blocks[block];
        let mut depth = i64::from(depth);
        if holds.meets(Class::SETUP) {
            enter_handlers(graph, block, depth)?;
        }
        let (mut shallowest, mut last) = (depth, &Instruction::BLANK);
        for instruction in graph.instructions(block) {
            deepest = deepest.max(depth);
            depth += instruction.opcode.stack_effect(instruction.arg, false);
            shallowest = shallowest.min(depth);
            last = instruction;
        }
        let last = last.opcode;
        // The target of `END_ASYNC_FOR` is only there for monitoring tools.
        let target = target.filter(|_| last != Opcode::EndAsyncFor);
        checked(shallowest)?;
        enter(graph, target, depth + last.stack_effect(0, true) - last.stack_effect(0, false))?;
        enter(graph, graph.blocks[block].fallthrough(), depth)?;
    }
    checked(deepest)
}

/// Enters the handlers that a block sets up. `depth` is that at the block's start.
fn enter_handlers(graph: &mut Graph, block: BlockId, mut depth: i64) -> Result<(), Error> {
    for slot in graph.blocks[block].range() {
        let Instruction { opcode, arg, .. } = graph.code[slot];
        if opcode.is(Class::SETUP) {
            enter(graph, Some(BlockId::new(arg)), depth + opcode.stack_effect(arg, true))?;
        }
        depth += opcode.stack_effect(arg, false);
    }
    Ok(())
}

#[inline]
fn checked(depth: i64) -> Result<u32, Error> {
    match i32::try_from(depth) {
        _ if depth < 0 => Err(Error::StackUnderflow),
        Ok(depth) => Ok(depth as u32),
        Err(_) => Err(Error::StackOverflow),
    }
}

#[inline(always)]
fn enter(graph: &mut Graph, edge: Option<BlockId>, depth: i64) -> Result<(), Error> {
    let depth = checked(depth)?;
    let is_free = graph.discover(edge) | edge.is_none();
    let known = &mut graph.blocks.end_of(edge).depth;
    *known = select_unpredictable(is_free, depth, *known);
    match *known {
        first if first == depth => Ok(()),
        first => Err(Error::InconsistentStack { first, second: depth }),
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::graph_of;
    use super::*;

    fn measure(code: &str) -> Result<u32, Error> {
        measure_stack(&mut graph_of(code))
    }

    #[test]
    fn finds_the_deepest_path() {
        assert_eq!(measure("LOAD_FAST 0; LOAD_FAST 1; BUILD_TUPLE 2; RETURN_VALUE"), Ok(2));
        assert_eq!(
            measure("SETUP_CLEANUP a; PUSH_NULL; RETURN_VALUE; a: COPY 1; RERAISE 1"),
            Ok(3)
        );
    }

    #[test]
    fn reports_inconsistent_graphs() {
        assert_eq!(measure("POP_TOP; PUSH_NULL; RETURN_VALUE"), Err(Error::StackUnderflow));
        assert_eq!(
            measure("a: PUSH_NULL; JUMP a"),
            Err(Error::InconsistentStack { first: 0, second: 1 })
        );
        assert_eq!(
            measure("PUSH_NULL; UNPACK_SEQUENCE 4000000000; RETURN_VALUE"),
            Err(Error::StackOverflow)
        );
    }
}
