//! `%` formatting as an f-string.

use std::iter::Peekable;

use pyast::{Constant, Expr, ExprBinOp, ExprFormattedValue, Operator, Span, Str};

use super::place::Place;
use super::{Folder, Rule, constant_of};

const PERCENT: u32 = '%' as u32;
/// CPython leaves a format whose width or precision has more digits.
const MAX_DIGITS: usize = 2;
/// The place that CPython gives to the text of a converted format.
const NOWHERE: Span = Span::new(-1, -1, -1, -1);

enum Piece {
    Text(Vec<u32>),
    Field { conversion: char, spec: String },
}

impl<'a> Folder<'a> {
    /// Rewrites `"%-5s is %r" % (a, b)` to `f"{a!s:5} is {b!r}"`.
    pub(super) fn convert_percent_format(&mut self, expr: &mut Expr<'a>, place: Place) {
        if let Expr::BinOp(node) = expr
            && node.op == Operator::Mod
            && self.is_on(Rule::PercentFormat)
            && place.takes_f_string()
            && let Some(pieces) = pieces(&node.left, &node.right)
        {
            self.rewrite(Rule::PercentFormat, expr, |this, expr| {
                if let Expr::BinOp(node) = expr {
                    *expr = this.f_string(node, pieces);
                }
            });
            self.fold_f_string(expr, place);
        }
    }

    fn f_string(&self, node: &mut ExprBinOp<'a>, pieces: Vec<Piece>) -> Expr<'a> {
        let place = if self.like_cpython { NOWHERE } else { node.left.span() };
        let mut arguments =
            node.right.as_tuple_mut().into_iter().flat_map(|tuple| &mut *tuple.elts);
        let values = pieces.into_iter().filter_map(|piece| match piece {
            Piece::Text(points) => {
                Some(self.constant(Str::from_code_points(self.arena, &points)?.into(), place))
            }
            Piece::Field { conversion, spec } => {
                let value = arguments.next()?.take(self.arena);
                let format_spec =
                    (!spec.is_empty()).then(|| self.constant(self.arena.str(&spec).into(), place));
                let (span, conversion) = (value.span(), conversion as _);
                Some(self.arena.node(ExprFormattedValue { value, conversion, format_spec, span }))
            }
        });
        self.build().joined_str().values(values).span(node.span).finish()
    }
}

/// A quick test. `preprocess` makes an f-string only of a node that passes it.
#[inline]
pub(crate) fn may_become_f_string(node: &ExprBinOp<'_>) -> bool {
    node.op == Operator::Mod && node.left.is_constant() && node.right.is_tuple()
}

/// Whether CPython compiles `node` as an f-string.
pub(super) fn becomes_f_string(node: &ExprBinOp<'_>) -> bool {
    node.op == Operator::Mod && pieces(&node.left, &node.right).is_some()
}

/// The pieces of `format % arguments`, if it has only `%s`, `%r` and `%a`, and a value for each.
fn pieces(format: &Expr<'_>, arguments: &Expr<'_>) -> Option<Vec<Piece>> {
    let (Constant::Str(format), Expr::Tuple(arguments)) = (constant_of(format)?, arguments) else {
        return None;
    };
    let (mut points, mut pieces, mut fields) = (format.code_points().peekable(), Vec::new(), 0);
    while let Some(point) = points.next() {
        if point == PERCENT && points.next_if_eq(&PERCENT).is_none() {
            pieces.push(field(&mut points)?);
            fields += 1;
        } else if let Some(Piece::Text(text)) = pieces.last_mut() {
            text.push(point);
        } else {
            pieces.push(Piece::Text(vec![point]));
        }
    }
    let fits = fields == arguments.elts.len() && !arguments.elts.iter().any(Expr::is_starred);
    fits.then_some(pieces)
}

/// Reads what follows a `%`: flags, a width, a precision and the conversion.
fn field(points: &mut Peekable<impl Iterator<Item = u32>>) -> Option<Piece> {
    let mut take = |choices: &str, most: usize| -> String {
        let is_choice = |&point: &u32| char::from_u32(point).is_some_and(|c| choices.contains(c));
        std::iter::from_fn(|| char::from_u32(points.next_if(is_choice)?)).take(most).collect()
    };
    let (flags, width) = (take("-+ #0", usize::MAX), take("0123456789", MAX_DIGITS));
    let align = if width.is_empty() || flags.contains('-') { "" } else { ">" };
    let spec = match take(".", 1).as_str() {
        "" => format!("{align}{width}"),
        _ => format!("{align}{width}.{}", take("0123456789", MAX_DIGITS).parse().unwrap_or(0)),
    };
    Some(Piece::Field { conversion: take("sra", 1).pop()?, spec })
}
