//! The parser: recursive descent for statements, and one precedence loop for expressions.
//!
//! It only decides whether the source is valid, and builds the tree if so. It stops at the first
//! fault, and leaves the explanation to [`crate::diagnose`].

mod call;
mod compound;
mod definition;
mod depth;
mod display;
mod expression;
mod field;
mod import;
mod pattern;
mod scratch;
mod sequence;
mod statement;
mod string;
mod target;

use std::borrow::Cow;

use pyast::{
    Arena, Expr, Mod, ModExpression, ModFunctionType, ModInteractive, ModModule, Span, Version,
    stack,
};

use self::depth::Depth;
use self::scratch::Scratch;
use self::string::StringState;
use crate::failure::{Failure, Reason};
use crate::lexer::{Kind, Lexer, Place};
use crate::literal::{self, LiteralError};
use crate::{Mode, Options, Parsed};

/// Says that parsing stopped. The reason stays in the parser, so that results fit registers.
struct Stopped;

type Parse<T> = Result<T, Stopped>;

struct Parser<'a> {
    lexer: Lexer<'a>,
    arena: &'a Arena,
    scratch: Scratch<'a>,
    strings: StringState<'a>,
    depth: Depth,

    /// Why parsing stopped, unless that is the current token.
    failure: Option<Failure>,
}

/// Parses a source that has no NUL and no carriage return.
pub(crate) fn parse<'a>(
    arena: &'a Arena,
    source: &'a str,
    options: &Options,
) -> Result<Parsed<'a>, Failure> {
    let mut parser = Parser {
        lexer: Lexer::new(source, options),
        arena,
        scratch: Scratch::default(),
        strings: StringState::default(),
        depth: Depth::default(),

        failure: None,
    };
    match stack::guard(|| parser.root()) {
        Ok(tree) => {
            Ok(Parsed { tree, warnings: parser.lexer.warnings, comments: parser.lexer.comments })
        }
        Err(Stopped) => Err(parser.into_failure()),
    }
}

