//! The kinds of instruction, and of neighbouring instructions, that passes look for.

use std::ops::{BitOr, BitOrAssign};

use super::{Instruction, Opcode, Operand};

/// A set of kinds of instruction, and of pairs of them.
///
/// Each block, and the graph, knows which it may hold, so that a pass can skip it unread.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Class(u32);

impl Class {
    pub(super) const NONE: Self = Self(0);
    /// Has a target, and ends its block.
    pub(super) const JUMP: Self = Self(1 << 0);
    /// Always jumps.
    pub(super) const GOTO: Self = Self(1 << 1);
    /// Pops a value, and jumps or not.
    pub(super) const BRANCH: Self = Self(1 << 2);
    /// Jumps or not, and leaves the value that it tests.
    pub(super) const KEEPING_JUMP: Self = Self(1 << 3);
    /// Returns or raises.
    pub(super) const EXIT: Self = Self(1 << 4);
    /// Starts the range of an exception handler.
    pub(super) const SETUP: Self = Self(1 << 5);
    pub(super) const POP_BLOCK: Self = Self(1 << 6);
    pub(super) const YIELD: Self = Self(1 << 7);
    /// Lets signal handlers and other threads run.
    pub(super) const INTERRUPTIBLE: Self = Self(1 << 8);
    /// A `NOP`. A block drops this class once those that it has left are known to be needed.
    pub(super) const NOP: Self = Self(1 << 9);
    pub(super) const CONSTANT: Self = Self(1 << 10);
    pub(super) const SWAP: Self = Self(1 << 11);
    pub(super) const LOAD_LOCAL: Self = Self(1 << 12);
    pub(super) const STORE_LOCAL: Self = Self(1 << 13);
    pub(super) const UNBIND_LOCAL: Self = Self(1 << 14);
    pub(super) const CELL: Self = Self(1 << 15);
    /// Gives way to a real instruction, or to none, once the passes are done with it.
    pub(super) const PSEUDO: Self = Self(1 << 16);
    /// Starts a peephole rule, or may be folded.
    pub(super) const PEEPHOLE: Self = Self(1 << 17);
    /// Makes a tuple, a list or a set, which may be folded even with no constant before it.
    pub(super) const COLLECTION: Self = Self(1 << 18);
    /// Has no line. This does not follow from the opcode.
    pub(super) const UNLOCATED: Self = Self(1 << 19);

    /// A constant, and then a test of it.
    pub(super) const TESTED_CONSTANT: Self = Self(1 << 20);
    /// A constant, and then an operator.
    pub(super) const CONSTANT_OPERAND: Self = Self(1 << 21);
    /// A global, and then the `NULL` for a call of it.
    pub(super) const CALLED_GLOBAL: Self = Self(1 << 22);
    /// A test, and then another test of its result.
    pub(super) const DOUBLE_TEST: Self = Self(1 << 23);
    /// Two stores of locals.
    pub(super) const DOUBLE_STORE: Self = Self(1 << 24);
    /// Two loads or stores of locals, on one line.
    pub(super) const LOCAL_PAIR: Self = Self(1 << 25);
    /// A constant or a copy, and then `POP_TOP`.
    pub(super) const UNUSED_VALUE: Self = Self(1 << 26);
    /// Every class of pair: those from `TESTED_CONSTANT` on.
    pub(super) const PAIRS: Self = Self(!(Self::TESTED_CONSTANT.0 - 1));
    /// All that gives `simplify_instructions` a reason to look at a block.
    pub(super) const SIMPLIFIABLE: Self = Self(
        Self::COLLECTION.0
            | Self::SWAP.0
            | Self::CONSTANT_OPERAND.0
            | Self::CALLED_GLOBAL.0
            | Self::DOUBLE_TEST.0
            | Self::DOUBLE_STORE.0,
    );

    #[inline]
    pub(super) const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub(super) fn remove(&mut self, other: Self) {
        self.0 &= !other.0;
    }

    /// The classes of pair that two opcodes may make.
    #[inline(always)]
    pub(super) fn of_opcodes(first: Opcode, second: Opcode) -> Self {
        Self(first.classes().starts & second.classes().ends)
    }

    /// The classes of pair that two neighbours may belong to.
    #[inline(always)]
    pub(super) fn of_pair(first: &Instruction, second: &Instruction) -> Self {
        let mut pair = Self::of_opcodes(first.opcode, second.opcode);
        if second.opcode.is(Self::LOAD_LOCAL | Self::STORE_LOCAL) {
            pair.remove(if first.may_share_line(second) { Self::NONE } else { Self::LOCAL_PAIR });
        }
        pair
    }
}

