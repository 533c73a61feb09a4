//! From an optimized graph to bytecode.

use std::hint::cold_path;
use std::ops::Range;
use std::{iter, mem};

use pyast::{Arena, Span};
use pyast_optimizer::flow::{BlockId, Graph, Instruction, NOWHERE, Opcode, WITH_NEXT};

use crate::Code;
use crate::tables::{ExceptionRange, LineWriter};

/// `END_ASYNC_FOR` is lowered with its loop's `SEND` as the target, and must point this many units
/// further on, at the `END_SEND`.
const SEND_TO_END_SEND: u32 = 5;

/// The rounds in which the jumps' sizes may settle from CPython's first guess.
const PATIENCE: usize = 32;

/// Holds the memory that serves one code object after another.
#[derive(Default)]
pub(crate) struct Assembler {
    /// Where each block starts.
    places: Vec<Option<Place>>,
    jumps: Vec<Jump>,
    /// For each number of jumps from the start, the `EXTENDED_ARG`s that they need.
    growth: Vec<u32>,
    line_table: Vec<u8>,
    exceptions: Vec<u8>,
}

#[derive(Clone, Copy)]
struct Place {
    /// In units of two bytes, without the `EXTENDED_ARG`s of jumps.
    offset: u32,
    /// The number of instructions before it.
    index: u32,
    jumps_before: usize,
}

#[derive(Clone, Copy)]
struct Jump {
    opcode: Opcode,
    arg: u32,
    target: BlockId,
    /// The place after it, from which it counts.
    end: Place,
}

/// The `EXTENDED_ARG`s that an argument needs.
#[inline]
fn extensions(arg: u32) -> u32 {
    if arg <= 0xff {
        0
    } else {
        cold_path();
        arg.ilog2() / 8
    }
}

