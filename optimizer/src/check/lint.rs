//! Warnings for code that is valid, but cannot do what it seems to.

use pyast::{Cmpop, Constant, Expr, ExprCompare, ExprSubscript, StmtAssert};

use super::Checker;
use crate::fold::{evident_type, is_debug};

const MISSED_COMMA: &str = "perhaps you missed a comma?";

impl<'a> Checker<'_, '_, 'a> {
    /// `assert (test, message)`.
    pub(super) fn lint_assertion(&mut self, node: &StmtAssert<'a>) {
        let is_always_true = match &node.test {
            Expr::Tuple(tuple) => !tuple.elts.is_empty(),
            Expr::Constant(constant) => matches!(constant.value, Constant::Tuple([_, ..])),
            _ => false,
        };
        if is_always_true {
            self.warn(node.span, "assertion is always true, perhaps remove parentheses?");
        }
    }

    /// `x is 1`.
    #[inline]
    pub(super) fn lint_identity(&mut self, node: &ExprCompare<'a>) {
        let mut left = &node.left;
        for (op, right) in node.ops.iter().zip(&*node.comparators) {
            if let Cmpop::Is | Cmpop::IsNot = op
                && let Some(literal) = [left, right].into_iter().find(|side| has_no_identity(side))
                && let Some(ty) = evident_type(literal)
            {
                let (used, meant) = if op.is_is() { ("is", "==") } else { ("is not", "!=") };
                return self.warn(
                    node.span,
                    format_args!("\"{used}\" with '{ty}' literal. Did you mean \"{meant}\"?"),
                );
            }
            left = right;
        }
    }

    /// `[(1, 2) (3, 4)]`.
    #[inline]
    pub(super) fn lint_callee(&mut self, callee: &Expr<'a>) {
        if !matches!(callee, Expr::Attribute(_))
            && let Some(ty) = evident_type(callee).filter(|_| !callee.is_lambda())
        {
            self.warn(callee.span(), format_args!("'{ty}' object is not callable; {MISSED_COMMA}"));
        }
    }

    /// `[[1, 2] [3, 4]]`.
    #[inline]
    pub(super) fn lint_subscript(&mut self, node: &ExprSubscript<'a>) {
        let Some(ty) = evident_type(&node.value).filter(|_| node.ctx.is_load()) else { return };
        let span = node.value.span();
        match (ty, evident_type(&node.slice)) {
            ("dict", _) | ("str" | "bytes" | "tuple" | "list", None | Some("int" | "bool")) => {}
            ("str" | "bytes" | "tuple" | "list", Some(index)) => {
                self.warn(
                    span,
                    format_args!(
                        "{ty} indices must be integers or slices, not {index}; {MISSED_COMMA}"
                    ),
                );
            }
            _ => {
                self.warn(span, format_args!("'{ty}' object is not subscriptable; {MISSED_COMMA}"))
            }
        }
    }
}

/// Whether an expression is a literal of which there may be many equal objects.
fn has_no_identity(expr: &Expr<'_>) -> bool {
    let is_constant = |item: &Expr<'_>| item.is_constant() || is_debug(item);
    match expr {
        Expr::Constant(node) => !pyast::value::is_singleton(node.value),
        Expr::Tuple(node) => node.elts.iter().all(is_constant),
        _ => false,
    }
}
