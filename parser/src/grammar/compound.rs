//! The statements that hold blocks, apart from definitions and `match`.

use pyast::{
    ExceptHandler, Expr, ExprContext, Stmt, StmtAsyncFor, StmtAsyncWith, StmtFor, StmtIf, StmtTry,
    StmtTryStar, StmtWhile, StmtWith, Withitem,
};

use super::scratch::{first_and_rest, single};
use super::statement::Body;
use super::{Parse, Parser, Stopped};
use crate::lexer::{Kind, Place};

impl<'a> Parser<'a> {
    /// The compound statement that starts here, if one does.
    #[inline(always)]
    pub(super) fn compound_statement(&mut self) -> Parse<Option<Stmt<'a>>> {
        let start = self.start();
        let statement = match self.kind() {
            Kind::If => self.if_statement(),
            Kind::Def => self.function(&mut [], start, false),
            Kind::Class => self.class(&mut []),
            Kind::At => self.decorated(),
            Kind::For => self.for_statement(start, false),
            Kind::While => self.while_statement(),
            Kind::With => self.with_statement(start, false),
            Kind::Try => self.try_statement(),
            Kind::Async => self.async_statement(),
            Kind::Match => return self.match_statement(),
            _ => return Ok(None),
        };
        statement.map(Some)
    }

    #[inline(never)]
    fn async_statement(&mut self) -> Parse<Stmt<'a>> {
        let start = self.start();
        self.advance();
        match self.kind() {
            Kind::Def => self.function(&mut [], start, true),
            Kind::For => self.for_statement(start, true),
            Kind::With => self.with_statement(start, true),
            _ => Err(Stopped),
        }
    }

    /// An `if`, `elif` or `while`, its condition and its block.
    #[inline(always)]
    fn branch(&mut self) -> Parse<(Place, Expr<'a>, Body<'a>)> {
        let start = self.start();
        self.advance();
        Ok((start, self.named_expression()?, self.suite()?))
    }

    /// The block of an `else` or a `finally`, which is empty if there is none.
    #[inline(always)]
    fn clause(&mut self, keyword: Kind) -> Parse<Body<'a>> {
        Ok(self.after(keyword, Self::suite)?.unwrap_or_default())
    }

    #[inline(never)]
    fn if_statement(&mut self) -> Parse<Stmt<'a>> {
        let (start, test, body) = self.branch()?;
        let orelse =
            if self.at(Kind::Elif) { self.elif_chain()? } else { self.clause(Kind::Else)? };
        Ok(self.arena.node(StmtIf { test, body, orelse, span: self.span_from(start) }))
    }

    /// Nests the branches from the last one outwards, so that a long chain takes no stack.
    #[inline(never)]
    fn elif_chain(&mut self) -> Parse<Body<'a>> {
        let mut branches = Vec::new();
        while self.at(Kind::Elif) {
            self.depth.add_link();
            branches.push(self.branch()?);
        }
        let last = self.clause(Kind::Else)?;
        Ok(branches.into_iter().rfold(last, |orelse, (start, test, body)| {
            let span = self.span_from(start);
            single(self.arena, self.arena.node(StmtIf { test, body, orelse, span }))
        }))
    }

    #[inline(never)]
    fn while_statement(&mut self) -> Parse<Stmt<'a>> {
        let (start, test, body) = self.branch()?;
        let orelse = self.clause(Kind::Else)?;
        Ok(self.arena.node(StmtWhile { test, body, orelse, span: self.span_from(start) }))
    }

    #[inline(never)]
    fn for_statement(&mut self, start: Place, is_async: bool) -> Parse<Stmt<'a>> {
        self.advance();
        let target = self.loop_target()?;
        let iter = self.star_expressions()?;
        self.expect(Kind::Colon)?;
        let type_comment = self.type_comment();
        let body = self.block()?;
        let orelse = self.clause(Kind::Else)?;
        let span = self.span_from(start);
        Ok(match is_async {
            true => {
                self.arena.node(StmtAsyncFor { target, iter, body, orelse, type_comment, span })
            }
            false => self.arena.node(StmtFor { target, iter, body, orelse, type_comment, span }),
        })
    }

    #[inline(never)]
    fn with_statement(&mut self, start: Place, is_async: bool) -> Parse<Stmt<'a>> {
        self.advance();
        // A parenthesis either encloses the items, or only starts the first one's expression.
        let enclosed = self.at(Kind::LeftParen).then(|| {
            self.attempt(|parser| {
                parser.advance();
                let items = parser.with_items()?;
                parser.expect(Kind::RightParen)?;
                parser.expect(Kind::Colon)?;
                parser.require(!is_async || !parser.at(Kind::TypeComment))?;
                Ok(items)
            })
        });
        let items = match enclosed.flatten() {
            Some(items) => items,
            None => {
                let items = self.with_items()?;
                self.expect(Kind::Colon)?;
                items
            }
        };
        let type_comment = self.type_comment();
        let body = self.block()?;
        let span = self.span_from(start);
        Ok(match is_async {
            true => self.arena.node(StmtAsyncWith { items, body, type_comment, span }),
            false => self.arena.node(StmtWith { items, body, type_comment, span }),
        })
    }

    fn with_items(&mut self) -> Parse<&'a mut [Withitem<'a>]> {
        let (first, mut rest) = (self.with_item()?, Vec::new());
        while self.eat(Kind::Comma) && !self.at(Kind::RightParen) {
            rest.push(self.with_item()?);
        }
        Ok(first_and_rest(self.arena, first, rest))
    }

    fn with_item(&mut self) -> Parse<Withitem<'a>> {
        let context_expr = self.expression()?;
        let optional_vars = self.after(Kind::As, |parser| parser.target(ExprContext::Store))?;
        Ok(Withitem { context_expr, optional_vars })
    }

    #[inline(never)]
    fn try_statement(&mut self) -> Parse<Stmt<'a>> {
        let start = self.start();
        self.advance();
        let body = self.suite()?;
        let (mut handlers, mut orelse, mut starred) = Default::default();
        if self.at(Kind::Except) {
            let (first, mut rest) = (self.handler(&mut starred)?, Vec::new());
            while self.at(Kind::Except) {
                rest.push(self.handler(&mut starred)?);
            }
            handlers = first_and_rest(self.arena, first, rest);
            orelse = self.clause(Kind::Else)?;
        } else {
            self.require(self.at(Kind::Finally))?;
        }
        let finalbody = self.clause(Kind::Finally)?;
        let span = self.span_from(start);
        if starred == Some(true) {
            self.require_version(11, "Exception groups are")?;
            return Ok(self.arena.node(StmtTryStar { body, handlers, orelse, finalbody, span }));
        }
        Ok(self.arena.node(StmtTry { body, handlers, orelse, finalbody, span }))
    }

    /// `starred` says whether the handlers before this one are `except*`, as all or none must be.
    fn handler(&mut self, starred: &mut Option<bool>) -> Parse<ExceptHandler<'a>> {
        let start = self.start();
        self.advance();
        let has_star = self.eat(Kind::Star);
        self.require(*starred.get_or_insert(has_star) == has_star)?;
        let (mut r#type, mut name) = (None, None);
        if has_star || !self.at(Kind::Colon) {
            let type_start = self.start();
            let mut caught = self.expression()?;
            if self.at(Kind::Comma) {
                let elts = self.items_after(caught, Self::expression)?;
                caught = self.tuple_node(elts, type_start);
                self.require(self.at(Kind::Colon))?;
                self.require_version(14, "except expressions without parentheses are")?;
            }
            (r#type, name) = (Some(caught), self.after(Kind::As, Self::identifier)?);
        }
        let body = self.suite()?;
        Ok(ExceptHandler { r#type, name, body, span: self.span_from(start) })
    }
}
