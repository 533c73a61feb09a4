//! Tuples, lists and sets of constants.

use pyast::Constant;

use super::{Folder, loaded_by, vanish};
use crate::evaluate;
use crate::flow::class::Class;
use crate::flow::{Const, Instruction, MAX_STACK_ITEMS, Opcode, Pool};

/// The shortest list or set that is worth filling from one constant.
const MIN_FILLED_ITEMS: usize = 3;

impl<'a> Folder<'_, 'a> {
    /// The tuple of the top `count` operands, if they are constants.
    fn top_as_tuple(&mut self, code: &mut [Instruction], count: usize) -> Option<Const<'a>> {
        let first = self.loads.len().checked_sub(count)?;
        if let Some(&load) = self.loads.get(first) {
            self.settle(code, load as usize);
        }
        tuple_of(self.loads[first..].iter().map(|&load| &code[load as usize]), self.pool)
    }

    pub(super) fn tuple(&mut self, code: &mut [Instruction], index: usize) -> Option<()> {
        let count = Some(code[index].arg as usize).filter(|&count| count <= MAX_STACK_ITEMS)?;
        let tuple = self.top_as_tuple(code, count)?;
        self.consume(code, count);
        self.load(&mut code[index], tuple);
        Some(())
    }

    /// Folds a tuple that is made of a list. One that is only iterated over can stay a list.
    pub(super) fn long_tuple(&mut self, code: &mut [Instruction], index: usize) -> Option<()> {
        match self.take_added(code, index, Opcode::BuildList, Opcode::ListAppend) {
            Some(tuple) => self.load(&mut code[index], tuple),
            None if code.get(index + 1)?.opcode == Opcode::GetIter => code[index].erase(),
            None => return None,
        }
        Some(())
    }

    /// Folds a list or a set that is built item by item, and then only searched or iterated over.
    pub(super) fn long_iterable(&mut self, code: &mut [Instruction], index: usize) -> Option<()> {
        if !is_only_read(code, index) {
            return None;
        }
        let items = match code[index].opcode {
            Opcode::ListAppend => {
                self.take_added(code, index + 1, Opcode::BuildList, Opcode::ListAppend)?
            }
            _ => match self.take_added(code, index + 1, Opcode::BuildSet, Opcode::SetAdd)? {
                Const::Value(Constant::Tuple(items)) => {
                    evaluate::frozenset(self.pool.arena(), items).into()
                }
                _ => return None,
            },
        };
        self.load(&mut code[index], items);
        Some(())
    }

    /// If the instructions before `end` `build` an empty collection and `add` constants to it,
    /// removes them and returns the tuple of those.
    fn take_added(
        &mut self,
        code: &mut [Instruction],
        end: usize,
        build: Opcode,
        add: Opcode,
    ) -> Option<Const<'a>> {
        let mut before = (0..end).rev().filter(|&at| code[at].opcode != Opcode::Nop);
        let mut loads = Vec::new();
        let start = loop {
            let at = before.next()?;
            match (code[at].opcode, code[at].arg) {
                (opcode, 0) if opcode == build => break at,
                (opcode, 1) if opcode == add => {
                    loads.push(before.next().filter(|&at| code[at].opcode.is(Class::CONSTANT))?);
                }
                _ => return None,
            }
        };
        self.settle(code, start);
        let tuple = tuple_of(loads.iter().rev().map(|&load| &code[load]), self.pool)?;
        // A slice cannot be an item of a constant frozenset.
        if build == Opcode::BuildSet && tuple.as_value().is_none() {
            return None;
        }
        code[start..end].iter_mut().filter(|it| it.opcode != Opcode::Nop).for_each(vanish);
        self.loads.clear();
        Some(tuple)
    }

    /// Fills a list or a set from one constant, or, where it is only searched or iterated over,
    /// uses a tuple or a frozenset instead.
    pub(super) fn collection(&mut self, code: &mut [Instruction], index: usize) -> Option<()> {
        let Instruction { opcode, arg, span, .. } = code[index];
        let count = arg as usize;
        let is_only_read = is_only_read(code, index);
        if count > MAX_STACK_ITEMS || (count < MIN_FILLED_ITEMS && !is_only_read) {
            return None;
        }
        let (items, fill) = match (opcode, self.top_as_tuple(code, count)) {
            (Opcode::BuildList, Some(tuple)) => (tuple, Opcode::ListExtend),
            (Opcode::BuildList, None) if is_only_read => {
                code[index].opcode = Opcode::BuildTuple;
                return None;
            }
            (_, Some(Const::Value(Constant::Tuple(items)))) => {
                (evaluate::frozenset(self.pool.arena(), items).into(), Opcode::SetUpdate)
            }
            _ => return None,
        };
        self.consume(code, count);
        if is_only_read {
            self.load(&mut code[index], items);
        } else {
            code[index - 2].span = span;
            code[index - 2].set(opcode, 0);
            self.load(&mut code[index - 1], items);
            code[index].set(fill, 1);
        }
        Some(())
    }
}

/// Whether the result of the instruction at `index` is at once searched or iterated over.
fn is_only_read(code: &[Instruction], index: usize) -> bool {
    code.get(index + 1)
        .is_some_and(|next| matches!(next.opcode, Opcode::GetIter | Opcode::ContainsOp))
}

fn tuple_of<'a, 'c>(
    loads: impl ExactSizeIterator<Item = &'c Instruction> + Clone,
    pool: &Pool<'a>,
) -> Option<Const<'a>> {
    let items = loads.map(|load| loaded_by(load, pool).ok_or(()));
    let values = items.clone().map(|item| item?.as_value().ok_or(()));
    match pool.arena().try_list(values) {
        Ok(values) => Some(Constant::Tuple(values).into()),
        Err(()) => pool.arena().try_list(items).ok().map(|items| Const::Tuple(items)),
    }
}
