//! From an optimized graph to bytecode.
//!
//! One sweep writes the instructions as if each jump's argument fitted a byte. The jumps are then
//! measured, and the code moves apart for those that need more.

use std::hint::cold_path;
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

/// At least the units of any instruction, with its `EXTENDED_ARG`s and its cache.
const LONGEST: usize = 16;

/// An opcode and its argument, or a part of a cache.
type Unit = [u8; 2];

/// Holds the memory that serves one code object after another.
#[derive(Default)]
pub(crate) struct Assembler {
    /// The lengths of these two are only the room that there is.
    units: Vec<Unit>,
    runs: Vec<Run>,
    /// Where each block starts, and the number of instructions before it.
    starts: Vec<Option<(Place, u32)>>,
    jumps: Vec<Jump>,
    /// For each number of jumps from the start, the `EXTENDED_ARG`s that they need.
    growth: Vec<u32>,
    /// Each handler that takes over, and where.
    handlers: Vec<(Option<BlockId>, Place)>,
    line_table: Vec<u8>,
    exceptions: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
struct Place {
    /// In units, without the `EXTENDED_ARG`s of jumps.
    offset: u32,
    jumps_before: u32,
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
    span: Span,
    end: Place,
}

impl Assembler {
    /// Fills in the bytecode and the tables of `code`.
    pub(crate) fn assemble<'a>(&mut self, arena: &'a Arena, graph: &Graph, code: &mut Code<'a>) {
        let (end, runs) = self.sweep(graph);
        self.settle_jumps();
        self.write_jumps(end);
        code.bytecode = arena.slice(self.units[..self.offset(end) as usize].as_flattened());
        code.line_table = arena.slice(self.line_table(runs, code.first_line));
        code.exception_table = arena.slice(self.exception_table(graph, end));
    }

    /// Returns the place after the last instruction, and the number of runs, which count from 1.
    #[inline(never)]
    fn sweep(&mut self, graph: &Graph) -> (Place, usize) {
        self.jumps.clear();
        self.handlers.clear();
        self.starts.clear();
        self.starts.resize(graph.block_capacity(), None);
        let (mut units, mut runs) = (mem::take(&mut self.units), mem::take(&mut self.runs));
        let (mut place, mut count, mut handler) = (Place::default(), 0, None);
        let (mut run, mut position) = (0, lanes(&WITH_NEXT));
        for block in graph.blocks() {
            let instructions = graph.instructions(block);
            self.starts[block.index()] = Some((place, count));
            count += instructions.len() as u32;
            let units = with_room(&mut units, place.offset as usize + instructions.len() * LONGEST);
            let runs = with_room(&mut runs, count as usize + 1);
            for instruction in instructions {
                if instruction.handler != handler {
                    handler = instruction.handler;
                    self.handlers.push((handler, place));
                }
                match instruction.target() {
                    Some(target) => place = self.add_jump(instruction.opcode, target, place),
                    None => place.offset += write(&mut units[place.offset as usize..], instruction),
                }
                let mut span = instruction.span;
                if span.lineno < 0 {
                    span = borrowed_span(graph, block, instruction);
                }
                // Whether the position is new is hard to predict, so it is stored in any case.
                run += usize::from(lanes(&span) != position);
                (runs[run], position) = (Run { span, end: place }, lanes(&span));
            }
        }
        (self.units, self.runs) = (units, runs);
        (place, run)
    }

    /// Leaves room for a jump at `place`, and returns the place after it.
    #[inline]
    fn add_jump(&mut self, opcode: Opcode, target: BlockId, place: Place) -> Place {
        let opcode = match (opcode, self.starts[target.index()]) {
            (Opcode::Jump | Opcode::JumpNoInterrupt, None) => Opcode::JumpForward,
            (Opcode::Jump, _) => Opcode::JumpBackward,
            (Opcode::JumpNoInterrupt, _) => Opcode::JumpBackwardNoInterrupt,
            (opcode, _) => opcode,
        };
        let offset = place.offset + 1 + opcode.cache_units();
        let end = Place { offset, jumps_before: place.jumps_before + 1 };
        self.jumps.push(Jump { opcode, arg: 0, target, end });
        end
    }

    fn settle_jumps(&mut self) {
        // More than one set of sizes can be consistent. CPython's comes from this first guess.
        for jump in &mut self.jumps {
            jump.arg = self.starts[jump.target.index()].map_or(0, |(_, index)| index);
        }
        if (0..PATIENCE).all(|_| self.measure_jumps()) {
            // From the shortest forms jumps can only grow, so that they must come to rest.
            self.jumps.iter_mut().for_each(|jump| jump.arg = 0);
            while self.measure_jumps() {}
        }
    }

