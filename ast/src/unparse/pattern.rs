//! The patterns of `match` statements.

use super::Unparser;
use super::operator::Precedence;
use crate::{
    Constant, Expr, Node, NodeRef, Pattern, PatternMatchClass, PatternMatchMapping, stack,
};

impl<'a> Unparser<'a> {
    pub(super) fn pattern(&mut self, pattern: &Pattern<'a>) {
        self.pattern_at(pattern.as_node(), Precedence::Conditional);
    }

    pub(super) fn pattern_at(&mut self, node: NodeRef<'_, 'a>, place: Precedence) {
        let own = match node {
            NodeRef::MatchAs(node) if node.pattern.is_some() && node.name.is_some() => {
                Precedence::Conditional
            }
            NodeRef::MatchOr(_) => Precedence::BitOr,
            _ => Precedence::Atom,
        };
        self.parenthesized_if(own < place, |this| {
            stack::guard(|| this.unparenthesized_pattern(node))
        });
    }

    fn unparenthesized_pattern(&mut self, node: NodeRef<'_, 'a>) {
        match node {
            NodeRef::MatchValue(node) => self.matched_value(&node.value, true),
            NodeRef::MatchSingleton(node) => self.constant(node.value),
            NodeRef::MatchSequence(node) => self.bracketed("[", node.patterns, Self::pattern, "]"),
            NodeRef::MatchMapping(node) => self.mapping_pattern(node),
            NodeRef::MatchClass(node) => self.class_pattern(node),
            NodeRef::MatchStar(node) => self.prefixed_name("*", node.name.or(Some("_"))),
            NodeRef::MatchAs(node) => match (&node.pattern, node.name) {
                (Some(pattern), Some(_)) => {
                    self.pattern_at(pattern.as_node(), Precedence::BitOr);
                    self.prefixed_name(" as ", node.name);
                }
                (_, name) => self.name(name.unwrap_or("_")),
            },
            NodeRef::MatchOr(node) => self.separated(" | ", &*node.patterns, |this, pattern| {
                this.pattern_at(pattern.as_node(), Precedence::BitXor);
            }),
            _ => {}
        }
    }

    /// A pattern takes a complex number only as `1j`, `-1j` or `2+1j`, and a mapping's key takes no
    /// parentheses. Matching is by `==`, so the sign of a zero does not matter.
    fn matched_value(&mut self, value: &Expr<'a>, takes_parentheses: bool) {
        match value.as_constant().map(|constant| constant.value) {
            Some(Constant::Complex(real, imaginary))
                if real != 0.0 || real.is_sign_negative() != imaginary.is_sign_negative() =>
            {
                self.parenthesized_if(takes_parentheses, |this| this.complex_sum(real, imaginary));
            }
            _ => self.expr(value),
        }
    }

    fn mapping_pattern(&mut self, node: &PatternMatchMapping<'a>) {
        self.write("{");
        self.separated(", ", node.keys.iter().zip(&*node.patterns), |this, (key, pattern)| {
            this.matched_value(key, false);
            this.write(": ");
            this.pattern(pattern);
        });
        self.prefixed_name(if node.keys.is_empty() { "**" } else { ", **" }, node.rest);
        self.write("}");
    }

    fn class_pattern(&mut self, node: &PatternMatchClass<'a>) {
        self.expr_at(&node.cls, Precedence::Atom);
        self.write("(");
        let start = self.out.len();
        self.separated(", ", &*node.patterns, Self::pattern);
        for (name, pattern) in node.kwd_attrs.iter().zip(&*node.kwd_patterns) {
            self.comma_since(start);
            self.name(name);
            self.write("=");
            self.pattern(pattern);
        }
        self.write(")");
    }
}
