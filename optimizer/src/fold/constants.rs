//! The rules that turn an operation on constants into its value.

use pyast::value::{self, as_int};
use pyast::{Constant, Expr, Operator, Unaryop, stack};

use super::{Folder, Rule, constant_of};
use crate::evaluate::{self, Evaluated};

impl<'a> Folder<'a> {
    /// Replaces an operation by its value, if its operands are constants.
    pub(super) fn fold_constant(&mut self, expr: &mut Expr<'a>) {
        if let Some((rule, outcome)) = self.evaluate(expr) {
            self.settle(rule, expr, outcome);
        }
    }

    fn settle(&mut self, rule: Rule, expr: &mut Expr<'a>, outcome: Evaluated<'a>) {
        match outcome {
            Ok(value) => self.replace(rule, expr, self.constant(value, expr.span())),
            Err(reason) => self.leave_alone(expr, reason),
        }
    }

    /// The outcome of an operation whose operands are constants, and the rule that gives it.
    fn evaluate(&self, expr: &Expr<'a>) -> Option<(Rule, Evaluated<'a>)> {
        Some(match expr {
            Expr::UnaryOp(_) | Expr::BinOp(_) if self.is_on(Rule::Arithmetic) => {
                (Rule::Arithmetic, self.arithmetic(expr)?)
            }
            Expr::Tuple(tuple) if self.is_on(Rule::Tuple) && tuple.ctx.is_load() => {
                (Rule::Tuple, Ok(Constant::Tuple(self.constants_of(tuple.elts)?)))
            }
            Expr::Subscript(node) if self.is_on(Rule::Subscript) && node.ctx.is_load() => {
                let (sequence, index) = (constant_of(&node.value)?, constant_of(&node.slice)?);
                (Rule::Subscript, evaluate::subscript(self.arena, sequence, index))
            }
            Expr::Name(name)
                if name.id == "__debug__" && self.is_on(Rule::Debug) && name.ctx.is_load() =>
            {
                (Rule::Debug, Ok(self.debug.into()))
            }
            _ => return None,
        })
    }

    fn arithmetic(&self, expr: &Expr<'a>) -> Option<Evaluated<'a>> {
        Some(match expr {
            Expr::UnaryOp(node) => {
                let operand = match constant_of(&node.operand)? {
                    // `~True` warns, and CPython folds it all the same.
                    Constant::Bool(flag) if self.like_cpython && node.op == Unaryop::Invert => {
                        i64::from(flag).into()
                    }
                    operand => operand,
                };
                evaluate::unary(self.arena, node.op, operand)
            }
            Expr::BinOp(node) => {
                let (left, right) = (constant_of(&node.left)?, constant_of(&node.right)?);
                evaluate::binary(self.arena, left, node.op, right)
            }
            _ => return None,
        })
    }

    /// The values of expressions that are all constants.
    pub(super) fn constants_of(&self, items: &[Expr<'a>]) -> Option<&'a [Constant<'a>]> {
        let values = items.iter().map(|item| constant_of(item).unwrap_or(Constant::None));
        items.iter().all(Expr::is_constant).then(|| &*self.arena.list(values))
    }

    /// Folds the sign of a number in a pattern, and the sum that spells a complex one.
    pub(super) fn fold_pattern_number(&mut self, expr: &mut Expr<'a>) {
        if let Expr::BinOp(sum) = expr {
            stack::guard(|| self.fold_pattern_number(&mut sum.left));
        }
        if let Some(outcome) = self.arithmetic(expr) {
            self.settle(Rule::PatternNumber, expr, outcome);
        }
    }

    /// Folds `a + b + c + …` with no partial sums, which would take quadratic memory.
    pub(super) fn fold_sum(&mut self, expr: &mut Expr<'a>) {
        let mut terms = Vec::new();
        self.gather_terms(expr, &mut terms);
        self.add_up(expr, &terms);
    }

    /// Folds `expr`, unless it is a sum of like constants. Then they are left in `terms`.
    fn gather_terms(&mut self, expr: &mut Expr<'a>, terms: &mut Vec<Constant<'a>>) {
        match expr {
            Expr::BinOp(sum) if sum.op == Operator::Add => {
                stack::guard(|| self.gather_terms(&mut sum.left, terms));
                self.visit(&mut sum.right);
                if let (Some(&first), Some(term)) = (terms.first(), constant_of(&sum.right))
                    && are_alike(first, term)
                {
                    return terms.push(term);
                }
                self.add_up(&mut sum.left, terms);
                self.fold_constant(expr);
            }
            _ => self.visit(expr),
        }
        terms.clear();
        terms.extend(constant_of(expr));
    }

    fn add_up(&mut self, expr: &mut Expr<'a>, terms: &[Constant<'a>]) {
        if terms.len() > 1 {
            self.settle(Rule::Arithmetic, expr, value::sum(self.arena, terms));
        }
    }
}

/// Whether [`value::sum`] takes both.
fn are_alike(a: Constant<'_>, b: Constant<'_>) -> bool {
    match (a, b) {
        (Constant::Str(_), Constant::Str(_))
        | (Constant::Bytes(_), Constant::Bytes(_))
        | (Constant::Tuple(_), Constant::Tuple(_)) => true,
        _ => as_int(a).is_some() && as_int(b).is_some(),
    }
}
