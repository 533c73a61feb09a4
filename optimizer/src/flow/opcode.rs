//! What is known about each opcode.

use std::hint::cold_path;

use pyast::Operator;

use super::class::Class;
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
    /// Zero for a pseudo-instruction.
    byte: u8,
    is_real: bool,
    operand: Operand,
    effect: Effect,
    cache_fields: &'static [(&'static str, u8)],
    cache_units: u8,
}

/// How much an instruction makes the stack grow.
struct Effect {
    base: i16,
    /// The bits of the argument that count, and what each unit of those adds.
    counted_bits: u32,
    per_unit: i16,
    per_256: i16,
    on_jump: i16,
}

/// `effect` is the base, then what is added for each unit of the argument, for an odd argument, for
/// each 256 units, and on a jump.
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
    let [base, per_unit, if_odd, per_256, on_jump] = effect;
    assert!(per_unit == 0 || if_odd == 0, "an argument is either a count or has a flag");
    let counted_bits = if if_odd == 0 { u32::MAX } else { 1 };
    let effect = Effect { base, counted_bits, per_unit: per_unit + if_odd, per_256, on_jump };
    let is_real = number <= u8::MAX as u16;
    let byte = if is_real { number as u8 } else { 0 };
    Facts { name, byte, is_real, operand, effect, cache_fields, cache_units }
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
        if self.facts().is_real { Some(self.facts().byte) } else { None }
    }

    /// The inverse of [`Opcode::byte`].
    pub fn from_byte(byte: u8) -> Option<Self> {
        let found =
            FACTS.binary_search_by_key(&(false, byte), |facts| (!facts.is_real, facts.byte));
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
        let Effect { base, counted_bits, per_unit, per_256, on_jump } = self.facts().effect;
        let mut effect = i64::from(base) + i64::from(per_unit) * i64::from(arg & counted_bits);
        if per_256 != 0 {
            cold_path();
            effect += i64::from(per_256) * i64::from(arg >> 8);
        }
        effect + i64::from(on_jump) * i64::from(jumps)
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
