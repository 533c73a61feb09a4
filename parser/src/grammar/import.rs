//! The two import statements.

use pyast::{Alias, Expr, Stmt, StmtImport, StmtImportFrom};

use super::expression::is_parenthesized;
use super::scratch::single;
use super::{Parse, Parser};
use crate::lexer::{Kind, Place};
use crate::warning;

impl<'a> Parser<'a> {
    /// An import after `word`, which was read as an expression and must be `lazy`.
    #[cold]
    pub(super) fn lazy_import(&mut self, word: &Expr<'a>, start: Place) -> Parse<Stmt<'a>> {
        // A name that is only normalized to the word takes more bytes.
        let is_lazy = word.as_name().is_some_and(|name| {
            name.id == "lazy" && name.span.end_col_offset - name.span.col_offset == 4
        });
        self.require(is_lazy && !is_parenthesized(word, start) && self.has_3_15_syntax())?;
        if self.at(Kind::Import) { self.import(start, true) } else { self.import_from(start, true) }
    }

    /// The `is_lazy` field, which versions before 3.15 lack.
    fn laziness(&self, is_lazy: bool) -> Option<i32> {
        self.has_3_15_syntax().then_some(is_lazy.into())
    }

    #[inline(never)]
    pub(super) fn import(&mut self, start: Place, is_lazy: bool) -> Parse<Stmt<'a>> {
        self.advance();
        let names = self.aliases(Self::dotted_name)?;
        let is_lazy = self.laziness(is_lazy);
        Ok(self.arena.node(StmtImport { names, is_lazy, span: self.span_from(start) }))
    }

    #[inline(never)]
    pub(super) fn import_from(&mut self, start: Place, is_lazy: bool) -> Parse<Stmt<'a>> {
        self.advance();
        let mut level = 0;
        while matches!(self.kind(), Kind::Dot | Kind::Ellipsis) {
            level += self.lexer.text().len() as i32;
            self.advance();
        }
        let (module_start, dots_end) = (self.start(), self.lexer.token.previous_end);
        let module =
            if level > 0 && self.at(Kind::Import) { None } else { Some(self.dotted_name()?) };
        self.expect(Kind::Import)?;
        let names_start = self.start();
        let names = if self.eat(Kind::Star) {
            single(self.arena, Alias { name: "*", asname: None, span: self.span_from(names_start) })
        } else if self.eat(Kind::LeftParen) {
            let names = self.aliases(Self::identifier)?;
            self.expect(Kind::RightParen)?;
            names
        } else {
            self.aliases(Self::identifier)?
        };
        if level > 0
            && self.has_3_15_syntax()
            && !is_lazy
            && module == Some("lazy")
            && module_start != dots_end
        {
            self.lexer.warnings.push(warning::misplaced_lazy(level as usize, module_start.line()));
        }
        if level == 0 && module == Some("__future__") {
            self.require(!is_lazy)?;
            self.lexer.diamond_operator |= names.iter().any(|alias| alias.name == "barry_as_FLUFL");
        }
        let span = self.span_from(start);
        Ok(self.arena.node(StmtImportFrom {
            module,
            names,
            level: Some(level),
            is_lazy: self.laziness(is_lazy),
            span,
        }))
    }

    /// One or more names, each perhaps with `as`. A comma may end them only before a parenthesis.
    fn aliases(
        &mut self,
        name: impl Fn(&mut Self) -> Parse<&'a str>,
    ) -> Parse<&'a mut [Alias<'a>]> {
        loop {
            let start = self.start();
            let name = name(self)?;
            let asname = self.after(Kind::As, Self::identifier)?;
            self.scratch.aliases.push(Alias { name, asname, span: self.span_from(start) });
            if !self.eat(Kind::Comma) || self.at(Kind::RightParen) {
                return Ok(self.scratch.aliases.finish(0, self.arena));
            }
        }
    }

    fn dotted_name(&mut self) -> Parse<&'a str> {
        let (start, is_ascii) = (self.lexer.token.start, !self.at(Kind::UnicodeName));
        let mut name = self.identifier()?;
        // The name is borrowed for as long as the source spells it exactly.
        while self.eat(Kind::Dot) {
            let end = self.lexer.token.end;
            let is_verbatim = is_ascii
                && !self.at(Kind::UnicodeName)
                && self.lexer.token.start == start + name.len() + 1;
            let part = self.identifier()?;
            if !is_verbatim {
                return self.joined_name(format!("{name}.{part}"));
            }
            name = &self.lexer.source[start..end];
        }
        Ok(name)
    }

    #[cold]
    fn joined_name(&mut self, mut name: String) -> Parse<&'a str> {
        while self.eat(Kind::Dot) {
            name.extend([".", self.identifier()?]);
        }
        Ok(self.arena.str(&name))
    }
}
