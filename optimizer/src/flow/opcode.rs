//! What is known about each opcode: the generated facts, and the classes that passes look for.

use std::ops::{BitOr, BitOrAssign};

use pyast::Operator;

use super::generated::{BinaryOp, FACTS, Opcode};

/// What an instruction's argument stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// Nothing: the argument is zero.
    None,
    /// A count, flags or one of a few choices.
    Number,
    /// An index of the constants.
    Constant,
    /// An index of the names, perhaps shifted to make room for flags.
    Name,
    /// A variable's slot, or two of four bits each.
    Local,
    /// The target of a jump.
    Jump,
    /// An exception handler.
    Handler,
}

pub(super) struct Facts {
    name: &'static str,
    number: u16,
    operand: Operand,
    /// The base, then what is added for each unit of the argument, for an odd argument, for each
    /// 256 units, and on a jump.
    effect: [i16; 5],
    cache_fields: &'static [(&'static str, u8)],
    cache_units: u8,
}

pub(super) const fn facts(
    name: &'static str,
    number: u16,
    operand: Operand,
    effect: [i16; 5],
    cache_fields: &'static [(&'static str, u8)],
) -> Facts {
    let (mut cache_units, mut field) = (0, 0);
    while field < cache_fields.len() {
        cache_units += cache_fields[field].1;
        field += 1;
    }
    Facts { name, number, operand, effect, cache_fields, cache_units }
}

impl Opcode {
    #[inline]
    const fn facts(self) -> &'static Facts {
        &FACTS[self as usize]
    }

    /// The name in a listing, such as `LOAD_CONST`.
    pub const fn name(self) -> &'static str {
        self.facts().name
    }

    /// The byte that stands for the opcode, or `None` for a pseudo-instruction.
    #[inline]
    pub const fn byte(self) -> Option<u8> {
        let number = self.facts().number;
        if number <= u8::MAX as u16 { Some(number as u8) } else { None }
    }

    /// The inverse of [`Opcode::byte`].
    pub fn from_byte(byte: u8) -> Option<Self> {
        let found = FACTS.binary_search_by_key(&u16::from(byte), |facts| facts.number);
        found.ok().map(|index| Self::ALL[index])
    }

    /// What the argument stands for.
    #[inline]
    pub const fn operand(self) -> Operand {
        self.facts().operand
    }

    /// The number of two-byte units of inline cache that follow the instruction.
    #[inline]
    pub const fn cache_units(self) -> u32 {
        self.facts().cache_units as u32
    }

    /// The name and the number of units of each field of the inline cache.
    pub const fn cache_fields(self) -> &'static [(&'static str, u8)] {
        self.facts().cache_fields
    }

    /// How much the stack grows, on the way to the instruction's target if `jumps`.
    #[inline]
    pub fn stack_effect(self, arg: u32, jumps: bool) -> i64 {
        let [base, per_unit, if_odd, per_256, on_jump] = self.facts().effect.map(i64::from);
        let arg = i64::from(arg);
        base + per_unit * arg
            + if_odd * (arg & 1)
            + per_256 * (arg >> 8)
            + on_jump * i64::from(jumps)
    }

    /// Whether the next instruction can run after this one.
    #[inline]
    pub fn falls_through(self) -> bool {
        !self.is(Class::GOTO | Class::EXIT)
    }

    /// Whether the argument names a cell, which is not by its slot until the frame is laid out.
    pub fn works_on_cell(self) -> bool {
        self.is(Class::CELL)
    }

    #[inline]
    pub(super) fn class(self) -> Class {
        CLASSES[self as usize]
    }

    #[inline]
    pub(super) fn is(self, class: Class) -> bool {
        self.class().meets(class)
    }

    const fn classify(self) -> u32 {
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
            PopBlock => Class::POP_BLOCK.0,
            Nop => Class::NOP.0,
            LoadConst | LoadSmallInt => Class::CONSTANT.0,
            Copy => Class::COPY.0,
            PopTop => Class::POP.0,
            Swap => Class::SWAP.0 | Class::PEEPHOLE.0,
            LoadFast | LoadFastLoadFast => Class::LOAD_LOCAL.0,
            StoreFast => Class::STORE_LOCAL.0 | Class::PEEPHOLE.0,
            DeleteFast | LoadFastAndClear => Class::UNBIND_LOCAL.0,
            StoreFastMaybeNull => Class::UNBIND_LOCAL.0 | Class::PSEUDO.0,
            LoadClosure => Class::CELL.0 | Class::PSEUDO.0,
            MakeCell | LoadDeref | StoreDeref | DeleteDeref | LoadFromDictOrDeref => Class::CELL.0,
            BuildTuple | BuildList | BuildSet | LoadGlobal | CompareOp | IsOp | ContainsOp
            | ToBool | UnaryNot | UnaryInvert | UnaryNegative | CallIntrinsic1 | BinaryOp
            | ListAppend | SetAdd => Class::PEEPHOLE.0,
            _ => 0,
        };
        by_operand | by_name
    }
}

