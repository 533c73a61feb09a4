//! Removal of redundant `NOP`s.

use crate::flow::opcode::Class;
use crate::flow::{BlockId, Graph, Instruction, Opcode};

/// Removes each `NOP` but those that alone stand for their line. Returns whether there was one.
pub fn remove_nops(graph: &mut Graph) -> bool {
    let mut changed = false;
    graph.for_each_holding(Class::NOP, |graph, block| changed |= remove_in_block(graph, block));
    changed
}

pub(super) fn remove_in_block(graph: &mut Graph, block: BlockId) -> bool {
    let range = graph.blocks[block].range();
    let first_nop = graph.code[range.clone()].iter().position(|it| it.opcode == Opcode::Nop);
    let Some(first_nop) = first_nop else {
        graph.blocks[block].holds.remove(Class::NOP);
        return false;
    };
    let ends_in_nop = graph.code[range.end - 1].opcode == Opcode::Nop;
    let line_after = if ends_in_nop { first_line_after(graph, block) } else { None };

    let code = &mut graph.code[range];
    let (mut kept, mut any_left) = (first_nop, false);
    for index in first_nop..code.len() {
        let instruction = code[index];
        if instruction.opcode == Opcode::Nop {
            let line = instruction.line();
            if line < 0 || (kept > 0 && code[kept - 1].line() == line) {
                continue;
            }
            match code.get_mut(index + 1) {
                Some(next) if next.line() == line => continue,
                Some(next) if next.line() < 0 => {
                    next.span = instruction.span;
                    continue;
                }
                None if line_after == Some(line) => continue,
                _ => any_left = true,
            }
        }
        code[kept] = instruction;
        kept += 1;
    }
    let changed = kept < code.len();
    graph.blocks[block].len = kept as u32;
    if !any_left {
        graph.blocks[block].holds.remove(Class::NOP);
    }
    changed
}

fn first_line_after(graph: &Graph, block: BlockId) -> Option<i32> {
    let next = graph.instructions(graph.skip_empty(graph.blocks[block].next)?);
    next.iter().find(|it| it.opcode != Opcode::Nop || it.line() >= 0).map(Instruction::line)
}

#[cfg(test)]
mod tests {
    use super::super::testing::{keeps, rewrites};
    use super::*;

    #[test]
    fn removes_those_whose_line_a_neighbour_has() {
        rewrites(
            remove_nops,
            "POP_TOP @1; NOP @1; NOP @-; NOP @2; NOP @2; RETURN_VALUE @2",
            "POP_TOP @1; RETURN_VALUE @2",
        );
        rewrites(remove_nops, "NOP @2; a: POP_TOP @2; JUMP a", "a: POP_TOP @2; JUMP a");
    }

    #[test]
    fn hands_its_line_to_an_instruction_without_one() {
        rewrites(remove_nops, "NOP @2; RETURN_VALUE @-", "RETURN_VALUE @2");
    }

    #[test]
    fn keeps_the_only_trace_of_a_line() {
        keeps(remove_nops, "POP_TOP @1; NOP @2; RETURN_VALUE @3");
    }
}
