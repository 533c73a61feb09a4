//! The rules that look at two neighbouring instructions.

use std::mem;

use super::constant_folding::Folder;
use crate::flow::class::Class;
use crate::flow::{Graph, Instruction, Opcode, Pool};

/// The bit by which `COMPARE_OP` turns its result into a `bool`.
const COMPARE_TO_BOOL: u32 = 16;

/// Applies the peephole rules and folds constants, in one sweep of each block, since each makes
/// work for the other.
pub fn simplify_instructions(graph: &mut Graph, pool: &mut Pool<'_>) {
    if !graph.holds.meets(Class::SIMPLIFIABLE) {
        return;
    }
    let mut folder = Folder::new(pool, mem::take(&mut graph.scratch.numbers));
    graph.for_each_holding(Class::SIMPLIFIABLE, |graph, block| {
        let code = graph.instructions_mut(block);
        let mut added = Class::NONE;
        for index in 0..code.len() {
            if code[index].opcode.is(Class::PEEPHOLE) {
                let by_rule = match &mut code[index..] {
                    [first, second, ..] => simplify_pair(first, second),
                    _ => None,
                };
                added |= by_rule.unwrap_or_else(|| folder.fold(code, index));
            }
            folder.pass(code[index].opcode, index);
        }
        folder.end_block(code);
        graph.note(block, added);
    });
    if folder.has_folded {
        graph.known.loaded_constants = 0;
    }
    graph.scratch.numbers = folder.into_buffer();
}

/// Returns what a rule added to the block, if one applied.
#[inline(always)]
pub(in crate::flow) fn simplify_pair(
    first: &mut Instruction,
    second: &mut Instruction,
) -> Option<Class> {
    use Opcode::*;
    let arg = first.arg;
    match (first.opcode, second.opcode) {
        (LoadGlobal, PushNull) if arg & 1 == 0 => {
            first.arg |= 1;
            second.erase();
            return Some(Class::NOP);
        }
        (StoreFast, StoreFast) if arg == second.arg && first.line() == second.line() => {
            first.set(PopTop, 0);
            return Some(Class::UNUSED_VALUE);
        }
        (BuildTuple, UnpackSequence) if arg == second.arg && arg == 1 => second.erase(),
        (BuildTuple, UnpackSequence) if arg == second.arg && matches!(arg, 2 | 3) => {
            second.opcode = Swap;
        }
        (CompareOp, ToBool) => second.set(CompareOp, arg | COMPARE_TO_BOOL),
        (IsOp | ContainsOp | UnaryNot | ToBool, ToBool) => second.set(first.opcode, arg),
        (IsOp | ContainsOp, UnaryNot) => second.set(first.opcode, arg ^ 1),
        (UnaryNot, UnaryNot) => second.erase(),
        (Swap, _) if arg == 1 => {}
        _ => return None,
    }
    first.erase();
    Some(Class::NOP | second.opcode.class())
}

#[cfg(test)]
mod tests {
    use super::super::testing::folds;
    use super::*;

    fn rule(before: &str, after: &str) {
        let [before, after] = [before, after].map(|code| format!("{code}; RETURN_VALUE"));
        folds(simplify_instructions, &before, &after);
    }

    fn no_rule(code: &str) {
        rule(code, code);
    }

    #[test]
    fn drops_needless_conversions_to_bool() {
        rule("COMPARE_OP 2; TO_BOOL", "NOP; COMPARE_OP 18");
        rule("IS_OP 0; TO_BOOL; UNARY_NOT", "NOP; NOP; IS_OP 1");
        rule("CONTAINS_OP 1; UNARY_NOT", "NOP; CONTAINS_OP 0");
        rule("TO_BOOL; UNARY_NOT; TO_BOOL; UNARY_NOT", "TO_BOOL; NOP; NOP; NOP");
        no_rule("COMPARE_OP 18; UNARY_NOT");
    }

    #[test]
    fn skips_tuples_that_are_taken_apart_at_once() {
        rule("BUILD_TUPLE 1; UNPACK_SEQUENCE 1", "NOP; NOP");
        rule("BUILD_TUPLE 3; UNPACK_SEQUENCE 3", "NOP; SWAP 3");
        rule("CALL_INTRINSIC_1 6; GET_ITER", "NOP; GET_ITER");
        no_rule("BUILD_TUPLE 4; UNPACK_SEQUENCE 4");
        no_rule("BUILD_TUPLE 2; UNPACK_SEQUENCE 3");
    }

    #[test]
    fn drops_a_store_that_is_overwritten_on_the_same_line() {
        rule("STORE_FAST 1; STORE_FAST 1", "POP_TOP; STORE_FAST 1");
        no_rule("STORE_FAST 1; STORE_FAST 1 @2");
        no_rule("STORE_FAST 1; STORE_FAST 2");
    }

    #[test]
    fn merges_the_null_of_a_call_into_the_load() {
        rule("LOAD_GLOBAL 2; PUSH_NULL; SWAP 1", "LOAD_GLOBAL 3; NOP; NOP");
        no_rule("LOAD_GLOBAL 3; PUSH_NULL");
    }
}