impl BinaryOp {
    /// The argument for an operator of the tree, or for its augmented assignment.
    #[inline]
    pub fn of(operator: Operator, in_place: bool) -> Self {
        let forms = match operator {
            Operator::Add => [Self::Add, Self::InplaceAdd],
            Operator::Sub => [Self::Subtract, Self::InplaceSubtract],
            Operator::Mult => [Self::Multiply, Self::InplaceMultiply],
            Operator::MatMult => [Self::MatrixMultiply, Self::InplaceMatrixMultiply],
            Operator::Div => [Self::TrueDivide, Self::InplaceTrueDivide],
            Operator::Mod => [Self::Remainder, Self::InplaceRemainder],
            Operator::Pow => [Self::Power, Self::InplacePower],
            Operator::LShift => [Self::Lshift, Self::InplaceLshift],
            Operator::RShift => [Self::Rshift, Self::InplaceRshift],
            Operator::BitOr => [Self::Or, Self::InplaceOr],
            Operator::BitXor => [Self::Xor, Self::InplaceXor],
            Operator::BitAnd => [Self::And, Self::InplaceAnd],
            Operator::FloorDiv => [Self::FloorDivide, Self::InplaceFloorDivide],
        };
        forms[usize::from(in_place)]
    }
}

const CLASSES: [Class; Opcode::ALL.len()] = {
    let mut classes = [Class::NONE; Opcode::ALL.len()];
    let mut index = 0;
    while index < classes.len() {
        classes[index] = Class(Opcode::ALL[index].classify());
        index += 1;
    }
    classes
};

/// A set of kinds of instruction.
///
/// Each block, and the graph, knows which kinds it may hold, so that a pass can skip it unread.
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
    /// Lets signal handlers and other threads run.
    pub(super) const INTERRUPTIBLE: Self = Self(1 << 7);
    pub(super) const NOP: Self = Self(1 << 8);
    pub(super) const CONSTANT: Self = Self(1 << 9);
    pub(super) const COPY: Self = Self(1 << 10);
    pub(super) const POP: Self = Self(1 << 11);
    pub(super) const SWAP: Self = Self(1 << 12);
    pub(super) const LOAD_LOCAL: Self = Self(1 << 13);
    pub(super) const STORE_LOCAL: Self = Self(1 << 14);
    pub(super) const UNBIND_LOCAL: Self = Self(1 << 15);
    pub(super) const CELL: Self = Self(1 << 16);
    /// Gives way to a real instruction, or to none, once the passes are done with it.
    pub(super) const PSEUDO: Self = Self(1 << 17);
    /// Starts a peephole rule.
    pub(super) const PEEPHOLE: Self = Self(1 << 18);
    /// Has no line. This alone does not follow from the opcode.
    pub(super) const UNLOCATED: Self = Self(1 << 19);

    #[inline]
    pub(super) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub(super) fn remove(&mut self, other: Self) {
        self.0 &= !other.0;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_lead_back_to_their_opcodes() {
        for opcode in Opcode::ALL {
            assert!(opcode.byte().is_none_or(|byte| Opcode::from_byte(byte) == Some(opcode)));
        }
        assert_eq!(Opcode::Jump.byte(), None);
        assert_eq!(Opcode::from_byte(200), None);
    }

    #[test]
    fn effects_follow_the_argument() {
        assert_eq!(Opcode::BuildMap.stack_effect(3, false), -5);
        assert_eq!(Opcode::LoadGlobal.stack_effect(7, false), 2);
        assert_eq!(Opcode::UnpackEx.stack_effect(2 << 8 | 1, false), 3);
        assert_eq!(Opcode::SetupCleanup.stack_effect(0, false), 0);
        assert_eq!(Opcode::SetupCleanup.stack_effect(0, true), 2);
    }
}
