//! Removal of unused constants.

use std::hint::select_unpredictable;

use super::refill;
use crate::flow::class::Class;
use crate::flow::{Graph, Instruction, Opcode, Pool};

/// Removes the constants that nothing loads, and renumbers the rest.
///
/// The first stays in any case, since that is where a function keeps its docstring.
pub fn remove_unused_constants(graph: &mut Graph, pool: &mut Pool<'_>) {
    const UNUSED: u32 = u32::MAX;
    let count = pool.constants().len();
    if count <= 1 + graph.known.loaded_constants as usize {
        return;
    }
    let mut indexes = std::mem::take(&mut graph.scratch.numbers);
    refill(&mut indexes, count, UNUSED);
    indexes[0] = 0;
    // Both loops treat every instruction alike, since a test for loads would be mispredicted.
    for_each_instruction(graph, |it| {
        let used = select_unpredictable(it.opcode == Opcode::LoadConst, it.arg, 0);
        if let Some(index) = indexes.get_mut(used as usize) {
            *index = 0;
        }
    });
    if let Some(first_unused) = indexes.iter().position(|&index| index == UNUSED) {
        let used = indexes.iter_mut().filter(|index| **index != UNUSED);
        used.zip(0..).for_each(|(index, new)| *index = new);
        pool.retain(|old| indexes[old] != UNUSED);
        if pool.constants().len() > first_unused {
            for_each_instruction(graph, |it| {
                let renumbered = indexes[(it.arg as usize).min(count - 1)];
                let is_load = (it.opcode == Opcode::LoadConst) & ((it.arg as usize) < count);
                it.arg = select_unpredictable(is_load, renumbered, it.arg);
            });
        }
    }
    graph.scratch.numbers = indexes;
}

/// Visits the blocks that may load a constant.
fn for_each_instruction(graph: &mut Graph, mut visit: impl FnMut(&mut Instruction)) {
    for block in graph.blocks.0.iter().filter(|block| block.holds.meets(Class::CONSTANT)) {
        graph.code[block.range()].iter_mut().for_each(&mut visit);
    }
}

#[cfg(test)]
mod tests {
    use super::super::remove_unreachable;
    use super::super::testing::folds;
    use super::*;

    #[test]
    fn keeps_the_first_and_those_that_are_loaded() {
        let pass = |graph: &mut Graph, pool: &mut Pool<'_>| {
            remove_unreachable(graph);
            remove_unused_constants(graph, pool);
            let left: Vec<_> = pool.constants().iter().map(ToString::to_string).collect();
            assert_eq!(left, ["'doc'", "'used'"]);
        };
        folds(
            pass,
            "JUMP a; LOAD_CONST 'doc'; LOAD_CONST 'dead'; a: LOAD_CONST 'used'; RETURN_VALUE",
            "JUMP a; a: LOAD_CONST 'used'; RETURN_VALUE",
        );
    }
}
