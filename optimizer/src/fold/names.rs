//! What a piece of code says about the scope that it stands in, even if it never runs.

use std::collections::BTreeSet;

use pyast::visit::{self, Visitor};
use pyast::{
    Alias, Arg, Arguments, Comprehension, ExceptHandler, Expr, ExprAttribute, ExprLambda, ExprName,
    Pattern, Stmt, StmtClassDef, TypeParam,
};

/// The cell through which a method finds its class.
pub(super) const CLASS_CELL: &str = "__class__";

/// The names that some code uses in its own scope. The sets are ordered, as output is made of them.
#[derive(Default)]
pub(super) struct Names<'a> {
    pub(super) read: BTreeSet<&'a str>,
    pub(super) bound: BTreeSet<&'a str>,
    /// The part of `bound` that no statement binds.
    pub(super) parameters: BTreeSet<&'a str>,
    pub(super) global: BTreeSet<&'a str>,
    pub(super) nonlocal: BTreeSet<&'a str>,
    /// What the scopes within the code look up outside themselves.
    pub(super) passed_in: BTreeSet<&'a str>,
    /// The `x` of each `self.x = …`, which the class lists in `__static_attributes__`.
    pub(super) attributes: BTreeSet<&'a str>,
    pub(super) yields: bool,
    pub(super) awaits: bool,
    pub(super) annotates: bool,
    /// Whether it has `locals` or `vars()`.
    pub(super) lists_locals: bool,
    /// Whether the bodies of functions and classes are passed over.
    is_shallow: bool,
}

impl<'a> Names<'a> {
    /// The names of whatever `visit` visits.
    pub(super) fn of(visit: impl FnOnce(&mut Self)) -> Self {
        let mut names = Self::default();
        visit(&mut names);
        names
    }

    /// As [`Names::of`], but quicker, and without what functions and classes look up.
    pub(super) fn shallow(visit: impl FnOnce(&mut Self)) -> Self {
        let mut names = Self { is_shallow: true, ..Self::default() };
        visit(&mut names);
        names
    }

