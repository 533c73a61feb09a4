//! The two import statements.

use pyast::{Alias, Stmt, StmtImport, StmtImportFrom};

use super::scratch::single;
use super::{Parse, Parser};
use crate::lexer::Kind;

impl<'a> Parser<'a> {
    #[inline(never)]
    pub(super) fn import(&mut self) -> Parse<Stmt<'a>> {
        let start = self.start();
        self.advance();
        let names = self.aliases(Self::dotted_name)?;
        Ok(self.arena.node(StmtImport { names, is_lazy: None, span: self.span_from(start) }))
    }

    #[inline(never)]
    pub(super) fn import_from(&mut self) -> Parse<Stmt<'a>> {
        let start = self.start();
        self.advance();
        let mut level = 0;
        while matches!(self.kind(), Kind::Dot | Kind::Ellipsis) {
            level += self.lexer.text().len() as i32;
            self.advance();
        }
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
        if level == 0 && module == Some("__future__") {
            self.diamond_operator |= names.iter().any(|alias| alias.name == "barry_as_FLUFL");
        }
        let span = self.span_from(start);
        Ok(self.arena.node(StmtImportFrom {
            module,
            names,
            level: Some(level),
            is_lazy: None,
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
