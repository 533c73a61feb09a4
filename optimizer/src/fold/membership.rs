//! The rules for `in` and `is`, and for what a loop runs through.

use std::mem;

use pyast::{Cmpop, Constant, Expr, ExprTuple, Unaryop};

use super::{Folder, Rule};
use crate::evaluate;

impl<'a> Folder<'a> {
    /// Rewrites `not (a is b)` to `a is not b`, and likewise for `in`.
    ///
    /// `==` and `<` stay as they are: a class may define each comparison on its own.
    pub(super) fn invert_negated_comparison(&mut self, expr: &mut Expr<'a>) {
        let Expr::UnaryOp(negation) = expr else { return };
        let (Unaryop::Not, Expr::Compare(comparison)) = (negation.op, &negation.operand) else {
            return;
        };
        let inverse = match comparison.ops {
            _ if !self.is_on(Rule::NegatedComparison) => return,
            [Cmpop::Is] => Cmpop::IsNot,
            [Cmpop::IsNot] => Cmpop::Is,
            [Cmpop::In] => Cmpop::NotIn,
            [Cmpop::NotIn] => Cmpop::In,
            _ => return,
        };
        self.rewrite(Rule::NegatedComparison, expr, |this, expr| {
            if let Expr::UnaryOp(negation) = expr {
                *expr = negation.operand.take(this.arena);
            }
            if let Expr::Compare(comparison) = expr {
                comparison.ops.fill(inverse);
            }
        });
    }

    /// Makes a display immutable where nothing can get hold of it: `[a, b]` becomes `(a, b)`, and
    /// a set of constants a frozenset.
    pub(super) fn freeze_iterable(&mut self, expr: &mut Expr<'a>) {
        let value = match expr {
            _ if !self.is_on(Rule::Iterable) => return,
            Expr::List(list) if let Some(items) = self.constants_of(list.elts) => {
                Constant::Tuple(items)
            }
            Expr::Set(set) if let Some(items) = self.constants_of(set.elts) => {
                evaluate::frozenset(self.arena, items)
            }
            Expr::List(list) if !list.elts.iter().any(Expr::is_starred) => {
                return self.rewrite(Rule::Iterable, expr, |this, expr| {
                    if let Expr::List(list) = expr {
                        let (elts, ctx, span) = (mem::take(&mut list.elts), list.ctx, list.span);
                        *expr = this.arena.node(ExprTuple { elts, ctx, span });
                    }
                });
            }
            _ => return,
        };
        self.replace(Rule::Iterable, expr, self.constant(value, expr.span()));
    }
}