impl<'a> Parser<'a> {
    fn root(&mut self) -> Parse<Mod<'a>> {
        self.lexer.next_line();
        let tree = match self.lexer.options.mode {
            Mode::Exec => self.module()?,
            Mode::Single => self.interactive()?,
            Mode::Eval => {
                let body = self.expressions()?;
                self.end_of_input()?;
                self.arena.node(ModExpression { body })
            }
            Mode::FuncType => self.function_type()?,
        };
        self.check_depth(&tree)?;
        Ok(tree)
    }

    fn module(&mut self) -> Parse<Mod<'a>> {
        let mut siblings = self.depth.open_list();
        while !self.at(Kind::End) {
            self.statement()?;
            self.depth.end_item(&mut siblings);
        }
        self.depth.close_list(siblings);
        let body = self.scratch.statements.finish(0, self.arena);
        let type_ignores = self.arena.list(self.lexer.type_ignores.drain(..));
        Ok(self.arena.node(ModModule { body, type_ignores }))
    }

    fn interactive(&mut self) -> Parse<Mod<'a>> {
        match self.compound_statement()? {
            Some(statement) => self.scratch.statements.push(statement),
            None => self.simple_statements()?,
        }
        self.require(self.at(Kind::Newline))?;
        let rest = &self.lexer.source[self.lexer.token.end..];
        let mut lines = rest.lines().map(|line| line.trim_start_matches([' ', '\t', '\x0c']));
        if lines.any(|line| !line.is_empty() && !line.starts_with('#')) {
            return self.fail(Reason::MultipleStatements);
        }
        if self.lexer.options.comments {
            // Only to collect the comments that are left.
            self.lexer.options.type_comments = false;
            self.lexer.next_line();
        }
        Ok(self.arena.node(ModInteractive { body: self.scratch.statements.finish(0, self.arena) }))
    }

    fn function_type(&mut self) -> Parse<Mod<'a>> {
        self.expect(Kind::LeftParen)?;
        // Plain types come first, then at most one with `*`, then at most one with `**`.
        let mut last_stars = 0;
        while !self.eat(Kind::RightParen) {
            if self.scratch.expressions.mark() > 0 {
                self.expect(Kind::Comma)?;
            }
            let stars =
                if self.eat(Kind::Star) { 1 } else { 2 * u8::from(self.eat(Kind::DoubleStar)) };
            self.require(stars > last_stars || last_stars == 0)?;
            last_stars = stars;
            let argument = self.expression()?;
            self.scratch.expressions.push(argument);
        }
        let argtypes = self.finish_expressions(0);
        self.expect(Kind::Arrow)?;
        let returns = self.expression()?;
        self.end_of_input()?;
        Ok(self.arena.node(ModFunctionType { argtypes, returns }))
    }

    fn end_of_input(&mut self) -> Parse<()> {
        while self.at(Kind::Newline) {
            self.lexer.next_line();
        }
        self.require(self.at(Kind::End))
    }

    #[inline(always)]
    fn kind(&self) -> Kind {
        self.lexer.token.kind
    }

    #[inline(always)]
    fn at(&self, kind: Kind) -> bool {
        self.kind() == kind
    }

    #[inline(always)]
    fn advance(&mut self) {
        self.lexer.advance();
    }

    /// Passes the token if it is of this kind.
    #[inline(always)]
    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.at(kind);
        if found {
            self.advance();
        }
        found
    }

    #[inline(always)]
    fn expect(&mut self, kind: Kind) -> Parse<()> {
        self.require(self.at(kind))?;
        self.advance();
        Ok(())
    }

    #[inline(always)]
    fn expect_newline(&mut self) -> Parse<()> {
        self.require(self.at(Kind::Newline))?;
        self.lexer.next_line();
        Ok(())
    }

    /// Parses what follows a token of this kind, if there is one.
    #[inline(always)]
    fn after<T>(
        &mut self,
        kind: Kind,
        parse: impl FnOnce(&mut Self) -> Parse<T>,
    ) -> Parse<Option<T>> {
        if self.eat(kind) { parse(self).map(Some) } else { Ok(None) }
    }

    /// Where the current token starts.
    #[inline(always)]
    fn start(&self) -> Place {
        self.lexer.token.place
    }

    /// The span from `start` to the end of the last token passed.
    #[inline(always)]
    fn span_from(&self, start: Place) -> Span {
        start.to(self.lexer.token.previous_end)
    }

    /// Passes a name, and returns it.
    #[inline(always)]
    fn identifier(&mut self) -> Parse<&'a str> {
        let name =
            if self.kind() < Kind::UnicodeName { self.lexer.text() } else { self.unicode_name()? };
        self.advance();
        Ok(name)
    }

    #[cold]
    fn unicode_name(&mut self) -> Parse<&'a str> {
        self.require(self.at(Kind::UnicodeName))?;
        Ok(match self.value(literal::normalize(self.lexer.text()))? {
            Cow::Borrowed(name) => name,
            Cow::Owned(name) => self.arena.str(&name),
        })
    }

    #[inline(always)]
    fn type_comment(&mut self) -> Option<&'a str> {
        let text = self.at(Kind::TypeComment).then(|| self.lexer.text())?;
        self.advance();
        Some(text)
    }

    #[inline(always)]
    fn finish_expressions(&mut self, mark: usize) -> &'a mut [Expr<'a>] {
        self.scratch.expressions.finish(mark, self.arena)
    }

    /// The kind of the token after the current one.
    #[cold]
    fn peek(&mut self) -> Kind {
        let checkpoint = self.lexer.checkpoint();
        self.advance();
        let kind = self.kind();
        self.lexer.rewind(&checkpoint);
        kind
    }

    /// Runs `parse`, and goes back to the current token if it stops. It must stay in the line.
    ///
    /// Only statements start an attempt, so no token is read more than twice.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parse<T>) -> Option<T> {
        let (checkpoint, marks) = (self.lexer.checkpoint(), self.scratch.marks());
        let outcome = parse(self).ok();
        if outcome.is_none() {
            self.lexer.rewind(&checkpoint);
            self.scratch.truncate(marks);
            self.strings = StringState::default();
            self.failure = None;
        }
        outcome
    }

    #[inline(always)]
    fn require(&self, condition: bool) -> Parse<()> {
        if !condition {
            std::hint::cold_path();
            return Err(Stopped);
        }
        Ok(())
    }

    #[inline]
    fn has_3_15_syntax(&self) -> bool {
        self.lexer.options.feature_version >= Version::PYTHON_3_15
    }

    /// Stops if the feature version is older than 3.`minor`.
    #[inline]
    fn require_version(&mut self, minor: u8, subject: &'static str) -> Parse<()> {
        let since = Version::new(3, minor);
        if self.lexer.options.feature_version < since {
            return self.fail(Reason::TooNew { subject, since });
        }
        Ok(())
    }

    /// Stops if the current token has no value.
    #[inline]
    fn value<T>(&mut self, value: Result<T, LiteralError>) -> Parse<T> {
        value.or_else(|error| self.fail(Reason::Literal(error)))
    }

    #[cold]
    fn fail<T>(&mut self, reason: Reason) -> Parse<T> {
        let token = &self.lexer.token;
        self.failure = Some(Failure { reason, range: token.start..token.end.max(token.start) });
        Err(Stopped)
    }

    #[cold]
    fn into_failure(self) -> Failure {
        let token = &self.lexer.token;
        match (self.lexer.error, self.failure) {
            (Some(error), _) => {
                Failure { range: error.range.clone(), reason: Reason::Lexer(error) }
            }
            (None, Some(failure)) => failure,
            (None, None) => Failure { reason: Reason::Syntax, range: token.start..token.end },
        }
    }
}
