//! Statements.

use std::mem;

use pyast::view::{For, Function, Try, With};
use pyast::visit::{self, Visitor};
use pyast::{
    Class, Expr, Mod, Node, NodeRef, Span, Stmt, StmtAnnAssign, StmtClassDef, TypeParam,
    docstring_error, docstring_of, stack,
};

use super::Checker;
use super::blocks::{Block, NOWHERE};

use crate::symbols::{Role, ScopeKind};

impl<'t, 'a> Checker<'_, 't, 'a> {
    pub(super) fn module(&mut self, tree: &'t Mod<'a>) {
        match tree {
            Mod::Module(module) => {
                self.docstring(module.body);
                self.namespace_body(module.body);
            }
            Mod::Interactive(module) => self.namespace_body(module.body),
            Mod::Expression(module) => self.visit_expr(&module.body),
            Mod::FunctionType(_) => {}
        }
    }

    fn docstring(&mut self, body: &[Stmt<'a>]) {
        if let Some(error) = docstring_of(body).and_then(docstring_error)
            && self.options.level < 2
        {
            let line = body[0].span().lineno;
            self.found.push(
                error.with_hint(format!("the docstring at line {line} holds a lone surrogate")),
            );
        }
    }

    /// The body of a module or a class.
    fn namespace_body(&mut self, body: &'t [Stmt<'a>]) {
        self.statements(body);
        let annotations = mem::take(&mut self.unit.annotations);
        self.in_unit(self.scope().annotations, |this| this.expressions(annotations));
    }

    pub(super) fn statements(&mut self, statements: &'t [Stmt<'a>]) {
        if !stack::has_room() {
            return stack::make_room(|| self.statements(statements));
        }
        statements.iter().for_each(|statement| self.statement(statement));
    }

    #[inline(always)]
    fn statement(&mut self, statement: &'t Stmt<'a>) {
        match statement.as_node() {
            NodeRef::FunctionDef(node) => self.function(node.into()),
            NodeRef::AsyncFunctionDef(node) => self.function(node.into()),
            NodeRef::ClassDef(node) => self.class(node),
            NodeRef::TypeAlias(node) => self.generic(node, node.type_params, |this| {
                this.in_unit(this.symbols.opened_by(node, Role::Body), |this| {
                    this.visit_expr(&node.value)
                });
            }),
            NodeRef::Return(node) => {
                let can_return = self.scope().kind.is_function_like();
                self.expressions(node.value.as_ref().filter(|_| can_return));
                self.leave_function(node);
                self.expressions(node.value.as_ref().filter(|_| !can_return));
            }
            NodeRef::Break(node) => self.leave_loop("break", node.span, "outside loop"),
            NodeRef::Continue(node) => {
                self.leave_loop("continue", node.span, "not properly in loop")
            }
            NodeRef::Assign(node) => {
                self.visit_expr(&node.value);
                self.expressions(&*node.targets);
            }
            NodeRef::AugAssign(node) => {
                self.single_target(&node.target, "augmented");
                self.visit_expr(&node.value);
            }
            NodeRef::AnnAssign(node) => self.annotated_assignment(node),
            NodeRef::For(node) => self.for_loop(node.into()),
            NodeRef::AsyncFor(node) => self.for_loop(node.into()),
            NodeRef::While(node) => {
                self.in_block(Block::Loop, node.span, |this| {
                    this.visit_expr(&node.test);
                    this.statements(node.body);
                });
                self.statements(node.orelse);
            }
            NodeRef::If(node) => {
                self.visit_expr(&node.test);
                self.statements(node.body);
                self.statements(node.orelse);
            }
            NodeRef::With(node) => self.with(node.into()),
            NodeRef::AsyncWith(node) => self.with(node.into()),
            NodeRef::Match(node) => self.match_statement(node),
            NodeRef::Try(node) => self.try_statement(node.into()),
            NodeRef::TryStar(node) => self.try_statement(node.into()),
            NodeRef::Assert(node) => {
                self.lint_assertion(node);
                if self.options.level == 0 {
                    visit::walk_stmt_assert(self, node);
                }
            }
            NodeRef::Expr(node) => self.visit_expr(&node.value),
            _ => visit::walk_stmt(self, statement),
        }
    }

    fn function(&mut self, function: Function<'t, 'a>) {
        let Function { node, args, .. } = function;
        self.expressions(function.decorator_list);
        self.defaults(args);
        self.generic(node, function.type_params, |this| {
            let annotations = this.symbols.opened_by(node, Role::Annotations);
            this.in_unit(annotations.filter(|_| !this.future.annotations), |this| {
                let parameters = args.annotation_order().flat_map(|arg| &arg.annotation);
                parameters.chain(function.returns).for_each(|annotation| this.item(annotation));
            });
            this.in_unit(this.symbols.opened_by(node, Role::Body), |this| {
                if this.scope().is_generator || this.scope().is_coroutine {
                    // The handler that turns a `StopIteration` into a `RuntimeError`.
                    this.push_block(Block::Other, NOWHERE);
                }
                this.docstring(function.body);
                this.statements(function.body);
            });
        });
    }

    fn class(&mut self, class: &'t StmtClassDef<'a>) {
        self.expressions(&*class.decorator_list);
        self.generic(class, class.type_params, |this| {
            this.in_unit(this.symbols.opened_by(class, Role::Body), |this| {
                this.docstring(class.body);
                this.namespace_body(class.body);
            });
            this.unique_keywords(class.keywords);
            this.arguments(class.bases, class.keywords);
        });
    }

    fn generic(
        &mut self,
        node: impl Node<'a>,
        parameters: &'t [TypeParam<'a>],
        definition: impl FnOnce(&mut Self),
    ) {
        if parameters.is_empty() {
            return definition(self);
        }
        self.in_unit(self.symbols.opened_by(node, Role::TypeParameters), |this| {
            let mut follows_default = false;
            for parameter in parameters {
                let scope = |role| this.symbols.opened_by(parameter, role);
                let (bound, default) = (scope(Role::Bound), scope(Role::Default));
                this.in_unit(bound, |this| this.expressions(parameter.bound()));
                this.in_unit(default, |this| match parameter.default_value() {
                    Some(value) if parameter.is_type_var_tuple() => this.item(value),
                    value => this.expressions(value),
                });
                if default.is_none() && follows_default {
                    let name = parameter.name();
                    this.error(
                        parameter.span(),
                        format_args!(
                            "non-default type parameter '{name}' follows default type parameter"
                        ),
                    );
                }
                follows_default |= default.is_some();
            }
            definition(this);
        });
    }

    fn annotated_assignment(&mut self, node: &'t StmtAnnAssign<'a>) {
        self.expressions(&node.value);
        self.single_target(&node.target, "annotated");
        if let (Expr::Subscript(target), None) = (&node.target, &node.value) {
            self.unpacked_index(&target.slice);
        }
        let is_kept = matches!(self.scope().kind, ScopeKind::Module | ScopeKind::Class);
        if node.simple != 0 && is_kept && !self.future.annotations {
            self.unit.annotations.push(&node.annotation);
        }
    }

    /// An annotation alone evaluates each index of its target by itself, which a starred one cannot be.
    fn unpacked_index(&mut self, index: &Expr<'a>) {
        for item in index.as_tuple().into_iter().flat_map(|tuple| &*tuple.elts) {
            match item {
                Expr::Starred(starred) => {
                    self.error(starred.span, "can't use starred expression here")
                }
                _ => stack::guard(|| self.unpacked_index(item)),
            }
        }
    }

    fn single_target(&mut self, target: &'t Expr<'a>, form: &str) {
        self.visit_expr(target);
        // The numbers are CPython's for these kinds.
        let number = match target {
            Expr::Starred(_) => 25,
            Expr::List(_) => 27,
            Expr::Tuple(_) => 28,
            _ => return,
        };
        self.report(
            Class::SystemError,
            Span::MISSING,
            format_args!("invalid node type ({number}) for {form} assignment"),
        );
    }

    fn for_loop(&mut self, view: For<'t, 'a>) {
        if view.is_async {
            self.visit_expr(view.iter);
        }
        self.in_block(Block::Loop, view.span, |this| {
            this.expressions((!view.is_async).then_some(view.iter));
            this.visit_expr(view.target);
            this.statements(view.body);
        });
        self.statements(view.orelse);
    }

    fn with(&mut self, view: With<'t, 'a>) {
        let depth = self.unit.blocks.len();
        for item in view.items {
            self.visit_expr(&item.context_expr);
            self.push_block(Block::Cleanup, item.context_expr.span());
            self.expressions(&item.optional_vars);
        }
        self.statements(view.body);
        self.unit.blocks.truncate(depth);
    }

    fn try_statement(&mut self, view: Try<'t, 'a>) {
        if view.finalbody.is_empty() {
            return self.try_except(view);
        }
        let depth = self.unit.blocks.len();
        self.in_block(Block::Guarded(view.finalbody), view.span, |this| {
            match view.handlers {
                [] => this.statements(view.body),
                _ => this.try_except(view),
            }
            this.finally_clause(depth);
        });
    }

    fn try_except(&mut self, view: Try<'t, 'a>) {
        self.in_block(Block::Other, view.span, |this| this.statements(view.body));
        self.statements(if view.is_star { &[] } else { view.orelse });
        let block = if view.is_star { Block::ExceptStar } else { Block::Other };
        self.in_block(block, view.span, |this| {
            for (index, handler) in view.handlers.iter().enumerate() {
                if handler.r#type.is_none() && index + 1 < view.handlers.len() && !view.is_star {
                    this.error(handler.span, "default 'except:' must be last");
                }
                this.expressions(&handler.r#type);
                this.in_block(Block::Other, handler.span, |this| this.statements(handler.body));
            }
        });
        self.statements(if view.is_star { view.orelse } else { &[] });
    }
}
