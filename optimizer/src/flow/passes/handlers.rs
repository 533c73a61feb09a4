//! Exception targets: from `SETUP_*` and `POP_BLOCK` to a handler on each instruction.

use std::hint::select_unpredictable;

use super::refill;
use crate::flow::class::Class;
use crate::flow::{BlockId, Error, Graph, Opcode};

/// Marks a `RESUME` after a `yield` that only the generator's own handler covers.
const RESUME_OUTSIDE_TRY: u32 = 4;

/// A handler in force, linked to the one around it. The first scope stands for none.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scope {
    handler: Option<BlockId>,
    outer: u32,
    depth: u32,
}

/// Gives each reachable instruction the handler that is in force there, and erases `POP_BLOCK`.
///
/// # Errors
///
/// If a `POP_BLOCK` is reached with no handler in force.
pub fn assign_handlers(graph: &mut Graph) -> Result<(), Error> {
    if !graph.holds.meets(Class::SETUP | Class::POP_BLOCK) {
        return Ok(());
    }
    let block_count = graph.block_capacity();
    refill(&mut graph.scratch.numbers, block_count, 0);
    refill(&mut graph.scratch.handler_scopes, 1, Scope::default());
    graph.start_traversal();
    while let Some(block) = graph.next_discovered() {
        let scope = assign_in_block(graph, block)?;
        graph.blocks[block].edges().into_iter().for_each(|edge| enter(graph, edge, scope));
    }
    Ok(())
}

#[inline(always)]
fn enter(graph: &mut Graph, edge: Option<BlockId>, scope: u32) {
    let is_new = graph.discover(edge);
    let known = &mut graph.scratch.numbers[edge.map_or(0, BlockId::index)];
    *known = select_unpredictable(is_new, scope, *known);
}

/// Returns the scope at the end of the block.
fn assign_in_block(graph: &mut Graph, block: BlockId) -> Result<u32, Error> {
    let mut current = graph.scratch.numbers[block.index()];
    let mut scope = graph.scratch.handler_scopes[current as usize];
    if !graph.blocks[block].holds.meets(Class::SETUP | Class::POP_BLOCK | Class::YIELD) {
        if current != 0 {
            graph.instructions_mut(block).iter_mut().for_each(|it| it.handler = scope.handler);
        }
        return Ok(current);
    }
    let mut depth_at_yield = 0;
    for slot in graph.blocks[block].range() {
        let instruction = &mut graph.code[slot];
        match instruction.opcode {
            Opcode::SetupFinally | Opcode::SetupCleanup | Opcode::SetupWith => {
                let handler = instruction.destination();
                graph.blocks[handler].pushes_offset |= instruction.opcode != Opcode::SetupFinally;
                enter(graph, Some(handler), current);
                scope = Scope { handler: Some(handler), outer: current, depth: scope.depth + 1 };
                current = graph.scratch.handler_scopes.len() as u32;
                graph.scratch.handler_scopes.push(scope);
                continue;
            }
            Opcode::PopBlock if current == 0 => return Err(Error::UnbalancedHandlers),
            Opcode::PopBlock => {
                instruction.erase();
                graph.note(block, Class::NOP);
                current = scope.outer;
                scope = graph.scratch.handler_scopes[current as usize];
                continue;
            }
            Opcode::YieldValue => depth_at_yield = scope.depth,
            Opcode::Resume if instruction.arg != 0 && depth_at_yield == 1 => {
                instruction.arg |= RESUME_OUTSIDE_TRY;
            }
            _ => {}
        }
        instruction.handler = scope.handler;
    }
    Ok(current)
}

#[cfg(test)]
mod tests {
    use super::super::testing::{error_of, rewrites};
    use super::*;

    fn assign(graph: &mut Graph) {
        assign_handlers(graph).unwrap();
    }

    #[test]
    fn the_innermost_handler_applies_and_a_handler_has_the_one_around_it() {
        rewrites(
            assign,
            "SETUP_FINALLY a; GET_ITER; SETUP_CLEANUP b; GET_LEN; POP_BLOCK; POP_TOP; POP_BLOCK;
             RETURN_VALUE; a: RERAISE 0; b: RERAISE 1",
            "SETUP_FINALLY a; GET_ITER !a; SETUP_CLEANUP b; GET_LEN !b; NOP; POP_TOP !a; NOP;
             RETURN_VALUE; a: RERAISE 0; b: RERAISE 1 !a",
        );
    }

    #[test]
    fn marks_a_yield_outside_any_try() {
        rewrites(
            assign,
            "SETUP_CLEANUP a; YIELD_VALUE 0; RESUME 1; SETUP_FINALLY a; YIELD_VALUE 0; RESUME 1;
             RETURN_VALUE; a: RERAISE 1",
            "SETUP_CLEANUP a; YIELD_VALUE 0 !a; RESUME 5 !a; SETUP_FINALLY a; YIELD_VALUE 0 !a;
             RESUME 1 !a; RETURN_VALUE !a; a: RERAISE 1",
        );
    }

    #[test]
    fn refuses_a_stray_pop_block() {
        assert_eq!(error_of("POP_BLOCK; RETURN_VALUE"), Some(Error::UnbalancedHandlers));
    }
}
