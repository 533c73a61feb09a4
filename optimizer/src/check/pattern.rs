//! `match` statements and their patterns.

use pyast::visit::Visitor;
use pyast::{
    Arena, Constant, Expr, Pattern, PatternMatchMapping, PatternMatchOr, Span, StmtMatch, stack,
    value,
};
use rustc_hash::FxHashSet;

use super::Checker;
use crate::NameMap;

/// The names that a pattern binds.
type Captures<'a> = NameMap<'a, ()>;

impl<'t, 'a> Checker<'_, 't, 'a> {
    pub(super) fn match_statement(&mut self, node: &'t StmtMatch<'a>) {
        self.visit_expr(&node.subject);
        for (index, case) in node.cases.iter().enumerate() {
            let may_match_all = case.guard.is_some() || index + 1 == node.cases.len();
            self.pattern(&case.pattern, may_match_all, &mut Captures::default());
            self.expressions(&case.guard);
            self.statements(case.body);
        }
    }

    fn subpatterns(&mut self, patterns: &'t [Pattern<'a>], captures: &mut Captures<'a>) {
        patterns.iter().for_each(|pattern| self.pattern(pattern, true, captures));
    }

    fn pattern(
        &mut self,
        pattern: &'t Pattern<'a>,
        may_match_all: bool,
        captures: &mut Captures<'a>,
    ) {
        let span = pattern.span();
        stack::guard(|| match pattern {
            Pattern::MatchValue(node) => match &node.value {
                Expr::JoinedStr(_) | Expr::TemplateStr(_) => {
                    self.error(span, "patterns may only match literals and attribute lookups");
                }
                value => self.visit_expr(value),
            },
            Pattern::MatchSingleton(_) => {}
            Pattern::MatchSequence(node) => {
                let mut stars = node.patterns.iter().filter_map(Pattern::as_match_star);
                match (stars.next(), stars.next()) {
                    (_, Some(_)) => self.error(span, "multiple starred names in sequence pattern"),
                    // Around `*_`, the items are reached by their indices.
                    (Some(star), _) if star.name.is_some() => {
                        self.unpacking(
                            node.patterns.iter().map(Pattern::is_match_star),
                            span,
                            "sequence pattern",
                        );
                    }
                    _ => {}
                }
                self.subpatterns(node.patterns, captures);
            }
            Pattern::MatchMapping(node) => {
                self.mapping_keys(node);
                self.subpatterns(node.patterns, captures);
                self.capture(node.rest, span, captures);
            }
            Pattern::MatchClass(node) => {
                let spans = node.kwd_patterns.iter().map(Pattern::span);
                self.unique(
                    node.kwd_attrs.iter().copied().zip(spans),
                    "attribute name repeated in class pattern",
                );
                self.subpatterns(node.patterns, captures);
                self.subpatterns(node.kwd_patterns, captures);
            }
            Pattern::MatchStar(node) => self.capture(node.name, span, captures),
            Pattern::MatchAs(node) => {
                match (&node.pattern, node.name) {
                    (Some(inner), _) => self.pattern(inner, may_match_all, captures),
                    _ if may_match_all => {}
                    (_, Some(name)) => {
                        let name = Constant::from(name).repr();
                        self.error(
                            span,
                            format_args!(
                                "name capture {name} makes remaining patterns unreachable"
                            ),
                        );
                    }
                    (_, None) => self.error(span, "wildcard makes remaining patterns unreachable"),
                }
                self.capture(node.name, span, captures);
            }
            Pattern::MatchOr(node) => self.alternatives(node, may_match_all, captures),
        });
    }

    fn capture(&mut self, name: Option<&str>, span: Span, captures: &mut Captures<'a>) {
        let (Some(name), known) = (name, captures.len()) else { return };
        if captures.get_or_insert(name.to_owned().into(), ()).0 < known {
            let name = Constant::from(name).repr();
            self.error(span, format_args!("multiple assignments to name {name} in pattern"));
        }
    }

    fn alternatives(
        &mut self,
        node: &'t PatternMatchOr<'a>,
        may_match_all: bool,
        captures: &mut Captures<'a>,
    ) {
        let mut first = None;
        for (index, alternative) in node.patterns.iter().enumerate() {
            let mut own = Captures::default();
            self.pattern(alternative, may_match_all && index + 1 == node.patterns.len(), &mut own);
            match &first {
                None => first = Some(own),
                Some(first) if is_same_set(first, &own) => {}
                Some(_) => self.error(node.span, "alternative patterns bind different names"),
            }
        }
        for (name, ()) in first.iter().flat_map(NameMap::iter) {
            self.capture(Some(name), node.span, captures);
        }
    }

    fn mapping_keys(&mut self, node: &'t PatternMatchMapping<'a>) {
        let (arena, mut seen) = (Arena::new(), FxHashSet::default());
        for key in &*node.keys {
            match literal(&arena, key) {
                Some(key) if value::key(&arena, key).is_some_and(|key| !seen.insert(key)) => {
                    self.error(
                        node.span,
                        format_args!("mapping pattern checks duplicate key ({})", key.repr()),
                    );
                }
                None if !key.is_attribute() => {
                    self.error(
                        node.span,
                        "mapping pattern keys may only match literals and attribute lookups",
                    );
                }
                _ => self.visit_expr(key),
            }
        }
    }
}

fn is_same_set(a: &Captures<'_>, b: &Captures<'_>) -> bool {
    a.len() == b.len() && b.iter().all(|(name, ())| a.get(name).is_some())
}

/// The value of a literal in a pattern, such as `-1 + 2j`.
fn literal<'s, 'a: 's>(arena: &'s Arena, expr: &Expr<'a>) -> Option<Constant<'s>> {
    stack::guard(|| match expr {
        Expr::Constant(node) => Some(node.value),
        Expr::UnaryOp(node) => value::unary(arena, node.op, literal(arena, &node.operand)?).ok(),
        Expr::BinOp(node) => crate::evaluate::binary(
            arena,
            literal(arena, &node.left)?,
            node.op,
            literal(arena, &node.right)?,
        )
        .ok(),
        _ => None,
    })
}
