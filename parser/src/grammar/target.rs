//! What can be assigned to or deleted. A target is read as an expression, and then converted.

use pyast::{Expr, ExprContext, stack};

use super::expression::{Binding, is_parenthesized};
use super::{Parse, Parser, Stopped};
use crate::lexer::{Kind, Place};

/// Whether the expression is a target that unpacks nothing.
fn is_single_target(expression: &Expr<'_>) -> bool {
    matches!(expression, Expr::Name(_) | Expr::Attribute(_) | Expr::Subscript(_))
}

impl<'a> Parser<'a> {
    /// Gives a target and its parts their context, or stops if it is not one.
    #[inline(always)]
    pub(super) fn make_target(&self, target: &mut Expr<'a>, context: ExprContext) -> Parse<()> {
        match target {
            Expr::Name(name) => name.ctx = context,
            Expr::Attribute(attribute) => attribute.ctx = context,
            _ => return self.make_other_target(target, context),
        }
        Ok(())
    }

    fn make_other_target(&self, target: &mut Expr<'a>, context: ExprContext) -> Parse<()> {
        let (ctx, parts): (_, &mut [Expr<'a>]) = match target {
            Expr::Subscript(subscript) => (&mut subscript.ctx, &mut []),
            Expr::Tuple(tuple) => (&mut tuple.ctx, tuple.elts),
            Expr::List(list) => (&mut list.ctx, list.elts),
            Expr::Starred(starred) if context == ExprContext::Store => {
                (&mut starred.ctx, std::slice::from_mut(&mut starred.value))
            }
            _ => return Err(Stopped),
        };
        *ctx = context;
        stack::guard(|| parts.iter_mut().try_for_each(|part| self.make_target(part, context)))
    }

    /// Converts the target of an augmented or annotated assignment.
    pub(super) fn make_single_target(&self, target: &mut Expr<'a>) -> Parse<()> {
        self.require(is_single_target(target))?;
        self.make_target(target, ExprContext::Store)
    }

    /// Converts the target of an annotated assignment that starts at `start`.
    ///
    /// CPython refuses one that merely begins with a target in parentheses, such as `(a).b`.
    pub(super) fn make_annotated_target(&self, target: &mut Expr<'a>, start: Place) -> Parse<()> {
        let mut head = &*target;
        while !is_parenthesized(head, start) {
            head = match head {
                Expr::Attribute(attribute) => &attribute.value,
                Expr::Subscript(subscript) => &subscript.value,
                Expr::Call(call) => &call.func,
                _ => break,
            };
            self.require(!is_parenthesized(head, start) || !is_single_target(head))?;
        }
        self.make_single_target(target)
    }

    /// One target, perhaps starred. It stops before an `in`.
    pub(super) fn target(&mut self, context: ExprContext) -> Parse<Expr<'a>> {
        let floor = Binding::Comparison;
        let mut target =
            if self.at(Kind::Star) { self.starred(floor)? } else { self.above(floor)? };
        self.make_target(&mut target, context)?;
        Ok(target)
    }

    /// What stands between `for` and `in`, and the `in`.
    pub(super) fn loop_target(&mut self) -> Parse<Expr<'a>> {
        let mut target = self.one_or_tuple(|parser| parser.target(ExprContext::Store))?;
        if let Expr::Tuple(tuple) = &mut target {
            tuple.ctx = ExprContext::Store;
        }
        self.expect(Kind::In)?;
        Ok(target)
    }
}
