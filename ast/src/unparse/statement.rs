//! Statements, and the lines and blocks that they are laid out in.

use std::mem;

use super::Unparser;
use super::operator::Precedence;
use super::quotes::push_docstring;
use crate::docstring::docstring_of;
use crate::escape::push_escape;
use crate::reflect::Reach;
use crate::view::{For, Function, Try, With};
use crate::{
    Alias, Constant, ExceptHandler, Expr, MatchCase, Node, NodeRef, Span, Stmt, StmtAnnAssign,
    StmtClassDef, StmtIf, StmtImportFrom, Withitem, future, stack,
};

impl<'a> Unparser<'a> {
    pub(super) fn statement(&mut self, node: NodeRef<'_, 'a>) {
        node.prefetch(Reach::Statement);
        match node {
            NodeRef::FunctionDef(node) => self.function(node.into()),
            NodeRef::AsyncFunctionDef(node) => self.function(node.into()),
            NodeRef::ClassDef(node) => self.class(node),
            NodeRef::For(node) => self.for_loop(node.into()),
            NodeRef::AsyncFor(node) => self.for_loop(node.into()),
            NodeRef::While(node) => {
                self.line("while ");
                self.expr(&node.test);
                self.block(node.body);
                self.optional_clause("else", node.orelse);
            }
            NodeRef::If(node) => self.if_chain(node),
            NodeRef::With(node) => self.with(node.into()),
            NodeRef::AsyncWith(node) => self.with(node.into()),
            NodeRef::Match(node) => {
                self.line("match ");
                self.expr(&node.subject);
                self.write(":");
                self.depth += 1;
                node.cases.iter().for_each(|case| self.case(case));
                self.depth -= 1;
            }
            NodeRef::Try(node) => self.try_statement(node.into()),
            NodeRef::TryStar(node) => self.try_statement(node.into()),
            _ => {
                if mem::take(&mut self.joins_line) {
                    self.write("; ");
                } else {
                    self.line("");
                }
                self.simple_statement(node);
            }
        }
    }

    #[inline(always)]
    fn simple_statement(&mut self, node: NodeRef<'_, 'a>) {
        match node {
            NodeRef::Return(node) => {
                self.write("return");
                self.prefixed_expr(" ", &node.value);
            }
            NodeRef::Delete(node) => self.bracketed("del ", node.targets, Self::expr, ""),
            NodeRef::Assign(node) => {
                for target in &*node.targets {
                    self.expr_at(target, Precedence::Tuple);
                    self.write(" = ");
                }
                self.expr(&node.value);
                self.type_comment(node.span, node.type_comment);
            }
            NodeRef::TypeAlias(node) => {
                self.write("type ");
                self.expr(&node.name);
                self.type_parameters(node.type_params);
                self.write(" = ");
                self.expr(&node.value);
            }
            NodeRef::AugAssign(node) => {
                self.expr(&node.target);
                self.out.extend([" ", node.op.symbol(), "= "]);
                self.expr(&node.value);
            }
            NodeRef::AnnAssign(node) => self.annotated_assignment(node),
            NodeRef::Raise(node) => {
                self.write("raise");
                self.prefixed_expr(" ", &node.exc);
                self.prefixed_expr(" from ", &node.cause);
            }
            NodeRef::Assert(node) => {
                self.write("assert ");
                self.expr(&node.test);
                self.prefixed_expr(", ", &node.msg);
            }
            NodeRef::Import(node) => {
                self.laziness(node.is_lazy);
                self.bracketed("import ", node.names, Self::alias, "");
            }
            NodeRef::ImportFrom(node) => self.import_from(node),
            NodeRef::Global(node) => self.declaration("global ", node.names),
            NodeRef::Nonlocal(node) => self.declaration("nonlocal ", node.names),
            NodeRef::Expr(node) => self.expr_at(&node.value, Precedence::Yield),
            NodeRef::Pass(_) => self.write("pass"),
            NodeRef::Break(_) => self.write("break"),
            NodeRef::Continue(_) => self.write("continue"),
            _ => {}
        }
    }

    /// Starts a line at the current depth.
    #[inline(always)]
    fn line(&mut self, text: &str) {
        self.break_line();
        self.write(text);
    }

