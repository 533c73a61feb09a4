//! From an optimized graph to bytecode.

use std::iter;
use std::ops::Range;

use pyast::{Arena, Span};
use pyast_optimizer::flow::{BlockId, Graph, NOWHERE, Opcode, WITH_NEXT};

use crate::Code;
use crate::tables::{ExceptionRange, LineWriter};

/// `END_ASYNC_FOR` is lowered with its loop's `SEND` as the target, and must point this many units
/// further on, at the `END_SEND`.
const SEND_TO_END_SEND: u32 = 5;

/// Holds the memory that serves one code object after another.
#[derive(Default)]
pub(crate) struct Assembler {
    /// The offset of each block, in units of two bytes.
    offsets: Vec<u32>,
    jumps: Vec<Jump>,
    bytecode: Vec<u8>,
    lines: LineWriter,
    exceptions: Vec<u8>,
}

/// The last instruction of a block, if it has a target.
struct Jump {
    block: BlockId,
    target: BlockId,
    opcode: Opcode,
    arg: u32,
    /// The offset after it, from which it counts.
    end: u32,
}

/// The units of an instruction, with its `EXTENDED_ARG`s and its cache.
#[inline]
fn size(opcode: Opcode, arg: u32) -> u32 {
    1 + (arg | 1).ilog2() / 8 + opcode.cache_units()
}

impl Assembler {
    /// Fills in the bytecode and the tables of `code`.
    pub(crate) fn assemble<'a>(&mut self, arena: &'a Arena, graph: &Graph, code: &mut Code<'a>) {
        self.choose_directions(graph);
        while self.place_blocks(graph) {}
        self.write(graph, code.first_line);
        code.bytecode = arena.slice(&self.bytecode);
        code.line_table = arena.slice(self.lines.finish());
        code.exception_table = arena.slice(&self.exceptions);
    }

    fn choose_directions(&mut self, graph: &Graph) {
        const AHEAD: u32 = u32::MAX;
        self.jumps.clear();
        self.offsets.clear();
        self.offsets.resize(graph.block_capacity(), AHEAD);
        for block in graph.blocks() {
            self.offsets[block.index()] = 0;
            let Some(last) = graph.instructions(block).last() else { continue };
            let Some(target) = last.target() else { continue };
            let opcode = match (last.opcode, self.offsets[target.index()]) {
                (Opcode::Jump | Opcode::JumpNoInterrupt, AHEAD) => Opcode::JumpForward,
                (Opcode::Jump, _) => Opcode::JumpBackward,
                (Opcode::JumpNoInterrupt, _) => Opcode::JumpBackwardNoInterrupt,
                (opcode, _) => opcode,
            };
            self.jumps.push(Jump { block, target, opcode, arg: 0, end: 0 });
        }
    }

    /// Gives each block an offset and each jump its distance, and tells whether a jump grew by that.
    fn place_blocks(&mut self, graph: &Graph) -> bool {
        let (mut offset, mut jumps) = (0, self.jumps.iter_mut().peekable());
        for block in graph.blocks() {
            self.offsets[block.index()] = offset;
            let instructions = graph.instructions(block);
            let jump = jumps.next_if(|jump| jump.block == block);
            let plain = &instructions[..instructions.len() - usize::from(jump.is_some())];
            offset += plain.iter().map(|it| size(it.opcode, it.arg)).sum::<u32>();
            if let Some(jump) = jump {
                offset += size(jump.opcode, jump.arg);
                jump.end = offset;
            }
        }
        let mut has_grown = false;
        for jump in &mut self.jumps {
            let distance = jump.end.abs_diff(self.offsets[jump.target.index()]);
            let arg = match jump.opcode {
                Opcode::EndAsyncFor => distance.saturating_sub(SEND_TO_END_SEND),
                _ => distance,
            };
            has_grown |= size(jump.opcode, arg) != size(jump.opcode, jump.arg);
            jump.arg = arg;
        }
        has_grown
    }

    fn write(&mut self, graph: &Graph, first_line: i32) {
        self.bytecode.clear();
        self.exceptions.clear();
        self.lines.start(first_line);
        let mut jumps = self.jumps.iter();
        let (mut handler, mut handled_from) = (None, 0);
        for block in graph.blocks() {
            for (index, instruction) in graph.instructions(block).iter().enumerate() {
                let offset = self.bytecode.len() as u32 / 2;
                if instruction.handler != handler {
                    end_range(
                        &mut self.exceptions,
                        graph,
                        &self.offsets,
                        handler,
                        handled_from..offset,
                    );
                    (handler, handled_from) = (instruction.handler, offset);
                }
                let jump = instruction.target().and_then(|_| jumps.next());
                let (opcode, arg) = jump
                    .map_or((instruction.opcode, instruction.arg), |jump| (jump.opcode, jump.arg));
                write_instruction(&mut self.bytecode, opcode, arg);
                let span = if instruction.span.lineno < 0 {
                    borrowed_span(graph, block, index)
                } else {
                    instruction.span
                };
                self.lines.add(span, self.bytecode.len() as u32 / 2 - offset);
            }
        }
        end_range(
            &mut self.exceptions,
            graph,
            &self.offsets,
            handler,
            handled_from..self.bytecode.len() as u32 / 2,
        );
    }
}

fn end_range(
    table: &mut Vec<u8>,
    graph: &Graph,
    offsets: &[u32],
    handler: Option<BlockId>,
    units: Range<u32>,
) {
    if let Some(block) = handler {
        ExceptionRange { units, target: offsets[block.index()], handler: graph.handler(block) }
            .write(table);
    }
}

#[inline]
fn write_instruction(bytecode: &mut Vec<u8>, opcode: Opcode, arg: u32) {
    let byte = |opcode: Opcode| opcode.byte().unwrap_or_default();
    for shift in (1..=(arg | 1).ilog2() / 8).rev() {
        bytecode.extend([byte(Opcode::ExtendedArg), (arg >> (8 * shift)) as u8]);
    }
    // A write of a fixed length, which is then cut, is quicker than one of the cache's length.
    let (mut longest, end) = ([0; 32], bytecode.len() + 2 + 2 * opcode.cache_units() as usize);
    longest[..2].copy_from_slice(&[byte(opcode), arg as u8]);
    bytecode.extend_from_slice(&longest);
    bytecode.truncate(end);
}

/// The position of an instruction that has no line of its own.
#[cold]
fn borrowed_span(graph: &Graph, block: BlockId, index: usize) -> Span {
    let blocks = iter::successors(Some(block), |&block| graph.fallthrough(block));
    let mut following = blocks.flat_map(|block| graph.instructions(block)).skip(index);
    match following.find(|it| it.span != WITH_NEXT || it.target().is_some()) {
        Some(found) if found.span.lineno >= 0 => found.span,
        _ => NOWHERE,
    }
}