impl Assembler {
    /// Fills in the bytecode and the tables of `code`.
    pub(crate) fn assemble<'a>(&mut self, arena: &'a Arena, graph: &Graph, code: &mut Code<'a>) {
        let end = self.lay_out(graph);
        if (0..PATIENCE).all(|_| self.measure_jumps()) {
            // From the shortest forms jumps can only grow, so that they must come to rest.
            self.jumps.iter_mut().for_each(|jump| jump.arg = 0);
            while self.measure_jumps() {}
        }
        // The caches stay zero.
        let bytecode = arena.list(iter::repeat_n([0; 2], self.offset(end) as usize));
        self.write(graph, code.first_line, bytecode);
        code.bytecode = bytecode.as_flattened();
        code.line_table = arena.slice(&self.line_table);
        code.exception_table = arena.slice(&self.exceptions);
    }

    /// Places the blocks and the jumps as if each jump's argument fitted a byte.
    /// Returns the place after the last.
    fn lay_out(&mut self, graph: &Graph) -> Place {
        self.jumps.clear();
        self.places.clear();
        self.places.resize(graph.block_capacity(), None);
        let (mut offset, mut index) = (0, 0);
        for block in graph.blocks() {
            self.places[block.index()] =
                Some(Place { offset, index, jumps_before: self.jumps.len() });
            index += graph.instructions(block).len() as u32;
            let instructions = graph.instructions(block);
            offset += instructions
                .iter()
                .map(|it| 1 + extensions(it.arg) + it.opcode.cache_units())
                .sum::<u32>();
            let (ending, units_after) = match instructions {
                [.., jump, last] if last.opcode == Opcode::NotTaken => (Some(jump), 1),
                _ => (instructions.last(), 0),
            };
            if let Some(instruction) = ending
                && let Some(target) = instruction.target()
            {
                let opcode = match (instruction.opcode, self.places[target.index()]) {
                    (Opcode::Jump | Opcode::JumpNoInterrupt, None) => Opcode::JumpForward,
                    (Opcode::Jump, _) => Opcode::JumpBackward,
                    (Opcode::JumpNoInterrupt, _) => Opcode::JumpBackwardNoInterrupt,
                    (opcode, _) => opcode,
                };
                offset = offset - extensions(instruction.arg) - instruction.opcode.cache_units()
                    + opcode.cache_units();
                let end = Place {
                    offset: offset - units_after,
                    index,
                    jumps_before: self.jumps.len() + 1,
                };
                self.jumps.push(Jump { opcode, arg: 0, target, end });
            }
        }
        // More than one set of sizes can be consistent. CPython's comes from this first guess.
        for jump in &mut self.jumps {
            jump.arg = self.places[jump.target.index()].map_or(0, |place| place.index);
        }
        Place { offset, index, jumps_before: self.jumps.len() }
    }

    /// Gives each jump its distance, and tells whether the size of one has changed by that.
    fn measure_jumps(&mut self) -> bool {
        self.growth.clear();
        self.growth.push(0);
        self.growth.extend(self.jumps.iter().scan(0, |total, jump| {
            *total += extensions(jump.arg);
            Some(*total)
        }));
        let mut has_changed = false;
        for index in 0..self.jumps.len() {
            let Jump { opcode, arg, target, end } = self.jumps[index];
            let distance = self.offset(end).abs_diff(self.start_of(target));
            let shortfall = if opcode == Opcode::EndAsyncFor { SEND_TO_END_SEND } else { 0 };
            self.jumps[index].arg = distance.saturating_sub(shortfall);
            has_changed |= extensions(self.jumps[index].arg) != extensions(arg);
        }
        has_changed
    }

    fn offset(&self, place: Place) -> u32 {
        place.offset + self.growth[place.jumps_before]
    }

    fn start_of(&self, block: BlockId) -> u32 {
        self.places[block.index()].map_or(0, |place| self.offset(place))
    }

    #[inline(never)]
    fn write(&mut self, graph: &Graph, first_line: i32, bytecode: &mut [[u8; 2]]) {
        self.exceptions.clear();
        let mut line_table = mem::take(&mut self.line_table);
        let mut lines = LineWriter::new(&mut line_table, first_line);
        let (mut offset, mut jumps) = (0, 0);
        let (mut handler, mut handled_from) = (None, 0);
        for block in graph.blocks() {
            for (index, instruction) in graph.instructions(block).iter().enumerate() {
                if instruction.handler != handler {
                    self.end_range(graph, handler, handled_from..offset);
                    (handler, handled_from) = (instruction.handler, offset);
                }
                let Instruction { mut opcode, mut arg, mut span, .. } = *instruction;
                if instruction.target().is_some() {
                    Jump { opcode, arg, .. } = self.jumps[jumps];
                    jumps += 1;
                }
                if span.lineno < 0 {
                    span = borrowed_span(graph, block, index);
                }
                let units = write_instruction(&mut bytecode[offset as usize..], opcode, arg);
                lines.add(span, units);
                offset += units;
            }
        }
        self.end_range(graph, handler, handled_from..offset);
        lines.flush();
        self.line_table = line_table;
    }

    #[inline(never)]
    fn end_range(&mut self, graph: &Graph, handler: Option<BlockId>, units: Range<u32>) {
        if let Some(block) = handler {
            let (target, handler) = (self.start_of(block), graph.handler(block));
            ExceptionRange { units, target, handler }.write(&mut self.exceptions);
        }
    }
}

/// Writes an instruction with its `EXTENDED_ARG`s and its cache, and returns the number of units.
#[inline]
fn write_instruction(units: &mut [[u8; 2]], opcode: Opcode, arg: u32) -> u32 {
    let (byte, last) = (|opcode: Opcode| opcode.byte().unwrap_or_default(), extensions(arg));
    if arg > 0xff {
        for (unit, shift) in units.iter_mut().zip((1..=last).rev()) {
            *unit = [byte(Opcode::ExtendedArg), (arg >> (8 * shift)) as u8];
        }
    }
    units[last as usize] = [byte(opcode), arg as u8];
    last + 1 + opcode.cache_units()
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