    /// Gives each jump its distance, and tells whether the size of one has changed by that.
    #[inline]
    fn measure_jumps(&mut self) -> bool {
        self.growth.clear();
        let mut total = 0;
        self.growth.push(total);
        self.growth.extend(self.jumps.iter().map(|jump| {
            total += extensions(jump.arg);
            total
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

    /// Writes the jumps from the last to the first, and moves the code after each to its place.
    fn write_jumps(&mut self, end: Place) {
        let (len, mut moved_from) = (self.offset(end) as usize, end.offset as usize);
        let units = with_room(&mut self.units, len);
        for &Jump { opcode, arg, end, .. } in self.jumps.iter().rev() {
            let after = (end.offset + self.growth[end.jumps_before as usize]) as usize;
            if after > end.offset as usize {
                units.copy_within(end.offset as usize..moved_from, after);
            }
            let cache = opcode.cache_units() as usize;
            // Of the jumps, none has more than one unit of cache.
            units[after - 1] = Unit::default();
            write_opcode(&mut units[after - cache - 1 - extensions(arg) as usize..], opcode, arg);
            moved_from = end.offset as usize - cache - 1;
        }
    }

    fn line_table(&mut self, runs: usize, first_line: i32) -> &[u8] {
        let (mut lines, mut start) = (LineWriter::new(&mut self.line_table, first_line), 0);
        for Run { span, end } in &self.runs[1..=runs] {
            let end = end.offset + self.growth[end.jumps_before as usize];
            lines.add(span, end - mem::replace(&mut start, end));
        }
        lines.finish()
    }

    fn exception_table(&mut self, graph: &Graph, end: Place) -> &[u8] {
        self.exceptions.clear();
        for (index, &(block, start)) in self.handlers.iter().enumerate() {
            let Some(block) = block else { continue };
            let end = self.handlers.get(index + 1).map_or(end, |&(_, next)| next);
            let (units, target) = (self.offset(start)..self.offset(end), self.start_of(block));
            ExceptionRange { units, target, handler: graph.handler(block) }
                .write(&mut self.exceptions);
        }
        &self.exceptions
    }

    #[inline]
    fn offset(&self, place: Place) -> u32 {
        place.offset + self.growth[place.jumps_before as usize]
    }

    #[inline]
    fn start_of(&self, block: BlockId) -> u32 {
        self.starts[block.index()].map_or(0, |(place, _)| self.offset(place))
    }
}

/// Makes a buffer at least `len` long.
#[inline]
fn with_room<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        cold_path();
        buffer.resize(len.max(256), T::default());
    }
    buffer
}

#[inline(always)]
fn lanes(span: &Span) -> i32x4 {
    [span.lineno, span.col_offset, span.end_lineno, span.end_col_offset].into()
}

/// The `EXTENDED_ARG`s that an argument needs.
#[inline]
fn extensions(arg: u32) -> u32 {
    (arg | 1).ilog2() / 8
}

/// Writes an instruction with its `EXTENDED_ARG`s and its cache, and returns the number of units.
#[inline(always)]
fn write(units: &mut [Unit], &Instruction { opcode, arg, .. }: &Instruction) -> u32 {
    let units = &mut units[..LONGEST];
    units.fill(Unit::default());
    write_opcode(units, opcode, arg) + opcode.cache_units()
}

#[inline(always)]
fn write_opcode(units: &mut [Unit], opcode: Opcode, arg: u32) -> u32 {
    let unit = |opcode: Opcode, arg: u32| [opcode.byte().unwrap_or_default(), arg as u8];
    if arg <= 0xff {
        units[0] = unit(opcode, arg);
        return 1;
    }
    cold_path();
    let last = extensions(arg);
    for (place, shift) in units.iter_mut().zip((1..=last).rev()) {
        *place = unit(Opcode::ExtendedArg, arg >> (8 * shift));
    }
    units[last as usize] = unit(opcode, arg);
    last + 1
}

/// The position of an instruction that has no line of its own.
#[cold]
fn borrowed_span(graph: &Graph, block: BlockId, instruction: &Instruction) -> Span {
    let index = graph.instructions(block).element_offset(instruction).unwrap_or_default();
    let blocks = iter::successors(Some(block), |&block| graph.fallthrough(block));
    let mut following = blocks.flat_map(|block| graph.instructions(block)).skip(index);
    match following.find(|it| it.span != WITH_NEXT || it.target().is_some()) {
        Some(found) if found.span.lineno >= 0 => found.span,
        _ => NOWHERE,
    }
}
