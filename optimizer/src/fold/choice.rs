//! `and`, `or` and conditional expressions, where a constant decides.

use std::{mem, slice};

use pyast::value::truth;
use pyast::{Boolop, Expr};

use super::place::Place;
use super::{Folder, Rule, constant_of};

impl<'a> Folder<'a> {
    /// Rewrites `True and a` to `a`, and `a and False and b` to `a and False`.
    ///
    /// The last operand stays, since it can be the result: `a and True` is not `a`.
    pub(super) fn fold_boolean(&mut self, expr: &mut Expr<'a>, place: Place) {
        let Expr::BoolOp(node) = expr else { return };
        if !self.is_on(Rule::Boolean) || !node.values.iter().any(Expr::is_constant) {
            return;
        }
        let goes_on = node.op == Boolop::And;
        let passes = |operand: &Expr<'_>| constant_of(operand).map(|it| truth(it) == goes_on);
        let decisive = node.values.iter().position(|operand| passes(operand) == Some(false));
        let mut last = decisive.unwrap_or(node.values.len() - 1);
        let mut kept: Vec<usize> =
            (0..last).filter(|&index| passes(&node.values[index]) != Some(true)).collect();
        if kept.is_empty() && place.objection(&node.values[last]).is_some() {
            return;
        }
        if !self.discard_operands(&node.values[last + 1..]) {
            kept.extend(last..node.values.len() - 1);
            last = node.values.len() - 1;
        }
        kept.push(last);
        if kept.len() == node.values.len() {
            return;
        }
        self.rewrite(Rule::Boolean, expr, |this, expr| {
            let Expr::BoolOp(node) = expr else { return };
            let all = mem::take(&mut node.values);
            match kept[..] {
                [only] => *expr = all[only].take(this.arena),
                _ => node.values = this.arena.list(kept.iter().map(|&it| all[it].take(this.arena))),
            }
        });
    }

    /// Rewrites `a if True else b` to `a`.
    pub(super) fn fold_conditional(&mut self, expr: &mut Expr<'a>, place: Place) {
        let Expr::IfExp(node) = expr else { return };
        let Some(holds) = constant_of(&node.test).map(truth) else { return };
        let (live, dead) =
            if holds { (&node.body, &node.orelse) } else { (&node.orelse, &node.body) };
        if self.is_on(Rule::Conditional)
            && place.objection(live).is_none()
            && self.discard_operands(slice::from_ref(dead))
        {
            self.rewrite(Rule::Conditional, expr, |this, expr| {
                if let Expr::IfExp(node) = expr {
                    *expr = if holds { &mut node.body } else { &mut node.orelse }.take(this.arena);
                }
            });
        }
    }
}
