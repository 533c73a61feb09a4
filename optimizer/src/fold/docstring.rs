//! Dropping docstrings, and keeping other strings from becoming one.

use std::mem;

use pyast::{Constant, Span, Stmt};

use super::{Folder, Rule, constant_of, one_line};

/// Whether a body starts with a docstring.
pub(super) fn starts(body: &[Stmt<'_>]) -> bool {
    let first = body.first().and_then(Stmt::as_expr);
    matches!(first.and_then(|first| constant_of(&first.value)), Some(Constant::Str(_)))
}

impl<'a> Folder<'a> {
    /// Folds the body of a module, class or function.
    pub(super) fn fold_documented(&mut self, body: &mut &'a mut [Stmt<'a>]) {
        let mut has_docstring = starts(body);
        if has_docstring && self.is_on(Rule::Docstring) {
            self.drop_docstring(body);
            has_docstring = false;
        }
        self.visit(body);
        if !has_docstring
            && starts(body)
            && let [Stmt::Expr(first), ..] = body
        {
            // An f-string is never a docstring.
            let text = first.value.take(self.arena);
            first.value = self.build().joined_str().values([text]).span(first.span).finish();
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
