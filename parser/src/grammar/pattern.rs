//! The `match` statement and its patterns.

use pyast::{
    Constant, Expr, ExprBinOp, ExprUnaryOp, MatchCase, Pattern, PatternMatchAs, PatternMatchClass,
    PatternMatchMapping, PatternMatchOr, PatternMatchSequence, PatternMatchSingleton,
    PatternMatchStar, PatternMatchValue, Stmt, StmtMatch, Unaryop, stack,
};

use super::expression::operator;
use super::{Parse, Parser};
use crate::lexer::{Kind, Place};

impl<'a> Parser<'a> {
    /// The `match` statement that starts here, unless the word is only a name.
    #[inline(never)]
    pub(super) fn match_statement(&mut self) -> Parse<Option<Stmt<'a>>> {
        let start = self.start();
        let Some(subject) = self.attempt(Self::match_header) else { return Ok(None) };
        self.lexer.next_line();
        self.expect(Kind::Indent)?;
        let mut cases = vec![self.case()?];
        while !self.at(Kind::Dedent) {
            cases.push(self.case()?);
        }
        self.lexer.leave_dedent();
        self.require_version(10, "Pattern matching is")?;
        let (cases, span) = (self.arena.list(cases), self.span_from(start));
        Ok(Some(self.arena.node(StmtMatch { subject, cases, span })))
    }

    fn match_header(&mut self) -> Parse<Expr<'a>> {
        self.advance();
        let subject = self.one_or_tuple(Self::star_named_expression)?;
        self.expect(Kind::Colon)?;
        self.require(self.at(Kind::Newline) && !subject.is_starred())?;
        Ok(subject)
    }

    fn case(&mut self) -> Parse<MatchCase<'a>> {
        self.expect(Kind::Case)?;
        let start = self.start();
        let mut pattern = self.maybe_star_pattern()?;
        if self.at(Kind::Comma) {
            let patterns = self.patterns_after(pattern)?;
            pattern = self.sequence_node(patterns, start);
        }
        self.require(!pattern.is_match_star())?;
        let guard = self.after(Kind::If, Self::named_expression)?;
        Ok(MatchCase { pattern, guard, body: self.suite()? })
    }

    /// `first` and the patterns after it, with commas between them and perhaps one at the end.
    fn patterns_after(&mut self, first: Pattern<'a>) -> Parse<&'a mut [Pattern<'a>]> {
        let mut patterns = vec![first];
        while self.eat(Kind::Comma) && self.kind().starts_expression() {
            patterns.push(self.maybe_star_pattern()?);
        }
        Ok(self.arena.list(patterns))
    }

    fn sequence_node(&self, patterns: &'a mut [Pattern<'a>], start: Place) -> Pattern<'a> {
        self.arena.node(PatternMatchSequence { patterns, span: self.span_from(start) })
    }

    fn maybe_star_pattern(&mut self) -> Parse<Pattern<'a>> {
        let start = self.start();
        if !self.eat(Kind::Star) {
            return self.pattern();
        }
        let name = self.capture_or_wildcard()?;
        Ok(self.arena.node(PatternMatchStar { name, span: self.span_from(start) }))
    }

    fn pattern(&mut self) -> Parse<Pattern<'a>> {
        let start = self.start();
        let mut pattern = stack::guard(|| self.closed_pattern())?;
        if self.at(Kind::Pipe) {
            let mut alternatives = vec![pattern];
            while self.eat(Kind::Pipe) {
                alternatives.push(stack::guard(|| self.closed_pattern())?);
            }
            let (patterns, span) = (self.arena.list(alternatives), self.span_from(start));
            pattern = self.arena.node(PatternMatchOr { patterns, span });
        }
        Ok(match self.after(Kind::As, Self::capture)? {
            None => pattern,
            name => {
                let span = self.span_from(start);
                self.arena.node(PatternMatchAs { pattern: Some(pattern), name, span })
            }
        })
    }

    fn at_wildcard(&self) -> bool {
        self.at(Kind::Name) && self.lexer.text() == "_"
    }

    fn capture(&mut self) -> Parse<&'a str> {
        self.require(!self.at_wildcard())?;
        self.identifier()
    }

    fn capture_or_wildcard(&mut self) -> Parse<Option<&'a str>> {
        let is_wildcard = self.at_wildcard();
        Ok(Some(self.identifier()?).filter(|_| !is_wildcard))
    }

    fn closed_pattern(&mut self) -> Parse<Pattern<'a>> {
        let start = self.start();
        if let Some(value) = self.singleton() {
            self.advance();
            return Ok(self
                .arena
                .node(PatternMatchSingleton { value, span: self.span_from(start) }));
        }
        let value = match self.kind() {
            Kind::LeftParen => return self.sequence_or_group(Kind::RightParen),
            Kind::LeftBracket => return self.sequence_or_group(Kind::RightBracket),
            Kind::LeftBrace => return self.mapping_pattern(),
            kind if kind.is_name() => match self.capture_or_wildcard()? {
                Some(name) if matches!(self.kind(), Kind::Dot | Kind::LeftParen) => {
                    let value = self.attributes_of(self.name_node(name, start), start)?;
                    if self.eat(Kind::LeftParen) {
                        return self.class_pattern(value, start);
                    }
                    value
                }
                name => {
                    let span = self.span_from(start);
                    return Ok(self.arena.node(PatternMatchAs { pattern: None, name, span }));
                }
            },
            _ => self.literal()?,
        };
        Ok(self.arena.node(PatternMatchValue { value, span: self.span_from(start) }))
    }

    fn singleton(&self) -> Option<Constant<'a>> {
        match self.kind() {
            Kind::None => Some(Constant::None),
            Kind::True | Kind::False => Some(self.at(Kind::True).into()),
            _ => None,
        }
    }

    fn attributes_of(&mut self, mut value: Expr<'a>, start: Place) -> Parse<Expr<'a>> {
        while self.at(Kind::Dot) {
            self.depth.add_link();
            value = self.attribute(value, start)?;
        }
        Ok(value)
    }

    /// Strings, a number with an optional sign, or a real number plus or minus an imaginary one.
    fn literal(&mut self) -> Parse<Expr<'a>> {
        if self.kind().starts_string() {
            return self.strings();
        }
        let start = self.start();
        let sign = match self.eat(Kind::Minus) {
            true => Some(Unaryop::USub),
            false => (self.has_3_15_syntax() && self.eat(Kind::Plus)).then_some(Unaryop::UAdd),
        };
        let is_real = !self.at(Kind::Imaginary);
        let mut left = self.number()?;
        if let Some(op) = sign {
            let span = self.span_from(start);
            left = self.arena.node(ExprUnaryOp { op, operand: left, span });
        }
        if !matches!(self.kind(), Kind::Plus | Kind::Minus) {
            return Ok(left);
        }
        let op = operator(self.lexer.text().as_bytes());
        self.advance();
        self.require(is_real && self.at(Kind::Imaginary))?;
        let right = self.number()?;
        Ok(self.arena.node(ExprBinOp { left, op, right, span: self.span_from(start) }))
    }

    fn sequence_or_group(&mut self, closing: Kind) -> Parse<Pattern<'a>> {
        let start = self.start();
        self.advance();
        if self.eat(closing) {
            return Ok(self.sequence_node(&mut [], start));
        }
        let first = self.maybe_star_pattern()?;
        if closing == Kind::RightParen && self.eat(closing) {
            return self.require(!first.is_match_star()).map(|()| first);
        }
        let patterns = self.patterns_after(first)?;
        self.expect(closing)?;
        Ok(self.sequence_node(patterns, start))
    }

    fn mapping_pattern(&mut self) -> Parse<Pattern<'a>> {
        let start = self.start();
        self.advance();
        let (mut keys, mut patterns, mut rest) = (Vec::new(), Vec::new(), None);
        while rest.is_none() && !self.at(Kind::RightBrace) {
            rest = self.after(Kind::DoubleStar, Self::capture)?;
            if rest.is_none() {
                keys.push(self.mapping_key()?);
                self.expect(Kind::Colon)?;
                patterns.push(self.pattern()?);
            }
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::RightBrace)?;
        let (keys, patterns) = (self.arena.list(keys), self.arena.list(patterns));
        Ok(self.arena.node(PatternMatchMapping {
            keys,
            patterns,
            rest,
            span: self.span_from(start),
        }))
    }

    fn mapping_key(&mut self) -> Parse<Expr<'a>> {
        if let Some(value) = self.singleton() {
            return Ok(self.constant(value));
        }
        if !self.kind().is_name() {
            return self.literal();
        }
        let (start, name) = (self.start(), self.name()?);
        self.require(self.at(Kind::Dot))?;
        self.attributes_of(name, start)
    }

    /// The rest of a class pattern, after its opening parenthesis.
    fn class_pattern(&mut self, cls: Expr<'a>, start: Place) -> Parse<Pattern<'a>> {
        let (mut patterns, mut names, mut keyword_patterns) = (Vec::new(), Vec::new(), Vec::new());
        while !self.at(Kind::RightParen) {
            // After a positional pattern, CPython takes `_` for another even if `=` follows.
            let is_positional = self.at_wildcard() && !patterns.is_empty() && names.is_empty();
            if !is_positional && self.kind().is_name() && self.peek() == Kind::Equal {
                names.push(self.identifier()?);
                self.advance();
                keyword_patterns.push(self.pattern()?);
            } else {
                self.require(names.is_empty())?;
                patterns.push(self.pattern()?);
            }
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(Kind::RightParen)?;
        Ok(self.arena.node(PatternMatchClass {
            cls,
            patterns: self.arena.list(patterns),
            kwd_attrs: self.arena.list(names),
            kwd_patterns: self.arena.list(keyword_patterns),
            span: self.span_from(start),
        }))
    }
}
