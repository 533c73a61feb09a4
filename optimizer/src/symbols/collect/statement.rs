//! Statements that open no scope.

use pyast::{Alias, Expr, Node, NodeRef, Span, Stmt, StmtAnnAssign, StmtImportFrom};
use pyast::{future, visit};

use super::{Collector, Flags, Place, ScopeId, ScopeKind};

impl<'a> Collector<'_, 'a> {
    #[inline(always)]
    pub(super) fn statement(&mut self, statement: &Stmt<'a>) {
        let conditional = Place { is_conditional: true, ..self.place };
        let walk = |this: &mut Self| visit::walk_stmt(this, statement);
        match statement.as_node() {
            NodeRef::FunctionDef(node) => self.function(node.into()),
            NodeRef::AsyncFunctionDef(node) => self.function(node.into()),
            NodeRef::ClassDef(node) => self.class(node),
            NodeRef::TypeAlias(node) => self.type_alias(node),
            NodeRef::If(node) => self.at(conditional, |this| visit::walk_stmt_if(this, node)),
            NodeRef::AnnAssign(node) => self.annotated_assignment(node),
            NodeRef::For(_) | NodeRef::While(_) | NodeRef::With(_) | NodeRef::Match(_) => {
                self.at(conditional, walk)
            }
            NodeRef::Try(_) | NodeRef::TryStar(_) => {
                self.at(Place { is_in_try: true, ..conditional }, walk)
            }
            NodeRef::AsyncFor(_) | NodeRef::AsyncWith(_) => {
                if !self.scope().is_coroutine {
                    let keyword = if statement.is_async_for() { "for" } else { "with" };
                    self.error(
                        statement.span(),
                        format_args!("'async {keyword}' outside async function"),
                    );
                }
                self.at(conditional, walk);
            }
            NodeRef::Import(node) => self.import("import", node.is_lazy, node.names, node.span),
            NodeRef::ImportFrom(node) => self.import_from(node),
            NodeRef::Global(node) => self.declaration(node.names, Flags::GLOBAL, node.span),
            NodeRef::Nonlocal(node) => self.declaration(node.names, Flags::NONLOCAL, node.span),
            NodeRef::Assign(node) => visit::walk_stmt_assign(self, node),
            NodeRef::Expr(node) => visit::walk_stmt_expr(self, node),
            NodeRef::Return(node) => visit::walk_stmt_return(self, node),
            _ => walk(self),
        }
    }

    fn annotated_assignment(&mut self, node: &StmtAnnAssign<'a>) {
        self.scope().has_annotations = true;
        match &node.target {
            Expr::Name(name) if node.simple != 0 => {
                self.record(&node.target);
                let flags = self.flags_of(self.current, name.id);
                if flags.intersects(Flags::GLOBAL | Flags::NONLOCAL)
                    && self.current != ScopeId::MODULE
                {
                    let (name, keyword) = (name.id, keyword_of(flags));
                    self.error(
                        node.span,
                        format_args!("annotated name '{name}' can't be {keyword}"),
                    );
                }
                self.bind(name.id, Flags::ANNOTATED | Flags::LOCAL, name.span);
            }
            Expr::Name(_) if node.value.is_none() => self.record(&node.target),
            target => self.expressions([target]),
        }
        self.variable_annotation(&node.annotation);
        self.expressions(&node.value);
    }

    fn declaration(&mut self, names: &[&'a str], flag: Flags, span: Span) {
        let keyword = keyword_of(flag);
        for &name in names {
            let flags = self.flags_of(self.current, name);
            if flags.contains(Flags::PARAMETER) {
                self.error(span, format_args!("name '{name}' is parameter and {keyword}"));
            } else if flags.contains(Flags::USED) {
                self.error(
                    span,
                    format_args!("name '{name}' is used prior to {keyword} declaration"),
                );
            } else if flags.contains(Flags::ANNOTATED) {
                self.error(span, format_args!("annotated name '{name}' can't be {keyword}"));
            } else if flags.contains(Flags::LOCAL) {
                self.error(
                    span,
                    format_args!("name '{name}' is assigned to before {keyword} declaration"),
                );
            } else {
                self.declare(name, flag, span);
            }
        }
    }

    fn import_from(&mut self, node: &StmtImportFrom<'a>) {
        self.import("from ... import", node.is_lazy, node.names, node.span);
        let start = (node.span.lineno, node.span.col_offset);
        if future::is_import(node)
            && self
                .future
                .last
                .is_none_or(|last| start > (last.lineno, last.end_col_offset.max(last.col_offset)))
        {
            self.error(
                node.span,
                "from __future__ imports must occur at the beginning of the file",
            );
        }
    }

    fn import(&mut self, form: &str, is_lazy: Option<i32>, aliases: &[Alias<'a>], span: Span) {
        if is_lazy.unwrap_or(0) != 0 {
            self.lazy_import(form, aliases, span);
        }
        for alias in aliases {
            match alias.asname.unwrap_or(alias.name) {
                "*" if self.current == ScopeId::MODULE => {}
                "*" => self.error(alias.span, "import * only allowed at module level"),
                name => {
                    let package = name.split_once('.').map_or(name, |(package, _)| package);
                    self.bind(package, Flags::IMPORTED, alias.span);
                }
            }
        }
    }

    fn lazy_import(&mut self, form: &str, aliases: &[Alias<'a>], span: Span) {
        let within = match self.table[self.current].kind {
            _ if self.place.is_in_try => "try/except blocks",
            ScopeKind::Module if aliases.iter().any(|alias| alias.name == "*") => {
                return self.error(span, "lazy from ... import * is not allowed");
            }
            ScopeKind::Module => return,
            ScopeKind::Class => "classes",
            _ => "functions",
        };
        self.error(span, format_args!("lazy {form} not allowed inside {within}"));
    }
}

fn keyword_of(flags: Flags) -> &'static str {
    if flags.contains(Flags::GLOBAL) { "global" } else { "nonlocal" }
}
