//! What stands in brackets: groups, tuples, lists, sets, dicts and comprehensions.

use pyast::{
    Comprehension, Expr, ExprContext, ExprDict, ExprDictComp, ExprGeneratorExp, ExprList,
    ExprListComp, ExprSet, ExprSetComp, ExprStarred,
};

use super::expression::{Binding, is_bare_assignment};
use super::scratch::first_and_rest;
use super::{Parse, Parser};
use crate::lexer::{Kind, Place};

/// A dict's key and value. An unpacked dict has no key.
type Entry<'a> = (Option<Expr<'a>>, Expr<'a>);

impl<'a> Parser<'a> {
    #[inline(never)]
    pub(super) fn parenthesized(&mut self) -> Parse<Expr<'a>> {
        let start = self.start();
        self.advance();
        let first = match self.kind() {
            Kind::RightParen => {
                self.advance();
                return Ok(self.tuple_node(&mut [], start));
            }
            Kind::Yield => {
                let inner = self.yield_expression()?;
                return self.expect(Kind::RightParen).map(|()| inner);
            }
            Kind::Star => return self.starred_in_parentheses(start),
            _ => self.named_expression()?,
        };
        if self.at(Kind::Comma) {
            let elts = self.elements(first, Kind::RightParen)?;
            return Ok(self.tuple_node(elts, start));
        }
        if self.eat(Kind::RightParen) { Ok(first) } else { self.generator(first, start) }
    }

    /// A tuple or a generator expression that starts with `*`. Only the latter can unpack an
    /// expression that binds as loosely as a comparison.
    #[cold]
    fn starred_in_parentheses(&mut self, start: Place) -> Parse<Expr<'a>> {
        let star = self.start();
        self.advance();
        let (value, is_tight) = self.unpacked_operand()?;
        let (ctx, span) = (ExprContext::Load, self.span_from(star));
        let first = self.arena.node(ExprStarred { value, ctx, span });
        if !is_tight || !self.at(Kind::Comma) {
            return self.generator(first, start);
        }
        let elts = self.elements(first, Kind::RightParen)?;
        Ok(self.tuple_node(elts, start))
    }

    /// The expression after a `*` or `**`, and whether it binds more tightly than a comparison.
    fn unpacked_operand(&mut self) -> Parse<(Expr<'a>, bool)> {
        if matches!(self.kind(), Kind::Not | Kind::Lambda) {
            return Ok((self.expression()?, false));
        }
        let start = self.start();
        let tight = self.above(Binding::Comparison)?;
        let end = self.start();
        let whole = self.continue_from(tight, start, Binding::None)?;
        Ok((whole, self.start() == end))
    }

    /// The rest of a generator expression whose opening parenthesis is at `start`.
    #[inline(never)]
    pub(super) fn generator(&mut self, elt: Expr<'a>, start: Place) -> Parse<Expr<'a>> {
        let generators = self.comprehensions(&elt, Kind::RightParen)?;
        Ok(self.arena.node(ExprGeneratorExp { elt, generators, span: self.span_from(start) }))
    }

    #[inline(never)]
    pub(super) fn list(&mut self) -> Parse<Expr<'a>> {
        let start = self.start();
        self.advance();
        let elts = if self.eat(Kind::RightBracket) {
            &mut []
        } else {
            let elt = self.star_named_expression()?;
            if self.at_comprehension() {
                let generators = self.comprehensions(&elt, Kind::RightBracket)?;
                let span = self.span_from(start);
                return Ok(self.arena.node(ExprListComp { elt, generators, span }));
            }
            self.elements(elt, Kind::RightBracket)?
        };
        Ok(self.arena.node(ExprList { elts, ctx: ExprContext::Load, span: self.span_from(start) }))
    }

    /// The elements from `first` on, and the closing bracket.
    fn elements(&mut self, first: Expr<'a>, closing: Kind) -> Parse<&'a mut [Expr<'a>]> {
        let elements = self.items_after(first, Self::star_named_expression)?;
        self.expect(closing)?;
        Ok(elements)
    }

    #[inline(never)]
    pub(super) fn dict_or_set(&mut self) -> Parse<Expr<'a>> {
        let start = self.start();
        self.advance();
        if self.eat(Kind::RightBrace) {
            let span = self.span_from(start);
            return Ok(self.arena.node(ExprDict { keys: &mut [], values: &mut [], span }));
        }
        if self.eat(Kind::DoubleStar) {
            let (value, is_tight) = self.unpacked_operand()?;
            if is_tight && !self.at_comprehension() {
                return self.dict((None, value), start);
            }
            self.require(self.has_3_15_syntax())?;
            return self.dict_comprehension(value, None, start);
        }
        let key_start = self.start();
        let key = self.star_named_expression()?;
        if !self.at(Kind::Colon) {
            return self.set(key, start);
        }
        self.require(!key.is_starred() && !is_bare_assignment(&key, key_start))?;
        self.advance();
        let value = self.expression()?;
        if !self.at_comprehension() {
            return self.dict((Some(key), value), start);
        }
        self.dict_comprehension(key, Some(value), start)
    }

    /// Without a `value`, `key` is a mapping to unpack.
    fn dict_comprehension(
        &mut self,
        key: Expr<'a>,
        value: Option<Expr<'a>>,
        start: Place,
    ) -> Parse<Expr<'a>> {
        let generators = self.comprehensions(&key, Kind::RightBrace)?;
        Ok(self.arena.node(ExprDictComp { key, value, generators, span: self.span_from(start) }))
    }

    fn set(&mut self, elt: Expr<'a>, start: Place) -> Parse<Expr<'a>> {
        if self.at_comprehension() {
            let generators = self.comprehensions(&elt, Kind::RightBrace)?;
            return Ok(self.arena.node(ExprSetComp {
                elt,
                generators,
                span: self.span_from(start),
            }));
        }
        let elts = self.elements(elt, Kind::RightBrace)?;
        Ok(self.arena.node(ExprSet { elts, span: self.span_from(start) }))
    }

    fn dict(&mut self, (mut key, mut value): Entry<'a>, start: Place) -> Parse<Expr<'a>> {
        let keys = self.scratch.optional_expressions.mark();
        let values = self.scratch.expressions.mark();
        let mut siblings = self.depth.open_list();
        loop {
            self.scratch.optional_expressions.push(key);
            self.scratch.expressions.push(value);
            if !self.eat(Kind::Comma) || self.at(Kind::RightBrace) {
                break;
            }
            (key, value) = self.entry()?;
            self.depth.end_item(&mut siblings);
        }
        self.depth.close_list(siblings);
        self.expect(Kind::RightBrace)?;
        let keys = self.scratch.optional_expressions.finish(keys, self.arena);
        let values = self.finish_expressions(values);
        Ok(self.arena.node(ExprDict { keys, values, span: self.span_from(start) }))
    }

    #[inline(always)]
    fn entry(&mut self) -> Parse<Entry<'a>> {
        if self.eat(Kind::DoubleStar) {
            return Ok((None, self.above(Binding::Comparison)?));
        }
        let key = self.expression()?;
        self.expect(Kind::Colon)?;
        Ok((Some(key), self.expression()?))
    }

    #[inline(always)]
    pub(super) fn at_comprehension(&self) -> bool {
        matches!(self.kind(), Kind::For | Kind::Async)
    }

    /// The `for` clauses after `element`, and the closing bracket.
    fn comprehensions(
        &mut self,
        element: &Expr<'a>,
        closing: Kind,
    ) -> Parse<&'a mut [Comprehension<'a>]> {
        self.require(!element.is_starred() || self.has_3_15_syntax())?;
        let (first, mut rest) = (self.comprehension()?, Vec::new());
        while !self.eat(closing) {
            rest.push(self.comprehension()?);
        }
        Ok(first_and_rest(self.arena, first, rest))
    }

    fn comprehension(&mut self) -> Parse<Comprehension<'a>> {
        let is_async = self.eat(Kind::Async).into();
        self.expect(Kind::For)?;
        let target = self.loop_target()?;
        let iter = self.above(Binding::Conditional)?;
        let mark = self.scratch.expressions.mark();
        while self.eat(Kind::If) {
            let condition = self.above(Binding::Conditional)?;
            self.scratch.expressions.push(condition);
        }
        Ok(Comprehension { target, iter, ifs: self.finish_expressions(mark), is_async })
    }
}
