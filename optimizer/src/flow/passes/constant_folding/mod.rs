//! Constant folding within a block: operators, tuples, lists and sets.

mod collections;

use std::mem::discriminant;

use pyast::{Constant, Operator, Unaryop, value};

use crate::evaluate;
use crate::flow::class::Class;
use crate::flow::{BinaryOp, Const, Instruction, Intrinsic1, NOWHERE, Opcode, Pool};

/// The length from which a sequence is no longer copied for each term that is added to it.
const LONG_SEQUENCE: usize = 512;

/// The most items that one graph's slices may read, since each in a chain copies the one before.
const MAX_SLICED_ITEMS: usize = 1 << 24;

/// The constant that an instruction loads, if it loads one.
#[inline]
pub(super) fn loaded_by<'a>(instruction: &Instruction, pool: &Pool<'a>) -> Option<Const<'a>> {
    match instruction.opcode {
        Opcode::LoadSmallInt => Some(Constant::from(i64::from(instruction.arg)).into()),
        Opcode::LoadConst => pool.get(instruction.arg),
        _ => None,
    }
}

pub(super) fn truth(constant: Const<'_>) -> bool {
    constant.as_value().is_none_or(evaluate::truth)
}

/// A long concatenation that is put off until its last term, so that time and memory stay linear.
struct Concatenation<'a> {
    /// The index of the instruction that loads it, from a place reserved in the pool.
    load: usize,
    terms: Vec<Constant<'a>>,
}

/// Follows a sweep through a block, and folds the instructions whose operands are constants.
pub(super) struct Folder<'p, 'a> {
    pool: &'p mut Pool<'a>,
    /// The indexes of the loads of the constants that are on top of the stack.
    loads: Vec<u32>,
    concatenations: Vec<Concatenation<'a>>,
    sliced_items: usize,
    pub(super) has_folded: bool,
}

impl<'p, 'a> Folder<'p, 'a> {
    pub(super) fn new(pool: &'p mut Pool<'a>, mut buffer: Vec<u32>) -> Self {
        buffer.clear();
        Self { pool, loads: buffer, concatenations: Vec::new(), sliced_items: 0, has_folded: false }
    }

    pub(super) fn into_buffer(self) -> Vec<u32> {
        self.loads
    }

    /// Moves past an instruction, which is in its final form.
    #[inline]
    pub(super) fn pass(&mut self, opcode: Opcode, index: usize) {
        if opcode.is(Class::CONSTANT) {
            self.loads.push(index as u32);
        } else if opcode != Opcode::Nop {
            self.loads.clear();
        }
    }

    #[inline]
    pub(super) fn end_block(&mut self, code: &mut [Instruction]) {
        self.loads.clear();
        self.settle(code, 0);
    }

    /// Folds the instruction at `index` if it can, and returns what that adds to the block.
    #[inline]
    pub(super) fn fold(&mut self, code: &mut [Instruction], index: usize) -> Class {
        let Instruction { opcode, arg, .. } = code[index];
        let folded = match opcode {
            Opcode::BuildTuple => self.tuple(code, index),
            Opcode::BuildList | Opcode::BuildSet => self.collection(code, index),
            Opcode::CallIntrinsic1 if arg == Intrinsic1::ListToTuple as u32 => {
                self.long_tuple(code, index)
            }
            Opcode::ListAppend | Opcode::SetAdd => self.long_iterable(code, index),
            _ if self.loads.is_empty() => None,
            Opcode::BinaryOp => self.binary(code, index),
            Opcode::UnaryNot => self.unary(code, index, Unaryop::Not),
            Opcode::UnaryInvert => self.unary(code, index, Unaryop::Invert),
            Opcode::UnaryNegative => self.unary(code, index, Unaryop::USub),
            Opcode::CallIntrinsic1 if arg == Intrinsic1::UnaryPositive as u32 => {
                self.unary(code, index, Unaryop::UAdd)
            }
            _ => None,
        };
        if folded.is_none() {
            return Class::NONE;
        }
        self.has_folded = true;
        // The load of a list's or a set's items may have no line.
        let is_filled = matches!(code[index].opcode, Opcode::ListExtend | Opcode::SetUpdate);
        let unlocated = if is_filled { Class::UNLOCATED } else { code[index].class() };
        let next =
            code.get(index + 1).map_or(Class::NONE, |next| Class::of_pair(&code[index], next));
        Class::NOP | Class::CONSTANT | unlocated | next
    }

