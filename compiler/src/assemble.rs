//! From an optimized graph to bytecode.

use std::hint::cold_path;
use std::ops::Range;
use std::{iter, mem};

use pyast::{Arena, Span};
use pyast_optimizer::flow::{BlockId, Graph, Instruction, NOWHERE, Opcode, WITH_NEXT};

use wide::i32x4;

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
    runs: Vec<Run>,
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

/// Instructions in a row that have one position.
#[derive(Clone, Copy, Default)]
struct Run {
    span: [i32; 4],
    /// The offset after the last.
    end: u32,
}

#[inline(always)]
fn as_lanes(span: &Span) -> i32x4 {
    [span.lineno, span.col_offset, span.end_lineno, span.end_col_offset].into()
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
        let mut runs = mem::take(&mut self.runs);
        if runs.len() <= end.index as usize {
            runs.resize(end.index as usize + 1, Run::default());
        }
        let count = self.write(graph, bytecode, &mut runs);
        code.bytecode = bytecode.as_flattened();

        let (mut lines, mut start) = (LineWriter::new(&mut self.line_table, code.first_line), 0);
        for &Run { span: [a, b, c, d], end } in &runs[1..=count] {
            lines.add(&Span::new(a, b, c, d), end - mem::replace(&mut start, end));
        }
        code.line_table = arena.slice(lines.finish());
        self.runs = runs;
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
            offset += instructions.len() as u32;
            for instruction in instructions {
                offset += instruction.opcode.cache_units();
                if instruction.arg > 0xff {
                    offset += extensions(instruction.arg);
                }
            }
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

    /// Writes the bytecode and the exception table, and fills `runs` from 1. Returns their number.
    #[inline(never)]
    fn write(&mut self, graph: &Graph, bytecode: &mut [[u8; 2]], runs: &mut [Run]) -> usize {
        self.exceptions.clear();
        let (mut offset, mut jumps) = (0, 0);
        let (mut handler, mut handled_from) = (None, 0);
        let (mut run, mut position) = (0, as_lanes(&WITH_NEXT));
        for block in graph.blocks() {
            let instructions = graph.instructions(block);
            for instruction in instructions {
                if instruction.handler != handler {
                    self.end_range(graph, handler, handled_from..offset);
                    (handler, handled_from) = (instruction.handler, offset);
                }
                let mut span = as_lanes(&instruction.span);
                if instruction.span.lineno < 0 {
                    let index = instructions.element_offset(instruction).unwrap_or_default();
                    span = as_lanes(&borrowed_span(graph, block, index));
                }
                let Instruction { mut opcode, mut arg, .. } = *instruction;
                if instruction.target().is_some() {
                    Jump { opcode, arg, .. } = self.jumps[jumps];
                    jumps += 1;
                }
                offset += write_instruction(bytecode, offset as usize, opcode, arg);
                // Whether the position is new is hard to predict, so it is stored in any case.
                run += usize::from(span != position);
                (runs[run], position) = (Run { span: span.to_array(), end: offset }, span);
            }
        }
        self.end_range(graph, handler, handled_from..offset);
        run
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
#[inline(always)]
fn write_instruction(units: &mut [[u8; 2]], at: usize, opcode: Opcode, arg: u32) -> u32 {
    let extended = if arg > 0xff { write_extensions(&mut units[at..], arg) } else { 0 };
    units[at + extended as usize] = [opcode.byte().unwrap_or_default(), arg as u8];
    extended + 1 + opcode.cache_units()
}

#[cold]
fn write_extensions(units: &mut [[u8; 2]], arg: u32) -> u32 {
    for (unit, shift) in units.iter_mut().zip((1..=extensions(arg)).rev()) {
        *unit = [Opcode::ExtendedArg.byte().unwrap_or_default(), (arg >> (8 * shift)) as u8];
    }
    extensions(arg)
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
