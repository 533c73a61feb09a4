//! The inside of an f-string or a t-string: text, replacement fields and format specs.

use std::mem;

use pyast::{Expr, ExprFormattedValue, ExprInterpolation, ExprJoinedStr};

use super::{Parse, Parser, Stopped};
use crate::lexer::{Kind, MAX_FIELD_DEPTH, MAX_FORMAT_DEPTH, Style, TextContext};
use crate::warning;

/// The `conversion` of a field that has none.
const NO_CONVERSION: i32 = -1;

impl<'a> Parser<'a> {
    /// Pushes the values of one f-string, and leaves its last text as the open run. It stops at the
    /// `FormatEnd`.
    pub(super) fn format_string(&mut self, style: Style) -> Parse<()> {
        self.require(self.strings.format_depth < MAX_FORMAT_DEPTH)?;
        self.strings.format_depth += 1;
        let mark = self.strings.late_warnings.len();
        self.text_and_fields(style, 0)?;
        if self.strings.late_warnings.len() > mark {
            self.give_late_warnings(mark);
        }
        self.strings.format_depth -= 1;
        self.require(self.at(Kind::FormatEnd))
    }

    /// CPython decodes an f-string's text at its end, and counts the lines of warnings from there.
    #[cold]
    fn give_late_warnings(&mut self, mark: usize) {
        let line = self.start().line();
        let late = self.strings.late_warnings.drain(mark..);
        self.lexer.warnings.extend(
            late.map(|(escape, lines)| warning::invalid_escape(escape, line.saturating_add(lines))),
        );
    }

    /// The body of an f-string, or the format spec of a field that is `depth` fields deep.
    fn text_and_fields(&mut self, style: Style, depth: usize) -> Parse<()> {
        let mut context = if depth == 0 { TextContext::Body } else { TextContext::Spec };
        loop {
            self.lexer.format_text(style, context);
            match self.kind() {
                Kind::FormatText => {
                    self.strings.in_format_spec = depth > 0;
                    self.add_token_text(self.lexer.format_text_body())?;
                }
                Kind::LeftBrace => {
                    self.require(depth < MAX_FIELD_DEPTH)?;
                    self.field(style, depth)?;
                    if depth > 0 {
                        context = TextContext::SpecAfterField;
                    }
                }
                _ => return Ok(()),
            }
        }
    }

    pub(super) fn is_directly_in_field(&self) -> bool {
        self.strings.format_depth > 0 && self.lexer.token.brackets == self.strings.field_brackets
    }

    /// Pushes the text before a field, and the field. It stops at the closing brace.
    fn field(&mut self, style: Style, depth: usize) -> Parse<()> {
        let (start, inner_start, offset) =
            (self.start(), self.lexer.end_place(), self.lexer.token.end);
        let before = self.take_run();
        let outer_brackets =
            mem::replace(&mut self.strings.field_brackets, self.lexer.token.brackets);
        self.advance();
        let value = self.yield_or_star_expressions()?;
        self.strings.field_brackets = outer_brackets;

        let expression_end = self.lexer.token.start;
        let shows_source = self.eat(Kind::Equal);
        if shows_source {
            if let Some(before) = before {
                self.reopen_run(before);
            }
            let source = self.without_comments(offset, self.lexer.token.start);
            self.add_verbatim(source, inner_start.to(self.start()));
            self.end_run();
        } else {
            self.push_run(before);
        }

        let mut conversion =
            self.after(Kind::Exclamation, Self::conversion)?.unwrap_or(NO_CONVERSION);
        let format_spec = if self.lexer.starts_format_spec() {
            Some(self.format_spec(style, depth)?)
        } else {
            None
        };
        self.require(self.at(Kind::RightBrace))?;
        if shows_source && conversion == NO_CONVERSION && format_spec.is_none() {
            conversion = b'r'.into();
        }
        let span = start.to(self.lexer.end_place());
        let field = if style.has(Style::TEMPLATE) && depth == 0 {
            let str = self.without_comments(offset, expression_end).into();
            self.arena.node(ExprInterpolation { value, str, conversion, format_spec, span })
        } else {
            self.arena.node(ExprFormattedValue { value, conversion, format_spec, span })
        };
        self.scratch.expressions.push(field);
        Ok(())
    }

    /// The letter after a `!`, which must touch it.
    fn conversion(&mut self) -> Parse<i32> {
        self.require(self.start() == self.lexer.token.previous_end)?;
        match self.identifier()?.as_bytes() {
            &[letter @ (b'a' | b'r' | b's')] => Ok(letter.into()),
            _ => Err(Stopped),
        }
    }

    fn format_spec(&mut self, style: Style, depth: usize) -> Parse<Expr<'a>> {
        let (start, mark) = (self.start(), self.scratch.expressions.mark());
        self.text_and_fields(style, depth + 1)?;
        self.end_run();
        let values = self.finish_expressions(mark);
        Ok(self.arena.node(ExprJoinedStr { values, span: self.span_from(start) }))
    }

    /// Part of a field's source. As in CPython, a `#` is taken for a comment unless the quotes
    /// before it are unpaired.
    fn without_comments(&self, start: usize, end: usize) -> &'a str {
        let source = self.lexer.source.get(start..end).unwrap_or_default();
        if !source.contains('#') {
            return source;
        }
        let (mut kept, mut characters, mut quote) = (String::new(), source.chars(), None);
        while let Some(character) = characters.next() {
            match character {
                '#' if quote.is_none() => kept.extend(characters.find(|&next| next == '\n')),
                '\\' => kept.extend([character].into_iter().chain(characters.next())),
                _ => kept.push(character),
            }
            if quote == Some(character) {
                quote = None;
            } else if quote.is_none() && matches!(character, '"' | '\'') {
                quote = Some(character);
            }
        }
        self.arena.str(&kept)
    }
}
