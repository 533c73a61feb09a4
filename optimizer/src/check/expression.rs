//! Expressions.

use std::{mem, slice};

use pyast::view::{Comprehension, ComprehensionKind};
use pyast::visit::{self, Visitor};
use pyast::{Arguments, Class, Expr, ExprContext, Keyword, Span, Stmt, Version, stack};

use super::Checker;
use super::blocks::Block;
use crate::NameMap;
use crate::symbols::{Role, ScopeKind};

impl<'t, 'a> Visitor<'t, 'a> for Checker<'_, 't, 'a> {
    fn visit_stmt(&mut self, statement: &'t Stmt<'a>) {
        self.statements(slice::from_ref(statement));
    }

    #[inline(always)]
    fn visit_expr(&mut self, expr: &'t Expr<'a>) {
        match expr {
            Expr::Name(_) | Expr::Constant(_) => {}
            Expr::Attribute(node) if node.value.is_name() => {}
            _ => self.expression(expr),
        }
    }
}

impl<'t, 'a> Checker<'_, 't, 'a> {
    #[inline]
    pub(super) fn expressions(&mut self, exprs: impl IntoIterator<Item = &'t Expr<'a>>) {
        exprs.into_iter().for_each(|expr| self.visit_expr(expr));
    }

    #[inline(never)]
    fn expression(&mut self, expr: &'t Expr<'a>) {
        if !stack::has_room() {
            return stack::make_room(|| self.expression(expr));
        }
        match expr {
            Expr::Attribute(node) => self.visit_expr(&node.value),
            Expr::Call(node) => {
                self.unique_keywords(node.keywords);
                self.lint_callee(&node.func);
                self.visit_expr(&node.func);
                self.arguments(node.args, node.keywords);
            }
            Expr::Compare(node) => {
                self.lint_identity(node);
                visit::walk_expr_compare(self, node);
            }
            Expr::Subscript(node) => {
                self.lint_subscript(node);
                self.expressions([&node.value, &node.slice]);
            }
            Expr::Lambda(node) => {
                self.defaults(&node.args);
                self.in_unit(self.symbols.opened_by(expr, Role::Body), |this| {
                    this.visit_expr(&node.body)
                });
            }
            Expr::Dict(node) => {
                for (key, value) in node.keys.iter().zip(&*node.values) {
                    self.expressions(key.iter().chain([value]));
                }
            }
            Expr::Set(node) => self.display(node.elts, ExprContext::Load, node.span),
            Expr::List(node) => self.display(node.elts, node.ctx, node.span),
            Expr::Tuple(node) => self.display(node.elts, node.ctx, node.span),
            Expr::ListComp(node) => self.comprehension((&**node).into()),
            Expr::SetComp(node) => self.comprehension((&**node).into()),
            Expr::DictComp(node) => self.comprehension((&**node).into()),
            Expr::GeneratorExp(node) => self.comprehension((&**node).into()),
            Expr::Starred(node) => {
                let is_target = node.ctx.is_store();
                self.error(
                    node.span,
                    if is_target {
                        "starred assignment target must be in a list or tuple"
                    } else {
                        "can't use starred expression here"
                    },
                );
                self.visit_expr(&node.value);
            }
            Expr::Yield(_) | Expr::YieldFrom(_) => self.yield_expression(expr),
            Expr::FormattedValue(node) => {
                self.field(&node.value, node.conversion, &node.format_spec)
            }
            Expr::Interpolation(node) => {
                self.field(&node.value, node.conversion, &node.format_spec)
            }
            Expr::BinOp(node) => visit::walk_expr_bin_op(self, node),
            _ => visit::walk_expr(self, expr),
        }
    }

    /// An expression in a place where it may be starred.
    #[inline]
    pub(super) fn item(&mut self, expr: &'t Expr<'a>) {
        self.visit_expr(expr.as_starred().map_or(expr, |starred| &starred.value));
    }

    fn display(&mut self, items: &'t [Expr<'a>], context: ExprContext, span: Span) {
        match context {
            ExprContext::Del => return self.expressions(items),
            ExprContext::Store => {
                self.unpacking(items.iter().map(Expr::is_starred), span, "assignment")
            }
            ExprContext::Load => {}
        }
        items.iter().for_each(|item| self.item(item));
    }

    /// One instruction unpacks a sequence, and its argument has room for only so many targets.
    pub(super) fn unpacking(
        &mut self,
        mut stars: impl ExactSizeIterator<Item = bool>,
        span: Span,
        within: &str,
    ) {
        let Some(before) = stars.position(|is_star| is_star) else { return };
        if before >= 1 << 8 || stars.len() >= (i32::MAX >> 8) as usize {
            self.error(span, format_args!("too many expressions in star-unpacking {within}"));
        } else if stars.any(|is_star| is_star) {
            self.error(span, format_args!("multiple starred expressions in {within}"));
        }
    }

    pub(super) fn defaults(&mut self, args: &'t Arguments<'a>) {
        self.expressions(args.defaults.iter().chain(args.kw_defaults.iter().flatten()));
    }

    pub(super) fn arguments(&mut self, positional: &'t [Expr<'a>], keywords: &'t [Keyword<'a>]) {
        positional.iter().for_each(|argument| self.item(argument));
        self.expressions(keywords.iter().map(|keyword| &keyword.value));
    }

    #[inline]
    pub(super) fn unique_keywords(&mut self, keywords: &[Keyword<'a>]) {
        // Comparing each pair needs no memory, and most calls have few keywords.
        let is_new = |(index, keyword): (usize, &Keyword<'a>)| {
            keywords[..index].iter().all(|before| before.arg != keyword.arg)
        };
        if keywords.len() > 8 || !keywords.iter().enumerate().skip(1).all(is_new) {
            let names = keywords.iter().filter_map(|keyword| Some((keyword.arg?, keyword.span)));
            self.unique(names, "keyword argument repeated");
        }
    }

    /// Reports each repetition of a name, in the order of the first mentions.
    pub(super) fn unique(&mut self, names: impl Iterator<Item = (&'a str, Span)>, message: &str) {
        let (mut seen, mut repeated) = (NameMap::default(), Vec::new());
        for (name, span) in names {
            let known = seen.len();
            let (first, ()) = seen.get_or_insert(name.into(), ());
            repeated.extend((first < known).then_some((first, name, span)));
        }
        repeated.sort_by_key(|&(first, ..)| first);
        repeated
            .into_iter()
            .for_each(|(_, name, span)| self.error(span, format_args!("{message}: {name}")));
    }

    fn yield_expression(&mut self, expr: &'t Expr<'a>) {
        let (scope, keyword) = (self.scope(), if expr.is_yield() { "yield" } else { "yield from" });
        if !scope.kind.is_function_like() {
            self.error(expr.span(), format_args!("'{keyword}' outside function"));
        } else if expr.is_yield_from() && scope.kind == ScopeKind::Function && scope.is_coroutine {
            self.error(expr.span(), "'yield from' inside async function");
        }
        visit::walk_expr(self, expr);
    }

    fn field(&mut self, value: &'t Expr<'a>, conversion: i32, format_spec: &'t Option<Expr<'a>>) {
        self.visit_expr(value);
        if conversion != -1 && !matches!(u8::try_from(conversion), Ok(b's' | b'r' | b'a')) {
            self.report(
                Class::SystemError,
                Span::MISSING,
                format_args!("Unrecognized conversion character {conversion}"),
            );
        }
        self.expressions(format_spec);
    }

    fn comprehension(&mut self, view: Comprehension<'t, 'a>) {
        let (Some(scope), [outermost, ..]) =
            (self.symbols.opened_by(view.node, Role::Body), view.generators)
        else {
            return;
        };
        if self.symbols[scope].is_inlined {
            self.visit_expr(&outermost.iter);
            let outer = mem::replace(&mut self.unit.scope, scope);
            self.loops(view);
            self.unit.scope = outer;
        } else {
            self.in_unit(Some(scope), |this| this.loops(view));
            self.visit_expr(&outermost.iter);
        }
    }

    fn loops(&mut self, view: Comprehension<'t, 'a>) {
        let (depth, scope) = (self.unit.blocks.len(), self.scope());
        if scope.is_inlined && scope.symbols.iter().any(|(_, symbol)| symbol.is_own_variable()) {
            // The handler that restores the variables that the comprehension hides.
            self.push_block(Block::Other, view.span);
        }
        for (index, generator) in view.generators.iter().enumerate() {
            self.expressions((index > 0).then_some(&generator.iter));
            if generator.is_async != 0 {
                self.push_block(Block::Other, view.span);
            }
            self.visit_expr(&generator.target);
            self.expressions(&*generator.ifs);
        }
        if self.options.version >= Version::PYTHON_3_15 && view.kind != ComprehensionKind::Dict {
            self.item(view.element);
        } else {
            self.visit_expr(view.element);
        }
        self.expressions(view.value);
        self.unit.blocks.truncate(depth);
    }
}
