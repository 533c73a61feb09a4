//! Expressions.

use super::constant::starts_with_minus;
use super::operator::Precedence;
use super::{Dialect, Unparser};
use crate::reflect::Reach;
use crate::repr::push_str;
use crate::{
    Cmpop, Comprehension, Constant, Expr, ExprAttribute, ExprBinOp, ExprBoolOp, ExprCall,
    ExprCompare, ExprConstant, ExprDict, ExprIfExp, ExprLambda, ExprSlice, ExprSubscript, Keyword,
    Node, NodeRef, Operator, Unaryop, stack,
};

impl<'a> Unparser<'a> {
    /// Writes an expression where Python's grammar has `expression`.
    #[inline]
    pub(super) fn expr(&mut self, expr: &Expr<'a>) {
        self.expr_at(expr, Precedence::Conditional);
    }

    /// Writes an expression in a place that takes nothing looser than `place`.
    #[inline(always)]
    pub(super) fn expr_at(&mut self, expr: &Expr<'a>, place: Precedence) {
        match expr {
            Expr::Name(name) => self.name(name.id),
            _ => self.compound(expr, place),
        }
    }

    #[inline(never)]
    fn compound(&mut self, expr: &Expr<'a>, place: Precedence) {
        if !stack::has_room() {
            return stack::make_room(|| self.compound(expr, place));
        }
        // The commonest kinds need no parentheses, and go round two more tests of the kind.
        match expr {
            Expr::Constant(node) => self.literal(node),
            Expr::Attribute(node) => self.attribute(node),
            Expr::Call(node) => self.call(node),
            Expr::Subscript(node) => self.subscript(node),
            Expr::Compare(node) if place <= Precedence::Comparison => self.comparison(node),
            _ => self.expression(expr.as_node(), place),
        }
    }

    fn literal(&mut self, node: &ExprConstant<'a>) {
        self.kind_prefix(node);
        match node.value {
            Constant::Str(text) => push_str(&mut self.out, text, self.printable),
            value => self.constant(value),
        }
    }

    #[inline(always)]
    pub(super) fn prefixed_expr(&mut self, prefix: &str, expr: &Option<Expr<'a>>) {
        if let Some(expr) = expr {
            self.write(prefix);
            self.expr(expr);
        }
    }

    /// Writes an operand of something that binds tighter than the sign of a folded number.
    #[inline(always)]
    fn primary(&mut self, expr: &Expr<'a>, place: Precedence) {
        match expr {
            Expr::Constant(constant) if starts_with_minus(constant.value) => {
                self.parenthesized_if(true, |this| this.constant(constant.value));
            }
            _ => self.expr_at(expr, place),
        }
    }

    /// Writes what a loop or `in` runs through. There a set display is what a frozenset was folded
    /// from, and unlike a call it does not depend on what the name `frozenset` means.
    pub(super) fn iterable(&mut self, expr: &Expr<'a>, place: Precedence) {
        match expr.as_constant().map(|constant| constant.value) {
            Some(Constant::FrozenSet(items)) => self.set(items, |this, &item| this.constant(item)),
            _ => self.expr_at(expr, place),
        }
    }

    #[inline(never)]
    pub(super) fn expression(&mut self, node: NodeRef<'_, 'a>, place: Precedence) {
        node.prefetch(Reach::Expression);
        self.parenthesized_if(self.precedence_of(node) < place, |this| this.unparenthesized(node));
    }

    #[inline]
    fn precedence_of(&self, node: NodeRef<'_, 'a>) -> Precedence {
        match node {
            NodeRef::NamedExpr(_) if self.dialect == Dialect::Annotation => Precedence::Tuple,
            NodeRef::NamedExpr(_) => Precedence::Assignment,
            NodeRef::Tuple(tuple) if !tuple.elts.is_empty() => Precedence::Tuple,
            NodeRef::Yield(_) | NodeRef::YieldFrom(_) if self.dialect == Dialect::Annotation => {
                Precedence::Assignment
            }
            NodeRef::Yield(_) | NodeRef::YieldFrom(_) => Precedence::Yield,
            NodeRef::Lambda(_) | NodeRef::IfExp(_) => Precedence::Conditional,
            NodeRef::BoolOp(node) => node.op.precedence(),
            NodeRef::UnaryOp(node) => node.op.precedence(),
            NodeRef::Compare(_) => Precedence::Comparison,
            NodeRef::BinOp(node) => node.op.precedence(),
            NodeRef::Await(_) => Precedence::Await,
            _ => Precedence::Atom,
        }
    }

