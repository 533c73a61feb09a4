//! From the blocks that a builder has collected, whose jumps name labels, to a graph.

use super::class::Class;
use super::graph::{Block, Blocks};
use super::{BlockId, Error, Graph, Instruction};

pub(super) fn connect(graph: &mut Graph, prologue: &[Instruction]) -> Result<(), Error> {
    if graph.holds.meets(Class::JUMP | Class::SETUP) {
        resolve_labels(graph)?;
    }
    join_at_unused_labels(graph);
    if prologue.is_empty() { Ok(()) } else { add_prologue(graph, prologue) }
}

fn add_prologue(graph: &mut Graph, prologue: &[Instruction]) -> Result<(), Error> {
    if prologue.iter().any(|it| it.opcode.is(Class::JUMP | Class::SETUP | Class::EXIT)) {
        return Err(Error::UnboundLabel);
    }
    let first_ends_block = graph.code[0].opcode.is(Class::JUMP | Class::EXIT);
    let prologue: Vec<_> =
        prologue.iter().map(|it| Instruction::new(it.opcode, it.arg, it.span)).collect();
    graph.insert(BlockId::ENTRY, usize::from(!first_ends_block), &prologue);
    // Its instructions were not seen beside their neighbours.
    graph.note(BlockId::ENTRY, Class::PAIRS);
    Ok(())
}

fn resolve_labels(graph: &mut Graph) -> Result<(), Error> {
    let Graph { code, blocks: Blocks(blocks), scratch, .. } = graph;
    for index in 1..blocks.len() {
        let mut candidates = blocks[index].range();
        if !blocks[index].holds.meets(Class::SETUP) {
            candidates.start = candidates.end - 1;
        }
        for instruction in &mut code[candidates] {
            if instruction.opcode.is(Class::JUMP | Class::SETUP) {
                let bound = scratch.labels.get(instruction.arg as usize).copied().flatten();
                let target = bound.ok_or(Error::UnboundLabel)?;
                let block = blocks.get_mut(target.index()).ok_or(Error::UnboundLabel)?;
                block.is_labelled = true;
                block.is_handler |= instruction.opcode.is(Class::SETUP);
                instruction.arg = target.number();
                blocks[index].target = instruction.jump_target();
            }
        }
    }
    Ok(())
}

/// Undoes each split that was made for a label which nothing came to refer to.
fn join_at_unused_labels(graph: &mut Graph) {
    let blocks = &mut graph.blocks.0;
    let mut head = 1;
    for index in 2..blocks.len() {
        let block = blocks[index];
        if block.is_labelled || blocks[head].holds.meets(Class::JUMP | Class::EXIT) {
            head = index;
            continue;
        }
        let joined = &mut blocks[head];
        joined.room = joined.len + block.room;
        joined.len += block.len;
        joined.holds |= block.holds;
        (joined.next, joined.target, joined.is_closed) =
            (block.next, block.target, block.is_closed);
        blocks[index] = Block::default();
    }
}
