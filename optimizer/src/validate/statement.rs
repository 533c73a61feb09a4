//! Statements.

use pyast::view::{For, Function, Try, With};
use pyast::{Alias, Class, Expr, ExprContext, Node, NodeRef, Stmt, TypeParam, stack};

use super::Validator;

impl Validator {
    pub(super) fn statements(&mut self, statements: &[Stmt<'_>]) {
        if !stack::has_room() {
            return stack::make_room(|| self.statements(statements));
        }
        for statement in statements {
            self.position(statement, statement.span());
            self.descend(statement, |this| this.statement(statement));
        }
    }

    #[inline(always)]
    fn statement(&mut self, statement: &Stmt<'_>) {
        let node = statement.as_node();
        match statement {
            Stmt::FunctionDef(function) => self.function((&**function).into()),
            Stmt::AsyncFunctionDef(function) => self.function((&**function).into()),
            Stmt::ClassDef(class) => {
                self.name(node, class.name);
                self.body(node, class.body);
                self.type_parameters(class.type_params);
                self.loads(&*class.bases);
                self.keywords(class.keywords);
                self.loads(&*class.decorator_list);
            }
            Stmt::Return(statement) => self.loads(&statement.value),
            Stmt::Delete(delete) => self.targets(node, delete.targets, ExprContext::Del),
            Stmt::Assign(assign) => {
                self.targets(node, assign.targets, ExprContext::Store);
                self.load(&assign.value);
            }
            Stmt::TypeAlias(alias) => {
                if !alias.name.is_name() {
                    self.report(node, Class::TypeError, "TypeAlias with non-Name name".into());
                }
                self.expression(&alias.name, ExprContext::Store);
                self.type_parameters(alias.type_params);
                self.load(&alias.value);
            }
            Stmt::AugAssign(assign) => {
                self.expression(&assign.target, ExprContext::Store);
                self.load(&assign.value);
            }
            Stmt::AnnAssign(assign) => {
                if assign.simple != 0 && !assign.target.is_name() {
                    let message = "AnnAssign with simple non-Name target";
                    self.report(node, Class::TypeError, message.into());
                }
                self.expression(&assign.target, ExprContext::Store);
                self.loads(&assign.value);
                self.load(&assign.annotation);
            }
            Stmt::For(statement) => self.for_loop((&**statement).into()),
            Stmt::AsyncFor(statement) => self.for_loop((&**statement).into()),
            Stmt::While(statement) => {
                self.branches(node, &statement.test, statement.body, statement.orelse)
            }
            Stmt::If(statement) => {
                self.branches(node, &statement.test, statement.body, statement.orelse)
            }
            Stmt::With(statement) => self.with((&**statement).into()),
            Stmt::AsyncWith(statement) => self.with((&**statement).into()),
            Stmt::Match(statement) => {
                self.load(&statement.subject);
                self.filled(node, "cases", statement.cases);
                for case in &*statement.cases {
                    self.pattern(&case.pattern, false);
                    self.loads(&case.guard);
                    self.body(case.as_node(), case.body);
                }
            }
            Stmt::Raise(raise) => {
                let is_whole = raise.exc.is_some() || raise.cause.is_none();
                self.require(is_whole, node, "Raise with cause but no exception");
                self.loads(raise.exc.iter().chain(&raise.cause));
            }
            Stmt::Try(statement) => self.try_statement((&**statement).into()),
            Stmt::TryStar(statement) => self.try_statement((&**statement).into()),
            Stmt::Assert(assert) => self.loads([&assert.test].into_iter().chain(&assert.msg)),
            Stmt::Import(import) => self.aliases(node, import.names),
            Stmt::ImportFrom(import) => {
                self.require(import.level.unwrap_or(0) >= 0, node, "Negative ImportFrom level");
                self.aliases(node, import.names);
            }
            Stmt::Global(statement) => self.filled(node, "names", statement.names),
            Stmt::Nonlocal(statement) => self.filled(node, "names", statement.names),
            Stmt::Expr(statement) => self.load(&statement.value),
            Stmt::Pass(_) | Stmt::Break(_) | Stmt::Continue(_) => {}
        }
    }

    #[inline]
    fn filled<T>(&mut self, owner: NodeRef<'_, '_>, field: &str, items: &[T]) {
        if items.is_empty() {
            self.report(
                owner,
                Class::ValueError,
                format!("empty {field} on {}", owner.kind().name()),
            );
        }
    }

    fn body(&mut self, owner: NodeRef<'_, '_>, body: &[Stmt<'_>]) {
        self.filled(owner, "body", body);
        self.statements(body);
    }

    fn targets(&mut self, owner: NodeRef<'_, '_>, targets: &[Expr<'_>], context: ExprContext) {
        self.filled(owner, "targets", targets);
        self.expressions(targets, context);
    }

    fn aliases(&mut self, owner: NodeRef<'_, '_>, aliases: &[Alias<'_>]) {
        self.version_of(owner);
        self.filled(owner, "names", aliases);
        for alias in aliases {
            self.any_position(alias.span);
            [alias.name].into_iter().chain(alias.asname).for_each(|name| self.name(alias, name));
        }
    }

    fn branches(
        &mut self,
        owner: NodeRef<'_, '_>,
        test: &Expr<'_>,
        body: &[Stmt<'_>],
        orelse: &[Stmt<'_>],
    ) {
        self.load(test);
        self.body(owner, body);
        self.statements(orelse);
    }

    fn function(&mut self, function: Function<'_, '_>) {
        self.name(function.node, function.name);
        self.body(function.node, function.body);
        self.type_parameters(function.type_params);
        self.arguments(function.args);
        self.loads(function.decorator_list);
        self.loads(function.returns);
    }

    fn type_parameters(&mut self, parameters: &[TypeParam<'_>]) {
        for parameter in parameters {
            self.position(parameter, parameter.span());
            self.name(parameter, parameter.name());
            self.loads(parameter.bound());
            self.loads(parameter.default_value());
        }
    }

    fn for_loop(&mut self, view: For<'_, '_>) {
        self.expression(view.target, ExprContext::Store);
        self.branches(view.node, view.iter, view.body, view.orelse);
    }

    fn with(&mut self, view: With<'_, '_>) {
        self.filled(view.node, "items", view.items);
        for item in view.items {
            self.load(&item.context_expr);
            self.expressions(item.optional_vars.as_slice(), ExprContext::Store);
        }
        self.body(view.node, view.body);
    }

    fn try_statement(&mut self, view: Try<'_, '_>) {
        self.body(view.node, view.body);
        if view.handlers.is_empty() {
            let kind = view.node.kind().name();
            self.require(
                !view.finalbody.is_empty(),
                view.node,
                format_args!("{kind} has neither except handlers nor finalbody"),
            );
            self.require(
                view.orelse.is_empty(),
                view.node,
                format_args!("{kind} has orelse but no except handlers"),
            );
        }
        for handler in view.handlers {
            // CPython overlooks the position and the name of an `except*`.
            match view.is_star {
                true => self.any_position(handler.span),
                false => self.position(handler, handler.span),
            }
            self.loads(&handler.r#type);
            self.name(handler, handler.name.filter(|_| !view.is_star).unwrap_or_default());
            self.body(handler.as_node(), handler.body);
        }
        self.statements(view.finalbody);
        self.statements(view.orelse);
    }
}
