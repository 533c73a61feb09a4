//! Functions, lambdas, classes and type aliases, and their parameters.

use pyast::{
    Arg, Arguments, Expr, ExprContext, ExprLambda, Stmt, StmtAsyncFunctionDef, StmtClassDef,
    StmtFunctionDef, StmtTypeAlias, TypeParam, TypeParamParamSpec, TypeParamTypeVar,
    TypeParamTypeVarTuple,
};

use super::statement::Body;
use super::{Parse, Parser};
use crate::lexer::{Kind, Place};

type Decorators<'a> = &'a mut [Expr<'a>];

/// What parameters belong to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Function,
    Lambda,
}

impl Owner {
    /// The token after the last parameter.
    fn closing(self) -> Kind {
        match self {
            Self::Function => Kind::RightParen,
            Self::Lambda => Kind::Colon,
        }
    }
}

impl<'a> Parser<'a> {
    #[inline(never)]
    pub(super) fn decorated(&mut self) -> Parse<Stmt<'a>> {
        let mark = self.scratch.expressions.mark();
        while self.eat(Kind::At) {
            let decorator = self.named_expression()?;
            self.scratch.expressions.push(decorator);
            self.expect_newline()?;
        }
        let (decorators, start) = (self.finish_expressions(mark), self.start());
        if self.at(Kind::Class) {
            return self.class(decorators);
        }
        let is_async = self.eat(Kind::Async);
        self.function(decorators, start, is_async)
    }

    #[inline(never)]
    pub(super) fn function(
        &mut self,
        decorator_list: Decorators<'a>,
        start: Place,
        is_async: bool,
    ) -> Parse<Stmt<'a>> {
        self.expect(Kind::Def)?;
        let name = self.identifier()?;
        let type_params = self.type_parameters()?;
        self.expect(Kind::LeftParen)?;
        let args = self.parameters(Owner::Function)?;
        self.advance();
        let returns = self.after(Kind::Arrow, Self::expression)?;
        self.expect(Kind::Colon)?;
        let (type_comment, body) = self.function_body()?;
        let span = self.span_from(start);
        macro_rules! definition {
            ($node:ident) => {
                $node { name, args, body, decorator_list, returns, type_comment, type_params, span }
            };
        }
        Ok(match is_async {
            true => self.arena.node(definition!(StmtAsyncFunctionDef)),
            false => self.arena.node(definition!(StmtFunctionDef)),
        })
    }

    /// A function's type comment is after its colon, or alone on the next line.
    #[inline(always)]
    fn function_body(&mut self) -> Parse<(Option<&'a str>, Body<'a>)> {
        if !self.at(Kind::Newline) {
            return Ok((self.type_comment(), self.block()?));
        }
        self.lexer.next_line();
        let type_comment = self.type_comment();
        if type_comment.is_some() {
            self.expect_newline()?;
        }
        Ok((type_comment, self.indented_block()?))
    }

    #[inline(never)]
    pub(super) fn lambda(&mut self) -> Parse<Expr<'a>> {
        // Directly in an f-string's field, the colon would start a format spec.
        self.require(!self.is_directly_in_field())?;
        let start = self.start();
        self.advance();
        let args = self.parameters(Owner::Lambda)?;
        self.advance();
        let body = self.expression()?;
        Ok(self.arena.node(ExprLambda { args, body, span: self.span_from(start) }))
    }

    #[inline(never)]
    pub(super) fn class(&mut self, decorator_list: Decorators<'a>) -> Parse<Stmt<'a>> {
        let start = self.start();
        self.advance();
        let name = self.identifier()?;
        let type_params = self.type_parameters()?;
        let (bases, keywords) =
            if self.at(Kind::LeftParen) { self.arguments(false)? } else { Default::default() };
        let body = self.suite()?;
        let span = self.span_from(start);
        let class = StmtClassDef { name, bases, keywords, body, decorator_list, type_params, span };
        Ok(self.arena.node(class))
    }

    #[inline(never)]
    pub(super) fn type_alias(&mut self) -> Parse<Stmt<'a>> {
        let start = self.start();
        self.advance();
        let mut name = self.name()?;
        self.make_target(&mut name, ExprContext::Store)?;
        let type_params = self.type_parameters()?;
        self.expect(Kind::Equal)?;
        let value = self.expression()?;
        self.require_version(12, "Type statement is")?;
        Ok(self.arena.node(StmtTypeAlias { name, type_params, value, span: self.span_from(start) }))
    }

    /// All the parameters. It stops at the owner's closing token.
    #[inline(always)]
    fn parameters(&mut self, owner: Owner) -> Parse<Arguments<'a>> {
        let (mark, defaults) = (self.scratch.parameters.mark(), self.scratch.expressions.mark());
        let mut posonlyargs: &mut [Arg<'a>] = &mut [];
        loop {
            if self.kind().is_name() {
                match self.parameter_and_default(owner)? {
                    Some(default) => self.scratch.expressions.push(default),
                    None => self.require(self.scratch.expressions.mark() == defaults)?,
                }
            } else if self.at(Kind::Slash) && posonlyargs.is_empty() {
                posonlyargs = self.scratch.parameters.finish(mark, self.arena);
                self.require(!posonlyargs.is_empty())?;
                self.require_version(8, "Positional-only parameters are")?;
                self.advance();
                self.require_separator(owner)?;
            } else {
                break;
            }
        }
        let mut arguments = Arguments {
            posonlyargs,
            args: self.scratch.parameters.finish(mark, self.arena),
            vararg: None,
            kwonlyargs: &mut [],
            kw_defaults: &mut [],
            kwarg: None,
            defaults: self.finish_expressions(defaults),
        };
        if !self.at(owner.closing()) {
            self.starred_parameters(&mut arguments, owner)?;
        }
        Ok(arguments)
    }

    /// The parameters from the first `*` or `**` on.
    #[inline(never)]
    fn starred_parameters(&mut self, arguments: &mut Arguments<'a>, owner: Owner) -> Parse<()> {
        if self.eat(Kind::Star) {
            if self.eat(Kind::Comma) {
                self.require(self.kind().is_name())?;
            } else {
                arguments.vararg = Some(self.variadic_parameter(owner, Self::star_expression)?);
            }
            let mark = self.scratch.parameters.mark();
            let defaults = self.scratch.optional_expressions.mark();
            while self.kind().is_name() {
                let default = self.parameter_and_default(owner)?;
                self.scratch.optional_expressions.push(default);
            }
            arguments.kwonlyargs = self.scratch.parameters.finish(mark, self.arena);
            arguments.kw_defaults = self.scratch.optional_expressions.finish(defaults, self.arena);
        }
        if self.eat(Kind::DoubleStar) {
            arguments.kwarg = Some(self.variadic_parameter(owner, Self::expression)?);
        }
        self.require(self.at(owner.closing()))
    }

    fn variadic_parameter(
        &mut self,
        owner: Owner,
        annotation: fn(&mut Self) -> Parse<Expr<'a>>,
    ) -> Parse<&'a mut Arg<'a>> {
        let mut parameter = self.parameter(owner, annotation)?;
        parameter.type_comment = self.end_parameter(owner)?;
        Ok(self.arena.alloc(parameter))
    }

    /// Pushes a parameter, and returns its default.
    #[inline(always)]
    fn parameter_and_default(&mut self, owner: Owner) -> Parse<Option<Expr<'a>>> {
        let mut parameter = self.parameter(owner, Self::expression)?;
        let default = self.after(Kind::Equal, Self::expression)?;
        parameter.type_comment = self.end_parameter(owner)?;
        self.scratch.parameters.push(parameter);
        Ok(default)
    }

    #[inline(always)]
    fn parameter(
        &mut self,
        owner: Owner,
        annotation: impl FnOnce(&mut Self) -> Parse<Expr<'a>>,
    ) -> Parse<Arg<'a>> {
        let start = self.start();
        let arg = self.identifier()?;
        let annotation = match owner {
            Owner::Function => self.after(Kind::Colon, annotation)?,
            Owner::Lambda => None,
        };
        Ok(Arg { arg, annotation, type_comment: None, span: self.span_from(start) })
    }

    /// Passes the comma after a parameter, and returns the type comment after that.
    #[inline(always)]
    fn end_parameter(&mut self, owner: Owner) -> Parse<Option<&'a str>> {
        let has_comma = self.eat(Kind::Comma);
        let type_comment = if owner == Owner::Function { self.type_comment() } else { None };
        self.require(has_comma || self.at(owner.closing()))?;
        Ok(type_comment)
    }

    fn require_separator(&mut self, owner: Owner) -> Parse<()> {
        if self.at(owner.closing()) { Ok(()) } else { self.expect(Kind::Comma) }
    }

    #[inline(always)]
    fn type_parameters(&mut self) -> Parse<&'a mut [TypeParam<'a>]> {
        Ok(self.after(Kind::LeftBracket, Self::type_parameter_list)?.unwrap_or_default())
    }

    #[cold]
    fn type_parameter_list(&mut self) -> Parse<&'a mut [TypeParam<'a>]> {
        let mut parameters = vec![self.type_parameter()?];
        while self.eat(Kind::Comma) && !self.at(Kind::RightBracket) {
            parameters.push(self.type_parameter()?);
        }
        self.expect(Kind::RightBracket)?;
        self.require_version(12, "Type parameter lists are")?;
        Ok(self.arena.list(parameters))
    }

    fn type_parameter(&mut self) -> Parse<TypeParam<'a>> {
        let (start, first) = (self.start(), self.kind());
        let has_stars = self.eat(Kind::Star) || self.eat(Kind::DoubleStar);
        let name = self.identifier()?;
        let bound = if has_stars { None } else { self.after(Kind::Colon, Self::expression)? };
        let default = if first == Kind::Star { Self::star_expression } else { Self::expression };
        let default_value = self.after(Kind::Equal, default)?;
        if default_value.is_some() {
            self.require_version(13, "Type parameter defaults are")?;
        }
        let span = self.span_from(start);
        Ok(match first {
            Kind::Star => self.arena.node(TypeParamTypeVarTuple { name, default_value, span }),
            Kind::DoubleStar => self.arena.node(TypeParamParamSpec { name, default_value, span }),
            _ => self.arena.node(TypeParamTypeVar { name, bound, default_value, span }),
        })
    }
}
