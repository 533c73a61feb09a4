//! What binds more loosely than any operator: `:=`, `*`, commas and `yield`.

use pyast::{Expr, ExprContext, ExprNamedExpr, ExprStarred, ExprTuple, ExprYield, ExprYieldFrom};

use super::expression::{Binding, is_parenthesized};
use super::{Parse, Parser};
use crate::lexer::{Kind, Place};

impl<'a> Parser<'a> {
    /// An expression, which may be a bare `name := value`.
    #[inline(always)]
    pub(super) fn named_expression(&mut self) -> Parse<Expr<'a>> {
        let start = self.start();
        let expression = self.expression()?;
        self.maybe_assigned(expression, start)
    }

    #[inline(always)]
    pub(super) fn maybe_assigned(&mut self, target: Expr<'a>, start: Place) -> Parse<Expr<'a>> {
        if self.at(Kind::Walrus) { self.assignment_expression(target, start) } else { Ok(target) }
    }

    #[cold]
    fn assignment_expression(&mut self, mut target: Expr<'a>, start: Place) -> Parse<Expr<'a>> {
        self.require(target.is_name() && !is_parenthesized(&target, start))?;
        self.make_target(&mut target, ExprContext::Store)?;
        self.advance();
        let value = self.expression()?;
        self.require_version(8, "Assignment expressions are")?;
        Ok(self.arena.node(ExprNamedExpr { target, value, span: self.span_from(start) }))
    }

    /// A `*` and what it unpacks.
    #[inline(never)]
    pub(super) fn starred(&mut self, floor: Binding) -> Parse<Expr<'a>> {
        let start = self.start();
        self.advance();
        let value = self.above(floor)?;
        let span = self.span_from(start);
        Ok(self.arena.node(ExprStarred { value, ctx: ExprContext::Load, span }))
    }

    #[inline(always)]
    pub(super) fn star_expression(&mut self) -> Parse<Expr<'a>> {
        if self.at(Kind::Star) { self.starred(Binding::Comparison) } else { self.expression() }
    }

    #[inline(always)]
    pub(super) fn star_named_expression(&mut self) -> Parse<Expr<'a>> {
        if self.at(Kind::Star) {
            self.starred(Binding::Comparison)
        } else {
            self.named_expression()
        }
    }

    /// One expression, or a tuple of them without parentheses.
    pub(super) fn expressions(&mut self) -> Parse<Expr<'a>> {
        self.one_or_tuple(Self::expression)
    }

    #[inline(always)]
    pub(super) fn star_expressions(&mut self) -> Parse<Expr<'a>> {
        self.one_or_tuple(Self::star_expression)
    }

    /// What can be assigned, or stand as a statement or in an f-string's field.
    #[inline(always)]
    pub(super) fn yield_or_star_expressions(&mut self) -> Parse<Expr<'a>> {
        if self.at(Kind::Yield) { self.yield_expression() } else { self.star_expressions() }
    }

    #[inline(always)]
    pub(super) fn one_or_tuple(
        &mut self,
        item: impl Fn(&mut Self) -> Parse<Expr<'a>>,
    ) -> Parse<Expr<'a>> {
        let start = self.start();
        let first = item(self)?;
        if self.at(Kind::Comma) { self.bare_tuple(first, start, item) } else { Ok(first) }
    }

    #[inline(never)]
    fn bare_tuple(
        &mut self,
        first: Expr<'a>,
        start: Place,
        item: impl Fn(&mut Self) -> Parse<Expr<'a>>,
    ) -> Parse<Expr<'a>> {
        let elts = self.items_after(first, item)?;
        Ok(self.tuple_node(elts, start))
    }

    #[inline(always)]
    pub(super) fn tuple_node(&self, elts: &'a mut [Expr<'a>], start: Place) -> Expr<'a> {
        self.arena.node(ExprTuple { elts, ctx: ExprContext::Load, span: self.span_from(start) })
    }

    /// `first` and the items after it, with commas between them and perhaps one at the end.
    #[inline(always)]
    pub(super) fn items_after(
        &mut self,
        first: Expr<'a>,
        item: impl Fn(&mut Self) -> Parse<Expr<'a>>,
    ) -> Parse<&'a mut [Expr<'a>]> {
        let mark = self.scratch.expressions.mark();
        self.scratch.expressions.push(first);
        let mut siblings = self.depth.open_list();
        while self.eat(Kind::Comma) && self.kind().starts_expression() {
            let next = item(self)?;
            self.scratch.expressions.push(next);
            self.depth.end_item(&mut siblings);
        }
        self.depth.close_list(siblings);
        Ok(self.finish_expressions(mark))
    }

    /// What `parse` gives, if an expression starts here.
    #[inline(always)]
    pub(super) fn optional(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Parse<Expr<'a>>,
    ) -> Parse<Option<Expr<'a>>> {
        if self.kind().starts_expression() { parse(self).map(Some) } else { Ok(None) }
    }

    #[inline(never)]
    pub(super) fn yield_expression(&mut self) -> Parse<Expr<'a>> {
        let start = self.start();
        self.advance();
        if let Some(value) = self.after(Kind::From, Self::expression)? {
            return Ok(self.arena.node(ExprYieldFrom { value, span: self.span_from(start) }));
        }
        let value = self.optional(Self::star_expressions)?;
        Ok(self.arena.node(ExprYield { value, span: self.span_from(start) }))
    }
}