    pub(super) fn block(&mut self, block: &[Stmt<'a>]) {
        block.iter().for_each(|statement| self.visit_stmt(statement));
    }

    pub(super) fn parameters(&mut self, parameters: &Arguments<'a>) {
        self.parameters.extend(each_parameter(parameters).map(|parameter| parameter.arg));
        self.bound.extend(&self.parameters);
    }

    pub(super) fn targets(&mut self, clauses: &[Comprehension<'a>]) {
        clauses.iter().for_each(|clause| self.visit_expr(&clause.target));
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.read.extend(other.read);
        self.bound.extend(other.bound);
        self.global.extend(other.global);
        self.nonlocal.extend(other.nonlocal);
        self.passed_in.extend(other.passed_in);
        self.attributes.extend(other.attributes);
        self.yields |= other.yields;
    }

    /// The names that are looked up, here or in a scope within.
    pub(super) fn wanted(&self) -> impl Iterator<Item = &'a str> {
        self.read.union(&self.passed_in).copied()
    }

    pub(super) fn wants(&self, name: &str) -> bool {
        self.read.contains(name) || self.passed_in.contains(name)
    }

    pub(super) fn declares(&self, name: &str) -> bool {
        self.global.contains(name) || self.nonlocal.contains(name)
    }

    pub(super) fn is_own(&self, name: &str) -> bool {
        self.bound.contains(name) || self.global.contains(name)
    }

    /// Takes in a scope whose names its own inner scopes can see.
    fn function_scope(&mut self, visit: impl FnOnce(&mut Self)) {
        if !self.is_shallow {
            let inner = Self::of(visit);
            self.passed_in.extend(inner.wanted().filter(|name| !inner.is_own(name)));
            self.passed_in.extend(inner.nonlocal);
            self.attributes.extend(inner.attributes);
        }
    }

    /// Takes in code that has type parameters, or is evaluated lazily.
    fn annotation_scope(&mut self, generics: &[TypeParam<'a>], visit: impl FnOnce(&mut Self)) {
        self.function_scope(|inner| {
            generics.iter().for_each(|generic| inner.visit_type_param(generic));
            visit(inner);
        });
    }

    fn class(&mut self, node: &StmtClassDef<'a>) {
        self.bound.insert(node.name);
        self.expressions(&*node.decorator_list);
        let define = |outer: &mut Self| {
            outer.expressions(node.bases.iter().chain(node.keywords.iter().map(|it| &it.value)));
            if !outer.is_shallow {
                let mut body = Self::of(|body| body.block(node.body));
                body.passed_in.remove(CLASS_CELL);
                outer.passed_in.extend(body.read.iter().filter(|name| !body.is_own(name)));
                outer.passed_in.extend(body.passed_in.into_iter().chain(body.nonlocal));
            }
        };
        match &*node.type_params {
            [] => define(self),
            generics => self.annotation_scope(generics, define),
        }
    }

    /// The first iterable is evaluated outside a comprehension, and `:=` binds outside it.
    fn comprehension(&mut self, results: [Option<&Expr<'a>>; 2], clauses: &[Comprehension<'a>]) {
        self.expressions(clauses.first().map(|first| &first.iter));
        let mut inner = Self { is_shallow: self.is_shallow, ..Self::default() };
        inner.targets(clauses);
        let targets = std::mem::take(&mut inner.bound);
        inner.expressions(clauses.iter().skip(1).map(|clause| &clause.iter));
        inner.expressions(clauses.iter().flat_map(|clause| &*clause.ifs));
        inner.expressions(results.into_iter().flatten());
        self.passed_in.extend(inner.wanted().filter(|name| !targets.contains(name)));
        self.bound.extend(inner.bound);
        self.attributes.extend(inner.attributes);
        self.lists_locals |= inner.lists_locals;
        self.awaits |= inner.awaits || clauses.iter().any(|clause| clause.is_async != 0);
    }

    fn defaults(&mut self, parameters: &Arguments<'a>) {
        self.expressions(parameters.defaults.iter().chain(parameters.kw_defaults.iter().flatten()));
    }

    fn expressions<'t>(&mut self, all: impl IntoIterator<Item = &'t Expr<'a>>)
    where
        'a: 't,
    {
        all.into_iter().for_each(|expr| self.visit_expr(expr));
    }

    /// Visits the target of `+=` or of a bare annotation, which makes no static attribute.
    fn updated(&mut self, target: &Expr<'a>) {
        self.visit_expr(target.as_attribute().map_or(target, |attribute| &attribute.value));
    }
}

fn each_parameter<'t, 'a>(all: &'t Arguments<'a>) -> impl Iterator<Item = &'t Arg<'a>> {
    let named = all.posonlyargs.iter().chain(&*all.args).chain(&*all.kwonlyargs);
    named.chain(all.vararg.as_deref()).chain(all.kwarg.as_deref())
}

/// Takes in a `def` or an `async def`, whose nodes have the same fields.
macro_rules! function {
    ($names:ident, $node:ident) => {{
        $names.bound.insert($node.name);
        $names.expressions(&*$node.decorator_list);
        $names.defaults(&$node.args);
        $names.annotation_scope($node.type_params, |outer| {
            let annotations = each_parameter(&$node.args).flat_map(|it| &it.annotation);
            outer.expressions(annotations.chain(&$node.returns));
            outer.function_scope(|inner| {
                inner.parameters(&$node.args);
                inner.block($node.body);
            });
        });
    }};
}

impl<'t, 'a> Visitor<'t, 'a> for Names<'a> {
    fn visit_stmt(&mut self, statement: &'t Stmt<'a>) {
        pyast::stack::guard(|| match statement {
            Stmt::FunctionDef(node) => function!(self, node),
            Stmt::AsyncFunctionDef(node) => function!(self, node),
            Stmt::ClassDef(node) => self.class(node),
            Stmt::TypeAlias(node) => {
                self.visit_expr(&node.name);
                self.annotation_scope(node.type_params, |inner| inner.visit_expr(&node.value));
            }
            Stmt::AugAssign(node) => {
                self.updated(&node.target);
                self.visit_expr(&node.value);
            }
            Stmt::AnnAssign(node) => {
                self.annotates = true;
                match &node.value {
                    Some(value) => self.expressions([&node.target, value]),
                    None if node.simple == 0 && node.target.is_name() => {}
                    None => self.updated(&node.target),
                }
                self.annotation_scope(&[], |inner| inner.visit_expr(&node.annotation));
            }
            Stmt::Global(node) => self.global.extend(&*node.names),
            Stmt::Nonlocal(node) => self.nonlocal.extend(&*node.names),
            _ => visit::walk_stmt(self, statement),
        });
    }

    fn visit_expr(&mut self, expr: &'t Expr<'a>) {
        self.yields |= expr.is_yield() || expr.is_yield_from();
        self.awaits |= expr.is_await();
        self.lists_locals |= match expr {
            Expr::Name(name) => name.id == "locals",
            Expr::Call(call) => {
                call.args.is_empty() && call.func.as_name().is_some_and(|it| it.id == "vars")
            }
            _ => false,
        };
        let (results, clauses) = match expr {
            Expr::ListComp(node) => ([Some(&node.elt), None], &*node.generators),
            Expr::SetComp(node) => ([Some(&node.elt), None], &*node.generators),
            Expr::GeneratorExp(node) => ([Some(&node.elt), None], &*node.generators),
            Expr::DictComp(node) => ([Some(&node.key), node.value.as_ref()], &*node.generators),
            _ => return visit::walk_expr(self, expr),
        };
        pyast::stack::guard(|| self.comprehension(results, clauses));
    }

    fn visit_expr_lambda(&mut self, node: &'t ExprLambda<'a>) {
        self.defaults(&node.args);
        self.function_scope(|inner| {
            inner.parameters(&node.args);
            inner.visit_expr(&node.body);
        });
    }

    fn visit_expr_name(&mut self, name: &'t ExprName<'a>) {
        if !name.ctx.is_load() {
            self.bound.insert(name.id);
        } else if self.read.insert(name.id) && name.id == "super" {
            self.read.insert(CLASS_CELL);
        }
    }

    fn visit_expr_attribute(&mut self, node: &'t ExprAttribute<'a>) {
        if node.ctx.is_store() && node.value.as_name().is_some_and(|name| name.id == "self") {
            self.attributes.insert(node.attr);
        }
        self.visit_expr(&node.value);
    }

    fn visit_alias(&mut self, alias: &'t Alias<'a>) {
        self.bound.extend(alias.asname.or_else(|| alias.name.split('.').next()));
    }

    fn visit_except_handler(&mut self, handler: &'t ExceptHandler<'a>) {
        self.bound.extend(handler.name);
        visit::walk_except_handler(self, handler);
    }

    fn visit_pattern(&mut self, pattern: &'t Pattern<'a>) {
        self.bound.extend(match pattern {
            Pattern::MatchAs(node) => node.name,
            Pattern::MatchStar(node) => node.name,
            Pattern::MatchMapping(node) => node.rest,
            _ => None,
        });
        visit::walk_pattern(self, pattern);
    }

    fn visit_type_param(&mut self, generic: &'t TypeParam<'a>) {
        self.bound.insert(match generic {
            TypeParam::TypeVar(node) => node.name,
            TypeParam::ParamSpec(node) => node.name,
            TypeParam::TypeVarTuple(node) => node.name,
        });
        visit::walk_type_param(self, generic);
    }
}
