//! The first pass: opens the scopes, and notes what each does with each name.

mod definition;
mod expression;
mod statement;

use std::fmt::Display;
use std::mem;

use pyast::visit::{self, Visitor};
use pyast::{
    Class, Diagnostic, Expr, ExprContext, Keyword, Mod, Node, Pattern, Span, Stmt, Version, stack,
};

use super::resolve::Declarations;
use super::{Detail, Flags, MAX_SCOPE_DEPTH, Role, Scope, ScopeId, ScopeKind, Symbol, SymbolTable};
use super::{may_be_special, syntax_error};
use crate::Future;

pub(super) fn collect<'a>(
    tree: &Mod<'a>,
    future: Future,
    version: Version,
    detail: Detail<'_>,
    errors: &mut Vec<Diagnostic>,
) -> (SymbolTable<'a>, Declarations<'a>) {
    let module = Scope::new(ScopeKind::Module, "top", Span::new(0, 0, 0, 0));
    let mut collector = Collector {
        table: SymbolTable {
            scopes: vec![module],
            opened: Default::default(),
            to_preprocess: Default::default(),
        },
        declarations: Declarations::default(),
        current: ScopeId::MODULE,
        place: Place::default(),
        preprocessed: 0,
        future,
        version,
        detail,
        errors,
    };
    // A guess that spares most tables from growing: a scope for every twelve lines.
    let lines = tree.statements().last().map_or(0, |last| last.span().end_lineno);
    let expected = lines.clamp(0, 20_000) as usize / 12;
    collector.table.scopes.reserve(expected);
    collector.table.opened.reserve(expected);
    collector.visit_mod(tree);
    (collector.table, collector.declarations)
}

struct Collector<'c, 'a> {
    table: SymbolTable<'a>,
    declarations: Declarations<'a>,
    current: ScopeId,
    place: Place,
    /// How many of the nodes so far `preprocess` may change.
    preprocessed: usize,
    future: Future,
    version: Version,
    detail: Detail<'c>,
    errors: &'c mut Vec<Diagnostic>,
}

/// Where the walk is within the current scope.
#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    /// In a statement that may not run to its end, so that an annotation may not be reached.
    is_conditional: bool,
    is_in_try: bool,
    is_iteration_target: bool,
    is_in_iterable: bool,
    /// In the annotation of a function's variable, which never runs.
    is_unevaluated: bool,
    /// How messages name a scope of the kind `TypeVariable`.
    type_variable: &'static str,
}

