//! Removal of unused constants.

use super::refill;
use crate::flow::opcode::Class;
use crate::flow::{Graph, Opcode, Pool};

/// Removes the constants that nothing loads, and renumbers the rest.
///
/// The first stays in any case, since that is where a function keeps its docstring.
pub fn remove_unused_constants(graph: &mut Graph, pool: &mut Pool<'_>) {
    const UNUSED: u32 = u32::MAX;
    let count = pool.constants().len();
    if count <= 1 {
        return;
    }
    let mut indexes = std::mem::take(&mut graph.scratch.numbers);
    refill(&mut indexes, count, UNUSED);
    indexes[0] = 0;
    for_each_load(graph, |arg| {
        if let Some(index) = indexes.get_mut(*arg as usize) {
            *index = 0;
        }
    });
    if indexes.contains(&UNUSED) {
        let used = indexes.iter_mut().filter(|index| **index != UNUSED);
        used.zip(0..).for_each(|(index, new)| *index = new);
        pool.retain(|old| indexes[old] != UNUSED);
        for_each_load(graph, |arg| *arg = indexes.get(*arg as usize).copied().unwrap_or(*arg));
    }
    graph.scratch.numbers = indexes;
}

fn for_each_load(graph: &mut Graph, mut visit: impl FnMut(&mut u32)) {
    for block in graph.blocks.0.iter().filter(|block| block.holds.meets(Class::CONSTANT)) {
        let code = graph.code[block.range()].iter_mut();
        code.filter(|it| it.opcode == Opcode::LoadConst).for_each(|load| visit(&mut load.arg));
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
