//! Patterns.

use pyast::{Constant, Expr, Operator, Pattern, Version, stack};

use super::Validator;

impl Validator {
    pub(super) fn pattern(&mut self, pattern: &Pattern<'_>, allows_star: bool) {
        self.position(pattern, pattern.span());
        self.require(allows_star || !pattern.is_match_star(), pattern, "can't use MatchStar here");
        self.descend(pattern, |this| stack::guard(|| this.subpatterns(pattern)));
    }

    fn patterns(&mut self, patterns: &[Pattern<'_>], allows_star: bool) {
        patterns.iter().for_each(|pattern| self.pattern(pattern, allows_star));
    }

    fn subpatterns(&mut self, pattern: &Pattern<'_>) {
        match pattern {
            Pattern::MatchValue(node) => self.matched_value(&node.value),
            Pattern::MatchSingleton(node) => {
                let message = "MatchSingleton can only contain True, False and None";
                self.require(is_singleton(node.value), pattern, message);
            }
            Pattern::MatchSequence(node) => self.patterns(node.patterns, true),
            Pattern::MatchMapping(node) => {
                let message = "MatchMapping doesn't have the same number of keys as patterns";
                self.require(node.keys.len() == node.patterns.len(), pattern, message);
                self.capture(pattern, node.rest);
                for key in &*node.keys {
                    match key {
                        Expr::Constant(key) if is_singleton(key.value) => {
                            self.any_position(key.span)
                        }
                        _ => self.matched_value(key),
                    }
                }
                self.patterns(node.patterns, false);
            }
            Pattern::MatchClass(node) => {
                let message =
                    "MatchClass doesn't have the same number of keyword attributes as patterns";
                self.require(node.kwd_attrs.len() == node.kwd_patterns.len(), pattern, message);
                self.load(&node.cls);
                let mut root = &node.cls;
                while let Expr::Attribute(attribute) = root {
                    root = &attribute.value;
                }
                let message = "MatchClass cls field can only contain Name or Attribute nodes.";
                self.require(root.is_name(), root, message);
                node.kwd_attrs.iter().for_each(|name| self.name(pattern, name));
                self.patterns(node.patterns, false);
                self.patterns(node.kwd_patterns, false);
            }
            Pattern::MatchStar(node) => self.capture(pattern, node.name),
            Pattern::MatchAs(node) => {
                self.capture(pattern, node.name);
                let message = "MatchAs must specify a target name if a pattern is given";
                self.require(node.pattern.is_none() || node.name.is_some(), pattern, message);
                self.patterns(node.pattern.as_slice(), false);
            }
            Pattern::MatchOr(node) => {
                self.require(
                    node.patterns.len() >= 2,
                    pattern,
                    "MatchOr requires at least 2 patterns",
                );
                self.patterns(node.patterns, false);
            }
        }
    }

    fn capture(&mut self, pattern: &Pattern<'_>, name: Option<&str>) {
        if let Some(name) = name {
            self.require(name != "_", pattern, "can't capture name '_' in patterns");
            self.name(pattern, name);
        }
    }

    fn matched_value(&mut self, expr: &Expr<'_>) {
        self.load(expr);
        let is_allowed = match expr {
            Expr::Constant(node) => {
                let is_literal = number(expr).is_some()
                    || matches!(node.value, Constant::Str(_) | Constant::Bytes(_));
                return self.require(
                    is_literal,
                    expr,
                    "unexpected constant inside of a literal pattern",
                );
            }
            Expr::UnaryOp(_) => self.signed_number(expr).is_some(),
            Expr::BinOp(node) => {
                matches!(node.op, Operator::Add | Operator::Sub)
                    && self.signed_number(&node.left) == Some(Number::Real)
                    && number(&node.right) == Some(Number::Imaginary)
            }
            // Formatted strings can be written in a pattern, so they are the program's error.
            Expr::Attribute(_) | Expr::JoinedStr(_) | Expr::TemplateStr(_) => true,
            _ => false,
        };
        self.require(is_allowed, expr, "patterns may only match literals and attribute lookups");
    }

    fn signed_number(&self, expr: &Expr<'_>) -> Option<Number> {
        let Expr::UnaryOp(node) = expr else { return number(expr) };
        let is_sign =
            node.op.is_u_sub() || (node.op.is_u_add() && self.version >= Version::PYTHON_3_15);
        number(&node.operand).filter(|_| is_sign)
    }
}

#[derive(PartialEq)]
enum Number {
    Real,
    Imaginary,
}

fn number(expr: &Expr<'_>) -> Option<Number> {
    match expr.as_constant()?.value {
        Constant::Int(_) | Constant::Float(_) => Some(Number::Real),
        Constant::Complex(..) => Some(Number::Imaginary),
        _ => None,
    }
}

fn is_singleton(value: Constant<'_>) -> bool {
    matches!(value, Constant::None | Constant::Bool(_))
}
