//! Whether dead code can go, and what has to stand in for it so that every name keeps its scope.
//!
//! Few files have dead code, so a first pass only looks for it, and knows no scopes.

use pyast::visit::Visitor;
use pyast::{Constant, Expr, ExprContext, Span, Stmt, fix_missing_locations};

use super::Folder;
use super::names::{CLASS_CELL, Names};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ScopeKind {
    Class,
    /// A `def` or a `lambda`.
    Function,
    Generator,
    /// Any other comprehension, which runs in the frame around it.
    Inlined,
}

/// A scope that the walk is in. A module is none.
pub(super) struct Scope<'a> {
    kind: ScopeKind,
    /// Its names when the pass reached it.
    names: Names<'a>,
    /// The names of the statements that have gone, and the place of the first.
    removed: Option<(Names<'a>, Span)>,
}

impl Scope<'_> {
    /// `locals()` lists names in the order in which they are compiled, dead code included.
    fn shows_order(&self) -> bool {
        self.kind == ScopeKind::Function && self.names.lists_locals
    }
}

/// Whether mangling could make this name the same as one that is spelled otherwise.
fn may_be_mangled(name: &str) -> bool {
    name.starts_with('_') && name.contains("__") && !name.ends_with("__")
}

impl<'a> Folder<'a> {
    /// Runs `fold` on a node that opens a scope, whose own names `collect` visits.
    #[inline(always)]
    pub(super) fn in_scope<N: ?Sized>(
        &mut self,
        kind: ScopeKind,
        node: &mut N,
        collect: impl FnOnce(&N, &mut Names<'a>),
        fold: impl FnOnce(&mut Self, &mut N),
    ) {
        if let Some(scopes) = &mut self.scopes {
            let names = Names::shallow(|names| collect(node, names));
            scopes.push(Scope { kind, names, removed: None });
        }
        fold(self, node);
        if let Some(scopes) = &mut self.scopes {
            scopes.pop();
        }
    }

    /// The open scopes, without the comprehensions that run in the last one's frame.
    fn frames(&self) -> &[Scope<'a>] {
        let scopes = self.scopes.as_deref().unwrap_or_default();
        let last = scopes.iter().rposition(|scope| scope.kind != ScopeKind::Inlined);
        &scopes[..last.map_or(0, |last| last + 1)]
    }

    /// Whether the current frame would take `name` from one around it, if it did not bind it.
    fn is_outside(&self, name: &str) -> bool {
        let [outer @ .., _] = self.frames() else { return false };
        let verdict = |scope: &Scope<'_>| match scope.kind {
            ScopeKind::Class => (name == CLASS_CELL).then_some(true),
            _ if scope.names.global.contains(name) => Some(false),
            _ => (scope.names.bound.contains(name) || may_be_mangled(name)).then_some(true),
        };
        outer.iter().rev().find_map(verdict).unwrap_or(false)
    }

    /// Whether a mention of `name` makes the current frame a closure over it.
    fn captures(&self, name: &str) -> bool {
        let is_own = self
            .frames()
            .last()
            .is_some_and(|scope| scope.kind == ScopeKind::Function && scope.names.is_own(name));
        !is_own && self.is_outside(name)
    }

    /// Whether this pass knows the scopes. If not, there will be one that does.
    fn knows_scopes(&mut self) -> bool {
        self.needs_scopes = true;
        self.scopes.is_some()
    }

