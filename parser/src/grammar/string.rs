//! Strings, bytes, f-strings and t-strings, and how neighbouring ones join.

use std::ops::Range;

use pyast::{Constant, Expr, ExprConstant, ExprJoinedStr, ExprTemplateStr, Span};

use super::{Parse, Parser};
use crate::lexer::{Kind, Place, Style};
use crate::literal::{self, LiteralError, Text};
use crate::warning;

#[derive(Default)]
pub(super) struct StringState<'a> {
    /// The literal text since the last field, which becomes one constant.
    run: Option<Run<'a>>,
    /// The value of the run, unless that is borrowed.
    text: Text,
    bytes: Vec<u8>,
    /// How many f-strings are open.
    pub(super) format_depth: usize,
    /// How many brackets are open directly in the innermost field, or 0 outside any.
    pub(super) field_brackets: u32,
    /// Whether the latest `FormatText` is in a format spec.
    pub(super) in_format_spec: bool,
    /// The suspect escapes of the open f-strings, each with the number of lines before it in its text.
    pub(super) late_warnings: Vec<(&'a str, i32)>,
}

struct Run<'a> {
    span: Span,
    kind: Option<&'a str>,
    /// The value, for as long as it is one piece of the source.
    borrowed: Option<&'a str>,
}

impl<'a> Parser<'a> {
    /// One or more string tokens in a row.
    #[inline(never)]
    pub(super) fn strings(&mut self) -> Parse<Expr<'a>> {
        if self.lexer.token.style.has(!Style::RAW) {
            return self.general_strings(self.start());
        }
        let (start, text) = (self.start(), &self.lexer.source[self.lexer.string_body()]);
        self.advance();
        let span = self.span_from(start);
        if self.kind().starts_string() {
            self.require(!self.lexer.token.style.has(Style::BYTES | Style::TEMPLATE))?;
            self.add_verbatim(text, span);
            return self.general_strings(start);
        }
        Ok(self.constant_node(text.into(), span))
    }

    #[inline(never)]
    fn general_strings(&mut self, start: Place) -> Parse<Expr<'a>> {
        if self.lexer.token.style.has(Style::BYTES) {
            return self.bytes();
        }
        let is_template = self.lexer.token.style.has(Style::TEMPLATE);
        let (mark, mut has_format) = (self.scratch.expressions.mark(), false);
        while self.kind().starts_string() {
            let style = self.lexer.token.style;
            self.require(!style.has(Style::BYTES) && style.has(Style::TEMPLATE) == is_template)?;
            if self.at(Kind::FormatStart) {
                has_format = true;
                self.format_string(style)?;
            } else {
                self.add_token_text(self.lexer.string_body())?;
            }
            self.advance();
        }
        if !has_format && let Some(run) = self.take_run() {
            return Ok(self.arena.node(run));
        }
        self.end_run();
        let (values, span) = (self.finish_expressions(mark), self.span_from(start));
        if is_template {
            self.require_version(14, "t-strings are")?;
            return Ok(self.arena.node(ExprTemplateStr { values, span }));
        }
        Ok(self.arena.node(ExprJoinedStr { values, span }))
    }

    /// Adds text that has no escapes to the run.
    #[inline]
    pub(super) fn add_verbatim(&mut self, text: &'a str, span: Span) {
        if self.strings.run.is_none() {
            self.strings.run = Some(Run { span, kind: None, borrowed: Some(text) });
        } else {
            self.buffered_run().push_str(text);
            self.extend_run(span);
        }
    }

    /// Adds the value of `body`, which is part of the current `String` or `FormatText`, to the run.
    #[inline]
    pub(super) fn add_token_text(&mut self, body: Range<usize>) -> Parse<()> {
        let (style, text) = (self.lexer.token.style, &self.lexer.source[body]);
        let span = self.start().to(self.lexer.end_place());
        let is_first = self.strings.run.is_none();
        if style.has_escapes() {
            let before = self.buffered_run().extent();
            let unescaped =
                self.strings.text.push_unescaped(text, self.lexer.options.feature_version);
            self.check_escapes(text, unescaped)?;
            // Text of an f-string that is only line continuations has no place in the tree.
            if self.at(Kind::String) || self.strings.text.extent() != before {
                self.extend_run(span);
            }
        } else {
            self.add_verbatim(text, span);
        }
        if is_first
            && style.has(Style::UNICODE)
            && self.lexer.text().starts_with('u')
            && let Some(run) = &mut self.strings.run
        {
            run.kind = Some("u");
        }
        Ok(())
    }

    /// The buffer, with the value of the run so far in it.
    fn buffered_run(&mut self) -> &mut Text {
        if let Some(text) = self.strings.run.as_mut().and_then(|run| run.borrowed.take()) {
            self.strings.text.push_str(text);
        }
        &mut self.strings.text
    }

    fn extend_run(&mut self, span: Span) {
        let run = self.strings.run.get_or_insert(Run { span, kind: None, borrowed: None });
        run.span = run.span.to(span);
    }

    #[inline(always)]
    pub(super) fn take_run(&mut self) -> Option<ExprConstant<'a>> {
        let Run { span, kind, borrowed } = self.strings.run.take()?;
        let value = borrowed.map_or_else(|| self.strings.text.take(self.arena), Into::into);
        Some(ExprConstant { value: value.into(), kind, span })
    }

    /// Pushes the run as a value of an f-string, unless it is empty.
    pub(super) fn end_run(&mut self) {
        let run = self.take_run();
        self.push_run(run);
    }

    #[inline(always)]
    pub(super) fn push_run(&mut self, run: Option<ExprConstant<'a>>) {
        if let Some(constant) = run
            && !matches!(constant.value, Constant::Str(text) if text.is_empty())
        {
            self.scratch.expressions.push(self.arena.node(constant));
        }
    }

    /// Makes a run of what [`Self::take_run`] returned.
    pub(super) fn reopen_run(&mut self, constant: ExprConstant<'a>) {
        let ExprConstant { value: Constant::Str(value), kind, span } = constant else { return };
        self.strings.run = Some(Run { span, kind, borrowed: value.as_str() });
        if value.as_str().is_none() {
            self.strings.text.push_code_points(value.code_points());
        }
    }

    fn bytes(&mut self) -> Parse<Expr<'a>> {
        let start = self.start();
        // The value, for as long as it is one piece of the source.
        let mut borrowed: &'a [u8] = &[];
        self.strings.bytes.clear();
        while self.kind().starts_string() {
            let style = self.lexer.token.style;
            self.require(style.has(Style::BYTES))?;
            let text = &self.lexer.source[self.lexer.string_body()];
            self.value(if text.is_ascii() { Ok(()) } else { Err(LiteralError::NonAsciiBytes) })?;
            self.strings.bytes.extend_from_slice(borrowed);
            borrowed = if style.has_escapes() {
                let unescaped = literal::unescape_bytes(text, &mut self.strings.bytes);
                self.check_escapes(text, unescaped)?;
                &[]
            } else {
                text.as_bytes()
            };
            self.advance();
        }
        if !self.strings.bytes.is_empty() {
            self.strings.bytes.extend_from_slice(borrowed);
            borrowed = self.arena.slice(&self.strings.bytes);
        }
        Ok(self.constant_node(borrowed.into(), self.span_from(start)))
    }

    /// Stops at a malformed escape in the current token's `text`, or warns of a suspect one.
    #[inline]
    fn check_escapes(
        &mut self,
        text: &'a str,
        unescaped: Result<Option<Range<usize>>, LiteralError>,
    ) -> Parse<()> {
        let Some(suspect) = self.value(unescaped)? else { return Ok(()) };
        let (before, escape) = (&text[..suspect.start], &text[suspect]);
        let lines = before.matches('\n').count() as i32;
        match (self.kind(), escape) {
            // The lexer has warned of a backslash before a brace of an f-string.
            (Kind::FormatText, "{" | "}") => {}
            (Kind::FormatText, _) if !self.strings.in_format_spec => {
                self.strings.late_warnings.push((escape, lines))
            }
            _ => self
                .lexer
                .warnings
                .push(warning::invalid_escape(escape, self.start().line() + lines)),
        }
        Ok(())
    }
}
