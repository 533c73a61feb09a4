//! The constant parts of f-strings.

use pyast::{Constant, Expr, ExprJoinedStr, Span, Str, value};

use super::place::Place;
use super::{Folder, Rule, constant_of};
use crate::evaluate::{self, Evaluated};

fn text_of<'a>(piece: &Expr<'a>) -> Option<Str<'a>> {
    if let Constant::Str(text) = constant_of(piece)? { Some(text) } else { None }
}

/// The text of an f-string or a format spec whose pieces are merged, if it has no field.
pub(super) fn whole_text<'a>(string: &Expr<'a>) -> Option<Str<'a>> {
    match string.as_joined_str().map(|string| &*string.values) {
        Some([]) => Some("".into()),
        Some([only]) => text_of(only),
        Some(_) => None,
        None => text_of(string),
    }
}

impl<'a> Folder<'a> {
    /// Rewrites `f"{1}-{a}"` to `f"1-{a}"`, and `f"{1:02}"` to `"01"`.
    pub(super) fn fold_f_string(&mut self, expr: &mut Expr<'a>, place: Place) {
        self.merge_pieces(expr, |this, expr| {
            let text = this.constant(whole_text(expr)?.into(), expr.span());
            // An f-string is already a literal, except beside `is` and before `%`.
            (!matches!(place, Place::Identity | Place::Format)).then_some(text)
        });
    }

    /// Folds a format spec, which stays an f-string.
    pub(super) fn fold_format_spec(&mut self, spec: &mut Option<Expr<'a>>) {
        let Some(spec) = spec else { return };
        match spec {
            Expr::JoinedStr(string) => self.visit(&mut string.values),
            _ => self.visit(spec),
        }
        self.merge_pieces(spec, |_, _| None);
    }

    /// Turns constant fields into text and joins neighbouring texts. Then `simplify` may give
    /// something to stand for the whole.
    fn merge_pieces(
        &mut self,
        expr: &mut Expr<'a>,
        simplify: impl Fn(&Self, &Expr<'a>) -> Option<Expr<'a>>,
    ) {
        let Expr::JoinedStr(string) = &*expr else { return };
        if !self.is_on(Rule::FString) {
            return;
        }
        let is_constant = |piece: &Expr<'_>| {
            piece.as_formatted_value().is_some_and(|field| field.value.is_constant())
                || text_of(piece).is_some_and(Str::is_empty)
        };
        let has_run =
            string.values.windows(2).any(|pair| pair.iter().all(|it| text_of(it).is_some()));
        let mut texts = Vec::new();
        if has_run || string.values.iter().any(is_constant) {
            texts.extend(string.values.iter().map(|piece| self.text_for(piece)));
        }
        let changes = |(piece, text): (&Expr<'a>, &Option<_>)| text.is_some() && is_constant(piece);
        let merges = has_run || string.values.iter().zip(&texts).any(changes);
        if merges || simplify(self, expr).is_some() {
            self.rewrite(Rule::FString, expr, |this, expr| {
                if let (true, Expr::JoinedStr(string)) = (merges, &mut *expr) {
                    this.join_texts(string, &texts);
                }
                if let Some(simpler) = simplify(this, expr) {
                    *expr = simpler;
                }
            });
        }
    }

    /// The text that a piece always gives.
    fn text_for(&mut self, piece: &Expr<'a>) -> Option<Constant<'a>> {
        match self.evaluate_field(piece) {
            Some(Ok(text)) => Some(text),
            Some(Err(reason)) => {
                self.leave_alone(piece, reason);
                None
            }
            None => text_of(piece).map(Constant::Str),
        }
    }

    fn evaluate_field(&self, piece: &Expr<'a>) -> Option<Evaluated<'a>> {
        let field = piece.as_formatted_value()?;
        let spec = field.format_spec.as_ref().map_or(Some("".into()), whole_text)?;
        let conversion = u8::try_from(field.conversion).ok().map(char::from);
        Some(evaluate::field(self.arena, constant_of(&field.value)?, conversion, spec))
    }

    /// Puts one constant in place of each run of pieces that have a text.
    fn join_texts(&self, string: &mut ExprJoinedStr<'a>, texts: &[Option<Constant<'a>>]) {
        let (mut pieces, mut start) = (Vec::new(), 0);
        for run in texts.chunk_by(|a, b| a.is_some() && b.is_some()) {
            let old = &mut string.values[start..start + run.len()];
            start += run.len();
            let run: Option<Vec<_>> = run.iter().copied().collect();
            match run.and_then(|run| value::sum(self.arena, &run).ok()) {
                Some(text) if !value::truth(text) => {}
                Some(text) => pieces.push(self.constant(text, cover(old, string.span))),
                None => pieces.extend(old.iter_mut().map(|piece| piece.take(self.arena))),
            }
        }
        string.values = self.arena.list(pieces);
    }
}

/// The span from the first piece to the last. Those of a `%` format are not in the source's order,
/// and then it is `whole`.
fn cover(pieces: &[Expr<'_>], whole: Span) -> Span {
    let spans = || pieces.iter().map(Expr::span);
    match (spans().next(), spans().next_back()) {
        (Some(first), Some(last)) if spans().is_sorted_by_key(|it| (it.lineno, it.col_offset)) => {
            Span { lineno: first.lineno, col_offset: first.col_offset, ..last }
        }
        _ => whole,
    }
}
