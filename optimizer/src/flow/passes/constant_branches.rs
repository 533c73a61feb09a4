//! Branches on constants.

use pyast::Constant;

use super::constant_folding::{loaded_by, truth};
use crate::flow::class::Class;
use crate::flow::{Const, Graph, Instruction, Opcode, Pool};

/// Decides each test of a constant, turns `is None` into the jumps made for it, and loads small
/// integers without the pool.
pub fn fold_branches(graph: &mut Graph, pool: &mut Pool<'_>) {
    let wanted = if pool.has_small_int { Class::CONSTANT } else { Class::TESTED_CONSTANT };
    graph.for_each_holding(wanted, |graph, block| {
        let code = graph.instructions_mut(block);
        let mut added = Class::NONE;
        for index in 0..code.len() {
            if code[index].opcode.is(Class::CONSTANT) {
                added |= fold_at(&mut code[index..], pool);
            }
        }
        graph.note(block, added);
        if added != Class::NONE {
            graph.known.loaded_constants = 0;
            graph.rewire(block);
        }
    });
}

/// Looks at the uses of the constant that `code` starts with. Returns what it adds to the block.
#[inline]
fn fold_at(mut code: &mut [Instruction], pool: &mut Pool<'_>) -> Class {
    let Some(constant) = loaded_by(&code[0], pool) else { return Class::NONE };
    let mut added = Class::NONE;
    if let Some(value) = constant.as_small_int() {
        // The first constant stays in the pool in any case.
        if code[0].opcode == Opcode::LoadConst && code[0].arg > 0 {
            added = Class::CONSTANT;
        }
        code[0].set(Opcode::LoadSmallInt, value);
    } else {
        // The copy of a constant is as good as the constant.
        while code.get(1).is_some_and(|next| (next.opcode, next.arg) == (Opcode::Copy, 1)) {
            code = &mut code[1..];
        }
    }
    let [load, user, rest @ ..] = code else { return added };
    added
        | match user.opcode {
            Opcode::PopJumpIfFalse | Opcode::PopJumpIfTrue => {
                load.erase();
                decide(user, truth(constant) == (user.opcode == Opcode::PopJumpIfTrue))
            }
            Opcode::JumpIfFalse | Opcode::JumpIfTrue => {
                decide(user, truth(constant) == (user.opcode == Opcode::JumpIfTrue))
            }
            Opcode::ToBool => {
                load.erase();
                user.set(Opcode::LoadConst, pool.add(Constant::Bool(truth(constant))));
                Class::NOP | Class::CONSTANT_OPERAND | Class::UNUSED_VALUE
            }
            Opcode::IsOp if matches!(constant, Const::Value(Constant::None)) => {
                fuse_none_test(load, user, rest);
                Class::NOP
            }
            _ => Class::NONE,
        }
}

fn decide(jump: &mut Instruction, is_taken: bool) -> Class {
    if is_taken {
        jump.opcode = Opcode::Jump;
    } else {
        jump.erase();
    }
    Class::NOP | jump.opcode.class()
}

fn fuse_none_test(load: &mut Instruction, test: &mut Instruction, mut rest: &mut [Instruction]) {
    if rest.first().is_some_and(|next| next.opcode == Opcode::ToBool) {
        rest[0].erase();
        rest = &mut rest[1..];
    }
    let Some(jump) = rest.first_mut() else { return };
    let jumps_on_none = match jump.opcode {
        Opcode::PopJumpIfTrue => test.arg == 0,
        Opcode::PopJumpIfFalse => test.arg != 0,
        _ => return,
    };
    jump.opcode = if jumps_on_none { Opcode::PopJumpIfNone } else { Opcode::PopJumpIfNotNone };
    load.erase();
    test.erase();
}

#[cfg(test)]
mod tests {
    use super::super::testing::folds;
    use super::*;

    #[test]
    fn decides_tests_of_constants() {
        folds(
            fold_branches,
            "a: LOAD_CONST 'x'; TO_BOOL; POP_JUMP_IF_TRUE a; RETURN_VALUE",
            "a: NOP; NOP; JUMP a; RETURN_VALUE",
        );
        folds(
            fold_branches,
            "a: LOAD_CONST 0; JUMP_IF_TRUE a; RETURN_VALUE",
            "LOAD_SMALL_INT 0; NOP; RETURN_VALUE",
        );
        folds(
            fold_branches,
            "LOAD_CONST ''; COPY 1; TO_BOOL; RETURN_VALUE",
            "LOAD_CONST ''; NOP; LOAD_CONST False; RETURN_VALUE",
        );
    }

    #[test]
    fn fuses_tests_for_none_only() {
        folds(
            fold_branches,
            "a: LOAD_CONST None; IS_OP 1; TO_BOOL; POP_JUMP_IF_FALSE a; RETURN_VALUE",
            "a: NOP; NOP; NOP; POP_JUMP_IF_NONE a; RETURN_VALUE",
        );
        let other = "a: LOAD_CONST True; IS_OP 0; POP_JUMP_IF_FALSE a; RETURN_VALUE";
        folds(fold_branches, other, other);
    }

    #[test]
    fn small_integers_end_at_255() {
        folds(
            fold_branches,
            "LOAD_CONST 255; LOAD_CONST 256; LOAD_CONST -1; LOAD_CONST True; RETURN_VALUE",
            "LOAD_SMALL_INT 255; LOAD_CONST 256; LOAD_CONST -1; LOAD_CONST True; RETURN_VALUE",
        );
    }
}