    #[inline]
    fn unparenthesized(&mut self, node: NodeRef<'_, 'a>) {
        match node {
            NodeRef::BoolOp(node) => self.boolean(node),
            NodeRef::NamedExpr(node) => {
                self.expr_at(&node.target, Precedence::Atom);
                self.write(" := ");
                self.expr_at(&node.value, Precedence::Atom);
            }
            NodeRef::BinOp(node) => self.binary(node),
            NodeRef::UnaryOp(node) => {
                self.write(if node.op == Unaryop::Not { "not " } else { node.op.symbol() });
                self.expr_at(&node.operand, node.op.precedence());
            }
            NodeRef::Lambda(node) => self.lambda(node),
            NodeRef::IfExp(node) => self.conditional(node),
            NodeRef::Dict(node) => self.dict(node),
            NodeRef::Set(node) => self.set(node.elts, Self::expr),
            NodeRef::ListComp(node) => self.comprehended("[", &node.elt, node.generators, "]"),
            NodeRef::SetComp(node) => self.comprehended("{", &node.elt, node.generators, "}"),
            NodeRef::DictComp(node) => match &node.value {
                Some(value) => {
                    self.write("{");
                    self.expr(&node.key);
                    self.comprehended(": ", value, node.generators, "}");
                }
                None => self.comprehended("{**", &node.key, node.generators, "}"),
            },
            NodeRef::GeneratorExp(node) => self.comprehended("(", &node.elt, node.generators, ")"),
            NodeRef::Await(node) => {
                self.write("await ");
                self.primary(&node.value, Precedence::Atom);
            }
            NodeRef::Yield(node) => match &node.value {
                Some(value) => self.yielded("yield ", value),
                None => self.write("yield"),
            },
            NodeRef::YieldFrom(node) => self.yielded("yield from ", &node.value),
            NodeRef::Compare(node) => self.comparison(node),
            NodeRef::Call(node) => self.call(node),
            NodeRef::FormattedValue(_) | NodeRef::JoinedStr(_) => self.formatted('f', node),
            NodeRef::Interpolation(_) | NodeRef::TemplateStr(_) => self.formatted('t', node),
            NodeRef::Constant(node) => self.literal(node),
            NodeRef::Attribute(node) => self.attribute(node),
            NodeRef::Subscript(node) => self.subscript(node),
            NodeRef::Starred(node) => {
                self.write("*");
                self.expr_at(&node.value, Precedence::BitOr);
            }
            NodeRef::Name(node) => self.name(node.id),
            NodeRef::List(node) => self.bracketed("[", node.elts, Self::expr, "]"),
            NodeRef::Tuple(node) => match &*node.elts {
                [] => self.write("()"),
                only @ [_] => self.bracketed("", only, Self::expr, ","),
                items => self.separated(", ", items, Self::expr),
            },
            NodeRef::Slice(node) => self.slice(node),
            _ => {}
        }
    }

    #[inline(always)]
    fn infix(&mut self, symbol: &str) {
        self.write(" ");
        self.write(symbol);
        self.write(" ");
    }

    fn boolean(&mut self, node: &ExprBoolOp<'a>) {
        let mut place = node.op.precedence().tighter();
        for (index, value) in node.values.iter().enumerate() {
            if index > 0 {
                self.infix(node.op.symbol());
            }
            self.expr_at(value, place);
            // `ast.unparse` grows stricter with each operand: `a or b or (c and d)`.
            if self.dialect == Dialect::Source {
                place = place.tighter();
            }
        }
    }

    fn binary(&mut self, node: &ExprBinOp<'a>) {
        let own = node.op.precedence();
        if node.op == Operator::Pow {
            self.primary(&node.left, own.tighter());
            self.write(" ** ");
            self.expr_at(&node.right, own);
        } else {
            self.expr_at(&node.left, own);
            self.infix(node.op.symbol());
            self.expr_at(&node.right, own.tighter());
        }
    }

    fn comparison(&mut self, node: &ExprCompare<'a>) {
        self.expr_at(&node.left, Precedence::BitOr);
        for (index, (op, operand)) in node.ops.iter().zip(&*node.comparators).enumerate() {
            self.infix(if self.spells_diamond && op.is_not_eq() { "<>" } else { op.symbol() });
            if matches!(node.ops[index..], [Cmpop::In | Cmpop::NotIn]) {
                self.iterable(operand, Precedence::BitOr);
            } else {
                self.expr_at(operand, Precedence::BitOr);
            }
        }
    }

