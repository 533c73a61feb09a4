//! Expressions.

use pyast::view::{Comprehension, ComprehensionKind};
use pyast::visit::{self, Visitor};
use pyast::{Expr, ExprName, ExprNamedExpr, Span, Version, stack};

use super::{Collector, Flags, Place, Role, ScopeKind, may_be_special};
use crate::fold::may_become_f_string;

impl<'a> Collector<'_, 'a> {
    pub(super) fn name(&mut self, name: &ExprName<'a>) {
        if self.place.is_unevaluated {
            return;
        }
        let flags = if name.ctx.is_load() { Flags::USED } else { Flags::LOCAL };
        self.mention(name.id, flags, name.span);
        // One test that nearly always fails is quicker than a test of the length for each name.
        let may_be_super = name.id.starts_with('s') & (name.id.len() == "super".len());
        if !(may_be_special(name.id) | may_be_super) {
            return;
        }
        self.preprocessed += usize::from(name.id == "__debug__");
        self.forbid_debug(name.id, name.ctx, name.span);
        if name.id == "super" && name.ctx.is_load() && self.scope().kind.is_function_like() {
            self.mention("__class__", Flags::USED, name.span);
        }
    }

    /// Notes a name in an expression, which may be within the target of a comprehension's `for`.
    #[inline]
    pub(super) fn mention(&mut self, id: &'a str, flags: Flags, span: Span) {
        self.note(id, flags);
        if self.place.is_iteration_target
            && self.note(id, Flags::ITERATION).intersects(Flags::GLOBAL | Flags::NONLOCAL)
        {
            self.error(
                span,
                format_args!(
                    "comprehension inner loop cannot rebind assignment expression target '{id}'"
                ),
            );
        }
    }

    #[inline(never)]
    pub(super) fn expression(&mut self, expr: &Expr<'a>) {
        if !stack::has_room() {
            return stack::make_room(|| self.expression(expr));
        }
        match expr {
            Expr::Attribute(node) => {
                self.forbid_debug(node.attr, node.ctx, node.span);
                self.visit_expr(&node.value);
            }
            Expr::Call(node) => {
                self.visit_expr(&node.func);
                self.expressions(&*node.args);
                self.keywords(node.keywords);
            }
            Expr::NamedExpr(node) => self.named_expression(node),
            Expr::Lambda(node) => {
                self.defaults(&node.args);
                self.open(
                    (expr, Role::Body),
                    ScopeKind::Function,
                    self.anonymous("<lambda>"),
                    node.span,
                    |this| {
                        this.parameters(&node.args);
                        this.visit_expr(&node.body);
                    },
                );
            }
            Expr::ListComp(node) => self.comprehension((&**node).into()),
            Expr::SetComp(node) => self.comprehension((&**node).into()),
            Expr::DictComp(node) => self.comprehension((&**node).into()),
            Expr::GeneratorExp(node) => self.comprehension((&**node).into()),
            Expr::Yield(_) | Expr::YieldFrom(_) => self.yield_expression(expr),
            Expr::Await(node) => {
                self.await_expression(node.span);
                self.visit_expr(&node.value);
            }
            Expr::BinOp(node) => {
                self.preprocessed += usize::from(may_become_f_string(node));
                visit::walk_expr_bin_op(self, node);
            }
            // These common kinds go round a second test of the kind.
            Expr::Compare(node) => visit::walk_expr_compare(self, node),
            Expr::Subscript(node) => visit::walk_expr_subscript(self, node),
            Expr::Tuple(node) => visit::walk_expr_tuple(self, node),
            _ => visit::walk_expr(self, expr),
        }
    }

    /// Before 3.15, the symbol table names these scopes without their brackets.
    fn anonymous(&self, name: &'static str) -> &'static str {
        if self.version >= Version::PYTHON_3_15 { name } else { name.trim_matches(['<', '>']) }
    }

    /// Reports `what` if the scope is one of annotations or types, and tells whether it is allowed.
    fn allow_outside_types(&mut self, what: &str, span: Span) -> bool {
        let within = match self.scope().kind {
            ScopeKind::Annotation => "an annotation",
            ScopeKind::TypeVariable => self.place.type_variable,
            ScopeKind::TypeAlias => "a type alias",
            ScopeKind::TypeParameters => "the definition of a generic",
            _ => return true,
        };
        self.error(span, format_args!("{what} expression cannot be used within {within}"));
        false
    }

    fn yield_expression(&mut self, expr: &Expr<'a>) {
        self.allow_outside_types("yield", expr.span());
        visit::walk_expr(self, expr);
        self.scope().is_generator = true;
        let within = match self.scope().kind {
            ScopeKind::Comprehension(ComprehensionKind::List) => "list comprehension",
            ScopeKind::Comprehension(ComprehensionKind::Set) => "set comprehension",
            ScopeKind::Comprehension(ComprehensionKind::Dict) => "dict comprehension",
            ScopeKind::Comprehension(ComprehensionKind::Generator) => "generator expression",
            _ => return,
        };
        self.error(expr.span(), format_args!("'yield' inside {within}"));
    }

    fn await_expression(&mut self, span: Span) {
        if self.allow_outside_types("await", span) && !self.suspend() {
            let function =
                if self.scope().kind.is_function_like() { "async function" } else { "function" };
            self.error(span, format_args!("'await' outside {function}"));
        }
    }

    /// Notes that the scope awaits, and tells whether it may.
    fn suspend(&mut self) -> bool {
        let scope = self.scope();
        scope.is_coroutine |= matches!(scope.kind, ScopeKind::Comprehension(_));
        scope.is_coroutine
    }

    fn comprehension(&mut self, view: Comprehension<'_, 'a>) {
        let Some(outermost) = view.generators.first() else { return };
        self.iterable(&outermost.iter);
        let name = self.anonymous(view.kind.scope_name());
        let is_generator = view.kind == ComprehensionKind::Generator;
        let id = self.open(
            (view.node, Role::Body),
            ScopeKind::Comprehension(view.kind),
            name,
            view.span,
            |this| {
                this.note(".0", Flags::PARAMETER);
                for (index, generator) in view.generators.iter().enumerate() {
                    let place = Place { is_iteration_target: true, ..this.place };
                    this.at(place, |this| this.visit_expr(&generator.target));
                    if index > 0 {
                        this.iterable(&generator.iter);
                    }
                    this.expressions(&*generator.ifs);
                    this.scope().is_coroutine |= generator.is_async != 0;
                }
                this.expressions(view.value);
                this.visit_expr(view.element);
                this.scope().is_generator = is_generator;
            },
        );
        if self.table[id].is_coroutine && !is_generator && !self.suspend() {
            self.error(view.span, "asynchronous comprehension outside of an asynchronous function");
        }
    }

    fn iterable(&mut self, iterable: &Expr<'a>) {
        self.at(Place { is_in_iterable: true, ..self.place }, |this| this.visit_expr(iterable));
    }

    fn named_expression(&mut self, node: &ExprNamedExpr<'a>) {
        if !self.allow_outside_types("named", node.span) {
            // It has been reported.
        } else if self.place.is_in_iterable {
            self.error(
                node.span,
                "assignment expression cannot be used in a comprehension iterable expression",
            );
        } else if let (ScopeKind::Comprehension(_), Expr::Name(target)) =
            (self.scope().kind, &node.target)
        {
            self.bind_outside_comprehension(target);
        }
        self.expressions([&node.value, &node.target]);
    }

    /// The target of `:=` in a comprehension belongs to the nearest scope of another kind.
    fn bind_outside_comprehension(&mut self, &ExprName { id: name, span, .. }: &ExprName<'a>) {
        let mut next = Some(self.current);
        while let Some(id) = next {
            let flags = self.flags_of(id, name);
            next = self.table[id].parent;
            let place = match self.table[id].kind {
                ScopeKind::Comprehension(_) if flags.contains(Flags::ITERATION | Flags::LOCAL) => {
                    return self.error(span, format_args!("assignment expression cannot rebind comprehension iteration variable '{name}'"));
                }
                ScopeKind::Comprehension(_) | ScopeKind::Annotation => continue,
                ScopeKind::Module => return self.declare(name, Flags::GLOBAL, span),
                ScopeKind::Function => {
                    let is_global = flags.contains(Flags::GLOBAL);
                    self.declare(
                        name,
                        if is_global { Flags::GLOBAL } else { Flags::NONLOCAL },
                        span,
                    );
                    return self.note_in(id, name, Flags::LOCAL);
                }
                ScopeKind::Class => "in a class body",
                ScopeKind::TypeParameters => "within the definition of a generic",
                ScopeKind::TypeAlias => "in a type alias",
                ScopeKind::TypeVariable => "in a TypeVar bound",
            };
            return self.error(
                span,
                format_args!("assignment expression within a comprehension cannot be used {place}"),
            );
        }
    }
}