    /// Whether operands that are never evaluated can go. Nothing can stand in for them.
    pub(super) fn discard_operands(&mut self, operands: &[Expr<'a>]) -> bool {
        if operands.iter().all(Expr::is_constant) {
            return true;
        }
        if !self.knows_scopes() {
            return false;
        }
        let dead = Names::of(|names| operands.iter().for_each(|it| names.visit_expr(it)));
        let stays = dead.yields
            || dead.awaits
            || !dead.bound.is_empty()
            || !dead.attributes.is_empty()
            || dead.wanted().any(|name| self.captures(name))
            || dead.wanted().next().is_some()
                && self.frames().last().is_some_and(Scope::shows_order);
        self.removals += usize::from(!stays);
        !stays
    }

    /// Whether the dead code that `collect` visits can go. If so, it counts as gone.
    ///
    /// Code that CPython only scans for names, and does not compile, can always go.
    pub(super) fn discard(
        &mut self,
        span: Span,
        is_compiled: bool,
        collect: impl FnOnce(&mut Names<'a>),
    ) -> bool {
        if !self.knows_scopes() {
            return false;
        }
        let dead = Names::of(collect);
        // In a module or a class, any annotation makes `__annotations__` exist.
        let stays = match self.frames().last() {
            None => dead.annotates || dead.awaits || !dead.global.is_empty(),
            Some(scope) if scope.kind == ScopeKind::Class => {
                dead.annotates
                    || !dead.attributes.is_empty()
                    || dead.passed_in.iter().any(|name| self.is_outside(name))
            }
            Some(scope) => scope.shows_order(),
        };
        if stays && is_compiled {
            return false;
        }
        if let Some(scope) = self.scopes.iter_mut().flatten().last() {
            scope.removed.get_or_insert_with(|| (Names::default(), span)).0.absorb(dead);
        }
        self.removals += 1;
        true
    }

    /// An `if False:` that does for the current scope what its removed statements did, and `body`
    /// does not: it makes a generator, declares or binds a name, or closes over one.
    pub(super) fn stand_in(&mut self, body: &[Stmt<'a>]) -> Option<Stmt<'a>> {
        let (dead, span) = self.scopes.as_mut()?.last_mut()?.removed.take()?;
        let (b, frames) = (self.build(), self.frames());
        let (scope, live) = (frames.last()?, Names::of(|names| names.block(body)));
        let mut block: Vec<Stmt<'a>> = Vec::new();

        let global: Vec<_> = dead.global.difference(&live.global).copied().collect();
        block.extend((!global.is_empty()).then(|| b.global().names(global).finish()));
        let nonlocal: Vec<_> = dead.nonlocal.difference(&live.nonlocal).copied().collect();
        block.extend((!nonlocal.is_empty()).then(|| b.nonlocal().names(nonlocal).finish()));

        let is_settled = |name| live.bound.contains(name) || scope.names.declares(name);
        let variables = dead.bound.iter().copied().filter(|&name| {
            (live.wants(name) || may_be_mangled(name))
                && !is_settled(name)
                && !scope.names.parameters.contains(name)
                && (scope.kind == ScopeKind::Function || self.is_outside(name))
        });
        let mut targets: Vec<Expr<'a>> =
            variables.map(|name| b.name(name).ctx(ExprContext::Store).finish()).collect();
        if frames.iter().rev().skip(1).any(|outer| outer.kind == ScopeKind::Class) {
            let attribute =
                |name| b.attribute(b.name("self"), name).ctx(ExprContext::Store).finish();
            targets.extend(dead.attributes.difference(&live.attributes).copied().map(attribute));
        }
        block.extend(
            (!targets.is_empty())
                .then(|| b.assign(b.constant(Constant::None)).targets(targets).finish()),
        );

        let captured = dead.wanted().filter(|&name| {
            !live.read.contains(name)
                && !scope.names.is_own(name)
                && !scope.names.declares(name)
                && self.is_outside(name)
        });
        block.extend(captured.map(|name| b.expr(b.name(name)).finish()));
        // Cells come last in `locals()`.
        let cells = dead
            .passed_in
            .difference(&live.passed_in)
            .filter(|name| scope.shows_order() && scope.names.bound.contains(*name));
        block.extend(cells.map(|&name| b.expr(b.lambda(b.arguments(), b.name(name))).finish()));
        block.extend((dead.yields && !live.yields).then(|| b.expr(b.yield_()).finish()));

        (!block.is_empty()).then(|| {
            let mut stand_in = b.if_(b.constant(false)).body(block).span(span).finish();
            fix_missing_locations(&mut stand_in);
            stand_in
        })
    }
}
