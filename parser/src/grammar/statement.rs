//! Blocks, and the statements that fit one line.

use pyast::{
    Expr, ExprContext, Stmt, StmtAnnAssign, StmtAssert, StmtAssign, StmtAugAssign, StmtBreak,
    StmtContinue, StmtDelete, StmtExpr, StmtGlobal, StmtNonlocal, StmtPass, StmtRaise, StmtReturn,
    stack,
};

use super::expression::{is_parenthesized, operator};
use super::scratch::single;
use super::{Parse, Parser};
use crate::lexer::{Kind, Place};

pub(super) type Body<'a> = &'a mut [Stmt<'a>];

impl<'a> Parser<'a> {
    /// Pushes a compound statement, or a line of simple ones.
    #[inline(always)]
    pub(super) fn statement(&mut self) -> Parse<()> {
        if !self.at(Kind::Name)
            && let Some(statement) = self.compound_statement()?
        {
            self.scratch.statements.push(statement);
            return Ok(());
        }
        self.simple_statements()?;
        self.expect_newline()
    }

    /// A colon and the block after it.
    #[inline(always)]
    pub(super) fn suite(&mut self) -> Parse<Body<'a>> {
        self.expect(Kind::Colon)?;
        self.block()
    }

    #[inline(always)]
    pub(super) fn block(&mut self) -> Parse<Body<'a>> {
        if !self.at(Kind::Newline) {
            return self.inline_block();
        }
        self.lexer.next_line();
        self.indented_block()
    }

    #[inline(never)]
    fn inline_block(&mut self) -> Parse<Body<'a>> {
        let mark = self.scratch.statements.mark();
        self.simple_statements()?;
        self.expect_newline()?;
        Ok(self.scratch.statements.finish(mark, self.arena))
    }

    #[inline(never)]
    pub(super) fn indented_block(&mut self) -> Parse<Body<'a>> {
        if !stack::has_room() {
            return stack::make_room(|| self.indented_block());
        }
        let mark = self.scratch.statements.mark();
        self.expect(Kind::Indent)?;
        let mut siblings = self.depth.open_list();
        loop {
            self.statement()?;
            self.depth.end_item(&mut siblings);
            if self.at(Kind::Dedent) {
                self.depth.close_list(siblings);
                self.lexer.leave_dedent();
                return Ok(self.scratch.statements.finish(mark, self.arena));
            }
        }
    }

    /// Pushes the statements of a line, and stops before its `Newline`.
    #[inline(always)]
    pub(super) fn simple_statements(&mut self) -> Parse<()> {
        loop {
            let statement = match self.kind() {
                Kind::Name => self.expression_statement()?,
                _ => self.simple_statement()?,
            };
            self.scratch.statements.push(statement);
            if !self.eat(Kind::Semicolon) || self.at(Kind::Newline) {
                return Ok(());
            }
        }
    }

    #[inline(never)]
    fn simple_statement(&mut self) -> Parse<Stmt<'a>> {
        let (arena, start) = (self.arena, self.start());
        Ok(match self.kind() {
            Kind::Return => {
                self.advance();
                let value = self.optional(Self::star_expressions)?;
                arena.node(StmtReturn { value, span: self.span_from(start) })
            }
            Kind::Raise => {
                self.advance();
                let exc = self.optional(Self::expression)?;
                let cause =
                    if exc.is_some() { self.after(Kind::From, Self::expression)? } else { None };
                arena.node(StmtRaise { exc, cause, span: self.span_from(start) })
            }
            Kind::Assert => {
                self.advance();
                let test = self.expression()?;
                let msg = self.after(Kind::Comma, Self::expression)?;
                arena.node(StmtAssert { test, msg, span: self.span_from(start) })
            }
            Kind::Del => {
                self.advance();
                let first = self.target(ExprContext::Del)?;
                let targets = self.items_after(first, |parser| parser.target(ExprContext::Del))?;
                arena.node(StmtDelete { targets, span: self.span_from(start) })
            }
            Kind::Pass => {
                self.advance();
                arena.node(StmtPass { span: self.span_from(start) })
            }
            Kind::Break => {
                self.advance();
                arena.node(StmtBreak { span: self.span_from(start) })
            }
            Kind::Continue => {
                self.advance();
                arena.node(StmtContinue { span: self.span_from(start) })
            }
            Kind::Global => {
                let names = self.declared_names()?;
                arena.node(StmtGlobal { names, span: self.span_from(start) })
            }
            Kind::Nonlocal => {
                let names = self.declared_names()?;
                arena.node(StmtNonlocal { names, span: self.span_from(start) })
            }
            Kind::Import => self.import(start, false)?,
            Kind::From => self.import_from(start, false)?,
            Kind::Type if self.peek().is_name() => self.type_alias()?,
            _ => self.expression_statement()?,
        })
    }

    fn declared_names(&mut self) -> Parse<&'a mut [&'a str]> {
        self.advance();
        let mut names = vec![self.identifier()?];
        while self.eat(Kind::Comma) {
            names.push(self.identifier()?);
        }
        Ok(self.arena.slice(&names))
    }

    /// An expression by itself, or any kind of assignment.
    #[inline(never)]
    fn expression_statement(&mut self) -> Parse<Stmt<'a>> {
        let start = self.start();
        let value = self.yield_or_star_expressions()?;
        match self.kind() {
            Kind::Equal => self.assignment(value, start),
            Kind::AugmentedAssign => self.augmented_assignment(value, start),
            Kind::Colon => self.annotated_assignment(value, start),
            Kind::Import | Kind::From => self.lazy_import(&value, start),
            _ => Ok(self.arena.node(StmtExpr { value, span: self.span_from(start) })),
        }
    }

    #[inline(always)]
    fn assignment(&mut self, mut target: Expr<'a>, start: Place) -> Parse<Stmt<'a>> {
        let mark = self.scratch.expressions.mark();
        let value = loop {
            self.make_target(&mut target, ExprContext::Store)?;
            self.advance();
            let value = self.yield_or_star_expressions()?;
            if !self.at(Kind::Equal) {
                break value;
            }
            self.scratch.expressions.push(std::mem::replace(&mut target, value));
        };
        let targets = if self.scratch.expressions.mark() == mark {
            single(self.arena, target)
        } else {
            self.scratch.expressions.push(target);
            self.finish_expressions(mark)
        };
        let type_comment = self.type_comment();
        Ok(self.arena.node(StmtAssign {
            targets,
            value,
            type_comment,
            span: self.span_from(start),
        }))
    }

    #[inline(never)]
    fn augmented_assignment(&mut self, mut target: Expr<'a>, start: Place) -> Parse<Stmt<'a>> {
        self.make_single_target(&mut target)?;
        let op = operator(self.lexer.text().as_bytes());
        self.advance();
        let value = self.yield_or_star_expressions()?;
        Ok(self.arena.node(StmtAugAssign { target, op, value, span: self.span_from(start) }))
    }

    #[inline(never)]
    fn annotated_assignment(&mut self, mut target: Expr<'a>, start: Place) -> Parse<Stmt<'a>> {
        self.make_annotated_target(&mut target, start)?;
        let simple = (target.is_name() && !is_parenthesized(&target, start)).into();
        self.advance();
        let annotation = self.expression()?;
        let value = self.after(Kind::Equal, Self::yield_or_star_expressions)?;
        let span = self.span_from(start);
        Ok(self.arena.node(StmtAnnAssign { target, annotation, value, simple, span }))
    }
}
