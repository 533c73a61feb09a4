//! The rules that turn an operation on constants into its value.

use std::iter;

use pyast::value::{self, as_int, bit_length, has_nan};
use pyast::{Constant, Expr, ExprCompare, Operator, Unaryop, stack};

use super::place::Place;
use super::{Folder, Rule, constant_of};
use crate::evaluate::{self, Evaluated, Refusal};

/// The most bits of integers that a run makes: 16 MiB. Each `- 1` after a huge literal copies it.
const MAX_INTEGER_BITS: u64 = 1 << 27;

impl<'a> Folder<'a> {
    /// Replaces an operation by its value, if its operands are constants.
    #[inline]
    pub(super) fn fold_constant(&mut self, expr: &mut Expr<'a>, place: Place) {
        if let Some((rule, outcome)) = self.evaluate(expr) {
            self.settle(rule, expr, place, outcome);
        }
    }

    fn settle(&mut self, rule: Rule, expr: &mut Expr<'a>, place: Place, outcome: Evaluated<'a>) {
        let folded = outcome.and_then(|value| match value {
            // No source spells a NaN's sign, or tells whether two NaNs are one object.
            Constant::Float(_) | Constant::Complex(..) if !self.like_cpython && has_nan(value) => {
                Err(Refusal::Indeterminate)
            }
            Constant::Int(int) if int.as_i64().is_none() && self.has_spent(bit_length(int)) => {
                Err(Refusal::TooLarge)
            }
            _ => Ok(self.constant(value, expr.span())),
        });
        match folded.and_then(|new| place.objection(&new).map_or(Ok(new), Err)) {
            Ok(new) => self.replace(rule, expr, new),
            Err(reason) => self.leave_alone(expr, reason),
        }
    }

    /// Counts a large integer's bits, and tells whether too many have been made.
    fn has_spent(&mut self, bits: u64) -> bool {
        self.integer_bits += bits;
        self.integer_bits > MAX_INTEGER_BITS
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
            Expr::Subscript(node) if let Expr::Slice(slice) = &node.slice => {
                let sequence = constant_of(&node.value)
                    .filter(|_| self.is_on(Rule::Slice) && node.ctx.is_load())?;
                let [lower, upper, step] = [&slice.lower, &slice.upper, &slice.step]
                    .map(|bound| bound.as_ref().map_or(Some(Constant::None), constant_of));
                (Rule::Slice, evaluate::slice(self.arena, sequence, [lower?, upper?, step?]))
            }
            Expr::Compare(node) if node.left.is_constant() && self.is_on(Rule::Comparison) => {
                (Rule::Comparison, comparison(node)?)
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
            self.settle(Rule::PatternNumber, expr, Place::Plain, outcome);
        }
    }

    /// Folds `a + b + c + …` with no partial sums, which would take quadratic memory.
    pub(super) fn fold_sum(&mut self, expr: &mut Expr<'a>, place: Place) {
        let mut terms = Vec::new();
        stack::guard(|| self.gather_terms(expr, place, &mut terms));
        self.add_up(expr, place, &terms);
    }

    /// Folds `expr`, unless it is a sum of like constants. Then they are left in `terms`.
    fn gather_terms(&mut self, expr: &mut Expr<'a>, place: Place, terms: &mut Vec<Constant<'a>>) {
        match expr {
            Expr::BinOp(sum) if sum.op == Operator::Add => {
                stack::guard(|| self.gather_terms(&mut sum.left, Place::Plain, terms));
                self.visit(&mut sum.right);
                if let (Some(&first), Some(term)) = (terms.first(), constant_of(&sum.right))
                    && are_alike(first, term)
                {
                    return terms.push(term);
                }
                self.add_up(&mut sum.left, Place::Plain, terms);
                self.fold_constant(expr, place);
            }
            _ => self.visit(expr),
        }
        terms.clear();
        terms.extend(constant_of(expr));
    }

    fn add_up(&mut self, expr: &mut Expr<'a>, place: Place, terms: &[Constant<'a>]) {
        if terms.len() > 1 {
            self.settle(Rule::Arithmetic, expr, place, value::sum(self.arena, terms));
        }
    }
}

/// The outcome of a chain of comparisons between constants, which stops at the first that fails.
fn comparison<'a>(node: &ExprCompare<'a>) -> Option<Evaluated<'a>> {
    let operands = iter::once(&node.left).chain(&*node.comparators).map(constant_of);
    let operands: Vec<_> = operands.collect::<Option<_>>()?;
    let mut links = operands
        .windows(2)
        .zip(&*node.ops)
        .map(|(pair, &op)| evaluate::compare(pair[0], op, pair[1]));
    Some(links.find(|holds| *holds != Ok(true)).unwrap_or(Ok(true)).map(Constant::Bool))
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