impl<'a> Collector<'_, 'a> {
    #[inline]
    fn scope(&mut self) -> &mut Scope<'a> {
        &mut self.table.scopes[self.current.index()]
    }

    #[cold]
    fn error(&mut self, span: Span, message: impl Display) {
        self.errors.push(syntax_error(span, message));
    }

    /// Adds a scope within the current one.
    fn add_scope(&mut self, kind: ScopeKind, name: &'a str, span: Span) -> ScopeId {
        let (id, parent) = (ScopeId(self.table.scopes.len() as u32), self.current);
        let never_runs = kind == ScopeKind::Annotation && self.future.annotations;
        let outer = self.scope();
        outer.children.extend((!never_runs).then_some(id));
        let scope = Scope {
            parent: Some(parent),
            is_nested: outer.is_nested || outer.kind.is_function_like(),
            privacy: outer.privacy.clone(),
            ..Scope::new(kind, name, span)
        };
        self.table.scopes.push(scope);
        id
    }

    /// Adds the scope that has a role for a node, and has `collect` fill it.
    fn open(
        &mut self,
        (node, role): (impl Node<'a>, Role),
        kind: ScopeKind,
        name: &'a str,
        span: Span,
        collect: impl FnOnce(&mut Self),
    ) -> ScopeId {
        let id = self.add_scope(kind, name, span);
        self.table.opened.insert((node.as_node().id(), role), id);
        self.within(id, collect);
        id
    }

    fn within(&mut self, id: ScopeId, collect: impl FnOnce(&mut Self)) {
        let Place { depth, is_in_iterable, .. } = self.place;
        if depth == MAX_SCOPE_DEPTH {
            let message = format!("scopes are nested more than {MAX_SCOPE_DEPTH} levels deep");
            return self
                .errors
                .push(Diagnostic::new(Class::RecursionError, message).at(self.table[id].span));
        }
        let outer = mem::replace(&mut self.current, id);
        self.at(Place { depth: depth + 1, is_in_iterable, ..Place::default() }, collect);
        self.current = outer;
    }

    #[inline]
    fn at(&mut self, place: Place, collect: impl FnOnce(&mut Self)) {
        let before = mem::replace(&mut self.place, place);
        collect(self);
        self.place = before;
    }

    fn flags_of(&self, id: ScopeId, name: &str) -> Flags {
        let name = self.table[self.current].mangle(name);
        self.table[id].symbols.get(&name).map_or(Flags::empty(), |symbol| symbol.flags)
    }

    /// Notes a use of a name in the current scope, and returns the flags that it had before.
    #[inline]
    fn note(&mut self, name: &'a str, flags: Flags) -> Flags {
        let scope = self.scope();
        let (_, symbol) = scope.symbols.get_or_insert(scope.mangle(name), Symbol::UNUSED);
        let before = symbol.flags;
        symbol.flags |= flags;
        before
    }

    fn note_in(&mut self, id: ScopeId, name: &'a str, flags: Flags) {
        let name = self.scope().mangle(name);
        self.table.scopes[id.index()].symbols.get_or_insert(name, Symbol::UNUSED).1.flags |= flags;
    }

    /// Notes a name that the program gives a value.
    #[inline]
    fn bind(&mut self, name: &'a str, flags: Flags, span: Span) -> Flags {
        self.forbid_debug(name, ExprContext::Store, span);
        self.note(name, flags)
    }

    fn declare(&mut self, name: &'a str, flag: Flags, span: Span) {
        self.mention(name, flag, span);
        if flag == Flags::GLOBAL {
            self.note_in(ScopeId::MODULE, name, flag);
        }
        let name = self.scope().mangle(name);
        self.declarations.entry((self.current, name)).or_insert(span);
    }

    #[inline]
    fn forbid_debug(&mut self, name: &str, context: ExprContext, span: Span) {
        if may_be_special(name) && name == "__debug__" && !context.is_load() {
            let verb = if context.is_store() { "assign to" } else { "delete" };
            self.error(span, format_args!("cannot {verb} __debug__"));
        }
    }

    #[inline]
    fn record(&mut self, node: impl Node<'a>) {
        if let Detail::Nodes(nodes) = &mut self.detail {
            nodes.0.insert(node.as_node().id(), self.current);
        }
    }

    #[inline]
    fn expressions<'t>(&mut self, exprs: impl IntoIterator<Item = &'t Expr<'a>>)
    where
        'a: 't,
    {
        exprs.into_iter().for_each(|expr| self.visit_expr(expr));
    }

    fn statements(&mut self, statements: &[Stmt<'a>]) {
        statements.iter().for_each(|statement| self.visit_stmt(statement));
    }

    fn keywords(&mut self, keywords: &[Keyword<'a>]) {
        for keyword in keywords {
            self.forbid_debug(keyword.arg.unwrap_or_default(), ExprContext::Store, keyword.span);
        }
        self.expressions(keywords.iter().map(|keyword| &keyword.value));
    }
}

impl<'a> Visitor<'_, 'a> for Collector<'_, 'a> {
    fn visit_stmt(&mut self, statement: &Stmt<'a>) {
        if !stack::has_room() {
            return stack::make_room(|| self.visit_stmt(statement));
        }
        self.record(statement);
        let before = self.preprocessed;
        self.statement(statement);
        if self.preprocessed != before {
            self.table.to_preprocess.insert(statement.as_node().id());
        }
    }

    #[inline(always)]
    fn visit_expr(&mut self, expr: &Expr<'a>) {
        self.record(expr);
        match expr {
            Expr::Constant(_) => {}
            Expr::Name(name) => self.name(name),
            _ => self.expression(expr),
        }
    }

    fn visit_pattern(&mut self, pattern: &Pattern<'a>) {
        self.record(pattern);
        self.preprocessed += 1;
        if let Pattern::MatchClass(class) = pattern {
            for (name, value) in class.kwd_attrs.iter().zip(&*class.kwd_patterns) {
                self.forbid_debug(name, ExprContext::Store, value.span());
            }
        }
        visit::walk_pattern(self, pattern);
        let captured = match pattern {
            Pattern::MatchMapping(node) => node.rest,
            Pattern::MatchStar(node) => node.name,
            Pattern::MatchAs(node) => node.name,
            _ => None,
        };
        if let Some(name) = captured {
            self.bind(name, Flags::LOCAL, pattern.span());
        }
    }

    fn visit_except_handler(&mut self, handler: &pyast::ExceptHandler<'a>) {
        self.expressions(&handler.r#type);
        if let Some(name) = handler.name {
            self.bind(name, Flags::LOCAL, handler.span);
        }
        self.statements(handler.body);
    }
}
