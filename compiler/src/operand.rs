//! What an instruction's argument means, in the words of Python's `dis`.

use pyast::Constant;
use pyast_optimizer::flow::{
    BinaryOp, CodeId, CommonConstant, Const, Intrinsic1, Intrinsic2, Opcode, Operand, SpecialMethod,
};

use crate::{Code, Program};

const OPCODE_WIDTH: usize = 20;
const ARGUMENT_WIDTH: usize = 5;

/// What the arguments of one code object refer to.
#[derive(Clone, Copy)]
pub(crate) struct Referents<'r, 'a> {
    pub(crate) program: &'r Program<'a>,
    pub(crate) file_name: &'r str,
    pub(crate) code: &'r Code<'a>,
    pub(crate) constants: &'r [Const<'a>],
}

impl Referents<'_, '_> {
    /// An instruction as a listing shows it. `target` describes where it jumps to.
    pub(crate) fn instruction(&self, opcode: Opcode, arg: u32, target: Option<String>) -> String {
        let name = opcode.name();
        if opcode.operand() == Operand::None {
            return name.into();
        }
        let width = (OPCODE_WIDTH + ARGUMENT_WIDTH).saturating_sub(name.len().max(OPCODE_WIDTH));
        match target.or_else(|| self.meaning(opcode, arg as usize)).filter(|text| !text.is_empty())
        {
            Some(meaning) => format!("{name:OPCODE_WIDTH$} {arg:width$} ({meaning})"),
            None => format!("{name:OPCODE_WIDTH$} {arg:width$}"),
        }
    }

    /// A code object's `repr()`, with its number in place of an address.
    pub(crate) fn title(&self, id: CodeId) -> String {
        let Code { name, first_line, .. } = self.program[id];
        let (name, file_name) = (printable(name), printable(self.file_name));
        format!("<code object {name} at {:#x}, file \"{file_name}\", line {first_line}>", id.0)
    }

    fn meaning(&self, opcode: Opcode, arg: usize) -> Option<String> {
        let one_of = |texts: &[&str], index: usize| texts.get(index).map(|&text| text.to_owned());
        let variable = |slot: usize| Some(printable(self.code.variables.get(slot)?.name));
        let name = |shift: u32, suffix: &str| {
            Some(
                printable(self.code.names.get(arg >> shift)?)
                    + if arg & 1 == 1 { suffix } else { "" },
            )
        };
        match (opcode, opcode.operand()) {
            (Opcode::LoadGlobal, _) => name(1, " + NULL"),
            (Opcode::LoadAttr, _) => name(1, " + NULL|self"),
            (Opcode::LoadSuperAttr, _) => name(2, " + NULL|self"),
            (_, Operand::Name) => name(0, ""),
            (_, Operand::Constant) => Some(match *self.constants.get(arg)? {
                Const::Code(id) => self.title(id),
                constant => constant.to_string(),
            }),
            (
                Opcode::LoadFastLoadFast
                | Opcode::LoadFastBorrowLoadFastBorrow
                | Opcode::StoreFastLoadFast
                | Opcode::StoreFastStoreFast,
                _,
            ) => Some(format!("{}, {}", variable(arg >> 4)?, variable(arg & 15)?)),
            (_, Operand::Local) => variable(arg),
            (Opcode::CompareOp, _) => {
                let operator = one_of(&["<", "<=", "==", "!=", ">", ">="], arg >> 5)?;
                Some(if arg & 16 == 0 { operator } else { format!("bool({operator})") })
            }
            (Opcode::SetFunctionAttribute, _) => {
                let attributes = ["defaults", "kwdefaults", "annotations", "closure", "annotate"];
                one_of(&attributes, arg.trailing_zeros() as usize)
            }
            (Opcode::ConvertValue, _) => one_of(&["", "str", "repr", "ascii"], arg),
            (Opcode::IsOp, _) => one_of(&["is", "is not"], arg),
            (Opcode::ContainsOp, _) => one_of(&["in", "not in"], arg),
            (Opcode::BinaryOp, _) => one_of(BinaryOp::TEXTS, arg),
            (Opcode::CallIntrinsic1, _) => one_of(Intrinsic1::TEXTS, arg),
            (Opcode::CallIntrinsic2, _) => one_of(Intrinsic2::TEXTS, arg),
            (Opcode::LoadCommonConstant, _) => one_of(CommonConstant::TEXTS, arg),
            (Opcode::LoadSpecial, _) => one_of(SpecialMethod::TEXTS, arg),
            _ => None,
        }
    }
}

/// A built tree's names, and a file's, can hold anything.
fn printable(name: &str) -> String {
    if name.contains(char::is_control) {
        Constant::from(name).repr().to_string()
    } else {
        name.into()
    }
}

/// A code object and those within it, each before its own, as `dis` lists them.
pub(crate) fn nested_order<'c, 'a: 'c>(
    root: CodeId,
    constants: impl Fn(CodeId) -> &'c [Const<'a>],
) -> impl Iterator<Item = CodeId> {
    let mut waiting = vec![root];
    std::iter::from_fn(move || {
        let id = waiting.pop()?;
        waiting.extend(constants(id).iter().rev().filter_map(|constant| match *constant {
            Const::Code(inner) => Some(inner),
            _ => None,
        }));
        Some(id)
    })
}