    /// The operand `depth` places down from the top of the stack, if it is a constant.
    fn operand(&mut self, code: &mut [Instruction], depth: usize) -> Option<Const<'a>> {
        let load = *self.loads.iter().nth_back(depth)? as usize;
        self.settle(code, load);
        loaded_by(&code[load], self.pool)
    }

    /// Removes the loads of the top `count` operands, lines and all.
    fn consume(&mut self, code: &mut [Instruction], count: usize) {
        for load in self.loads.drain(self.loads.len() - count..) {
            vanish(&mut code[load as usize]);
        }
    }

    fn load(&mut self, instruction: &mut Instruction, constant: Const<'a>) {
        match constant.as_small_int() {
            Some(value) => instruction.set(Opcode::LoadSmallInt, value),
            None => instruction.set(Opcode::LoadConst, self.pool.add(constant)),
        }
    }

    fn unary(&mut self, code: &mut [Instruction], index: usize, op: Unaryop) -> Option<()> {
        let operand = self.operand(code, 0)?.as_value()?;
        let result = evaluate::unary(self.pool.arena(), op, operand).ok()?;
        self.consume(code, 1);
        self.load(&mut code[index], result.into());
        Some(())
    }

    fn binary(&mut self, code: &mut [Instruction], index: usize) -> Option<()> {
        let left_load = *self.loads.iter().nth_back(1)? as usize;
        let (op, arena) = (code[index].arg, self.pool.arena());
        let right = self.operand(code, 0)?;
        if op == BinaryOp::Add as u32 && self.put_off(code, left_load, right.as_value()?, index) {
            self.consume(code, 2);
            code[index].set(Opcode::LoadConst, self.pool.reserve());
            return Some(());
        }
        let left = self.operand(code, 1)?.as_value()?;
        let result = match (op == BinaryOp::Subscr as u32, right) {
            (true, Const::Slice(_)) if self.sliced_items > MAX_SLICED_ITEMS => return None,
            (true, Const::Slice(&bounds)) => {
                self.sliced_items += value::length(left).unwrap_or(0);
                value::slice(arena, left, bounds)
            }
            (true, _) => evaluate::subscript(arena, left, right.as_value()?),
            (false, _) => evaluate::binary(arena, left, operator(op)?, right.as_value()?),
        };
        let result = result.ok()?;
        self.consume(code, 2);
        self.load(&mut code[index], result.into());
        Some(())
    }

    /// Notes `right` as a term of a long concatenation, which the instruction at `index` now loads.
    fn put_off(
        &mut self,
        code: &[Instruction],
        left_load: usize,
        right: Constant<'a>,
        index: usize,
    ) -> bool {
        if self.concatenations.last().is_none_or(|last| last.load != left_load) {
            let left = loaded_by(&code[left_load], self.pool).and_then(Const::as_value);
            let is_long = |left: &Constant<'_>| {
                !matches!(left, Constant::FrozenSet(_))
                    && value::length(*left) > Some(LONG_SEQUENCE)
            };
            let Some(left) = left.filter(is_long) else { return false };
            self.concatenations.push(Concatenation { load: left_load, terms: vec![left] });
        }
        let is_alike =
            |it: &&mut Concatenation<'a>| discriminant(&it.terms[0]) == discriminant(&right);
        let Some(concatenation) = self.concatenations.last_mut().filter(is_alike) else {
            return false;
        };
        concatenation.load = index;
        concatenation.terms.push(right);
        true
    }

    /// Computes the concatenations that are loaded from `start` on.
    #[inline]
    fn settle(&mut self, code: &mut [Instruction], start: usize) {
        while let Some(Concatenation { load, terms }) =
            self.concatenations.pop_if(|last| last.load >= start)
        {
            // Sequences of one type can always be added.
            if let (2.., Ok(sum)) = (terms.len(), value::sum(self.pool.arena(), &terms)) {
                code[load].arg = self.pool.fill(code[load].arg, sum.into());
            }
        }
    }
}

fn vanish(instruction: &mut Instruction) {
    instruction.erase();
    instruction.span = NOWHERE;
}

/// The operator that an argument of `BINARY_OP` stands for, unless it works in place.
fn operator(arg: u32) -> Option<Operator> {
    use Operator::*;
    let all = [Add, Sub, Mult, Div, Mod, Pow, LShift, RShift, BitOr, BitXor, BitAnd, FloorDiv];
    all.into_iter().find(|&op| BinaryOp::of(op, false) as u32 == arg)
}

