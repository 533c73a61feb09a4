//! Dropping docstrings, and keeping other strings from becoming one.

use std::mem;

use pyast::{Span, Stmt};

use super::f_string::whole_text;
use super::{Folder, Rule, one_line};

/// Whether a body starts with a docstring.
pub(super) fn starts(body: &[Stmt<'_>]) -> bool {
    pyast::docstring_of(body).is_some()
}

impl<'a> Folder<'a> {
    /// Folds the body of a module, class or function.
    pub(super) fn fold_documented(&mut self, body: &mut &'a mut [Stmt<'a>]) {
        let mut has_docstring = starts(body);
        if has_docstring && self.is_on(Rule::Docstring) {
            self.drop_docstring(body);
            has_docstring = false;
        }
        if !self.like_cpython && self.is_on(Rule::FString) {
            self.unwrap_text(body);
        }
        self.visit(body);
        self.remove_dead_code(body, has_docstring);
        if !has_docstring
            && starts(body)
            && let [Stmt::Expr(first), ..] = body
        {
            // An f-string is never a docstring.
            let text = first.value.take(self.arena);
            let span = if self.like_cpython { first.span } else { text.span() };
            first.value = self.build().joined_str().values([text]).span(span).finish();
        }
    }

    /// Takes a leading text out of its f-string. That is no rewrite, as it is usually put back.
    fn unwrap_text(&self, body: &mut [Stmt<'a>]) {
        if let [Stmt::Expr(first), ..] = body
            && first.value.is_joined_str()
            && let Some(text) = whole_text(&first.value)
        {
            first.value = self.constant(text.into(), first.value.span());
        }
    }

    fn drop_docstring(&mut self, body: &mut &'a mut [Stmt<'a>]) {
        let span = body[0].span();
        let after = if body.len() == 1 { "pass" } else { "" };
        self.record(Rule::Docstring, span, || {
            (body[0].as_expr().map(|text| one_line(&text.value)).unwrap_or_default(), after.into())
        });
        if let [only] = body {
            let Span { lineno, col_offset, .. } = span;
            let width_of_pass = Span::new(lineno, col_offset, lineno, col_offset.saturating_add(4));
            let span = if self.like_cpython { width_of_pass } else { span };
            *only = self.build().pass().span(span).finish();
        } else {
            *body = &mut mem::take(body)[1..];
        }
    }
}
