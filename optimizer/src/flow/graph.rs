//! Basic blocks, their order and their storage.

use std::hint::select_unpredictable;
use std::iter;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut, Range};

use pyast::Span;

use super::class::Class;
use super::passes::Scratch;
use super::{Instruction, Opcode};

/// Names a basic block of a [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockId(NonZeroU32);

impl BlockId {
    /// The block at which the code starts.
    pub const ENTRY: Self = Self(NonZeroU32::MIN);

    #[inline]
    pub(super) fn new(number: u32) -> Self {
        NonZeroU32::new(number).map_or(Self::ENTRY, Self)
    }

    #[inline]
    pub(super) fn number(self) -> u32 {
        self.0.get()
    }

    /// A number below [`Graph::block_capacity`], for side tables.
    #[inline]
    pub fn index(self) -> usize {
        self.number() as usize
    }
}

/// What the exception table says about a block that handles exceptions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    /// The depth that the stack is cut to.
    pub depth: u32,
    /// Whether the offset of the instruction that raised is pushed before the exception.
    pub pushes_offset: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Block {
    pub(super) start: u32,
    pub(super) len: u32,
    /// The number of slots from `start` that belong to the block.
    pub(super) room: u32,
    /// The next block in the layout, whether or not this one runs into it.
    pub(super) next: Option<BlockId>,
    /// Where the block jumps. This and `is_closed` repeat what its instructions say.
    pub(super) target: Option<BlockId>,
    /// Whether the block never runs into the next.
    pub(super) is_closed: bool,
    /// Every kind of instruction that the block holds, and perhaps some that it once held.
    pub(super) holds: Class,
    /// The number of edges that led here when unreachable blocks were last removed.
    pub(super) predecessors: u32,
    /// The depth of the stack on entry, once it is measured.
    pub(super) depth: u32,
    /// Whether the block was made as the target of a jump or a handler.
    pub(super) is_labelled: bool,
    pub(super) is_handler: bool,
    pub(super) pushes_offset: bool,
    /// A mark for the running pass, which must first clear it.
    pub(super) seen: bool,
}

impl Block {
    #[inline]
    pub(super) fn range(&self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }

    #[inline]
    pub(super) fn fallthrough(&self) -> Option<BlockId> {
        select_unpredictable(self.is_closed, None, self.next)
    }

    /// Where the block jumps, and what it runs into.
    #[inline]
    pub(super) fn edges(&self) -> [Option<BlockId>; 2] {
        [self.target, self.fallthrough()]
    }
}

/// The first is no block of the graph. An edge that is not there leads to it, so that following the
/// edges of a block takes no branch.
#[derive(Clone, Debug, Default)]
pub(super) struct Blocks(pub(super) Vec<Block>);

impl Blocks {
    #[inline]
    pub(super) fn end_of(&mut self, edge: Option<BlockId>) -> &mut Block {
        &mut self.0[edge.map_or(0, BlockId::index)]
    }
}

impl Index<BlockId> for Blocks {
    type Output = Block;

    #[inline]
    fn index(&self, id: BlockId) -> &Block {
        &self.0[id.index()]
    }
}

impl IndexMut<BlockId> for Blocks {
    #[inline]
    fn index_mut(&mut self, id: BlockId) -> &mut Block {
        &mut self.0[id.index()]
    }
}

/// The instructions of one code object, as basic blocks in the order of their layout.
///
/// Only a block's last instruction jumps, but in the end a `NOT_TAKEN` may follow it. Passes may
/// leave blocks empty.
#[derive(Clone, Debug)]
pub struct Graph {
    /// The slots of all blocks. A block that outgrows its room moves to the end.
    pub(super) code: Vec<Instruction>,
    pub(super) blocks: Blocks,
    /// What any block may hold.
    pub(super) holds: Class,
    pub(super) known: Known,
    pub(super) scratch: Box<Scratch>,
}

