//! Checked loads of locals.

use std::hint::select_unpredictable;

use super::refill;
use crate::flow::class::Class;
use crate::flow::{BlockId, Frame, Graph, Opcode};

/// The number of locals that are followed from block to block, one bit each.
const TRACKED: u32 = u64::BITS;

/// Masks that keep a local's bit if an opcode loads it unchecked, and if it leaves it bound.
const EFFECTS: [[u64; 2]; Opcode::ALL.len()] = per_opcode!(|opcode| match opcode {
    Opcode::LoadFast => [u64::MAX, u64::MAX],
    Opcode::LoadFastCheck | Opcode::StoreFast => [0, u64::MAX],
    _ => [0, 0],
});

/// Turns `LOAD_FAST` into `LOAD_FAST_CHECK` wherever the local may be unbound.
///
/// Past the first 64, a local is trusted only within the block that bound it, which keeps the
/// time linear.
pub fn check_unbound_locals(graph: &mut Graph, frame: &Frame<'_>) {
    if !graph.holds.meets(Class::LOAD_LOCAL) {
        return;
    }
    if frame.locals > TRACKED {
        check_untracked(graph);
    }
    let below = |count: u32| u64::MAX.checked_shl(count).map_or(u64::MAX, |high| !high);
    let unbound_on_entry = below(frame.locals) & !below(frame.parameters);
    if unbound_on_entry == 0 && !graph.holds.meets(Class::UNBIND_LOCAL) {
        return;
    }
    let block_count = graph.block_capacity();
    refill(&mut graph.scratch.masks, block_count, 0);
    graph.scratch.masks[BlockId::ENTRY.index()] = unbound_on_entry;

    graph.start_traversal();
    // A marked block is waiting for its turn. All start so, and most are then seen only once.
    graph.blocks.0.iter_mut().for_each(|block| block.seen = true);
    while let Some(block) = graph.next_discovered() {
        check_block(graph, block);
    }
}

/// Adds to the locals that may be unbound when a block is entered.
#[inline(always)]
fn spread(graph: &mut Graph, edge: Option<BlockId>, unbound: u64) {
    let known = &mut graph.scratch.masks[edge.map_or(0, BlockId::index)];
    let is_news = unbound & !*known != 0;
    *known |= unbound;
    graph.discover(select_unpredictable(is_news, edge, None));
}

#[inline]
fn check_block(graph: &mut Graph, block: BlockId) {
    graph.blocks[block].seen = false;
    let (mut unbound, holds) = (graph.scratch.masks[block.index()], graph.blocks[block].holds);
    if unbound == 0 && !holds.meets(Class::UNBIND_LOCAL) {
        return;
    }
    let mut code = std::mem::take(&mut graph.code);
    // Until a local is unbound, a handler learns nothing after the first instruction that it covers.
    let mut told = None;
    for instruction in &mut code[graph.blocks[block].range()] {
        if instruction.handler != told {
            told = instruction.handler;
            spread(graph, told, unbound);
        }
        let opcode = instruction.opcode;
        let bit = 1u64.checked_shl(instruction.arg).unwrap_or(0);
        let [loaded, bound] = EFFECTS[opcode as usize];
        if unbound & bit & loaded != 0 {
            instruction.opcode = Opcode::LoadFastCheck;
        }
        unbound &= !(bit & bound);
        if opcode.is(Class::UNBIND_LOCAL) {
            (unbound, told) = (unbound | bit, None);
        }
    }
    graph.code = code;
    graph.blocks[block].edges().into_iter().for_each(|edge| spread(graph, edge, unbound));
}

fn check_untracked(graph: &mut Graph) {
    let mut bound_in = rustc_hash::FxHashMap::default();
    graph.for_each_holding(Class::LOAD_LOCAL, |graph, block| {
        for instruction in graph.instructions_mut(block).iter_mut().filter(|it| it.arg >= TRACKED) {
            let opcode = instruction.opcode;
            if opcode.is(Class::UNBIND_LOCAL) {
                bound_in.remove(&instruction.arg);
            } else if matches!(opcode, Opcode::StoreFast | Opcode::LoadFast) {
                let was_bound = bound_in.insert(instruction.arg, block) == Some(block);
                if opcode == Opcode::LoadFast && !was_bound {
                    instruction.opcode = Opcode::LoadFastCheck;
                }
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use super::super::assign_handlers;
    use super::super::testing::{keeps, rewrites};
    use super::*;

    /// Local 0 is a parameter.
    fn check(graph: &mut Graph) {
        assign_handlers(graph).unwrap();
        check_unbound_locals(graph, &Frame { locals: 100, parameters: 1, ..Frame::default() });
    }

    #[test]
    fn checks_the_first_load_that_some_path_reaches_unbound() {
        rewrites(
            check,
            "LOAD_FAST 0; POP_JUMP_IF_TRUE a; STORE_FAST 1; a: LOAD_FAST 1; LOAD_FAST 1; RERAISE 0",
            "LOAD_FAST 0; POP_JUMP_IF_TRUE a; STORE_FAST 1; a: LOAD_FAST_CHECK 1; LOAD_FAST 1;
             RERAISE 0",
        );
        keeps(check, "STORE_FAST 1; a: LOAD_FAST 1; JUMP a");
    }

    #[test]
    fn follows_loops_and_exceptions() {
        rewrites(
            check,
            "a: LOAD_FAST 0; DELETE_FAST 0; JUMP a",
            "a: LOAD_FAST_CHECK 0; DELETE_FAST 0; JUMP a",
        );
        rewrites(
            check,
            "SETUP_FINALLY a; STORE_FAST 1; RETURN_VALUE; a: LOAD_FAST 1; RERAISE 0",
            "SETUP_FINALLY a; STORE_FAST 1 !a; RETURN_VALUE !a; a: LOAD_FAST_CHECK 1; RERAISE 0",
        );
    }

    #[test]
    fn trusts_later_locals_within_a_block_only() {
        rewrites(
            check,
            "STORE_FAST 64; LOAD_FAST 64; a: LOAD_FAST 64; JUMP a",
            "STORE_FAST 64; LOAD_FAST 64; a: LOAD_FAST_CHECK 64; JUMP a",
        );
    }
}
