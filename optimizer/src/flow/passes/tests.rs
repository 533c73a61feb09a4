//! A property of all the passes together.

use pyast::Arena;

use super::testing::{read, write};
use crate::flow::class::Class;
use crate::flow::{Graph, Pool};

#[test]
fn what_a_graph_knows_of_itself_spares_only_idle_work() {
    #[rustfmt::skip]
    const PIECES: [&str; 26] = [
        "LOAD_CONST 0", "LOAD_CONST 300", "LOAD_CONST None", "LOAD_CONST 'x'", "LOAD_FAST 0", "LOAD_FAST 1",
        "STORE_FAST 0", "STORE_FAST 1", "LOAD_GLOBAL 0", "PUSH_NULL", "NOP", "COPY 1", "SWAP 2", "POP_TOP", "TO_BOOL",
        "UNARY_NOT", "UNARY_NEGATIVE", "BINARY_OP 0", "IS_OP 0", "COMPARE_OP 2", "BUILD_TUPLE 2", "BUILD_LIST 1",
        "JUMP #", "POP_JUMP_IF_TRUE #", "JUMP_IF_FALSE #", "RETURN_VALUE",
    ];
    const PASSES: [fn(&mut Graph, &mut Pool<'_>); 13] = [
        |graph, _| super::inline_exits(graph),
        |graph, _| super::remove_unreachable(graph),
        |graph, _| super::propagate_lines(graph),
        super::fold_branches,
        super::simplify_instructions,
        |graph, _| super::thread_jumps(graph),
        |graph, _| super::simplify_swaps(graph),
        |graph, _| super::remove_unused_values(graph),
        |graph, _| super::remove_unreachable(graph),
        |graph, _| super::remove_redundant_jumps(graph),
        super::remove_unused_constants,
        |graph, _| super::fuse_local_accesses(graph),
        |graph, _| super::propagate_lines(graph),
    ];
    let forget = |graph: &mut Graph, pool: &mut Pool<'_>| {
        graph.for_each_block(|graph, block| {
            graph.note(block, Class::PAIRS | Class::NOP | Class::UNLOCATED);
            graph.rewire(block);
        });
        (graph.known, pool.has_small_int) = (Default::default(), true);
    };
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let mut code = String::new();
        for label in ["a", "b", "c"] {
            code += &format!("{label}: ");
            for _ in 0..random.usize(..6) {
                let piece = PIECES[random.usize(..PIECES.len())]
                    .replace('#', ["a", "b", "c"][random.usize(..3)]);
                code += &format!("{piece} @{}; ", ["1", "1", "2", "-"][random.usize(..4)]);
            }
        }
        code += "RETURN_VALUE";
        let [knowing, forgetting] = [false, true].map(|forgets| {
            let arena = Arena::new();
            let mut pool = Pool::new(&arena);
            let mut graph = read(&code, &mut pool).unwrap();
            for pass in PASSES {
                if forgets {
                    forget(&mut graph, &mut pool);
                }
                pass(&mut graph, &mut pool);
            }
            (write(&graph, &pool), pool.constants().len())
        });
        assert_eq!(knowing, forgetting, "{code}");
    }
}
