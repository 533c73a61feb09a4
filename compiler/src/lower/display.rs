//! Lists, tuples, sets and dictionaries, and unpacking into targets.

use std::mem;

use pyast::{Expr, ExprContext, ExprDict, Span};
use pyast_optimizer::flow::{Intrinsic1, MAX_STACK_ITEMS, Opcode};

use super::Lowerer;

/// A long dictionary is built in parts of this many pairs.
const PAIRS_PER_PART: usize = MAX_STACK_ITEMS / 2 + 2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Collection {
    List,
    Tuple,
    Set,
}

impl<'t, 'a> Lowerer<'t, 'a> {
    pub(super) fn sequence(
        &mut self,
        kind: Collection,
        items: &'t [Expr<'a>],
        context: ExprContext,
        span: Span,
    ) {
        match context {
            ExprContext::Load => self.collect(kind, 0, items, None, span),
            ExprContext::Del => self.expressions(items),
            ExprContext::Store => {
                self.unpack(items.len(), items.iter().position(Expr::is_starred), span);
                self.expressions(
                    items
                        .iter()
                        .map(|item| item.as_starred().map_or(item, |starred| &starred.value)),
                );
            }
        }
    }

    pub(super) fn unpack(&mut self, count: usize, star: Option<usize>, span: Span) {
        match star {
            Some(before) => emit!(self, span; UnpackEx((count - before - 1) << 8 | before)),
            None => emit!(self, span; UnpackSequence(count)),
        }
    }

    /// Builds a collection of `pushed` values on the stack, `items`, and the variable `last`.
    pub(super) fn collect(
        &mut self,
        kind: Collection,
        pushed: usize,
        items: &'t [Expr<'a>],
        last: Option<&'a str>,
        span: Span,
    ) {
        let [build, add, extend] = match kind {
            Collection::Set => [Opcode::BuildSet, Opcode::SetAdd, Opcode::SetUpdate],
            _ => [Opcode::BuildList, Opcode::ListAppend, Opcode::ListExtend],
        };
        let count = pushed + items.len() + usize::from(last.is_some());
        let first_added =
            if count > MAX_STACK_ITEMS { Some(0) } else { items.iter().position(Expr::is_starred) };
        let Some(first_added) = first_added else {
            self.expressions(items);
            last.into_iter().for_each(|name| self.load(name, span));
            let build = if kind == Collection::Tuple { Opcode::BuildTuple } else { build };
            return self.unit.code.emit(build, count as u32, span);
        };
        self.expressions(&items[..first_added]);
        self.unit.code.emit(build, (pushed + first_added) as u32, span);
        for item in &items[first_added..] {
            let (value, opcode) =
                item.as_starred().map_or((item, add), |starred| (&starred.value, extend));
            self.expression(value);
            self.unit.code.emit(opcode, 1, span);
        }
        if let Some(name) = last {
            self.load(name, span);
            self.unit.code.emit(add, 1, span);
        }
        if kind == Collection::Tuple {
            emit!(self, span; CallIntrinsic1(Intrinsic1::ListToTuple));
        }
    }

    pub(super) fn dictionary(&mut self, node: &'t ExprDict<'a>) {
        let entries = Entries {
            count: node.keys.len().min(node.values.len()),
            longest_part: PAIRS_PER_PART,
            merge: Opcode::DictUpdate,
            span: node.span,
            adding_span: node.span,
        };
        self.mapping(
            entries,
            |index| node.keys[index].is_some(),
            |this, index| {
                this.expressions(node.keys[index].iter().chain([&node.values[index]]));
            },
        );
    }

    /// Builds a dictionary. `push` pushes an entry's key and value or, unless it `is_pair`, a mapping.
    pub(super) fn mapping(
        &mut self,
        entries: Entries,
        is_pair: impl Fn(usize) -> bool,
        push: impl Fn(&mut Self, usize),
    ) {
        let Entries { count, longest_part, merge, span, adding_span } = entries;
        let (mut next, mut is_first) = (0, true);
        while next < count || is_first {
            let pairs =
                (next..count).take(longest_part).take_while(|&index| is_pair(index)).count();
            let part = next..next + if pairs == 0 && !is_first { 1 } else { pairs };
            next = part.end;
            if 2 * pairs > MAX_STACK_ITEMS {
                emit!(self, adding_span; BuildMap(0));
                for index in part {
                    push(self, index);
                    emit!(self, adding_span; MapAdd(1));
                }
            } else {
                part.for_each(|index| push(self, index));
                if pairs > 0 || is_first {
                    emit!(self, span; BuildMap(pairs));
                }
            }
            if !mem::take(&mut is_first) {
                self.unit.code.emit(merge, 1, span);
            }
        }
    }
}

/// How the entries of a dictionary display, or the keywords of a call, become a dictionary.
pub(super) struct Entries {
    pub(super) count: usize,
    /// The most pairs that go into one part.
    pub(super) longest_part: usize,
    /// What adds a later part, or a mapping, to the first part.
    pub(super) merge: Opcode,
    pub(super) span: Span,
    /// The position of the instructions that build a part pair by pair.
    pub(super) adding_span: Span,
}