impl BitOr for Class {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Class {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// An opcode's own classes, and those of the pairs that it can start and end.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Classes {
    own: u32,
    starts: u32,
    ends: u32,
}

const CLASSES: [Classes; Opcode::ALL.len()] = per_opcode!(|opcode| Classes {
    own: opcode.own_classes(),
    starts: opcode.started_pairs(),
    ends: opcode.ended_pairs(),
});

impl Opcode {
    #[inline(always)]
    fn classes(self) -> Classes {
        CLASSES[self as usize]
    }

    #[inline(always)]
    pub(super) fn class(self) -> Class {
        Class(self.classes().own)
    }

    #[inline(always)]
    pub(super) fn is(self, class: Class) -> bool {
        self.class().meets(class)
    }

    #[inline(always)]
    pub(super) fn ends_pairs(self) -> bool {
        self.classes().ends != 0
    }

    const fn own_classes(self) -> u32 {
        use Opcode::*;
        let by_operand = match self.operand() {
            Operand::Jump => Class::JUMP.0,
            Operand::Handler => Class::SETUP.0 | Class::PSEUDO.0,
            _ => 0,
        };
        let by_name = match self {
            Jump | JumpBackward => Class::GOTO.0 | Class::INTERRUPTIBLE.0,
            JumpNoInterrupt | JumpForward | JumpBackwardNoInterrupt => Class::GOTO.0,
            PopJumpIfFalse | PopJumpIfTrue | PopJumpIfNone | PopJumpIfNotNone => Class::BRANCH.0,
            JumpIfFalse | JumpIfTrue => Class::KEEPING_JUMP.0,
            ReturnValue | RaiseVarargs | Reraise => Class::EXIT.0,
            Call | CallFunctionEx | Resume => Class::INTERRUPTIBLE.0,
            YieldValue => Class::YIELD.0,
            PopBlock => Class::POP_BLOCK.0,
            Nop => Class::NOP.0,
            LoadConst | LoadSmallInt => Class::CONSTANT.0,
            Swap => Class::SWAP.0 | Class::PEEPHOLE.0,
            LoadFast | LoadFastLoadFast => Class::LOAD_LOCAL.0,
            StoreFast => Class::STORE_LOCAL.0 | Class::PEEPHOLE.0,
            DeleteFast | LoadFastAndClear => Class::UNBIND_LOCAL.0,
            StoreFastMaybeNull => Class::UNBIND_LOCAL.0 | Class::PSEUDO.0,
            LoadClosure => Class::CELL.0 | Class::PSEUDO.0,
            MakeCell | LoadDeref | StoreDeref | DeleteDeref | LoadFromDictOrDeref => Class::CELL.0,
            BuildTuple | BuildList | BuildSet | CallIntrinsic1 => {
                Class::COLLECTION.0 | Class::PEEPHOLE.0
            }
            LoadGlobal | CompareOp | IsOp | ContainsOp | ToBool | UnaryNot | UnaryInvert
            | UnaryNegative | BinaryOp | ListAppend | SetAdd => Class::PEEPHOLE.0,
            _ => 0,
        };
        by_operand | by_name
    }

    const fn started_pairs(self) -> u32 {
        use Opcode::*;
        match self {
            LoadConst | LoadSmallInt => {
                Class::TESTED_CONSTANT.0 | Class::CONSTANT_OPERAND.0 | Class::UNUSED_VALUE.0
            }
            // Folding looks past a `NOP`.
            Nop => Class::CONSTANT_OPERAND.0,
            Copy => Class::UNUSED_VALUE.0,
            LoadGlobal => Class::CALLED_GLOBAL.0,
            CompareOp | IsOp | ContainsOp | ToBool | UnaryNot => Class::DOUBLE_TEST.0,
            LoadFast => Class::LOCAL_PAIR.0,
            StoreFast => Class::LOCAL_PAIR.0 | Class::DOUBLE_STORE.0,
            _ => 0,
        }
    }

    const fn ended_pairs(self) -> u32 {
        use Opcode::*;
        match self {
            Copy | IsOp | PopJumpIfFalse | PopJumpIfTrue | JumpIfFalse | JumpIfTrue => {
                Class::TESTED_CONSTANT.0
            }
            ToBool => Class::TESTED_CONSTANT.0 | Class::DOUBLE_TEST.0,
            UnaryNot => Class::CONSTANT_OPERAND.0 | Class::DOUBLE_TEST.0,
            BinaryOp | UnaryInvert | UnaryNegative => Class::CONSTANT_OPERAND.0,
            PushNull => Class::CALLED_GLOBAL.0,
            PopTop => Class::UNUSED_VALUE.0,
            LoadFast => Class::LOCAL_PAIR.0,
            StoreFast => Class::LOCAL_PAIR.0 | Class::DOUBLE_STORE.0,
            _ => 0,
        }
    }
}
