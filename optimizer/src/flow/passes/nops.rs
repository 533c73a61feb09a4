//! Removal of redundant `NOP`s.

use crate::flow::class::Class;
use crate::flow::{BlockId, Graph, Instruction, Opcode};

/// Removes each `NOP` but those that alone stand for their line. Returns whether there was one.
pub fn remove_nops(graph: &mut Graph) -> bool {
    let mut changed = false;
    if graph.holds.meets(Class::NOP) {
        graph.holds.remove(Class::NOP);
        graph.for_each_block(|graph, block| changed |= remove_in_block(graph, block));
    }
    changed
}

#[inline]
pub(super) fn remove_in_block(graph: &mut Graph, block: BlockId) -> bool {
    graph.blocks[block].holds.meets(Class::NOP) && compact(graph, block)
}

#[inline(never)]
fn compact(graph: &mut Graph, block: BlockId) -> bool {
    let ends_in_nop = graph.last(block).is_some_and(|last| last.opcode == Opcode::Nop);
    let line_after = if ends_in_nop { first_line_after(graph, block) } else { None };
    let code = graph.instructions_mut(block);
    let len = code.len();
    let first_nop = code.iter().position(|it| it.opcode == Opcode::Nop).unwrap_or(len);
    let (mut kept, mut added) = (first_nop, Class::NONE);
    for index in first_nop..len {
        if code[index].opcode == Opcode::Nop {
            let (before, [nop, after @ ..]) = code.split_at_mut(index) else { break };
            let (previous, mut next) = (before[..kept].last(), after.first_mut());
            if is_redundant(previous, nop, next.as_deref_mut(), line_after) {
                added |= previous.zip(next).map_or(Class::NONE, |(a, b)| Class::of_pair(a, b));
                continue;
            }
        }
        code[kept] = code[index];
        kept += 1;
    }
    // A `NOP` that is left can still become redundant: at the end, by a change to the next block,
    // and anywhere, when a neighbour gets a line.
    let is_open = code[..kept].last().is_some_and(|last| last.opcode == Opcode::Nop);
    let shortened = &mut graph.blocks[block];
    shortened.len = kept as u32;
    shortened.holds.remove(Class::NOP);
    if is_open || shortened.holds.meets(Class::UNLOCATED) {
        added |= Class::NOP;
    }
    graph.note(block, added);
    graph.known.jumps_are_needed &= kept > 0;
    kept < len
}

/// Whether a `NOP` can go. If the next instruction has no line, it takes over the `NOP`'s.
#[inline]
fn is_redundant(
    previous: Option<&Instruction>,
    nop: &Instruction,
    next: Option<&mut Instruction>,
    line_after: Option<i32>,
) -> bool {
    let line = nop.line();
    if line < 0 || previous.is_some_and(|previous| previous.line() == line) {
        return true;
    }
    match next {
        Some(next) if next.line() < 0 => {
            next.span = nop.span;
            true
        }
        Some(next) => next.line() == line,
        None => line_after == Some(line),
    }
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