#[cfg(test)]
mod tests {
    use super::super::testing::folds;
    use super::super::{remove_nops, simplify_instructions};

    #[track_caller]
    fn gives(before: &str, after: &str) {
        let [before, after] = [before, after].map(|code| format!("{code}; RETURN_VALUE"));
        let pass = |graph: &mut _, pool: &mut crate::flow::Pool<'_>| {
            simplify_instructions(graph, pool);
            remove_nops(graph);
        };
        folds(pass, &before, &after);
    }

    #[track_caller]
    fn stays(code: &str) {
        gives(code, code);
    }

    #[test]
    fn folds_operators_from_the_inside_out() {
        gives(
            "LOAD_CONST 2; LOAD_CONST 3; UNARY_NEGATIVE; LOAD_CONST 1.5; BINARY_OP 5; BINARY_OP 0",
            "LOAD_CONST -2.5",
        );
        gives("LOAD_CONST 'ab'; LOAD_SMALL_INT 1; BINARY_OP 26", "LOAD_CONST 'b'");
        gives("LOAD_CONST 300; LOAD_CONST 299; BINARY_OP 10", "LOAD_SMALL_INT 1");
    }

    #[test]
    fn leaves_what_raises_or_is_too_large() {
        stays("LOAD_CONST 1; LOAD_CONST 0; BINARY_OP 11");
        stays("LOAD_CONST 2; LOAD_CONST 1000; BINARY_OP 8");
        stays("LOAD_CONST 1; LOAD_FAST 0; BINARY_OP 0");
        stays("LOAD_CONST 1; a: LOAD_CONST 2; BINARY_OP 0; POP_JUMP_IF_TRUE a");
    }

    #[test]
    fn folds_tuples_short_and_long() {
        gives("LOAD_CONST 1; BUILD_TUPLE 0; BUILD_TUPLE 2", "LOAD_CONST (1, ())");
        gives(
            "BUILD_LIST 0; LOAD_CONST 1; LIST_APPEND 1; LOAD_CONST 2; LIST_APPEND 1;
             CALL_INTRINSIC_1 6",
            "LOAD_CONST (1, 2)",
        );
        stays("BUILD_LIST 0; LOAD_FAST 0; LIST_APPEND 1; CALL_INTRINSIC_1 6");
    }

    #[test]
    fn folds_a_long_list_or_set_that_is_only_read() {
        gives(
            "BUILD_LIST 0; LOAD_CONST 1; LIST_APPEND 1; GET_ITER",
            "LOAD_CONST (1,) @-; GET_ITER",
        );
        gives(
            "BUILD_SET 0; LOAD_CONST 1; SET_ADD 1; GET_ITER",
            "LOAD_CONST frozenset({1}) @-; GET_ITER",
        );
        stays("BUILD_LIST 0; LOAD_CONST 'a'; LIST_APPEND 1");
        stays("BUILD_LIST 0; LOAD_FAST 0; LIST_APPEND 1; GET_ITER");
    }

    #[test]
    fn fills_lists_and_sets_from_one_constant() {
        let items = "LOAD_CONST 1; LOAD_CONST 2; LOAD_CONST 1.0";
        gives(
            &format!("{items}; BUILD_LIST 3"),
            "BUILD_LIST 0; LOAD_CONST (1, 2, 1.0) @-; LIST_EXTEND 1",
        );
        gives(
            &format!("{items}; BUILD_SET 3; CONTAINS_OP 0"),
            "LOAD_CONST frozenset({1, 2}); CONTAINS_OP 0",
        );
        gives("LOAD_FAST 0; BUILD_LIST 1; GET_ITER", "LOAD_FAST 0; BUILD_TUPLE 1; GET_ITER");
        stays("LOAD_CONST 1; LOAD_CONST 2; BUILD_LIST 2");
    }

    #[test]
    fn a_long_concatenation_has_the_same_result() {
        let terms = "; LOAD_CONST 'xy'; BINARY_OP 0".repeat(1000);
        let text = "xy".repeat(1000);
        gives(&format!("LOAD_CONST ''{terms}"), &format!("LOAD_CONST '{text}'"));
        gives(&format!("LOAD_CONST ''{terms}; BUILD_TUPLE 1"), &format!("LOAD_CONST ('{text}',)"));
        gives(
            &format!("LOAD_CONST ''{terms}; LOAD_CONST 1; BINARY_OP 0"),
            &format!("LOAD_CONST '{text}'; LOAD_CONST 1; BINARY_OP 0"),
        );
    }
}