    fn lambda(&mut self, node: &ExprLambda<'a>) {
        let parameters = &node.args;
        let has_positional = !parameters.posonlyargs.is_empty() || !parameters.args.is_empty();
        let has_starred = parameters.vararg.is_some()
            || !parameters.kwonlyargs.is_empty()
            || parameters.kwarg.is_some();
        let is_spaced = has_positional || has_starred && self.dialect == Dialect::Source;
        self.write(if is_spaced { "lambda " } else { "lambda" });
        self.parameters(parameters);
        self.write(": ");
        self.expr(&node.body);
    }

    fn conditional(&mut self, node: &ExprIfExp<'a>) {
        self.expr_at(&node.body, Precedence::Or);
        self.write(" if ");
        self.expr_at(&node.test, Precedence::Or);
        self.write(" else ");
        self.expr(&node.orelse);
    }

    fn yielded(&mut self, keyword: &str, value: &Expr<'a>) {
        self.write(keyword);
        match self.dialect {
            Dialect::Source => self.expr_at(value, Precedence::Atom),
            Dialect::Annotation => self.expr(value),
        }
    }

    fn dict(&mut self, node: &ExprDict<'a>) {
        self.write("{");
        self.separated(", ", node.keys.iter().zip(&*node.values), |this, (key, value)| {
            if let Some(key) = key {
                this.expr(key);
                this.write(": ");
                this.expr(value);
            } else {
                this.write("**");
                this.expr_at(value, Precedence::BitOr);
            }
        });
        self.write("}");
    }

    fn set<T>(&mut self, items: &[T], write: impl FnMut(&mut Self, &T)) {
        // `{}` is a dict, and `set` may be rebound.
        self.bracketed(if items.is_empty() { "{*()" } else { "{" }, items, write, "}");
    }

    fn comprehended(
        &mut self,
        open: &str,
        element: &Expr<'a>,
        clauses: &[Comprehension<'a>],
        close: &str,
    ) {
        self.write(open);
        self.expr(element);
        clauses.iter().for_each(|clause| self.comprehension(clause));
        self.write(close);
    }

    pub(super) fn comprehension(&mut self, clause: &Comprehension<'a>) {
        self.write(if clause.is_async == 0 { " for " } else { " async for " });
        self.expr_at(&clause.target, Precedence::Tuple);
        self.write(" in ");
        self.iterable(&clause.iter, Precedence::Or);
        for condition in &*clause.ifs {
            self.write(" if ");
            self.expr_at(condition, Precedence::Or);
        }
    }

    fn call(&mut self, node: &ExprCall<'a>) {
        self.primary(&node.func, Precedence::Atom);
        match (self.dialect, &*node.args, &*node.keywords) {
            (Dialect::Annotation, [only @ Expr::GeneratorExp(_)], []) => self.expr(only),
            (_, positional, keywords) => self.arguments(positional, keywords),
        }
    }

    pub(super) fn arguments(&mut self, positional: &[Expr<'a>], keywords: &[Keyword<'a>]) {
        self.write("(");
        let start = self.out.len();
        self.separated(", ", positional, Self::expr);
        for keyword in keywords {
            self.comma_since(start);
            self.keyword(keyword);
        }
        self.write(")");
    }

    pub(super) fn keyword(&mut self, keyword: &Keyword<'a>) {
        if let Some(name) = keyword.arg {
            self.name(name);
            self.write("=");
        } else {
            self.write("**");
        }
        self.expr(&keyword.value);
    }

    fn attribute(&mut self, node: &ExprAttribute<'a>) {
        self.primary(&node.value, Precedence::Atom);
        // `1.real` would start with a float. `ast.unparse` counts a bool as an integer here.
        match node.value.as_constant().map(|constant| &constant.value) {
            Some(Constant::Int(value)) if !value.is_negative() => self.write(" ."),
            Some(Constant::Bool(_)) if self.dialect == Dialect::Source => self.write(" ."),
            _ => self.write("."),
        }
        self.name(node.attr);
    }

    fn subscript(&mut self, node: &ExprSubscript<'a>) {
        self.primary(&node.value, Precedence::Atom);
        self.write("[");
        let is_bare = node.slice.is_tuple() || self.dialect == Dialect::Annotation;
        self.expr_at(
            &node.slice,
            if is_bare { Precedence::Tuple } else { Precedence::Conditional },
        );
        self.write("]");
    }

    fn slice(&mut self, node: &ExprSlice<'a>) {
        self.prefixed_expr("", &node.lower);
        self.write(":");
        self.prefixed_expr("", &node.upper);
        self.prefixed_expr(":", &node.step);
    }
}
