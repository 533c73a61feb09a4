//! Superinstructions.

use super::remove_nops;
use crate::flow::class::Class;
use crate::flow::{Graph, Opcode};

/// Fuses two neighbouring loads or stores of the first 16 locals, on one line, into one
/// instruction.
pub fn fuse_local_accesses(graph: &mut Graph) {
    graph.for_each_holding(Class::LOCAL_PAIR, |graph, block| {
        let code = graph.instructions_mut(block);
        let mut added = Class::NONE;
        for index in 1..code.len() {
            let [first, second] = &mut code[index - 1..=index] else { continue };
            if !Class::of_opcodes(first.opcode, second.opcode).meets(Class::LOCAL_PAIR) {
                continue;
            }
            let fused = match (first.opcode, second.opcode) {
                (Opcode::LoadFast, Opcode::LoadFast) => Opcode::LoadFastLoadFast,
                (Opcode::StoreFast, Opcode::LoadFast) => Opcode::StoreFastLoadFast,
                (Opcode::StoreFast, Opcode::StoreFast) => Opcode::StoreFastStoreFast,
                _ => continue,
            };
            if first.may_share_line(second) && first.arg.max(second.arg) < 16 {
                first.set(fused, first.arg << 4 | second.arg);
                second.erase();
                added = Class::NOP;
            }
        }
        graph.note(block, added);
    });
    remove_nops(graph);
}

#[cfg(test)]
mod tests {
    use super::super::testing::{keeps, rewrites};
    use super::*;

    #[test]
    fn fuses_from_the_left() {
        rewrites(
            fuse_local_accesses,
            "STORE_FAST 1; STORE_FAST 2; STORE_FAST 3; LOAD_FAST 0; LOAD_FAST 1; LOAD_FAST 15;
             RETURN_VALUE",
            "STORE_FAST_STORE_FAST 18; STORE_FAST_LOAD_FAST 48; LOAD_FAST_LOAD_FAST 31;
             RETURN_VALUE",
        );
    }

    #[test]
    fn needs_one_line_and_low_slots() {
        keeps(fuse_local_accesses, "LOAD_FAST 0; LOAD_FAST 1 @2; RETURN_VALUE");
        keeps(fuse_local_accesses, "LOAD_FAST 0; LOAD_FAST 16; RETURN_VALUE");
        keeps(fuse_local_accesses, "LOAD_FAST 0; STORE_FAST 1; RETURN_VALUE");
    }
}
