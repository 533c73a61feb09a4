//! One instruction of a graph, and its position.

use pyast::Span;

use super::class::Class;
use super::{BlockId, Opcode};

/// The position of an instruction that stands for no source, and takes that of the one before.
pub const NOWHERE: Span = Span::MISSING;

/// The position of an instruction that is to be assembled with that of the one after.
pub const WITH_NEXT: Span = Span::new(-2, -2, -2, -2);

/// The most items of a display or a call that go on the stack together. Longer ones are built up
/// item by item.
pub const MAX_STACK_ITEMS: usize = 30;

/// An operation with its argument and position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// The operation.
    pub opcode: Opcode,
    /// The argument. For a jump or a handler, see [`Instruction::target`].
    pub arg: u32,
    /// The source that the instruction stands for.
    pub span: Span,
    /// The block that an exception leads to, once handlers are assigned.
    pub handler: Option<BlockId>,
}

impl Instruction {
    pub(super) const BLANK: Self = Self::new(Opcode::Nop, 0, NOWHERE);

    /// Makes an instruction that has no handler.
    #[inline]
    pub const fn new(opcode: Opcode, arg: u32, span: Span) -> Self {
        Self { opcode, arg, span, handler: None }
    }

    /// The block that the instruction jumps to, or sets up as a handler.
    #[inline]
    pub fn target(&self) -> Option<BlockId> {
        self.opcode.is(Class::JUMP | Class::SETUP).then(|| self.destination())
    }

    #[inline]
    pub(super) fn jump_target(&self) -> Option<BlockId> {
        self.opcode.is(Class::JUMP).then(|| self.destination())
    }

    /// The target of an instruction that is known to have one.
    #[inline]
    pub(super) fn destination(&self) -> BlockId {
        BlockId::new(self.arg)
    }

    #[inline]
    pub(super) fn line(&self) -> i32 {
        self.span.lineno
    }

    /// Whether two instructions are on one line, or one of them has none yet.
    #[inline]
    pub(super) fn may_share_line(&self, other: &Self) -> bool {
        (self.line() == other.line()) | (self.line() | other.line() < 0)
    }

    /// Whether the instruction is waiting for the position of the one before.
    #[inline]
    pub(super) fn is_unlocated(&self) -> bool {
        (self.line() < 0) & (self.line() != WITH_NEXT.lineno)
    }

    #[inline]
    pub(super) fn class(&self) -> Class {
        self.opcode.class() | if self.line() < 0 { Class::UNLOCATED } else { Class::NONE }
    }

    #[inline]
    pub(super) fn set(&mut self, opcode: Opcode, arg: u32) {
        (self.opcode, self.arg) = (opcode, arg);
    }

    /// Leaves a `NOP`, which keeps the line for tracers until it proves redundant.
    #[inline]
    pub(super) fn erase(&mut self) {
        self.set(Opcode::Nop, 0);
    }
}