/// What spares a pass its work. Whatever makes one of these untrue must take it back.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Known {
    /// The unreachable blocks are empty, and the others know their predecessors.
    pub(super) edges_are_counted: bool,
    /// No jump leads to the next instruction.
    pub(super) jumps_are_needed: bool,
    /// This many constants after the first are all loaded somewhere.
    pub(super) loaded_constants: u32,
}

impl Graph {
    /// A graph without even an entry, for a builder to fill. It has room for most functions.
    pub(super) fn empty() -> Self {
        let (code, blocks) = (Vec::with_capacity(256), Blocks(Vec::with_capacity(32)));
        Self { code, blocks, holds: Class::NONE, known: Known::default(), scratch: Box::default() }
    }

    /// The blocks, in the order of their layout.
    #[inline]
    pub fn blocks(&self) -> impl Iterator<Item = BlockId> + '_ {
        iter::successors(Some(BlockId::ENTRY), |&id| self.blocks[id].next)
    }

    /// A number above that of every block.
    #[inline]
    pub fn block_capacity(&self) -> usize {
        self.blocks.0.len()
    }

    /// The instructions of a block. A block of another graph may have none.
    #[inline]
    pub fn instructions(&self, block: BlockId) -> &[Instruction] {
        self.blocks.0.get(block.index()).map_or(&[], |block| &self.code[block.range()])
    }

    /// The instructions of all blocks, in order.
    pub fn all_instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.blocks().flat_map(|block| self.instructions(block))
    }

    /// The block that this one runs into when it does not jump.
    #[inline]
    pub fn fallthrough(&self, block: BlockId) -> Option<BlockId> {
        self.blocks.0.get(block.index())?.fallthrough()
    }

    /// How a block is entered as a handler. The depth is zero until the stack is measured.
    pub fn handler(&self, block: BlockId) -> Handler {
        let Block { depth, pushes_offset, .. } =
            self.blocks.0.get(block.index()).copied().unwrap_or_default();
        Handler { depth: depth.saturating_sub(1 + u32::from(pushes_offset)), pushes_offset }
    }

    #[inline]
    pub(super) fn last(&self, block: BlockId) -> Option<&Instruction> {
        self.instructions(block).last()
    }

    /// The last instruction of a block, if it is of the given class.
    #[inline]
    pub(super) fn ending(&self, block: BlockId, class: Class) -> Option<Instruction> {
        self.last(block).filter(|last| last.opcode.is(class)).copied()
    }

    /// The instructions of a block. The caller must [`note`](Self::note) any new kind, and
    /// [`rewire`](Self::rewire) the block if it changes the way out.
    #[inline]
    pub(super) fn instructions_mut(&mut self, block: BlockId) -> &mut [Instruction] {
        &mut self.code[self.blocks[block].range()]
    }

    /// The last instruction of a block that is not empty.
    #[inline]
    fn last_mut(&mut self, block: BlockId) -> &mut Instruction {
        &mut self.code[self.blocks[block].range().end - 1]
    }

    /// Records that a block may now hold instructions of a class.
    #[inline]
    pub(super) fn note(&mut self, block: BlockId, class: Class) {
        self.blocks[block].holds |= class;
        self.holds |= class;
    }

    /// Gives a block the edges that its last instruction now has.
    #[inline]
    pub(super) fn rewire(&mut self, block: BlockId) {
        let last = self.last(block).copied().unwrap_or(Instruction::BLANK);
        let block = &mut self.blocks[block];
        let edges = (last.jump_target(), !last.opcode.falls_through());
        if edges != (block.target, block.is_closed) {
            (block.target, block.is_closed) = edges;
            self.forget_edges();
        }
    }

    #[inline]
    pub(super) fn forget_edges(&mut self) {
        (self.known.edges_are_counted, self.known.jumps_are_needed) = (false, false);
    }

    /// Changes the last instruction of a block that is not empty.
    #[inline]
    pub(super) fn set_last(&mut self, block: BlockId, opcode: Opcode, arg: u32) {
        self.last_mut(block).set(opcode, arg);
        self.note(block, opcode.class());
        self.rewire(block);
    }

    /// Turns the last instruction of a block into a `NOP`.
    pub(super) fn erase_last(&mut self, block: BlockId) {
        self.set_last(block, Opcode::Nop, 0);
    }

    /// Calls `visit` on each block in order, including those that it inserts further on.
    #[inline]
    pub(super) fn for_each_block(&mut self, mut visit: impl FnMut(&mut Self, BlockId)) {
        let mut current = Some(BlockId::ENTRY);
        while let Some(block) = current {
            visit(self, block);
            current = self.blocks[block].next;
        }
    }

    /// Calls `visit`, in order, on each block that may hold an instruction of a class.
    #[inline]
    pub(super) fn for_each_holding(
        &mut self,
        class: Class,
        mut visit: impl FnMut(&mut Self, BlockId),
    ) {
        if self.holds.meets(class) {
            self.for_each_block(|graph, block| {
                if graph.blocks[block].holds.meets(class) {
                    visit(graph, block);
                }
            });
        }
    }

    /// The first block from `start` on that is not empty.
    #[inline]
    pub(super) fn skip_empty(&self, start: Option<BlockId>) -> Option<BlockId> {
        iter::successors(start, |&id| self.blocks[id].next).find(|&id| self.blocks[id].len > 0)
    }

    /// Whether no instruction of a block has a line.
    #[inline]
    pub(super) fn has_no_line(&self, block: BlockId) -> bool {
        self.instructions(block).iter().all(|instruction| instruction.line() < 0)
    }

    /// Adds an empty block to the layout.
    pub(super) fn insert_block_after(&mut self, previous: BlockId) -> BlockId {
        let id = BlockId::new(self.blocks.0.len() as u32);
        let next = self.blocks[previous].next.replace(id);
        self.blocks.0.push(Block { start: self.code.len() as u32, next, ..Block::default() });
        self.forget_edges();
        id
    }

    /// Lengthens a block, and returns the index in `code` of its first new slot.
    #[inline]
    fn grow(&mut self, id: BlockId, extra: u32) -> usize {
        let block = &mut self.blocks[id];
        let len = block.len + extra;
        if len > block.room {
            let slots = block.start as usize..(block.start + block.room) as usize;
            if slots.end != self.code.len() {
                block.start = self.code.len() as u32;
                self.code.extend_from_within(slots);
            }
            block.room = len + (len / 4).max(1);
            self.code.resize((block.start + block.room) as usize, Instruction::BLANK);
        }
        block.len = len;
        block.range().end - extra as usize
    }

    /// Adds an instruction that cannot raise to the end of a block.
    ///
    /// It takes the handler of whichever instruction last had its slot, if any did. That is never
    /// consulted, but CPython's exception tables show it.
    #[inline]
    pub(super) fn push(&mut self, block: BlockId, opcode: Opcode, arg: u32, span: Span) {
        let slot = self.grow(block, 1);
        let instruction = Instruction { opcode, arg, span, handler: self.code[slot].handler };
        self.code[slot] = instruction;
        self.note(block, instruction.class());
        // A `NOT_TAKEN` leaves the edges to the jump before it.
        if opcode.is(Class::JUMP) {
            self.rewire(block);
        }
    }

    /// Adds a copy of the instructions of `source` to a block that is empty or ends in a `NOP`.
    pub(super) fn append_copy(&mut self, block: BlockId, source: BlockId) {
        let source = self.blocks[source];
        let slot = self.grow(block, source.len);
        self.code.copy_within(source.range(), slot);
        self.note(block, source.holds);
        self.note(block, Class::of_pair(&Instruction::BLANK, &self.code[slot]));
        self.rewire(block);
    }

    /// Inserts instructions before the one at `index` in a block.
    pub(super) fn insert(&mut self, block: BlockId, index: usize, new: &[Instruction]) {
        self.grow(block, new.len() as u32);
        let tail = &mut self.instructions_mut(block)[index..];
        tail.copy_within(..tail.len() - new.len(), new.len());
        tail[..new.len()].copy_from_slice(new);
        self.note(block, new.iter().fold(Class::NONE, |class, it| class | it.class()));
    }
}
