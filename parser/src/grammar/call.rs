//! Calls and subscripts.

use pyast::{Expr, ExprCall, ExprContext, ExprSlice, ExprSubscript, Keyword};

use super::expression::{Binding, is_bare_assignment};
use super::scratch::single;
use super::{Parse, Parser};
use crate::lexer::{Kind, Place};

type Arguments<'a> = (&'a mut [Expr<'a>], &'a mut [Keyword<'a>]);

impl<'a> Parser<'a> {
    #[inline(never)]
    pub(super) fn call(&mut self, func: Expr<'a>, start: Place) -> Parse<Expr<'a>> {
        let (args, keywords) = self.arguments(true)?;
        Ok(self.arena.node(ExprCall { func, args, keywords, span: self.span_from(start) }))
    }

    /// The arguments of a call or a class, with their parentheses.
    #[inline(always)]
    pub(super) fn arguments(&mut self, admits_generator: bool) -> Parse<Arguments<'a>> {
        let opening = self.start();
        self.advance();
        let (args, keywords) = (self.scratch.expressions.mark(), self.scratch.keywords.mark());
        let mut unpacked_keywords = false;
        while !self.at(Kind::RightParen) {
            let start = self.start();
            if self.kind().is_name() && self.lexer.equal_sign_follows() {
                let name = self.identifier()?;
                self.expect(Kind::Equal)?;
                self.keyword(Some(name), start)?;
            } else if self.eat(Kind::DoubleStar) {
                unpacked_keywords = true;
                self.keyword(None, start)?;
            } else if self.at(Kind::Star) {
                self.require(!unpacked_keywords)?;
                let argument = self.starred(Binding::None)?;
                if self.at_comprehension() && admits_generator {
                    self.require(
                        self.scratch.expressions.mark() == args
                            && self.scratch.keywords.mark() == keywords,
                    )?;
                    return Ok((single(self.arena, self.generator(argument, opening)?), &mut []));
                }
                self.scratch.expressions.push(argument);
            } else {
                let argument = self.named_expression()?;
                let no_keywords = self.scratch.keywords.mark() == keywords;
                let is_first = no_keywords && self.scratch.expressions.mark() == args;
                if is_first && self.eat(Kind::RightParen) {
                    return Ok((single(self.arena, argument), &mut []));
                }
                if self.at(Kind::Equal) {
                    self.spaced_keyword(&argument, start)?;
                } else if is_first && admits_generator && self.at_comprehension() {
                    return Ok((single(self.arena, self.generator(argument, opening)?), &mut []));
                } else {
                    self.require(no_keywords)?;
                    self.scratch.expressions.push(argument);
                }
            }
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::RightParen)?;
        Ok((self.finish_expressions(args), self.scratch.keywords.finish(keywords, self.arena)))
    }

    #[inline(always)]
    fn keyword(&mut self, arg: Option<&'a str>, start: Place) -> Parse<()> {
        let value = self.expression()?;
        self.scratch.keywords.push(Keyword { arg, value, span: self.span_from(start) });
        Ok(())
    }

    /// A keyword argument whose name was read as an expression, as the `=` does not touch it.
    #[cold]
    fn spaced_keyword(&mut self, name: &Expr<'a>, start: Place) -> Parse<()> {
        let name = name.as_name().filter(|name| Place::start_of(name.span) == start);
        self.require(name.is_some())?;
        self.advance();
        self.keyword(name.map(|name| name.id), start)
    }

    pub(super) fn subscript(&mut self, value: Expr<'a>, start: Place) -> Parse<Expr<'a>> {
        self.advance();
        let slice_start = self.start();
        let mut slice = self.slice()?;
        if self.at(Kind::Comma) || slice.is_starred() {
            let mark = self.scratch.expressions.mark();
            self.scratch.expressions.push(slice);
            while self.eat(Kind::Comma) && !self.at(Kind::RightBracket) {
                let next = self.slice()?;
                self.scratch.expressions.push(next);
            }
            let elts = self.finish_expressions(mark);
            slice = self.tuple_node(elts, slice_start);
        }
        self.expect(Kind::RightBracket)?;
        let span = self.span_from(start);
        Ok(self.arena.node(ExprSubscript { value, slice, ctx: ExprContext::Load, span }))
    }

    #[inline(always)]
    fn slice(&mut self) -> Parse<Expr<'a>> {
        let start = self.start();
        match self.kind() {
            Kind::Star => self.starred(Binding::None),
            Kind::Colon => self.range(None, start),
            _ => {
                let index = self.named_expression()?;
                if !self.at(Kind::Colon) {
                    return Ok(index);
                }
                self.require(!is_bare_assignment(&index, start))?;
                self.range(Some(index), start)
            }
        }
    }

    /// The rest of a slice, from its first colon.
    fn range(&mut self, lower: Option<Expr<'a>>, start: Place) -> Parse<Expr<'a>> {
        self.advance();
        let upper = self.optional(Self::expression)?;
        let step = self.after(Kind::Colon, |parser| parser.optional(Self::expression))?.flatten();
        Ok(self.arena.node(ExprSlice { lower, upper, step, span: self.span_from(start) }))
    }
}