    fn break_line(&mut self) {
        self.joins_line = false;
        // A copy of a fixed length takes no call and no loop.
        const LINE_START: &str = "\n                               ";
        let (start, width) = (self.out.len(), 1 + 4 * self.depth);
        if start > 0 && width <= LINE_START.len() {
            self.write(LINE_START);
            return self.out.truncate(start + width);
        }
        if start > 0 {
            self.write("\n");
        }
        (0..self.depth).for_each(|_| self.write("    "));
    }

    fn statements(&mut self, body: &[Stmt<'a>]) {
        body.iter().for_each(|statement| self.statement(statement.as_node()));
    }

    pub(super) fn documented_statements(&mut self, body: &[Stmt<'a>]) {
        if let (Some(docstring), [Stmt::Expr(first), rest @ ..]) = (docstring_of(body), body) {
            self.line("");
            first.value.as_constant().into_iter().for_each(|constant| self.kind_prefix(constant));
            push_docstring(&mut self.out, docstring, self.printable);
            self.statements(rest);
        } else {
            self.statements(body);
        }
    }

    /// The interactive prompt takes one line, so simple statements share it.
    pub(super) fn interactive(&mut self, body: &[Stmt<'a>]) {
        for statement in body {
            let node = statement.as_node();
            self.statement(node);
            let ends_line = node.fields().any(|(field, value)| {
                matches!(field.name, "body" | "cases")
                    || field.name == "type_comment" && !value.is_empty()
            });
            self.joins_line = !ends_line;
        }
    }

    fn indented(&mut self, body: &[Stmt<'a>], write: impl FnOnce(&mut Self, &[Stmt<'a>])) {
        self.depth += 1;
        if body.is_empty() {
            self.line("pass");
        }
        stack::guard(|| write(self, body));
        self.depth -= 1;
    }

    fn block(&mut self, body: &[Stmt<'a>]) {
        self.write(":");
        self.indented(body, Self::statements);
    }

    fn commented_block(&mut self, span: Span, comment: Option<&str>, body: &[Stmt<'a>]) {
        self.write(":");
        self.type_comment(span, comment);
        self.indented(body, Self::statements);
    }

    fn optional_clause(&mut self, keyword: &str, body: &[Stmt<'a>]) {
        if !body.is_empty() {
            self.line(keyword);
            self.block(body);
        }
    }

    #[inline]
    fn type_comment(&mut self, span: Span, comment: Option<&str>) {
        if let Some(tag) = self.ignore_tags.get(&span.lineno) {
            self.comment(" # type: ignore", tag);
        } else if let Some(comment) = comment {
            self.comment(" # type: ", comment);
        }
    }

    /// A line break in a built comment would turn the rest of it into code.
    #[cold]
    fn comment(&mut self, start: &str, text: &str) {
        self.write(start);
        for character in text.chars() {
            match character {
                '\n' | '\r' | '\0' => push_escape(&mut self.out, character.into()),
                _ => self.out.push(character),
            }
        }
    }

    fn definition_start(&mut self, decorators: &[Expr<'a>], keyword: &str, name: &str) {
        if !self.out.is_empty() {
            self.write("\n");
        }
        for decorator in decorators {
            self.line("@");
            self.expr(decorator);
        }
        self.line(keyword);
        self.name(name);
    }

    fn function(&mut self, view: Function<'_, 'a>) {
        let keyword = if view.is_async { "async def " } else { "def " };
        self.definition_start(view.decorator_list, keyword, view.name);
        self.type_parameters(view.type_params);
        self.write("(");
        self.parameters(view.args);
        self.write(")");
        self.prefixed_expr(" -> ", view.returns);
        self.write(":");
        self.type_comment(view.span, *view.type_comment);
        self.indented(view.body, Self::documented_statements);
    }

    fn for_loop(&mut self, view: For<'_, 'a>) {
        self.line(if view.is_async { "async for " } else { "for " });
        self.expr_at(view.target, Precedence::Tuple);
        self.write(" in ");
        self.iterable(view.iter, Precedence::Conditional);
        self.commented_block(view.span, *view.type_comment, view.body);
        self.optional_clause("else", view.orelse);
    }

    fn with(&mut self, view: With<'_, 'a>) {
        self.line(if view.is_async { "async with " } else { "with " });
        self.with_items(view.items);
        self.commented_block(view.span, *view.type_comment, view.body);
    }

    fn try_statement(&mut self, view: Try<'_, 'a>) {
        self.line("try");
        self.block(view.body);
        let keyword = if view.is_star { "except*" } else { "except" };
        view.handlers.iter().for_each(|handler| self.handler(keyword, handler));
        self.optional_clause("else", view.orelse);
        self.optional_clause("finally", view.finalbody);
    }

    fn class(&mut self, node: &StmtClassDef<'a>) {
        self.definition_start(node.decorator_list, "class ", node.name);
        self.type_parameters(node.type_params);
        if !node.bases.is_empty() || !node.keywords.is_empty() {
            self.arguments(node.bases, node.keywords);
        }
        self.write(":");
        self.indented(node.body, Self::documented_statements);
    }

    fn if_chain(&mut self, mut node: &StmtIf<'a>) {
        self.line("if ");
        loop {
            self.expr(&node.test);
            self.block(node.body);
            let [Stmt::If(next)] = &*node.orelse else { break };
            self.line("elif ");
            node = next;
        }
        self.optional_clause("else", node.orelse);
    }

    /// The parentheses of a lone tuple would be read as enclosing a list of items.
    fn with_items(&mut self, items: &[Withitem<'a>]) {
        let looks_like_items = match items {
            [Withitem { context_expr, optional_vars: None }] => match context_expr {
                Expr::Tuple(tuple) => {
                    !tuple.elts.is_empty() && !tuple.elts.iter().any(Expr::is_starred)
                }
                Expr::Constant(constant) => matches!(constant.value, Constant::Tuple([_, ..])),
                _ => false,
            },
            _ => false,
        };
        self.parenthesized_if(looks_like_items, |this| {
            this.separated(", ", items, Self::with_item)
        });
    }

    pub(super) fn with_item(&mut self, item: &Withitem<'a>) {
        self.expr(&item.context_expr);
        self.prefixed_expr(" as ", &item.optional_vars);
    }

    pub(super) fn handler(&mut self, keyword: &str, handler: &ExceptHandler<'a>) {
        self.line(keyword);
        self.prefixed_expr(" ", &handler.r#type);
        self.prefixed_name(" as ", handler.name);
        self.block(handler.body);
    }

    pub(super) fn case(&mut self, case: &MatchCase<'a>) {
        self.line("case ");
        self.pattern(&case.pattern);
        self.prefixed_expr(" if ", &case.guard);
        self.block(case.body);
    }

    fn annotated_assignment(&mut self, node: &StmtAnnAssign<'a>) {
        let is_enclosed_name = node.simple == 0 && node.target.is_name();
        self.parenthesized_if(is_enclosed_name, |this| this.expr(&node.target));
        self.write(": ");
        self.expr(&node.annotation);
        self.prefixed_expr(" = ", &node.value);
    }

    fn declaration(&mut self, keyword: &str, names: &[&str]) {
        self.bracketed(keyword, names, |this, name| this.name(name), "");
    }

    fn laziness(&mut self, is_lazy: Option<i32>) {
        if is_lazy.unwrap_or(0) != 0 {
            self.write("lazy ");
        }
    }

    fn import_from(&mut self, node: &StmtImportFrom<'a>) {
        self.laziness(node.is_lazy);
        self.spells_diamond |= future::is_import(node)
            && node.names.iter().any(|alias| alias.name == "barry_as_FLUFL");
        self.write("from ");
        (0..node.level.unwrap_or(0)).for_each(|_| self.write("."));
        self.dotted_name(node.module.unwrap_or_default());
        self.bracketed(" import ", node.names, Self::alias, "");
    }

    pub(super) fn alias(&mut self, alias: &Alias<'a>) {
        self.dotted_name(alias.name);
        self.prefixed_name(" as ", alias.asname);
    }

    fn dotted_name(&mut self, name: &str) {
        self.separated(".", name.split('.'), Self::name);
    }
}
